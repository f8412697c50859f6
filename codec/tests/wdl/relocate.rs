//! Moving a whole map.

use worldcodec::Bounds;
use worldcodec::ErrorKind::Refused;
use worldcodec::wdl::Expansion::*;

use crate::builder::*;
use crate::support::*;

#[test]
fn tiles_move_with_their_masks_and_the_file_is_rebuilt() {
    let mut map = read(Legion, "MVER MAOF MARE:2@3,5 MAOE:2 MAHO:2 XTRA MARE:1@4,4@9,4 MAHO:1");
    map.move_by(-3, 58).unwrap();
    let tiles = "MARE:1@1,62 MAHO:1 MARE:1@6,62 MAHO:1 MARE:2@0,63 MAOE:2 MAHO:2";
    assert_writes(&map, &format!("MVER MAOF {tiles} XTRA"));
}

#[test]
fn buildings_and_doodads_move_in_their_own_coordinates_and_the_sky_stays() {
    let before = read(TheWarWithin, &everything(TheWarWithin));
    let (mut moved, mut expected) = (before.clone(), before);
    moved.move_by(3, 6).unwrap();

    let tile = expected.remove_tile(3, 4).unwrap();
    expected.insert_tile(6, 10, tile).unwrap();
    let add = |point: [f32; 3], by: [f32; 3]| std::array::from_fn(|axis| point[axis] + by[axis]);
    let add_box = |it: Bounds, by| Bounds { min: add(it.min, by), max: add(it.max, by) };
    let (placement, server) = ([1600.0, 0.0, 3200.0], [-3200.0, -1600.0, 0.0]);
    for wmo in &mut expected.wmo_placements {
        (wmo.position, wmo.extents) =
            (add(wmo.position, placement), add_box(wmo.extents, placement));
    }
    expected.lod_wmos.iter_mut().for_each(|it| it.position = add(it.position, placement));
    expected.doodads.iter_mut().for_each(|it| it.position = add(it.position, placement));
    for extent in expected.lod_wmo_extents.iter_mut().chain(&mut expected.doodad_extents) {
        extent.bounds = add_box(extent.bounds, server);
    }
    assert_eq!(moved, expected);
}

#[test]
fn what_does_not_move_keeps_its_bits() {
    let words = "MAOF MARE:1@3,4 XTRA MVER MWMO:1 MWID:1 MODF:1";
    let mut map = read(Wotlk, words);
    map.move_by(0, 0).unwrap();
    assert_writes(&map, words);

    let odd = [0x7FA0_1234, 0x8000_0000, 0x8000_0000];
    map.wmo_placements[0].position = odd.map(f32::from_bits);
    map.move_by(1, 0).unwrap();
    assert_eq!(map.wmo_placements[0].position.map(f32::to_bits), odd);
}

#[test]
fn a_move_off_the_map_changes_nothing() {
    let words = "MVER MWMO:1 MWID:1 MODF:1 MAOF MARE:1@0,4 XTRA MARE:2@60,4";
    let mut map = read(Wotlk, words);
    let refusal = |tile, to| format!("tile {tile} would land at {to}; x and y run from 0 to 63");
    assert_fails(map.move_by(4, 0), Refused, &refusal("(60, 4)", "(64, 4)"));
    assert_fails(map.move_by(0, -128), Refused, &refusal("(0, 4)", "(0, -124)"));
    assert_writes(&map, words);
}
