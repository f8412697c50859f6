//! What the game's loader needs, in whole files that have no other finding.

use serde_json::{Value, json};
use worldcodec::wld::Wld;

use crate::builder::{File, file_name, le};
use crate::support::{assert_encodes, from_value, read};

fn region(name: &str) -> Value {
    json!({"type": "region", "name": name, "flags": 0, "ambient_light": null,
        "render_vertex_count": 0, "cutting_obstacle_count": 0, "visibility_lists": [{"runs": [194]}],
        "sphere": {"center": [0, 0, 0], "radius": 9}, "user_data": ""})
}

/// A zone with a skinned model, its placement and its lights. A fragment's id is its index plus 1.
fn zone() -> Value {
    let instance = |kind, of| json!({"type": kind, "name": null, "definition": of, "flags": 0});
    let leaf = |region| json!({"plane": [0, 0, 0, 0], "region": region, "front": 0, "back": 0});
    let (zero, run) = ([0; 3], |count| json!([{"count": count, "index": 0}]));
    let mut fragments = json!([
        {"type": "bitmap_info", "name": "BOX", "files": ["BOX.BMP"]},
        {"type": "simple_sprite_def", "name": "BOX_SPRITE", "flags": 16, "frames": [1]},
        instance("simple_sprite", 2),
        {"type": "material", "name": "BOX_MDF", "flags": 0, "render_method": 1, "pen_color": 0,
            "brightness": 0, "scaled_ambient": 0, "sprite": 3},
        {"type": "material_palette", "name": "BOX_MP", "flags": 0, "materials": [4]},
        {"type": "mesh", "name": "BOX_DMSPRITEDEF", "flags": 3, "palette": 5, "animation": null,
            "color_track": null, "volume": null, "center": [5, 0, 0], "hot_spot": zero, "radius": 1,
            "bounding_box": {"min": zero, "max": zero}, "scale": 0, "positions": [zero], "normals": [zero],
            "triangles": [{"flags": 0, "vertices": zero}], "triangle_runs": run(1), "vertex_runs": run(1)},
        instance("mesh_instance", 6),
        {"type": "track_def", "name": "BOX_TRACKDEF", "flags": 8,
            "frames": [{"rotation": [16384, 0, 0, 0], "translation": zero, "scale": 256}]},
        {"type": "track", "name": "BOX_TRACK", "definition": 8, "flags": 0},
        {"type": "skeleton", "name": "BOX_HS_DEF", "flags": 0, "volume": null,
            "bones": [{"name": "BOX_DAG", "flags": 0, "track": 9, "sprite": null, "children": []}],
            "skins": {"meshes": [7], "links": [0]}},
        {"type": "actor_def", "name": "BOX_ACTORDEF", "flags": 0, "callback": null, "volume": null,
            "actions": [{"levels": [{"min_distance": 0, "max_distance": 1e30}]}], "sprites": [7], "user_data": ""},
        {"type": "world_tree", "name": null,
            "nodes": [{"plane": [1, 0, 0, 0], "region": 0, "front": 2, "back": 3}, leaf(1), leaf(2)]},
        region("R000001"),
        region("R000002"),
        {"type": "light_def", "name": "L0_LDEF", "flags": 4, "frame_count": 1, "levels": [1]},
        instance("light", 15),
        {"type": "ambient_light", "name": null, "light": 16, "flags": 0, "regions": [0, 1]},
        {"type": "point_light", "name": null, "light": 16, "flags": 0, "position": zero, "radius": 1},
        {"type": "actor", "name": null, "definition": "BOX_ACTORDEF", "flags": 0, "volume": null,
            "location": {"position": zero, "heading": 0, "pitch": 0, "roll": 0, "region": 0}, "user_data": ""},
    ]);
    let all = fragments.as_array_mut().unwrap();
    all.iter_mut().zip(1..).for_each(|(fragment, id)| fragment["id"] = id.into());
    for list in ["vertices", "nearby_regions", "walls", "obstacles", "visibility_nodes"] {
        all[12..14].iter_mut().for_each(|region| region[list] = json!([]));
    }
    ["colors", "bone_runs", "ops"].iter().for_each(|list| all[5][list] = json!([]));
    json!({"format": "wld", "schema": 2, "fragments": fragments})
}

/// The severity, rule and path of each finding after `change`.
fn found(change: impl FnOnce(&mut Vec<Value>)) -> String {
    let mut json = zone();
    change(json["fragments"].as_array_mut().unwrap());
    let wld = Wld::decode(&from_value(&json).unwrap().encode().unwrap()).unwrap();
    let line =
        |it: &worldcodec::Finding| format!("{} {} {}", it.severity, &it.rule[4..], &it.path[9..]);
    wld.validate().iter().map(line).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_change_gets_the_severity_of_what_the_game_does() {
    let (long, longest) = ("L".repeat(32), "L".repeat(31));
    let list = json!({"runs": [194]});
    assert_eq!(found(|_| {}), "");
    for (index, pointer, value, expected) in [
        (1, "/frames/0", json!(null), "error missing-reference [1].frames[0]"),
        (9, "/bones/0/track", json!(null), "error missing-reference [9].bones[0].track"),
        (9, "/skins/meshes/0", json!(null), "error missing-reference [9].skins.meshes[0]"),
        (16, "/light", json!(null), "error missing-reference [16].light"),
        (18, "/definition", json!(null), "error missing-reference [18].definition"),
        (4, "/materials/0", json!(null), "warning missing-reference [4].materials[0]"),
        (5, "/palette", json!(null), "warning missing-reference [5].palette"),
        (6, "/definition", json!(null), "warning missing-reference [6].definition"),
        (17, "/light", json!(null), "warning missing-reference [17].light"),
        (3, "/sprite", json!(null), ""),
        (3, "/name", json!(null), "error missing-name [3].name"),
        (9, "/name", json!(null), "error missing-name [9].name"),
        (10, "/name", json!(null), "error missing-name [10].name"),
        (8, "/name", json!(null), "warning missing-name [8].name"),
        (9, "/name", json!("BOX"), "error name-taken [9].name"),
        (5, "/name", json!("BOX"), ""),
        (10, "/name", json!(long), "error long-name [10].name"),
        (10, "/name", json!(longest), ""),
        (8, "/name", json!(long), "warning long-name [8].name"),
        (18, "/definition", json!(long), "warning long-name [18].definition"),
        (5, "/name", json!(long), ""),
        (6, "/definition", json!("BOX_MDF"), "error reference-type [6].definition"),
        (6, "/definition", json!("BOX_DMSPRITEDEF"), ""),
        (6, "/definition", json!("BOX_HS_DEF"), ""),
        (0, "/files", json!(vec!["A"; 17]), "error bitmap-files [0].files"),
        (0, "/files", json!(vec!["A"; 16]), ""),
        (5, "/flags", json!(2), "error unflagged-center [5].center"),
        (5, "/vertex_runs", json!([]), "warning missing-part [5].vertex_runs"),
        (7, "/frames", json!([]), "warning missing-part [7].frames"),
        (18, "/location", json!(null), "warning missing-part [18].location"),
        (9, "/bones/0/children", json!([2]), "error bone-index [9].bones[0].children[0]"),
        (9, "/bones/0/children", json!([1]), "warning bone-index [9].bones[0].children[0]"),
        (10, "/sprites", json!([]), "error sprite-count [10].sprites"),
        (13, "/sphere", json!(null), "error region-sphere [13].sphere"),
        (13, "/vertices", json!([[1, 2, 3]]), "error read-otherwise [13].vertices"),
        (13, "/flags", json!(0x20), "error read-otherwise [13].flags"),
        (13, "/visibility_lists", json!([]), "error read-otherwise [13].visibility_lists"),
        (
            13,
            "/visibility_lists",
            json!([list, list]),
            "error read-otherwise [13].visibility_lists",
        ),
        (
            13,
            "/visibility_lists/0",
            json!({"runs": [195]}),
            "error visibility-index [13].visibility_lists[0]",
        ),
        (
            13,
            "/visibility_lists/0",
            json!({"words": [2]}),
            "error visibility-index [13].visibility_lists[0]",
        ),
        (13, "/visibility_lists/0", json!({"runs": [194, 9]}), ""),
    ] {
        let got = found(|all| *all[index].pointer_mut(pointer).unwrap() = value.clone());
        assert_eq!(got, expected, "{index}{pointer} = {value}");
    }
}

#[test]
fn an_order_that_only_the_2001_client_minds_is_a_warning() {
    assert_eq!(found(|all| all[13..17].rotate_left(1)), "warning load-order [15].regions[1]");
    assert_eq!(found(|all| all[11..].rotate_right(1)), "warning load-order [11]");
    assert_eq!(
        found(|all| all[10..].rotate_right(1)),
        "warning load-order [10]; warning forward-reference [10].definition"
    );
    assert_eq!(found(|all| drop(all.remove(11))), "warning missing-part [11]");
    assert_eq!(
        found(|all| all[17]["regions"] = json!([2])),
        "warning region-index [17].regions[0]"
    );
}

#[test]
fn a_repeated_material_matters_only_if_it_differs() {
    let with_twin = |method: u32| {
        found(|all| {
            all.push(all[3].clone());
            (all[19]["id"], all[19]["render_method"]) = (20.into(), method.into());
        })
    };
    assert_eq!([with_twin(1), with_twin(2)], ["", "warning duplicate-name [19].name"]);
}

#[test]
fn a_file_name_gets_its_nul() {
    let file = |name: &[u8]| File::new().with(0x03, le![0, 0, file_name(name)]);
    let mut wld = read(&file(b"BOXBOX.BMP"));
    assert_eq!(wld.fix()[0].rule, "wld.file-name-end");
    assert_encodes(&wld, &file(b"BOXBOX.BMP\0").bytes());
}
