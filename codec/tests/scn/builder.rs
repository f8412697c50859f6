//! Every record, spelled out with a different value in each field.

use worldcodec::scn::Scn;

use crate::spelt::{Spelt, counted, hidden, items, record, shown};

const A: [f64; 3] = [1.5, 2.5, 3.5];
const B: [f64; 3] = [4.5, 5.5, 6.5];
const C: [f64; 3] = [7.5, 8.5, 9.5];
const COLOR: [u8; 4] = [201, 202, 203, 204];

pub fn section(name: &str, json_type: &str, body: Spelt) -> Spelt {
    Spelt::default().field("type", shown(name, json_type)).and(body)
}

pub fn list(name: &str, json_type: &str, records: impl IntoIterator<Item = Spelt>) -> Spelt {
    section(name, json_type, record! { records: counted(records) })
}

pub fn scene(sections: impl IntoIterator<Item = Spelt>) -> Spelt {
    record! { magic: hidden("[Scenefile]"), sections: items(sections), end: hidden("[EOS]") }
}

pub fn read(scene: &Spelt) -> Scn {
    Scn::decode(&scene.bytes).unwrap()
}

pub fn version() -> Spelt {
    let body = record! {
        author: "amy", country: shown(8, "russia"), build_type: shown(2, "web_demo"), unknown1: 21,
        build_version: 22, date: "1.2.2003", time: "4:05", year: 2003, unknown2: 23,
    };
    section("[Version]", "version", body)
}

pub fn misc(fog_type: u8) -> Spelt {
    let names = ["none", "linear", "exponential", "squared_exponential"];
    let mut body = record! {
        world_name: "sc_0007", world_dir: "worlds", texture_dir: "textures",
        ambient_light: [0.25, 0.5, 0.75, 1.0], unknown1: A, unknown2: B, clear_color: COLOR,
        fog_type: shown(fog_type, names[usize::from(fog_type)]),
    };
    if fog_type != 0 {
        body = body.and(record! { fog_color: [11u8, 12, 13, 14], fog_distance: 20.5 });
    }
    section("[Misc]", "misc", body.and(record! { fog_density: 21.5, far_clip: 22.5 }))
}

pub fn light(id: i32, kind: i32) -> Spelt {
    let (kind, tail) = match kind {
        1 => (shown(1, "directional"), record! { position: A, direction: B }),
        2 => (shown(2, "ambient"), record! {}),
        128 => (shown(128, "point"), record! { radius: 8.0, position: A }),
        129 => (shown(129, "spot"), record! { radius: 8.0, position: A, look_at: B }),
        other => (other.into(), record! {}),
    };
    record! { id: id, kind: kind, color: [0.25, 0.5, 0.75, 1.0], flags: 3 }.and(tail)
}

pub fn fo_model(id: i32) -> Spelt {
    record! {
        id: id, model: "fern", position: A, direction: B, fade_min: 20.5, fade_max: 21.5, factors: C,
        color: COLOR, detail_level: 2u8, unknown: 7u8, render_type: shown(9, "late_solid"),
        use_cached_models: shown(1u8, true), wiggle: -1,
    }
}

pub fn model(id: i32) -> Spelt {
    record! {
        id: id, model: "itm007", position: A, direction: B, factors: C, color: COLOR,
        use_cached_models: shown(0u8, false), wiggle: -1, visual_only: shown(1u8, true),
    }
}

fn dynamic_model(id: i32) -> Spelt {
    let part = |number: u8| {
        record! {
            parameters: [30.5, 31.5, 32.5, 33.5, 34.5, 35.5, 36.5], flag: number, color: COLOR,
            unknown: 25, model: "wing", texture: "scales",
        }
    };
    record! {
        id: id, unknown1: 21, unknown2: 22, position: A, direction: B, unknown3: 20.5, unknown4: 21.5,
        unknown5: C, unknown6: 23, unknown7: 24, part1: part(1), part2: part(2), part3: part(3),
    }
}

pub fn trigger(id: i32, shape: usize) -> Spelt {
    let tails = [record! { box_end: C }, record! { radius: 20.5 }, record! {}];
    let head = record! {
        id: id, shape: shown(shape as u32, ["box", "sphere", "point"][shape]), flag: shown(1, true),
        direction: A, kind: shown(18, "sign"), params: [21, 22, 23, u32::MAX], text: "*", position: B,
    };
    head.and(tails[shape].clone())
}

pub fn sample_3d(id: i32) -> Spelt {
    record! {
        id: id, sound: "brook", position: A, forward: B, up: C, min_distance: 20.5, max_distance: 21.5,
        volume: 80, loop_count: 22, falloff: 23,
    }
}

fn sample_2d(id: i32) -> Spelt {
    record! { id: id, sound: "wind", volume: 80, loop_count: 22, unknown: 23u8 }
}

fn effect(id: i32, kind: i32, is_v2: bool) -> Spelt {
    let volume = record! { param: 31, box_start: A, box_end: B };
    let (kind, tail) = match kind {
        1 => (shown(1, "leaves"), volume),
        4 => (4.into(), record! { param: 31, position: A }),
        7 => (7.into(), record! { effect: "e4001", position: A }),
        11 => (shown(11, "snowflakes"), record! { param: 31 }),
        13 => (
            shown(13, "effect_file"),
            record! { effect: "e4001", up: A, direction: B, position: C, min_quality: 32 },
        ),
        other => (other.into(), volume),
    };
    let v2 = is_v2.then(|| record! { render_order: shown(2, "late"), unknown: [21, 22, 23, 24] });
    record! { id: id, kind: kind }.and(v2.unwrap_or_default()).and(tail)
}

pub fn effects(is_v2: bool) -> Spelt {
    let records = (41..).zip([1, 4, 5, 6, 7, 10, 11, 13]).map(|(id, kind)| effect(id, kind, is_v2));
    let (name, json_type) =
        if is_v2 { ("[Effects_v2]", "effects_v2") } else { ("[Effects]", "effects") };
    list(name, json_type, records)
}

/// Each label is a kind and an id.
pub fn labels(labels: &[(usize, i32)]) -> Spelt {
    let label = |&(kind, id): &(usize, i32)| {
        record! {
            label: "label", id: id, kind: shown(kind as u32, ["fo_model", "model", "trigger"][kind - 2]),
        }
    };
    list("[Scene]", "scene", labels.iter().map(label))
}

fn vertex_modifier(id: i32, kind: i32) -> Spelt {
    record! { id: id, kind: kind, unknown1: A, color: COLOR }
        .and(if kind == 1 { record!(unknown2: B) } else { Spelt::default() })
        .and(record! { unknown3: 21, unknown4: 22u8 })
}

pub fn behaviour(model_id: i32) -> Spelt {
    record! { kind: shown(2001, "swing"), model_id: model_id }
}

pub fn dataset(size: i32) -> Spelt {
    let mut body = record! {
        size: hidden(size), scene_id: 7, scene_type: shown(1, "arena"), name_uid: 21, unknown1: 22u8,
        unknown2: 23u8, padding1: hidden([0u8; 2]), is_interior: shown(1, true),
        can_change_deck: shown(0u8, false), padding2: hidden([0u8; 3]), unknown3: 24,
        is_hot: shown(0, false),
    };
    if size == 36 {
        body = body.and(record! { unknown4: shown(1, true) });
    }
    section("[Dataset]", "dataset", body.and(record! { unknown5: "five", unknown6: "six" }))
}

pub fn waypoint_system(version: i32) -> Spelt {
    let from = |first: i32, fields: Spelt| if version >= first { fields } else { Spelt::default() };
    let waypoint = |id: i32| {
        record! { id: id }
            .and(from(4, record! { group: 51 }))
            .and(record! { position: A, walkable: counted([41, 42]), jumpable: counted([id]) })
    };
    let group = |id: i32| record! { id: id, compatible: counted([52, 51]) };
    let body = record! { version: version, zero: hidden(0) }
        .and(from(5, record! { unknown: [21, 22, 23, 24, 25, 26] }))
        .and(record! { waypoint_count: hidden(2), waypoints: [waypoint(41), waypoint(42)] })
        .and(from(2, record! { groups: counted([group(51), group(52)]) }))
        .and(from(3, record! { visible: [counted([42]), counted([42, 41])] }))
        .and(record! { end: hidden(0xFFFF) });
    section("[WaypointSystem]", "waypoint_system", body)
}

pub const LABELS: [(usize, i32); 7] =
    [(4, 41), (2, 41), (3, 42), (3, 41), (4, 43), (2, 42), (4, 42)];

/// Every section in the editor's order. Together they break no rule. Each list's ids run from 41.
pub fn everything() -> Vec<Spelt> {
    let texture = |name: &str, footstep: Spelt| record! { texture: name, footstep: footstep };
    vec![
        version(),
        misc(1),
        section("[Backdrop]", "backdrop", record! { name: "2_Forest" }),
        list("[Lights]", "lights", [light(41, 1), light(42, 128), light(43, 129)]),
        list("[FOModels_v4]", "fo_models", [41, 42].map(fo_model)),
        list("[Models_v3]", "models", [41, 42].map(model)),
        list("[DynamicModels]", "dynamic_models", [41, 42].map(dynamic_model)),
        list("[Triggers]", "triggers", [trigger(41, 0), trigger(42, 1), trigger(43, 2)]),
        list("[3DSamples_v2]", "samples_3d", [41, 42].map(sample_3d)),
        list("[2DSamples_v2]", "samples_2d", [41, 42].map(sample_2d)),
        section("[SoundProvider]", "sound_provider", record! { provider: 21 }),
        section("[AmbientSound]", "ambient_sound", record! { sound: 17 }),
        section("[Music]", "music", record! { track: shown(2, "tiralin") }),
        effects(false),
        effects(true),
        labels(&LABELS),
        list(
            "[VertexModifiers]",
            "vertex_modifiers",
            [0, 1, 2].map(|it| vertex_modifier(41 + it, it)),
        ),
        list("[Behaviours]", "behaviours", [41, 42].map(behaviour)),
        dataset(36),
        section("[SceneOrigin]", "scene_origin", record! { origin: A }),
        list(
            "[TextureProperties]",
            "texture_properties",
            [texture("default", (-2).into()), texture("rug", shown(17, "carpet"))],
        ),
        waypoint_system(6),
    ]
}

/// The scene with every section, in which these stand in for those of their type.
pub fn everything_with(replacements: impl IntoIterator<Item = Spelt>) -> Spelt {
    let mut sections = everything();
    for new in replacements {
        let index = sections.iter().position(|old| old.json["type"] == new.json["type"]).unwrap();
        sections[index] = new;
    }
    scene(sections)
}

pub fn full() -> Spelt {
    scene(everything())
}

/// Turns `triggers.records[0]` into the path that it has in [`full`], `sections[7].records[0]`.
pub fn at(path: &str) -> String {
    let json_type = path.split('.').next().unwrap();
    let index = everything().iter().position(|section| section.json["type"] == json_type).unwrap();
    format!("sections[{index}]{}", &path[json_type.len()..])
}
