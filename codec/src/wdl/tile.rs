//! A tile, and the sparse 64 by 64 grid of them.

use std::fmt;
use std::sync::Arc;

use worldcodec_derive::Tree;

use super::Expansion;
use super::chunk::{Chunk, ChunkSet};
use crate::core::error::{Result, error};
use crate::core::plain::Plain;

/// One square of terrain, 533⅓ yards across, of 16 by 16 cells.
///
/// Rows run from north to south and columns from west to east. Heights are whole yards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Tree)]
#[non_exhaustive]
pub struct Tile {
    /// MARE: the heights at the cells' corners, by row. Neighbours repeat their shared edge.
    pub outer: [[i16; 17]; 17],
    /// MARE: the heights at the cells' centres, by row.
    pub inner: [[i16; 16]; 16],
    /// MAHO: a word for each row and a bit for each column. A set bit is a hole.
    /// Every tile of a map has this or none does.
    pub holes: Option<[u16; 16]>,
    /// MAOE: all `0xFF` is ocean everywhere. See [`is_ocean`](Self::is_ocean).
    pub ocean: Option<[u8; 32]>,
    /// MAOC: said to be an occlusion mesh. Kept as an even number of bytes.
    pub occlusion: Option<Arc<[u8]>>,
}

impl Tile {
    pub(super) const OUTER_LEN: usize = <[[i16; 17]; 17]>::SIZE;
    pub(super) const INNER_LEN: usize = <[[i16; 16]; 16]>::SIZE;
    pub(super) const HEIGHTS_LEN: usize = Self::OUTER_LEN + Self::INNER_LEN;
    pub(super) const MASK_LEN: usize = 32;

    /// A flat tile without holes, with an empty hole mask if `expansion` has such masks.
    pub fn new(expansion: Expansion) -> Self {
        Self { holes: Chunk::Maho.exists_in(expansion).then_some([0; 16]), ..Self::default() }
    }

    /// Whether a cell is a hole. A cell outside the tile is not.
    pub fn is_hole(&self, row: usize, column: usize) -> bool {
        let word = self.holes.as_ref().and_then(|holes| holes.get(row));
        column < 16 && word.is_some_and(|word| word >> column & 1 == 1)
    }

    /// Whether a cell is ocean. The bit order, that of the holes, rests on MapUpconverter alone.
    pub fn is_ocean(&self, row: usize, column: usize) -> bool {
        let is_set = |ocean: [u8; 32]| ocean[row * 2 + column / 8] >> (column % 8) & 1 == 1;
        row < 16 && column < 16 && self.ocean.is_some_and(is_set)
    }

    /// As `==`, but thousands of slots that share a huge mesh do not each compare its bytes.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (&self.occlusion, &other.occlusion) {
            (Some(ours), Some(theirs)) if Arc::ptr_eq(ours, theirs) => {
                let fixed = |tile: &Self| (tile.outer, tile.inner, tile.holes, tile.ocean);
                fixed(self) == fixed(other)
            }
            _ => self == other,
        }
    }

    /// The size of this tile's `chunk`, if it has one.
    pub(super) fn payload_len(&self, chunk: Chunk) -> Option<usize> {
        match chunk {
            Chunk::Maoc => self.occlusion.as_ref().map(|mesh| mesh.len()),
            Chunk::Maoe => self.ocean.map(|_| Self::MASK_LEN),
            Chunk::Maho => self.holes.map(|_| Self::MASK_LEN),
            _ => Some(Self::HEIGHTS_LEN),
        }
    }

    pub(super) fn masks(&self) -> impl Iterator<Item = Chunk> {
        Chunk::MASKS.into_iter().filter(|&mask| self.payload_len(mask).is_some())
    }

    #[inline]
    pub(super) fn mask_set(&self) -> ChunkSet {
        ChunkSet::default()
            .with(Chunk::Maoc, self.occlusion.is_some())
            .with(Chunk::Maoe, self.ocean.is_some())
            .with(Chunk::Maho, self.holes.is_some())
    }

    /// Fails if a file of `expansion` has no way to hold this tile.
    pub(super) fn check_fits(&self, expansion: Expansion) -> Result<()> {
        if let Some(mask) = self.masks().find(|mask| !mask.exists_in(expansion)) {
            return Err(mask.missing_in(expansion));
        }
        if self.payload_len(Chunk::Maoc).is_some_and(|len| len % 2 == 1) {
            return Err(error!(Unencodable, "has an odd number of bytes").within("occlusion"));
        }
        Ok(())
    }
}

/// An index into MAOF: `y * 64 + x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u16);

impl Slot {
    pub(super) const COUNT: usize = 4096;

    pub(crate) fn new(x: u8, y: u8) -> Result<Self> {
        if x >= 64 || y >= 64 {
            return Err(error!(
                InvalidArgument,
                "({x}, {y}) is off the map; x and y run from 0 to 63"
            ));
        }
        Ok(Self(u16::from(y) * 64 + u16::from(x)))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn xy(self) -> (u8, u8) {
        ((self.0 % 64) as u8, (self.0 / 64) as u8)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.xy())
    }
}

/// The tiles in slot order. The slots stand apart so that a search stays in a few cache lines.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles {
    pub(super) slots: Vec<Slot>,
    pub(super) values: Vec<Tile>,
}

impl Tiles {
    /// The tile's place in slot order, which is its index in the JSON form.
    pub(super) fn position(&self, slot: Slot) -> Option<usize> {
        self.slots.binary_search(&slot).ok()
    }

    /// A search for callers that mostly ask in slot order, and so mostly need none.
    pub(super) fn cursor(&self) -> impl FnMut(Slot) -> Option<usize> {
        let mut next = 0;
        move |slot| {
            let found =
                if self.slots.get(next) == Some(&slot) { next } else { self.position(slot)? };
            next = found + 1;
            Some(found)
        }
    }

    pub(super) fn get(&self, slot: Slot) -> Option<&Tile> {
        self.position(slot).map(|index| &self.values[index])
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (Slot, &Tile)> {
        self.slots.iter().copied().zip(&self.values)
    }

    pub(super) fn insert(&mut self, slot: Slot, tile: Tile) -> Option<Tile> {
        match self.slots.binary_search(&slot) {
            Ok(index) => Some(std::mem::replace(&mut self.values[index], tile)),
            Err(index) => {
                self.slots.insert(index, slot);
                self.values.insert(index, tile);
                None
            }
        }
    }

    pub(super) fn remove(&mut self, slot: Slot) -> Option<Tile> {
        let index = self.position(slot)?;
        self.slots.remove(index);
        Some(self.values.remove(index))
    }

    /// Restores slot order after tiles were pushed in another.
    pub(super) fn sort(&mut self) {
        if !self.slots.is_sorted() {
            let mut pairs: Vec<_> = self.slots.drain(..).zip(self.values.drain(..)).collect();
            pairs.sort_by_cached_key(|(slot, _)| *slot);
            (self.slots, self.values) = pairs.into_iter().unzip();
        }
    }
}
