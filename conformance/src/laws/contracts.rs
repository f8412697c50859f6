//! The law of validation, checked against a second validator that shares no code with the first.

use std::collections::BTreeMap;

use worldcodec::tree::Tree;
use worldcodec::{Document, ErrorKind, Finding, Format, ReadOptions, Severity, Status, check};

use super::named_expansion;
use crate::model::Breaches;
use crate::model::scn::{self, RawScene};
use crate::model::wdl::Map;
use crate::model::wld::RawWld;

/// **contracts**: a second validator finds the same rules broken at the same paths, with the same
/// severities, and calls the same ones fixable. It takes a map for the same expansion, and refuses
/// the same files. Gives the rules that it found broken.
pub fn contracts(input: &[u8], options: &ReadOptions) -> Vec<&'static str> {
    let document = Document::decode_with(input, options);
    if document.as_ref().is_err_and(|error| error.kind() == ErrorKind::UnknownFormat) {
        return Vec::new();
    }
    let report = check(input, options);
    let format = report.format.expect("it is of a format");
    match (breaches(input, (format, options), document.as_ref().ok()), document) {
        (Ok(found), Ok(document)) => {
            assert_same(&report.findings, &found);
            let is_valid = found.all.iter().all(|it| it.1 < Severity::Error);
            assert_eq!(
                (report.status == Status::Valid, document.ensure_valid().is_ok()),
                (is_valid, is_valid)
            );
            found.all.into_iter().map(|it| it.0).collect()
        }
        (Err(reasons), Err(error)) => {
            let rule = report.findings[0].rule;
            assert!(reasons.contains(&rule), "{error} is {rule}, and none of {reasons:?}");
            vec![rule]
        }
        (found, document) => {
            panic!("refused for {:?}, and by the model for {:?}", document.err(), found.err())
        }
    }
}

/// What the model finds, or each rule for which it may refuse the file.
pub(super) fn breaches(
    input: &[u8],
    (format, options): (Format, &ReadOptions),
    document: Option<&Document>,
) -> Result<Breaches, Vec<&'static str>> {
    let tree = document.map(Tree::tree).unwrap_or_default();
    match format {
        Format::Wld if document.is_none() => {
            RawWld::parse(input).map(|_| Breaches::default()).ok_or(vec!["wld.truncated"])
        }
        Format::Wld => Ok(RawWld::parse(input).ok_or(vec![])?.breaches(&tree)),
        Format::Scn => Ok(RawScene::parse(input).ok_or(scn::REFUSALS)?.breaches(&tree)),
        _ => {
            let map = Map::read(input, named_expansion(options))?;
            if let Some(Document::Wdl(ours)) = document {
                assert_eq!(ours.expansion(), map.expansion);
            }
            Ok(map.breaches())
        }
    }
}

fn assert_same(findings: &[Finding], model: &Breaches) {
    let mut by_rule = BTreeMap::<_, (Vec<&Finding>, Vec<&str>)>::new();
    for finding in findings {
        by_rule.entry((finding.rule, finding.severity)).or_default().0.push(finding);
        assert_eq!(
            finding.fixable,
            model.fixable.contains(&finding.rule),
            "whether fix mends {finding}"
        );
    }
    for (rule, severity, path) in &model.all {
        by_rule.entry((rule, *severity)).or_default().1.push(path);
    }
    for ((rule, severity), (ours, mut theirs)) in by_rule {
        // The model knows that a fragment does not fit its layout, and not at which field.
        let end = |path: &str| {
            path.find('.').filter(|_| rule == "wld.fragment-layout").unwrap_or(path.len())
        };
        let mut paths = Vec::from_iter(ours.iter().map(|it| &it.path[..end(&it.path)]));
        [&mut paths, &mut theirs].into_iter().for_each(|it| it.sort_unstable());
        let listed = match severity {
            Severity::Error => theirs.len().min(1000),
            _ if theirs.len() > 20 => 1,
            _ => theirs.len(),
        };
        let counts = (paths.len(), ours.iter().map(|it| it.count).sum());
        let is_among_them = |path: &&str| theirs.binary_search(path).is_ok();
        let is_same =
            if listed < theirs.len() { paths.iter().all(is_among_them) } else { paths == theirs };
        assert!(
            is_same && counts == (listed, theirs.len()),
            "{severity}[{rule}] is at {paths:?}, and by the model at {theirs:?}"
        );
    }
    let order = findings.iter().map(|it| (std::cmp::Reverse(it.severity), it.offset));
    assert!(order.is_sorted(), "the findings are out of order");
}
