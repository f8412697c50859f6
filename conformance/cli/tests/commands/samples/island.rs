//! A Legion map: a volcanic island with a bay, a cave mouth, two villages and some trees.

use worldcodec::wdl::{Doodad, Expansion, Extent, LodWmo, Tile, Wdl};
use worldcodec::{Bounds, Vec3};

const WEST: u8 = 28;
const NORTH: u8 = 30;
const COLUMNS: u8 = 8;
const ROWS: u8 = 5;
const CELL_YARDS: f32 = 100.0 / 3.0;

/// Made-up FileDataIDs and paths.
const MODELS: [(u32, &str); 4] = [
    (9_000_001, "world/maps/island/island.wdl"),
    (9_000_002, "world/wmo/island/hut.wmo"),
    (9_000_003, "world/wmo/island/lighthouse.wmo"),
    (9_000_004, "world/island/palm.m2"),
];

/// In cells east and south of the north-west corner, as are all places here.
const CAVE: [(u8, u8); 5] = [(62, 28), (63, 28), (62, 29), (63, 29), (63, 30)];

pub fn listfile() -> String {
    MODELS.iter().map(|(id, path)| format!("{id};{path}\n")).collect()
}

/// Smooth and repeatable, from -1 to 1, with one swell for each unit.
pub fn noise(x: f32, y: f32) -> f32 {
    let at = |right: u32, down: u32| {
        let seed = (x as u32 + right).wrapping_mul(0x9E37_79B1)
            ^ (y as u32 + down).wrapping_mul(0x85EB_CA6B);
        let mixed = (seed ^ seed >> 15).wrapping_mul(0x2C1B_3C6D);
        f32::from((mixed >> 16) as u16) / 32767.5 - 1.0
    };
    let blend = |from: f32, to: f32, t: f32| from + (to - from) * t * t * (3.0 - 2.0 * t);
    blend(blend(at(0, 0), at(1, 0), x.fract()), blend(at(0, 1), at(1, 1), x.fract()), y.fract())
}

fn height(east: f32, south: f32) -> f32 {
    let swell = |size: f32, shift: f32| noise(east / size + shift, south / size + shift);
    let (x, y) = (east + 5.0 * swell(13.0, 3.0), south + 5.0 * swell(11.0, 9.0));
    let mound = |center_x: f32, center_y: f32, width: f32, depth: f32| {
        let (x, y) = ((x - center_x) / width, (y - center_y) / depth);
        let rest = (1.0 - x * x - y * y).max(0.0);
        rest * rest
    };
    let shelf = 470.0 * mound(63.0, 40.0, 72.0, 46.0) + 230.0 * mound(108.0, 58.0, 15.0, 13.0);
    let range = 380.0 * mound(78.0, 33.0, 24.0, 16.0);
    let volcano = 900.0 * mound(48.0, 36.0, 19.0, 17.0) - 420.0 * mound(48.0, 36.0, 5.0, 5.0);
    let land = shelf + range + volcano - 300.0 * mound(68.0, 56.0, 14.0, 15.0) - 230.0;
    let ridges = 0.5 - swell(7.0, 1.0).abs() + 0.4 * swell(3.1, 5.0) + 0.15 * swell(1.4, 7.0);
    land + ridges * (22.0 + land.clamp(0.0, 600.0) * 0.2)
}

fn tile(column: u8, row: u8) -> Tile {
    let at = |east: usize, south: usize, inset: f32| {
        let cell = |tile: u8, cell: usize| f32::from(tile) * 16.0 + cell as f32 + inset;
        height(cell(column, east), cell(row, south)).round() as i16
    };
    let mut tile = Tile::new(Expansion::Legion);
    tile.outer = std::array::from_fn(|south| std::array::from_fn(|east| at(east, south, 0.0)));
    tile.inner = std::array::from_fn(|south| std::array::from_fn(|east| at(east, south, 0.5)));

    let mut holes = [0; 16];
    for (east, south) in
        CAVE.iter().filter(|(east, south)| (east / 16, south / 16) == (column, row))
    {
        holes[usize::from(south % 16)] |= 1 << (east % 16);
    }
    tile.holes = Some(holes);

    let mut ocean = [0; 32];
    for (cell, _) in
        tile.inner.as_flattened().iter().enumerate().filter(|(_, height)| **height < -150)
    {
        ocean[cell / 8] |= 1 << (cell % 8);
    }
    tile.ocean = (ocean != [0; 32]).then_some(ocean);
    tile
}

/// A place on the ground in placement coordinates, and a box around it in the server's.
fn stand(east: f32, south: f32) -> (Vec3, Extent) {
    let yards = |first: u8, cells: f32| (f32::from(first) * 16.0 + cells) * CELL_YARDS;
    let [x, y, z] = [yards(WEST, east), height(east, south), yards(NORTH, south)].map(f32::round);
    let middle = (512.0 * CELL_YARDS).round();
    let center = [middle - z, middle - x, y];
    let mut bounds = Bounds::default();
    (bounds.min, bounds.max) = (center.map(|at| at - 12.0), center.map(|at| at + 12.0));
    let mut extent = Extent::default();
    (extent.bounds, extent.radius) = (bounds, 21.0);
    ([x, y, z], extent)
}

pub fn map() -> Wdl {
    let mut map = Wdl::new(Expansion::Legion);
    for (column, row) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row))) {
        map.insert_tile(WEST + column, NORTH + row, tile(column, row)).unwrap();
    }
    let (hut, lighthouse, palm) = (MODELS[1].0, MODELS[2].0, MODELS[3].0);
    let buildings = [
        (hut, 54.0, 56.0),
        (hut, 56.0, 54.0),
        (hut, 53.0, 59.0),
        (hut, 82.0, 51.0),
        (lighthouse, 108.0, 57.0),
    ];
    for ((name_id, east, south), unique_id) in buildings.into_iter().zip(1..) {
        let (position, extent) = stand(east, south);
        let mut building = LodWmo::default();
        (building.name_id, building.unique_id, building.position) = (name_id, unique_id, position);
        (building.flags, building.scale) = (0x8, 1024);
        map.lod_wmos.push(building);
        map.lod_wmo_extents.push(extent);
    }
    let palms =
        [(31.0, 49.0), (34.0, 52.0), (38.0, 54.0), (89.0, 49.0), (93.0, 46.0), (95.0, 42.0)];
    for ((east, south), unique_id) in palms.into_iter().zip(100..) {
        let (position, extent) = stand(east, south);
        let mut doodad = Doodad::default();
        (doodad.name_id, doodad.unique_id, doodad.position) = (palm, unique_id, position);
        (doodad.flags, doodad.scale) = (0x40, 1024);
        map.doodads.push(doodad);
        map.doodad_extents.push(extent);
    }
    map
}
