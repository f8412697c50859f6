//! Replay, rebuild and restamp, and the traps in them, with the exact bytes of each result.

use worldcodec::ErrorKind::*;
use worldcodec::wdl::Expansion::*;
use worldcodec::wdl::{Tile, UnknownChunk, Wdl};

use crate::builder::*;
use crate::layout::ODD;
use crate::support::*;

#[test]
fn a_change_of_value_keeps_any_layout() {
    let words = |number| {
        format!(
            "XTRA MAOF MARE:{number}@4,0 YTRA MAHO:{number} zeros:8 MARE:2@0,0@2,0 MVER MODF \
             dangle:77@6,0 zeros:16 junk:2"
        )
    };
    let (mut changed, mut replaced) = (read(Wotlk, &words(1)), read(Wotlk, &words(1)));
    *changed.tile_mut(4, 0).unwrap() = tile(3);
    assert_writes(&changed, &words(3));
    assert_eq!(replaced.insert_tile(4, 0, tile(3)).unwrap(), Some(tile(1)));
    assert_writes(&replaced, &words(3));
}

#[test]
fn one_height_changes_its_two_bytes_in_every_odd_file() {
    for &(expansion, words, _) in ODD.iter().filter(|(_, words, _)| !words.contains("0@")) {
        let (mut map, mut expected) = (read(expansion, words), file(words).bytes);
        let offsets = map.tile_offsets().unwrap();
        for ((x, y), tile) in map.tiles_mut() {
            tile.inner[0][1] = 0x1234;
            let header = offsets[usize::from(y) * 64 + usize::from(x)] as usize;
            expected[header + 8 + 578 + 2..][..2].copy_from_slice(&[0x34, 0x12]);
        }
        assert_bytes(&map.encode().unwrap(), &expected, words);
    }
}

#[test]
fn shared_tiles_stay_shared_while_they_are_equal() {
    let mut map = read(Tbc, "MVER MAOF XTRA MARE:1@0,0@2,0 MAHO:1");
    *map.tile_mut(2, 0).unwrap() = tile(2);
    assert_writes(&map, "MVER MAOF MARE:1@0,0 MAHO:1 MARE:2@2,0 MAHO:2 XTRA");
    *map.tile_mut(0, 0).unwrap() = tile(2);
    assert_writes(&map, "MVER MAOF XTRA MARE:2@0,0@2,0 MAHO:2");
    map.remove_tile(0, 0).unwrap();
    assert_writes(&map, "MVER MAOF MARE:2@2,0 MAHO:2 XTRA");
}

#[test]
fn shared_tiles_are_parted_by_their_meshes_alone() {
    let mut map = read(Tbc, "MVER MAOF MARE:1@0,0@2,0 MAOC:1");
    let other = read(Tbc, "MVER MAOF MARE:1@2,0 MAOC:2");
    *map.tile_mut(2, 0).unwrap() = other.tile(2, 0).unwrap().clone();
    assert_writes(&map, "MVER MAOF MARE:1@0,0 MAOC:1 MARE:1@2,0 MAOC:2");
}

const TANGLED: &str = "XTRA MAOF MODF MARE:3@0,2 MAHO:3 zeros:8 MVER MARE:1@2,0 YTRA MAHO:1 \
                       dangle:77@6,0 MWMO MWID zeros:16 junk:2";
const END: &str = "XTRA YTRA zeros:24 junk:2";

#[track_caller]
fn give_up_the_damaged_tile(map: &mut Wdl) {
    assert_eq!(map.encode().unwrap_err().advice(), Some(worldcodec::Advice::AcceptLosses));
    assert_ne!(map.validate(), []);
    assert_eq!(map.accept_losses(), [(6, 0)]);
}

#[test]
fn adding_a_tile_rebuilds() {
    let mut map = read(Wotlk, TANGLED);
    assert_eq!(map.insert_tile(63, 0, tile(2)).unwrap(), None);
    give_up_the_damaged_tile(&mut map);
    let tiles = "MARE:1@2,0 MAHO:1 MARE:2@63,0 MAHO:2 MARE:3@0,2 MAHO:3";
    assert_writes(&map, &format!("{OLD} {tiles} {END}"));
}

#[test]
fn removing_or_moving_a_tile_rebuilds() {
    let mut map = read(Wotlk, TANGLED);
    assert_eq!((map.remove_tile(0, 0), map.remove_tile(6, 0)), (None, None));
    assert_writes(&map, TANGLED);
    assert_eq!(map.accept_losses(), []);
    let removed = map.remove_tile(2, 0).unwrap();
    give_up_the_damaged_tile(&mut map);
    assert_writes(&map, &format!("{OLD} MARE:3@0,2 MAHO:3 {END}"));
    map.insert_tile(63, 63, removed).unwrap();
    assert_writes(&map, &format!("{OLD} MARE:3@0,2 MAHO:3 MARE:1@63,63 MAHO:1 {END}"));
}

#[test]
fn adding_or_removing_a_mask_rebuilds() {
    let mut map = read(Wotlk, TANGLED);
    map.tile_mut(0, 2).unwrap().holes = None;
    give_up_the_damaged_tile(&mut map);
    assert_writes(&map, &format!("{OLD} MARE:1@2,0 MAHO:1 MARE:3@0,2 {END}"));
    for (x, y, tiles) in [(0, 0, "MAHO:0 MARE:2@2,0"), (2, 0, "MARE:2@2,0 MAHO:0")] {
        let mut map = read(Wotlk, "MVER XTRA MAOF MARE:1@0,0 MARE:2@2,0");
        map.tile_mut(x, y).unwrap().holes = Some([0; 16]);
        assert_writes(&map, &format!("MVER MAOF MARE:1@0,0 {tiles} XTRA"));
    }
}

#[test]
fn adding_or_removing_an_unknown_chunk_rebuilds() {
    let mut map = read(Wotlk, "MVER XTRA MAOF");
    map.unknown_chunks.push(UnknownChunk { id: *b"YTRA", data: b"abc".into() });
    assert_writes(&map, "MVER MAOF XTRA YTRA");
    map.unknown_chunks.clear();
    assert_writes(&map, "MVER MAOF");
}

#[test]
fn an_unknown_chunk_is_never_written_where_it_would_be_read() {
    for (words, id, expected) in [
        ("MVER XTRA MAOF", b"MODF", "MVER MWMO MWID MODF MAOF MODF=0"),
        ("MVER MAOF MARE:1@0,0 XTRA", b"MAHO", "MVER MAOF MAHO=0 MARE:1@0,0"),
        ("MVER MAOF MARE:1@0,0 XTRA MAHO:1", b"MARE", "MVER MAOF MARE:1@0,0 MAHO:1 MARE=0"),
    ] {
        let mut map = read(Wotlk, words);
        map.unknown_chunks[0].id = *id;
        assert_bytes(&map.encode().unwrap(), &file_with(expected, &[b"abc"]).bytes, words);
    }
}

#[test]
fn a_rebuild_keeps_empty_chunks_apart_from_absent_ones_and_completes_groups() {
    for (expansion, before, after) in [
        (Wotlk, "MVER MAOF", "MVER MAOF"),
        (Wotlk, "MAOF", "MVER MAOF"),
        (Wotlk, "MVER MWID MAOF", OLD),
        (Legion, OLD, OLD),
        (Legion, "MVER MLMX MAOF", NEW),
        (TheWarWithin, "MSLI MVER MLDF MAOF", "MVER MLDF MSLI MAOF"),
    ] {
        let (mut map, mut bare) = (read(expansion, before), tile(1));
        bare.holes = None;
        map.insert_tile(1, 2, bare).unwrap();
        assert_writes(&map, &format!("{after} MARE:1@1,2"));
    }
}

#[test]
fn before_wotlk_the_lists_go_after_the_tiles() {
    let mut map = read(Tbc, OLD);
    map.insert_tile(1, 2, tile(1)).unwrap();
    assert_writes(&map, "MVER MAOF MARE:1@1,2 MAHO:1 MWMO MWID MODF");
    let mut map = read(Vanilla, "MVER MAOF MARE:1@1,2");
    map.wmo_paths = read(Wotlk, "MVER MWMO:1 MWID:1 MAOF").wmo_paths;
    assert_writes(&map, "MVER MAOF MARE:1@1,2 MWMO:1 MWID:1 MODF");
}

#[test]
fn a_list_first_filled_during_a_replay_goes_to_its_canonical_place() {
    let (source, tiles) = (read(Bfa, &everything(Bfa)), "MARE:2@2,0 XTRA MARE:1@0,0");
    let mut map = read(Bfa, &format!("MVER MLMB MAOF {tiles}"));
    map.doodad_fades = source.doodad_fades.clone();
    assert_writes(&map, &format!("MVER MLDF:2 MLMB MAOF {tiles}"));
    map.lod_wmos = source.lod_wmos.clone();
    assert_writes(&map, &format!("MVER MLDD MLDX MLDF:2 MLMD:2 MLMX MLMB MAOF {tiles}"));

    for present in ["", "MWMO", "MWID"] {
        let mut map = read(Wotlk, &format!("MVER {present} MODF MAOF {tiles}"));
        map.wmo_paths = source.wmo_paths.clone();
        assert_writes(&map, &format!("MVER MWMO:2 MWID:2 MODF MAOF {tiles}"));
    }
}

#[test]
fn a_list_that_is_emptied_keeps_its_chunk() {
    let mut map = read(Bfa, "MVER MLMB:2 MAOF MARE:1@0,0");
    map.mlmb.clear();
    assert_writes(&map, "MVER MLMB MAOF MARE:1@0,0");
}

#[test]
fn another_version_gets_a_chunk_even_if_there_was_none() {
    let mut map = read(Vanilla, "MAOF");
    map.version = 17;
    let expected = file_with("MVER=0 MAOF", &[&[17, 0, 0, 0]]).bytes;
    assert_bytes(&map.encode().unwrap(), &expected, "version 17");
}

#[test]
fn a_dangling_offset_neither_vanishes_nor_starts_to_lead_to_a_tile() {
    let mut map = read(Bfa, "MVER MLMB MAOF MARE:1@0,0 dangle:16413@2,0 dangle:16414@4,0");
    map.mlmb.push(0x80);
    assert_writes(&map, "MVER MLMB:1 MAOF MARE:1@0,0 dangle:16414@2,0@4,0");

    // Nor to heights that no slot has. Any other chunk is no tile.
    for (stray, kept) in [("MARE:1", "dangle:16414@2,0"), ("XTRA", "dangle:16413@2,0")] {
        let mut map = read(Bfa, &format!("MVER MLMB MAOF {stray} dangle:16413@2,0"));
        map.mlmb.push(0x80);
        assert_writes(&map, &format!("MVER MLMB:1 MAOF {stray} {kept}"));
    }
}

#[test]
fn masks_stay_with_their_tile_when_another_is_put_ahead() {
    for (expansion, masks) in [(Legion, "MAOE:2 MAHO:2"), (Wod, "MAHO:2 MAOC:2")] {
        let mut map = read(expansion, &format!("MVER MAOF MARE:2@2,0 {masks}"));
        map.insert_tile(0, 0, tile(1)).unwrap();
        assert_writes(&map, &format!("MVER MAOF MARE:1@0,0 MAHO:1 MARE:2@2,0 {masks}"));
    }
}

#[test]
fn the_ordinal_views_are_in_slot_order() {
    let map = read(
        Legion,
        "MVER MAOF MARE:3@0,2 MAOE:3 MAHO:3 MARE:2@4,0 MAHO:2 MARE:1@2,0 MAOE:1 MAHO:1",
    );
    let mut offsets = vec![0; 4096];
    (offsets[128], offsets[4], offsets[2]) = (16404, 16404 + 1178, 16404 + 1178 + 1138);
    assert_eq!(map.tile_offsets().unwrap(), offsets);
    let corners: Vec<_> =
        map.heightmaps().map(|(outer, inner)| (outer[0][0], inner[0][0])).collect();
    assert_eq!(corners, [(-200, 89), (800, 1089), (1800, 2089)]);
    assert_eq!(map.hole_masks().map(|mask| mask[0]).collect::<Vec<_>>(), [0x201, 0x402, 0x603]);
    let oceans: Vec<_> = map.ocean_masks().map(|(position, mask)| (position, mask[0])).collect();
    assert_eq!(oceans, [(0, 255), (2, 253)]);
}

#[test]
fn coordinates_stop_at_63() {
    let mut map = read(Tbc, "MVER MAOF MARE:1@0,1 MAHO:1");
    for (x, y) in [(64, 0), (0, 64), (255, 255)] {
        let text = format!("({x}, {y}) is off the map; x and y run from 0 to 63");
        assert_fails(map.insert_tile(x, y, tile(2)), InvalidArgument, &text);
        assert!(map.tile(x, y).is_none() && map.tile_mut(x, y).is_none());
        assert_eq!(map.remove_tile(x, y), None);
    }
    assert_writes(&map, "MVER MAOF MARE:1@0,1 MAHO:1");
}

#[test]
fn some_values_have_no_encoding() {
    let (mut map, mut odd) = (Wdl::new(Wod), Tile::default());
    odd.occlusion = Some([1, 2, 3].into());
    assert_fails(map.insert_tile(0, 0, odd), Unencodable, "occlusion: has an odd number of bytes");
    map.unknown_chunks.push(UnknownChunk::default());
    let text = "unknown_chunks[0]: an empty chunk with id 0 is padding, not a chunk";
    assert_fails(map.encode(), Unencodable, text);
    assert_fails(map.tile_offsets(), Unencodable, text);
}

#[test]
fn a_later_expansion_is_advised_only_if_one_has_the_chunk() {
    let advice = |expansion, words| {
        let mut map = Wdl::new(expansion);
        let source = read(if expansion == Wod { Legion } else { Wod }, words);
        map.insert_tile(0, 0, source.tile(0, 0).unwrap().clone()).unwrap_err().advice()
    };
    assert_eq!(advice(Wod, "MAOF MARE:1@0,0 MAOE:1"), Some(worldcodec::Advice::LaterExpansion));
    assert_eq!(advice(Legion, "MAOF MARE:1@0,0 MAOC:1"), None);
}
