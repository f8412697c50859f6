//! Asks one op of one case, and says what is wrong with the answer.

mod changed;
mod decoded;
mod fault;
mod lift;
mod locate;
mod trace;
mod validation;
mod written;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use worldcodec::{Document, Evidence, Finding, Severity, Status};

pub use fault::{Cause, Fault, FaultKind};
pub(super) use fault::{Charge, Likeness};

use super::implementation::guarded;
use super::protocol::one_line;
use super::text::without_numbers;
use super::{Implementation, Input, Op, Refusal};
use crate::census::{Subject, shapes_of};
use crate::grade::evidence_of;
use crate::{Acceptance, Case, Task, suite};

pub(super) enum Outcome {
    /// With what is wrong, which is nothing if the answer is right.
    Judged(Vec<Charge>),
    /// As that, but of a question that is open.
    Noted(Vec<Charge>),
    /// With the reason.
    Unsupported(String),
}

impl From<Charge> for Outcome {
    fn from(charge: Charge) -> Self {
        Self::Judged(vec![charge])
    }
}

/// The ops that a case is for.
pub(super) fn ops(case: &Case) -> &'static [Op] {
    match case.task {
        Task::Read(Acceptance::Accept) => &[Op::Roundtrip, Op::Decode, Op::Encode, Op::Validate],
        Task::Read(_) => &[Op::Roundtrip, Op::Decode, Op::Validate],
        Task::Edit { .. } => &[Op::Edit],
        Task::Convert { .. } => &[Op::Convert],
    }
}

type Lazy<'a, T> = LazyCell<T, Box<dyn FnOnce() -> T + 'a>>;
type Judged = Result<Vec<Charge>, Refusal>;

/// How much of the files that it read rightly `decode` gave.
#[derive(Default)]
pub(super) struct Coverage {
    pub given: u64,
    pub total: u64,
    pub left_out: BTreeSet<String>,
}

/// A case, and what our codec makes of it, worked out only if an op needs it.
pub(super) struct Judge<'a> {
    case: &'a Case,
    input: Input<'a>,
    /// The JSON form on one line. Empty if the input does not decode.
    json: Lazy<'a, String>,
    report: Lazy<'a, worldcodec::Report>,
    pub coverage: Coverage,
}

fn decode(file: Input<'_>) -> worldcodec::Result<Document> {
    Document::decode_with(file.data, &file.read_options())
}

impl<'a> Judge<'a> {
    pub fn new(case: &'a Case) -> Self {
        let input = Input::new(case.format, case.expansion, &case.input);
        let json =
            move || decode(input).map(|document| one_line(&document.to_json())).unwrap_or_default();
        Self {
            case,
            input,
            json: LazyCell::new(Box::new(json)),
            report: LazyCell::new(Box::new(|| {
                worldcodec::check(&case.input, &case.read_options())
            })),
            coverage: Coverage::default(),
        }
    }

    /// `op` is one of [`ops`].
    pub fn ask(&mut self, subject: &mut dyn Implementation, op: Op) -> Outcome {
        let input = self.input;
        let judged = match (&self.case.task, op) {
            (Task::Edit { edits, expected }, _) => {
                self.edited(edits, guarded(|| subject.edit(input, edits)), expected.as_deref())
            }
            (Task::Convert { to, listfile, expected }, _) => self.converted(
                *to,
                guarded(|| subject.convert(input, *to, listfile)),
                expected.as_deref(),
            ),
            (_, Op::Decode) => {
                guarded(|| subject.decode(input)).and_then(|json| self.decoded(&json))
            }
            (_, Op::Encode) => {
                let json = self.json.as_str();
                guarded(|| subject.encode(input.format, input.expansion, json))
                    .map(|output| self.encoded(&output))
            }
            (_, Op::Validate) => {
                guarded(|| subject.validate(input)).and_then(|problems| self.validated(&problems))
            }
            _ => guarded(|| subject.roundtrip(input)).map(|output| self.rewritten(&output)),
        };
        let mut charges = match judged {
            Ok(charges) => charges,
            Err(Refusal::Unsupported(why)) => return Outcome::Unsupported(why),
            Err(Refusal::Broke(breakdown)) => vec![self.provoked(breakdown.into())],
            Err(Refusal::Rejected(why)) if self.is(Acceptance::Accept) => {
                vec![self.refused("a valid file", &why)]
            }
            Err(Refusal::Rejected(_)) => Vec::new(),
        };
        charges.iter_mut().for_each(|charge| charge.cause.trace.input = self.likeness());
        if self.case.is_open_question() {
            Outcome::Noted(charges)
        } else {
            Outcome::Judged(charges)
        }
    }

    fn is(&self, acceptance: Acceptance) -> bool {
        matches!(self.case.task, Task::Read(own) if own == acceptance)
    }

    /// Suite 1 is released, and what passed or failed it still does.
    fn is_of_suite_1(&self) -> bool {
        self.case.suite() == 1
    }

    fn is_error(&self, finding: &Finding) -> bool {
        finding.severity == Severity::Error && suite::knows_error(self.case.suite(), finding.rule)
    }

    fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.report.findings.iter().filter(|finding| self.is_error(finding))
    }

    fn likeness(&self) -> Likeness {
        let notes = &self.case.notes;
        match self.report.status {
            Status::Undecodable => Likeness::Absurd,
            _ if notes.about.as_deref() == Some(suite::ABSURD) => Likeness::Absurd,
            _ if self.is_like_real_files()
                || notes.about.is_none() && self.errors().next().is_none() =>
            {
                Likeness::Ordinary
            }
            Status::Valid => Likeness::Odd,
            _ => Likeness::Invalid,
        }
    }

    /// Whether real files with the same shapes can be expected to fare as this one does.
    fn is_like_real_files(&self) -> bool {
        self.case.notes.shape.is_some()
            || self.case.evidence == Evidence::RealFiles && self.case.notes.about.is_none()
    }

    /// Puts a fault that has no place in the file down to the shape that the case is about.
    fn provoked(&self, mut charge: Charge) -> Charge {
        charge.cause.trace.shape.clone_from(&self.case.notes.shape);
        charge
    }

    fn refused(&self, what: &str, why: &str) -> Charge {
        let charge = Charge::new(
            FaultKind::Refused,
            without_numbers(why.lines().next().unwrap_or_default()),
            format!("{what} was refused: {why}"),
        );
        let about = self.case.notes.about.as_ref();
        let charge =
            charge.narrowed(|why| about.map_or(why.into(), |about| format!("{about}: {why}")));
        let mut charge = self.provoked(charge).resting_on(self.case.evidence);
        let shapes =
            decode(self.input).map(|it| shapes_of(&it, self.input.data)).unwrap_or_default();
        let records = shapes.iter().filter(|shape| shape.subject() == Subject::Record);
        charge.cause.trace.within =
            records.map(|shape| crate::census::tag(&shape.to_string())).collect();
        charge
    }

    /// The fault of taking a file with an error for a good one. The best-founded error decides.
    fn accepted(&self) -> Charge {
        match self
            .errors()
            .min_by_key(|error| (crate::grade::is_disputed(error), evidence_of(error.rule)))
        {
            Some(error) => {
                let message =
                    format!("a bad file was accepted ({}: {})", error.rule, error.message);
                Charge::new(FaultKind::Accepted, error.rule, message).at_finding(error)
            }
            None => Charge::new(FaultKind::Accepted, "a bad file", "a bad file was accepted"),
        }
    }

    fn rewritten(&self, output: &[u8]) -> Vec<Charge> {
        match (self.is(Acceptance::Reject), output == self.input.data) {
            (false, true) => Vec::new(),
            // The file itself is the evidence for what has to come back.
            (false, false) => self.written(self.input, output, Evidence::RealFiles),
            (true, true) => vec![self.accepted().resting_on(self.case.evidence)],
            // Whatever the refusal rests on, a file that was accepted must not be changed.
            (true, false) => {
                let (before, after) = (self.input.data.len(), output.len());
                vec![self.accepted().noting(format!(
                    "it was changed too: {before} bytes went in, {after} came out"
                ))]
            }
        }
    }

    /// An encoder may ignore `layout`, so any spelling will do.
    fn encoded(&self, output: &[u8]) -> Vec<Charge> {
        let mut charges = self.written(self.input, output, self.case.evidence);
        charges.retain(|charge| !charge.is_respelling());
        charges
    }
}
