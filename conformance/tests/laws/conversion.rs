//! The law of conversion holds for maps with errors in their lists, and it can fail.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::{ConvertOptions, Extent, LodWmo, Tile, UnknownChunk, Wdl, WmoPlacement};
use worldcodec::{Bounds, Listfile, Name};
use worldcodec_conformance::generate::Valid;
use worldcodec_conformance::laws;

type Change = fn(&mut Wdl);

const BOX: Bounds = Bounds { min: [10.0, 20.0, 30.0], max: [40.0, 60.0, 80.0] };

fn placement(name_id: u32, flags: u16, scale: u16) -> WmoPlacement {
    WmoPlacement { name_id, flags, scale, extents: BOX, ..WmoPlacement::default() }
}

fn lod_wmo(name_id: u32, flags: u16, scale: u16) -> LodWmo {
    LodWmo { name_id, flags, scale, ..LodWmo::default() }
}

fn place_by_path(map: &mut Wdl, path: Name, flags: u16, scale: u16) {
    map.wmo_placements.push(placement(map.wmo_paths.len() as u32, flags, scale));
    map.wmo_paths.push(path);
}

/// Each leaves a list odd or wrong, or fills one that the expansion may lack.
const DAMAGE: &[Change] = &[
    |map| map.wmo_placements.push(placement(map.wmo_paths.len() as u32, 0, 0)),
    |map| map.wmo_placements.push(placement(101, 0x8, 0)),
    |map| map.wmo_placements.push(placement(0, 0x8A, 1024)),
    |map| place_by_path(map, "world/wmo/keep.wmo".into(), 0x4, 2048),
    |map| place_by_path(map, r"WORLD\wmo\mill.wmo".into(), 0, 777),
    |map| place_by_path(map, "unlisted.wmo".into(), 0, 0),
    |map| place_by_path(map, Name::unresolved(9999), 0, 0),
    |map| map.wmo_paths.push("world/wmo/tower.wmo".into()),
    |map| _ = map.wmo_paths.pop(),
    |map| map.wmo_placements.iter_mut().for_each(|it| it.extents.max[0] = 268_435_472.0),
    |map| map.lod_wmos.push(lod_wmo(103, 0x4, 0)),
    |map| map.lod_wmos.insert(0, lod_wmo(999, 0, 0)),
    |map| _ = map.lod_wmos.pop(),
    |map| map.lod_wmo_extents.push(Extent { bounds: BOX, radius: 34132.0 }),
    |map| map.lod_wmo_extents.iter_mut().for_each(|it| it.radius = 34132.0),
    |map| map.lod_wmo_extents.iter_mut().for_each(|it| it.bounds.min = [-1e6, f32::NAN, 0.1]),
    |map| _ = map.lod_wmo_extents.pop(),
    |map| map.mlmb.push(1),
    |map| map.doodad_extents.push(Extent::default()),
    |map| map.tiles_mut().take(1).for_each(|(_, tile)| tile.holes = Some([1; 16])),
    |map| map.tiles_mut().take(1).for_each(|(_, tile)| tile.holes = None),
    |map| map.unknown_chunks.push(UnknownChunk { id: *b"MLMD", data: vec![0; 40] }),
];

#[test]
fn each_kind_of_damage_is_accounted_for_in_both_directions() {
    for (from, to) in [(Vanilla, Tbc), (Wotlk, Legion), (Wod, Legion), (Legion, Wod), (Bfa, Mop)] {
        let mut sound = Wdl::new(from);
        sound.insert_tile(1, 2, Tile::new(from)).unwrap();
        place_by_path(&mut sound, "world/wmo/keep.wmo".into(), 0, 0);
        if from >= Legion {
            sound.lod_wmos.push(lod_wmo(102, 0x8, 1024));
            sound.lod_wmo_extents.push(Extent { bounds: BOX, radius: 500.0 });
        }
        for damage in DAMAGE {
            let mut map = sound.clone();
            damage(&mut map);
            laws::ladder(&map, to);
        }
    }
}

proptest! {
    #![proptest_config(crate::properties::config(0.5))]

    #[test]
    fn so_is_any_mix(
        Valid(mut map) in any::<Valid<Wdl>>(),
        damage in vec(select(DAMAGE), 1..5),
        target in select(Expansion::ALL),
    ) {
        damage.iter().for_each(|damage| damage(&mut map));
        laws::ladder(&map, target);
    }
}

fn listfile() -> Listfile {
    Listfile::parse(b"1;keep.wmo\n2;tower.wmo\n3;tower.wmo").unwrap()
}

#[test]
fn a_converter_that_changes_something_silently_breaks_the_law() {
    let mut source = Wdl::new(Wod);
    source.insert_tile(1, 2, Tile::new(Wod)).unwrap();
    place_by_path(&mut source, "KEEP.WMO".into(), 0x5, 2048);
    let listfile = listfile();
    let honest = source.convert(Legion, &ConvertOptions::new().listfile(&listfile)).unwrap();
    let faults: &[(Change, &[&str])] = &[
        (|_| {}, &[]),
        (|map| map.lod_wmo_extents[0].radius = 50.0, &["lod_wmo_extents"]),
        (|map| map.lod_wmo_extents[0].bounds.max[0] += 0.01, &["wmo_placements[0].extents"]),
        (|map| map.lod_wmo_extents.clear(), &["wmo_placements[0]"]),
        (|map| map.lod_wmos[0].scale = 1024, &["wmo_placements[0].scale"]),
        (|map| map.lod_wmos[0].name_id = 3, &["wmo_placements[0].name_id"]),
        (|map| map.lod_wmos[0].flags = 0xC, &["wmo_placements"]),
        (|map| map.lod_wmos[0].flags = 0xF, &["wmo_placements[0]", "wmo_placements"]),
        (|map| map.lod_wmos[0].rotation[1] = 1.0, &["wmo_placements[0]"]),
        (|map| map.lod_wmos.push(LodWmo::default()), &["buildings"]),
        (|map| map.tile_mut(1, 2).unwrap().inner[3][4] = 1, &["heights"]),
        (|map| map.tile_mut(1, 2).unwrap().ocean = Some([0; 32]), &["tiles"]),
        (|map| map.doodad_extents.push(Extent::default()), &["doodad_extents"]),
        (|map| map.unknown_chunks.push(UnknownChunk::default()), &["unknown_chunks"]),
        (|map| map.version = 17, &["version"]),
    ];
    for (fault, expected) in faults {
        let mut wrong = honest.map.clone();
        fault(&mut wrong);
        assert_eq!(laws::unreported(&source, &wrong, &honest.losses, &listfile), *expected);
    }
}

#[test]
fn so_does_one_that_keeps_quiet_about_any_one_loss() {
    let mut source = Wdl::new(Legion);
    let mut tile = Tile::new(Legion);
    tile.ocean = Some([0xFF; 32]);
    source.insert_tile(1, 2, tile).unwrap();
    source.wmo_placements.push(placement(0, 0, 0));
    source.lod_wmos = vec![lod_wmo(2, 0xC, 512), lod_wmo(1, 0x8, 1024)];
    source.lod_wmo_extents = vec![Extent { bounds: BOX, radius: 50.0 }; 3];
    source.lod_wmo_extents[1].bounds.min[0] = -1_048_575.9;
    source.doodad_extents.push(Extent::default());
    source.unknown_chunks.push(UnknownChunk { id: *b"MAOC", data: Vec::new() });

    let listfile = listfile();
    let options = ConvertOptions::new().listfile(&listfile).drop_unresolved(true);
    let honest = source.convert(Wod, &options).unwrap();
    assert_eq!(honest.losses.len(), 9, "{:#?}", honest.losses);
    assert_eq!(laws::unreported(&source, &honest.map, &honest.losses, &listfile), [""; 0]);
    for index in 0..honest.losses.len() {
        let mut losses = honest.losses.clone();
        let hidden = losses.remove(index);
        assert_ne!(laws::unreported(&source, &honest.map, &losses, &listfile), [""; 0], "{hidden}");
    }
}
