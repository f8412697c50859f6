//! `fix` keeps its promises on every case of the suite, on odd files and on real ones.

use std::collections::BTreeSet;

use proptest::prelude::*;
use worldcodec::diff::{Options, diff};
use worldcodec::scn::{Labels, Scn};
use worldcodec::wdl::Wdl;
use worldcodec::wld::{Sphere, Wld};
use worldcodec::{DEFAULT_MAX_SIZE, Document, FileSet, Finding, ReadOptions};
use worldcodec_conformance::Task;
use worldcodec_conformance::generate::Odd;

use crate::properties::config;
use crate::suite::CASES;

fn rules<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> BTreeSet<&'static str> {
    findings.into_iter().map(|finding| finding.rule).collect()
}

/// Gives the rules that were mended.
fn assert_keeps_its_promises(bytes: &[u8], options: &ReadOptions) -> BTreeSet<&'static str> {
    let Ok(old) = Document::decode_with(bytes, options) else { return BTreeSet::new() };
    let (before, mut fixed) = (old.validate(), old.clone());
    let mended: BTreeSet<_> = fixed.fix().iter().map(|mend| mend.rule).collect();
    let (promised, written) =
        (rules(before.iter().filter(|it| it.fixable)), fixed.encode().unwrap());
    assert!(mended.is_superset(&promised), "{mended:?} for {promised:?}");
    assert_eq!(written == bytes, promised.is_empty(), "{promised:?}");
    if promised.is_empty() {
        return mended;
    }

    let mut new = Document::decode_with(&written, options).unwrap();
    let mut after = rules(&new.validate());
    if mended.contains("wdl.early-lists") {
        // Lists that hold something have to go somewhere.
        after.retain(|rule| !["wdl.late-buildings", "wdl.unusual-lists"].contains(rule));
    }
    assert!(after.is_subset(&(&rules(&before) - &mended)), "{after:?} after mending {mended:?}");
    assert_eq!(new.fix(), []);
    assert!(new.encode().unwrap() == written);
    assert_same_meaning(old, new, &mended);
    mended
}

/// By `diff`. A scene may have gained empty labels, and its sections another order.
fn assert_same_meaning(mut old: Document, mut new: Document, mended: &BTreeSet<&str>) {
    if let (Document::Scn(old), Document::Scn(new)) = (&mut old, &mut new) {
        if mended.contains("scn.missing-label") {
            let had = old.get_or_insert::<Labels>().records.len();
            let added = new.get_or_insert::<Labels>().records.split_off(had);
            assert!(!added.is_empty() && added.iter().all(|it| it.label.is_empty()));
        }
        if mended.contains("scn.section-order") {
            let sort = |scene: &mut Scn| scene.sections.sort_by_key(|it| it.body.type_name());
            [old, new].into_iter().for_each(sort);
        }
    }
    let changes = diff(&old, &new, &Options::new()).unwrap();
    assert!(changes.iter().all(|change| change.is_spelling), "{changes:#?}");
}

#[test]
fn the_suite_reaches_every_repair() {
    let is_odd = |case: &&worldcodec_conformance::Case| {
        matches!(case.task, Task::Read(_)) && case.name.contains("/odd/")
    };
    let mended = CASES.iter().filter(is_odd).flat_map(|case| {
        println!("{}", case.name);
        assert_keeps_its_promises(&case.input, &case.read_options())
    });
    let names_fix = worldcodec::rules().filter(|rule| rule.remedy.contains("`worldcodec fix`"));
    assert_eq!(mended.collect::<BTreeSet<_>>(), names_fix.map(|rule| rule.id).collect());
}

proptest! {
    #![proptest_config(config(0.5))]

    #[test]
    fn odd_files_are_mended_as_promised(map: Odd<Wdl>, wld: Odd<Wld>, scene: Odd<Scn>) {
        for document in [Document::from(map.0), wld.0.into(), scene.0.into()] {
            assert_keeps_its_promises(&document.encode()?, &document.read_options());
        }
    }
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
        mended.extend(assert_keeps_its_promises(&bytes, &ReadOptions::new()));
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
        assert!(rules(&Wld::decode(&bytes).unwrap().validate()).contains(left));
        assert_eq!(assert_keeps_its_promises(&bytes, &ReadOptions::new()), BTreeSet::new());
    }
}
