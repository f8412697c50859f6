//! Each step of the ladder: the bytes that it gives, and what it says that it lost.

use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::{Conversion, ConvertOptions, Wdl};

use crate::builder::*;
use crate::layout::ODD;
use crate::support::*;

pub fn convert(map: &Wdl, target: Expansion) -> Conversion {
    map.convert(target, &ConvertOptions::new().listfile(&listfile())).unwrap()
}

pub fn losses(conversion: &Conversion) -> Vec<String> {
    conversion.losses.iter().map(|loss| format!("{}: {}", loss.path, loss.message)).collect()
}

#[track_caller]
fn assert_step(from: Expansion, before: &str, to: Expansion, after: &str, lost: &[&str]) {
    let conversion = convert(&read(from, before), to);
    assert_eq!(conversion.map.expansion(), to);
    assert_writes(&conversion.map, after);
    assert_eq!(losses(&conversion), lost);
    assert!(conversion.losses.iter().all(|loss| (loss.from, loss.to) == (from, to)));
}

#[test]
fn all_121_conversions_give_a_valid_file_and_leave_the_source_alone() {
    for &from in Expansion::ALL {
        let source = read(from, &everything(from));
        source.ensure_valid().unwrap();
        for &to in Expansion::ALL {
            let bytes = convert(&source, to).map.encode().unwrap();
            let map = Wdl::decode_as(&bytes, to).unwrap();
            map.ensure_valid().unwrap_or_else(|error| panic!("{from} to {to}: {error}"));
            assert_eq!(map.unknown_chunks, [], "{from} to {to}");
            assert_eq!(map.tile(3, 4).unwrap().outer, tile(1).outer);
            let buildings = |map: &Wdl| map.wmo_placements.len() + map.lod_wmos.len();
            let kept = if to < Wotlk && to < from { 0 } else { buildings(&source) };
            assert_eq!(buildings(&map), kept, "{from} to {to}");
        }
        assert_writes(&source, &everything(from));
    }
}

#[test]
fn a_long_conversion_is_its_steps() {
    let source = read(TheWarWithin, &everything(TheWarWithin));
    let (mut map, mut lost) = (source.clone(), Vec::new());
    for &to in Expansion::ALL.iter().rev() {
        let (step, direct) = (convert(&map, to), convert(&source, to));
        lost.extend(step.losses);
        map = step.map;
        assert_bytes(&direct.map.encode().unwrap(), &map.encode().unwrap(), to);
        assert_eq!(direct.losses, lost);
    }
    let lines: String = lost.iter().map(|loss| format!("{loss}\n")).collect();
    snapshot(worldcodec::Format::Wdl, "losses", &lines);
}

#[test]
fn between_vanilla_tbc_and_wotlk() {
    let (bare, solid) = ("MVER MAOF MARE:1@0,0", "MVER MAOF MARE:1@0,0 MAHO:0");
    assert_step(Vanilla, bare, Tbc, solid, &[]);
    assert_step(Tbc, solid, Vanilla, bare, &[]);
    assert_step(Tbc, solid, Wotlk, &format!("{OLD} MARE:1@0,0 MAHO:0"), &[]);
    assert_step(Wotlk, &format!("{OLD} MARE:1@0,0 MAHO:0"), Tbc, solid, &[]);
    let (objects, early) = ("MVER MAOF MWMO:2 MWID:2 MODF:1", "MVER MWMO:2 MWID:2 MODF:1 MAOF");
    assert_step(Vanilla, early, Tbc, objects, &[]);
    assert_step(Tbc, objects, Wotlk, early, &[]);
    let lost = ["wmo_placements: dropped 1 record of MODF", "wmo_paths: dropped 2 paths"];
    assert_step(Tbc, objects, Vanilla, "MVER MAOF", &lost);
    assert_step(Wotlk, early, Tbc, "MVER MAOF", &lost);
    assert_step(
        Tbc,
        "MVER MAOF MARE:1@0,0 MAOC:1 MAHO:1 MARE:2@2,0 MAHO:0 MARE:3@4,0 MAHO:3",
        Vanilla,
        "MVER MAOF MARE:1@0,0 MAOC:1 MARE:2@2,0 MARE:3@4,0",
        &["tiles: dropped the MAHO of 2 tiles"],
    );
}

#[test]
fn steps_within_a_chunk_set_keep_even_the_layout() {
    let odd = "MVER MAOF MARE:2@2,0 MARE:1@0,0@4,0 dangle:9@6,0 zeros:8";
    for (a, b) in [(Wotlk, Cata), (Cata, Mop), (Mop, Wod), (Shadowlands, Dragonflight)] {
        for words in [odd, &everything(a)] {
            assert_step(a, words, b, words, &[]);
            assert_step(b, words, a, words, &[]);
        }
    }
    assert_step(Dragonflight, "MVER MLMX MAOF", Shadowlands, "MVER MLMX MAOF", &[]);
}

#[test]
fn the_terrain_between_wod_and_legion() {
    let (old, new) = (format!("{OLD} MARE:1@0,0"), format!("{NEW} MARE:1@0,0"));
    let lost = ["tiles: dropped the MAOC of 1 tile"];
    assert_step(Wod, &format!("{old} MAOC:1 MAHO:1"), Legion, &format!("{new} MAHO:1"), &lost);
    assert_step(
        Legion,
        "MVER MLDD:2 MLDX:2 MAOF MARE:1@0,0 MAOE:1 MAHO:1",
        Wod,
        &format!("{old} MAHO:1"),
        &[
            "doodads: dropped 2 records of MLDD",
            "doodad_extents: dropped 2 records of MLDX",
            "tiles: dropped the MAOE of 1 tile",
        ],
    );
}

#[test]
fn later_steps_add_nothing_and_drop_what_is_new() {
    for (old, new, lost) in [
        (Legion, Bfa, "doodad_fades mlmb"),
        (Bfa, Shadowlands, "mldl mldb sky_scenes sky_conditions sky_objects sky_parameters"),
        (Dragonflight, TheWarWithin, "sky_schedules sky_schedule_indices"),
    ] {
        assert_step(old, &everything(old), new, &everything(old), &[]);
        let down = convert(&read(new, &everything(new)), old);
        assert_writes(&down.map, &everything(old));
        assert_eq!(down.losses.iter().map(|loss| &*loss.path).collect::<Vec<_>>().join(" "), lost);
    }
    assert_step(Bfa, "MVER MLDF MAOF", Legion, "MVER MAOF", &[]);
}

#[test]
fn a_flag_is_cleared_below_the_expansion_that_brought_it() {
    let mut map = read(Wod, &everything(Wod));
    map.wmo_placements[0].flags = 0xFFF7;
    let down = convert(&map, Mop);
    assert_eq!(
        down.map.wmo_placements.iter().map(|it| it.flags).collect::<Vec<_>>(),
        [0xFFF5, 0x101]
    );
    assert_eq!(losses(&down), ["wmo_placements: cleared flag 0x2 on 1 building"]);

    let mut map = read(Shadowlands, &everything(Bfa));
    map.wmo_placements[1].flags = 0x83;
    map.lod_wmos.iter_mut().for_each(|building| building.flags = 0xFFFF);
    let down = convert(&map, Bfa);
    assert_eq!((down.map.wmo_placements[1].flags, down.map.lod_wmos[1].flags), (0x3, 0xFF7F));
    let lost = [
        "wmo_placements: cleared flag 0x80 on 1 building",
        "lod_wmos: cleared flag 0x80 on 2 buildings",
    ];
    assert_eq!(losses(&down), lost);
}

#[test]
fn a_foreign_chunk_does_not_come_to_life() {
    assert_step(
        Vanilla,
        "MVER MAOF XTRA MARE:1@0,0 MAHO:1 MLDD:1 MVER",
        Tbc,
        "MVER MAOF MARE:1@0,0 MAHO:0 XTRA MLDD:1 MVER",
        &["unknown_chunks[1]: dropped a MAHO that vanilla ignores and tbc would read"],
    );
    let lost = ["unknown_chunks[0]: dropped a MAOC that legion ignores and wod would read"];
    assert_step(Legion, "MVER MAOF MARE:1@0,0 MAOC:1", Wod, &format!("{OLD} MARE:1@0,0"), &lost);
}

#[test]
fn going_down_clears_the_way_for_older_clients() {
    let cluttered = "MVER MAOF MARE:1@0,0 XTRA MAHO:1";
    assert_step(Wotlk, cluttered, Cata, cluttered, &[]);
    assert_step(Cata, cluttered, Wotlk, "MVER MAOF MARE:1@0,0 MAHO:1 XTRA", &[]);
    assert_step(Cata, "MVER XTRA MAOF", Wotlk, "MVER MAOF XTRA", &[]);
    assert_step(Cata, "MVER MODF MAOF", Wotlk, OLD, &[]);
    assert_step(Cata, "MVER zeros:8 MAOF", Wotlk, "MVER MAOF zeros:8", &[]);
    assert_step(Cata, "MVER MAOF MWMO MWID MODF", Wotlk, OLD, &[]);
    let (parted, joined) = ("MARE:1@0,0 zeros:8 MAHO:1", "MARE:1@0,0 MAHO:1 zeros:8");
    assert_step(Cata, &format!("{OLD} {parted}"), Wotlk, &format!("{OLD} {joined}"), &[]);
}

#[test]
fn a_dangling_offset_that_a_rebuild_clears_is_a_loss() {
    let lost = [
        "tile_offsets: tile (0, 0), whose offset led to no heights",
        "tile_offsets: tile (1, 0), whose offset led to no heights",
    ];
    assert_step(Legion, "MVER MAOF dangle:5@0,0@1,0", Bfa, "MVER MAOF", &lost);
}

#[test]
fn a_valid_odd_file_stays_valid_and_keeps_its_tiles() {
    for &(from, words, _) in ODD {
        let source = read(from, words);
        for &to in Expansion::ALL.iter().filter(|_| source.ensure_valid().is_ok()) {
            let map = Wdl::decode_as(&convert(&source, to).map.encode().unwrap(), to).unwrap();
            map.ensure_valid().unwrap_or_else(|error| panic!("{words} to {to}: {error}"));
            assert!(map.heightmaps().eq(source.heightmaps()), "{words} to {to}");
        }
    }
}
