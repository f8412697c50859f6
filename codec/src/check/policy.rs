//! Which findings a caller wants to hear of, and which are to fail a check.

use std::collections::BTreeMap;

use super::{Report, Status, rules};
use crate::core::error::{Result, error};
use crate::{Finding, Severity};

/// Stands for every warning that is not named by its own id.
const WARNINGS: &str = "warnings";

/// The rules that need a second file.
const ACROSS_FILES: [&str; 7] = [
    "scn.doorway-target",
    "wdl.missing-wmo",
    "wdl.stale-terrain",
    "wdl.wdt-mismatch",
    "wld.color-count",
    "wld.missing-model",
    "wld.missing-texture",
];

/// Rules to allow or to deny, for a [`FileSet`](crate::FileSet) or for one [`Report`].
///
/// A rule's own id counts for more than `warnings`, in whichever order they are given.
///
/// ```
/// use worldcodec::{Policy, ReadOptions, Status, check, wld::Wld};
///
/// let mut report = check(&Wld::new().encode()?, &ReadOptions::new());
/// assert_eq!((report.status, report.findings[0].rule), (Status::Valid, "wld.empty-file"));
///
/// Policy::new().deny("wld.empty-file")?.allow("warnings")?.apply(&mut report);
/// assert_eq!(report.status, Status::Invalid);
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Policy {
    levels: BTreeMap<&'static str, Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Allow,
    Deny,
}

impl Policy {
    /// Every rule has its own severity.
    pub fn new() -> Self {
        Self::default()
    }

    /// Drops the findings of the rule with this id, or with `warnings`, of every warning.
    ///
    /// An error can be allowed too, except the one that says why something could not be read.
    ///
    /// # Errors
    ///
    /// If there is no such rule, or it has been denied.
    pub fn allow(self, rule: &str) -> Result<Self> {
        self.with(rule, Level::Allow)
    }

    /// Makes errors of the findings of the rule with this id, or with `warnings`, of every warning.
    ///
    /// # Errors
    ///
    /// If there is no such rule, or it has been allowed.
    pub fn deny(self, rule: &str) -> Result<Self> {
        self.with(rule, Level::Deny)
    }

    fn with(mut self, name: &str, level: Level) -> Result<Self> {
        let mut ids = rules().map(|rule| rule.id).chain([WARNINGS]);
        let id = ids.find(|id| id.eq_ignore_ascii_case(name));
        let id = id.ok_or_else(|| error!(NotFound, "there is no rule {name}"))?;
        if *self.levels.entry(id).or_insert(level) != level {
            return Err(error!(InvalidArgument, "{id} cannot be both allowed and denied"));
        }
        Ok(self)
    }

    /// Drops and raises the report's findings, works its status out anew, and returns those that
    /// it dropped.
    pub fn apply(&self, report: &mut Report) -> Vec<Finding> {
        let allowed = self.sift(&mut report.findings, report.status == Status::Undecodable);
        report.add([]);
        allowed
    }

    /// Raises what is denied, and takes out what is allowed.
    pub(super) fn sift(&self, findings: &mut Vec<Finding>, keeps_errors: bool) -> Vec<Finding> {
        let is_allowed = |finding: &mut Finding| {
            let is_warning = finding.severity == Severity::Warning;
            let is_error = finding.severity == Severity::Error;
            let of_warnings = || self.levels.get(WARNINGS).filter(|_| is_warning);
            // A rule that could not be applied has not been kept.
            let of_unapplied = || {
                let levels = ACROSS_FILES.iter().filter_map(|rule| self.levels.get(rule));
                let mut levels = levels.filter(|_| finding.rule == rules::UNREADABLE_COMPANION.id);
                levels.find(|&&level| level == Level::Deny)
            };
            let level = self.levels.get(finding.rule).or_else(of_unapplied).or_else(of_warnings);
            if level == Some(&Level::Deny) {
                finding.severity = Severity::Error;
            }
            level == Some(&Level::Allow) && (!is_error || !keeps_errors)
        };
        findings.extract_if(.., is_allowed).collect()
    }
}
