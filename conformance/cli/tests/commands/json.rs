use serde_json::json;

use crate::support::{Sandbox, assert_has, list, sample};

#[test]
fn every_sample_survives_decode_and_encode() {
    let sandbox = Sandbox::new();
    for name in ["island.wdl", "valley.wld", "sc_0001.scn"] {
        let json = sandbox.pipe(&sample(name), "decode -").expect(0).0.stdout;
        assert!(sandbox.pipe(&json, "encode - -o -").expect(0).0.stdout == sample(name), "{name}");
    }
}

#[test]
fn encode_reads_what_powershell_saves() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("decode sc_0001.scn -o a.json").expect(0);
    let text = String::from_utf8(sandbox.read("a.json")).unwrap().replace('\n', "\r\n");
    let units =
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    sandbox.write("a.json", units);
    sandbox.run("encode a.json -o out.scn").expect(0);
    assert_eq!(sandbox.read("out.scn"), sample("sc_0001.scn"));
}

#[test]
fn a_failure_names_the_field_and_leaves_the_output_alone() {
    let sandbox = Sandbox::with_samples();
    let mut json = sandbox.decode("island.wdl");
    json["tiles"][1]["hoels"] = json!([]);
    sandbox.write("a.json", json.to_string());
    sandbox.run("encode a.json -o island.wdl").fails(1, "a.json: tiles[1]");
    sandbox.run("encode a.json -o valley.s3d/valley.wld").expect(1);
    sandbox.run("encode gone.json -o island.wdl").fails(2, "gone.json: ");
    assert!(sandbox.read("island.wdl") == sample("island.wdl"));
    assert!(sandbox.read("valley.s3d") == sample("valley.s3d"));
}

#[test]
fn json_input_is_bounded() {
    let run = Sandbox::new().pipe(&[b' '; 4000], "encode - -o a.wdl --max-size 100");
    run.fails(1, "over the size limit of 3200 bytes");
}

#[test]
fn an_invalid_document_is_written_with_a_warning() {
    let sandbox = Sandbox::with_samples();
    let mut json = sandbox.decode("island.wdl");
    json["version"] = 17.into();
    let run = sandbox.pipe(json.to_string().as_bytes(), "encode - -o a.wdl").expect(0);
    assert_has(&run.err(), "a.wdl: written, but invalid");
    assert_eq!(sandbox.read("a.wdl")[8], 17);
}

#[test]
fn encode_replaces_and_adds_members() {
    let sandbox = Sandbox::with_samples();
    sandbox.edit("valley.s3d/lights.wld", "valley.s3d/LIGHTS.WLD", |_| {});
    assert!(sandbox.read("valley.s3d") == sample("valley.s3d"));

    sandbox.edit("valley.s3d/lights.wld", "valley.s3d/lights.wld", |wld| {
        wld["fragments"][2]["radius"] = 99.5.into();
    });
    sandbox.edit("valley.wld", "valley.s3d/copy.wld", |_| {});
    assert_eq!(sandbox.decode("valley.s3d/lights.wld")["fragments"][2]["radius"], 99.5);
    sandbox.run("diff valley.s3d/copy.wld valley.s3d/valley.wld").expect(0);
}

#[test]
fn runs_that_write_into_one_archive_at_once_lose_no_member() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("decode valley.wld -o a.json").expect(0);
    let start =
        |number| sandbox.command(&format!("encode a.json -o valley.s3d/{number}.wld")).spawn();
    for child in (0..8).map(start).collect::<Vec<_>>() {
        assert!(child.unwrap().wait().unwrap().success());
    }
    assert_eq!(sandbox.run("check valley.s3d --json").json_lines().len(), 3 + 8);
}

#[test]
fn renumbering_past_an_opaque_fragment_needs_force() {
    let sandbox = Sandbox::with_samples();
    // The first fragment becomes one of a type that nobody knows.
    let spans = sandbox.run("explain valley.wld --json").json_lines();
    let tag = spans.iter().find(|span| span["path"] == "fragments[0].type").unwrap();
    let mut bytes = sample("valley.wld");
    bytes[tag["offset"].as_u64().unwrap() as usize] = 0x7F;
    sandbox.write("opaque.wld", bytes);

    let mut json = sandbox.decode("opaque.wld");
    list(&mut json["fragments"]).insert(1, json!({"type": "sphere", "name": null, "radius": 1}));
    sandbox.write("a.json", json.to_string());
    sandbox.run("encode a.json -o out.wld").fails(1, "pass --force");
    assert!(!sandbox.path("out.wld").exists());
    sandbox.run("encode a.json -o out.wld --force").expect(0);
    assert_eq!(sandbox.decode("out.wld")["fragments"][1]["type"], "sphere");
}

#[test]
fn strings_from_a_file_cannot_steer_the_terminal() {
    let (sandbox, text) = (Sandbox::with_samples(), "\x1B[2J\u{9B}\x7F");
    sandbox.edit("valley.wld", "a.wld", |wld| wld["fragments"][1]["name"] = text.into());
    assert_eq!(sandbox.decode("a.wld")["fragments"][1]["name"], text);
    for command in
        ["decode a.wld", "explain a.wld", "explain a.wld --json", "diff a.wld valley.wld"]
    {
        let output = sandbox.run(command).out();
        assert_has(&output, "[2J");
        assert!(!output.contains(|it: char| it.is_control() && it != '\n'), "{command}");
    }
}

#[test]
fn encode_suggests_decode_for_what_is_not_json() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("encode island.wdl -o island.json").fails(1, "`worldcodec decode island.wdl`");
    sandbox.run("encode valley.s3d -o a.json").fails(1, "`worldcodec decode valley.s3d/name.wld`");
}

#[test]
fn a_missing_member_is_told_the_nearest() {
    let sandbox = Sandbox::with_samples();
    for command in ["decode", "check", "explain"] {
        sandbox
            .run(&format!("{command} valley.s3d/light.wld"))
            .fails(2, "the nearest is lights.wld");
    }
}

#[test]
fn a_higher_limit_is_advised_only_where_it_would_help() {
    let sandbox = Sandbox::with_samples();
    sandbox.pipe(&sample("island.wdl"), "decode - --max-size 100").fails(1, "--max-size raises");
    let mut json = sandbox.decode("island.wdl");
    json["layout"] = json!({"tail": 200_000_000});
    let run = sandbox.pipe(json.to_string().as_bytes(), "encode - -o a.wdl --max-size 1G");
    assert!(!run.fails(1, "size limit").err().contains("--max-size"));
}

#[test]
fn holes_in_a_map_taken_for_vanilla_get_advice() {
    let sandbox = Sandbox::with_samples();
    let mut tile = sandbox.decode("island.wdl")["tiles"][0].take();
    tile.as_object_mut().unwrap().shift_remove("ocean");
    let map =
        serde_json::json!({"format": "wdl", "schema": 1, "expansion": "vanilla", "tiles": [tile]});
    let run = sandbox.pipe(map.to_string().as_bytes(), "encode - -o out.wdl");
    run.fails(1, "vanilla has no MAHO; if the map is for a later client");
}

#[test]
fn a_records_missing_keys_are_named_at_once() {
    let (sandbox, head) =
        (Sandbox::new(), r#"{"format": "wld", "schema": 2, "version": 87296, "fragments""#);
    let lamp = format!(r#"{head}: [{{"type": "point_light", "name": null, "flags": 0}}]}}"#);
    let run = sandbox.pipe(lamp.as_bytes(), "encode - -o a.wld");
    run.fails(1, "fragments[0].light: this key is missing; so are position, radius");

    let mut scene = Sandbox::with_samples().decode("sc_0001.scn");
    let light = &mut crate::support::section(&mut scene, "lights")["records"][0];
    light
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["position", "radius", "direction", "look_at"].contains(&&**key));
    light["kind"] = "spot".into();
    sandbox
        .pipe(scene.to_string().as_bytes(), "encode - -o a.scn")
        .fails(1, "; so are position, look_at");
}
