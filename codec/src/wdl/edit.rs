//! Getting, inserting and removing tiles, and the ordinal views of them.

use super::tile::Slot;
use super::{Tile, Wdl, encode};
use crate::Result;

impl Wdl {
    /// The tile whose terrain file is `<Name>_<x>_<y>.adt`.
    pub fn tile(&self, x: u8, y: u8) -> Option<&Tile> {
        self.tiles.get(Slot::new(x, y).ok()?)
    }

    /// A tile, to change. The file keeps its layout unless a mask is added or removed, or the
    /// change parts two tiles that shared their bytes.
    pub fn tile_mut(&mut self, x: u8, y: u8) -> Option<&mut Tile> {
        let index = self.tiles.position(Slot::new(x, y).ok()?)?;
        Some(&mut self.tiles.values[index])
    }

    /// Puts a tile at (x, y), and returns the one that it replaces. Adding a tile makes the next
    /// write rebuild the file in canonical order.
    ///
    /// # Errors
    ///
    /// If x or y is over 63, or the tile has a mask that the expansion lacks.
    ///
    /// ```
    /// use worldcodec::wdl::{Expansion, Tile, Wdl};
    ///
    /// let mut map = Wdl::new(Expansion::Vanilla);
    /// let error = map.insert_tile(0, 0, Tile::new(Expansion::Tbc)).unwrap_err();
    /// assert_eq!(error.to_string(), "holes: vanilla has no MAHO");
    /// ```
    pub fn insert_tile(&mut self, x: u8, y: u8, tile: Tile) -> Result<Option<Tile>> {
        let slot = Slot::new(x, y)?;
        tile.check_fits(self.expansion)?;
        let replaced = self.tiles.insert(slot, tile);
        if replaced.is_none() {
            self.spelling.forget_order();
            self.spelling.dangling.retain(|&(damaged, _)| damaged != slot);
        }
        Ok(replaced)
    }

    /// Takes a tile out, with its masks. The next write rebuilds the file in canonical order.
    pub fn remove_tile(&mut self, x: u8, y: u8) -> Option<Tile> {
        let removed = self.tiles.remove(Slot::new(x, y).ok()?)?;
        self.spelling.forget_order();
        Some(removed)
    }

    /// The (x, y) of each slot whose offset led to no heights when the file was read.
    ///
    /// A file that is rebuilt has no trace of these, and would pass for whole. So after an edit that
    /// needs a rebuild, [`encode`](Self::encode) fails until the losses are
    /// [accepted](Self::accept_losses).
    pub fn damaged_tiles(&self) -> impl ExactSizeIterator<Item = (u8, u8)> {
        self.spelling.dangling.iter().map(|(slot, _)| slot.xy())
    }

    /// Gives up the [damaged tiles](Self::damaged_tiles) if the next write has no place for them,
    /// and returns those that it gave up.
    pub fn accept_losses(&mut self) -> Vec<(u8, u8)> {
        if self.spelling.dangling.is_empty() || !self.plan().dangling.is_empty() {
            return Vec::new();
        }
        self.spelling.dangling.drain(..).map(|(slot, _)| slot.xy()).collect()
    }

    /// Every tile with its (x, y), in row-major slot order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = ((u8, u8), &Tile)> {
        self.tiles.iter().map(|(slot, tile)| (slot.xy(), tile))
    }

    /// Every tile with its (x, y), to change.
    pub fn tiles_mut(&mut self) -> impl ExactSizeIterator<Item = ((u8, u8), &mut Tile)> {
        self.tiles.slots.iter().map(|slot| slot.xy()).zip(&mut self.tiles.values)
    }

    /// MAOF as [`encode`](Self::encode) writes it: for each of the 4096 slots, `y * 64 + x`, the
    /// file offset of its MARE header, or 0. It fails where `encode` does.
    pub fn tile_offsets(&self) -> Result<Vec<u32>> {
        encode::file(self).map(|written| written.tile_offsets)
    }

    /// The outer and inner heights of each tile, in slot order.
    pub fn heightmaps(
        &self,
    ) -> impl ExactSizeIterator<Item = (&[[i16; 17]; 17], &[[i16; 16]; 16])> {
        self.tiles.values.iter().map(|tile| (&tile.outer, &tile.inner))
    }

    /// The hole masks in slot order: in a valid map, one for each heightmap or none at all.
    pub fn hole_masks(&self) -> impl Iterator<Item = &[u16; 16]> {
        self.tiles.values.iter().filter_map(|tile| tile.holes.as_ref())
    }

    /// The ocean masks in slot order, each with the position of its tile among the heightmaps.
    pub fn ocean_masks(&self) -> impl Iterator<Item = (usize, &[u8; 32])> {
        let tiles = self.tiles.values.iter().enumerate();
        tiles.filter_map(|(position, tile)| Some((position, tile.ocean.as_ref()?)))
    }
}

/// For building a map from its terrain.
#[cfg(feature = "storage")]
impl Wdl {
    pub(crate) fn tile_in(&self, slot: Slot) -> Option<&Tile> {
        self.tiles.get(slot)
    }

    pub(crate) fn forget_order(&mut self) {
        self.spelling.forget_order();
    }

    pub(crate) fn forget_path_block(&mut self) {
        self.spelling.paths = Default::default();
    }
}
