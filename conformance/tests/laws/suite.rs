//! The suite is well formed, keeps the laws, and changes only with its version.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::LazyLock;

use serde_json::Value;
use worldcodec::{Document, Evidence};
use worldcodec_conformance::{Acceptance, Case, Task, laws, suite};

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(suite::cases);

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

/// A field that is 0 wherever values are judged could be left unread, and nothing would fail.
#[test]
fn every_field_is_judged_with_some_other_value_than_zero() {
    fn note(value: &Value, path: String, is_judged: bool, fields: &mut BTreeMap<String, bool>) {
        match value {
            Value::Object(members) => {
                let path = value["type"].as_str().map_or(path, str::to_owned);
                for (key, member) in members.iter().filter(|(key, _)| *key != "layout") {
                    note(member, format!("{path}.{key}"), is_judged, fields);
                }
            }
            Value::Array(items) => {
                items.iter().for_each(|item| note(item, path.clone(), is_judged, fields))
            }
            leaf => {
                let is_zero =
                    leaf.is_null() || leaf == false || leaf == "" || leaf.as_f64() == Some(0.0);
                *fields.entry(path).or_default() |= is_judged && !is_zero;
            }
        }
    }
    let mut fields = BTreeMap::new();
    for case in CASES.iter() {
        let Task::Read(acceptance) = case.task else { continue };
        let Ok(document) = Document::decode_with(&case.input, &case.read_options()) else {
            continue;
        };
        let is_judged = acceptance == Acceptance::Accept && case.evidence != Evidence::Inference;
        let json = serde_json::from_str(&document.to_json()).unwrap();
        note(&json, case.format.to_string(), is_judged, &mut fields);
    }
    let unjudged: Vec<_> =
        fields.iter().filter(|(_, is_judged)| !**is_judged).map(|it| it.0).collect();
    // Each is disputed, rests on one source, or is there only in an invalid file.
    let excused = "material.sprite.dangling samples_3d.records.max_distance samples_3d.records.min_distance \
        sound_provider.provider sound_provider.type wav_info.file wav_info.id wav_info.name wav_info.type";
    assert_eq!(unjudged, excused.split(' ').collect::<Vec<_>>());
}

/// If this changes, so must `suite::VERSION`. Each case has a line.
#[test]
fn contents_are_pinned() {
    let mut text = format!("version {}, {} cases\n", suite::VERSION, CASES.len());
    for case in CASES.iter() {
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
