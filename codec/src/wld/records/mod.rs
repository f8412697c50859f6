//! The fragments' records. Each says what its layout rests on: a count of real instances, a lone
//! sample, or the project that a field is taken from.

mod actor;
mod animation;
mod instance;
mod light;
mod material;
mod mesh;
mod sprite;
mod volume;
mod zone;

pub use actor::*;
pub use animation::*;
pub use instance::*;
pub use light::*;
pub use material::*;
pub use mesh::*;
pub use sprite::*;
pub use volume::*;
pub use zone::*;

/// What every file of records needs.
mod prelude {
    pub(super) use worldcodec_derive::record;

    pub(super) use crate::wld::target::*;
    pub(super) use crate::wld::*;
    pub(super) use crate::{Bounds, Name, Vec3};
}
