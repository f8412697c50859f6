//! The contracts between tiles.

use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::wdl::{Chunk, Wdl, rules};

pub(super) fn check(map: &Wdl, findings: &mut Findings) {
    let with_holes = map.hole_masks().count();
    if with_holes == 0 && map.tiles().len() > 0 && Chunk::Maho.exists_in(map.expansion) {
        report!(findings, rules::NO_HOLES, path!["tiles", 0, "holes"], "no tile has a hole mask");
    }
    for (index, ((x, y), tile)) in map.tiles().enumerate() {
        if with_holes > 0 && tile.holes.is_none() {
            report!(
                findings,
                rules::PARTIAL_HOLES,
                path!["tiles", index, "holes"],
                "tile ({x}, {y}) has no hole mask, but {with_holes} of the map's tiles have one; 16 zeros mean no holes"
            );
        }
        let mut compare = |(nx, ny): (u8, u8),
                           ours: &dyn Fn(usize) -> (usize, usize),
                           theirs: &dyn Fn(usize) -> (usize, usize)| {
            let Some(neighbour) = map.tile(nx, ny) else { return };
            let gap =
                |&((row, column), (their_row, their_column)): &((usize, usize), (usize, usize))| {
                    tile.outer[row][column].abs_diff(neighbour.outer[their_row][their_column])
                };
            let points = (0..17).map(|along| (ours(along), theirs(along)));
            let mut differing = points.clone().filter(|point| gap(point) > 0);
            if let Some(((row, column), _)) = differing.next() {
                report!(
                    findings,
                    rules::EDGE_MISMATCH.unless(points.clone().all(|point| gap(&point) <= 1)),
                    path!["tiles", index, "outer", row, column],
                    "tiles ({x}, {y}) and ({nx}, {ny}) disagree at {} of the 17 points that they share",
                    1 + differing.count()
                );
            }
        };
        compare((x + 1, y), &|row| (row, 16), &|row| (row, 0));
        compare((x, y + 1), &|column| (16, column), &|column| (0, column));
    }
}
