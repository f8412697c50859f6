//! Lights and vertex colours.

use super::prelude::*;
use crate::core::wire::MAX_EMPTY_ITEMS;

/// 0x1B LIGHTDEFINITION: 19,574 real, each of one frame.
#[record]
pub struct LightDef {
    /// The fragment's name.
    name: Name,
    /// 0x8 skip frames. 0x4 is always set, and libeq and quail take it to gate `levels`.
    flags: u32,
    /// Derived.
    #[kept]
    frame_count: u32,
    /// Never seen; from libeq and quail.
    #[flag(0x1)]
    current_frame: Option<u32>,
    /// Milliseconds between frames.
    #[flag(0x2)]
    sleep_ms: Option<u32>,
    /// The brightness of each frame.
    #[len(frame_count)]
    levels: Vec<f32>,
    /// The red, green and blue of each frame.
    #[flag(0x10)]
    #[len(frame_count)]
    colors: Option<Vec<[f32; 3]>>,
}

/// 0x28 POINTLIGHT: 19,486 real, all with flags 0x100.
#[record]
pub struct PointLight {
    /// None in real files.
    name: Name,
    /// Its colour.
    light: Ref<Light>,
    /// 0x20 static; 0x40 static influence.
    flags: u32,
    /// Where it is.
    position: Vec3,
    /// How far it reaches.
    radius: f32,
    /// Never seen; from WldKaitai and the loader.
    #[flag(0x80)]
    regions: Option<Vec<u32>>,
}

/// 0x2A AMBIENTLIGHT: 88 real.
#[record]
pub struct AmbientLight {
    /// The fragment's name.
    name: Name,
    /// Its colour.
    light: Ref<Light>,
    /// 0 in real files.
    flags: u32,
    /// Region indices from 0.
    regions: Vec<u32>,
}

/// 0x2B DIRECTIONALLIGHT: two samples.
#[record]
pub struct DirectionalLight {
    /// The fragment's name.
    name: Name,
    /// Its colour.
    light: Ref<Light>,
    /// 0x20 static.
    flags: u32,
    /// A unit vector.
    direction: Vec3,
    /// Region indices from 0.
    regions: Vec<u32>,
}

/// 0x32 DMRGBTRACKDEFINITION, a placement's vertex colours: 53,867 real, each of one frame.
/// That further frames follow the first is from the loader.
#[record]
pub struct ColorTrackDef {
    /// The fragment's name.
    name: Name,
    /// 0x1 has alpha.
    flags: u32,
    /// Of each frame. Derived if there is a frame.
    #[kept(self.frames.first().map_or(self.vertex_count as usize, |frame| frame.colors.len()))]
    vertex_count: u32,
    #[count]
    #[check(vertex_count > 0 || frame_count <= MAX_EMPTY_ITEMS, "more than 16 frames of no vertices")]
    frame_count: u32,
    /// Milliseconds between frames.
    sleep_ms: u32,
    /// The frame that it starts at.
    current_frame: u32,
    /// The frames.
    #[len(frame_count)]
    #[with(vertex_count)]
    frames: Vec<ColorFrame>,
}

/// One frame of vertex colours.
#[record(arg = vertex_count)]
pub struct ColorFrame {
    /// 0xAARRGGBB: the bytes are blue, green, red and alpha.
    #[len(vertex_count)]
    colors: Vec<u32>,
}

/// 0x35 CONSTANTAMBIENT: 88 real. It has no name.
#[record]
pub struct GlobalAmbient {
    /// 0xAARRGGBB; mostly 0xFF000000.
    color: u32,
}
