//! Holds each kind of picture against a stored one. `WORLDCODEC_WRITE_SAMPLES=1` rewrites those.

use std::path::Path;
use std::{env, fs};

use worldcodec::scn::{Trigger, TriggerKind, TriggerShape};
use worldcodec::wdl::{Doodad, Expansion, Tile, Wdl};
use worldcodec::wld::*;

use crate::render::Image;
use crate::samples::valley::{self, record};
use crate::samples::{island, scene};

fn assert_is_stored(path: &str, file: worldcodec::Result<Vec<u8>>) {
    let (drawn, path) =
        (Image::of(&file.unwrap()), Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path));
    if env::var_os("WORLDCODEC_WRITE_SAMPLES").is_some() {
        fs::write(&path, &drawn.png).unwrap();
    }
    let stored = Image::from_png(fs::read(&path).unwrap());
    assert_eq!((drawn.width, drawn.height), (stored.width, stored.height));
    // Platforms round sines and lengths differently, which may move a shade or the odd pixel.
    let differing = drawn.pixels.iter().zip(&stored.pixels).filter(|(a, b)| a.abs_diff(**b) > 1);
    assert!(differing.count() <= 12, "{} is not what is drawn now", path.display());
}

#[test]
fn the_map_of_the_readme() {
    assert_is_stored("docs/images/island.png", island::map().encode());
}

#[test]
fn a_wide_map_with_lone_tiles_of_rough_ground() {
    let mut map = Wdl::new(Expansion::Legion);
    for (x, y) in [(3, 5), (4, 5), (15, 6)] {
        let mut tile = Tile::new(Expansion::Legion);
        let heights = tile.outer.as_flattened_mut().iter_mut();
        for (height, at) in heights.chain(tile.inner.as_flattened_mut()).zip(i32::from(x)..) {
            *height = (at * at % 61 * 3 - 50) as i16;
        }
        map.insert_tile(x, y, tile).unwrap();
    }
    map.doodads.push(record!(Doodad { position: [2000.0, 0.0, 2900.0] }));
    map.doodad_extents.push(Default::default());
    assert_is_stored("snapshots/render/rough.png", map.encode());
}

#[test]
fn a_zone() {
    let mut zone = valley::zone();
    // A bridge, which hides the ground although it comes first; and a ceiling, which does not.
    let mesh = zone.fragments_mut().iter_mut().find_map(|it| it.body.get_mut::<Mesh>()).unwrap();
    let first = mesh.positions.len() as u16;
    mesh.positions.extend([[-900, -500, 900], [-700, 600, 700], [300, -100, 100]]);
    mesh.positions.extend([[-1800, -800, 900], [-1000, -800, 900], [-1800, 0, 900]]);
    for corners in [[0, 1, 2], [3, 4, 5]] {
        mesh.triangles.insert(0, record!(Triangle { vertices: corners.map(|it| first + it) }));
    }
    assert_is_stored("snapshots/render/zone.png", zone.encode());
}

/// Three pyramids, each on a bone that hangs from the one before.
fn add_character(wld: &mut Wld) {
    let mut skin = valley::models().all::<Mesh>().next().unwrap().clone();
    let faces = (0..3).flat_map(|limb| skin.triangles.iter().map(move |it| (limb, it.vertices)));
    skin.triangles = faces
        .map(|(limb, corners)| record!(Triangle { vertices: corners.map(|it| it + 5 * limb) }))
        .collect();
    (skin.positions, skin.palette) = (skin.positions.repeat(3), Ref::default());
    skin.bone_runs = (0..3).map(|bone| record!(Run { count: 5, index: bone })).collect();
    let skin = wld.push(skin);
    let skin = wld.push(record!(MeshInstance { definition: skin.into() }));

    let packed = record!(PackedFrame {
        rotation: [14000, 3000, -5000, 2000],
        translation: [700, -300, 2900],
        scale: 256,
    });
    let float = |rotation, translation| {
        let frame =
            record!(FloatFrame { scale: 1.0, rotation: rotation, translation: translation });
        record!(TrackDef { float_frames: vec![frame] })
    };
    let tracks = [
        float([1.8, 0.3, 0.5, -0.7], [1.0, 2.0, 3.0]),
        record!(TrackDef { flags: 0x8, frames: Some(vec![packed]) }),
        float([0.6, -0.7, 0.2, 0.4], [2.0, -6.0, 11.0]),
    ];
    // The last two also name themselves and their parents as children.
    let children = [vec![1], vec![0, 1, 2], vec![1, 2, 9]];
    let bones = tracks.into_iter().zip(children).map(|(track, children)| {
        let track = wld.push(track);
        let track = wld.push(record!(Track { definition: track.into() }));
        record!(Bone { track: track.into(), children: children })
    });
    let (bones, skins) =
        (bones.collect(), record!(Skins { meshes: vec![skin.into()], links: vec![0] }));
    wld.push(record!(Skeleton { bones: bones, skins: Some(skins) }));
}

#[test]
fn a_sheet_of_models_with_a_character_in_its_first_pose() {
    let mut wld = valley::models();
    add_character(&mut wld);
    let (zone, tent) = (valley::zone(), valley::models());
    for mut mesh in zone.all::<Mesh>().chain(tent.all()).cloned() {
        mesh.palette = Ref::default();
        wld.push(mesh);
    }
    assert_is_stored("snapshots/render/models.png", wld.encode());
}

#[test]
fn placements_and_lights() {
    let mut wld = valley::lights();
    let dim =
        wld.push(record!(LightDef { levels: vec![1.0], colors: Some(vec![[0.1, 0.25, 0.4]]) }));
    let dim = wld.push(record!(Light { definition: dim.into() }));
    wld.push(record!(PointLight { light: dim.into(), position: [20.0, 45.0, 0.0], radius: 12.0 }));
    // Its reach is too long to widen the picture.
    wld.push(record!(PointLight { position: [-60.0, 30.0, 0.0], radius: 90.0 }));
    wld.push(record!(Actor { location: Some(record!(Location { position: [0.0, -30.0, 0.0] })) }));
    assert_is_stored("snapshots/render/lights.png", wld.encode());
}

#[test]
fn a_scene() {
    let mut arena = scene::arena();
    let mut gate = Trigger::point(8, TriggerKind::SIGN, [3.0, 0.0, 2.0]);
    (gate.shape, gate.box_end) = (TriggerShape::BOX, Some([7.0, 1.0, 5.0]));
    arena.add_trigger(gate, "").unwrap();
    let mut sign = Trigger::point(9, TriggerKind::SIGN, [-4.0, 0.0, -3.0]);
    sign.direction = [3.0, 0.0, -2.0];
    arena.add_trigger(sign, "").unwrap();
    assert_is_stored("snapshots/render/scene.png", arena.encode());
}
