//! Buildings across the Legion boundary. The coordinates are worked out with K = 17066.666.

use worldcodec::ErrorKind::Refused;
use worldcodec::wdl::Expansion::*;
use worldcodec::wdl::{ConvertOptions, Extent, LodWmo, Wdl, WmoPlacement};
use worldcodec::{Bounds, Listfile};

use crate::builder::*;
use crate::convert::{convert, losses};
use crate::support::*;

fn by_path() -> Wdl {
    read(Wod, "MVER MWMO:2 MWID:2 MODF:2 MAOF")
}

fn by_id() -> Wdl {
    read(Legion, "MVER MLMD:2 MLMX:2 MAOF")
}

#[test]
fn going_up_gives_ids_server_boxes_and_the_largest_first() {
    let mut source = by_path();
    source.wmo_placements[1].scale = 0;
    let up = convert(&source, Legion);
    let tower = LodWmo {
        name_id: 7001,
        unique_id: 101,
        position: [1.5, 2.5, 3.5],
        rotation: [4.5, 5.5, 6.5],
        flags: 0x109,
        doodad_set: 7,
        name_set: 8,
        scale: 1024,
    };
    assert_eq!(up.map.lod_wmos, [tower, LodWmo { name_id: 7000, unique_id: 100, ..tower }]);
    // From x 100 to 150, y 20 to the top, z 300 to 340.
    let extent = |top, radius| Extent {
        bounds: Bounds { min: [16726.666, 16916.666, 20.0], max: [16766.666, 16966.666, top] },
        radius,
    };
    assert_eq!(up.map.lod_wmo_extents, [extent(190.0, 170.0), extent(90.0, 70.0)]);
    assert_eq!(up.losses, []);
    let shape = file("MVER MLDD MLDX MLMD:2 MLMX:2 MAOF").bytes;
    assert_eq!(up.map.encode().unwrap().len(), shape.len());
}

#[test]
fn the_radius_is_the_longest_edge_on_any_axis() {
    for axis in 0..3 {
        let mut source = by_path();
        source.wmo_placements[0].extents = Bounds { min: [8.0; 3], max: [16.0; 3] };
        source.wmo_placements[0].extents.max[axis] = 508.0;
        assert_eq!(convert(&source, Legion).map.lod_wmo_extents[0].radius, 500.0);
    }
}

#[test]
fn going_down_gives_paths_and_placement_boxes() {
    let down = convert(&by_id(), Wod);
    assert_eq!(down.map.wmo_paths, PATHS);
    // From X 1000 to 1200, Y 2000 to 2050, Z 30 to 70.
    let keep = WmoPlacement {
        name_id: 0,
        unique_id: 300,
        position: [1.5, 2.5, 3.5],
        rotation: [4.5, 5.5, 6.5],
        extents: Bounds { min: [15016.666, 30.0, 15866.666], max: [15066.666, 70.0, 16066.666] },
        flags: 0x1,
        doodad_set: 7,
        name_set: 8,
        scale: 0,
    };
    let extents = Bounds { min: [15016.666, 30.0, 15966.666], ..keep.extents };
    let tower = WmoPlacement { name_id: 1, unique_id: 301, extents, ..keep };
    assert_eq!(down.map.wmo_placements, [keep, tower]);
    assert_eq!(down.losses, []);
    assert!(down.map.encode().unwrap().starts_with(&file("MVER MWMO:2 MWID:2").bytes));
}

#[test]
fn there_and_back_moves_a_box_by_at_most_four_thousandths() {
    let mut source = by_path();
    let Bounds { min, max } = Bounds { min: [0.1, 0.2, 0.3], max: [34000.7, 900.8, 12345.678] };
    source.wmo_placements[0].extents = Bounds { min, max };
    let back = convert(&convert(&source, Legion).map, Wod);
    let moved = back.map.wmo_placements[0].extents;
    for (before, after) in [min, max].concat().into_iter().zip([moved.min, moved.max].concat()) {
        assert!((before - after).abs() <= 0.004, "{before} became {after}");
    }
    assert_eq!(back.losses, []);
}

#[test]
fn each_path_is_written_once_and_a_map_of_one_building_keeps_it() {
    let mut source = read(Legion, "MVER MWMO:1 MWID:1 MODF:2 MLMD:2 MLMX:2 MAOF");
    (source.wmo_placements[1].name_id, source.wmo_placements[1].flags) = (7001, 0x8);
    let down = convert(&source, Wod).map;
    assert_eq!(down.wmo_paths, PATHS);
    let placed: Vec<_> = down.wmo_placements.iter().map(|it| (it.unique_id, it.name_id)).collect();
    assert_eq!(placed, [(100, 0), (101, 1), (300, 0), (301, 1)]);
    assert_eq!(down.validate(), []);
}

#[test]
fn an_id_that_is_already_there_is_kept_and_an_unused_path_is_a_loss() {
    let mut source = by_path();
    source.wmo_placements[1].flags = 0x8;
    let up = convert(&source, Legion);
    assert_eq!((up.map.lod_wmos[0].name_id, up.map.lod_wmos[0].flags), (1, 0x8));
    assert_eq!(losses(&up), ["wmo_paths: dropped 1 path"]);
}

#[test]
fn a_scale_or_radius_that_cannot_be_had_back_is_a_loss() {
    for (flags, scale, is_lost) in
        [(0xC, 2048, true), (0xC, 0, true), (0x8, 512, true), (0x8, 0, false), (0x8, 1024, false)]
    {
        let mut source = by_id();
        (source.lod_wmos[1].flags, source.lod_wmos[1].scale) = (flags, scale);
        let lost = is_lost.then(|| format!("lod_wmos[1].scale: dropped a scale of {scale}/1024"));
        assert_eq!(losses(&convert(&source, Wod)), lost.as_slice());
    }
    for (radius, is_lost) in [(200.009, false), (199.991, false), (200.02, true), (199.98, true)] {
        let mut source = by_id();
        source.lod_wmo_extents[0].radius = radius;
        let lost =
            is_lost.then_some("lod_wmo_extents: dropped the visibility radius of 1 building");
        assert_eq!(losses(&convert(&source, Wod)), lost.as_slice());
    }
}

#[test]
fn an_unresolved_building_is_an_error_that_names_it_unless_it_may_be_dropped() {
    let (only_keep, both) = (Listfile::parse(b"7000;world/keep.wmo").unwrap(), listfile());
    let (mut nameless, mut boxless) = (by_path(), by_id());
    nameless.wmo_paths.pop();
    boxless.lod_wmo_extents.pop();
    let (old, new) = (("wmo_placements[1]", 101), ("lod_wmos[1]", 301));
    for (source, to, listfile, (path, id), why) in [
        (by_path(), Legion, &only_keep, old, r#""World\Tower.wmo" is not in the listfile"#),
        (nameless, Legion, &both, old, "name_id 1 names no path"),
        (by_id(), Wod, &only_keep, new, "FileDataID 7001 is not in the listfile"),
        (boxless, Wod, &both, new, "it has no MLMX record"),
    ] {
        let options = ConvertOptions::new().listfile(listfile);
        let text = format!("{path}: the building with unique_id {id} cannot be converted: {why}");
        assert_fails(source.convert(to, &options), Refused, &text);
        let dropped = source.convert(to, &options.drop_unresolved(true)).unwrap();
        assert_eq!(
            losses(&dropped),
            [format!("{path}: dropped the building with unique_id {id}: {why}")]
        );
        assert_eq!(dropped.map.wmo_placements.len() + dropped.map.lod_wmos.len(), 1);
        assert_eq!(dropped.map.validate(), []);
    }
}

#[test]
fn a_listfile_is_needed_only_for_buildings() {
    let none = ConvertOptions::new();
    let mut source = by_path();
    source.wmo_paths[0] = "a\x1B[2J".into();
    let text = r#"wmo_placements[0]: the building with unique_id 100 cannot be converted: a listfile is needed to resolve "a?[2J""#;
    assert_fails(source.convert(Legion, &none), Refused, text);
    let text = "lod_wmos[0]: the building with unique_id 300 cannot be converted: a listfile is needed to resolve FileDataID 7000";
    assert_fails(by_id().convert(Wod, &none), Refused, text);
    assert_writes(&Wdl::new(Wod).convert(Legion, &none).unwrap().map, NEW);
}
