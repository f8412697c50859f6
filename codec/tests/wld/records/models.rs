//! The layouts of textures, sprites, skeletons and actors.

use serde_json::json;
use worldcodec::Role;

use super::spelt::{Spelt, Type::*, VEC2, VEC3, VEC4};
use crate::builder::le;

pub fn instance(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("definition", Ref).put("flags", U32)
}

pub fn render(it: &mut Spelt) -> &mut Spelt {
    it.put("render_method", U32).render_flags();
    it.render_when(0x1, |it| it.put("pen", U32));
    it.render_when(0x2, |it| it.put("brightness", F32));
    it.render_when(0x4, |it| it.put("scaled_ambient", F32));
    it.render_when(0x8, |it| it.put("sprite", Ref));
    it.render_when(0x10, |it| it.nested("uv_axes", |it| it.put("origin u_axis v_axis", VEC3)));
    it.render_when(0x20, |it| it.counted("uvs", 2, VEC2))
}

pub fn corners(it: &mut Spelt) -> &mut Spelt {
    it.put("min max", VEC3)
}

fn bounds(it: &mut Spelt) -> &mut Spelt {
    it.gated(0x1, "center", VEC3).gated(0x2, "radius", F32)
}

fn playback(it: &mut Spelt) -> &mut Spelt {
    it.gated(0x4, "current_frame", U32).gated(0x8, "sleep_ms", U32)
}

fn placing(it: &mut Spelt) -> &mut Spelt {
    it.gated(0x1, "current_action", U32).when(0x2, |it| {
        it.nested("location", |it| {
            it.put("position", VEC3).put("heading pitch roll", F32).put("region", U32)
        })
    })
}

pub fn default_palette_file(it: &mut Spelt) -> &mut Spelt {
    it.put("file", FileName)
}

pub fn bitmap_info(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).count("extra_count", U32, 2).list("files", 3, FileName)
}

pub fn simple_sprite_def(it: &mut Spelt) -> &mut Spelt {
    playback(it.put("name", Name).flags().count("frame_count", U32, 2)).list("frames", 2, Ref)
}

pub fn wav_info(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("file", FileName)
}

pub fn blit_sprite_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("flags", U32).put("sprite", Ref).put("render_method", U32)
}

pub fn material(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().put("render_method pen_color", U32);
    it.put("brightness scaled_ambient", F32).put("sprite", Ref).gated(0x2, "uv_shift", VEC2)
}

pub fn material_palette(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("flags", U32).counted("materials", 3, Ref)
}

pub fn sprite_2d_def(it: &mut Spelt) -> &mut Spelt {
    fn pitch(it: &mut Spelt, word: u32, headings: usize) -> &mut Spelt {
        it.put("cap", I32).kept_count("heading_word", U32, word);
        it.each("headings", headings, |it| it.put("cap", I32).list("frames", 3, Ref))
    }
    it.put("name", Name).flags().kept_count("frame_count", U32, 3).count("pitch_count", U32, 2);
    it.put("width height", F32).put("volume", Ref).gated(0x80, "depth_scale", F32);
    playback(bounds(it)).nested("pitches", |it| {
        it.nested(0, |it| pitch(it, 2, 2)).nested(1, |it| pitch(it, 0x8000_0001, 1))
    });
    it.nested("render", render)
}

pub fn sprite_3d_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().count("vertex_count", U32, 3).count("node_count", U32, 1);
    bounds(it.put("volume", Ref)).list("vertices", 3, VEC3).each("nodes", 1, |it| {
        it.count("vertex_count", U32, 2).put("front back", U32);
        it.list("vertices", 2, U32).nested("render", render)
    })
}

pub fn sprite_4d_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().kept_count("frame_count", U32, 3).put("volume", Ref);
    playback(bounds(it)).when(0x10, |it| it.list("sprites", 3, Ref))
}

pub fn particle_sprite_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().count("vertex_count", U32, 2).put("unknown", U32);
    bounds(it).list("vertices", 2, VEC3).nested("render", render).list("pens", 2, U32)
}

pub fn particle_cloud(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().put("particle_type", U32);
    it.exactly("spawn_shape", le![3], json!("spray"), Role::Data);
    it.put("cloud_flags max_particles", U32).put("gravity_strength", F32).put("gravity", VEC3);
    it.put("duration", U32).put("spawn_radius spawn_angle", F32).put("lifespan", U32);
    it.put("speed", F32).put("direction", VEC3).put("spawn_rate", U32).put("spawn_scale", F32);
    it.put("tint", U32).when(0x1, |it| it.nested("spawn_box", corners));
    it.when(0x2, |it| it.nested("bounding_box", corners)).gated(0x4, "sprite", Ref)
}

pub fn skeleton(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().count("bone_count", U32, 2).put("volume", Ref);
    bounds(it).each("bones", 2, |it| {
        it.put("name", Name).put("flags", U32).put("track sprite", Ref).counted("children", 1, U32)
    });
    it.when(0x200, |it| {
        it.nested("skins", |it| {
            it.count("count", U32, 3).list("meshes", 3, Ref).list("links", 3, U32)
        })
    })
}

pub fn track_def(it: &mut Spelt) -> &mut Spelt {
    if it.put("name", Name).flags().count("frame_count", U32, 2).has(0x8) {
        it.each("frames", 2, |it| {
            it.list("rotation", 4, I16).list("translation", 3, I16).put("scale", I16)
        })
    } else {
        it.each("float_frames", 2, |it| {
            it.put("scale", F32).put("translation", VEC3).put("rotation", VEC4)
        })
    }
}

pub fn track(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).put("definition", Ref).flags().gated(0x1, "sleep_ms", U32)
}

pub fn actor_def(it: &mut Spelt) -> &mut Spelt {
    it.put("name", Name).flags().put("callback", Name);
    it.count("action_count", U32, 2).count("sprite_count", U32, 4).put("volume", Ref);
    placing(it).each("actions", 2, |it| {
        it.counted_each("levels", 2, |it| it.put("min_distance", F32).put("max_distance", F32))
    });
    it.list("sprites", 4, Ref).put("user_data", UserData)
}

pub fn actor(it: &mut Spelt) -> &mut Spelt {
    placing(it.put("name", Name).put("definition", Ref).flags().put("volume", Ref));
    it.gated(0x4, "radius", F32).gated(0x8, "scale", F32);
    it.gated(0x100, "colors", Ref).put("user_data", UserData)
}
