//! The WDT: which tiles a map has.

use super::chunks_of;
use crate::core::error::{Result, error};
use crate::wdl::tile::Slot;

/// In MPHD.
const ONE_BUILDING: u32 = 0x1;
const WDL_ID_OFFSET: usize = 24;
/// In MAIN, whose entries are this word of flags and another.
const TILE_EXISTS: u32 = 0x1;
const ENTRY_LEN: usize = 8;
/// In MAID, whose entries are the ids of a tile's eight files.
const IDS_LEN: usize = 32;

/// A map's `<Name>.wdt`, which says what tiles it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wdt {
    slots: Vec<Slot>,
    is_one_building: bool,
    /// For each slot, the first two ids of MAID. Empty before 8.1.
    file_ids: Vec<[u32; 2]>,
    /// The FileDataID of the map's WDL, from 8.1 on. Before that the word is unused.
    pub(crate) wdl_id: Option<u32>,
}

impl Wdt {
    /// Reads MPHD, MAIN and MAID.
    ///
    /// # Errors
    ///
    /// If the file is cut short, or has no whole MAIN, as `<Name>_lgt.wdt` has not.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (mut flags, mut wdl_id, mut table, mut file_ids) = (None, None, None, Vec::new());
        for chunk in chunks_of(bytes, "a WDT file")? {
            let chunk = chunk?;
            match &chunk.id {
                b"MPHD" => {
                    flags.get_or_insert(chunk.get::<u32>(0)?);
                    wdl_id = wdl_id.or(chunk.get::<u32>(WDL_ID_OFFSET).ok().filter(|&id| id != 0));
                }
                b"MAIN" => _ = table.get_or_insert(chunk),
                b"MAID" => {
                    let ids = Slot::all().map(|slot| chunk.get(slot.index() * IDS_LEN));
                    file_ids = ids.collect::<Result<_>>()?;
                }
                _ => {}
            }
        }
        let table = table.ok_or_else(|| {
            error!(Malformed, "the file ends without a MAIN chunk, so it is cut short or not a WDT")
                .at(bytes.len())
        })?;
        let (size, expected) = (table.payload.len(), Slot::COUNT * ENTRY_LEN);
        if size != expected {
            return Err(table.malformed(format_args!("has a size of {size}, not {expected}")));
        }
        let exists = |slot: &Slot| {
            table.get(slot.index() * ENTRY_LEN).is_ok_and(|flags: u32| flags & TILE_EXISTS != 0)
        };
        let is_one_building = flags.is_some_and(|flags| flags & ONE_BUILDING != 0);
        Ok(Self { slots: Slot::all().filter(exists).collect(), is_one_building, file_ids, wdl_id })
    }

    /// The (x, y) of each tile, in row-major slot order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (u8, u8)> {
        self.slots.iter().map(|slot| slot.xy())
    }

    /// Whether it has the tile whose terrain file is `<Name>_<x>_<y>.adt`.
    pub fn has_tile(&self, x: u8, y: u8) -> bool {
        Slot::new(x, y).is_ok_and(|slot| self.has_slot(slot))
    }

    /// The FileDataIDs of a tile's ADT and of its `_obj0.adt`, which from 8.1 on the WDT gives.
    pub fn file_ids(&self, x: u8, y: u8) -> [Option<u32>; 2] {
        let ids = Slot::new(x, y).ok().and_then(|slot| self.file_ids.get(slot.index()));
        ids.copied().unwrap_or_default().map(|id| Some(id).filter(|&id| id != 0))
    }

    pub(crate) fn has_slot(&self, slot: Slot) -> bool {
        self.slots.binary_search(&slot).is_ok()
    }

    /// Whether the map is one building, and has no terrain whatever its tiles are.
    pub fn is_one_building(&self) -> bool {
        self.is_one_building
    }
}
