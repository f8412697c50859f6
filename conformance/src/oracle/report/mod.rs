//! What a run found, and its forms: text, JSON, JUnit XML and HTML.

mod groups;
mod junit;
mod page;
mod stored_fault;
mod terminal;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use worldcodec::{Error, ErrorKind};

pub use page::html;

use super::text::excerpt;
use super::{Fault, Learnt, Op, Verdict};
use crate::case::{Case, SUITE_VERSION, Task, manifest};

const VERSION: u32 = 1;

/// One op on one case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// The case's name.
    pub case: String,
    /// The name of its format.
    pub format: String,
    /// What was asked.
    pub op: Op,
    /// How it counts.
    pub verdict: Verdict,
    /// What the case rests on.
    pub evidence: String,
    /// The bytes in its input.
    pub input_size: usize,
    /// Why the case exists. Given with a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// What is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// The shell command that runs only this check. Given with a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// The edits that were asked for, as JSON and cut short. Given with a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<String>,
    /// Why the implementation did not take the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Of a check that fails from a new cause: the ids of its causes that are known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known: Vec<String>,
}

impl Check {
    pub(super) fn unjudged(case: &Case, op: Op) -> Self {
        let edits = match &case.task {
            Task::Edit { edits, .. } => {
                let each =
                    edits.iter().map(|edit| excerpt(&serde_json::json!(edit).to_string(), 110));
                Some(each.collect::<Vec<_>>().join(", "))
            }
            _ => None,
        };
        Self {
            case: case.name.clone(),
            format: case.format.to_string(),
            op,
            verdict: Verdict::Unsupported,
            evidence: case.evidence.to_string(),
            input_size: case.input.len(),
            purpose: None,
            fault: None,
            rerun: None,
            edits,
            reason: None,
            known: Vec::new(),
        }
    }
}

/// The result of a run. It displays as text; with `{:#}`, every cause is given in full.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Report {
    /// The name that the implementation gave.
    pub implementation: String,
    /// The version of the suite.
    pub suite: u32,
    /// How many fields the right answers to `decode` gave, and dumps had.
    pub fields_compared: u64,
    /// How many they could have given.
    pub fields_total: u64,
    /// Which they left out, each with the name of its record.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
    /// Where dumps were found to have each field.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub learnt: BTreeSet<Learnt>,
    /// For a field that was left out of dumps, a path that changes with it all the same.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub near: BTreeMap<String, String>,
    /// For each op and family of cases, how many were left out because others like them hung.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub not_run: BTreeMap<String, usize>,
    /// Why the run ended early.
    pub stopped: Option<String>,
    /// The known failures that are out of date.
    pub stale: Vec<String>,
    /// What else the reader should know. It fails nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Every check, in the order in which they ran.
    pub checks: Vec<Check>,
    #[serde(default)]
    pub(super) good_files: Tally,
}

/// The checks whose input has to be accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub asked: usize,
    pub answered: usize,
}

/// The JSON report.
#[derive(Serialize)]
struct Stored<'a> {
    version: u32,
    passed: bool,
    scores: Vec<Score<'a>>,
    #[serde(flatten)]
    report: &'a Report,
}

/// The verdicts on one op in one format.
#[derive(Serialize)]
struct Score<'a> {
    format: &'a str,
    op: Op,
    passed: usize,
    failed: usize,
    known: usize,
    advice: usize,
    unsupported: usize,
}

impl Report {
    pub(super) fn new(implementation: String) -> Self {
        Self {
            implementation,
            suite: SUITE_VERSION,
            left_out: BTreeSet::new(),
            learnt: BTreeSet::new(),
            near: BTreeMap::new(),
            not_run: BTreeMap::new(),
            fields_compared: 0,
            fields_total: 0,
            stopped: None,
            stale: Vec::new(),
            notes: Vec::new(),
            checks: Vec::new(),
            good_files: Tally::default(),
        }
    }

    /// Whether something was answered, nothing failed, and no known failure is out of date.
    pub fn passed(&self) -> bool {
        self.count(Verdict::Unsupported) < self.checks.len()
            && !self.only_refuses()
            && self.count(Verdict::Failed) == 0
            && self.stale.is_empty()
            && self.stopped.is_none()
    }

    /// Whether good files were put to it and it took none. Refusing bad ones then proves nothing.
    fn only_refuses(&self) -> bool {
        self.good_files.asked > 0 && self.good_files.answered == 0
    }

    /// How many checks have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.checks.iter().filter(|check| check.verdict == verdict).count()
    }

    /// The JSON report, on one line.
    pub fn to_json(&self) -> String {
        let stored =
            Stored { version: VERSION, passed: self.passed(), scores: self.scores(), report: self };
        serde_json::to_string(&stored).expect("a report has only string keys") + "\n"
    }

    /// Reads a JSON report.
    pub fn from_json(json: &[u8]) -> worldcodec::Result<Self> {
        manifest::read_versioned(json, VERSION)
            .map_err(|why| Error::new(ErrorKind::Json, format!("not a report: {why}")))
    }

    fn scores(&self) -> Vec<Score<'_>> {
        let mut verdicts = BTreeMap::<_, Vec<_>>::new();
        for check in &self.checks {
            verdicts
                .entry((format_order(&check.format), check.op))
                .or_default()
                .push(check.verdict);
        }
        let scores = verdicts.into_iter().map(|(((_, format), op), verdicts)| {
            let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
            Score {
                format,
                op,
                passed: count(Verdict::Passed),
                failed: count(Verdict::Failed),
                known: count(Verdict::Known),
                advice: count(Verdict::Advice),
                unsupported: count(Verdict::Unsupported),
            }
        });
        scores.collect()
    }
}

/// Sorts formats as the codec lists them.
fn format_order(name: &str) -> (Option<worldcodec::Format>, &str) {
    (name.parse().ok(), name)
}
