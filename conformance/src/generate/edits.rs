//! Sequences of edits. Some try the edges: what is not there, what does not fit, and names that clash.

use serde_json::{Value, json};
use worldcodec::scn::{Behaviours, Labels, Model, Models, Scn, Trigger, Triggers};
use worldcodec::tree::{self, Reference, Tree, Type};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Body, Sphere, Wld};
use worldcodec::{Document, Format, Name};

use super::boundary::{self, Place};
use super::filler::{Filler, Script};
use super::{Parameters, characters, odd};
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::wdl::{any_place, tile};
use crate::model::PathEdit;
use crate::model::scn::RawScene;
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

/// Up to six edits of any kind. Each is chosen for what the earlier ones have made of the file.
pub(crate) fn sequence(entropy: &mut Entropy<'_, '_>, document: &Document) -> Vec<Edit> {
    let mut document = document.clone();
    let count = 1 + entropy.below(3) + if entropy.one_in(4) { 3 } else { 0 };
    let next = |_| {
        let special = match entropy.below(8) {
            4 | 5 => by_path(entropy, &document),
            6 if document.format() == Format::Wdl => by_path(entropy, &document),
            6 | 7 => of_the_whole(entropy, &document),
            _ => None,
        };
        let edit = special.unwrap_or_else(|| of_an_item(entropy, &document));
        _ = edit.apply(&mut document);
        edit
    };
    (0..count).map(next).collect()
}

/// An edit of one tile, fragment or object.
pub(crate) fn of_an_item(entropy: &mut Entropy<'_, '_>, document: &Document) -> Edit {
    match Root::of(document) {
        Root::Wdl(map) => of_tiles(entropy, map),
        Root::Wld(wld) => of_fragments(entropy, wld),
        Root::Scn(scene) => of_objects(entropy, scene),
    }
}

/// Resizes a list, or puts a value at a boundary, where that leaves the record's layout alone.
fn by_path(entropy: &mut Entropy<'_, '_>, document: &Document) -> Option<Edit> {
    let (boundaries, entropy) = (boundary::some(entropy, document), &mut entropy.fork());
    let edits = (0..8).filter_map(|_| {
        let place @ Place { path, ty, value, .. } = entropy.pick(&boundaries.places)?;
        let (Some(item), Some(list)) =
            (ty.item().filter(|_| matches!(ty, Type::List { len: None, .. })), value.as_list())
        else {
            let values = Some(boundaries.at(place)).filter(|_| !value.is_absent())?;
            let is_plain = |it: &&tree::Value<'_>| {
                !it.is_absent() && it.as_bytes().is_none_or(|it| !it.contains(&0))
            };
            let value =
                entropy.pick(&values).filter(is_plain).filter(|_| !matches!(ty, Type::Enum(_)))?;
            return Some(Edit::Set { path: path.to_string(), value: json_form::unspelt(value) });
        };
        let (path, twin) = (
            path.join(entropy.below(list.len() + 2)).to_string(),
            list.get(entropy.below(list.len())),
        );
        let made = || {
            Filler::new(&mut Entropy::Seeded(list.len() as u64), Format::Wdl, Script::default())
                .value(None, item, 0)
        };
        Some(match twin.or_else(|| (document.format() == Format::Wdl).then(made))? {
            // A bitmap needs a file.
            _ if entropy.one_in(3) && (list.len() > 1 || !path.contains("files")) => {
                Edit::Remove { path }
            }
            twin => Edit::Insert { path, value: json_form::unspelt(&twin) },
        })
    });
    edits.into_iter().find(|edit| {
        PathEdit::of(edit).is_some_and(|edit| match Root::of(document) {
            Root::Wdl(_) => {
                !matches!(edit.steps[0], "expansion" | "unknown_chunks" | "tiles")
                    && (edit.steps[0] != "wmo_paths" || edit.value.is_none_or(Value::is_string))
            }
            Root::Wld(wld) => {
                let fragment =
                    edit.steps.get(1).and_then(|it| wld.fragments().get(it.parse::<usize>().ok()?));
                edit.keeps_the_layout()
                    && fragment.is_some_and(|it| !matches!(it.body, Body::Opaque(_)))
            }
            Root::Scn(_) => RawScene::knows(&edit, document),
        })
    })
}

fn of_the_whole(entropy: &mut Entropy<'_, '_>, document: &Document) -> Option<Edit> {
    // Models, or some of the last fragments, which fewest others use.
    let ids = |entropy: &mut Entropy<'_, '_>, wld: &Wld| {
        let all = || wld.fragments().iter().rev();
        let (models, last) =
            (all().filter(|it| matches!(it.body, Body::ActorDef(_))), all().take(6));
        let pool = Vec::from_iter(models.clone().chain(models).chain(last).map(|it| it.id().0));
        let pool = if entropy.one_in(3) {
            all().map(|it| it.id().0).chain([99_999]).collect()
        } else {
            pool
        };
        (0..1 + entropy.below(5) / 2).filter_map(|_| entropy.pick(&pool).copied()).collect()
    };
    match Root::of(document) {
        Root::Wdl(_) => {
            let [east, south] = [(); 2].map(|()| [0, 1, -1, 31, -32, 64][entropy.below(6)]);
            Some(Edit::MoveMap { east, south })
        }
        Root::Wld(wld) if entropy.one_in(2) => {
            Some(Edit::RemoveWithParts { ids: ids(entropy, wld) })
        }
        Root::Wld(own) => {
            let entropy = &mut entropy.fork();
            let source = match entropy.below(3) {
                0 => odd::document(entropy, Format::Wld, Parameters::new()),
                1 => {
                    let mut wld = Wld::new();
                    characters::add(entropy, &mut wld);
                    wld.into()
                }
                // Nearly all its names clash, so that likeness decides.
                _ => {
                    let mut wld = own.clone();
                    for fragment in wld
                        .fragments_mut()
                        .iter_mut()
                        .filter(|it| matches!(it.body, Body::ActorDef(_) | Body::Skeleton(_)))
                    {
                        fragment
                            .set_at("name", Name::from(&*format!("OTHER{}", fragment.id().0)))
                            .ok()?;
                    }
                    // Letter case makes no other name.
                    for fragment in wld.fragments_mut().iter_mut().filter(|_| entropy.one_in(3)) {
                        let lower = fragment
                            .name()
                            .and_then(Name::as_bytes)
                            .map(<[u8]>::to_ascii_lowercase);
                        lower
                            .into_iter()
                            .try_for_each(|it| fragment.set_at("name", Name::from(&it[..])))
                            .ok()?;
                    }
                    let twin = wld.into();
                    boundary::any(entropy, &twin).filter(|_| entropy.one_in(2)).unwrap_or(twin)
                }
            };
            let source = File::encoded(&source).ok()?.decode()?;
            let Root::Wld(wld) = Root::of(&source) else { return None };
            Some(Edit::CopyFragments {
                ids: ids(entropy, wld),
                source: serde_json::from_str(&source.to_json()).ok()?,
            })
        }
        Root::Scn(_) => None,
    }
}

fn of_tiles(entropy: &mut Entropy<'_, '_>, map: &Wdl) -> Edit {
    let taken: Vec<_> = map.tiles().map(|(place, _)| place).collect();
    let mut place = |is_usually_taken: bool| match entropy.below(16) {
        15 => [(64, 0), (0, 64)][entropy.below(2)],
        roll if (roll < 12) == is_usually_taken => entropy.pick(&taken).copied().unwrap_or((5, 5)),
        _ => any_place(entropy),
    };
    let ((x, y), (to_x, to_y)) = (place(true), place(false));
    let tile = format!("tiles[{}]", entropy.below(taken.len() + 1));
    match entropy.below(13) {
        0..=2 => Edit::RemoveTile { x, y },
        3..=4 => Edit::MoveTile { x, y, to_x, to_y },
        5 => Edit::InsertTile { tile: any_tile(entropy, map.expansion(), (to_x, to_y)) },
        6 => Edit::Set { path: tile + ".holes", value: vec![entropy.bits() as u16; 16].into() },
        7 => Edit::Set { path: tile + ".ocean", value: vec![entropy.bits() as u8; 32].into() },
        10 => Edit::Set {
            path: tile + [".holes", ".ocean", ".occlusion"][entropy.below(3)],
            value: Value::Null,
        },
        11 => Edit::InsertTile { tile: any_tile(entropy, map.expansion(), (x, y)) },
        12 => Edit::Remove { path: tile },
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

fn of_fragments(entropy: &mut Entropy<'_, '_>, wld: &Wld) -> Edit {
    let count = wld.fragments().len();
    // Counted from the end, where the fragments stand that nothing uses yet.
    let reach = if entropy.one_in(2) { count + 2 } else { 3 };
    let index = count.checked_sub(entropy.below(reach));
    let id = index.and_then(|it| wld.fragments().get(it.checked_sub(1)?)).map_or(0, |it| it.id().0);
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
