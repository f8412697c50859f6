//! The law of changes that no model knows.

use std::collections::HashSet;

use worldcodec::scn::{LabelKind, Scn};
use worldcodec::tree::{Step, Tree, Type, Value};
use worldcodec::wdl::Wdl;
use worldcodec::wld::{Fragment, FragmentId, Wld};
use worldcodec::{Document, ReadOptions};

use crate::entropy::Entropy;
use crate::generate::tamper::{Assignment, tamper};
use crate::model::fields::Fields;
use crate::model::wdl::RawMap;

/// **changes**: after any changes in memory, whatever is looked up is what a scan would find, and
/// the value is either refused by the writer or read back as it is. A change that is refused changes
/// nothing. `seed` picks up to four, and the result is returned.
pub fn changes(original: &Document, seed: u64) -> Document {
    let changed = tampered(original, seed);
    super::values(&changed);
    if let (Document::Wdl(before), Document::Wdl(after)) = (original, &changed)
        && let Some(trapped) = with_offset_to_a_later_tile(before, after)
    {
        super::values(&tampered(&trapped, seed));
    }
    changed
}

fn tampered(original: &Document, seed: u64) -> Document {
    let (mut document, entropy) = (original.clone(), &mut Entropy::Seeded(seed));
    // Enough searches make a WLD build its tables, which every change then has to keep right.
    let searches = entropy.one_in(2);
    for _ in 0..=entropy.below(4) {
        if searches {
            assert_lookups(&document);
        }
        let before = document.clone();
        match tamper(entropy, &mut document) {
            Ok(Some(assignment)) => assert_assigned(&before, &document, &assignment),
            Ok(None) => {}
            Err(refusal) => assert!(document == before, "a refused change was made: {refusal}"),
        }
    }
    if searches || !matches!(document, Document::Wld(_)) {
        assert_lookups(&document);
    }
    if entropy.one_in(8) {
        document.validate();
    }
    document
}

/// No number is made to fit, and a part that was added can be taken from the file again.
fn assert_assigned(before: &Document, after: &Document, assignment: &Assignment) {
    let Assignment { path, ty, old, new } = assignment;
    if let (Type::Integer { min, max, .. }, Value::Integer(number)) = (ty, new) {
        assert!((min..=max).contains(&number), "{path} has taken {number}");
    }
    // A whole number that is a field may have bits that are derived, such as a count.
    if matches!(
        (new, path.last()),
        (Value::Float(_), _) | (Value::Integer(_), Some(Step::Index(_)))
    ) {
        assert!(
            after
                .tree()
                .get(path)
                .is_ok_and(|it| it == *new
                    || it.as_integer().is_some_and(|it| Some(it) == new.as_integer())),
            "{path} is not {new}"
        );
    }
    if old.is_absent()
        && before.encode().is_ok()
        && let Ok(written) = after.encode()
    {
        let mut undone =
            Document::decode_with(&written, &after.read_options()).expect("it was written");
        if undone == *after {
            undone.set_at(path, Value::Absent).expect("it was absent before");
            let written = undone.encode().expect("it had an encoding without that part");
            super::round_trip::reads_back(&undone, &written);
        }
    }
}

fn assert_lookups(document: &Document) {
    match document {
        Document::Wdl(map) => {
            let tiles = || map.tiles().map(|it| it.1);
            assert!(map.hole_masks().eq(tiles().filter_map(|it| it.holes.as_ref())), "hole masks");
            let oceans =
                tiles().enumerate().filter_map(|(index, it)| Some((index, it.ocean.as_ref()?)));
            assert!(map.ocean_masks().eq(oceans), "ocean masks");
            assert!(
                map.tiles().map(|((x, y), _)| (y, x)).is_sorted_by(|a, b| a < b),
                "tiles' order"
            );
            for ((x, y), tile) in map.tiles() {
                assert!(map.tile(x, y).is_some_and(|it| std::ptr::eq(it, tile)), "tile ({x}, {y})");
            }
        }
        Document::Wld(wld) => assert_fragments_are_found(wld),
        Document::Scn(scene) => assert_next_ids(scene),
        _ => {}
    }
}

fn assert_next_ids(scene: &Scn) {
    let sections = scene.tree().items("sections");
    let records = |kind: &str| {
        sections.iter().rfind(|it| it.kind() == kind).map_or(Vec::new(), |it| it.items("records"))
    };
    for (number, section) in [(2, "fo_models"), (3, "models"), (4, "triggers")] {
        let labels =
            records("scene").into_iter().filter(|it| it.integer("kind") == i64::from(number));
        let behaviours = records("behaviours")
            .into_iter()
            .filter(|_| section == "models")
            .map(|it| it.integer("model_id"));
        let highest =
            labels.chain(records(section)).map(|it| it.integer("id")).chain(behaviours).max();
        assert_eq!(
            scene.next_id(LabelKind(number)),
            u32::try_from(highest.unwrap_or(0) + 1).ok(),
            "{section}"
        );
    }
}

fn assert_fragments_are_found(wld: &Wld) {
    // A clone starts without tables.
    let (fresh, fragments) = (wld.clone(), wld.fragments());
    // Which of two fragments an id finds is left open. No file can be written then.
    if HashSet::<_>::from_iter(fragments.iter().map(Fragment::id)).len() < fragments.len() {
        return;
    }
    let referrers = |wld: &Wld, id| Vec::from_iter(wld.referrers(id).map(Fragment::id));
    for id in (0..=fragments.len() as u32 + 4).map(FragmentId) {
        assert_eq!(wld.position(id), fragments.iter().position(|it| it.id() == id), "{id:?}");
    }
    let graph = wld.graph();
    for id in
        fragments.last().into_iter().chain(fragments.get(fragments.len() / 2)).map(Fragment::id)
    {
        let users = fragments.iter().map(Fragment::id).filter(|&it| graph.needs(it).contains(&id));
        assert!(users.eq(graph.users(id)), "the users of fragment {id:?}");
    }
    for fragment in fragments {
        let id = fragment.id();
        let found = wld.position(id).map(|position| fragments[position].id());
        assert_eq!(found, Some(id), "the position of {fragment}");
        assert_eq!(referrers(wld, id), referrers(&fresh, id), "the referrers of {fragment}");
        if let Some(name) = fragment.name().and_then(|name| name.as_bytes()) {
            let first = fragments.iter().find(|it| it.name() == fragment.name());
            assert_eq!(
                wld.find(name).map(Fragment::id),
                first.map(Fragment::id),
                "{}",
                fragment.tree()
            );
        }
    }
}

/// `before`, with an empty slot that points where `after` has a tile and `before` has none.
fn with_offset_to_a_later_tile(before: &Wdl, after: &Wdl) -> Option<Document> {
    let (old, new) = (before.tile_offsets().ok()?, after.tile_offsets().ok()?);
    let old_tiles = Vec::from_iter(old.iter().filter(|&&offset| offset != 0));
    let offset = new.iter().find(|&offset| *offset != 0 && !old_tiles.contains(&offset))?;
    let slot = old.iter().zip(&new).position(|offsets| offsets == (&0, &0))?;
    let mut bytes = before.encode().ok()?;
    let table = RawMap::parse(&bytes)?.table_start()?;
    bytes[table + 4 * slot..][..4].copy_from_slice(&offset.to_le_bytes());
    Document::decode_with(&bytes, &ReadOptions::new().expansion(before.expansion())).ok()
}
