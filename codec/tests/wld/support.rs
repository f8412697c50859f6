//! Assertions that several modules need.

use std::fmt::Debug;

use serde_json::Value;
use worldcodec::wld::{Body, Wld};
use worldcodec::{Detail, Error, ErrorKind, Finding, ReadOptions, Result, Span, explain};

use crate::builder::File;

/// Decodes `bytes`, and holds that they come back exactly: directly, and through JSON.
#[track_caller]
pub fn round_trip(bytes: &[u8]) -> Wld {
    let wld = Wld::decode(bytes).unwrap();
    assert_encodes(&wld, bytes);
    wld
}

#[track_caller]
pub fn read(file: &File) -> Wld {
    round_trip(&file.bytes())
}

#[track_caller]
pub fn assert_encodes(wld: &Wld, expected: &[u8]) {
    assert_eq!(wld.encode().unwrap(), expected);
    assert_eq!(Wld::from_json(wld.to_json()).unwrap().encode().unwrap(), expected, "through JSON");
}

pub fn to_value(wld: &Wld) -> Value {
    serde_json::from_str(&wld.to_json()).unwrap()
}

pub fn from_value(json: &Value) -> Result<Wld> {
    Wld::from_json(json.to_string())
}

pub fn delete_layout_keys(json: &mut Value) {
    match json {
        Value::Object(object) => {
            object.remove("layout");
            object.values_mut().for_each(delete_layout_keys);
        }
        Value::Array(items) => items.iter_mut().for_each(delete_layout_keys),
        _ => {}
    }
}

#[track_caller]
pub fn record<T: Into<Body> + 'static>(wld: &Wld, index: usize) -> &T {
    wld.fragments()[index].body.get().unwrap()
}

#[track_caller]
pub fn record_mut<T: Into<Body> + 'static>(wld: &mut Wld, index: usize) -> &mut T {
    wld.fragments_mut()[index].body.get_mut().unwrap()
}

/// A record, changed from its default: records cannot be written as literals outside their crate.
pub fn made<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut record = T::default();
    change(&mut record);
    record
}

#[track_caller]
pub fn assert_fails<T: Debug>(
    result: Result<T>,
    kind: ErrorKind,
    path: &str,
    words: &str,
) -> Error {
    let error = result.expect_err(words);
    assert_eq!((error.kind(), error.path()), (kind, path), "{error}");
    assert!(error.message().contains(words), "{error:?} lacks {words:?}");
    error
}

/// A finding's rule, path and offset.
pub type Place<'a> = (&'a str, &'a str, usize);

#[track_caller]
pub fn assert_places(findings: &[Finding], expected: &[Place<'_>]) {
    let found: Vec<_> =
        findings.iter().map(|it| (it.rule, &*it.path, it.offset.unwrap() as usize)).collect();
    assert_eq!(found, expected, "{findings:#?}");
}

/// But for those on what a record lacks. Most tests spell only the part that they are about, and
/// `rules/loading.rs` has the whole files.
pub fn findings(wld: &Wld) -> Vec<Finding> {
    let lacks =
        ["wld.missing-reference", "wld.missing-name", "wld.missing-part", "wld.region-sphere"];
    let is_of_a_lack =
        |it: &Finding| lacks.contains(&it.rule) || it.path.ends_with(".visibility_lists");
    wld.validate().into_iter().filter(|it| !is_of_a_lack(it)).collect()
}

/// Holds that `bytes` come back exactly, and have these [`findings`] and no others.
#[track_caller]
pub fn assert_finds(bytes: &[u8], expected: &[Place<'_>]) -> Vec<Finding> {
    let findings = findings(&round_trip(bytes));
    assert_places(&findings, expected);
    findings
}

/// Holds that the only finding is `at` bytes into the body of the fragment at `index`, and gives
/// its message.
#[track_caller]
pub fn assert_finds_in(file: &File, rule: &str, index: usize, field: &str, at: usize) -> String {
    let path = format!("fragments[{index}].{field}");
    assert_finds(&file.bytes(), &[(rule, &path, file.body(index) + at)]).remove(0).message
}

#[track_caller]
pub fn assert_clean(file: &File) {
    assert_finds(&file.bytes(), &[]);
}

pub fn spans(bytes: &[u8], detail: Detail) -> Vec<Span> {
    let mut spans = Vec::new();
    explain(bytes, &ReadOptions::new(), detail, |span| spans.push(span)).unwrap();
    spans
}

#[track_caller]
pub fn assert_tiles(spans: &[Span], len: usize) {
    let end = spans.iter().fold(0, |offset, span| {
        assert_eq!(span.offset, offset, "{span:?}");
        offset + span.length
    });
    assert_eq!(end, len);
}
