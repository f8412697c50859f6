//! Simple sprites and particles.

use super::prelude::*;
use crate::core::open_enum::open_enum;

/// 0x06 2DSPRITEDEF, a picture for each direction of view: 18 real, all with flags 0x1A.
#[record]
pub struct Sprite2dDef {
    /// The fragment's name.
    name: Name,
    /// quail takes 0x10 to gate `render`; it is always set.
    flags: u32,
    /// How many frames each heading has. Derived if there is a heading.
    #[kept(self.pitches.iter().flat_map(|pitch| &pitch.headings).next().map_or(self.frame_count as usize, |heading| heading.frames.len()))]
    frame_count: u32,
    #[count]
    pitch_count: u32,
    /// How wide it is.
    width: f32,
    /// How high it is.
    height: f32,
    /// None in real files.
    volume: Volume,
    /// Never seen; from libeq and quail.
    #[flag(0x80)]
    depth_scale: Option<f32>,
    /// Of the bounding sphere.
    #[flag(0x1)]
    center: Option<Vec3>,
    /// Of the bounding sphere.
    #[flag(0x2)]
    radius: Option<f32>,
    /// Never seen; from libeq and quail.
    #[flag(0x4)]
    current_frame: Option<u32>,
    /// Milliseconds between frames.
    #[flag(0x8)]
    sleep_ms: Option<u32>,
    /// The views, by height.
    #[len(pitch_count)]
    #[with(frame_count)]
    pitches: Vec<Pitch>,
    /// How it is drawn.
    render: RenderInfo,
}

/// A 2D sprite's views from one height.
#[record]
pub struct Pitch {
    /// Up to which angle it applies.
    cap: i32,
    /// The low 31 bits are the number of headings, and are derived. Bit 31 is kept.
    #[kept(self.headings.len() | self.heading_word as usize & 1 << 31)]
    heading_word: u32,
    /// The views, by direction.
    #[len(heading_word & 0x7FFF_FFFF)]
    headings: Vec<Heading>,
}

/// A 2D sprite's view from one direction.
#[record(arg = frame_count)]
pub struct Heading {
    /// Up to which angle it applies.
    cap: i32,
    /// The bitmaps.
    #[len(frame_count)]
    frames: Vec<Ref<BitmapInfo>>,
}

/// 0x08 3DSPRITEDEF: 88 real, each the camera's placeholder of one face.
#[record]
pub struct Sprite3dDef {
    /// The fragment's name.
    name: Name,
    /// 0 in real files.
    flags: u32,
    #[count]
    vertex_count: u32,
    #[count]
    node_count: u32,
    /// None in real files.
    volume: Volume,
    /// Never seen; from libeq and quail.
    #[flag(0x1)]
    center: Option<Vec3>,
    /// Never seen; from libeq and quail.
    #[flag(0x2)]
    radius: Option<f32>,
    /// The corners.
    #[len(vertex_count)]
    vertices: Vec<Vec3>,
    /// The faces, as a BSP tree.
    #[len(node_count)]
    nodes: Vec<SpriteNode>,
}

/// A face of a 3D sprite.
#[record]
pub struct SpriteNode {
    #[count]
    vertex_count: u32,
    /// The node in front.
    front: u32,
    /// The node behind.
    back: u32,
    /// Indices from 0.
    #[len(vertex_count)]
    vertices: Vec<u32>,
    /// How it is drawn.
    render: RenderInfo,
}

/// 0x0A 4DSPRITEDEF, a sequence of sprites: one sample.
#[record]
pub struct Sprite4dDef {
    /// The fragment's name.
    name: Name,
    /// 0x40 skip frames.
    flags: u32,
    /// Derived if there are `sprites`.
    #[kept]
    frame_count: u32,
    /// What it collides as.
    volume: Volume,
    /// Of the bounding sphere.
    #[flag(0x1)]
    center: Option<Vec3>,
    /// Of the bounding sphere.
    #[flag(0x2)]
    radius: Option<f32>,
    /// The frame that it starts at.
    #[flag(0x4)]
    current_frame: Option<u32>,
    /// Milliseconds between frames.
    #[flag(0x8)]
    sleep_ms: Option<u32>,
    /// The frames.
    #[flag(0x10)]
    #[len(frame_count)]
    sprites: Option<Vec<Ref<AnyFragment>>>,
}

/// 0x0C PARTICLESPRITEDEF, a set of points: one sample.
#[record]
pub struct ParticleSpriteDef {
    /// The fragment's name.
    name: Name,
    /// Only presence bits are known.
    flags: u32,
    #[count]
    vertex_count: u32,
    /// 0 in the sample; probably a volume.
    unknown: u32,
    /// Of the bounding sphere.
    #[flag(0x1)]
    center: Option<Vec3>,
    /// Of the bounding sphere.
    #[flag(0x2)]
    radius: Option<f32>,
    /// The points.
    #[len(vertex_count)]
    vertices: Vec<Vec3>,
    /// How they are drawn.
    render: RenderInfo,
    /// One for each point.
    #[len(vertex_count)]
    pens: Vec<u32>,
}

open_enum! {
    /// Where a cloud's particles start.
    SpawnShape(u32) { BOX = 0, SPHERE = 1, RING = 2, SPRAY = 3, DISK = 4, SECOND_RING = 5 }
}

/// 0x34 PCLOUDDEFINITION: 536 real, all with flags 0x4.
#[record]
pub struct ParticleCloud {
    /// The fragment's name.
    name: Name,
    /// Only presence bits are known.
    flags: u32,
    /// 3 in real files.
    particle_type: u32,
    /// Where particles start.
    spawn_shape: SpawnShape,
    /// Bits 0 to 17, by MQ2Nav: free, collide, respawn, view-relative X, Y and Z, view warp,
    /// Brownian, fade, bounding box, update box, point gravity, gravity, free definition,
    /// object-relative, parent-relative, spawn-scale-relative, hide with owner.
    cloud_flags: u32,
    /// How many live at once.
    max_particles: u32,
    /// How hard gravity pulls.
    gravity_strength: f32,
    /// Which way it pulls.
    gravity: Vec3,
    /// Of the cloud.
    duration: u32,
    /// Of the spawn shape.
    spawn_radius: f32,
    /// Of the spawn shape.
    spawn_angle: f32,
    /// Of a particle.
    lifespan: u32,
    /// Of a new particle.
    speed: f32,
    /// Of a new particle.
    direction: Vec3,
    /// How often particles start.
    spawn_rate: u32,
    /// Of a new particle.
    spawn_scale: f32,
    /// A colour.
    tint: u32,
    /// Never seen; from quail, MQ2Nav and the loader.
    #[flag(0x1)]
    spawn_box: Option<Bounds>,
    /// Never seen; from quail, MQ2Nav and the loader.
    #[flag(0x2)]
    bounding_box: Option<Bounds>,
    /// The particles' picture.
    #[flag(0x4)]
    sprite: Option<Ref<BlitSpriteDef>>,
}
