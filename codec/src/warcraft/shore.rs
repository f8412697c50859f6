//! Makes tiles agree on the edge that they share, where the sea lifts one of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Adt;
use super::adt::{Point, corners, edge_point};
use crate::wdl::Wdl;

/// What the ADTs say of the edges of the tiles that are made from them.
#[derive(Default)]
pub(super) struct Shore {
    /// The bare terrain of each such tile.
    grounds: BTreeMap<(u8, u8), [[i16; 17]; 17]>,
    /// The edge points of the tiles that take the sea, each with the sea's level if it is there.
    seas: HashMap<Point, Option<i16>>,
}

impl Shore {
    pub(super) fn add(&mut self, place: (u8, u8), adt: &Adt, takes_sea: bool) {
        let mut ground = [[0; 17]; 17];
        for (row, column) in corners() {
            ground[row][column] = adt.ground(row, column);
            if let Some(point) = edge_point(place, row, column).filter(|_| takes_sea) {
                let sea = self.seas.entry(point).or_default();
                *sea = adt.sea(row, column).max(*sea);
            }
        }
        self.grounds.insert(place, ground);
    }

    /// The sea of any tile lifts a point in all that have it. A tile that was kept has the last
    /// word, if its height there is our terrain's or that of a sea above it.
    pub(super) fn join(&self, map: &mut Wdl) {
        let levels: BTreeSet<i16> = self.seas.values().flatten().copied().chain([0]).collect();
        let mut kept = HashMap::<Point, BTreeSet<i16>>::new();
        for (place, tile) in map.tiles().filter(|(place, _)| !self.grounds.contains_key(place)) {
            for (row, column) in corners() {
                if let Some(point) =
                    edge_point(place, row, column).filter(|it| self.seas.contains_key(it))
                {
                    kept.entry(point).or_default().insert(tile.outer[row][column]);
                }
            }
        }
        for (place, tile) in map.tiles_mut() {
            let Some(grounds) = self.grounds.get(&place) else { continue };
            for (row, column) in corners() {
                let Some((point, sea)) =
                    edge_point(place, row, column).and_then(|it| self.seas.get_key_value(&it))
                else {
                    continue;
                };
                let ground = grounds[row][column];
                let lifted = sea.map_or(ground, |sea| sea.max(ground));
                let seas = levels.iter().rev().copied().filter(|&level| level > ground);
                let mut heights = [lifted, ground].into_iter().chain(seas);
                let agreed = kept.get(point).and_then(|kept| heights.find(|it| kept.contains(it)));
                tile.outer[row][column] = agreed.unwrap_or(lifted);
            }
        }
    }
}
