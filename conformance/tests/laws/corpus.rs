//! The laws on real files, if `WORLDCODEC_CORPUS` names a folder of them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use worldcodec::{Detail, Document, ReadOptions};
use worldcodec_conformance::census::relations::{HABITS, INDICES, broken};
use worldcodec_conformance::laws;

/// The corpus, or else a notice that `test` is not run.
pub fn folder(test: &str) -> Option<PathBuf> {
    let corpus = std::env::var_os("WORLDCODEC_CORPUS").map(PathBuf::from);
    if corpus.is_none() {
        // Written directly, because the test runner hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "not run: {test}; set WORLDCODEC_CORPUS");
    }
    corpus
}

#[test]
fn real_files_keep_the_laws() {
    let Some(corpus) = folder("the laws on real files") else { return };
    for format in ["wdl", "wld", "scn"] {
        let files: Vec<_> = std::fs::read_dir(corpus.join(format))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert!(!files.is_empty());
        for path in files {
            println!("{}", path.display());
            let (bytes, options) = (std::fs::read(path).unwrap(), ReadOptions::new());
            laws::total(&bytes, &options);
            laws::contracts(&bytes, &options);
            laws::map(&bytes, &options, Detail::Folded);
            laws::map(&bytes, &options, Detail::Full);
            // The laws that go through a tree of JSON are slow on large files without optimisation.
            if bytes.len() < 120_000 {
                laws::on_bytes(&bytes, &options);
            }
        }
    }
}

/// Else the suite's ordinary cases would be held to more than real files are.
#[test]
fn real_files_keep_the_relations() {
    let Some(corpus) = folder("the relations of real files") else { return };
    let broken = std::fs::read_dir(corpus.join("wld")).unwrap().flat_map(|entry| {
        let path = entry.unwrap().path();
        let document = Document::decode(&std::fs::read(&path).unwrap()).unwrap();
        [INDICES, HABITS].map(|it| broken(it, &document)).concat()
    });
    // The files that one modding tool wrote break these two.
    let tools =
        ["A rigid mesh's radius reaches its farthest vertex", "`X_DAG` has the track `X_TRACK`"];
    assert_eq!(BTreeSet::from_iter(broken), tools.into());
}
