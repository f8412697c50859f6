//! The target for the readers of WDT and ADT.

use std::sync::LazyLock;

use worldcodec::wdl::terrain::{Adt, Building, Wdt};
use worldcodec::wdl::{Expansion, Tile, Wdl};

const TABLE_LEN: usize = 4096 * 8;

/// Every cell of a flat tile but the first.
static OTHER_CELLS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let cell = |index: u8| {
        let mut cell =
            [&b"KNCM\xCC\x02\0\0"[..], &[0; 128], b"TVCM\x44\x02\0\0", &[0; 580]].concat();
        (cell[12], cell[16]) = (index % 16, index / 16);
        cell
    };
    (1..=255).flat_map(cell).collect()
});

/// Any bytes as a WDT and as an ADT: a map that is made from one agrees with it.
///
/// A whole ADT has 185 KB and a WDT 32 KB, so the bytes are also tried with the bulk of one behind
/// them.
pub fn terrain(data: &[u8]) {
    let mut with_table = [data, b"NIAM\0\x80\0\0"].concat();
    let table_at = with_table.len();
    with_table.extend(data.iter().take(256));
    with_table.resize(table_at + TABLE_LEN, 0);
    [data, &with_table].into_iter().flat_map(Wdt::decode).for_each(|wdt| tiles(&wdt));

    let with_cells = [data, &OTHER_CELLS].concat();
    [data, &with_cells].into_iter().flat_map(Adt::decode).for_each(|adt| heights(&adt));

    for building in Building::decode_all(data).unwrap_or_default() {
        assert!(building.size() >= 0.0);
        assert!(building.path.is_none_or(|path| path.as_bytes().is_some()));
    }
}

fn tiles(wdt: &Wdt) {
    let mut map = Wdl::new(Expansion::Vanilla);
    for (x, y) in wdt.tiles().take(32) {
        assert!(wdt.has_tile(x, y));
        map.insert_tile(x, y, Tile::default()).expect("a WDT's tiles are on the map");
    }
    let agrees = wdt.tiles().len() <= 32 || wdt.is_one_building();
    assert_eq!(map.validate_tiles(wdt).is_empty(), agrees);
}

fn heights(adt: &Adt) {
    let (bare, wet) = (adt.tile(Expansion::Legion), adt.tile_with_sea(Expansion::Legion));
    let mut corners = bare.outer.as_flattened().iter().zip(wet.outer.as_flattened());
    assert!(corners.all(|(bare, wet)| bare <= wet), "the sea lowered a corner");
    // Only one cell has this corner, and nothing explains a height two below its ground.
    let mut dug = bare.clone();
    dug.outer[0][0] = bare.outer[0][0].checked_sub(2).unwrap_or(bare.outer[0][0]);
    for (is_stale, tile) in [(dug != bare, dug), (false, bare), (false, wet)] {
        let mut map = Wdl::new(Expansion::Legion);
        map.insert_tile(0, 0, tile).expect("the tile was made for this expansion");
        assert_eq!(map.validate_terrain(|_, _| Some(adt)).len(), usize::from(is_stale));
    }
}
