//! Each command, used as its help says.

use std::fs;
use std::path::MAIN_SEPARATOR;
use std::process::Stdio;

use serde_json::Value;

#[cfg(unix)]
use crate::script;
use crate::{BINARY, COPIER, REFUSER, Run, command, run, two_cases};

/// `.ci/run` gives it the giants too.
#[test]
fn our_own_adapter_passes_everything() {
    let folder = tempfile::tempdir().unwrap();
    let run = run(folder.path(), "conform --skip */giant --strict --json", &[BINARY, "adapter"]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap();
    assert!(checks.len() > 1000 && checks.iter().all(|check| check["verdict"] == "passed"));
    // Five ops in each format, and convert.
    assert_eq!(report["scores"].as_array().unwrap().len(), 16);
}

#[cfg(unix)]
#[test]
fn the_rerun_command_runs_just_that_check() {
    let folder = two_cases();
    fs::create_dir(folder.path().join("my files")).unwrap();
    fs::copy(folder.path().join("cases/first.scn"), folder.path().join("my files/it's $HOME.SCN"))
        .unwrap();
    let adapter = script(r#"echo '{"rejected":"no"}'; continue"#);
    let mut conform = command(folder.path(), "conform --json --replay cases --corpus", &[]);
    let first = Run::from(conform.args(["my files", "--", "sh", "-c", &adapter]).output().unwrap());
    let report: Value = serde_json::from_str(&first.stdout).unwrap();
    let rerun = report["checks"][2]["rerun"].as_str().unwrap();

    let again = Run::from(
        std::process::Command::new("sh").current_dir(&folder).args(["-c", rerun]).output().unwrap(),
    );
    assert!(again.stdout.contains("roundtrip corpus/it's $HOME.SCN"), "{}", again.stderr);
    assert!(again.stdout.ends_with("FAILED: 1 of 1 check, from 1 cause\n"));
}

#[test]
fn known_failures_and_reports_are_written() {
    let folder = two_cases();
    let conform =
        |flags: &str, tool| run(folder.path(), &format!("conform --replay cases {flags}"), tool);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let failed =
        conform("--json --write-known-failures known --junit j.xml --html r.html", REFUSER);
    assert_eq!(failed.code, 1);
    assert!(
        read("j.xml").contains("tests=\"2\" failures=\"2\"") && read("r.html").contains("2 failed")
    );
    assert_eq!(conform("--known-failures known", REFUSER).code, 0);
    let stale = conform("--known-failures known", COPIER);
    assert!(stale.code == 1 && stale.stdout.contains("roundtrip first no longer fails"));

    fs::write(folder.path().join("a.json"), failed.stdout).unwrap();
    fs::write(folder.path().join("b.json"), conform("--json", COPIER).stdout).unwrap();
    assert_eq!(run(folder.path(), "compare a.json b.json -o both.html", &[]).code, 0);
    assert!(read("both.html").contains("2 checks on which they differ"));
}

#[test]
fn lists_reports_and_manifests_are_read_as_shells_save_them() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = two_cases();
        let first = run(
            folder.path(),
            "conform --json --replay cases --write-known-failures known",
            REFUSER,
        );
        fs::write(folder.path().join("report.json"), first.stdout).unwrap();
        for path in ["known", "report.json", "cases/manifest.json"].map(|it| folder.path().join(it))
        {
            let text = fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
            fs::write(path, encode(&format!("\u{FEFF}{text}"))).unwrap();
        }
        let again = run(folder.path(), "conform --replay cases --known-failures known", REFUSER);
        assert_eq!((first.code, again.code), (1, 0), "{}", again.stderr);
        assert!(run(folder.path(), "compare report.json -o -", &[]).stdout.contains("2 failed"));
    }
    let folder = two_cases();
    fs::write(folder.path().join("known"), b"# J\xFCrgen\nroundtrip first\nroundtrip second")
        .unwrap();
    assert_eq!(
        run(folder.path(), "conform --replay cases --known-failures known", REFUSER).code,
        0
    );
}

#[test]
fn a_corpus_has_the_members_of_its_archives() {
    let folder = two_cases();
    fs::create_dir(folder.path().join("game")).unwrap();
    fs::write(folder.path().join("game/a.s3d"), include_bytes!("../../../samples/valley_obj.s3d"))
        .unwrap();
    fs::write(folder.path().join("game/cut.s3d"), "PFS").unwrap();
    for (corpus, warns) in [("game", true), ("game/", true), ("game/a.s3d", false)] {
        let flags = format!("conform --json --replay cases --case corpus/* --corpus {corpus}");
        let run = run(folder.path(), &flags, COPIER);
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let [check] = &report["checks"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!((run.code, &check["case"]), (0, &"corpus/a.s3d/valley_obj.wld".into()));
        let said = run.stderr.replace(MAIN_SEPARATOR, "/");
        assert_eq!(said.contains("skipped game/cut.s3d"), warns, "{said}");
    }
}

/// The cases that a run checks.
fn cases_of(folder: &std::path::Path, flags: &str) -> Vec<String> {
    let run = run(folder, &format!("conform --json {flags}"), COPIER);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap();
    checks.iter().map(|check| check["case"].as_str().unwrap().into()).collect()
}

#[test]
fn several_corpora_have_names_of_their_own() {
    let folder = two_cases();
    for place in ["old/maps", "new/maps", "zones"].map(|place| folder.path().join(place)) {
        fs::create_dir_all(&place).unwrap();
        fs::copy(folder.path().join("cases/first.scn"), place.join("a.scn")).unwrap();
    }
    for (corpora, expected) in [
        ("zones --corpus ./zones/", &["corpus/a.scn"][..]),
        ("zones --corpus old/maps", &["corpus/zones/a.scn", "corpus/maps/a.scn"]),
        ("old/maps --corpus new/maps", &["corpus/old/maps/a.scn", "corpus/new/maps/a.scn"]),
        ("zones/a.scn --corpus old/maps/a.scn", &["corpus/zones/a.scn", "corpus/maps/a.scn"]),
    ] {
        let flags = format!("--replay cases --case corpus/* --corpus {corpora}");
        assert_eq!(cases_of(folder.path(), &flags), expected);
    }
}

#[test]
fn a_skipped_case_neither_runs_nor_makes_its_known_failure_stale() {
    let folder = two_cases();
    fs::write(folder.path().join("known"), "roundtrip first").unwrap();
    let flags = "--replay cases --known-failures known --case * --skip nothing --skip f*t";
    assert_eq!(cases_of(folder.path(), flags), ["second"]);
}

#[test]
fn an_export_has_only_the_chosen_cases() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "export some --case */odd/zero-tail --expansion tbc,wotlk --skip wdl/tbc/*";
    assert_eq!(run(folder.path(), flags, &[]).code, 0);
    assert_eq!(cases_of(folder.path(), "--replay some"), ["wdl/wotlk/odd/zero-tail"]);
    assert_eq!(run(folder.path(), "export none --format scn --op convert", &[]).code, 2);
    assert!(!folder.path().join("none").exists());
}

#[test]
fn a_wrong_call_is_exit_2() {
    let folder = two_cases();
    fs::create_dir(folder.path().join("empty")).unwrap();
    for (flags, complaint) in [
        ("conform --replay cases --case nothing", "no case fits"),
        ("conform --replay cases --format wdl", "no case fits"),
        ("conform --replay empty", "manifest.json"),
        ("conform --corpus empty", "holds no WDL"),
        ("conform --corpus cases --corpus empty", "empty holds no WDL"),
        ("conform --corpus absent", "absent"),
        ("conform --known-failures cases/manifest.json", "line 1"),
        ("conform --timeout 0", "above 0"),
        ("hunt --out cases/first.scn", "first.scn"),
        ("hunt --out found --op edit", "none of the chosen"),
    ] {
        let run = run(folder.path(), flags, COPIER);
        assert!(run.code == 2 && run.stderr.contains(complaint), "{flags}: {}", run.stderr);
    }
    assert_eq!(run(folder.path(), "export cases", &[]).code, 2);
    assert_eq!(run(folder.path(), "compare cases/manifest.json -o -", &[]).code, 2);
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let (folder, (reader, writer)) = (two_cases(), std::io::pipe().unwrap());
    drop(reader);
    let mut conform = command(folder.path(), "conform --replay cases", REFUSER);
    let run = Run::from(conform.stdout(writer).stderr(Stdio::piped()).output().unwrap());
    assert_eq!((run.code, run.stderr.as_str()), (1, ""));
}

#[test]
fn what_a_hunt_saves_can_be_replayed() {
    let folder = tempfile::tempdir().unwrap();
    #[cfg(unix)]
    let copier = &["sh", "-c", &script("")];
    #[cfg(windows)]
    let copier = COPIER;
    let hunt = run(folder.path(), "hunt --cases 60 --format scn --out found", copier);
    assert!(
        hunt.code == 1
            && hunt.stdout.contains(&format!("saved  found{MAIN_SEPARATOR}scn-accepted-")),
        "{}",
        hunt.stdout
    );
    assert_eq!(run(folder.path(), "conform --replay found", copier).code, 1);
    assert_eq!(run(folder.path(), "conform --replay found", &[BINARY, "adapter"]).code, 0);
}

#[test]
fn generated_files_are_valid_and_follow_from_their_seed() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path(), "generate --count 3 --out all", &[]).code, 0);
    assert_eq!(run(folder.path(), "generate --format wld --seed 2 --out one", &[]).code, 0);
    assert_eq!(fs::read_dir(folder.path().join("all")).unwrap().count(), 9);
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(read("all/2.wld") == read("one/2.wld") && read("all/2.wld") != read("all/1.wld"));
    assert_eq!(run(folder.path(), "check all", &[]).code, 0);
}

#[test]
fn the_adapter_answers_every_line() {
    let folder = tempfile::tempdir().unwrap();
    let requests = [
        r#"{"op":"hello","protocol":1}"#,
        r#"{"op":"hello","protocol":2}"#,
        r#"{"op":"render"}"#,
        r#"{"op":"roundtrip","format":"scn","data":""}"#,
        r#"{"op":"roundtrip","format":"scn"}"#,
        "junk",
    ];
    fs::write(folder.path().join("requests"), requests.join("\r\n")).unwrap();
    let requests = fs::File::open(folder.path().join("requests")).unwrap();
    let run = Run::from(command(folder.path(), "adapter", &[]).stdin(requests).output().unwrap());
    let keys: Vec<_> = run.stdout.lines().map(|line| line.split('"').nth(1).unwrap()).collect();
    assert_eq!(keys, ["name", "unsupported", "unsupported", "rejected", "error", "error"]);
}

#[test]
fn an_earlier_list_still_serves_and_the_summary_says_how_to_renew_it() {
    let folder = tempfile::tempdir().unwrap();
    let conform = |flags: &str| {
        run(folder.path(), &format!("conform --format scn --case scn/odd/no-end {flags}"), COPIER)
    };
    let list = "# worldcodec known failures, version 1\n# We copy.\nroundtrip scn/odd/no-end\n";
    fs::write(folder.path().join("known"), list).unwrap();
    let old = conform("--known-failures known");
    let renewal = "conform --format scn --case scn/odd/no-end --write-known-failures known -- ";
    assert!(old.code == 0 && old.stdout.contains(renewal), "{}", old.stdout);
    assert_eq!(conform("--known-failures known --html known").code, 2);

    assert_eq!(conform("--write-known-failures known").code, 1);
    assert!(fs::read_to_string(folder.path().join("known")).unwrap().contains("\n# We copy.\n"));
    let new = conform("--known-failures known");
    assert!(new.code == 0 && !new.stdout.contains("note:"), "{}", new.stdout);
}

#[test]
fn an_earlier_suite_is_refused_with_the_way_to_keep_it() {
    let folder = tempfile::tempdir().unwrap();
    let refused = run(folder.path(), "conform --suite 1", COPIER);
    assert!(refused.code == 2 && refused.stderr.contains("--replay"), "{}", refused.stderr);
    assert_eq!(run(folder.path(), "export all --suite 1", &[]).code, 2);
    assert_eq!(run(folder.path(), "conform --suite 99", COPIER).code, 2);
}

#[test]
fn a_census_marks_what_the_built_in_one_lacks() {
    let folder = two_cases();
    let listed = run(folder.path(), "census cases/first.scn cases/second.scn", &[]);
    assert!(
        listed.code == 0 && listed.stdout.starts_with("new     1  scn shape   file sections="),
        "{}",
        listed.stdout
    );
    let json = run(folder.path(), "census --json cases/first.scn", &[]).stdout;
    let first: Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
    assert_eq!(
        (&first["new"], &first["files"], &first["of"]),
        (&true.into(), &1.into(), &1.into())
    );
    assert_eq!(run(folder.path(), "census cases/manifest.json", &[]).code, 2);
}

#[test]
fn our_adapter_echoes_the_id_of_any_request() {
    let folder = tempfile::tempdir().unwrap();
    let requests = [
        r#"{"op":"hello","protocol":1}"#,
        r#"{"op":"validate","format":"scn","data":"","id":7}"#,
        r#"{"op":8,"id":"eight"}"#,
    ];
    fs::write(folder.path().join("requests"), format!("\u{FEFF}{}\n", requests.join("\n")))
        .unwrap();
    let requests = fs::File::open(folder.path().join("requests")).unwrap();
    let output = command(folder.path(), "adapter", &[]).stdin(requests).output().unwrap();
    let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let replies: Vec<Value> = replies.map(Result::unwrap).collect();
    assert_eq!(replies[0]["echoes_id"], true);
    assert!(replies[1]["id"] == 7 && replies[1]["findings"].is_array());
    assert!(replies[2]["id"] == "eight" && replies[2]["error"].is_string());
}
