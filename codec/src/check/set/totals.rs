//! How often each rule fired in a whole set.

use std::collections::BTreeMap;
use std::fmt;

use crate::core::plural::counted;
use crate::{Finding, Severity};

/// The findings of one rule in a whole set. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Total {
    /// The rule's id.
    pub rule: &'static str,
    /// The severity of its findings, or `None` if they were allowed.
    pub severity: Option<Severity>,
    /// At how many places it fired.
    pub count: usize,
    /// In how many files, archives and skipped paths.
    pub paths: usize,
}

/// Adds one path's findings, and keeps the gravest and then the commonest rule first.
pub(super) fn add(totals: &mut Vec<Total>, reported: &[Finding], allowed: &[Finding]) {
    let reported = reported.iter().map(|finding| (finding, Some(finding.severity)));
    let mut counts = BTreeMap::<_, usize>::new();
    for (finding, severity) in reported.chain(allowed.iter().map(|finding| (finding, None))) {
        *counts.entry((finding.rule, severity)).or_default() += finding.count;
    }
    for ((rule, severity), count) in counts {
        match totals.iter_mut().find(|total| (total.rule, total.severity) == (rule, severity)) {
            Some(total) => (total.count, total.paths) = (total.count + count, total.paths + 1),
            None => totals.push(Total { rule, severity, count, paths: 1 }),
        }
    }
    totals.sort_by_key(|total| (std::cmp::Reverse((total.severity, total.count)), total.rule));
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, count, .. } = self;
        let severity = self.severity.map_or("allowed".into(), |severity| severity.to_string());
        write!(f, "{count:>7}  {severity:7}  {rule}, in {}", counted(self.paths, "file"))
    }
}
