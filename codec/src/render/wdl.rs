//! A map in shaded relief, north up.

use crate::Vec3;
use crate::wdl::{Tile, Wdl};

use super::Picture;
use super::canvas::{Canvas, Color, SIDE, mix, ramp, shaded};

const CELLS: usize = 16;
const CELL_YARDS: f32 = 100.0 / 3.0;
const MAX_CELL_PIXELS: usize = 24;

/// By height in yards. The file has no water, so all that is at or below 0 is drawn as sea.
const TINTS: [(f32, Color); 9] = [
    (-500.0, [24, 52, 96]),
    (-120.0, [46, 98, 150]),
    (0.2, [116, 174, 204]),
    (0.4, [206, 198, 150]),
    (20.0, [122, 166, 98]),
    (130.0, [92, 138, 80]),
    (320.0, [176, 156, 106]),
    (650.0, [146, 122, 104]),
    (1100.0, [244, 244, 246]),
];
const OCEAN: Color = [8, 30, 84];
const HOLE: Color = [226, 46, 190];
const BUILDING: Color = [240, 64, 52];
const DOODAD: Color = [252, 222, 80];

struct Neighbours<'a> {
    north_south: [Option<&'a Tile>; 2],
    west_east: [Option<&'a Tile>; 2],
}

pub(super) fn draw(map: &Wdl) -> Picture {
    let span = |axis: fn((u8, u8)) -> u8| {
        let values = || map.tiles().map(|(xy, _)| usize::from(axis(xy)));
        let first = values().min().unwrap_or(0);
        (first, values().max().unwrap_or(63) + 1 - first)
    };
    let ((west, columns), (north, rows)) = (span(|xy| xy.0), span(|xy| xy.1));
    let cell_pixels = (SIDE / (columns.max(rows) * CELLS)).clamp(1, MAX_CELL_PIXELS);
    let tile_pixels = CELLS * cell_pixels;
    let mut canvas = Canvas::new(columns * tile_pixels, rows * tile_pixels);
    for ((x, y), tile) in map.tiles() {
        let around = Neighbours {
            north_south: [y.wrapping_sub(1), y + 1].map(|y| map.tile(x, y)),
            west_east: [x.wrapping_sub(1), x + 1].map(|x| map.tile(x, y)),
        };
        let left = (usize::from(x) - west) * tile_pixels;
        let top = (usize::from(y) - north) * tile_pixels;
        for row in 0..tile_pixels {
            for column in 0..tile_pixels {
                canvas.pixels[(top + row) * canvas.width + left + column] =
                    ground(tile, &around, row, column, cell_pixels);
            }
        }
    }

    let mut picture = Picture::from(canvas);
    let cells = |is_set: fn(&Tile, usize, usize) -> bool| {
        let count =
            |tile| (0..CELLS * CELLS).filter(|i| is_set(tile, i / CELLS, i % CELLS)).count();
        map.tiles().map(|(_, tile)| count(tile)).sum()
    };
    picture.tell(map.tiles().len(), "tile", &format!("from ({west}, {north}), north up"));
    picture.tell(cells(Tile::is_hole), "hole", "(magenta)");
    picture.tell(cells(Tile::is_ocean), "ocean cell", "(hatched)");

    let mut outside = 0;
    let mut mark = |positions: Vec<Vec3>, radius: f32, color: Color, noun: &str, look: &str| {
        let place = |yards: f32, first: usize| {
            (yards / CELL_YARDS - (first * CELLS) as f32) * cell_pixels as f32
        };
        let points = positions.iter().map(|&[x, _, z]| [place(x, west), place(z, north)]);
        let points: Vec<_> = points.filter(|&point| picture.canvas.contains(point)).collect();
        points.iter().for_each(|&point| picture.canvas.marker(point, radius, color));
        picture.tell(points.len(), noun, look);
        outside += positions.len() - points.len();
    };
    let radius = (cell_pixels as f32 * 0.6).clamp(2.0, 5.0);
    let doodads = map.doodads.iter().map(|it| it.position);
    mark(doodads.collect(), radius * 0.7, DOODAD, "doodad", "(yellow)");
    let buildings = map.wmo_placements.iter().map(|it| it.position);
    let buildings = buildings.chain(map.lod_wmos.iter().map(|it| it.position));
    mark(buildings.collect(), radius, BUILDING, "building", "(red)");
    picture.tell(outside, "placement", "outside the picture");
    picture.tell(picture.canvas.skipped, "shape", "left out to bound the work");
    picture
}

/// The colour of one of a tile's pixels, lit from the north-west.
fn ground(
    tile: &Tile,
    around: &Neighbours<'_>,
    row: usize,
    column: usize,
    cell_pixels: usize,
) -> Color {
    let (cell_row, cell_column) = (row / cell_pixels, column / cell_pixels);
    if tile.is_hole(cell_row, cell_column) {
        return HOLE;
    }
    let [south, east] = [row, column].map(|pixel| (pixel as f32 + 0.5) / cell_pixels as f32);
    let slope = |at: f32, sides: [Option<&Tile>; 2], height_at: &dyn Fn(&Tile, f32) -> f32| {
        // Half a cell each way, which at an edge is on the next tile, if there is one.
        let [before, after] = [at - 0.5, at + 0.5].map(|at| {
            let edge = at.clamp(0.0, CELLS as f32);
            match sides[usize::from(at > 0.0)].filter(|_| at != edge) {
                Some(next) => (at, height_at(next, at.rem_euclid(CELLS as f32))),
                None => (edge, height_at(tile, edge)),
            }
        });
        (after.1 - before.1) / ((after.0 - before.0) * CELL_YARDS)
    };
    let rise_south = slope(south, around.north_south, &|tile, south| height(tile, south, east));
    let rise_east = slope(east, around.west_east, &|tile, east| height(tile, south, east));
    let facing = (1.0 + 0.9 * (rise_south + rise_east)) / rise_south.hypot(rise_east).hypot(1.0);

    let height = height(tile, south, east);
    let contrast = if height <= 0.0 { 0.2 } else { 0.45 };
    let color = shaded(ramp(&TINTS, height), (1.0 + contrast * (facing - 1.0)).clamp(0.35, 1.3));
    if !tile.is_ocean(cell_row, cell_column) {
        return color;
    }
    mix(color, OCEAN, if (row + column).is_multiple_of(8) { 0.45 } else { 0.12 })
}

/// The height at a place given in cells, on the four triangles that meet at each cell's centre.
fn height(tile: &Tile, south: f32, east: f32) -> f32 {
    let [row, column] = [south, east].map(|at| (at as usize).min(CELLS - 1));
    let (down, right) = (south - row as f32 - 0.5, east - column as f32 - 0.5);
    let corner = |down: usize, right: usize| f32::from(tile.outer[row + down][column + right]);
    let (outward, along, first, second) = if down.abs() > right.abs() {
        let edge = usize::from(down > 0.0);
        (down.abs(), right, corner(edge, 0), corner(edge, 1))
    } else {
        let edge = usize::from(right > 0.0);
        (right.abs(), down, corner(0, edge), corner(1, edge))
    };
    let center = f32::from(tile.inner[row][column]);
    center * (1.0 - 2.0 * outward) + first * (outward - along) + second * (outward + along)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wdl::Expansion;

    #[test]
    fn the_ocean_is_hatched_from_south_west_to_north_east() {
        let tile = Tile { ocean: Some([u8::MAX; 32]), ..Tile::default() };
        let around = Neighbours { north_south: [None; 2], west_east: [None; 2] };
        let at = |(row, column)| ground(&tile, &around, row, column, 4);
        let (line, water) = (at((0, 8)), at((0, 9)));
        assert_ne!(line, water);
        assert_eq!([(1, 7), (5, 3), (2, 4), (3, 3)].map(at), [line, line, water, water]);
    }

    #[test]
    fn the_edge_of_a_tile_is_shaded_by_the_slope_to_its_neighbour() {
        let cliff = Tile { outer: [[90; 17]; 17], inner: [[90; 16]; 16], ..Tile::default() };
        // Far tiles make it two pixels to a cell. The tile in question spans pixels 32 to 63.
        let edges = |(x, y)| {
            let mut map = Wdl::new(Expansion::Vanilla);
            for (x, y) in [(0, 0), (31, 2), (1, 1)] {
                map.insert_tile(x, y, Tile::default()).unwrap();
            }
            map.insert_tile(x, y, cliff.clone()).unwrap();
            let pixels = draw(&map).canvas.pixels;
            let at = |row: usize, column: usize| pixels[row * SIDE + column];
            [at(32, 48), at(63, 48), at(48, 32), at(48, 63)].map(|edge| edge != at(48, 48))
        };
        for (side, neighbour) in [(1, 0), (1, 2), (0, 1), (2, 1)].into_iter().enumerate() {
            assert_eq!(edges(neighbour), [0, 1, 2, 3].map(|edge| edge == side));
        }
    }
}
