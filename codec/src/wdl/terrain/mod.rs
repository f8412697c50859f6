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

mod adt;
#[cfg(feature = "storage")]
mod build;
mod buildings;
mod compare;
#[cfg(feature = "storage")]
mod folder;
mod framing;
mod liquid;
#[cfg(feature = "storage")]
mod names;
#[cfg(feature = "storage")]
mod place;
#[cfg(feature = "storage")]
mod shore;
mod wdt;

pub use adt::Adt;
#[cfg(feature = "storage")]
pub use build::{BuildOptions, Built};
pub use buildings::Building;
#[cfg(feature = "storage")]
pub use folder::MapFolder;
#[cfg(feature = "storage")]
pub(crate) use names::{map_of_file, tile_of_adt};
pub use wdt::Wdt;
