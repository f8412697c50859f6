//! The law of edits, checked against models that share no code with the writers.

use std::collections::BTreeMap;

use serde_json::Value;
use worldcodec::scn::{Behaviours, LabelKind, Labels, Models, Scn, Triggers};
use worldcodec::tree::{self, Reference, Tree};
use worldcodec::wdl::{Chunk, Expansion};
use worldcodec::wld::Wld;
use worldcodec::{Detail, Document, ReadOptions, Role, explain};

use crate::Edit;
use crate::model::wdl::{RawMap, RawTile};
use crate::model::{wld::RawWld, word};

/// **restamp**: after `edits`, every offset, count and reference is right. An edit that is
/// refused changes nothing.
pub fn restamp(original: &Document, edits: &[Edit]) {
    let Ok(before) = original.encode() else { return };
    let (mut document, mut after, mut applied) = (original.clone(), before.clone(), Vec::new());
    for edit in edits {
        let outcome = edit.apply(&mut document);
        let Ok(encoded) = document.encode() else {
            // Growing a file can make a dangling reference or unresolved name lead somewhere.
            let is_loose =
                |rule: &str| ["dangling", "name", "volume"].iter().any(|word| rule.contains(word));
            return assert!(
                original.validate().iter().any(|it| is_loose(it.rule)),
                "{edit:?} left no encoding"
            );
        };
        assert!(outcome.is_ok() || encoded == after, "the refused {edit:?} changed the file");
        applied.extend(outcome.ok().map(|()| edit));
        after = encoded;
    }
    super::values(&document);
    match (original, &document) {
        (Document::Wdl(map), _) => tiles(map.expansion(), &before, &applied, &after),
        (_, Document::Wld(edited)) => references(edited, &before, &applied, &after),
        (Document::Scn(scene), _) => objects(scene, &applied, &after),
        _ => {}
    }
}

fn numbers(value: &Value) -> Vec<i64> {
    value.as_array().map_or_else(
        || Vec::from_iter(value.as_i64()),
        |items| items.iter().flat_map(numbers).collect(),
    )
}

fn tiles(expansion: Expansion, before: &[u8], edits: &[&Edit], after: &[u8]) {
    let masks = [(Chunk::Maoc, *b"MAOC"), (Chunk::Maoe, *b"MAOE"), (Chunk::Maho, *b"MAHO")];
    let masks: Vec<_> =
        masks.iter().filter(|(chunk, _)| chunk.exists_in(expansion)).map(|(_, id)| *id).collect();
    let slot = |x: u8, y: u8| usize::from(y) * 64 + usize::from(x);
    let words = |value: &Value| -> Vec<u8> {
        numbers(value).into_iter().flat_map(|it| (it as u16).to_le_bytes()).collect()
    };
    let mut expected: BTreeMap<usize, RawTile> =
        RawMap::parse(before).expect("it was written").tiles(&masks);
    let mut is_rebuilt = false;
    for edit in edits {
        let count = expected.len();
        match edit {
            Edit::InsertTile { tile } => {
                let mut raw = RawTile::from([(
                    *b"MARE",
                    [words(&tile["outer"]), words(&tile["inner"])].concat(),
                )]);
                raw.extend(tile.get("holes").map(|holes| (*b"MAHO", words(holes))));
                raw.extend(tile.get("ocean").map(|ocean| {
                    (*b"MAOE", numbers(ocean).into_iter().map(|it| it as u8).collect())
                }));
                expected
                    .insert(slot(numbers(&tile["x"])[0] as u8, numbers(&tile["y"])[0] as u8), raw);
            }
            Edit::RemoveTile { x, y } => drop(expected.remove(&slot(*x, *y))),
            Edit::MoveTile { x, y, to_x, to_y } => {
                let moved = expected.remove(&slot(*x, *y));
                expected.extend(moved.map(|tile| (slot(*to_x, *to_y), tile)));
                is_rebuilt = true;
            }
            Edit::Set { path, value } if path.contains("].inner[") => {
                let indices: Vec<usize> =
                    path.split(['[', ']']).filter_map(|part| part.parse().ok()).collect();
                let heights =
                    expected.values_mut().nth(indices[0]).and_then(|tile| tile.get_mut(b"MARE"));
                heights.expect("the edit applied")[578 + 2 * (indices[1] * 16 + indices[2])..][..2]
                    .copy_from_slice(&words(value));
            }
            _ => {}
        }
        is_rebuilt |= expected.len() != count;
    }
    let written = RawMap::parse(after).expect("the edited map is well framed");
    assert!(
        written.tiles(&masks) == expected,
        "following the offsets finds other tiles than were put there"
    );
    if is_rebuilt {
        assert!(written.bytes() == after, "an offset leads to no tile");
        let order: Vec<_> = written.chunks.iter().flat_map(|chunk| chunk.slots.clone()).collect();
        let stream: Vec<_> = expected
            .values()
            .flat_map(|tile| {
                [b"MARE", b"MAOC", b"MAOE", b"MAHO"].into_iter().filter(|&id| tile.contains_key(id))
            })
            .collect();
        let from_first_tile = written.chunks.iter().skip_while(|chunk| chunk.slots.is_empty());
        assert!(
            order.is_sorted()
                && from_first_tile.map(|chunk| &chunk.id).take(stream.len()).eq(stream),
            "the tiles are not in canonical order"
        );
    }
}

/// Visits the number that `encoded` has at each name and reference, with its path.
fn each_reference(encoded: &[u8], mut visit: impl FnMut(&str, i32)) {
    let outcome = explain(encoded, &ReadOptions::new(), Detail::Folded, |span| {
        if let Some(stored) = word(encoded, span.offset).filter(|_| span.role == Role::Reference) {
            visit(&span.path, stored as i32);
        }
    });
    outcome.expect("what was written can be read");
}

fn references(edited: &Wld, before: &[u8], edits: &[&Edit], after: &[u8]) {
    let (old, new) = (
        RawWld::parse(before).expect("it was written"),
        RawWld::parse(after).expect("it is well framed"),
    );
    let mut order: Vec<u32> = (1..=old.fragments.len() as u32).collect();
    let mut next_id = order.len() as u32 + 1..;
    for edit in edits {
        match edit {
            Edit::InsertFragment { index, .. } => order.insert(*index, next_id.next().unwrap_or(0)),
            Edit::RemoveFragment { id } => order.retain(|other| other != id),
            _ => {}
        }
    }
    assert_eq!(edited.fragments().iter().map(|it| it.id().0).collect::<Vec<_>>(), order);
    assert_eq!(new.fragments.len(), order.len());
    for field in 0..3 {
        // A count that the file had wrong may stay so while nothing changes the right one.
        let is_untouched = (old.loose_counts[field], old.true_counts()[field])
            == (new.loose_counts[field], new.true_counts()[field]);
        assert!(
            is_untouched || new.loose_counts[field] == new.true_counts()[field],
            "header count {field} is stale"
        );
    }
    each_reference(after, |path, stored| match edited.tree().get(path).unwrap_or_default() {
        tree::Value::Reference(Reference::Id(id)) => {
            let found = usize::try_from(stored - 1).ok().and_then(|index| order.get(index));
            assert_eq!(found, Some(&id), "{path} leads to another fragment");
        }
        tree::Value::Reference(Reference::None) => assert_eq!(stored, 0, "{path}"),
        tree::Value::Name(name) if name.is_none() => assert_eq!(stored, 0, "{path}"),
        ref named if let Some(name) = named.as_bytes() => {
            let found = new.name_at(stored.unsigned_abs() as usize);
            assert!(stored < 0 && found.as_deref() == Some(name), "{path} should name {named}");
        }
        _ => {}
    });
}

/// Model ids, trigger ids, labels as kind and id, and the ids of the models with behaviours.
type Objects = (Vec<u32>, Vec<u32>, Vec<(LabelKind, u32)>, Vec<u32>);

fn objects_of(scene: &Scn) -> Objects {
    (
        scene.get::<Models>().iter().flat_map(|list| &list.records).map(|it| it.id).collect(),
        scene.get::<Triggers>().iter().flat_map(|list| &list.records).map(|it| it.id).collect(),
        scene
            .get::<Labels>()
            .iter()
            .flat_map(|list| &list.records)
            .map(|it| (it.kind, it.id))
            .collect(),
        scene
            .get::<Behaviours>()
            .iter()
            .flat_map(|list| &list.records)
            .map(|it| it.model_id)
            .collect(),
    )
}

fn objects(original: &Scn, edits: &[&Edit], after: &[u8]) {
    let (mut models, mut triggers, mut labels, mut behaviours) = objects_of(original);
    for edit in edits {
        let id_of = |record: &Value| numbers(&record["id"])[0] as u32;
        let (kind, id, is_added) = match edit {
            Edit::AddModel { model, .. } => (LabelKind::MODEL, id_of(model), true),
            Edit::AddTrigger { trigger, .. } => (LabelKind::TRIGGER, id_of(trigger), true),
            Edit::RemoveModel { id } => (LabelKind::MODEL, *id, false),
            Edit::RemoveTrigger { id } => (LabelKind::TRIGGER, *id, false),
            _ => continue,
        };
        let ids = if kind == LabelKind::MODEL { &mut models } else { &mut triggers };
        ids.iter().position(|&other| other == id).map(|index| ids.remove(index));
        if !ids.contains(&id) {
            labels.retain(|&label| label != (kind, id));
            behaviours.retain(|&model| kind != LabelKind::MODEL || model != id);
        }
        if is_added {
            ids.push(id);
            labels.push((kind, id));
            behaviours
                .extend(matches!(edit, Edit::AddModel { behaviour: Some(_), .. }).then_some(id));
        }
    }
    assert_eq!(
        objects_of(&Scn::decode(after).expect("it can be read")),
        (models, triggers, labels, behaviours)
    );
}
