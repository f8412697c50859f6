//! The sections' records. Each says what its layout rests on: the one real scene, or the
//! implementations zzio, zanzarah-tools and the documentation zzdocs.

mod effect;
mod lists;
mod model;
mod settings;
mod trigger;
mod waypoint;

pub use effect::*;
pub use lists::*;
pub use model::*;
pub use settings::*;
pub use trigger::*;
pub use waypoint::*;

/// What every file of records needs.
mod prelude {
    pub(super) use worldcodec_derive::record;

    pub(super) use crate::core::open_enum::open_enum;
    pub(super) use crate::scn::{Bool8, Bool32};
    pub(super) use crate::{Text, Vec3};
}
