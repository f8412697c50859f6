//! Holds the result of a change against what was there before.

use std::collections::{HashMap, HashSet};

use super::Transaction;
use super::commit::Staged;
use crate::check::{Changed, Reviewer};
use crate::core::finding::first_error;
use crate::storage::kind::FileKind;
use crate::storage::view::View;
use crate::storage::write::{asset_of, kind_of};
use crate::storage::{Location, Notice};
use crate::{Finding, Severity};

impl Transaction {
    /// A world file, terrain or a texture that something else replaces is lost. Each side is given by its start.
    pub(super) fn account_for_kind(&mut self, place: &Location, old: Option<&[u8]>, new: &[u8]) {
        let name = place.to_string();
        let asset = old.and_then(|old| asset_of(&name, old));
        if let Some(asset) = asset.filter(|_| asset_of(&name, new).is_none()) {
            self.lose(place, format_args!("{asset}, for another kind of file"));
        }
        let named_as = FileKind::of_name(&name);
        let old = old.and_then(kind_of).filter(|&old| Some(old) == named_as);
        if let Some(old @ FileKind::World(_)) = old.filter(|&old| kind_of(new) != Some(old)) {
            self.lose(place, format_args!("{old}, for another kind of file"));
        }
    }

    /// Checks the changed files and their companions, as `check` would afterwards.
    pub(super) fn account_for_findings(&mut self, staged: &Staged) {
        for (path, findings) in std::mem::take(&mut self.streamed) {
            self.weigh(&path, findings, &[], true);
        }
        let options = self.read_options();
        let after = Reviewer::new(&options, staged.view.clone());
        let before = Reviewer::new(&options, View::default());
        let changed = staged.changed.iter().filter(|it| !it.is_removed);
        let written: HashSet<_> = changed.map(|Changed { location, .. }| location).collect();
        for location in after.affected_by(&staged.changed) {
            let is_written = written.contains(&location);
            // An extracted file is as good or as bad as it was in its source.
            if is_written && staged.are_copies {
                continue;
            }
            let findings = after.findings(&location);
            if !findings.is_empty() {
                self.weigh(
                    &location.to_string(),
                    findings,
                    &before.findings(&location),
                    is_written,
                );
            }
        }
    }

    /// A new error is an objection. New warnings are told, one for each rule.
    fn weigh(&mut self, path: &str, findings: Vec<Finding>, before: &[Finding], is_written: bool) {
        let mut totals = HashMap::<_, usize>::new();
        findings
            .iter()
            .for_each(|it| *totals.entry((it.rule, it.severity)).or_default() += it.count);
        let was: HashMap<_, _> =
            before.iter().map(|it| (((it.rule, it.severity), &it.message), it.count)).collect();
        let mut told: Vec<Finding> = Vec::new();
        // What a change does to another file is news, even if stock files have the like.
        for finding in findings.into_iter().filter(|it| it.severity > Severity::Note || !is_written)
        {
            let breach = (finding.rule, finding.severity);
            let inherited = self.inherited.get(&breach).filter(|_| is_written);
            let is_new = inherited < totals.get(&breach)
                && was.get(&(breach, &finding.message)) < Some(&finding.count);
            let is_error = finding.severity == Severity::Error;
            if is_new && let Err(error) = first_error(std::slice::from_ref(&finding)) {
                let error = error.adding("the change would leave the file with this error");
                self.objections.push((error.about(path), None));
            }
            match told.iter_mut().find(|first| (first.rule, first.severity) == breach) {
                _ if !(is_new || is_error && is_written) => {}
                Some(first) => first.count += finding.count,
                None => told.push(finding),
            }
        }
        self.notices.extend(told.into_iter().map(|finding| Notice::Finding(path.into(), finding)));
    }
}
