//! Buildings across the Legion boundary. The coordinates are worked out with K = 17066.666.

use worldcodec::ErrorKind::Refused;
use worldcodec::wdl::Expansion::*;
use worldcodec::wdl::{ConvertOptions, Extent, LodWmo, Wdl, WmoPlacement};
use worldcodec::{Bounds, Listfile, Name};

use crate::builder::*;
use crate::convert::{convert, losses};
use crate::support::*;

fn by_path() -> Wdl {
    read(Wod, "MVER MWMO:2 MWID:2 MODF:2 MAOF")
}

fn by_id() -> Wdl {
    let mut map = read(Legion, "MVER MLMD:2 MLMX:2 MAOF");
    map.lod_wmo_extents.iter_mut().for_each(|extent| extent.radius = 34132.0);
    map
}

#[test]
fn going_up_gives_ids_server_boxes_and_a_radius_that_shows_from_anywhere() {
    let mut source = by_path();
    source.wmo_placements[1].scale = 0;
    let up = convert(&source, Legion);
    let tower = LodWmo {
        name_id: 7001,
        unique_id: 101,
        position: [1601.5, 2.5, 2203.5],
        rotation: [4.5, 5.5, 6.5],
        flags: 0x109,
        doodad_set: 7,
        name_set: 8,
        scale: 1024,
    };
    assert_eq!(up.map.lod_wmos, [LodWmo { name_id: 7000, unique_id: 100, ..tower }, tower]);
    // From x 100 to 150, y 20 to the top, z 300 to 340.
    let extent = |top| Extent {
        bounds: Bounds { min: [16726.666, 16916.666, 20.0], max: [16766.666, 16966.666, top] },
        radius: 34132.0,
    };
    assert_eq!(up.map.lod_wmo_extents, [extent(90.0), extent(190.0)]);
    assert_eq!(up.losses, []);
    let shape = file("MVER MLDD MLDX MLMD:2 MLMX:2 MAOF").bytes;
    assert_eq!(up.map.encode().unwrap().len(), shape.len());
}

#[test]
fn going_up_keeps_a_scale_that_has_its_flag_and_reports_one_that_has_not() {
    for (flags, scale, expected, is_lost) in
        [(0x4, 2048, 2048, false), (0x4, 0, 0, false), (0, 0, 1024, false), (0, 777, 1024, true)]
    {
        let mut source = by_path();
        (source.wmo_placements[1].flags, source.wmo_placements[1].scale) = (flags, scale);
        let up = convert(&source, Legion);
        assert_eq!((up.map.lod_wmos[1].flags, up.map.lod_wmos[1].scale), (flags | 0x8, expected));
        let lost = is_lost.then_some("wmo_placements[1].scale: dropped a scale of 777/1024");
        assert_eq!(losses(&up), lost.as_slice());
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
        position: [1601.5, 2.5, 2203.5],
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
fn an_id_that_comes_too_early_is_kept_as_a_loss_and_so_is_an_unused_path() {
    let mut source = by_path();
    source.wmo_placements[1].flags = 0x8;
    let by_index = convert(&source, Legion);
    assert_eq!((by_index.map.lod_wmos[1].name_id, losses(&by_index).len()), (7001, 0));
    source.wmo_placements[1].name_id = 9;
    let up = convert(&source, Legion);
    assert_eq!((up.map.lod_wmos[1].name_id, up.map.lod_wmos[1].flags), (9, 0x8));
    let guess = "wmo_placements[1].name_id: took 9 for a FileDataID, as flag 0x8 says, but wod \
                 takes it for the index of a path";
    assert_eq!(losses(&up), [guess, "wmo_paths: dropped 1 path"]);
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
    for (radius, is_lost) in [(34132.0, false), (34131.0, true), (200.0, true), (f32::NAN, true)] {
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

#[test]
fn an_index_past_the_last_path_does_not_come_to_name_another_building() {
    let mut source = by_id();
    source.wmo_placements = by_path().wmo_placements[..1].to_vec();
    let text = "wmo_placements[0]: the building with unique_id 100 cannot be converted: name_id 0 names no path";
    assert_fails(source.convert(Wod, &ConvertOptions::new().listfile(&listfile())), Refused, text);
}

#[test]
fn an_extent_without_a_building_is_a_loss() {
    let mut source = by_id();
    source.lod_wmos.pop();
    let lost = ["lod_wmo_extents[1]: dropped 1 record of MLMX past the last building"];
    assert_eq!(losses(&convert(&source, Wod)), lost);
}

#[test]
fn so_is_an_id_that_its_path_does_not_lead_back_to() {
    let mut twice = listfile();
    twice.insert(9000, "WORLD/KEEP.WMO");
    let down = by_id().convert(Wod, &ConvertOptions::new().listfile(&twice)).unwrap();
    let lost = r#"lod_wmos[0].name_id: wrote FileDataID 7000 as "World/Keep.wmo", which the listfile also gives to 9000"#;
    assert_eq!(losses(&down), [lost]);
}

#[test]
fn and_a_box_that_is_too_far_off_the_map_to_come_back() {
    // Floats are an eighth apart from 2^20 on, and a sixteenth below it.
    let far = -1_048_575.0;
    let (mut old, mut new) = (by_path(), by_id());
    (old.wmo_placements[1].extents.min[0], new.lod_wmo_extents[1].bounds.min[0]) = (far, far);
    let lost = |path| [format!("{path}: rounded a box that is off the map by 0.0625")];
    assert_eq!(losses(&convert(&old, Legion)), lost("wmo_placements[1].extents"));
    assert_eq!(losses(&convert(&new, Wod)), lost("lod_wmo_extents[1].bounds"));
}

#[test]
fn what_a_source_holds_too_early_is_not_overwritten_in_silence() {
    let mut source = by_id();
    let mut early = Wdl::new(Wod);
    (early.lod_wmos, early.lod_wmo_extents) = (source.lod_wmos, source.lod_wmo_extents);
    let lost =
        ["lod_wmos: dropped 2 records of MLMD", "lod_wmo_extents: dropped 2 records of MLMX"];
    assert_eq!(losses(&convert(&early, Legion)), lost);

    source = read(Vanilla, "MVER MAOF MARE:1@0,0");
    source.tile_mut(0, 0).unwrap().holes = tile(1).holes;
    assert_eq!(convert(&source, Tbc).map.tile(0, 0), Some(&tile(1)));
}

#[test]
fn an_offset_that_led_to_no_path_leads_to_none_of_those_that_are_added() {
    for (before, after) in [(1, u32::MAX.into()), (5000, 5000)] {
        let mut source = by_id();
        source.wmo_paths = vec![Name::unresolved(before)];
        let written = convert(&source, Wod).map.encode().unwrap();
        assert_eq!(Wdl::decode_as(&written, Wod).unwrap().wmo_paths[0], Name::unresolved(after));
    }
}
