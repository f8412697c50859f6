//! No case asks more than it is about.

use std::collections::BTreeSet;

use worldcodec::diff::{Options, diff};
use worldcodec::tree::Path;
use worldcodec::{Document, Evidence, Format, check};

use super::{CASES, decoded};
use crate::census::relations::{HABITS, INDICES, broken};
use crate::model::{wdl, wld};
use crate::{Case, Task};

/// Why a file is not one that the game loads and that keeps the relations of real ones.
fn objections(case: &Case) -> Vec<&'static str> {
    let mut all = [INDICES, HABITS].map(|relations| broken(relations, &decoded(case))).concat();
    match case.expansion {
        Some(expansion) => {
            all.extend(wdl::loader::load(&case.input, expansion).and_then(Result::err))
        }
        None if case.format == Format::Wld => {
            all.extend(wld::loader::load(&case.input).failures.iter().map(|it| it.1))
        }
        None => {}
    }
    all
}

#[test]
fn a_case_that_rests_on_real_files_loads_and_keeps_their_relations() {
    let real = Vec::from_iter(CASES.iter().filter(|it| it.evidence == Evidence::RealFiles));
    let wrong = Vec::from_iter(
        real.iter().map(|it| (&it.name, objections(it))).filter(|it| !it.1.is_empty()),
    );
    assert!(real.len() > 300 && wrong.is_empty(), "{wrong:#?}");
}

/// It need not be a shape that real files have, but what is around it has to be whole.
#[test]
fn a_plain_case_of_each_type_keeps_the_relations() {
    let plain = Vec::from_iter(
        super::to_be_accepted()
            .filter(|it| it.name.starts_with("wld/old/") && it.name.ends_with("/full")),
    );
    let wrong = Vec::from_iter(
        plain.iter().map(|it| (&it.name, objections(it))).filter(|it| !it.1.is_empty()),
    );
    assert!(plain.len() > 35 && wrong.is_empty(), "{wrong:#?}");
}

/// The rules that an odd file breaks. If there are none: each record that means something else than
/// in the ordinary one, and its spelling if that is not the usual.
fn departures(ordinary: &Document, case: &Case) -> BTreeSet<String> {
    let findings = check(&case.input, &case.read_options()).findings;
    if !findings.is_empty() {
        return findings.iter().map(|it| it.rule.into()).collect();
    }
    let mut odd = decoded(case);
    let changes = diff(ordinary, &odd, &Options::new().unfolded(true)).unwrap();
    let paths = changes
        .iter()
        .filter(|it| !it.is_spelling)
        .flat_map(|it| it.new_path.as_ref().or(it.old_path.as_ref()));
    let records =
        BTreeSet::from_iter(paths.map(|path| Path::from(&path[..2.min(path.len())]).to_string()));
    odd.reset_layout();
    records
        .into_iter()
        .chain((odd.encode().unwrap() != case.input).then(|| "spelling".into()))
        .collect()
}

/// The rules that one oddity cannot help breaking beside its own.
const FOLLOWS: [(&str, &str); 8] = [
    ("/unknown-chunk-before-table", "wdl.unknown-chunk"),
    ("/pool-start", "wld.name-inside-string"),
    ("/animation-of-another-mesh", "wld.forward-reference"),
    ("/duplicate-model-id", "scn.behaviour-model"),
    ("/duplicate-model-id", "scn.stray-label"),
    ("/duplicate-trigger-id", "scn.stray-label"),
    ("/duplicate-group-id", "scn.group-link"),
    ("/stray-label", "scn.missing-label"),
];

#[test]
fn an_odd_case_departs_from_an_ordinary_one_in_one_way() {
    let (mut count, mut wrong) = (0, Vec::new());
    for case in
        CASES.iter().filter(|it| it.name.contains("/odd/") && matches!(it.task, Task::Read(_)))
    {
        let ordinary = Case { input: case.notes.ordinary.clone().unwrap(), ..case.clone() };
        let findings = check(&ordinary.input, &ordinary.read_options()).findings;
        let mut faults = objections(&ordinary);
        faults.extend(findings.iter().map(|it| it.rule));
        let mut ways = departures(&decoded(&ordinary), case);
        ways.retain(|way| !FOLLOWS.iter().any(|it| case.name.ends_with(it.0) && way == it.1));
        wrong.extend(
            (!faults.is_empty() || ways.len() != 1)
                .then(|| format!("{}: {faults:?} {ways:?}", case.name)),
        );
        count += 1;
    }
    assert!(count > 500 && wrong.is_empty(), "{}", wrong.join("\n"));
}
