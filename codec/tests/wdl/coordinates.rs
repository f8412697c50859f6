//! Placement and server coordinates. The figures are worked out with a tile of 1600/3 yards.

use worldcodec::Bounds;
use worldcodec::wdl::coordinates::*;

#[test]
fn the_sizes_are_the_clients() {
    assert_eq!([TILE_SIZE, CELL_SIZE, HALF_MAP], [1600.0 / 3.0, 100.0 / 3.0, 51200.0 / 3.0]);
}

#[test]
fn points_swap_and_flip_their_axes() {
    assert_eq!(to_server([0.0, 7.0, 0.0]), [HALF_MAP, HALF_MAP, 7.0]);
    assert_eq!(to_server([100.0, 20.0, 300.0]), [16766.666, 16966.666, 20.0]);
    assert_eq!(to_placement([1000.0, 2000.0, 30.0]), [15066.666, 30.0, 16066.666]);
}

#[test]
fn boxes_keep_min_below_max() {
    let placed = Bounds { min: [100.0, 20.0, 300.0], max: [150.0, 90.0, 340.0] };
    let served = Bounds { min: [16726.666, 16916.666, 20.0], max: [16766.666, 16966.666, 90.0] };
    assert_eq!(bounds_to_server(placed), served);
    assert_eq!(bounds_to_placement(served), placed);
}

#[test]
fn rows_run_south_and_columns_east() {
    assert_eq!(tile_point((0, 0), 0.0, 0.0, 5.0), [HALF_MAP, HALF_MAP, 5.0]);
    assert_eq!(tile_point((29, 35), 3.0, 1.5, -5.0), [-1700.0, 1550.0, -5.0]);
    let expected = Bounds { min: [-TILE_SIZE, 0.0, 1.0], max: [0.0, TILE_SIZE, 2.0] };
    assert_eq!(tile_bounds((31, 32), 1.0, 2.0), expected);
}

#[test]
fn a_tile_has_its_north_and_west_edges() {
    for tile in (0..64).flat_map(|x| (0..64).map(move |y| (x, y))) {
        let Bounds { min, max } = tile_bounds(tile, 0.0, 0.0);
        assert_eq!(tile_at(max), Some(tile));
        assert_eq!(tile_at(min.map(f32::next_up)), Some(tile));
        assert_eq!(tile_at(min), Some((tile.0 + 1, tile.1 + 1)).filter(|&(x, y)| x.max(y) < 64));
    }
}

#[test]
fn no_tile_is_off_the_map() {
    for off in [HALF_MAP.next_up(), -HALF_MAP, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        assert_eq!([tile_at([off, 0.0, 0.0]), tile_at([0.0, off, 0.0])], [None; 2], "{off}");
    }
}
