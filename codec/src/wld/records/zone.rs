//! Zone geometry: the BSP tree, its regions, and what the regions are.

use super::prelude::*;

/// 0x21 WORLDTREE: 88 real.
#[record]
pub struct WorldTree {
    /// None in real files.
    name: Name,
    /// The first is the root.
    nodes: Vec<TreeNode>,
}

/// A node of the world's BSP tree.
#[record(plain)]
pub struct TreeNode {
    /// a, b, c, d. A point goes to the front when ax + by + cz + d > 0. Zeros in a leaf.
    plane: [f32; 4],
    /// In a leaf, the region's place among the regions, from 1. Otherwise 0.
    region: u32,
    /// A node number from 1, or 0.
    front: u32,
    /// A node number from 1, or 0.
    back: u32,
}

/// 0x22 REGION: 191,140 real. Walls and obstacles rest on one sample from Tanarus: EverQuest reads
/// none of the first five lists, and exactly one visibility list.
#[record]
pub struct Region {
    /// `R` and its six-digit place among the regions, from 1.
    name: Name,
    /// 0x8 fog; 0x10 Gouraud; 0x20 visibility is run-length coded in words. 0x80 says that visibility is
    /// run-length coded, and is derived if there is a list.
    #[derived(self.visibility_lists.first().map_or(self.flags, |list| with_flag(self.flags, 0x80, list.runs.is_some())))]
    #[child_flags(0x80)]
    flags: u32,
    /// None in real files.
    ambient_light: Ref<AnyFragment>,
    #[count]
    vertex_count: u32,
    #[count]
    nearby_region_count: u32,
    /// Derived if there are no walls. With walls it counts nothing that is stored.
    #[kept(if self.walls.is_empty() { self.render_vertices.len() } else { self.render_vertex_count as usize })]
    render_vertex_count: u32,
    #[count]
    wall_count: u32,
    #[count]
    obstacle_count: u32,
    /// It counts nothing that is stored.
    cutting_obstacle_count: u32,
    #[count]
    visibility_node_count: u32,
    #[count]
    visibility_list_count: u32,
    /// Never seen; from libeq and WldKaitai.
    #[len(vertex_count)]
    vertices: Vec<Vec3>,
    /// Never seen; from libeq and WldKaitai.
    #[len(nearby_region_count)]
    nearby_regions: Vec<NearbyRegion>,
    /// Never seen; from libeq.
    #[when(wall_count == 0)]
    #[len(render_vertex_count)]
    render_vertices: Vec<Vec3>,
    /// Empty in EverQuest.
    #[len(wall_count)]
    walls: Vec<Wall>,
    /// Empty in EverQuest.
    #[len(obstacle_count)]
    obstacles: Vec<Obstacle>,
    /// One in real files.
    #[len(visibility_node_count)]
    visibility_nodes: Vec<VisibilityNode>,
    /// One in real files.
    #[len(visibility_list_count)]
    #[with(flags)]
    visibility_lists: Vec<VisibilityList>,
    /// The sphere around the region.
    #[flag(0x1)]
    sphere: Option<BoundingSphere>,
    /// Never seen.
    #[flag(0x2)]
    reverb_volume: Option<f32>,
    /// Never seen.
    #[flag(0x4)]
    reverb_offset: Option<i32>,
    /// Empty in real files.
    user_data: UserData,
    /// Never seen; from MQ2Nav and the loader.
    #[flag(0x40)]
    mesh_instance: Option<Ref<MeshInstance>>,
    /// The region's geometry.
    #[flag(0x100)]
    mesh: Option<Ref<Mesh>>,
}

/// A region close to another.
#[record(plain)]
pub struct NearbyRegion {
    /// Which.
    region: u32,
    /// How far.
    distance: f32,
}

/// A wall of a region.
#[record]
pub struct Wall {
    /// 0x1 a floor.
    flags: u32,
    /// Its corners.
    vertices: Vec<u32>,
    /// How it is drawn.
    #[flag(0x2)]
    render: Option<RenderInfo>,
    /// The plane that it lies in.
    #[flag(0x2)]
    plane: Option<[f32; 4]>,
}

/// Something that bounds a region.
#[record]
pub struct Obstacle {
    /// Only the presence bit is known.
    flags: u32,
    /// The region on the other side.
    next_region: i32,
    /// The operands of any other kind are unknown, so its region is kept as bytes.
    #[one_of(14, -15, 18)]
    kind: i32,
    /// Its corners. Kind 14 was never seen.
    #[when(matches!(kind, 14 | -15))]
    vertices: Option<Vec<u32>>,
    /// The plane that it lies in.
    #[when(kind == -15)]
    plane: Option<[f32; 4]>,
    /// The wall that it is.
    #[when(kind == 18)]
    wall: Option<u32>,
    /// Never seen.
    #[flag(0x4)]
    user_data: Option<UserData>,
}

/// A node of a region's visibility tree. In real files, zeros with list 1.
#[record(plain)]
pub struct VisibilityNode {
    /// a, b, c, d.
    plane: [f32; 4],
    /// A visibility list, from 1.
    list: u32,
    /// The node in front.
    front: u32,
    /// The node behind.
    back: u32,
}

/// The regions that can be seen from one. A set has several codings, so the raw one is kept.
#[record(arg = region_flags)]
pub struct VisibilityList {
    #[count]
    count: u16,
    /// Run lengths.
    #[when(region_flags & 0x80 != 0)]
    #[len(count)]
    runs: Option<Vec<u8>>,
    /// Region indices from 0, or with the region's flag 0x20 run lengths.
    #[when(region_flags & 0x80 == 0)]
    #[len(count)]
    words: Vec<u16>,
}

/// 0x29 ZONE, regions that are water, lava or a zone line: 5,598 real.
#[record]
pub struct Zone {
    /// Says what the regions are, if `user_data` is empty.
    name: Name,
    /// 0 in real files.
    flags: u32,
    /// Region indices from 0.
    regions: Vec<u32>,
    /// Says what the regions are.
    user_data: UserData,
}
