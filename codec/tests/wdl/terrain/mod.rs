//! A map's WDT and ADTs: reading them, holding a WDL against them, and building one from them.

mod build;
mod compare;
#[path = "../../common/land.rs"]
pub mod land;
mod read;

use worldcodec::wdl::terrain::Adt;

/// The types of liquid in real files.
const OCEAN: u16 = 2;
const RIVER: u16 = 5;

fn adt(land: &land::Land) -> Adt {
    Adt::decode(&land.bytes()).unwrap()
}
