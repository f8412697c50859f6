//! The bytes of a map, by the steps under "Writing" on its page.

use std::collections::{BTreeMap, BTreeSet};

use worldcodec::wdl::Expansion;

use super::TILE_CHUNKS;
use super::reading::{Map, Piece, WMO_GROUP};
use super::records::{Id, KINDS, Kind};

pub(super) const LOD_GROUP: [&Id; 4] = [b"MLDD", b"MLDX", b"MLMD", b"MLMX"];

/// `ids`, and the others of their groups.
fn with_groups(ids: Vec<&'static Id>) -> BTreeSet<&'static Id> {
    let groups = [&WMO_GROUP[..], &LOD_GROUP];
    let touched = groups.into_iter().filter(|group| group.iter().any(|id| ids.contains(id)));
    touched.flatten().chain(&ids).copied().collect()
}

impl Map {
    fn goes_last(&self, id: &Id) -> bool {
        self.expansion < Expansion::Wotlk && WMO_GROUP.contains(&id)
    }

    fn rank(&self, id: &Id) -> (bool, Option<usize>) {
        (self.goes_last(id), KINDS.iter().position(|kind| kind.id == id))
    }

    /// Whether the order that was read still has each tile's chunks, and no others.
    pub(super) fn fits_its_order(&self) -> bool {
        let stored = self.order.iter().filter_map(|piece| match *piece {
            Piece::Tile(id, slot) => Some((slot, *id)),
            _ => None,
        });
        let sharers = BTreeSet::from_iter(self.shared.iter().map(|it| it.0));
        let owners = self.tiles.iter().filter(|(slot, _)| !sharers.contains(slot));
        let needed = owners.flat_map(|(&slot, tile)| tile.keys().map(move |&id| (slot, id)));
        BTreeSet::from_iter(stored) == needed.collect()
            && self
                .shared
                .iter()
                .all(|(sharer, owner)| self.tiles.get(sharer) == self.tiles.get(owner))
    }

    /// The once-only chunks that the file lacked, and that an edit has given content.
    fn newly_needed(&self) -> Vec<&'static Id> {
        let is_new = |id| !self.order.contains(&Piece::Once(id));
        let is_needed = |id: &Id, data: &[u8]| match id {
            b"MVER" => self.version() != 18,
            b"MWMO" => self.paths().iter().any(|it| it.1.is_some()),
            _ => !data.is_empty(),
        };
        self.once
            .iter()
            .filter(|(id, data)| is_new(id) && is_needed(id, data))
            .map(|it| *it.0)
            .collect()
    }

    pub(super) fn replayed(mut self) -> Vec<u8> {
        for id in with_groups(self.newly_needed()) {
            let is_later =
                |it: &Piece| matches!(it, Piece::Once(it) if self.rank(it) > self.rank(id));
            if !self.order.contains(&Piece::Once(id)) {
                let place = self.order.iter().position(is_later).unwrap_or(self.order.len());
                self.order.insert(place, Piece::Once(id));
            }
        }
        self.bytes()
    }

    pub(super) fn rebuilt(mut self) -> Vec<u8> {
        let live = |id: &Id| Kind::of(id).filter(|it| it.is_in(self.expansion)).map(|it| it.id);
        let unknown = Vec::from_iter(self.unknown.iter().map(|(id, _)| live(id)));
        let mut once = self.newly_needed();
        once.extend(
            unknown.iter().flatten().filter(|id| !TILE_CHUNKS.contains(id)).chain([&b"MVER"]),
        );
        for piece in &self.order {
            match *piece {
                Piece::Once(id) => once.push(id),
                Piece::Zeros(len) => self.tail += len,
                _ => {}
            }
        }
        let mut once = Vec::from_iter(with_groups(once));
        once.sort_by_key(|id| self.rank(id));

        let is_stray = |id: &Id| {
            let last = self.tiles.values().last();
            TILE_CHUNKS.contains(&id) && last.is_some_and(|tile| !tile.contains_key(id))
        };
        let adoptable = unknown.split(|id| *id == Some(b"MARE")).next().unwrap_or_default();
        let ahead =
            adoptable.iter().rposition(|id| id.is_some_and(is_stray)).map_or(0, |it| it + 1);
        let may_wait = !unknown[..ahead].iter().flatten().any(|id| self.goes_last(id));
        let (last, first): (Vec<_>, Vec<_>) =
            once.iter().partition(|id| may_wait && self.goes_last(id));
        let tiles = self.tiles.iter().flat_map(|(&slot, tile)| {
            TILE_CHUNKS
                .into_iter()
                .filter(|id| tile.contains_key(*id))
                .map(move |id| Piece::Tile(id, slot))
        });
        self.order = (first.into_iter().map(Piece::Once).chain((0..ahead).map(Piece::Unknown)))
            .chain(tiles.chain(last.into_iter().map(Piece::Once)))
            .chain((ahead..unknown.len()).map(Piece::Unknown))
            .collect();
        (self.shared, self.dangling) = Default::default();
        self.bytes()
    }

    fn bytes(&self) -> Vec<u8> {
        let (mut bytes, mut table, version) = (Vec::new(), 0, self.version().to_le_bytes());
        let (mut offsets, mut heights) = (BTreeMap::new(), Vec::new());
        for &piece in &self.order {
            let (id, data): (&Id, &[u8]) = match piece {
                Piece::Once(b"MVER") => (b"MVER", &version),
                Piece::Once(b"MAOF") => (b"MAOF", &[0; 4 * 4096]),
                Piece::Once(id) => (id, self.payload(id)),
                Piece::Tile(id, slot) => (id, &self.tiles[&slot][id]),
                Piece::Unknown(index) => (&self.unknown[index].0, &self.unknown[index].1),
                Piece::Zeros(len) => {
                    bytes.resize(bytes.len() + len, 0);
                    continue;
                }
            };
            match piece {
                Piece::Once(b"MAOF") => table = bytes.len() + 8,
                Piece::Tile(b"MARE", slot) => _ = offsets.insert(slot, bytes.len() as u32),
                _ => {}
            }
            heights.extend((id == b"MARE").then_some(bytes.len() as u32));
            bytes.extend(id.iter().rev().chain(&(data.len() as u32).to_le_bytes()));
            bytes.extend_from_slice(data);
        }
        let shared =
            Vec::from_iter(self.shared.iter().map(|(slot, owner)| (*slot, offsets[owner])));
        let dangling = self
            .dangling
            .iter()
            .map(|&(slot, at)| (slot, if heights.contains(&at) { at + 1 } else { at }));
        for (slot, offset) in offsets.into_iter().chain(shared).chain(dangling) {
            bytes[table + 4 * slot..][..4].copy_from_slice(&offset.to_le_bytes());
        }
        bytes.resize(bytes.len() + self.tail, 0);
        bytes.extend(&self.trailing);
        bytes
    }
}
