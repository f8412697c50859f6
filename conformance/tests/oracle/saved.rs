//! Cases as files.

use std::fs;

use serde_json::{Value, json};
use worldcodec::Document;
use worldcodec_conformance::oracle::{export, import};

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
        assert!(format!("{got:?}") == format!("{case:?}"), "{}", case.name);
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

#[test]
fn a_folder_of_the_first_release_opens() {
    let folder =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/oracle/stored/manifest-1");
    let [stored] = &import(&folder).unwrap()[..] else { panic!("it has one case") };
    assert_eq!((stored.suite(), &stored.input), (1, &case("scn/shortest").input));
}
