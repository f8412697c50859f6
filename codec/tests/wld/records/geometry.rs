//! The layouts of meshes, volumes, lights and zones.

use super::models::{corners, render};
use super::spelt::{Spelt, Type, Type::*, VEC2, VEC3, VEC4};

fn run(it: &mut Spelt) -> &mut Spelt {
    it.put("count index", U16)
}

fn ball(it: &mut Spelt) -> &mut Spelt {
    it.put("center", VEC3).put("radius", F32)
}

/// No two counts are equal, and the odd number of normals unaligns all that follows.
fn any_mesh<'a>(it: &'a mut Spelt, uvs: &str, uv: Type) -> &'a mut Spelt {
    it.put("name", Name).put("flags", U32).put("palette animation color_track volume", Ref);
    it.put("center hot_spot", VEC3).put("radius", F32).nested("bounding_box", corners);
    it.count("position_count", U16, 8).count("uv_count", U16, 6).count("normal_count", U16, 7);
    it.count("color_count", U16, 9).count("triangle_count", U16, 5);
    it.count("bone_run_count", U16, 4).count("triangle_run_count", U16, 3);
    it.count("vertex_run_count", U16, 1).count("op_count", U16, 2).put("scale", U16);
    it.list("positions", 8, Array(&I16, 3)).list(uvs, 6, uv).list("normals", 7, Array(&I8, 3));
    it.list("colors", 9, U32)
        .each("triangles", 5, |it| it.put("flags", U16).list("vertices", 3, U16));
    it.each("bone_runs", 4, run).each("triangle_runs", 3, run).each("vertex_runs", 1, run);
    it.each("ops", 2, |it| it.list("operands", 2, U16).put("param kind", U8))
}

pub fn mesh(it: &mut Spelt) -> &mut Spelt {
    any_mesh(it, "uvs", Array(&I16, 2))
}

pub fn new_mesh(it: &mut Spelt) -> &mut Spelt {
    any_mesh(it, "float_uvs", VEC2)
}

pub fn float_mesh(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().count("position_count", U32, 4).count("uv_count", U32, 5);
    it.count("normal_count", U32, 3).count("color_count", U32, 7).count("triangle_count", U32, 2);
    it.count("op_count", U16, 1).put("unknown1", U16).count("bone_run_count", U32, 6);
    ball(it.put("palette animation color_track volume", Ref));
    it.list("positions", 4, VEC3).list("uvs", 5, VEC2).list("normals", 3, VEC3);
    it.list("colors", 7, U32).each("triangles", 2, |it| {
        it.put("flags", U16).list("unknown", 4, U16).list("vertices", 3, U16)
    });
    it.each("ops", 1, |it| it.put("kind operand", U32).list("params", 2, U16));
    it.each("bone_runs", 6, run).when(0x200, |it| it.counted("unknown2", 2, U32));
    it.when(0x400, |it| it.counted("extra_colors", 3, U32));
    it.when(0x800, |it| it.counted_each("triangle_runs", 2, run));
    it.when(0x1000, |it| it.counted_each("vertex_runs", 1, run));
    it.gated(0x2000, "unknown3", VEC3).when(0x4000, |it| it.nested("bounding_box", corners))
}

/// What 0x2E, 0x32 and 0x37 start with: two frames of three vertices.
fn frames_head(it: &mut Spelt, width: Type) -> &mut Spelt {
    it.put("name", Name).put("flags", U32).kept_count("vertex_count", width, 3);
    it.count("frame_count", width, 2).put("sleep_ms current_frame", width)
}

pub fn float_vertex_animation(it: &mut Spelt) -> &mut Spelt {
    frames_head(it, U32).each("frames", 2, |it| it.list("positions", 3, VEC3))
}

pub fn vertex_animation(it: &mut Spelt) -> &mut Spelt {
    frames_head(it, U16).put("scale", U16);
    it.each("frames", 2, |it| it.list("positions", 3, Array(&I16, 3)))
}

pub fn color_track_def(it: &mut Spelt) -> &mut Spelt {
    frames_head(it, U32).each("frames", 2, |it| it.list("colors", 3, U32))
}

pub fn sphere(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("radius", F32)
}

pub fn polyhedron_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().count("vertex_count", U32, 3).count("face_count", U32, 2);
    it.put("radius", F32).gated(0x1, "scale", F32).list("vertices", 3, VEC3);
    it.each("faces", 2, |it| it.counted("vertices", 4, U32).gated(0x2, "plane", VEC4))
}

pub fn polyhedron(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("definition", Ref).flags().gated(0x1, "scale", F32)
}

pub fn sphere_list_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().count("sphere_count", U32, 2).put("radius", F32);
    it.gated(0x1, "scale", F32).each("spheres", 2, ball)
}

pub fn light_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().kept_count("frame_count", U32, 3);
    it.gated(0x1, "current_frame", U32).gated(0x2, "sleep_ms", U32);
    it.list("levels", 3, F32).when(0x10, |it| it.list("colors", 3, VEC3))
}

pub fn point_light(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("light", Ref).flags().put("position", VEC3).put("radius", F32);
    it.when(0x80, |it| it.counted("regions", 2, U32))
}

pub fn ambient_light(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("light", Ref).put("flags", U32).counted("regions", 2, U32)
}

pub fn directional_light(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("light", Ref).put("flags", U32).put("direction", VEC3);
    it.counted("regions", 2, U32)
}

pub fn global_ambient(it: &mut Spelt) -> &mut Spelt {
    it.put("color", U32)
}

pub fn world_tree(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name);
    it.counted_each("nodes", 2, |it| it.put("plane", VEC4).put("region front back", U32))
}

pub fn zone(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("flags", U32).counted("regions", 2, U32).put("user_data", UserData)
}

fn any_region(it: &mut Spelt, walls: u32, middle: fn(&mut Spelt) -> &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().put("ambient_light", Ref).count("vertex_count", U32, 4);
    it.count("nearby_region_count", U32, 5).kept_count("render_vertex_count", U32, 6);
    it.count("wall_count", U32, walls).count("obstacle_count", U32, 3);
    it.put("cutting_obstacle_count", U32);
    it.count("visibility_node_count", U32, 1).count("visibility_list_count", U32, 2);
    it.list("vertices", 4, VEC3);
    middle(it.each("nearby_regions", 5, |it| it.put("region", U32).put("distance", F32)));
    it.nested("obstacles", obstacles);
    it.each("visibility_nodes", 1, |it| it.put("plane", VEC4).put("list front back", U32));
    it.each("visibility_lists", 2, |it| {
        it.count("count", U16, 3);
        if it.has(0x80) { it.list("runs", 3, U8) } else { it.list("words", 3, U16) }
    });
    it.when(0x1, |it| it.nested("sphere", ball));
    it.gated(0x2, "reverb_volume", F32).gated(0x4, "reverb_offset", I32);
    it.put("user_data", UserData).gated(0x40, "mesh_instance", Ref).gated(0x100, "mesh", Ref)
}

fn obstacles(it: &mut Spelt) -> &mut Spelt {
    fn head(it: &mut Spelt, flags: i64, kind: i64) -> &mut Spelt {
        it.selector("flags", flags).put("next_region", I32).selector("kind", kind)
    }
    it.nested(0, |it| head(it, 0xFFFF_FFFB, 14).counted("vertices", 2, U32));
    it.nested(1, |it| head(it, 0, -15).counted("vertices", 3, U32).put("plane", VEC4));
    it.nested(2, |it| head(it, 0x4, 18).put("wall", U32).put("user_data", UserData))
}

pub fn region(it: &mut Spelt) -> &mut Spelt {
    it.json["walls"] = serde_json::json!([]);
    any_region(it, 0, |it| it.list("render_vertices", 6, VEC3))
}

/// With walls, the render vertices are counted but not stored.
pub fn walled_region(it: &mut Spelt) -> &mut Spelt {
    any_region(it, 2, |it| {
        it.nested("walls", |it| {
            it.nested(0, |it| it.selector("flags", 0xFFFF_FFFD).counted("vertices", 3, U32));
            it.nested(1, |it| {
                it.selector("flags", 0x2).counted("vertices", 2, U32);
                it.nested("render", render).put("plane", VEC4)
            })
        })
    })
}
