//! Replays the fuzz targets' seeds, and the inputs on which one of them or a property has failed.

use std::path::Path;

use serde_json::{Value as Json, json};
use worldcodec::Document;
use worldcodec_conformance::fuzz::TARGETS;
use worldcodec_conformance::laws;

#[test]
fn saved_inputs_pass_their_targets() {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz");
    let mut replayed = 0;
    for kind in ["seeds", "regressions"] {
        for folder in std::fs::read_dir(fuzz.join(kind))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
        {
            let (_, target) = TARGETS
                .iter()
                .find(|(name, _)| folder.ends_with(name))
                .expect("the folder is named after a target");
            for path in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
                println!("{}", path.display());
                target(&std::fs::read(path).unwrap());
                replayed += 1;
            }
        }
    }
    assert!(replayed > 0);
}

#[test]
fn every_target_has_a_file_for_cargo_fuzz() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/fuzz_targets");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), TARGETS.len());
    for (name, _) in TARGETS {
        let source = std::fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap();
        assert!(source.contains(&format!("fuzz::target({name:?})(")), "{name}");
    }
}

#[test]
fn paths_that_move_keep_their_offsets_inside_other_paths() {
    let map = json!({
        "format": "wdl", "schema": 2, "expansion": "wotlk", "wmo_paths": ["a", "b", "c"], "tiles": [],
        "layout": {"path_block": ["a", "xb", "xc"], "wmo_paths": [null, 3, 6]},
    });
    let edit = json!({"edit": "insert", "path": "wmo_paths[0]", "value": "a"});
    let edited = restamped(&map, edit);
    assert_eq!(edited["layout"]["wmo_paths"], json!([null, null, 3, 6]));
}

#[test]
fn a_track_without_a_name_is_copied_and_not_shared() {
    let wld = json!({"format": "wld", "schema": 2, "version": 87296, "fragments": [
        {"id": 1, "type": "track", "name": null, "definition": null, "flags": 0},
        {"id": 2, "type": "skeleton", "name": null, "flags": 0, "volume": null, "bones": [
            {"name": "BONE", "flags": 0, "track": 1, "sprite": null, "children": []},
        ]},
    ]});
    let edited = restamped(&wld, json!({"edit": "copy_fragments", "source": wld, "ids": [2]}));
    assert_eq!(edited["fragments"].as_array().unwrap().len(), 4);
}

fn restamped(form: &Json, edit: Json) -> Json {
    let document = Document::from_json(form.to_string()).unwrap();
    let edited = laws::restamp(&document, &[serde_json::from_value(edit).unwrap()]);
    let written = Document::decode(&edited.encode().unwrap()).unwrap();
    serde_json::from_str(&written.to_json()).unwrap()
}
