//! The two systems of coordinates that a map uses, and where its tiles lie in them. All are in yards.
//!
//! | System | Axes | Origin | Used by |
//! |---|---|---|---|
//! | Server | X north, Y west, Z up | The map's centre | [`Extent`](super::Extent), and the game's world |
//! | Placement | x east, y up, z south | The map's north-west corner | Positions, and a [`WmoPlacement`](super::WmoPlacement)'s extents |
//!
//! The places of heights agree with real terrain tiles. The rest follows reconstructions of the
//! alpha and 3.3.5 clients. There and back is not exact in `f32`: on the map, allow 0.004.
//!
//! ```
//! use worldcodec::wdl::coordinates::{tile_at, to_placement, to_server};
//!
//! let northshire = [-8914.0, -135.0, 80.0];
//! assert_eq!(tile_at(northshire), Some((32, 48)));
//! assert_eq!(to_placement(northshire), [17201.666, 80.0, 25980.666]);
//! assert_eq!(to_server(to_placement(northshire)), northshire);
//! ```

use crate::{Bounds, Vec3};

/// A tile's edge.
pub const TILE_SIZE: f32 = 533.3333;
/// A cell's edge. A tile has 16 by 16 cells.
pub const CELL_SIZE: f32 = 33.333332;
/// From the map's edge to its centre: 32 tiles.
pub const HALF_MAP: f32 = 17066.666;

/// A point in placement coordinates, in server coordinates.
pub fn to_server([east, up, south]: Vec3) -> Vec3 {
    [HALF_MAP - south, HALF_MAP - east, up]
}

/// A point in server coordinates, in placement coordinates.
pub fn to_placement([north, west, up]: Vec3) -> Vec3 {
    [HALF_MAP - west, up, HALF_MAP - north]
}

/// A box in placement coordinates, in server coordinates. Two axes flip, so min and max swap on them.
///
/// ```
/// use worldcodec::Bounds;
/// use worldcodec::wdl::coordinates::bounds_to_server;
///
/// let extents = Bounds { min: [100.0, 20.0, 300.0], max: [150.0, 90.0, 340.0] };
/// assert_eq!(bounds_to_server(extents).min, [16726.666, 16916.666, 20.0]);
/// ```
pub fn bounds_to_server(Bounds { min, max }: Bounds) -> Bounds {
    Bounds { min: to_server([max[0], min[1], max[2]]), max: to_server([min[0], max[1], min[2]]) }
}

/// A box in server coordinates, in placement coordinates.
pub fn bounds_to_placement(Bounds { min, max }: Bounds) -> Bounds {
    Bounds {
        min: to_placement([max[0], max[1], min[2]]),
        max: to_placement([min[0], min[1], max[2]]),
    }
}

/// The (x, y) of the tile under a point in server coordinates. `None` if that is off the map.
///
/// A tile has its north and west edges, and its neighbours have the other two.
pub fn tile_at([north, west, _]: Vec3) -> Option<(u8, u8)> {
    // Held against the edges as `tile_point` rounds them, so that the two always agree.
    let edges: [f32; 65] = std::array::from_fn(|tile| from_edge(tile as u8, 0.0));
    let index = |along: f32| match edges.partition_point(|&edge| edge >= along) {
        passed @ 1..=64 => Some(passed as u8 - 1),
        _ => None,
    };
    index(west).zip(index(north))
}

/// A point of tile (x, y), in server coordinates. Rows and columns count cells from the tile's
/// north-west corner: `outer[r][c]` lies at `r` and `c`, and `inner[r][c]` half a cell further.
///
/// ```
/// use worldcodec::wdl::coordinates::tile_point;
///
/// assert_eq!(tile_point((32, 32), 0.0, 0.0, 12.0), [0.0, 0.0, 12.0]);
/// assert_eq!(tile_point((32, 31), 1.0, 1.5, 12.0), [500.0, -50.0, 12.0]);
/// ```
pub fn tile_point((x, y): (u8, u8), row: f32, column: f32, height: f32) -> Vec3 {
    [from_edge(y, row), from_edge(x, column), height]
}

/// The box that tile (x, y) takes between two heights, in server coordinates.
pub fn tile_bounds(tile: (u8, u8), lowest: f32, highest: f32) -> Bounds {
    Bounds { min: tile_point(tile, 16.0, 16.0, lowest), max: tile_point(tile, 0.0, 0.0, highest) }
}

/// The server coordinate so many tiles and cells from the map's north or west edge, rounded once.
fn from_edge(tiles: u8, cells: f32) -> f32 {
    let from_center = (32.0 - f64::from(tiles)) * 16.0 - f64::from(cells);
    (from_center * 100.0 / 3.0) as f32
}
