//! Validation answers to the models of the games' loaders.

use worldcodec::{DEFAULT_MAX_SIZE, FileSet, Format, ReadOptions, Severity, check};
use worldcodec_conformance::{Task, laws};

use crate::suite::CASES;

#[test]
fn the_law_holds_for_each_case_and_what_it_expects() {
    for case in CASES.iter().filter(|case| case.format != Format::Scn) {
        println!("{}", case.name);
        let options = case.read_options();
        match &case.task {
            Task::Edit { expected: Some(file), .. } => laws::loading(file, &options),
            Task::Convert { expected: Some(file), to, .. } => {
                laws::loading(file, &options.expansion(*to))
            }
            _ => laws::loading(&case.input, &options),
        }
    }
}

#[test]
fn the_law_holds_for_real_files_and_few_have_a_warning() {
    let Some(corpus) = crate::corpus::folder("the loaders on real files") else { return };
    let (mut count, mut warned) = (0, Vec::new());
    for (name, bytes) in FileSet::new().with_path(corpus).into_files(DEFAULT_MAX_SIZE) {
        println!("{name}");
        let (bytes, options) = (bytes.unwrap(), ReadOptions::new());
        let findings = check(&bytes, &options).findings;
        assert_eq!(laws::loads_as_found(&bytes, &options, &findings), Ok(()));
        let gravest = findings.iter().map(|finding| finding.severity).max();
        assert_ne!(gravest, Some(Severity::Error));
        warned.extend((gravest == Some(Severity::Warning)).then_some(name));
        count += 1;
    }
    assert!(10 * warned.len() < count, "{warned:#?}");
}

#[test]
fn the_law_fails_if_any_error_that_rests_on_a_loader_is_switched_off() {
    let reports =
        Vec::from_iter(CASES.iter().map(|case| (case, check(&case.input, &case.read_options()))));
    let is_missed = |id: &&str| {
        reports.iter().filter(|(_, it)| it.findings.iter().any(|it| it.rule == *id)).all(
            |(case, report)| {
                let others =
                    Vec::from_iter(report.findings.iter().filter(|it| it.rule != *id).cloned());
                laws::loads_as_found(&case.input, &case.read_options(), &others).is_ok()
            },
        )
    };
    let rules = [Format::Wdl, Format::Wld].into_iter().flat_map(Format::rules);
    let errors = rules.filter(|rule| rule.severity == Severity::Error).map(|rule| rule.id);
    let unbacked = [
        // No file can break these, or none alone.
        "wdl.unencodable wld.unencodable wld.misread-opaque wdl.missing-wmo wdl.missing-file",
        // The format's own contracts, and those of expansions whose loaders are not known.
        "wdl.version wdl.extent-count",
        "wdl.parallel-count wdl.scene-range wdl.parameter-index wdl.schedule-index",
        // No reconstruction has been traced as far as these.
        "wld.uncounted-fragment wld.pool-start wld.mesh-counts wld.triangle-index wld.run-total",
        "wld.skin-bone wld.bone-order wld.tree-region",
    ];
    let mut unbacked = Vec::from_iter(unbacked.iter().flat_map(|ids| ids.split(' ')));
    let mut missed = Vec::from_iter(errors.filter(is_missed));
    unbacked.sort_unstable();
    missed.sort_unstable();
    assert_eq!(missed, unbacked);
}
