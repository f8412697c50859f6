//! Sequences of edits, some of which have to be refused.

pub(crate) mod wide;

use serde_json::Value;
use worldcodec::scn::{Models, Triggers};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Body, Wld};
use worldcodec::{Document, Format};

use super::filler::{Filler, Script};
use crate::entropy::Entropy;
use crate::root::Root;
use crate::{Edit, json_form};

pub(crate) fn tile_json(expansion: Expansion, (x, y): (u8, u8), relief: u32) -> Value {
    let mut tile = json_form::of(&super::wdl::tile(expansion, (x, y), relief));
    if let Some(keys) = tile.as_object_mut() {
        keys.shift_insert(0, "x".into(), x.into());
        keys.shift_insert(1, "y".into(), y.into());
    }
    tile
}

pub(crate) fn fragment_json(body: impl Into<Body>) -> Value {
    let mut wld = Wld::new();
    wld.push(body);
    wld.reset_layout();
    let mut fragment = json_form::of(&wld.fragments()[0]);
    fragment.as_object_mut().map(|keys| keys.shift_remove("id"));
    fragment
}

/// Up to six edits, each made for the document as the earlier ones leave it.
pub(crate) fn sequence(entropy: &mut Entropy<'_, '_>, document: &Document) -> Vec<Edit> {
    let mut current = document.clone();
    let mut edits = Vec::new();
    for _ in 0..=entropy.below(6) {
        let edit = match Root::of(&current) {
            Root::Wdl(map) => for_map(entropy, map),
            Root::Wld(wld) => for_wld(entropy, wld),
            Root::Scn(_) => for_scene(entropy),
        };
        // A refused edit stays in the sequence: it must leave the document as it was.
        let _ = edit.apply(&mut current);
        edits.push(edit);
    }
    edits
}

fn for_map(entropy: &mut Entropy<'_, '_>, map: &Wdl) -> Edit {
    let taken: Vec<_> = map.tiles().map(|(place, _)| place).collect();
    let (x, y) = entropy.pick(&taken).copied().unwrap_or((5, 5));
    let [to_x, to_y] = [(); 2].map(|()| [30, 31, 32, 0, 63][entropy.below(5)]);
    match entropy.below(4) {
        0 => Edit::RemoveTile { x, y },
        1 => Edit::MoveTile { x, y, to_x, to_y },
        2 => Edit::InsertTile { tile: tile_json(map.expansion(), (to_x, to_y), entropy.bits()) },
        _ => {
            let path = format!(
                "tiles[{}].inner[{}][{}]",
                entropy.below(taken.len()),
                entropy.below(16),
                entropy.below(16)
            );
            Edit::Set { path, value: (entropy.bits() as i16).into() }
        }
    }
}

fn for_wld(entropy: &mut Entropy<'_, '_>, wld: &Wld) -> Edit {
    let id = entropy.pick(wld.fragments()).map_or(1, |fragment| fragment.id().0);
    match entropy.below(4) {
        0 => Edit::RemoveFragment { id },
        1 => Edit::RenameFragment { id, name: format!("RENAMED{}", "_".repeat(entropy.below(4))) },
        _ => {
            // A copy of a fragment refers to what the original does, from another place.
            let copied = entropy.pick(wld.fragments()).map(|fragment| fragment.body.clone());
            let body = copied.unwrap_or_else(|| worldcodec::wld::Sphere::default().into());
            let fragment = fragment_json(body);
            Edit::InsertFragment { index: entropy.below(wld.fragments().len() + 1), fragment }
        }
    }
}

fn for_scene(entropy: &mut Entropy<'_, '_>) -> Edit {
    let (id, kind, label) =
        ([3, 7, 11, 4][entropy.below(4)], entropy.below(4), format!("added{}", entropy.below(9)));
    let behaviour = entropy.one_in(2).then_some(900);
    let mut filler =
        Filler::new(entropy, Format::Scn, Script { count: Some(1), gates: None, ..Script::full() });
    match kind {
        0 => Edit::RemoveModel { id },
        1 => Edit::RemoveTrigger { id },
        2 => {
            let mut list: Models = filler.make();
            list.records[0].id = id;
            Edit::AddModel { model: json_form::of(&list.records[0]), label, behaviour }
        }
        _ => {
            let mut list: Triggers = filler.make();
            list.records[0].id = id;
            Edit::AddTrigger { trigger: json_form::of(&list.records[0]), label }
        }
    }
}
