//! The laws of validation.

use worldcodec::wdl::Expansion;
use worldcodec::{Format, ReadOptions, Status, check};

use crate::file::File;
use crate::generate::{self, mutation};

/// **total**: `input` gets a verdict, in which every offset lies within it. The callers' caps on
/// time and memory supply the rest of this law.
pub fn total(input: &[u8], options: &ReadOptions) {
    let report = check(input, options);
    assert_eq!(report.round_trip, report.status != Status::Undecodable);
    assert!(report.status != Status::Undecodable || report.findings.len() == 1);
    for finding in &report.findings {
        assert!(finding.offset <= Some(input.len() as u64), "{finding} is past the end");
        assert!(
            worldcodec::rules().any(|rule| rule.id == finding.rule
                && [Some(rule.severity), rule.otherwise].contains(&Some(finding.severity))),
            "{finding}"
        );
    }
}

/// **contracts**: a specimen has no finding, and each mutation makes its rule fire at its path.
/// Gives the rules that fired. `seed` varies the specimen's values.
pub fn contracts(format: Format, expansion: Expansion, seed: u64) -> Vec<&'static str> {
    let specimen = generate::specimen(format, expansion, seed);
    assert_eq!(specimen.validate(), [], "the specimen is not clean");
    let specimen = File::of(&specimen);
    let mut fired = Vec::new();
    for mutation in mutation::all(format) {
        let Some((file, path)) = mutation.apply(&specimen) else {
            assert!(format == Format::Wdl, "{} has no place in the specimen", mutation.name);
            continue;
        };
        assert!(
            format == Format::Wdl || file.bytes != specimen.bytes,
            "{} changes nothing",
            mutation.name
        );
        let findings = check(&file.bytes, &file.options()).findings;
        let Some((rule, _)) = mutation.fires else {
            assert_eq!(findings, [], "{} is only a matter of spelling", mutation.name);
            continue;
        };
        let is_there = |found: &str| {
            path.strip_suffix('*').map_or(found == path, |start| found.starts_with(start))
        };
        assert!(
            findings.iter().any(|it| it.rule == rule && is_there(&it.path)),
            "{}: no {rule} at {path} in {findings:#?}",
            mutation.name
        );
        fired.push(rule);
    }
    fired
}
