//! Skeletons, their tracks, and animated vertices.

use super::prelude::*;
use crate::core::wire::MAX_EMPTY_ITEMS;

/// 0x10 HIERARCHICALSPRITEDEF: 1,901 real.
#[record]
pub struct Skeleton {
    /// The fragment's name.
    name: Name,
    /// 0x20000 goes with a volume of the bones' meshes.
    flags: u32,
    #[count]
    bone_count: u32,
    /// What it collides as.
    volume: Volume,
    /// Of the bounding sphere. Never seen here.
    #[flag(0x1)]
    center: Option<Vec3>,
    /// Of the bounding sphere.
    #[flag(0x2)]
    radius: Option<f32>,
    /// The first is the root.
    #[len(bone_count)]
    bones: Vec<Bone>,
    /// The meshes that it moves.
    #[flag(0x200)]
    skins: Option<Skins>,
}

/// A joint of a skeleton.
#[record]
pub struct Bone {
    /// The bone's name.
    name: Name,
    /// 0 in real files.
    flags: u32,
    /// Its pose.
    track: Ref<Track>,
    /// What is attached to it.
    sprite: Ref<BoneSprite>,
    /// Bone indices from 0.
    children: Vec<u32>,
}

/// The meshes that a skeleton moves.
#[record]
pub struct Skins {
    #[count]
    count: u32,
    /// The meshes.
    #[len(count)]
    meshes: Vec<Ref<MeshInstance>>,
    /// Said to be bone indices, but real values include the bone count itself.
    #[len(count)]
    links: Vec<u32>,
}

/// 0x12 TRACKDEFINITION, a bone's poses: 382,631 real, all packed. The float form rests on two samples.
#[record]
pub struct TrackDef {
    /// The fragment's name.
    name: Name,
    /// Only the presence bit is known.
    flags: u32,
    #[count]
    frame_count: u32,
    /// The poses, packed.
    #[flag(0x8)]
    #[len(frame_count)]
    frames: Option<Vec<PackedFrame>>,
    /// The poses, as floats.
    #[when(flags & 0x8 == 0)]
    #[len(frame_count)]
    float_frames: Vec<FloatFrame>,
}

/// A pose in 16-bit integers.
#[record(plain)]
pub struct PackedFrame {
    /// A quaternion as w, x, y, z, times 16384.
    rotation: [i16; 4],
    /// Times 256.
    translation: [i16; 3],
    /// Times 256, and unsigned to the game. libeq and quail take it for a divisor of the translation.
    scale: i16,
}

/// A pose in floats.
#[record(plain)]
pub struct FloatFrame {
    /// Uniform.
    scale: f32,
    /// From the parent.
    translation: Vec3,
    /// A quaternion as w, x, y, z.
    rotation: [f32; 4],
}

/// 0x13 TRACKINSTANCE: 382,631 real. Animations find their tracks by name.
#[record]
pub struct Track {
    /// The fragment's name.
    name: Name,
    /// The poses.
    definition: Ref<TrackDef>,
    /// 0x2 reverse; 0x4 interpolate.
    flags: u32,
    /// Milliseconds between frames.
    #[flag(0x1)]
    sleep_ms: Option<u32>,
}

/// 0x2E DMTRACKDEFINITION, animated vertices as floats: one sample.
#[record]
pub struct FloatVertexAnimation {
    /// The fragment's name.
    name: Name,
    /// Unknown.
    flags: u32,
    /// Of each frame. Derived if there is a frame.
    #[kept(self.frames.first().map_or(self.vertex_count as usize, |frame| frame.positions.len()))]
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
    frames: Vec<FloatVertexFrame>,
}

/// One frame of animated vertices, as floats.
#[record(arg = vertex_count)]
pub struct FloatVertexFrame {
    /// One for each vertex of the mesh.
    #[len(vertex_count)]
    positions: Vec<Vec3>,
}

/// 0x37 DMTRACKDEFINITION2, animated vertices: 64 real. What libeq and quail read as a last field is kept as padding.
#[record]
pub struct VertexAnimation {
    /// The fragment's name.
    name: Name,
    /// Unknown.
    flags: u32,
    /// Of each frame. Derived if there is a frame.
    #[kept(self.frames.first().map_or(self.vertex_count.into(), |frame| frame.positions.len()))]
    vertex_count: u16,
    #[count]
    #[check(vertex_count > 0 || u32::from(frame_count) <= MAX_EMPTY_ITEMS, "more than 16 frames of no vertices")]
    frame_count: u16,
    /// Milliseconds between frames.
    sleep_ms: u16,
    /// The frame that it starts at.
    current_frame: u16,
    /// Positions are divided by 2 to this power.
    scale: u16,
    /// The frames.
    #[len(frame_count)]
    #[with(vertex_count.into())]
    frames: Vec<VertexFrame>,
}

/// One frame of animated vertices.
#[record(arg = vertex_count)]
pub struct VertexFrame {
    /// One for each vertex of the mesh, packed as the mesh's are.
    #[len(vertex_count)]
    positions: Vec<[i16; 3]>,
}
