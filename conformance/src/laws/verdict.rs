//! The laws of validation.

use std::collections::BTreeSet;

use worldcodec::tree::{Tree, Value};
use worldcodec::wdl::Expansion;
use worldcodec::{Detail, Document, Format, ReadOptions, Status, check, explain};

use super::contracts;
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::{self, boundary, mutation};

/// **total**: `input` gets a verdict, in which every offset lies within it, and a finding about
/// a number has that number's. The callers' caps on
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
    offsets(input, options);
}

fn offsets(input: &[u8], options: &ReadOptions) {
    let Ok(document) = Document::decode_with(input, options) else { return };
    // A tile that is shared has no bytes of its own.
    let findings =
        Some(document.validate()).filter(|all| all.iter().all(|it| it.rule != "wdl.shared-offset"));
    for finding in findings.into_iter().flatten().take(3) {
        let is_number = matches!(
            document.tree().get(&finding.path),
            Ok(Value::Integer(_) | Value::Float(_) | Value::Enum(..))
        );
        if let (Some(offset), true) =
            (finding.offset, is_number && finding.rule != "wld.fragment-layout")
        {
            _ = explain(input, options, Detail::At(offset as usize), |span| {
                assert!(
                    span.path.starts_with(&finding.path) && span.offset as u64 == offset,
                    "{finding} is at {span:?}"
                );
            });
        }
    }
}

/// [`contracts()`], for each file that has one value of a specimen's at a boundary. Gives the rules
/// that were broken.
pub fn at_boundaries(format: Format, expansion: Expansion) -> BTreeSet<&'static str> {
    let mut broken = BTreeSet::new();
    boundary::each(&generate::specimen(format, expansion, 1), |changed| {
        if let Ok(file) = File::encoded(changed) {
            broken.extend(contracts(&file.bytes, &file.options()));
        }
    });
    broken
}

/// [`contracts()`], for each boundary of one field, which `seed` picks. A map is also converted by a step.
pub fn at_a_boundary(document: &Document, seed: u64) {
    boundary::each_at_one(&mut Entropy::Seeded(seed), document, |changed| {
        File::encoded(changed).into_iter().for_each(|it| _ = contracts(&it.bytes, &it.options()));
        if let Document::Wdl(map) = changed {
            super::ladder::steps_as_the_model(map);
        }
    });
}

/// **mutations**: a specimen has no finding, and each mutation makes its rule fire at its path.
/// Gives the rules that the second validator found broken. `seed` varies the specimen's values.
pub fn mutations(format: Format, expansion: Expansion, seed: u64) -> Vec<&'static str> {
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
        fired.extend(contracts(&file.bytes, &file.options()));
    }
    fired
}
