//! The buildings that an ADT places.

use super::{RawChunk, chunks_of};
use crate::core::plain::Plain;
use crate::core::pool::Pool;
use crate::wdl::WmoPlacement;
use crate::{Bounds, Name, Result};

/// A building of the full terrain. One that spans several tiles is in each, with one `unique_id`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Building {
    /// Its record in MODF.
    pub placement: WmoPlacement,
    /// Its path. `None` if the record's `name_id` is a FileDataID.
    pub path: Option<Name>,
}

impl Building {
    /// Reads the buildings of a `<Name>_<x>_<y>.adt`, or from Cataclysm on of its `_obj0.adt`.
    ///
    /// # Errors
    ///
    /// If the file is cut short, or a building's `name_id` leads to no path.
    pub fn decode_all(bytes: &[u8]) -> Result<Vec<Self>> {
        Self::decode_list(bytes).map(Option::unwrap_or_default)
    }

    /// `None` if the file has no MODF, as the root of a split tile has not.
    pub(crate) fn decode_list(bytes: &[u8]) -> Result<Option<Vec<Self>>> {
        let mut found = [None; 3];
        for chunk in chunks_of(bytes, "an ADT file")? {
            let chunk = chunk?;
            if let Some(index) = [b"MWMO", b"MWID", b"MODF"].iter().position(|id| **id == chunk.id)
            {
                found[index].get_or_insert(chunk);
            }
        }
        if found[2].is_none() {
            return Ok(None);
        }
        let [paths, offsets, placements] = found.map(Option::<RawChunk<'_>>::unwrap_or_default);
        let (paths, _) = Pool::from_block(paths.payload.to_vec());
        let path_of = |name_id: u32| {
            let offset: u32 = offsets.get((name_id as usize).checked_mul(u32::SIZE)?).ok()?;
            paths.resolves(offset).then(|| Name::resolve(Some(&paths), offset, offset.into()))
        };
        let building = |start| {
            let placement: WmoPlacement = placements.get(start)?;
            let WmoPlacement { name_id, unique_id, flags, .. } = placement;
            let pathless = || {
                placements.malformed(format_args!(
                    "has name_id {name_id} for unique_id {unique_id}, which names no path"
                ))
            };
            let has_path = flags & WmoPlacement::HAS_FILE_ID == 0;
            let path = has_path.then(|| path_of(name_id).ok_or_else(pathless)).transpose()?;
            Ok(Self { placement, path })
        };
        (0..placements.payload.len())
            .step_by(WmoPlacement::SIZE)
            .map(building)
            .collect::<Result<_>>()
            .map(Some)
    }

    /// The longest edge of its box, in yards.
    pub fn size(&self) -> f32 {
        let Bounds { min, max } = self.placement.extents;
        min.iter().zip(max).map(|(min, max)| max - min).fold(0.0, f32::max)
    }
}
