//! The type of a fragment in the JSON form, and the types that its references allow.

use serde_json::Value;

use super::layout::{INSTANCES, Types};

#[rustfmt::skip]
const TYPE_IDS: &[(&str, u32)] = &[
    ("default_palette_file", 0x01), ("bitmap_info", 0x03), ("simple_sprite_def", 0x04),
    ("simple_sprite", 0x05), ("sprite_2d_def", 0x06), ("sprite_2d", 0x07), ("sprite_3d_def", 0x08),
    ("sprite_3d", 0x09), ("sprite_4d_def", 0x0A), ("sprite_4d", 0x0B),
    ("particle_sprite_def", 0x0C), ("particle_sprite", 0x0D), ("composite_sprite", 0x0F),
    ("skeleton", 0x10), ("skeleton_instance", 0x11), ("track_def", 0x12), ("track", 0x13),
    ("actor_def", 0x14), ("actor", 0x15), ("sphere", 0x16), ("polyhedron_def", 0x17),
    ("polyhedron", 0x18), ("sphere_list_def", 0x19), ("sphere_list", 0x1A), ("light_def", 0x1B),
    ("light", 0x1C), ("wav_info", 0x1E), ("world_tree", 0x21), ("region", 0x22),
    ("blit_sprite_def", 0x26), ("blit_sprite", 0x27), ("point_light", 0x28), ("zone", 0x29),
    ("ambient_light", 0x2A), ("directional_light", 0x2B), ("float_mesh", 0x2C),
    ("mesh_instance", 0x2D), ("float_vertex_animation", 0x2E), ("vertex_animation_instance", 0x2F),
    ("material", 0x30), ("material_palette", 0x31), ("color_track_def", 0x32),
    ("color_track", 0x33), ("particle_cloud", 0x34), ("global_ambient", 0x35), ("mesh", 0x36),
    ("vertex_animation", 0x37),
];

pub(super) fn type_id(fragment: &Value) -> u32 {
    let known = TYPE_IDS.iter().find(|(name, _)| fragment["type"] == *name);
    known.map_or(fragment["type_id"].as_u64().unwrap_or(0) as u32, |&(_, id)| id)
}

/// Empty allows any.
pub(super) fn allowed(type_id: u32, key: &str) -> Types {
    match (key, type_id) {
        ("volume", _) => &[0x16, 0x18, 0x1A],
        ("frames", _) => &[0x03],
        ("sprite", 0x26 | 0x30) => &[0x05],
        ("sprite", 0x10) => &[0x2D, 0x34, 0x11],
        ("sprite", 0x34) => &[0x26],
        ("sprites", 0x14) => &[0x2D, 0x11, 0x27, 0x09, 0x07],
        ("track", _) => &[0x13],
        ("light", _) => &[0x1C],
        ("meshes" | "mesh_instance", _) => &[0x2D],
        ("animation", _) => &[0x2F],
        ("materials", _) => &[0x30],
        ("palette", _) => &[0x31],
        ("colors" | "color_track", _) => &[0x33],
        ("mesh", _) => &[0x36],
        ("definition", 0x13) => &[0x12],
        ("definition", 0x15) => &[0x14],
        ("definition", 0x18) => &[0x17],
        _ => INSTANCES.iter().find(|(own, _)| *own == type_id).map_or(&[], |it| it.1),
    }
}

pub(super) fn has_layout(type_id: u32) -> bool {
    TYPE_IDS.iter().any(|it| it.1 == type_id)
}
