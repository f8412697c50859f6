//! What covers a cell of an ADT.

use super::RawChunk;
use super::adt::Height;
use crate::Result;

/// In a cell's flags, for the MCLQ of maps before 3.3.5.
const OLD_OCEAN: u32 = 0x8;
const OLD_LIQUIDS: u32 = 0x4 | OLD_OCEAN | 0x10 | 0x20;

/// MH2O starts with an offset, a count and a third word for each cell.
const ENTRY_LEN: usize = 12;
/// A layer starts with its type, another `u16`, and its lowest and highest level.
const LAYER_LEN: usize = 24;
const LEVELS: usize = 4;
/// The type of every layer that lifts a height in Blizzard's Gilneas.
const OCEAN: u16 = 2;
/// Cells may share their layers, so nothing else bounds the work. Real cells have one or two.
const MAX_LAYERS: u32 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Liquid {
    /// The level of the sea.
    pub(crate) sea: Option<i16>,
    /// The lowest and the highest level of any surface.
    levels: Option<(i16, i16)>,
}

impl Liquid {
    pub(super) fn may_stand_at(&self, level: i16) -> bool {
        self.levels.is_some_and(|(lowest, highest)| (lowest..=highest).contains(&level))
    }

    fn add(&mut self, lowest: Height, highest: Height, is_sea: bool) {
        self.sea = self.sea.max(is_sea.then_some(lowest.truncated));
        let (lowest, highest) =
            (lowest.truncated.min(lowest.rounded), highest.truncated.max(highest.rounded));
        let (low, high) = self.levels.unwrap_or((lowest, lowest));
        self.levels = Some((low.min(lowest), high.max(highest)));
    }
}

/// MCLQ itself is not read, so an ocean is taken to lie at 0, and any other liquid at any level.
pub(super) fn of_flags(flags: u32) -> Liquid {
    let levels = match flags & OLD_LIQUIDS {
        0 => None,
        OLD_OCEAN => Some((0, 0)),
        _ => Some((i16::MIN, i16::MAX)),
    };
    Liquid { sea: (flags & OLD_OCEAN != 0).then_some(0), levels }
}

/// The layers that MH2O has for the cell with this index.
pub(super) fn of_cell(chunk: &RawChunk<'_>, index: usize) -> Result<Liquid> {
    let [offset, count] = chunk.get::<[u32; 2]>(index * ENTRY_LEN)?;
    if count > MAX_LAYERS {
        let how = format_args!("gives a cell {count} layers, but the limit is {MAX_LAYERS}");
        return Err(chunk.malformed(how));
    }
    let mut liquid = Liquid::default();
    for layer in 0..count as usize {
        let start = (offset as usize).saturating_add(layer * LAYER_LEN);
        let kind: u16 = chunk.get(start)?;
        let levels: [f32; 2] = chunk.get(start + LEVELS)?;
        if let [Some(lowest), Some(highest)] = levels.map(Height::of) {
            // Later expansions have more types of ocean than any source lists.
            liquid.add(lowest, highest, kind == OCEAN || levels == [0.0; 2]);
        }
    }
    Ok(liquid)
}
