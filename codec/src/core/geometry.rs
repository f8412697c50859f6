//! Geometry that more than one format has.

use worldcodec_derive::record;

/// A point or direction. Each format says which axis is up.
pub type Vec3 = [f32; 3];

/// A box along the axes.
#[record(plain)]
pub struct Bounds {
    /// The corner with the least coordinates.
    min: Vec3,
    /// The opposite corner.
    max: Vec3,
}
