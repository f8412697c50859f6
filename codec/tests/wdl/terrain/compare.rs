use worldcodec::wdl::Expansion::Wotlk;
use worldcodec::wdl::terrain::Wdt;
use worldcodec::wdl::{Tile, Wdl};

use super::land::*;
use super::{OCEAN, RIVER, adt};

fn flat_map(tiles: impl IntoIterator<Item = (u8, u8)>) -> Wdl {
    let mut map = Wdl::new(Wotlk);
    tiles.into_iter().for_each(|(x, y)| _ = map.insert_tile(x, y, Tile::new(Wotlk)));
    map
}

#[test]
fn a_mismatch_names_the_tiles_on_either_side() {
    let against = |flags, tiles: &[_]| {
        let wdt = Wdt::decode(&wdt(flags, tiles)).unwrap();
        let findings = flat_map([(1, 0), (5, 6)]).validate_tiles(&wdt);
        findings.iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(against(0, &[(1, 0), (5, 6)]), "");
    assert_eq!(
        against(0, &[(1, 0), (6, 5), (2, 0)]),
        "warning[wdl.wdt-mismatch] offset 52, tile_offsets[2]: lacks 2 tiles that the WDT has: \
         (2, 0), (6, 5); and has 1 tile that the WDT lacks: (5, 6)"
    );
    assert!(against(0, &[(5, 6)]).ends_with("[1]: has 1 tile that the WDT lacks: (1, 0)"));
    let row: Vec<_> = (0..40).map(|x| (x, 9)).chain([(1, 0), (5, 6)]).collect();
    assert!(against(0, &row).ends_with("(30, 9), (31, 9) and 8 more"));
    assert_eq!(against(1, &row), "", "a map of one building needs no tiles");
}

#[test]
fn stale_tiles_are_named_worst_first() {
    let hill = |top: f32| {
        adt(&Land::new(|row, column| if (row, column) == (3.0, 16.0) { top } else { 0.9 }))
    };
    let terrain = [hill(1.0), hill(0.0), hill(40.0)];
    let findings =
        flat_map((0..4).map(|x| (x, 7))).validate_terrain(|x, _| terrain.get(usize::from(x)));
    assert_eq!(
        findings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["warning[wdl.stale-terrain] offset 18846, tiles[2].outer[3][16]: of 3 tiles with an ADT \
          here, 2 differ from it: (2, 7), (0, 7); the worst difference is 40 yards, where tile \
          (2, 7) has 0 and its terrain 40"]
    );
}

#[test]
fn a_corner_may_be_the_terrain_or_a_surface_above_it() {
    let is_stale = |land: &Land, (row, column): (usize, usize), height| {
        let (mut map, terrain) = (Wdl::new(Wotlk), adt(land));
        let mut tile = terrain.tile(Wotlk);
        (tile.outer[row][column], tile.inner[2][2], tile.holes) = (height, 999, Some([1; 16]));
        map.insert_tile(0, 0, tile).unwrap();
        !map.validate_terrain(|_, _| Some(&terrain)).is_empty()
    };
    let (low, cell) = (Land::flat(-20.0), 4 * 16 + 4);
    let (lake, sea) = (low.clone().under([cell], RIVER, 6.5), low.clone().under([0], OCEAN, 0.0));
    let buried = Land::flat(9.0).under([cell], OCEAN, 0.0);
    let (old_lake, cracked) =
        (low.clone().with(cell, 0, &[0x4]), low.clone().with(cell, 0x70, &[0; 4]));
    let slope = Land::flat(6.7);
    let old_sea = low.clone().with(cell, 0, &[0x8]);
    for (land, corner, fresh, stale) in [
        (&low, (5, 5), -20, 0),
        (&low, (16, 5), 0, -19),
        (&low, (5, 16), 0, -19),
        (&old_sea, (4, 5), 0, 30),
        (&lake, (5, 5), 6, 8),
        (&lake, (5, 5), 7, 5),
        (&slope, (5, 5), 6, 5),
        (&slope, (5, 5), 7, 8),
        (&lake, (6, 5), -20, 6),
        (&sea, (5, 5), 0, 1),
        (&buried, (4, 4), 9, 0),
        (&old_lake, (4, 5), 30, -21),
        (&cracked, (5, 5), -84, -83),
    ] {
        let verdicts = [fresh, stale].map(|height| is_stale(land, corner, height));
        assert_eq!(verdicts, [false, true], "{corner:?} at {fresh} and {stale}");
    }
}
