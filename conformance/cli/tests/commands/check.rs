use serde_json::json;
use worldcodec::scn::{Dataset, Trigger, TriggerKind};

use crate::mpq_builder::{Builder, Member};
use crate::samples::{scene, valley};
use crate::support::{Sandbox, assert_has, pfs, sample};

const MPQ: &[u8] = include_bytes!("../../../../fuzz/seeds/mpq/v1-zlib.mpq");

fn paths(sandbox: &Sandbox, arguments: &str, status: i32) -> Vec<String> {
    let run = sandbox.run(&format!("check --json {arguments}")).expect(status);
    run.column("path").iter().map(|path| path.replace('\\', "/")).collect()
}

#[test]
fn json_line_has_the_documented_shape() {
    let sandbox = Sandbox::new();
    let island = sample("island.wdl");
    sandbox.write("a.wdl", [&island[..], &[0; 16]].concat());
    sandbox.write("empty.wld", "");
    let run = sandbox.run("check a.wdl empty.wld --json").expect(1);
    let mut lines = run.json_lines();
    assert!(lines[0]["findings"][0]["message"].take().is_string());
    let note = json!({"severity": "note", "rule": "wdl.zero-tail", "path": "layout.tail",
        "offset": island.len(), "message": null, "fixable": true});
    let error = json!({"severity": "error", "rule": "file.unknown-format", "path": "",
        "offset": 0, "message": "the file is empty"});
    let expected = [
        json!({"path": "a.wdl", "format": "wdl", "status": "valid", "round_trip": true,
            "opaque_bytes": 0, "findings": [note], "expansion": "legion"}),
        json!({"path": "empty.wld", "format": null, "status": "undecodable", "round_trip": false,
            "opaque_bytes": 0, "findings": [error]}),
    ];
    assert_eq!(lines, expected);
    assert_eq!(
        run.err(),
        "      1  error    file.unknown-format, in 1 file
      1  note     wdl.zero-tail, in 1 file
2 files: 1 valid, 0 invalid, 1 undecodable; 1 byte-exact; 0 warnings, 1 note\n"
    );
    sandbox.run("check a.wdl").expect(0);
}

#[test]
fn says_when_the_expansion_was_inferred() {
    let sandbox = Sandbox::with_samples();
    assert_has(&sandbox.run("check island.wdl").out(), "valid (wdl, legion inferred, byte-exact)");
    assert_has(&sandbox.run("check island.wdl --expansion BFA").out(), "(wdl, bfa, byte-exact)");
    assert_has(&sandbox.run("check island.wdl --expansion 3.3.5a").expect(1).out(), ": invalid");
}

#[test]
fn folders_are_searched_by_extension_and_content_in_order() {
    let (sandbox, scene) = (Sandbox::new(), sample("sc_0001.scn"));
    sandbox.write("d/b/no-extension", &scene);
    sandbox.write("d/a.WLD", "version https://git-lfs.github.com/spec/v1\n");
    sandbox.write("d/notes.txt", "hello");
    let members = [("z.bin", scene.clone()), ("grass.bmp", b"BM".into()), ("cut.wld", vec![])];
    sandbox.write("d/c.bak", pfs(&members));
    sandbox.write("d/cut.s3d", &sample("valley.s3d")[..200]);
    let expected = ["d/a.WLD", "d/b/no-extension", "d/c.bak/cut.wld", "d/c.bak/z.bin", "d/cut.s3d"];
    assert_eq!(paths(&sandbox, "d", 1), expected);
    let text = sandbox.run("check d").out();
    assert_has(&text, "Git LFS pointer");
    assert_has(&text, "cut.s3d: undecodable\n  error[file.damaged-archive]");
    assert_eq!(paths(&sandbox, "d/notes.txt d/c.bak/grass.bmp", 1).len(), 2);
}

#[test]
fn order_is_stable_when_later_files_finish_first() {
    let (sandbox, small) = (Sandbox::new(), sample("sc_0001.scn"));
    let names: Vec<_> = (0..600).map(|number| format!("d/{number:03}")).collect();
    names.iter().for_each(|name| sandbox.write(name, &small));
    names.iter().step_by(50).for_each(|name| sandbox.write(name, sample("island.wdl")));
    assert_eq!(paths(&sandbox, "d", 0), names);
}

#[test]
fn a_missing_path_or_nothing_to_check_is_the_callers_fault() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("other/notes.txt", "hello");
    sandbox.run("check other").fails(2, "nothing to check");
    sandbox.run("check valley.s3d/gone.wld").fails(2, "valley.s3d/gone.wld: ");
    sandbox.run("check island.wdl/inside").fails(2, "neither a folder nor an archive");
    let run = sandbox.run("check gone.wdl island.wdl").fails(2, "gone.wdl: ");
    assert_has(&run.out(), "island.wdl: valid");
}

#[test]
fn an_mpq_without_a_list_is_said_so() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.mpq", Builder::new([Member::new("a", "a", 0)]).bytes());
    sandbox.run("check bare.mpq").fails(2, "bare.mpq: not checked: it has no (listfile)");
    sandbox.write("cut.mpq", &MPQ[..100]);
    assert_has(&sandbox.run("check cut.mpq").expect(1).out(), "file.damaged-archive");
}

#[test]
fn an_archive_with_no_world_is_looked_at_but_is_nothing_to_check() {
    let sandbox = Sandbox::with_samples();
    let mut archive = pfs(&[("grass.bmp", b"BM".repeat(50))]);
    sandbox.write("a.s3d", &archive);
    sandbox.run("check a.s3d").fails(2, "nothing to check");
    let run = sandbox.run("check a.s3d island.wdl").fails(0, "warning: a.s3d: not checked: ");
    assert_has(&run.out(), "0 warnings; 1 skipped");
    // The first block's zlib header.
    archive[20] ^= 0xFF;
    sandbox.write("a.s3d", &archive);
    assert_has(&sandbox.run("check a.s3d").expect(1).out(), "a.s3d/grass.bmp: undecodable");
}

#[test]
fn an_archives_oddities_are_findings() {
    let (sandbox, archive) = (Sandbox::new(), sample("valley_obj.s3d"));
    sandbox.write("a.pak", &archive[..archive.len() - b"STEVEtime".len()]);
    let text = sandbox.run("check a.pak --verbose").expect(0).out();
    assert_has(&text, "a.pak: opened (archive)\n  note[pfs.footer]: there is no footer\n");
    assert_has(&text, "1 byte-exact; 0 warnings, 1 note\n");
    assert!(sandbox.run("check a.pak").out().starts_with("a.pak/valley_obj.wld: valid"));
    let note = json!({"severity": "note", "rule": "pfs.footer", "path": "", "offset": null,
        "message": "there is no footer"});
    let line = json!({"path": "a.pak", "format": null, "status": "valid", "round_trip": true,
        "opaque_bytes": 0, "findings": [note], "container": true});
    assert_eq!(sandbox.run("check a.pak --json").json_lines()[0], line);
}

#[test]
fn a_file_that_the_game_would_not_ask_for_is_a_warning() {
    let sandbox = Sandbox::new();
    let misnamed =
        |path: &str| sandbox.run(&format!("check {path}")).expect(0).out().contains(".misnamed]");
    for (name, is_misnamed) in
        [("glen_obj.s3d", true), ("VALLEY_obj.s3d", false), ("valley_obj.old.s3d", false)]
    {
        sandbox.write(name, sample("valley_obj.s3d"));
        assert_eq!(misnamed(name), is_misnamed, "{name}");
    }
    sandbox.write("work/isle.wdl", sample("island.wdl"));
    sandbox.write("mod/World/Maps/Reef/isle.wdl", sample("island.wdl"));
    sandbox.run("pack mod -o patch-4.MPQ").fails(0, "the game asks for Reef.wdl");
    assert_eq!(["work", "mod", "patch-4.MPQ"].map(misnamed), [false, true, true]);
    sandbox.write("mod/World/Maps/Reef/REEF.wdl", sample("island.wdl"));
    sandbox.write("mod/World/Maps/Reef/Reef_lgt.wdt", "");
    assert!(!misnamed("mod"));
    sandbox.write("mod/World/Maps/Reef/other.wdt", "");
    assert_has(
        &sandbox.run("check mod").out(),
        "other.wdt: valid (wdt)\n  warning[wdl.misnamed]: the game asks for Reef.wdt",
    );
}

#[test]
fn json_has_a_line_for_whatever_was_not_checked() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("d/glen.scn", "ZoneType Indoor\nSkyType 1\n");
    sandbox.write("d/island.wdl", sample("island.wdl"));
    sandbox.write("d/.worldcodec-Ab12Cd", &sample("island.wdl")[..20_000]);
    sandbox.write("other/notes.txt", "hello");
    sandbox.run("check d").fails(0, "glen.scn: not checked: this is an OpenZone scene");
    let lines =
        sandbox.run("check d other gone.wdl valley.s3d/light.wld --json").expect(2).json_lines();
    let verdicts: Vec<_> =
        lines.iter().map(|it| json!([it["status"], it["findings"][0]["rule"]])).collect();
    let expected = json!([
        ["skipped", "file.other-program"],
        ["valid", null],
        ["skipped", "file.nothing-to-check"],
        ["skipped", "file.unreadable"],
        ["skipped", "file.unreadable"],
    ]);
    assert_eq!(json!(verdicts), expected);
}

#[test]
fn a_cut_archive_has_its_offset() {
    let sandbox = Sandbox::new();
    sandbox.write("a.s3d", &sample("valley.s3d")[..200]);
    sandbox.write("b.mpq", &MPQ[..100]);
    let lines = sandbox.run("check . --json").expect(1).json_lines();
    assert_eq!([0, 1].map(|line| &lines[line]["findings"][0]["offset"]), [200, 100]);
}

#[test]
fn standard_input_may_be_a_file_or_an_archive() {
    let sandbox = Sandbox::new();
    let run = sandbox.pipe(&sample("island.wdl"), "check - --json").expect(0);
    assert_eq!(run.column("path"), ["-"]);
    let run = sandbox.pipe(&sample("valley_obj.s3d"), "check - --json").expect(0);
    assert_eq!(run.column("path"), ["-/valley_obj.wld"]);
    sandbox.run("check - -").fails(2, "only one");
}

#[test]
fn the_size_limit_holds_for_files_members_and_pipes() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("a.s3d", pfs(&[("big.wld", vec![0; 20_000])]));
    let run = sandbox.pipe(&sample("island.wdl"), "check island.wdl a.s3d - --max-size 10K");
    assert_eq!(run.expect(1).out().matches("error[file.too-large]").count(), 3);
    sandbox.run("decode island.wdl --max-size 100").fails(1, "--max-size");
}

#[test]
fn repeated_warnings_are_shown_once_unless_verbose() {
    let sandbox = Sandbox::with_samples();
    for (name, count) in [("few.wld", 4), ("many.wld", 31)] {
        let fragments = vec![
            json!({"type": "actor_def", "name": "A", "flags": 0, "callback": null, "volume": null,
                "actions": [], "sprites": [], "user_data": ""});
            count
        ];
        sandbox.edit("valley.wld", name, |wld| wld["fragments"] = fragments.into());
    }
    let shown = |arguments| sandbox.run(arguments).out().matches("[wld.duplicate-name]").count();
    assert_eq!((shown("check few.wld"), shown("check few.wld --verbose")), (1, 3));
    assert_has(&sandbox.run("check few.wld").out(), "(3 times)");
    assert_eq!(sandbox.run("check many.wld --json").json_lines()[0]["findings"][0]["count"], 30);
}

#[test]
fn doorways_are_held_against_the_scene_next_door() {
    let with_doorway = |id, params| {
        let mut scene = scene::arena();
        scene.get_or_insert::<Dataset>().scene_id = id;
        let mut doorway = Trigger::point(9, TriggerKind::DOORWAY, [0.0; 3]);
        doorway.params = params;
        scene.add_trigger(doorway, "door").unwrap();
        scene.encode().unwrap()
    };
    let sandbox = Sandbox::new();
    let output = || sandbox.run("check sc_0001.scn").expect(0).out();
    sandbox.write("sc_0001.scn", with_doorway(1, [5, 7, 2, 0]));
    assert_has(&output(), "0 warnings");
    sandbox.write("SC_0002.SCN", with_doorway(2, [8, 5, 1, 0]));
    assert_has(&output(), "scene 2 has no entry 7");
    sandbox.write("SC_0002.SCN", with_doorway(2, [7, 5, 1, 0]));
    assert_has(&output(), "0 warnings");
}

#[test]
fn placements_are_held_against_the_zones_models() {
    let sandbox = Sandbox::new();
    let objects = valley::placements_with_colors(4).encode().unwrap();
    sandbox.write("zone.s3d", pfs(&[("objects.wld", objects)]));
    assert_has(&sandbox.run("check zone.s3d/objects.wld").out(), "0 warnings\n");
    sandbox.write("zone_obj.s3d", sample("valley_obj.s3d"));
    let run = sandbox.run("check zone.s3d/objects.wld --verbose").expect(0);
    assert_eq!(run.out().matches("has 4 colours for a model of 5 vertices").count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn survives_link_loops_sockets_and_odd_names() {
    use std::ffi::OsStr;
    use std::os::unix::{ffi::OsStrExt, fs::symlink, net::UnixListener};

    let sandbox = Sandbox::new();
    sandbox.write(OsStr::from_bytes(b"d/caf\xE9.scn"), sample("sc_0001.scn"));
    sandbox.write("d/e\x1B[2J\u{9B}\n.scn", sample("sc_0001.scn"));
    symlink(".", sandbox.path("d/again")).unwrap();
    symlink("self", sandbox.path("d/self")).unwrap();
    let _socket = UnixListener::bind(sandbox.path("d/socket.wdl")).unwrap();
    assert_eq!(
        paths(&sandbox, "d", 0),
        ["d/caf\u{FFFD}.scn", "d/e\x1B[2J\u{9B}\n.scn", "d/socket.wdl"]
    );
    sandbox.run("check d").fails(0, "d/socket.wdl: not checked: it is not a regular file");
    assert_has(&sandbox.run("check d").out(), r"d/e\u001b[2J\u009b\u000a.scn: valid");

    symlink("gone", sandbox.path("d/broken.wdl")).unwrap();
    assert_has(&sandbox.run("check d").expect(2).out(), "error[file.unreadable]");
}
