//! How a file was spelt, and the plan for writing it: the recorded order while that still says
//! what the map means, and the canonical order once it does not.

use std::sync::Arc;

use super::chunk::{Chunk, ChunkSet};
use super::tile::Slot;
use super::{Expansion, VERSION, Wdl};
use crate::core::pool::Pool;

pub(super) const HEADER_LEN: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Spelling {
    /// The once-only chunks that the file had, empty or not. `None` is the era's usual shape.
    pub(super) chunks: Option<ChunkSet>,
    /// The chunks in file order. Empty once that order is given up.
    pub(super) order: Vec<Piece>,
    /// Slots that point at another slot's tile, each with that owner, in slot order.
    pub(super) shared: Vec<(Slot, Slot)>,
    /// Slots whose offset is not that of a MARE header.
    pub(super) dangling: Vec<(Slot, u32)>,
    /// MWMO's whole strings, and whatever followed the last of them.
    pub(super) paths: Arc<Pool>,
    pub(super) unterminated_path: Vec<u8>,
    /// How many zeros the file ends in, ahead of `trailing`.
    pub(super) zero_tail: u32,
    /// The last bytes, too few for a chunk header.
    pub(super) trailing: Vec<u8>,
}

/// One chunk's place in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Single(Chunk),
    Tile(Chunk, Slot),
    /// The next of `unknown_chunks`.
    Unknown,
    /// This many chunk headers of zeros.
    Zeros(u32),
}

impl Spelling {
    pub(super) fn forget_order(&mut self) {
        // Runs of zeros have no place in the canonical order, so they join the tail.
        self.zero_tail = self.zero_tail.saturating_add(self.inner_zeros());
        self.order.clear();
        self.shared.clear();
    }

    pub(super) fn inner_zeros(&self) -> u32 {
        self.order.iter().fold(0, |sum, piece| match piece {
            Piece::Zeros(headers) => sum.saturating_add(headers.saturating_mul(HEADER_LEN as u32)),
            _ => sum,
        })
    }

    pub(super) fn shares(&self, slot: Slot) -> bool {
        self.shared.binary_search_by_key(&slot, |&(sharer, _)| sharer).is_ok()
    }
}

/// What a write will produce.
pub(super) struct Plan<'a> {
    pub(super) pieces: Vec<Piece>,
    pub(super) shared: &'a [(Slot, Slot)],
    pub(super) dangling: &'a [(Slot, u32)],
    pub(super) zero_tail: u32,
}

impl Wdl {
    pub(super) fn plan(&self) -> Plan<'_> {
        let Spelling { shared, dangling, zero_tail, .. } = &self.spelling;
        match self.replayed() {
            Some(pieces) => Plan { pieces, shared, dangling, zero_tail: *zero_tail },
            None => {
                let zero_tail = zero_tail.saturating_add(self.spelling.inner_zeros());
                Plan { pieces: self.rebuilt(), shared: &[], dangling: &[], zero_tail }
            }
        }
    }

    /// Whether the map's meaning would be lost without the once-only `chunk`.
    fn needs(&self, chunk: Chunk) -> bool {
        match chunk {
            Chunk::Mver => self.version != VERSION,
            Chunk::Mwmo => self.wmo_paths.iter().any(|path| path.as_bytes().is_some()),
            Chunk::Mwid => !self.wmo_paths.is_empty(),
            Chunk::Maof => true,
            _ => self.list(chunk).is_some_and(|list| list.count() > 0),
        }
    }

    /// The recorded order, with each newly needed chunk and its partners at their canonical places.
    pub(super) fn replayed(&self) -> Option<Vec<Piece>> {
        let recorded = &self.spelling.order;
        // Most maps still fit the order that they were read in.
        if let Some(singles) = self.singles_if_read_back_from(recorded)
            && self.missing_from(singles).next().is_none()
        {
            return Some(recorded.clone());
        }
        let singles: ChunkSet = recorded.iter().filter_map(Piece::single).collect();
        if !singles.contains(Chunk::Maof) {
            return None;
        }
        let mut pieces = recorded.clone();
        let added = with_partners(self.missing_from(singles).collect());
        for chunk in added.iter().filter(|&chunk| !singles.contains(chunk)) {
            let is_later =
                |piece: &Piece| piece.single().is_some_and(|it| self.rank(it) > self.rank(chunk));
            pieces.insert(
                pieces.iter().position(is_later).unwrap_or(pieces.len()),
                Piece::Single(chunk),
            );
        }
        self.singles_if_read_back_from(&pieces).map(|_| pieces)
    }

    /// Clients before Wotlk take whatever follows MVER for MAOF, so there the lists go last.
    fn goes_last(&self, chunk: Chunk) -> bool {
        self.expansion < Expansion::Wotlk && Chunk::WMO_GROUP.contains(&chunk)
    }

    fn rank(&self, chunk: Chunk) -> (bool, Chunk) {
        (self.goes_last(chunk), chunk)
    }

    fn missing_from(&self, singles: ChunkSet) -> impl Iterator<Item = Chunk> {
        Chunk::singles().filter(move |&chunk| !singles.contains(chunk) && self.needs(chunk))
    }

    /// The once-only chunks among `pieces`, if a reader would find exactly this map in them. A
    /// layout can come from JSON, so nothing about it is taken on trust.
    fn singles_if_read_back_from(&self, mut pieces: &[Piece]) -> Option<ChunkSet> {
        // In MAOF, an offset of 0 means no tile.
        if matches!(pieces.first(), Some(Piece::Tile(..))) {
            return None;
        }
        let mut singles = ChunkSet::default();
        let mut written = vec![false; self.tiles.slots.len()];
        let (mut unknown, mut position) = (self.unknown_chunks.iter(), self.tiles.cursor());
        // The tile that a mask would belong to here, with the masks that it has and has had so far.
        let mut open: Option<(Slot, ChunkSet, ChunkSet)> = None;
        let is_complete =
            |open: Option<(Slot, _, _)>| open.is_none_or(|(_, all, seen)| all == seen);
        while let Some(&piece) = pieces.split_off_first() {
            let follows = match piece {
                Piece::Tile(Chunk::Mare, slot) => {
                    let (index, mut seen) = (position(slot)?, ChunkSet::default());
                    // The usual next chunk, without another turn of the loop.
                    if let [Piece::Tile(Chunk::Maho, owner), rest @ ..] = pieces
                        && *owner == slot
                    {
                        (seen, pieces) = (seen.with(Chunk::Maho, true), rest);
                    }
                    let next = (slot, self.tiles.values[index].mask_set(), seen);
                    is_complete(open.replace(next)) && !std::mem::replace(&mut written[index], true)
                }
                Piece::Tile(mask, slot) => open
                    .as_mut()
                    .is_some_and(|(owner, _, seen)| *owner == slot && seen.insert(mask)),
                Piece::Single(chunk) => chunk.exists_in(self.expansion) && singles.insert(chunk),
                Piece::Unknown => match Chunk::live(unknown.next()?.id, self.expansion) {
                    None => true,
                    Some(Chunk::Mare) => is_complete(open.take()),
                    Some(mask) if mask.is_per_tile() => {
                        open.is_none_or(|(.., seen)| seen.contains(mask))
                    }
                    Some(single) => singles.contains(single),
                },
                Piece::Zeros(_) => true,
            };
            if !follows {
                return None;
            }
        }
        let owners = written.clone();
        let still_shared = self.spelling.shared.iter().all(|&(sharer, owner)| {
            self.tiles.position(sharer).zip(self.tiles.position(owner)).is_some_and(
                |(sharer, owner)| {
                    let is_equal = self.tiles.values[sharer].is_same_as(&self.tiles.values[owner]);
                    is_equal && owners[owner] && !std::mem::replace(&mut written[sharer], true)
                },
            )
        });
        let has_all = is_complete(open) && unknown.len() == 0 && !written.contains(&false);
        (has_all && still_shared).then_some(singles)
    }

    /// The canonical order: the once-only chunks, each tile's chunks, then the unknown ones.
    pub(super) fn rebuilt(&self) -> Vec<Piece> {
        let live = |index: usize| Chunk::live(self.unknown_chunks[index].id, self.expansion);
        let kept = self.spelling.chunks.unwrap_or_else(|| usual_shape(self.expansion));
        // A repeated chunk stays a repeat only if the first copy is written too.
        let repeated: ChunkSet = (0..self.unknown_chunks.len()).filter_map(live).collect();
        let is_written = |&chunk: &Chunk| {
            let is_wanted = kept.contains(chunk) || repeated.contains(chunk) || self.needs(chunk);
            chunk == Chunk::Mver || (is_wanted && chunk.exists_in(self.expansion))
        };
        let singles = with_partners(Chunk::singles().filter(is_written).collect());

        // A stray mask after the last tile would become that tile's, so it goes ahead of them all.
        let last_masks = self.tiles.values.last().map(|tile| tile.mask_set());
        let ahead = (0..self.unknown_chunks.len())
            .map(live)
            .take_while(|&chunk| chunk != Some(Chunk::Mare))
            .zip(1..)
            .filter_map(|(chunk, count)| Some((chunk?, last_masks?, count)))
            .filter(|(chunk, masks, _)| chunk.is_per_tile() && !masks.contains(*chunk))
            .last()
            .map_or(0, |(.., count)| count);

        let (last, first): (Vec<_>, Vec<_>) = singles.iter().partition(|&it| self.goes_last(it));
        let mut pieces: Vec<_> = first.into_iter().map(Piece::Single).collect();
        // A repeated list among the unknown chunks ahead would be taken for the first.
        let is_repeated = (0..ahead).filter_map(live).any(|chunk| self.goes_last(chunk));
        let mut last = last.into_iter().map(Piece::Single);
        pieces.extend(last.by_ref().take(if is_repeated { 3 } else { 0 }));
        pieces.extend(std::iter::repeat_n(Piece::Unknown, ahead));
        for (slot, tile) in self.tiles.iter() {
            pieces.push(Piece::Tile(Chunk::Mare, slot));
            pieces.extend(tile.masks().map(|mask| Piece::Tile(mask, slot)));
        }
        pieces.extend(last);
        pieces.extend(std::iter::repeat_n(Piece::Unknown, self.unknown_chunks.len() - ahead));
        pieces
    }
}

impl Piece {
    pub(super) fn single(&self) -> Option<Chunk> {
        match *self {
            Self::Single(chunk) => Some(chunk),
            _ => None,
        }
    }
}

/// The chunks that files of an era have even when they are empty.
fn usual_shape(expansion: Expansion) -> ChunkSet {
    match expansion {
        Expansion::Vanilla | Expansion::Tbc => ChunkSet::default(),
        _ if expansion < Expansion::Legion => Chunk::WMO_GROUP.into_iter().collect(),
        _ => Chunk::LOD_GROUP.into_iter().collect(),
    }
}

fn with_partners(chunks: ChunkSet) -> ChunkSet {
    let groups = [&Chunk::WMO_GROUP[..], &Chunk::LOD_GROUP];
    let touched =
        groups.into_iter().filter(|group| group.iter().any(|&chunk| chunks.contains(chunk)));
    touched.flatten().copied().chain(chunks.iter()).collect()
}
