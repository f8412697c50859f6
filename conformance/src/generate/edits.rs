//! Sequences of edits. Some try the edges: what is not there, what does not fit, and names that clash.

use serde_json::{Value, json};
use worldcodec::scn::{Behaviours, Labels, Model, Models, Scn, Trigger, Triggers};
use worldcodec::tree::{Reference, Tree};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Body, Sphere, Wld};
use worldcodec::{Document, Format};

use super::filler::{Filler, Script};
use crate::entropy::Entropy;
use crate::generate::wdl::{any_place, tile};
use crate::root::Root;
use crate::{Edit, json_form};

/// How many of a fuzzer's bytes are set aside for the edits.
pub(crate) const CHOICES: usize = 48;

pub(crate) fn tile_json(expansion: Expansion, (x, y): (u8, u8), relief: u32) -> Value {
    let mut tile = json_form::of(&tile(expansion, (x, y), relief));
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

/// Up to six edits. A later one may be about what an earlier one added, had that succeeded.
pub(crate) fn sequence(entropy: &mut Entropy<'_, '_>, document: &Document) -> Vec<Edit> {
    let mut edits = Vec::new();
    for _ in 0..=entropy.below(3) + if entropy.one_in(4) { 3 } else { 0 } {
        let edit = match Root::of(document) {
            Root::Wdl(map) => of_tiles(entropy, map, &edits),
            Root::Wld(wld) => of_fragments(entropy, wld, &edits),
            Root::Scn(scene) => of_objects(entropy, scene),
        };
        edits.push(edit);
    }
    edits
}

fn of_tiles(entropy: &mut Entropy<'_, '_>, map: &Wdl, earlier: &[Edit]) -> Edit {
    let filled = earlier.iter().filter_map(|edit| match edit {
        Edit::InsertTile { tile } => Some((tile["x"].as_u64()? as u8, tile["y"].as_u64()? as u8)),
        &Edit::MoveTile { to_x, to_y, .. } => Some((to_x, to_y)),
        _ => None,
    });
    let taken: Vec<_> = map.tiles().map(|(place, _)| place).chain(filled).collect();
    let mut place = |is_usually_taken: bool| match entropy.below(16) {
        15 => [(64, 0), (0, 64)][entropy.below(2)],
        roll if (roll < 12) == is_usually_taken => entropy.pick(&taken).copied().unwrap_or((5, 5)),
        _ => any_place(entropy),
    };
    let ((x, y), (to_x, to_y)) = (place(true), place(false));
    let tile = format!("tiles[{}]", entropy.below(taken.len() + 1));
    match entropy.below(10) {
        0..=2 => Edit::RemoveTile { x, y },
        3..=4 => Edit::MoveTile { x, y, to_x, to_y },
        5 => Edit::InsertTile { tile: any_tile(entropy, map.expansion(), (to_x, to_y)) },
        6 => Edit::Set { path: tile + ".holes", value: vec![entropy.bits() as u16; 16].into() },
        7 => Edit::Set { path: tile + ".ocean", value: vec![entropy.bits() as u8; 32].into() },
        roll => {
            let grid = if roll == 8 { "outer" } else { "inner" };
            let path = format!("{tile}.{grid}[{}][{}]", entropy.below(17), entropy.below(17));
            Edit::Set { path, value: (entropy.bits() as i16).into() }
        }
    }
}

/// Now and then it has a mask that the expansion lacks.
fn any_tile(entropy: &mut Entropy<'_, '_>, expansion: Expansion, (x, y): (u8, u8)) -> Value {
    let made = tile(expansion, (x, y), entropy.bits());
    let mut json = json!({"x": x, "y": y, "outer": made.outer, "inner": made.inner});
    let masks = [
        ("holes", json!(made.holes.unwrap_or([1; 16])), made.holes.is_some()),
        ("ocean", vec![0x81; 32].into(), expansion >= Expansion::Legion),
        ("occlusion", json!([1, 2]), false),
    ];
    for (key, mask, is_usual) in masks {
        if is_usual != entropy.one_in(5) {
            json[key] = mask;
        }
    }
    json
}

fn of_fragments(entropy: &mut Entropy<'_, '_>, wld: &Wld, earlier: &[Edit]) -> Edit {
    let added = earlier.iter().filter(|edit| matches!(edit, Edit::InsertFragment { .. })).count();
    let count = wld.fragments().len() + added;
    // Counted from the end, where the fragments stand that nothing uses yet.
    let reach = if entropy.one_in(2) { count + 2 } else { 3 };
    let back = entropy.below(reach);
    let (id, index) = (count.saturating_sub(back) as u32, count.checked_sub(back));
    let other = entropy.pick(wld.fragments());
    match entropy.below(8) {
        0..=2 => Edit::RemoveFragment { id },
        3..=5 => {
            let taken = other.and_then(|it| it.name()?.as_bytes());
            let name = match (entropy.below(24), taken) {
                (16..20, Some(taken)) => taken.iter().copied().map(char::from).collect(),
                (20, Some([_, tail @ ..])) => tail.iter().copied().map(char::from).collect(),
                (21, _) => String::new(),
                (22, _) => ["T\u{DC}R", "\u{100}", "A\0B"][entropy.below(3)].into(),
                (23, _) => "N".repeat(1023 + entropy.below(3)),
                (roll, _) => format!("RENAMED{}", "_".repeat(roll % 4)),
            };
            let id = entropy.one_in(2).then(|| found_by_name(entropy, wld)).flatten().unwrap_or(id);
            Edit::RenameFragment { id, name }
        }
        _ => {
            // A copy of a fragment refers to what the original does, from another place.
            let body = other.map_or_else(|| Sphere::default().into(), |it| it.body.clone());
            Edit::InsertFragment {
                index: index.unwrap_or(count + 1),
                fragment: fragment_json(body),
            }
        }
    }
}

/// The number of a fragment that some reference finds by its name.
fn found_by_name(entropy: &mut Entropy<'_, '_>, wld: &Wld) -> Option<u32> {
    let bearer = |(_, reference)| match reference {
        Reference::Name(name) => Some(wld.find(name.as_bytes()?)?.id().0),
        _ => None,
    };
    let ids: Vec<_> = wld.tree().references().into_iter().filter_map(bearer).collect();
    entropy.pick(&ids).copied()
}

/// Half of them are about an id that some part of the scene has, even one that was left behind.
fn of_objects(entropy: &mut Entropy<'_, '_>, scene: &Scn) -> Edit {
    macro_rules! ids {
        ($section:ty, $id:ident) => {
            scene.get::<$section>().into_iter().flat_map(|list| &list.records).map(|it| it.$id)
        };
    }
    let named = ids!(Labels, id).chain(ids!(Behaviours, model_id));
    let ids: Vec<_> = ids!(Models, id).chain(ids!(Triggers, id)).chain(named).collect();
    let chosen = entropy.pick(&ids).copied().filter(|_| entropy.one_in(2));
    let entropy = &mut entropy.fork();
    let id = chosen.unwrap_or([3, 7, 11, 4][entropy.below(4)]);
    let (kind, label) = (entropy.below(4), format!("added{}", entropy.below(9)));
    let behaviour = entropy.one_in(2).then_some(900);
    let mut filler = Filler::new(entropy, Format::Scn, Script { gates: None, ..Script::full() });
    match kind {
        0 => Edit::RemoveModel { id },
        1 => Edit::RemoveTrigger { id },
        2 => {
            let mut model: Model = filler.make();
            model.id = id;
            Edit::AddModel { model: json_form::of(&model), label, behaviour }
        }
        _ => {
            let mut trigger: Trigger = filler.make();
            trigger.id = id;
            Edit::AddTrigger { trigger: json_form::of(&trigger), label }
        }
    }
}
