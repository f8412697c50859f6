//! A map's WDT and ADTs, as far as its WDL depends on them. They are only read.
//!
//! | To | Use |
//! |---|---|
//! | Make or renew a WDL from a map's folder | `MapFolder::build`, with the feature `storage` |
//! | Make one tile | [`Adt::tile`] |
//! | Hold a WDL against its terrain | [`Wdl::validate_tiles`](super::Wdl::validate_tiles), [`Wdl::validate_terrain`](super::Wdl::validate_terrain) |
//!
//! The layouts were checked on real maps for 3.3.5. Split tiles, high-resolution holes and the
//! liquid flags of older maps rest on wowlib alone.

pub(crate) mod adt;
mod buildings;
mod compare;
mod liquid;
mod wdt;

pub use adt::Adt;
pub use buildings::Building;
pub use wdt::Wdt;

use super::Chunk;
use super::framing::{RawChunk, chunks};
use crate::Result;
use crate::lookalikes::not_a;
#[cfg(feature = "storage")]
pub use crate::warcraft::{BuildOptions, Built, MapFolder};

/// The chunks of a file, which has to be `what` and so start with MVER.
fn chunks_of<'a>(
    bytes: &'a [u8],
    what: &str,
) -> Result<impl Iterator<Item = Result<RawChunk<'a>>> + use<'a>> {
    if !bytes.starts_with(&Chunk::Mver.header(4)) {
        return Err(not_a(what, bytes));
    }
    Ok(chunks(bytes, 0))
}
