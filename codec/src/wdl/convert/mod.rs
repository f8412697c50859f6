//! Conversion between expansions, one adjacent step at a time.

mod buildings;
mod to_file_ids;
mod to_paths;

use std::fmt;

use super::{Chunk, Expansion, Wdl, WmoPlacement, validate};
use crate::core::plural::counted;
use crate::{Listfile, Result};

/// How to convert.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConvertOptions<'a> {
    listfile: Option<&'a Listfile>,
    drop_unresolved: bool,
}

impl<'a> ConvertOptions<'a> {
    /// No listfile, and a building that cannot be resolved is an error.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns buildings' paths into FileDataIDs and back, at the step between Wod and Legion.
    #[must_use]
    pub fn listfile(self, listfile: impl Into<Option<&'a Listfile>>) -> Self {
        Self { listfile: listfile.into(), ..self }
    }

    /// Drops a building that cannot be resolved, and reports it as a loss.
    #[must_use]
    pub fn drop_unresolved(self, drop_unresolved: bool) -> Self {
        Self { drop_unresolved, ..self }
    }
}

/// A converted map, and what it no longer says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The map, for the target expansion.
    pub map: Wdl,
    /// What was lost, in the order of the steps.
    pub losses: Vec<Loss>,
}

/// Something that one step of a conversion could not carry over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The expansion that the step started from.
    pub from: Expansion,
    /// The adjacent one that it went to.
    pub to: Expansion,
    /// The member, as a path into the JSON form of the map before the step.
    pub path: String,
    /// What was lost, for people to read.
    pub message: String,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}, {}: {}", self.from, self.to, self.path, self.message)
    }
}

impl Wdl {
    /// Converts a copy of the map to another expansion. Whether or not the map is valid, each
    /// change to what it means is among the losses.
    ///
    /// # Errors
    ///
    /// If a building has to cross between Wod and Legion and the listfile does not know it,
    /// unless [`ConvertOptions::drop_unresolved`] is set. An id is never made up.
    ///
    /// ```
    /// use worldcodec::wdl::{ConvertOptions, Expansion, Tile, Wdl};
    ///
    /// let mut tile = Tile::new(Expansion::Wotlk);
    /// tile.holes = Some([1; 16]);
    /// let mut map = Wdl::new(Expansion::Wotlk);
    /// map.insert_tile(30, 30, tile)?;
    ///
    /// let converted = map.convert(Expansion::Vanilla, &ConvertOptions::new())?;
    /// assert_eq!(converted.losses[0].to_string(), "tbc to vanilla, tiles: dropped the MAHO of 1 tile");
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn convert(&self, target: Expansion, options: &ConvertOptions<'_>) -> Result<Conversion> {
        let mut step = Step { map: self.clone(), losses: Vec::new(), to: self.expansion, options };
        while step.to != target {
            let index = step.to as usize;
            step.to = Expansion::ALL[if target > step.to { index + 1 } else { index - 1 }];
            step.take()?;
        }
        Ok(Conversion { map: step.map, losses: step.losses })
    }

    /// For a map of Legion or later that has only MODF: the same buildings in MLMD.
    #[cfg(feature = "storage")]
    pub(crate) fn with_only_lod_wmos(self, options: &ConvertOptions<'_>) -> Result<Conversion> {
        let mut step = Step { to: self.expansion, map: self, losses: Vec::new(), options };
        step.buildings_to_file_ids()?;
        Ok(Conversion { map: step.map, losses: step.losses })
    }
}

/// A map on its way from its expansion `to` an adjacent one.
struct Step<'a> {
    map: Wdl,
    losses: Vec<Loss>,
    to: Expansion,
    options: &'a ConvertOptions<'a>,
}

impl Step<'_> {
    fn take(&mut self) -> Result<()> {
        use Expansion::*;
        let (from, to) = (self.map.expansion, self.to);
        self.rebuild_if_needed();
        match (from, to) {
            (Vanilla, Tbc) => {
                for tile in &mut self.map.tiles.values {
                    tile.holes.get_or_insert_default();
                }
                self.map.spelling.chunks = None;
            }
            (Tbc, Wotlk) => self.map.spelling.chunks = None,
            (Wotlk, Tbc) | (Tbc, Vanilla) => {
                self.drop_list(Chunk::Modf);
                self.drop_paths(self.map.wmo_paths.len());
            }
            (Wod, Mop) => self.clear_wmo_flag(WmoPlacement::USE_LOD),
            (Wod, Legion) => self.buildings_to_file_ids()?,
            (Legion, Wod) => self.buildings_to_paths()?,
            (Shadowlands, Bfa) => self.clear_wmo_flag(WmoPlacement::SETS_FROM_TILE),
            _ => {}
        }
        for chunk in Chunk::ALL.iter().copied().filter(|chunk| !chunk.exists_in(to)) {
            if chunk.is_per_tile() { self.drop_masks(chunk) } else { self.drop_list(chunk) }
        }
        self.drop_awakened_chunks();
        self.map.expansion = to;
        Ok(())
    }

    fn lose(&mut self, path: impl Into<String>, message: String) {
        self.losses.push(Loss {
            from: self.map.expansion,
            to: self.to,
            path: path.into(),
            message,
        });
    }

    /// Older clients assume more about the order, so going down also clears their way.
    fn rebuild_if_needed(&mut self) {
        let (from, to, plan) = (self.map.expansion, self.to, self.map.plan());
        let chunks_differ =
            Chunk::ALL.iter().any(|chunk| chunk.exists_in(from) != chunk.exists_in(to));
        let is_in_the_way = !self.map.unknown_chunks.is_empty()
            || (to < Expansion::Legion && !validate::suits_old_clients(&plan.pieces));
        let lists_move = (from < Expansion::Wotlk) != (to < Expansion::Wotlk);
        if chunks_differ || lists_move || (to < from && is_in_the_way) {
            for (slot, _) in std::mem::take(&mut self.map.spelling.dangling) {
                self.lose("tile_offsets", format!("tile {slot}, whose offset led to no heights"));
            }
            self.map.spelling.forget_order();
        }
    }

    fn drop_list(&mut self, chunk: Chunk) {
        let Some(list) = self.map.list_mut(chunk) else { return };
        if let count @ 1.. = list.count() {
            list.remove_all();
            self.lose(chunk.field(), format!("dropped {} of {chunk}", counted(count, "record")));
        }
    }

    /// Drops MWMO and MWID, and goes over to the target's usual chunks.
    fn drop_paths(&mut self, lost: usize) {
        if lost > 0 {
            self.lose("wmo_paths", format!("dropped {}", counted(lost, "path")));
        }
        self.map.wmo_paths.clear();
        self.map.spelling.paths = Default::default();
        self.map.spelling.unterminated_path.clear();
        self.map.spelling.chunks = None;
    }

    fn drop_masks(&mut self, mask: Chunk) {
        // An absent hole mask reads as zeros, so only one with a hole in it is a loss.
        let take = |tile: &mut super::Tile| match mask {
            Chunk::Maho => tile.holes.take().is_some_and(|holes| holes != [0; 16]),
            Chunk::Maoe => tile.ocean.take().is_some(),
            _ => tile.occlusion.take().is_some(),
        };
        if let count @ 1.. = self.map.tiles.values.iter_mut().map(take).filter(|&lost| lost).count()
        {
            self.lose("tiles", format!("dropped the {mask} of {}", counted(count, "tile")));
        }
    }

    fn clear_wmo_flag(&mut self, flag: u16) {
        let clear = |flags: &mut u16| std::mem::replace(flags, *flags & !flag) & flag != 0;
        let old = self.map.wmo_placements.iter_mut().map(|wmo| clear(&mut wmo.flags));
        let new = self.map.lod_wmos.iter_mut().map(|wmo| clear(&mut wmo.flags));
        let counts = [
            ("wmo_placements", old.filter(|&was| was).count()),
            ("lod_wmos", new.filter(|&was| was).count()),
        ];
        for (list, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            self.lose(list, format!("cleared flag {flag:#x} on {}", counted(count, "building")));
        }
    }

    /// Drops the chunks that the source ignored and the target would read.
    fn drop_awakened_chunks(&mut self) {
        let (from, to) = (self.map.expansion, self.to);
        for (index, chunk) in std::mem::take(&mut self.map.unknown_chunks).into_iter().enumerate() {
            match Chunk::live(chunk.id, to).filter(|live| !live.exists_in(from)) {
                Some(live) => self.lose(
                    format!("unknown_chunks[{index}]"),
                    format!("dropped a {live} that {from} ignores and {to} would read"),
                ),
                None => self.map.unknown_chunks.push(chunk),
            }
        }
    }
}
