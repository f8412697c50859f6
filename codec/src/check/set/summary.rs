//! The verdict on a whole set.

use std::fmt;

use super::{Total, Verdict, totals};
use crate::check::rules;
use crate::core::plural::counted;
use crate::{Finding, Severity, Status};

/// The verdict on a [`FileSet`](super::FileSet).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "json", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum SetStatus {
    /// Every file is valid and comes back exactly. There may be warnings.
    Passed,
    /// Some file is not valid or does not come back exactly, or a rule that is denied has fired.
    Failed,
    /// A path names nothing, or the system would not let something be read.
    Incomplete,
    /// There was no file to check.
    Empty,
}

/// The outcomes of a [`FileSet`](super::FileSet), counted. It prints as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Summary {
    /// Files with no error.
    pub valid: usize,
    /// Files that decode, and have an error.
    pub invalid: usize,
    /// Files and archives that do not decode.
    pub undecodable: usize,
    /// Files that came back exactly.
    pub byte_exact: usize,
    /// Warnings on files and on their containers.
    pub warnings: usize,
    /// Notes on them.
    pub notes: usize,
    /// Containers that have an error of their own, or do not come back exactly.
    pub faulty_containers: usize,
    /// Paths that were given or listed, and not checked.
    pub skipped: usize,
    /// Paths that name nothing, or that the system would not let be read. Each also counts as
    /// skipped or as undecodable.
    pub unreadable: usize,
    /// The findings of each rule that fired: errors, warnings, notes, then what was allowed, and
    /// among those the commonest first.
    pub totals: Vec<Total>,
}

impl Summary {
    /// How many files were checked.
    pub fn files(&self) -> usize {
        self.valid + self.invalid + self.undecodable
    }

    /// The verdict.
    pub fn status(&self) -> SetStatus {
        let has_error = self.totals.iter().any(|total| total.severity == Some(Severity::Error));
        let is_inexact = self.byte_exact < self.files() || self.faulty_containers > 0;
        if self.unreadable > 0 {
            SetStatus::Incomplete
        } else if has_error || is_inexact || self.valid < self.files() {
            SetStatus::Failed
        } else if self.files() == 0 {
            SetStatus::Empty
        } else {
            SetStatus::Passed
        }
    }

    pub(super) fn accounted_for(&self) -> usize {
        self.files() + self.skipped
    }

    pub(super) fn add_allowed_skip(&mut self, allowed: &[Finding]) {
        totals::add(&mut self.totals, &[], allowed);
        self.skipped += 1;
    }

    pub(super) fn add(&mut self, verdict: &Verdict, allowed: &[Finding]) {
        let findings = verdict.findings();
        totals::add(&mut self.totals, findings, allowed);
        self.unreadable += usize::from(findings.iter().any(|it| it.rule == rules::UNREADABLE.id));
        match verdict {
            Verdict::File(report) => {
                *match report.status {
                    Status::Valid => &mut self.valid,
                    Status::Invalid => &mut self.invalid,
                    Status::Undecodable => &mut self.undecodable,
                } += 1;
                self.byte_exact += usize::from(report.round_trip);
            }
            Verdict::Container { round_trip, .. } => {
                let is_faulty = *round_trip == Some(false) || Status::of(findings) != Status::Valid;
                self.faulty_containers += usize::from(is_faulty);
            }
            Verdict::Texture(_) | Verdict::Wdt(_) => {}
            Verdict::Skipped(_) => return self.skipped += 1,
        }
        let count = |severity| {
            findings.iter().filter(|it| it.severity == severity).map(|it| it.count).sum::<usize>()
        };
        self.warnings += count(Severity::Warning);
        self.notes += count(Severity::Note);
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { valid, invalid, undecodable, byte_exact, skipped, .. } = self;
        let (files, warnings) = (counted(self.files(), "file"), counted(self.warnings, "warning"));
        write!(f, "{files}: {valid} valid, {invalid} invalid, {undecodable} undecodable; ")?;
        write!(f, "{byte_exact} byte-exact; {warnings}")?;
        if self.notes > 0 {
            write!(f, ", {}", counted(self.notes, "note"))?;
        }
        if *skipped > 0 {
            write!(f, "; {skipped} skipped")?;
        }
        Ok(())
    }
}
