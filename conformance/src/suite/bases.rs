//! The cases that others are made from.

use worldcodec::tree::Tree;
use worldcodec::{Document, Severity};

use crate::case::ABSURD;
use crate::census::disputes;
use crate::site::{Site, each_site};
use crate::{Acceptance, Case, Task};

pub(super) struct Base {
    pub(super) document: Document,
    /// Whether it may be refused, is odd, has a warning, or has a disputed part.
    pub(super) flaws: [bool; 4],
}

/// The plainest first.
pub(super) struct Bases(Vec<Base>);

impl Bases {
    pub(super) fn of<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let ranked = |case: &Case| {
            let Task::Read(acceptance) = case.task else { return None };
            let is_fit = !case.is_open_question() && case.notes.about.as_deref() != Some(ABSURD);
            let document =
                is_fit.then(|| Document::decode_with(&case.input, &case.read_options()).ok())??;
            let is_disputed = disputes::take_out(&mut document.clone()).is_some();
            let findings = document.validate();
            let is_warned = findings.iter().any(|it| it.severity > Severity::Note);
            let flaws = [
                acceptance != Acceptance::Accept,
                case.name.contains("/odd/"),
                is_warned,
                is_disputed,
            ];
            Some((
                (flaws, findings.len(), case.evidence, case.input.len()),
                Base { document, flaws },
            ))
        };
        let mut all = Vec::from_iter(cases.into_iter().filter_map(ranked));
        all.sort_by_key(|it| it.0);
        Self(all.into_iter().map(|it| it.1).collect())
    }

    pub(super) fn each_site<'a>(&'a self, mut visit: impl FnMut(&'a Base, &Site<'_, 'a>)) {
        self.0.iter().for_each(|base| each_site(&base.document.tree(), |site| visit(base, site)));
    }
}
