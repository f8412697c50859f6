//! Makes a generated file as large as is asked for, with plain items that cost little.

use worldcodec::scn::{Model, Models, Scn};
use worldcodec::tree::Tree;
use worldcodec::wdl::Wdl;
use worldcodec::wld::{Opaque, Sphere, Track, TrackDef, Wld};
use worldcodec::{Document, Format, Name};

use super::filler::{Filler, Script};
use super::wdl::tile;
use crate::entropy::Entropy;

const SLOTS: usize = 4096;
const TRACK: u32 = 0x13;

pub(crate) fn resize(entropy: &mut Entropy<'_, '_>, document: &mut Document, size: usize) {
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

/// Tracks go ahead of all else, so that the numbers of the other fragments and their names are large.
fn fragments(entropy: &mut Entropy<'_, '_>, wld: &mut Wld, count: usize) {
    let mut filler = Filler::new(entropy, Format::Wld, Script::full());
    filler.supporting(|filler| filler.add_fragment(TRACK));
    let had = wld.fragments().len();
    let (Some(frames), Some(track)) =
        (filler.wld.all::<TrackDef>().next(), filler.wld.all::<Track>().next())
    else {
        return;
    };
    let (mut frames, mut track) = (frames.clone(), track.clone());
    frames.frames.iter_mut().for_each(|it| it.truncate(1));
    frames.frames.iter_mut().flatten().for_each(|it| it.rotation = [16384, 0, 0, 0]);
    while wld.fragments().len() + 1 < count {
        let name = |suffix| Name::from(&*format!("T{}_{suffix}", wld.fragments().len()));
        (frames.name, track.name) = (name("TRACKDEF"), name("TRACK"));
        track.definition = wld.push(frames.clone()).into();
        wld.push(track.clone());
    }
    if wld.fragments().len() < count {
        wld.push(Sphere::default());
    }
    // An opaque fragment cannot be renumbered, and a zone's global ambient stays first.
    if wld.allow_renumbering || wld.all::<Opaque>().next().is_none() {
        let first = usize::from(matches!(wld.fragments(), [first, ..] if first.body.tag() == 0x35));
        wld.fragments_mut()[first..].rotate_left(had - first);
    }
}

fn models(entropy: &mut Entropy<'_, '_>, scene: &mut Scn, count: usize) {
    let mut model: Model = Filler::new(entropy, Format::Scn, Script::full()).make();
    for id in scene.get::<Models>().map_or(0, |it| it.records.len())..count {
        model.set_at("id", 100_000 + id as u32).expect("a model has an id");
        scene.add_model(model.clone(), "plain", None).expect("no other has so high an id");
    }
}
