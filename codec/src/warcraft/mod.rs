//! A map's files together, wherever they are kept, and building its WDL from them.

mod build;
mod folder;
mod names;
mod place;
mod shore;

pub use build::{BuildOptions, Built};
pub use folder::MapFolder;
pub(crate) use names::{map_of_file, tile_of_adt};

use crate::wdl::terrain::{Adt, Building, Wdt, adt};
