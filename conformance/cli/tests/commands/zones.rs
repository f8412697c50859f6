//! `check` of a WLD against its textures and its zone's models.

use crate::samples::valley;
use crate::support::{Sandbox, assert_has, pfs};

type Members = Vec<(&'static str, Vec<u8>)>;

/// The valley places a tent and has grass on it. `_obj` has one model, and it has these textures.
fn zone(model: &str, textures: [&'static str; 2]) -> [(&'static str, Members); 2] {
    let zone = [("valley.wld", valley::zone()), ("objects.wld", valley::placements())];
    let zone = zone.map(|(name, wld)| (name, wld.encode().unwrap()));
    let models = ("valley_obj.wld", valley::model(model, "CANVAS").encode().unwrap());
    let [here, there] = textures.map(|name| (name, b"BM".to_vec()));
    [("Valley", [&zone[..], &[here]].concat()), ("VALLEY_obj", vec![models, there])]
}

fn messages(sandbox: &Sandbox, paths: &str) -> Vec<String> {
    let lines = sandbox.run(&format!("check {paths} --json")).expect(0).json_lines();
    let findings = lines.iter().flat_map(|line| line["findings"].as_array().unwrap());
    let mut messages: Vec<_> = findings.map(|it| it["message"].as_str().unwrap().into()).collect();
    messages.sort();
    messages
}

#[test]
fn a_zone_is_judged_alike_in_archives_in_folders_and_in_one_folder() {
    for (model, textures, expected) in [
        ("TENT", ["grass.bmp", "CANVAS.BMP"], &[][..]),
        ("Tent", ["canvas.bmp", "grass.bmp"], &[]),
        ("TENT", ["moss.bmp", "canvas.bmp"], &["there is no grass.bmp"]),
        (
            "HUT",
            ["grass.bmp", "x.dds"],
            &["there is no canvas.bmp", "there is no model \"TENT_ACTORDEF\""],
        ),
    ] {
        let sandbox = Sandbox::new();
        for (archive, members) in zone(model, textures) {
            sandbox.write(format!("packed/{archive}.s3d"), pfs(&members));
            for (name, bytes) in members {
                sandbox.write(format!("folders/{archive}/{name}"), &bytes);
                sandbox.write(format!("flat/{name}"), &bytes);
            }
        }
        for layout in ["packed", "folders", "flat"] {
            assert_eq!(messages(&sandbox, layout), expected, "{layout}");
        }
    }
}

#[test]
fn a_file_that_is_absent_proves_nothing_and_one_that_is_damaged_is_a_finding() {
    let (sandbox, [(_, zone), (_, models)]) =
        (Sandbox::new(), zone("HUT", ["a.bmp", "canvas.bmp"]));
    zone[..2].iter().for_each(|(name, bytes)| sandbox.write(format!("bare/{name}"), bytes));
    assert_eq!(messages(&sandbox, "bare"), [""; 0]);

    sandbox.write("valley.s3d", pfs(&zone));
    sandbox.write("valleys_obj.s3d", pfs(&models));
    let no_grass = "there is no grass.bmp, unless in an `_obj` archive that is not here";
    assert_eq!(messages(&sandbox, "valley.s3d"), [no_grass]);
    sandbox.write("valley_2_obj.s3d", pfs(&models));
    assert_eq!(messages(&sandbox, "valley.s3d"), ["there is no grass.bmp"]);
    sandbox.write("valley_obj.s3d", &pfs(&models)[..40]);
    let messages = messages(&sandbox, "valley.s3d");
    assert_eq!(messages.len(), 2);
    messages
        .iter()
        .for_each(|it| assert_has(it, "cannot be held against valley_obj.s3d: offset 40"));
}

#[test]
fn a_model_may_be_in_any_of_the_zones_obj_archives() {
    let (sandbox, [(_, zone), (_, models)]) =
        (Sandbox::new(), zone("HUT", ["grass.bmp", "canvas.bmp"]));
    sandbox.write("valley.s3d", pfs(&zone));
    sandbox.write("valley_obj.s3d", pfs(&models));
    // What was extracted beside an archive does not stand in for it.
    sandbox.write("valley_obj/valley_obj.wld", valley::models().encode().unwrap());
    let out = sandbox.run("check valley.s3d/objects.wld").expect(0).out();
    assert_has(&out, "warning[wld.missing-model] offset 128, fragments[2].definition");
    sandbox.write("valley_2_obj.s3d", pfs(&[("more.wld", valley::models().encode().unwrap())]));
    assert_eq!(messages(&sandbox, "valley.s3d"), [""; 0]);
}

#[test]
fn a_wld_that_lies_beside_its_archive_has_that_archives_textures() {
    let (sandbox, [(_, zone), _]) = (Sandbox::new(), zone("TENT", ["grass.bmp", "canvas.bmp"]));
    sandbox.write("valley.wld", &zone[0].1);
    sandbox.write("screenshot.bmp", "BM");
    assert_eq!(messages(&sandbox, "valley.wld"), ["there is no grass.bmp"]);
    sandbox.write("Valley.s3d", pfs(&zone));
    assert_eq!(messages(&sandbox, "valley.wld"), [""; 0]);
}

#[test]
fn the_models_of_another_zone_in_the_same_folder_do_not_count() {
    let (sandbox, [(_, members), _]) = (Sandbox::new(), zone("TENT", ["grass.bmp", "a.bmp"]));
    members.iter().for_each(|(name, bytes)| sandbox.write(format!("flat/{name}"), bytes));
    for (file, model) in [("valley_obj", "HUT"), ("hill_obj", "TENT"), ("hill_chr", "ELF")] {
        sandbox.write(format!("flat/{file}.wld"), valley::model(model, "GRASS").encode().unwrap());
    }
    assert_eq!(messages(&sandbox, "flat"), ["there is no model \"TENT_ACTORDEF\""]);
}
