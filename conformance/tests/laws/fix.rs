//! `fix` keeps its law on the suite's odd cases and on real files.

use std::collections::BTreeSet;

use worldcodec::wld::{Sphere, Wld};
use worldcodec::{DEFAULT_MAX_SIZE, FileSet, ReadOptions};
use worldcodec_conformance::{Task, laws};

use crate::suite::CASES;

#[test]
fn the_suite_reaches_every_repair() {
    let is_odd = |case: &&worldcodec_conformance::Case| {
        matches!(case.task, Task::Read(_)) && case.name.contains("/odd/")
    };
    let mended = CASES.iter().filter(is_odd).flat_map(|case| {
        println!("{}", case.name);
        laws::fix(&case.input, &case.read_options())
    });
    let names_fix = worldcodec::rules().filter(|rule| rule.remedy.contains("`worldcodec fix`"));
    assert_eq!(mended.collect::<BTreeSet<_>>(), names_fix.map(|rule| rule.id).collect());
}

#[test]
fn real_files_are_mended_as_promised() {
    let Some(corpus) = crate::corpus::folder("fix on real files") else { return };
    let folders = ["wdl", "wld", "wld-survey", "scn"].map(|name| corpus.join(name));
    let files = folders.iter().filter(|it| it.is_dir()).fold(FileSet::new(), FileSet::with_path);
    let mut mended = BTreeSet::new();
    for (path, bytes) in files.into_files(DEFAULT_MAX_SIZE) {
        println!("{path}");
        // The rest take minutes without optimisation.
        let bytes = bytes.ok().filter(|bytes| bytes.len() < 100_000).unwrap_or_default();
        mended.extend(laws::fix(&bytes, &ReadOptions::new()));
    }
    assert!(mended.contains("wdl.zero-tail"), "{mended:?}");
}

#[test]
fn what_may_be_a_wlds_data_is_left() {
    let mut wld = Wld::new();
    (0..2).for_each(|_| _ = wld.push(Sphere::default()));
    let whole = wld.encode().unwrap();
    let last = whole.len() - 4 - 16;

    let mut uncounted = whole.clone();
    uncounted[8] = 1;
    let mut longer = [&whole[..last + 16], b"more", &whole[last + 16..]].concat();
    (longer[last], longer[16]) = (12, 12);
    for (bytes, left) in [(uncounted, "wld.uncounted-fragment"), (longer, "wld.padding")] {
        assert!(Wld::decode(&bytes).unwrap().validate().iter().any(|it| it.rule == left));
        assert_eq!(laws::fix(&bytes, &ReadOptions::new()), BTreeSet::new());
    }
}
