//! Editing through the JSON form, and what it refuses.

use serde_json::{Value, json};
use worldcodec::wld::{FragmentId, Light, ParticleCloud, SpawnShape, Sphere, Wld};
use worldcodec::{ErrorKind, Result};

use crate::builder::{File, file_name, instance, le, light_def, region, sphere};
use crate::editing::lit;
use crate::support::*;

const POOL: &[u8] = b"\0BALL\0LAMP\0";

fn edited(file: &File, edit: impl FnOnce(&mut Vec<Value>)) -> Value {
    let mut json = to_value(&read(file));
    edit(json["fragments"].as_array_mut().unwrap());
    json
}

fn encoded(json: &Value) -> Result<Vec<u8>> {
    from_value(json)?.encode()
}

fn ball() -> Value {
    json!({"type": "sphere", "name": null, "radius": 0.5})
}

fn document(fragments: Value) -> Value {
    json!({"format": "wld", "schema": 2, "fragments": fragments})
}

#[test]
fn the_whole_document() {
    let expected = json!({
        "format": "wld",
        "schema": 2,
        "version": 0x0001_5500,
        "fragments": [
            {"id": 1, "type": "sphere", "name": "BALL", "radius": 0.5},
            {"id": 2, "type": "light_def", "name": "LAMP", "flags": 4, "frame_count": 1, "levels": [0.5]},
            {"id": 3, "type": "light", "name": null, "definition": 2, "flags": 0},
        ],
        "layout": {"strings": ["", "BALL", "LAMP"], "trailer": false, "trailing": [1]},
    });
    assert_eq!(to_value(&read(&lit().ending(&[1]))), expected);
}

#[test]
fn a_document_from_nothing_may_choose_its_ids() {
    let json = document(json!([
        ball(),
        {"id": 70, "type": "light_def", "name": "LAMP", "flags": 4, "frame_count": 1, "levels": [0.5]},
        {"type": "light", "name": null, "definition": 70, "flags": 0},
        {"type": "region", "name": null, "flags": 0, "ambient_light": null, "user_data": "",
         "render_vertex_count": 0, "cutting_obstacle_count": 0, "vertices": [], "walls": [],
         "nearby_regions": [], "obstacles": [], "visibility_nodes": [], "visibility_lists": [],
         "sphere": null},
    ]));
    let file = File::with_pool(b"\0LAMP\0").with(0x16, sphere(0)).with(0x1B, light_def(-1));
    let file = file.with(0x1C, instance(2)).with(0x22, region());
    let mut wld = from_value(&json).unwrap();
    assert_encodes(&wld, &file.bytes());
    wld.push(Sphere::default());
    assert_encodes(&wld, &file.with(0x16, le![0, 0.0]).bytes());
}

#[test]
fn inserting_without_an_id_retargets_nothing() {
    let json = edited(&lit(), |list| list.insert(1, ball()));
    let expected = File::with_pool(POOL).with(0x16, sphere(-1)).with(0x16, sphere(0));
    let expected = expected.with(0x1B, light_def(-6)).with(0x1C, instance(3));
    assert_encodes(&from_value(&json).unwrap(), &expected.bytes());
}

#[test]
fn deleting_renumbers() {
    let mut wld = from_value(&edited(&lit(), |list| drop(list.remove(0)))).unwrap();
    let expected = File::with_pool(POOL).with(0x1B, light_def(-6)).with(0x1C, instance(1));
    assert_encodes(&wld, &expected.bytes());
    assert_eq!(wld.push(Light::default()), FragmentId(4));
}

#[test]
fn a_deleted_fragment_that_is_still_used_is_not_replaced_by_a_new_one() {
    let words = "refers to the id 2, which is not in the file";
    let json = edited(&lit(), |list| drop(list.remove(1)));
    assert_fails(encoded(&json), ErrorKind::Refused, "fragments[1].definition", words);
    let json = edited(&lit(), |list| list[1] = ball());
    assert_fails(encoded(&json), ErrorKind::Refused, "fragments[2].definition", words);
    let forward = File::new().with(0x1C, instance(2)).with(0x1B, light_def(0));
    let json = edited(&forward, |list| list[1] = ball());
    assert_fails(encoded(&json), ErrorKind::Refused, "fragments[0].definition", words);
}

#[test]
fn a_copied_fragment_needs_another_id() {
    let json = edited(&lit(), |list| list.push(list[0].clone()));
    assert_fails(encoded(&json), ErrorKind::Unencodable, "fragments[3].id", "also has id 1");
}

#[test]
fn an_opaque_fragment_stops_renumbering_unless_it_is_forced() {
    let file = File::new().with(0x35, le![0]).with(0x0E, le![0, 1]);
    let inserted = File::new().with(0x35, le![0]).with(0x16, sphere(0)).with(0x0E, le![0, 1]);
    for (mut json, expected) in [
        (edited(&file, |list| list.insert(1, ball())), inserted),
        (edited(&file, |list| drop(list.remove(0))), File::new().with(0x0E, le![0, 1])),
    ] {
        let words = "would renumber fragment 2 (opaque)";
        assert_fails(encoded(&json), ErrorKind::Refused, "", words);
        delete_layout_keys(&mut json);
        assert_fails(encoded(&json), ErrorKind::Refused, "", words);
        json["allow_renumbering"] = json!(true);
        assert_encodes(&from_value(&json).unwrap(), &expected.bytes());
    }

    let mut appended = edited(&file, |list| list.push(ball()));
    let expected = file.with(0x16, sphere(0)).bytes();
    assert_encodes(&from_value(&appended).unwrap(), &expected);
    delete_layout_keys(&mut appended);
    assert_encodes(&from_value(&appended).unwrap(), &expected);
}

#[test]
fn a_recorded_offset_does_not_undo_a_rename() {
    let file = |pool: &[u8], name| File::with_pool(pool).with(0x16, sphere(name));
    for (name, expected) in [
        (json!("OAK"), file(b"\0PALMTREE\0OAK\0", -10)),
        (json!("PALMTREE"), file(b"\0PALMTREE\0", -1)),
        (json!(null), file(b"\0PALMTREE\0", 0)),
    ] {
        let json = edited(&file(b"\0PALMTREE\0", -5), |list| list[0]["name"] = name);
        assert_eq!(encoded(&json).unwrap(), expected.bytes());
    }
}

#[test]
fn a_recorded_offset_does_not_undo_a_retargeting() {
    let file =
        |link, volume| File::with_pool(b"\0PALMTREE\0").with(0x15, le![0, link, 0, volume, 0]);
    let json = edited(&file(-5, -5), |list| {
        (list[0]["definition"], list[0]["volume"]) = (json!(1), json!({"marker": "own_mesh"}));
    });
    assert_eq!(encoded(&json).unwrap(), file(1, -2).bytes());
}

#[test]
fn spawn_shapes_have_names_and_other_values_stay_numbers() {
    let shapes = json!(["box", "sphere", "ring", "spray", "disk", "second_ring", 6]);
    for (stored, shape) in (0_u32..).zip(shapes.as_array().unwrap()) {
        let wld = read(&File::new().with(0x34, le![0, 0, 0, stored, [0; 17]]));
        assert_eq!(record::<ParticleCloud>(&wld, 0).spawn_shape, SpawnShape(stored));
        assert_eq!(&to_value(&wld)["fragments"][0]["spawn_shape"], shape);
    }
}

#[test]
fn mistakes_are_errors_with_a_path() {
    let file = lit().with(0x15, le![0, 0, 0, 0, 0]).with(0x01, file_name(b"A\0"));
    for (index, key, value, path, words) in [
        (0, "raduis", json!(1), "raduis", "did you mean \"radius\""),
        (0, "type", json!("ball"), "type", "one of default_palette_file, bitmap_info"),
        (0, "id", json!(0), "id", "a fragment id"),
        (0, "id", json!(3_221_225_470_u32), "id", "a fragment id"),
        (0, "name", json!(true), "name", "a name or null"),
        (0, "name", json!("\u{100}"), "name", "not Latin-1"),
        (0, "radius", json!(1e39), "radius", "a 32-bit float"),
        (0, "layout", json!({"radius": 1}), "layout.radius", "only one spelling"),
        (0, "layout", json!({"padding": {"bytes": []}}), "layout.padding.size_mod_4", "missing"),
        (1, "flags", json!(-1), "flags", "from 0 to 4294967295"),
        (1, "colors", json!([[1, 2]]), "colors[0]", "expected 3 items, found 2"),
        (2, "definition", json!(0), "definition", "a fragment id, a name or null"),
        (2, "definition", json!(1.5), "definition", "a fragment id, a name or null"),
        (2, "definition", json!({"marker": "own_mesh"}), "definition.dangling", "missing"),
        (3, "volume", json!({"marker": "own"}), "volume.marker", "\"own_mesh\" or \"bone_meshes\""),
        (4, "layout", json!({"file": [1, 0]}), "layout.file", "must start with 0"),
    ] {
        let json = edited(&file, |list| list[index][key] = value);
        let path = format!("fragments[{index}].{path}");
        assert_fails(from_value(&json), ErrorKind::Json, &path, words);
    }
    let highest_id = edited(&file, |list| list[0]["id"] = json!(3_221_225_469_u32));
    assert_eq!(encoded(&highest_id).unwrap(), file.bytes());
}

#[test]
fn a_volume_may_be_named_marker() {
    let wld = read(&File::with_pool(b"\0marker\0").with(0x15, le![0, 0, 0, -1, 0]));
    assert_eq!(to_value(&wld)["fragments"][0]["volume"], "marker");
}

#[test]
fn pool_padding_may_not_decode_to_the_end_of_a_string() {
    let mut json = to_value(&read(&lit()));
    // The padding starts at offset 11, where the key goes on 2A 95 7A 95 6A 95 3A.
    json["layout"]["string_padding"] = json!([0x95, 0x2A, 0, 0, 0, 0, 0x3A]);
    assert_fails(from_value(&json), ErrorKind::Json, "layout.string_padding[6]", "end a string");
}

#[test]
fn the_envelope_is_checked() {
    for (key, value, words) in [
        ("format", json!("wdl"), "is \"wdl\", not \"wld\""),
        ("schema", json!(3), "reads schemas 1 to 2, not 3"),
        ("allow_renumbering", json!(1), "true or false"),
        ("verison", json!(1), "did you mean \"version\""),
    ] {
        let mut json = document(json!([]));
        json[key] = value;
        assert_fails(Wld::from_json(json.to_string()), ErrorKind::Json, key, words);
    }
}

#[test]
fn a_key_one_slip_away_is_suggested() {
    let error = |key: &str| {
        let json = edited(&lit(), |list| list[0][key] = json!(1));
        from_value(&json).unwrap_err().to_string()
    };
    for key in ["RADIUS", "radiuss", "radus", "radias", "ardius"] {
        let expected = format!("fragments[0].{key}: unknown key; did you mean \"radius\"?");
        assert_eq!(error(key), expected);
    }
    for key in ["radiusss", "radi", "radees", "ix"] {
        let keys = "the keys here are id, type, name, radius, layout";
        assert_eq!(error(key), format!("fragments[0].{key}: unknown key; {keys}"));
    }
}

#[test]
fn mistakes_in_the_text() {
    let text = read(&lit().with(0x34, vec![0; 84])).to_json();
    for (from, to, path, words) in [
        ("\"radius\"", "\"raduis\"", "fragments[0].raduis", "did you mean \"radius\""),
        ("0.5", "0.5, \"radius\": 1", "fragments[0].radius", "occurs twice"),
        ("0.5", "{}", "fragments[0].radius", "found an object"),
        ("0.5", "[]", "fragments[0].radius", "found a list"),
        ("0.5", "\"NaN:0x00000001\"", "fragments[0].radius", "a 32-bit float"),
        ("\"box\"", "\"cube\"", "fragments[3].spawn_shape", "a number or one of box, sphere"),
        ("0.5", "0.5,", "", "not valid JSON"),
        (&text, " ", "", "empty"),
    ] {
        assert_fails(Wld::from_json(text.replace(from, to)), ErrorKind::Json, path, words);
    }
}
