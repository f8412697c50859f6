//! What a run found, and its forms: text, JSON, JUnit XML and HTML.

mod junit;
mod page;
mod terminal;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use worldcodec::{Error, ErrorKind};

pub use page::html;

use super::{Fault, FaultKind, Op};
use crate::suite;

const VERSION: u32 = 1;

/// How one check counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The answer is right.
    Passed,
    /// The answer is wrong.
    Failed,
    /// The answer is wrong, and listed among the known failures.
    Known,
    /// The answer is wrong only by our inference.
    Advice,
    /// The implementation did not take the question.
    Unsupported,
}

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
}

/// The result of a run. It displays as text; with `{:#}`, every cause is given in full.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Report {
    /// The name that the implementation gave.
    pub implementation: String,
    /// The [`suite::VERSION`] of the program that ran it.
    pub suite: u32,
    /// How many fields the right answers to `decode` gave.
    pub fields_compared: u64,
    /// How many they could have given.
    pub fields_total: u64,
    /// Why the run ended early.
    pub stopped: Option<String>,
    /// The known failures that are out of date.
    pub stale: Vec<String>,
    /// Every check, in the order in which they ran.
    pub checks: Vec<Check>,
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

/// The checks that share a verdict, a format, a kind of fault and a cause.
struct Group<'a> {
    /// The plainest example comes first.
    checks: Vec<&'a Check>,
    kind: FaultKind,
    cause: &'a str,
}

impl Report {
    pub(super) fn new(implementation: String) -> Self {
        Self {
            implementation,
            suite: suite::VERSION,
            fields_compared: 0,
            fields_total: 0,
            stopped: None,
            stale: Vec::new(),
            checks: Vec::new(),
        }
    }

    /// Whether something was answered, nothing failed, and no known failure is out of date.
    pub fn passed(&self) -> bool {
        self.count(Verdict::Unsupported) < self.checks.len()
            && self.count(Verdict::Failed) == 0
            && self.stale.is_empty()
            && self.stopped.is_none()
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
        super::manifest::read_versioned(json, VERSION)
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

    /// The worst kinds come first, and within a kind the largest groups.
    fn groups(&self, verdict: Verdict) -> Vec<Group<'_>> {
        let checks = self.checks.iter().filter(|check| check.verdict == verdict);
        let faulty = checks.filter_map(|check| Some((check, check.fault.as_ref()?)));
        let mut frequency = HashMap::<_, usize>::new();
        for (check, fault) in faulty.clone() {
            for cause in &fault.causes {
                *frequency.entry((&check.format, fault.kind, cause)).or_default() += 1;
            }
        }
        // A check with several causes goes under the rarest, which a common one would else hide.
        let mut by_cause = BTreeMap::<_, Vec<_>>::new();
        for (check, fault) in faulty {
            let keys = fault.causes.iter().map(|cause| (&check.format, fault.kind, cause));
            if let Some(rarest) = keys.min_by_key(|key| frequency[key]) {
                by_cause.entry(rarest).or_default().push((fault.causes.len(), check));
            }
        }
        let groups = by_cause.into_iter().map(|((_, kind, cause), mut checks)| {
            checks.sort_by_key(|(causes, check)| (*causes, check.input_size));
            Group { checks: checks.into_iter().map(|(_, check)| check).collect(), kind, cause }
        });
        let mut groups: Vec<_> = groups.collect();
        groups.sort_by_key(|group| (group.kind, Reverse(group.checks.len())));
        groups
    }
}

/// Sorts formats as the codec lists them.
fn format_order(name: &str) -> (Option<worldcodec::Format>, &str) {
    (name.parse().ok(), name)
}
