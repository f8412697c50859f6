//! The suite is well formed, keeps the laws, and changes only with its version.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use worldcodec::Document;
use worldcodec_conformance::{Case, Task, laws, suite};

/// Without the largest, on which the models are too slow.
pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    suite::cases_where(|it| {
        !["/giant", "/largest-real", "/257"].iter().any(|end| it.name.ends_with(end))
    })
});

#[test]
fn cases_have_unique_safe_names_and_a_purpose() {
    assert!(CASES.len() >= 1000);
    let mut names = BTreeSet::new();
    for case in CASES.iter() {
        assert!(names.insert(&case.name), "{} occurs twice", case.name);
        assert!(
            case.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'/')),
            "{}",
            case.name
        );
        assert!(case.purpose.ends_with('.'), "{}", case.name);
    }
}

#[test]
fn every_case_keeps_the_laws_of_bytes() {
    for case in CASES.iter().filter(|case| matches!(case.task, Task::Read(_))) {
        laws::total(&case.input, &case.read_options());
        laws::contracts(&case.input, &case.read_options());
        laws::map(&case.input, &case.read_options(), worldcodec::Detail::Folded);
    }
}

#[test]
fn the_expected_bytes_of_edits_agree_with_the_models() {
    let mut refused = Vec::new();
    for case in CASES.iter() {
        let Task::Edit { edits, expected, .. } = &case.task else { continue };
        laws::restamp(&Document::decode_with(&case.input, &case.read_options()).unwrap(), edits);
        assert_ne!(expected.as_ref(), Some(&case.input), "{} changes nothing", case.name);
        refused.extend(expected.is_none().then_some(case.name.as_str()));
    }
    let (malformed, refused): (Vec<_>, Vec<_>) =
        refused.into_iter().partition(|name: &&str| name.ends_with("insert-malformed"));
    assert_eq!(malformed.len(), 11);
    let wld = ["remove-in-use", "remove-missing"].map(|name| format!("wld/old/edit/{name}"));
    let scn = ["add-model-id-taken", "remove-missing-model", "add-trigger-id-taken"]
        .map(|name| format!("scn/edit/{name}"));
    assert_eq!(refused, [&wld[..], &scn].concat());
}

/// If this changes, so must `suite::VERSION`. Each case has a line.
#[test]
fn contents_are_pinned() {
    let cases = suite::cases();
    let mut text = format!("version {}, {} cases\n", suite::VERSION, cases.len());
    for case in &cases {
        let open = if case.is_open_question() { ", open" } else { "" };
        writeln!(text, "{:08x} {} ({}{open})", hash(case) >> 32, case.name, case.evidence).unwrap();
    }
    assert_snapshot("contents", &text);
}

/// FNV-1a of a case's name, input, task and expected answer.
fn hash(case: &Case) -> u64 {
    let (task, expected) = match &case.task {
        Task::Edit { edits, expected, .. } => {
            (serde_json::to_string(edits).unwrap(), expected.clone())
        }
        Task::Convert { to, listfile, expected, .. } => {
            (format!("{to}{listfile}"), expected.clone())
        }
        other => (format!("{other:?}"), None),
    };
    let bytes = [case.name.as_bytes(), &case.input, task.as_bytes(), &expected.unwrap_or_default()]
        .concat();
    bytes.iter().fold(0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({snapshot_path => "../../../snapshots/suite", prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, text);
    });
}
