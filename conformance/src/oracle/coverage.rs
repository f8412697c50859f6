//! How much of the files a reader was held to: which fields were compared, and which were not.

use std::collections::{BTreeMap, BTreeSet};

use worldcodec::wdl::Expansion;

use super::{Learnt, Report};

/// How much of one file a right `decode` gave, or a `dump`.
#[derive(Default)]
pub(super) struct Coverage {
    pub given: u64,
    pub total: u64,
    pub left_out: BTreeSet<String>,
    pub learnt: BTreeSet<Learnt>,
    pub near: BTreeMap<String, String>,
    /// The fields of a file of which no dump came.
    pub unseen: BTreeSet<String>,
}

/// The coverage of a run.
#[derive(Default)]
pub(super) struct Tally {
    sum: Coverage,
    left_out_in: BTreeMap<String, BTreeSet<Expansion>>,
}

impl Tally {
    pub fn add(&mut self, coverage: Coverage, expansion: Option<Expansion>) {
        self.sum.given += coverage.given;
        self.sum.total += coverage.total;
        self.sum.learnt.extend(coverage.learnt);
        self.sum.unseen.extend(coverage.unseen);
        for field in coverage.left_out.into_iter().chain(coverage.near.keys().cloned()) {
            self.left_out_in.entry(field).or_default().extend(expansion);
        }
        self.sum.near.extend(coverage.near);
    }

    pub fn enter_in(self, report: &mut Report) {
        let Coverage { given, total, learnt, near, unseen, .. } = self.sum;
        let is_learnt = |field: &String| learnt.iter().any(|it| it.field == *field);
        let named = self.left_out_in.into_iter().map(|(field, expansions)| {
            let names = Vec::from_iter(expansions.iter().map(|it| it.name())).join(", ");
            match !names.is_empty() && !near.contains_key(&field) && is_learnt(&field) {
                true => format!("{field} in {names}"),
                false => field,
            }
        });
        report.left_out = named.chain(unseen.into_iter().filter(|it| !is_learnt(it))).collect();
        (report.fields_compared, report.fields_total) = (given, total);
        (report.learnt, report.near) = (learnt, near);
    }
}
