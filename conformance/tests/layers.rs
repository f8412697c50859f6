//! The modules import each other one way, and the verdict knows no format.

use std::fs;
use std::path::{Path, PathBuf};

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name)
}

/// The code of a module and of all below it, without its comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn each_module_imports_only_those_above_it() {
    let root = fs::read_to_string(source("lib.rs")).unwrap();
    let modules = root.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    let modules = Vec::from_iter(modules);
    assert!(modules.contains(&"oracle"));
    for (index, module) in modules.iter().enumerate() {
        for path in code(&source(module)).split("crate::").skip(1) {
            let end = if path.starts_with('{') {
                path.find(';')
            } else {
                path.find(|it: char| !it.is_alphabetic())
            };
            for word in path[..end.unwrap()].split(|it: char| !it.is_alphabetic()) {
                // The root exports these from `case`.
                let is_of_a_case = ["Acceptance", "Case", "Edit", "Task"].contains(&word);
                let imported = if is_of_a_case { "case" } else { word };
                assert!(!modules[index + 1..].contains(&imported), "{module} imports {word}");
            }
        }
    }
}

#[test]
fn the_verdict_knows_no_format_and_no_diagnosis() {
    let verdict = code(&source("oracle/verdict")).to_lowercase();
    assert!(verdict.contains("fn verdict"));
    for word in ["wdl", "wld", "scn", "tile", "fragment", "section", "diagnose", "topic"] {
        assert!(!verdict.contains(word), "{word}");
    }
}
