//! Collision volumes.

use super::prelude::*;

/// 0x16 SPHERE: 88 real.
#[record]
pub struct Sphere {
    /// The fragment's name.
    name: Name,
    /// 0.1 in real files.
    radius: f32,
}

/// 0x17 POLYHEDRONDEFINITION: 44 real, all with flags 0x1.
#[record]
pub struct PolyhedronDef {
    /// The fragment's name.
    name: Name,
    /// 0x2 says that the faces have planes, and is derived if there is a face.
    #[derived(self.faces.first().map_or(self.flags, |face| with_flag(self.flags, 0x2, face.plane.is_some())))]
    #[child_flags(0x2)]
    flags: u32,
    #[count]
    vertex_count: u32,
    #[count]
    face_count: u32,
    /// Of the bounding sphere.
    radius: f32,
    /// libeq and quail read it whatever the flag.
    #[flag(0x1)]
    scale: Option<f32>,
    /// The corners.
    #[len(vertex_count)]
    vertices: Vec<Vec3>,
    /// The faces.
    #[len(face_count)]
    #[with(flags)]
    faces: Vec<PolyhedronFace>,
}

/// A face of a polyhedron.
#[record(arg = polyhedron_flags)]
pub struct PolyhedronFace {
    /// Indices from 0.
    vertices: Vec<u32>,
    /// Never seen; from WldKaitai, MQ2Nav and the loader.
    #[when(polyhedron_flags & 0x2 != 0)]
    plane: Option<[f32; 4]>,
}

/// 0x18 POLYHEDRON: 44 real.
#[record]
pub struct Polyhedron {
    /// None in real files.
    name: Name,
    /// What this is an instance of.
    definition: Ref<PolyhedronDef>,
    /// 0 in real files.
    flags: u32,
    /// Never seen; from libeq.
    #[flag(0x1)]
    scale: Option<f32>,
}

/// 0x19 SPHERELISTDEFINITION: one sample.
#[record]
pub struct SphereListDef {
    /// The fragment's name.
    name: Name,
    /// Only the presence bit is known.
    flags: u32,
    #[count]
    sphere_count: u32,
    /// Of the sphere around them all.
    radius: f32,
    /// 1.0 is full size.
    #[flag(0x1)]
    scale: Option<f32>,
    /// The spheres.
    #[len(sphere_count)]
    spheres: Vec<BoundingSphere>,
}

/// A sphere with a place.
#[record(plain)]
pub struct BoundingSphere {
    /// Its middle.
    center: Vec3,
    /// Its size.
    radius: f32,
}
