//! Explains how a file that was written differs from the one that was expected.

use worldcodec::tree::{Path, Tree};
use worldcodec::{Document, Error, Evidence, Finding, Format};

use super::locate::{at_byte, parting, span_at};
use super::trace::{self, Comparison, Purpose, Salvage};
use super::{Charge, FaultKind, Judge, decode};
use crate::grade::evidence_of;
use crate::oracle::Input;
use crate::oracle::text::{counted, without_indices};
use crate::{Task, root::Root};

impl Judge<'_> {
    /// That `output` should be `expected` rests on `evidence`.
    pub(super) fn written(
        &self,
        expected: Input<'_>,
        output: &[u8],
        evidence: Evidence,
    ) -> Vec<Charge> {
        if output == expected.data {
            return Vec::new();
        }
        let Ok(ours) = decode(expected) else {
            return vec![Charge::new(FaultKind::Damaged, "a bad file", "a bad file was changed")];
        };
        let theirs = decode(Input { data: output, ..expected });
        let salvaged = match (Root::of(&ours), &theirs) {
            (Root::Wld(_), _) => trace::wld::salvage(expected.data, output, theirs.as_ref().err()),
            (Root::Scn(scene), Err(_)) => trace::scn::salvage(scene, output),
            (Root::Scn(_), Ok(_)) => None,
            (Root::Wdl(_), _) => trace::wdl::salvage(expected.data, output),
        };
        let mut charges =
            match (salvaged.and_then(|it| self.beyond(it, &ours, expected, evidence)), theirs) {
                (Some(charges), _) => charges,
                (None, Ok(theirs)) => self.readable(&ours, expected.data, theirs, output, evidence),
                (None, Err(error)) => vec![unreadable(expected, output, &error)],
            };
        if charges.is_empty() {
            let charge = Charge::new(
                FaultKind::Respelt,
                "spelling",
                "the output means the same, in other bytes",
            );
            charges.push(
                at_byte(charge, expected, output, parting(expected.data, output, 0))
                    .resting_on(evidence),
            );
        }
        self.locate(&mut charges, &ours, expected);
        if let [only] = &mut charges[..]
            && only.cause.note.is_none()
            && output.len() != expected.data.len()
        {
            only.cause.note = Some(format!(
                "expected {}, got {}",
                counted(expected.data.len(), "byte"),
                output.len()
            ));
        }
        charges
    }

    /// A fault in the framing spoils all that follows it. Once it is mended, the rest is compared
    /// too, so that it hides no other.
    fn beyond(
        &self,
        Salvage { mut charges, mended }: Salvage,
        ours: &Document,
        expected: Input<'_>,
        evidence: Evidence,
    ) -> Option<Vec<Charge>> {
        let theirs = decode(Input { data: &mended, ..expected }).ok()?;
        let mut others = self.differences(ours, expected.data, theirs, &mended);
        let is_same = |a: &Charge, b: &Charge| {
            a.path.is_some() && a.path == b.path || a.cause.name == b.cause.name
        };
        others.retain(|other| !charges.iter().any(|charge| is_same(charge, other)));
        charges.extend(others.into_iter().map(|other| other.resting_on(evidence)));
        Some(charges)
    }

    fn differences(
        &self,
        ours: &Document,
        expected: &[u8],
        mut theirs: Document,
        output: &[u8],
    ) -> Vec<Charge> {
        let mut charges = match (ours, &mut theirs) {
            (Document::Wld(ours), Document::Wld(theirs)) => {
                trace::wld::reconcile(ours, expected, theirs, output)
            }
            _ => Vec::new(),
        };
        let purpose = Purpose::Writing { has_other_causes: !charges.is_empty() };
        charges.extend(
            Comparison { ours: &ours.tree(), theirs: &theirs.tree(), purpose, case: self.case }
                .charges(),
        );
        charges
    }

    fn readable(
        &self,
        ours: &Document,
        expected: &[u8],
        theirs: Document,
        output: &[u8],
        evidence: Evidence,
    ) -> Vec<Charge> {
        let old = ours.validate();
        let mut new = theirs.validate();
        new.retain(|finding| old.iter().all(|known| known.rule != finding.rule));
        let rests_on = |finding: &Finding| evidence_of(finding.rule).unwrap_or(Evidence::Inference);
        let error = new.iter().find(|it| self.is_error(it) && rests_on(it) != Evidence::Inference);
        let charges = self.differences(ours, expected, theirs, output).into_iter();
        let mut charges: Vec<_> = charges.map(|it| it.resting_on(evidence)).collect();
        let is_damaged = charges.iter().any(|charge| !charge.is_respelling());
        let of_finding = |finding: &Finding| {
            let message = format!("the output breaks a rule that it should not: {finding}");
            Charge::new(FaultKind::Damaged, finding.rule, message).at_finding(finding)
        };
        // A fragment's size explains a stale header. In a map, only a rule tells what a move harms.
        let is_explained = is_damaged || charges.iter().any(trace::is_of_a_size);
        match error {
            Some(error) if is_explained => {
                for charge in charges.iter_mut().filter(|it| {
                    if is_damaged { !it.is_respelling() } else { trace::is_of_a_size(it) }
                }) {
                    (charge.cause.kind, charge.is_doubtful) = (FaultKind::Damaged, false);
                    charge
                        .cause
                        .note
                        .get_or_insert_with(|| format!("check says of the output: {error}"));
                }
            }
            Some(error) => {
                charges.retain(|charge| {
                    charge.cause.field.is_some()
                        || charge.path.as_ref().is_none_or(|it| it.to_string() != error.path)
                });
                charges.push(of_finding(error));
            }
            None if !is_damaged
                && !self.is_of_suite_1()
                && self.case.format == Format::Wdl
                && matches!(self.case.task, Task::Edit { .. }) =>
            {
                // A rule that rests on our inference is worth only as much as the respelling behind it.
                let is_dropped = charges
                    .iter()
                    .any(|it| it.path.as_ref().is_some_and(|path| path.contains(&"chunks".into())));
                charges.extend(new.iter().map(|finding| match rests_on(finding) {
                    Evidence::Inference if is_dropped => {
                        let mut charge =
                            of_finding(finding).at(Path::default()).resting_on(evidence);
                        charge.cause.kind = FaultKind::Respelt;
                        charge
                    }
                    own => of_finding(finding).resting_on(own.max(evidence)),
                }));
            }
            None => {}
        }
        charges
    }
}

/// Whatever the right output is, an unreadable file is not it. The place where reading fails is a
/// matter of chance, and a table of offsets a symptom, so the first other byte that differs is blamed.
fn unreadable(expected: Input<'_>, output: &[u8], error: &Error) -> Charge {
    let first = parting(expected.data, output, 0);
    let table = span_at(expected, first).filter(|span| span.path.starts_with("tile_offsets["));
    let later = table.map(|slot| {
        parting(expected.data, output, slot.offset + trace::wdl::rest_of_table(&slot.path))
    });
    let offset = later.filter(|&later| later < expected.data.len()).unwrap_or(first);
    let field =
        span_at(expected, offset).map_or("the end".into(), |span| without_indices(&span.path));
    let charge = Charge::new(
        FaultKind::Damaged,
        "unreadable output",
        format!("the output cannot be read: {error}"),
    );
    at_byte(charge.narrowed(|name| format!("{name} from {field}")), expected, output, offset)
        .fatal()
}
