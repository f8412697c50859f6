//! Cases as files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use worldcodec::Document;
use worldcodec::scn::Scn;
use worldcodec_conformance::generate::{Edited, Sample, Valid};
use worldcodec_conformance::oracle::{Reference, Runner, export, import};

use crate::{SUITE, case};

#[test]
fn exported_cases_come_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let is_sampled = |name: &str| {
        name.starts_with("wdl/wod/") || name.contains("/edit/") && !name.starts_with("wdl")
    };
    let cases: Vec<_> = SUITE.iter().filter(|case| is_sampled(&case.name)).cloned().collect();
    export(folder.path(), &cases).unwrap();
    let imported = import(folder.path()).unwrap();
    assert_eq!(imported.len(), cases.len());
    for (got, case) in imported.iter().zip(&cases) {
        // What an odd case was made from is only for the suite's own tests.
        let stored = |it| format!("{it:?}").split("ordinary: ").next().map(str::to_owned);
        assert!(stored(got) == stored(case), "{}", case.name);
    }
    assert!(export(folder.path(), &[]).unwrap_err().to_string().ends_with("is not empty"));
}

#[test]
fn the_manifest_gives_the_expected_form_and_findings() {
    let (folder, case) = (tempfile::tempdir().unwrap(), case("wdl/wotlk/odd/wrong-version"));
    export(folder.path(), std::slice::from_ref(&case)).unwrap();
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let mut manifest: Value = serde_json::from_slice(&read("manifest.json")).unwrap();
    let entry = &mut manifest["cases"][0];
    let finding =
        json!({"severity": "error", "rule": "wdl.version", "path": "version", "offset": 0});
    assert_eq!(entry["findings"][0], finding);
    let form = Document::from_json(read(entry["json"].as_str().unwrap())).unwrap();
    assert_eq!(form.encode().unwrap(), case.input);

    entry["input"] = "../outside.wdl".into();
    fs::write(folder.path().join("manifest.json"), manifest.to_string()).unwrap();
    assert!(import(folder.path()).unwrap_err().to_string().contains("leads out of"));
}

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/oracle/stored").join(name)
}

#[test]
fn the_export_of_each_suite_opens_and_runs() {
    // The third and the fourth expect a map that has a warning by today's rules.
    let exports = [
        ("manifest-1", 4),
        ("export-2", 5),
        ("export-2-tbc", 1),
        ("export-2-masks", 1),
        ("export-3", 4),
    ];
    for (name, checks) in exports {
        let report = Runner::new().run_cases(&mut Reference, import(&stored(name)).unwrap());
        assert!(report.passed() && report.checks.len() == checks, "{report}");
    }
}

#[test]
fn a_saved_failure_of_a_property_opens() {
    let sample = Edited::<Valid<Scn>>::load(stored("edited-scn-156612c7")).unwrap();
    assert_eq!((sample.start.sections.len(), sample.edits.len()), (0, 1));
}
