//! Meshes.

use super::prelude::*;

/// The client's own test, as libeq reports it.
pub(in crate::wld) fn has_float_uvs(version: u32) -> bool {
    version & 0xFFFF_0000 == 0x1000_0000
}

/// 0x36 DMSPRITEDEFINITION2: 156,760 real, all in files of the old version.
#[record(arg = version)]
pub struct Mesh {
    /// The fragment's name.
    name: Name,
    /// 0x1, 0x2 and 0x4000 say that the centre, radius and box are valid; 0x8000 a region's mesh;
    /// 0x10000 the mesh is its own volume. No field depends on them.
    flags: u32,
    /// Its materials.
    palette: Ref<MaterialPalette>,
    /// Its animated vertices, or none.
    animation: Ref<VertexAnimationInstance>,
    /// None in real files.
    color_track: Ref<ColorTrack>,
    /// What it collides as.
    volume: Volume,
    /// What the positions count from, if flag 0x1 is set.
    center: Vec3,
    /// Nearly always 0.
    hot_spot: Vec3,
    /// Of the bounding sphere.
    radius: f32,
    /// Relative to the centre.
    bounding_box: Bounds,
    #[count]
    position_count: u16,
    #[count(if has_float_uvs(version) { self.float_uvs.len() } else { self.uvs.len() })]
    uv_count: u16,
    #[count]
    normal_count: u16,
    #[count]
    color_count: u16,
    #[count]
    triangle_count: u16,
    #[count]
    bone_run_count: u16,
    #[count]
    triangle_run_count: u16,
    #[count]
    vertex_run_count: u16,
    #[count]
    op_count: u16,
    /// Positions are divided by 2 to this power.
    scale: u16,
    /// Packed.
    #[len(position_count)]
    positions: Vec<[i16; 3]>,
    /// Times 256.
    #[when(!has_float_uvs(version))]
    #[len(uv_count)]
    uvs: Vec<[i16; 2]>,
    /// Never seen; from quail, LanternExtractor, zone-utilities and MQ2Nav.
    #[when(has_float_uvs(version))]
    #[len(uv_count)]
    float_uvs: Vec<[f32; 2]>,
    /// Times 127.
    #[len(normal_count)]
    normals: Vec<[i8; 3]>,
    /// None, or one for each vertex, as 0xAARRGGBB: the bytes are blue, green, red and alpha.
    #[len(color_count)]
    colors: Vec<u32>,
    /// The faces.
    #[len(triangle_count)]
    triangles: Vec<Triangle>,
    /// Runs of vertices for each bone.
    #[len(bone_run_count)]
    bone_runs: Vec<Run>,
    /// Runs of triangles for each palette slot.
    #[len(triangle_run_count)]
    triangle_runs: Vec<Run>,
    /// Runs of vertices for each palette slot.
    #[len(vertex_run_count)]
    vertex_runs: Vec<Run>,
    /// Steps that simplify the mesh.
    #[len(op_count)]
    ops: Vec<MeshOp>,
}

/// A face of a mesh.
#[record(plain)]
pub struct Triangle {
    /// 0x10 can be walked through.
    flags: u16,
    /// Indices from 0. (b − a) × (c − a) points against the normal.
    vertices: [u16; 3],
}

/// Consecutive vertices or triangles that share a bone or a material.
#[record(plain)]
pub struct Run {
    /// How many.
    count: u16,
    /// The bone or palette slot, from 0.
    index: u16,
}

/// A step that simplifies a mesh. The meanings are libeq's.
#[record(plain)]
pub struct MeshOp {
    /// Kind 1: two vertices. 2: a triangle. 3: a vertex. 4: the two halves of a float.
    operands: [u16; 2],
    /// Depends on the kind.
    param: u8,
    /// 1 to 4.
    kind: u8,
}

/// 0x2C DMSPRITEDEFINITION, the older mesh: 10 real, and two samples.
#[record]
pub struct FloatMesh {
    /// The fragment's name.
    name: Name,
    /// 0x1 and 0x2 say that the centre and radius are valid.
    flags: u32,
    #[count]
    position_count: u32,
    #[count]
    uv_count: u32,
    #[count]
    normal_count: u32,
    #[count]
    color_count: u32,
    #[count]
    triangle_count: u32,
    #[count]
    op_count: u16,
    /// 0 in real files. The game takes it for the high half of `op_count`.
    unknown1: u16,
    #[count]
    bone_run_count: u32,
    /// Its materials.
    palette: Ref<MaterialPalette>,
    /// None in real files; named by analogy with 0x36.
    animation: Ref<VertexAnimationInstance>,
    /// None in real files; named by analogy with 0x36.
    color_track: Ref<ColorTrack>,
    /// None in real files.
    volume: Volume,
    /// Of the bounding sphere.
    center: Vec3,
    /// Of the bounding sphere.
    radius: f32,
    /// The vertices.
    #[len(position_count)]
    positions: Vec<Vec3>,
    /// Texture coordinates.
    #[len(uv_count)]
    uvs: Vec<[f32; 2]>,
    /// One for each vertex.
    #[len(normal_count)]
    normals: Vec<Vec3>,
    /// Empty in real files.
    #[len(color_count)]
    colors: Vec<u32>,
    /// The faces.
    #[len(triangle_count)]
    triangles: Vec<FloatMeshTriangle>,
    /// Steps that simplify the mesh.
    #[len(op_count)]
    ops: Vec<FloatMeshOp>,
    /// Runs of vertices for each bone.
    #[len(bone_run_count)]
    bone_runs: Vec<Run>,
    /// Never seen; from libeq, quail and LanternExtractor. The game does not read it.
    #[flag(0x200)]
    unknown2: Option<Vec<u32>>,
    /// Never seen; from LanternExtractor and the loader.
    #[flag(0x400)]
    extra_colors: Option<Vec<u32>>,
    /// Runs of triangles for each palette slot.
    #[flag(0x800)]
    triangle_runs: Option<Vec<Run>>,
    /// Runs of vertices for each palette slot.
    #[flag(0x1000)]
    vertex_runs: Option<Vec<Run>>,
    /// Never seen.
    #[flag(0x2000)]
    unknown3: Option<Vec3>,
    /// Seen in a sample.
    #[flag(0x4000)]
    bounding_box: Option<Bounds>,
}

/// A face of a float mesh.
#[record(plain)]
pub struct FloatMeshTriangle {
    /// 0x4B in real files.
    flags: u16,
    /// Unknown.
    unknown: [u16; 4],
    /// Indices from 0.
    vertices: [u16; 3],
}

/// A step that simplifies a float mesh.
#[record(plain)]
pub struct FloatMeshOp {
    /// 1 to 4.
    kind: u32,
    /// For kind 4 the bits of a float; otherwise a vertex.
    operand: u32,
    /// Unknown.
    params: [u16; 2],
}
