//! The contracts between a WDL and the terrain that it was made from.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::HashSet;

use super::adt::{corners, edge_point};
use super::{Adt, Wdt};
use crate::Finding;
use crate::core::finding::report;
use crate::core::path::path;
use crate::core::plural::{counted, counted_as};
use crate::root::validate_with;
use crate::wdl::{Wdl, rules};

/// How many tiles a message names.
const MAX_NAMED: usize = 32;

impl Wdl {
    /// Checks that the map has just the tiles that its WDT has. There is at most one finding.
    pub fn validate_tiles(&self, wdt: &Wdt) -> Vec<Finding> {
        let is_missing = |&(x, y): &(u8, u8)| !wdt.is_one_building() && self.tile(x, y).is_none();
        let missing: Vec<_> = wdt.tiles().filter(is_missing).collect();
        let extra: Vec<_> =
            self.tiles().map(|(place, _)| place).filter(|&(x, y)| !wdt.has_tile(x, y)).collect();
        let Some(&(x, y)) = missing.iter().chain(&extra).next() else { return Vec::new() };

        let clause = |(ours, theirs, tiles): (&str, &str, &[(u8, u8)])| {
            let count = counted(tiles.len(), "tile");
            let text = format!("{ours} {count} that the WDT {theirs}: {}", named(tiles));
            (!tiles.is_empty()).then_some(text)
        };
        let clauses = [("lacks", "has", &missing[..]), ("has", "lacks", &extra[..])];
        let message = clauses.into_iter().filter_map(clause).collect::<Vec<_>>().join("; and ");
        let place = path!["tile_offsets", usize::from(y) * 64 + usize::from(x)];
        validate_with(self, |findings| report!(findings, rules::WDT_MISMATCH, place, "{message}"))
    }

    /// Checks that the map has a tile for each of its ADTs, where no WDT says which of them count.
    #[cfg(feature = "storage")]
    pub(crate) fn validate_has_tiles(&self, adts: impl Iterator<Item = (u8, u8)>) -> Vec<Finding> {
        let missing: Vec<_> = adts.filter(|&(x, y)| self.tile(x, y).is_none()).collect();
        let Some(&(x, y)) = missing.first() else { return Vec::new() };
        let place = path!["tile_offsets", usize::from(y) * 64 + usize::from(x)];
        let count = counted_as(missing.len(), "tile that has", "tiles that have");
        validate_with(self, |findings| {
            report!(
                findings,
                rules::STALE_TERRAIN,
                place,
                "lacks {count} an ADT here: {}",
                named(&missing)
            )
        })
    }

    /// Checks each tile against the terrain that `terrain` has for its x and y, one at a time. There
    /// is at most one finding, which names the stale tiles, worst first.
    ///
    /// Only corners count, since Blizzard smooths the centres by an unknown rule. A corner may have
    /// the height of the terrain, truncated or rounded, or of a liquid above it in any tile there.
    pub fn validate_terrain<T: Borrow<Adt>>(
        &self,
        mut terrain: impl FnMut(u8, u8) -> Option<T>,
    ) -> Vec<Finding> {
        let (mut doubtful, mut flooded) = (Vec::new(), HashSet::new());
        for (index, (place, tile)) in self.tiles().enumerate() {
            let Some(adt) = terrain(place.0, place.1) else { continue };
            let (adt, mut unexplained) = (adt.borrow(), Vec::new());
            let has_sea = adt.has_sea();
            for (row, column) in corners() {
                let (height, ground) = (tile.outer[row][column], adt.ground(row, column));
                let edge = edge_point(place, row, column).filter(|_| height > ground);
                // The sea may reach a corner from a tile that is not here, or under the land.
                let is_sea = height == 0 && ground < 0 && (has_sea || edge.is_some());
                let around = || adt.around(row, column);
                if around().any(|(it, liquid)| height > it.truncated && liquid.may_stand_at(height))
                {
                    flooded.extend(edge.map(|point| (point, height)));
                } else if !is_sea
                    && !around().any(|(it, _)| [it.truncated, it.rounded].contains(&height))
                {
                    unexplained.push((Corner { row, column, height, ground }, edge));
                }
            }
            doubtful.push((index, place, unexplained));
        }
        let compared = doubtful.len();
        let worst = |(index, place, corners): (_, _, Vec<(Corner, _)>)| {
            let is_stale = |(it, edge): &(Corner, Option<_>)| {
                edge.is_none_or(|at| !flooded.contains(&(at, it.height)))
            };
            let stale = corners.into_iter().filter(is_stale).map(|(corner, _)| corner);
            Some((index, place, stale.min_by_key(|corner| Reverse(corner.difference()))?))
        };
        let mut stale: Vec<(usize, (u8, u8), Corner)> =
            doubtful.into_iter().filter_map(worst).collect();
        stale.sort_by_key(|(.., corner)| Reverse(corner.difference()));
        let Some((index, (x, y), worst)) = stale.first() else { return Vec::new() };

        let tiles: Vec<_> = stale.iter().map(|&(_, place, _)| place).collect();
        validate_with(self, |findings| {
            report!(
                findings,
                rules::STALE_TERRAIN,
                path!["tiles", *index, "outer", worst.row, worst.column],
                "of {} with an ADT here, {} from it: {}; the worst difference is {}, where tile \
                 ({x}, {y}) has {} and its terrain {}",
                counted(compared, "tile"),
                counted_as(tiles.len(), "differs", "differ"),
                named(&tiles),
                counted(worst.difference(), "yard"),
                worst.height,
                worst.ground
            )
        })
    }
}

fn named(tiles: &[(u8, u8)]) -> String {
    let names: Vec<_> = tiles.iter().take(MAX_NAMED).map(|place| format!("{place:?}")).collect();
    match tiles.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

/// A height of a WDL, beside that of the terrain.
struct Corner {
    row: usize,
    column: usize,
    height: i16,
    ground: i16,
}

impl Corner {
    fn difference(&self) -> u16 {
        self.height.abs_diff(self.ground)
    }
}
