//! A stored document of schema 1 gives the bytes that it gave.

use serde_json::{Value, json};
use worldcodec::wld::{ActorDef, Body, FragmentId, Wld};

use crate::builder::{File, le};
use crate::support::{assert_encodes, from_value};

fn upgraded(fragment: Value) -> Wld {
    let sphere = json!({"id": 70, "type": "sphere", "name": "A", "radius": 0.5});
    from_value(&json!({"format": "wld", "schema": 1, "fragments": [sphere, fragment]})).unwrap()
}

fn model(max_distances: &[f32]) -> Value {
    json!({"type": "actor_def", "name": "B", "flags": 0, "callback": "A", "volume": 70,
        "actions": [{"unknown": 7, "max_distances": max_distances}], "sprites": [], "user_data": ""})
}

fn with(mut fragment: Value, key: &str, value: Value) -> Value {
    fragment[key] = value;
    fragment
}

#[test]
fn each_record_that_has_changed_gives_its_old_bytes() {
    let actor = json!({"type": "actor", "name": null, "definition": "B", "flags": 0x30, "volume": 70, "user_data": ""});
    let light = json!({"type": "light_def", "name": "B", "flags": 0x8, "frame_count": 2});
    let head = le![-3, 0, -1, 1, 0, 1];
    for (fragment, type_id, body) in [
        (model(&[9.0]), 0x14, le![head, 1, 7, 9.0, 0]),
        (model(&[]), 0x14, le![head, 0, 7, 0]),
        (model(&[8.0, 9.0]), 0x14, le![head, 2, 7, 8.0, 9.0, 0]),
        (actor.clone(), 0x15, le![0, -3, 0x20, 1, 0]),
        (with(actor, "sound", json!("A")), 0x15, le![0, -3, 0x30, 1, -1, 0]),
        (light.clone(), 0x1B, le![-3, 0x8, 2]),
        (with(light, "levels", json!([0.5])), 0x1B, le![-3, 0xC, 1, 0.5]),
    ] {
        let file = File::with_pool(b"\0A\0B\0").with(0x16, le![-1, 0.5]).with(type_id, body);
        assert_encodes(&upgraded(fragment), &file.bytes());
    }
}

#[test]
fn a_record_that_reads_the_same_keeps_the_ids_of_its_document() {
    let wld = upgraded(model(&[9.0]));
    assert_eq!(wld.fragments()[0].id(), FragmentId(70));
    assert_eq!(wld.all::<ActorDef>().next().unwrap().actions[0].levels[0].max_distance, 9.0);
}

#[test]
fn a_model_of_two_levels_that_was_kept_as_bytes_is_read() {
    let data = le![0, 0, 1, 0, 0, 2, [0.0, 9.0, 9.0, 99.0], 0];
    let opaque = json!({"type": "opaque", "type_id": 0x14, "name": "B", "data": data});
    let wld = from_value(&json!({"format": "wld", "schema": 1, "fragments": [opaque]})).unwrap();
    assert!(
        matches!(&wld.fragments()[0].body, Body::ActorDef(it) if it.actions[0].levels.len() == 2)
    );
    // This one gave no bytes, since its first id is not its number, and it still opens.
    assert!(matches!(upgraded(opaque).fragments()[1].body, Body::Opaque(_)));
}
