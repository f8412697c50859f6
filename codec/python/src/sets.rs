//! Checks and comparisons, whose results cross as JSON.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::{Value as Json, json};
use worldcodec::diff::{Change, ChangeKind, MemberChange, Options, each_member_change};
use worldcodec::{FileSet, Policy, SetStatus};

use crate::failure::{Outcome, on_files, released, size};
use crate::file::read_options;
use crate::storage::Members;

/// The rules to allow, and those to deny.
type Rules = (Vec<String>, Vec<String>);

fn policy((allowed, denied): Rules) -> Outcome<Policy> {
    let policy = allowed.iter().try_fold(Policy::new(), |policy, rule| policy.allow(rule))?;
    Ok(denied.iter().try_fold(policy, |policy, rule| policy.deny(rule))?)
}

#[pyfunction]
pub fn rules() -> String {
    Json::from_iter(worldcodec::rules().map(|it| {
        json!([
            it.id,
            it.severity,
            it.evidence,
            it.summary,
            it.why,
            it.basis,
            it.remedy,
            it.otherwise
        ])
    }))
    .to_string()
}

#[pyfunction]
pub fn check_bytes(
    py: Python<'_>,
    data: &[u8],
    rules: Rules,
    expansion: Option<&str>,
    #[pyo3(from_py_with = size)] max_size: u64,
) -> Outcome<String> {
    released(py, || {
        let mut report = worldcodec::check(data, &read_options(expansion, max_size)?);
        policy(rules)?.apply(&mut report);
        Ok(json!(report).to_string())
    })
}

/// Whether they pass, and the outcomes. Each source has a name.
#[pyfunction]
pub fn check_files(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    sources: Vec<(String, Py<Members>)>,
    rules: Rules,
    expansion: Option<&str>,
    #[pyo3(from_py_with = size)] max_size: u64,
) -> Outcome<(bool, String)> {
    let files = paths.iter().fold(FileSet::new(), FileSet::with_path);
    let files = sources
        .iter()
        .fold(files, |files, (name, it)| files.with_source(name, it.get().chosen(&[])));
    released(py, || {
        let (files, mut outcomes) = (files.with_policy(policy(rules)?), Vec::new());
        let summary =
            files.check(&read_options(expansion, max_size)?, |it| outcomes.push(json!(it)));
        Ok((summary.status() == SetStatus::Passed, json!(outcomes).to_string()))
    })
}

pub fn change_json(member: Option<&str>, change: &Change) -> Json {
    let kind = match change.kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
        ChangeKind::Reordered => "reordered",
        _ => "changed",
    };
    json!([
        member,
        kind,
        change.path,
        change.old,
        change.new,
        change.is_spelling,
        change.to_string()
    ])
}

#[pyfunction]
pub fn diff_members(
    py: Python<'_>,
    old: &Members,
    new: &Members,
    unfolded: bool,
    expansion: Option<&str>,
    #[pyo3(from_py_with = size)] max_size: u64,
) -> Outcome<String> {
    on_files(py, || {
        let (options, mut changes) = (Options::new().unfolded(unfolded), Vec::new());
        each_member_change(
            &*old.0,
            &*new.0,
            &options,
            &read_options(expansion, max_size)?,
            |name, change| {
                let kind = match &change {
                    MemberChange::Field(change) => {
                        return changes.push(change_json(Some(name), change));
                    }
                    MemberChange::Added(_) => "added",
                    MemberChange::Removed(_) => "removed",
                    MemberChange::Unreadable(_) => "unreadable",
                    _ => "changed",
                };
                changes.push(json!([name, kind, null, null, null, false, change.to_string()]));
            },
        )?;
        Ok(json!(changes).to_string())
    })
}
