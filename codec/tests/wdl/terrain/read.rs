use std::array::from_fn;

use worldcodec::ErrorKind::*;
use worldcodec::wdl::Expansion::*;
use worldcodec::wdl::terrain::{Adt, Building, Wdt};

use super::land::*;
use super::{OCEAN, RIVER, adt};
use crate::support::assert_fails;

#[test]
fn a_wdt_lists_its_tiles_in_slot_order() {
    let read = Wdt::decode(&wdt(0x4E, &[(0, 63), (63, 0), (1, 2)])).unwrap();
    assert_eq!(read.tiles().collect::<Vec<_>>(), [(63, 0), (1, 2), (0, 63)]);
    assert_eq!([(1, 2), (2, 1), (65, 1)].map(|(x, y)| read.has_tile(x, y)), [true, false, false]);
    assert!(!read.is_one_building());
    assert!(Wdt::decode(&wdt(1, &[])).unwrap().is_one_building());
}

#[test]
fn a_damaged_wdt_says_where() {
    let whole = wdt(0, &[]);
    let cut = "offset 52: chunk \"MAIN\" has a size of 32768, but only 40 bytes remain";
    assert_fails(Wdt::decode(&whole[..100]), Truncated, cut);
    let short = [&whole[..52], &chunk("MAIN", &[0; 8])].concat();
    let size = "offset 52: chunk \"MAIN\" has a size of 8, not 32768";
    assert_fails(Wdt::decode(&short), Malformed, size);
    assert_eq!(Wdt::decode(&whole[..52]).unwrap_err().kind(), Malformed);
    assert_eq!(Wdt::decode(&whole[1..]).unwrap_err().kind(), UnknownFormat);
}

#[test]
fn heights_are_the_corners_and_centres_truncated_toward_zero() {
    let mut land = Land::new(|row, column| 100.0 * row - 2.0 * column - 20.75);
    let tile = adt(&land).tile(Wotlk);
    let toward_zero = |whole: i32| (if whole > 0 { whole - 1 } else { whole }) as i16;
    let at = |row: usize, column: usize| 100 * row as i32 - 2 * column as i32 - 20;
    assert_eq!(tile.outer, from_fn(|row| from_fn(|column| toward_zero(at(row, column)))));
    assert_eq!(tile.inner, from_fn(|row| from_fn(|column| toward_zero(at(row, column) + 49))));

    // A cell goes where its header says, and the zeros that Noggit leaves are passed over.
    land.cells.reverse();
    let padded = [land.bytes(), vec![0; 21]].concat();
    assert_eq!(Adt::decode(&padded).unwrap().tile(Wotlk), tile);
}

#[test]
fn the_base_height_is_added_in_single_precision() {
    let land = Land::flat(0.0).with(0, 0x70, &1000f32.to_le_bytes());
    assert_eq!(adt(&land.with(0, 136, &(-1e-5f32).to_le_bytes())).tile(Wotlk).outer[0][0], 1000);
}

#[test]
fn a_cell_is_a_hole_only_if_all_of_it_is() {
    let fine = |land: Land, cell, bits: u64| {
        land.with(cell, 0, &[0, 0, 1]).with(cell, 0x14, &bits.to_le_bytes())
    };
    let land = Land::flat(1.0).with(2 * 16 + 9, 0x3C, &[0xFF; 2]).with(0, 0x3C, &[0xFF, 0x7F]);
    let land = fine(fine(land, 255, u64::MAX), 1, u64::MAX >> 1).with(1, 0x3C, &[0xFF; 2]);
    let mut expected = [0; 16];
    (expected[2], expected[15]) = (1 << 9, 1 << 15);
    assert_eq!(adt(&land).tile(Tbc).holes, Some(expected));
    assert_eq!(adt(&land).tile(Vanilla).holes, None);
}

#[test]
fn only_the_sea_lifts_heights() {
    let land = Land::new(|row, _| 10.0 * row - 35.0);
    let bare = adt(&land).tile(Legion);
    let wet =
        land.under([0, 3 * 16 + 9], OCEAN, 1.5).under([0, 5], RIVER, 8.0).under([14], 99, 0.0);
    assert_eq!(adt(&wet).tile(Legion), bare);

    let mut expected = bare;
    for (row, column, level) in [(0, 0, 1), (1, 0, 1), (3, 9, 1), (0, 14, 0), (1, 14, 0)] {
        expected.outer[row][column..=column + 1].fill(level);
    }
    (expected.inner[0][0], expected.inner[3][9], expected.inner[0][14]) = (1, 1, 0);
    assert_eq!(adt(&wet).tile_with_sea(Wod), expected);
    expected.ocean =
        Some(from_fn(|byte| [1, 0x40, 0, 0, 0, 0, 0, 2].get(byte).map_or(0, |it| *it)));
    assert_eq!(adt(&wet).tile_with_sea(Legion), expected);
}

#[test]
fn an_empty_mh2o_is_no_water() {
    let land = Land { objects: chunk("MH2O", &[]), ..Land::flat(-9.0) };
    assert_eq!(adt(&land).tile_with_sea(Wotlk).inner[0][0], -9);
}

#[test]
fn an_older_map_says_by_a_flag_where_the_sea_is() {
    let tile = adt(&Land::flat(-9.0).with(0, 0, &[0x8]).with(5, 0, &[0x4])).tile_with_sea(Vanilla);
    assert_eq!(tile.inner[0][..6], [0, -9, -9, -9, -9, -9]);
}

#[test]
fn a_damaged_adt_says_where() {
    let fails = |bytes: &[u8], kind, text: &str| assert_fails(Adt::decode(bytes), kind, text);
    let (land, cell_len) = (Land::flat(0.0), 732);
    let whole = land.bytes();
    let cut = "offset 744: chunk \"MCNK\" has a size of 724, but only 48 bytes remain";
    fails(&whole[..800], Truncated, cut);
    let few = "offset 186672: the file ends after 255 of its 256 MCNK chunks";
    fails(&whole[..whole.len() - cell_len], Truncated, few);
    for (offset, bytes, text) in [
        (4, &[16][..], "744: chunk \"MCNK\" is for row 0, column 16, but both run from 0 to 15"),
        (4, &[0], "744: chunk \"MCNK\" is for row 0, column 0, as an earlier one is"),
        (0x16, &[1], "744: chunk \"MCNK\" has no MCVT, and so no heights"),
        (132, &[0x40], "880: chunk \"MCVT\" has a size of 576, but needs 580"),
        (0x70, &[0xFF; 4], "880: chunk \"MCVT\" gives a height of NaN, which a WDL cannot hold"),
        (
            0x70,
            &32832f32.to_le_bytes(),
            "880: chunk \"MCVT\" gives a height of 32768.0, which a WDL cannot hold",
        ),
    ] {
        fails(&land.clone().with(1, offset, bytes).bytes(), Malformed, &format!("offset {text}"));
    }
    let mut wet = land.under([0], OCEAN, 0.0).bytes();
    wet[24] = 2;
    fails(&wet, Malformed, "offset 12: chunk \"MH2O\" has a size of 3096, but needs 3098");
    wet[24] = 64;
    fails(&wet, Malformed, "offset 12: chunk \"MH2O\" has a size of 3096, but needs 3098");
    wet[24] = 65;
    fails(&wet, Malformed, "offset 12: chunk \"MH2O\" gives a cell 65 layers, but the limit is 64");
}

#[test]
fn buildings_have_a_path_or_a_file_id() {
    let mut file =
        objects_file(&buildings(&[("a.wmo", 7, 5.0), ("90", 8, 1200.0), ("b.wmo", 9, 30.0)]));
    let read = Building::decode_all(&file).unwrap();
    let facts = |it: &Building| (it.path.clone(), it.placement.name_id, it.size());
    assert_eq!(
        read.iter().map(facts).collect::<Vec<_>>(),
        [(Some("a.wmo".into()), 0, 20.0), (None, 90, 1200.0), (Some("b.wmo".into()), 1, 30.0)]
    );
    let last = file.len() - 64;
    file[last] = 2;
    let text = "offset 48: chunk \"MODF\" has name_id 2 for unique_id 9, which names no path";
    assert_fails(Building::decode_all(&file), Malformed, text);
}
