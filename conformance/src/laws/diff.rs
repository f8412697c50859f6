//! The law of comparing.

use worldcodec::Document;
use worldcodec::diff::{Change, Options, each_change};
use worldcodec::tree::{Path, Record, Reference, Step, Tree, Type, Value};
use worldcodec::wld::FragmentId;

use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::boundary::Place;
use crate::generate::mutation::framed;
use crate::generate::tamper::tamper;
use crate::generate::{boundary, edits};
use crate::model::meaning::audit;

/// **diff**: the changes of meaning are none just if the meanings are the same. Each is true, and
/// a model finds nothing else that differs. Files that differ at all have some change, and folding
/// hides only what it counts.
pub fn diff(old: &Document, new: &Document) {
    let changes =
        |options| worldcodec::diff::diff(old, new, &options).expect("the formats are the same");
    let all = changes(Options::new().unfolded(true));
    assert!(all.is_sorted_by_key(|it| it.is_spelling), "spelling does not come last");
    let meaning = &all[..all.partition_point(|it| !it.is_spelling)];
    let trees = [old.tree(), new.tree()];
    let shown = || Vec::from_iter(all.iter().take(40).map(Change::to_string));
    if let Err(objection) = audit(trees.each_ref(), meaning) {
        panic!("{objection}, and the changes are {:#?}", shown());
    }
    assert!(
        meaning.is_empty() || audit(trees.each_ref(), &[]).is_err(),
        "nothing differs: {:#?}",
        shown()
    );
    assert!(
        old != new || meaning.iter().all(|it| it.path == "allow_renumbering"),
        "the two are equal: {:#?}",
        shown()
    );
    if all.is_empty() && !picks_one_path_twice(old) {
        assert!(
            old == new && old.encode().ok() == new.encode().ok(),
            "the files differ, with no change"
        );
    }

    let mut partial = Vec::new();
    let options = Options::new().partial(true);
    each_change(&trees[1], &thinned(&trees[1], &mut 0), &options, |it| partial.push(it))
        .expect("it is the same");
    assert_eq!(partial, [], "an account that leaves fields out is wrong");

    let folded = changes(Options::new());
    let mut rest = all.iter();
    let is_true = |it: &Change| {
        rest.any(|own| (&own.path, &own.old, &own.new) == (&it.path, &it.old, &it.new))
    };
    assert!(folded.iter().all(is_true), "folding has made up a change");
    for one in all.chunk_by(|a, b| a.field == b.field && a.kind == b.kind).map(|it| &it[0]).take(50)
    {
        let is_alike = |it: &&Change| it.field == one.field && it.kind == one.kind;
        let (count, listed) =
            (all.iter().filter(is_alike).count(), Vec::from_iter(folded.iter().filter(is_alike)));
        assert_eq!(listed.iter().map(|it| 1 + it.more).sum::<usize>(), count, "folding");
        assert!(listed.len() <= 20 && (count > 8 || listed.len() == count), "folding");
    }
    for array in meaning.chunk_by(|a, b| a.kind == b.kind && is_in_one_array(a, b, [old, new])) {
        let is_listed = |it: &Change| it.old_path.is_some() && folded.contains(it);
        assert!(
            array.len() <= 8 || !array[1..].iter().any(is_listed),
            "a long array is not folded"
        );
    }
}

/// Without every third number.
fn thinned<'a>(value: &Value<'a>, count: &mut usize) -> Value<'a> {
    match value {
        Value::List(list) if list.iter().next().is_some_and(|it| it.as_record().is_some()) => {
            list.iter().map(|it| thinned(&it, count)).collect()
        }
        Value::Record(record) => {
            let fields = record.fields().map(|(field, it)| {
                *count += 1;
                let is_number = matches!(field.ty(), Type::Integer { .. } | Type::Float);
                if is_number && count.is_multiple_of(3) {
                    Value::Absent
                } else {
                    thinned(&it, count)
                }
            });
            Record::new(record.schema(), Vec::from_iter(fields)).into()
        }
        _ => value.clone(),
    }
}

/// [`diff`], between a file and what a few changes make of it, in memory or read back.
/// `seed` picks them.
pub fn diff_of_changed(original: &Document, seed: u64) {
    let entropy = &mut Entropy::Seeded(seed);
    let old = File::encoded(original).ok().and_then(|it| it.decode()).expect("it was read");
    let mut new = old.clone();
    for _ in 0..=entropy.below(3) {
        let spelt_otherwise = |entropy: &mut Entropy<'_, '_>| {
            let file = File::encoded(&new).ok()?;
            File {
                bytes: framed::mutated(new.format(), &file.bytes, entropy, &mut |_, _| {})?,
                ..file
            }
            .decode()
        };
        match entropy.below(8) {
            0 | 1 => new = spelt_otherwise(entropy).unwrap_or(new),
            6 => lengthen_an_array(entropy, &mut new),
            2 => new = boundary::any(entropy, &new).unwrap_or(new),
            3 | 4 => {
                edits::sequence(entropy, &new).iter().for_each(|edit| _ = edit.apply(&mut new))
            }
            5 => turn_a_reference(entropy, &mut new),
            _ => _ = tamper(entropy, &mut new),
        }
    }
    if let Ok(file) = File::encoded(&new) {
        let new = if entropy.one_in(4) { new } else { file.decode().expect("it was written") };
        if entropy.one_in(2) { diff(&old, &new) } else { diff(&new, &old) }
    }
}

/// By about as many numbers as are listed unfolded. In a tile, so many heights change.
fn lengthen_an_array(entropy: &mut Entropy<'_, '_>, document: &mut Document) {
    let (count, old) = (7 + entropy.below(4), document.clone());
    if let Document::Wdl(map) = document {
        let heights = map.tiles_mut().take(1).flat_map(|(_, tile)| tile.outer.as_flattened_mut());
        return heights.step_by(5).take(count).for_each(|height| *height ^= 1);
    }
    let places = boundary::some(entropy, &old).places;
    let is_array =
        |it: &&Place<'_>| matches!(it.ty, Type::List { len: None, .. }) && it.ty.is_numeric();
    if let Some(Place { path, value: Value::List(items), .. }) = places.iter().find(is_array) {
        let longer = Vec::from_iter(items.iter()).into_iter().cycle().take(items.len() + count);
        _ = document.set_at(path, longer.collect::<Value<'_>>());
    }
}

/// To a new fragment that is like its target, or that is like another.
fn turn_a_reference(entropy: &mut Entropy<'_, '_>, document: &mut Document) {
    let Document::Wld(wld) = document else { return };
    let references =
        Vec::from_iter(wld.tree().references().into_iter().filter_map(|(path, to)| match to {
            Reference::Id(id) => Some((path, wld.get(FragmentId(id))?.body.clone())),
            _ => None,
        }));
    let [Some((path, own)), Some((_, other))] = [(); 2].map(|()| entropy.pick(&references)) else {
        return;
    };
    let id = wld.push(if entropy.one_in(2) { own } else { other }.clone());
    wld.set_at(path, Reference::Id(id.0)).expect("it is a reference");
    let (fragments, place) = (wld.fragments_mut(), entropy.bits() as usize);
    let place = place % fragments.len();
    fragments[place..].rotate_right(1);
}

/// A building's `name_id` is compared by its path, so two numbers may then say the same.
fn picks_one_path_twice(document: &Document) -> bool {
    let Document::Wdl(map) = document else { return false };
    map.wmo_paths.iter().enumerate().any(|(index, path)| map.wmo_paths[..index].contains(path))
}

fn is_in_one_array(a: &Change, b: &Change, documents: [&Document; 2]) -> bool {
    // The path as people read it names the same array on both sides.
    let array = |change: &Change| {
        let (path, side) = change
            .old_path
            .as_ref()
            .map(|it| (it, 0))
            .or(change.new_path.as_ref().map(|it| (it, 1)))?;
        let end = path.iter().rposition(|step| matches!(step, Step::Field(_)))? + 1;
        let is_numeric =
            documents[side].tree().type_at(&Path::from(&path[..end])).ok()?.is_numeric();
        let shown = change.path.rsplitn(path.len() - end + 1, '[').last()?;
        (is_numeric && end < path.len()).then(|| shown.to_owned())
    };
    // Two records may have one key, and so one such path.
    let record = |path: &Option<Path>| {
        let path = path.as_ref()?;
        Some(path[..path.iter().rposition(|step| matches!(step, Step::Field(_)))?].to_vec())
    };
    let are_in_one = |a, b| record(a).zip(record(b)).is_none_or(|(a, b)| a == b);
    array(a).is_some_and(|it| Some(it) == array(b))
        && are_in_one(&a.old_path, &b.old_path)
        && are_in_one(&a.new_path, &b.new_path)
}
