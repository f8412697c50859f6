//! Makes a generated file as large as is asked for, with plain items that cost little.

use worldcodec::scn::{Model, Models, Scn};
use worldcodec::tree::Tree;
use worldcodec::wdl::Wdl;
use worldcodec::wld::{Body, Opaque, Wld};
use worldcodec::{Document, Format, Name};

use super::filler::{Filler, Script};
use super::wdl::tile;
use crate::entropy::Entropy;

const SLOTS: usize = 4096;
const LIGHT: u32 = 0x1C;

pub(super) fn resize(entropy: &mut Entropy<'_, '_>, document: &mut Document, size: usize) {
    let entropy = &mut entropy.fork();
    match document {
        Document::Wdl(map) => tiles(entropy, map, size.min(SLOTS)),
        Document::Wld(wld) => fragments(entropy, wld, size),
        Document::Scn(scene) => models(entropy, scene, size),
        _ => {}
    }
}

fn tiles(entropy: &mut Entropy<'_, '_>, map: &mut Wdl, count: usize) {
    let has_holes = map.tiles().all(|(_, tile)| tile.holes.is_some());
    for (x, y) in Vec::from_iter(map.tiles().skip(count).map(|(place, _)| place)) {
        map.remove_tile(x, y);
    }
    let (first, relief) = (entropy.below(SLOTS), entropy.bits());
    for slot in (first..first + SLOTS).map(|slot| slot % SLOTS) {
        let (x, y) = ((slot % 64) as u8, (slot / 64) as u8);
        if map.tiles().len() < count && map.tile(x, y).is_none() {
            let mut tile = tile(map.expansion(), (x, y), relief);
            tile.holes = tile.holes.filter(|_| has_holes);
            map.insert_tile(x, y, tile).expect("the tile was made for this expansion");
        }
    }
}

/// Lights go ahead of all else, so that the numbers of the other fragments and their names are large.
fn fragments(entropy: &mut Entropy<'_, '_>, wld: &mut Wld, count: usize) {
    let mut filler = Filler::new(entropy, Format::Wld, Script::full());
    filler.supporting(|filler| filler.add_fragment(LIGHT));
    let had = wld.fragments().len();
    let [.., definition, light] = filler.wld.fragments() else { return };
    let (Body::LightDef(definition), Body::Light(light)) = (&definition.body, &light.body) else {
        return;
    };
    while wld.fragments().len() < count {
        let (mut definition, mut light) = (definition.clone(), light.clone());
        definition.name = Name::from(&*format!("L{}_LDEF", wld.fragments().len()));
        light.definition = wld.push(Body::LightDef(definition)).into();
        if wld.fragments().len() < count {
            wld.push(Body::Light(light));
        }
    }
    // An opaque fragment cannot be renumbered.
    if wld.all::<Opaque>().next().is_none() {
        wld.fragments_mut().rotate_left(had);
    }
}

fn models(entropy: &mut Entropy<'_, '_>, scene: &mut Scn, count: usize) {
    let mut model: Model = Filler::new(entropy, Format::Scn, Script::full()).make();
    for id in scene.get::<Models>().map_or(0, |it| it.records.len())..count {
        model.set_at("id", 100_000 + id as u32).expect("a model has an id");
        scene.add_model(model.clone(), "plain", None).expect("no other has so high an id");
    }
}
