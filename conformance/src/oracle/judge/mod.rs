//! Asks one op of one case, and says what is wrong with the answer.

mod fault;
mod validation;
mod values;
mod written;

use std::cell::LazyCell;

use worldcodec::{Document, Evidence, Severity};

pub use fault::{Fault, FaultKind};

use super::implementation::guarded;
use super::protocol::one_line;
use super::{Answer, Implementation, Input, Op, Refusal};
use crate::{Acceptance, Case, Task};

pub(super) enum Outcome {
    Right,
    Unsupported,
    /// A bug, on evidence that an author can check.
    Wrong(Fault),
    /// Wrong only by our inference or by our taste.
    Doubtful(Fault),
}

impl Outcome {
    fn resting_on(evidence: Evidence, fault: Fault) -> Self {
        if evidence == Evidence::Inference { Self::Doubtful(fault) } else { Self::Wrong(fault) }
    }

    pub fn if_respelt(self, instead: impl FnOnce(Fault) -> Self) -> Self {
        match self {
            Self::Wrong(fault) | Self::Doubtful(fault) if fault.kind == FaultKind::Respelt => {
                instead(fault)
            }
            other => other,
        }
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

/// A case, and what our codec makes of it, worked out only if an op needs it.
pub(super) struct Judge<'a> {
    case: &'a Case,
    input: Input<'a>,
    /// The JSON form on one line. Empty if the input does not decode.
    json: Lazy<'a, String>,
    report: Lazy<'a, worldcodec::Report>,
    /// How many fields `decode` gave rightly, and how many there were to give.
    pub fields: (u64, u64),
}

impl<'a> Judge<'a> {
    pub fn new(case: &'a Case) -> Self {
        let json = || {
            let document = Document::decode_with(&case.input, &case.read_options());
            document.map(|document| one_line(&document.to_json())).unwrap_or_default()
        };
        Self {
            case,
            input: Input::new(case.format, case.expansion, &case.input),
            json: LazyCell::new(Box::new(json)),
            report: LazyCell::new(Box::new(|| {
                worldcodec::check(&case.input, &case.read_options())
            })),
            fields: (0, 0),
        }
    }

    /// `op` is one of [`ops`].
    pub fn ask(&mut self, subject: &mut dyn Implementation, op: Op) -> Outcome {
        let input = self.input;
        let judged = match (&self.case.task, op) {
            (Task::Edit { edits, expected }, _) => {
                let answer = guarded(|| subject.edit(input, edits));
                self.change(op, answer, expected.as_deref(), input)
            }
            (Task::Convert { to, listfile, expected }, _) => {
                let answer = guarded(|| subject.convert(input, *to, listfile));
                self.change(
                    op,
                    answer,
                    expected.as_deref(),
                    Input { expansion: Some(*to), ..input },
                )
            }
            (_, Op::Decode) => guarded(|| subject.decode(input)).map(|json| self.decoded(&json)),
            (_, Op::Encode) => {
                let json = self.json.as_str();
                let answer = guarded(|| subject.encode(input.format, input.expansion, json));
                answer.map(|output| self.encoded(&output))
            }
            (_, Op::Validate) => validation::judge(self, guarded(|| subject.validate(input))),
            _ => guarded(|| subject.roundtrip(input)).map(|output| self.rewritten(&output)),
        };
        match judged {
            Ok(outcome) => outcome,
            Err(Refusal::Unsupported(_)) => Outcome::Unsupported,
            Err(Refusal::Broke(breakdown)) => Outcome::Wrong(breakdown.into()),
            Err(Refusal::Rejected(why)) if self.is(Acceptance::Accept) => {
                Outcome::resting_on(self.case.evidence, Fault::refused("a valid file", &why))
            }
            Err(Refusal::Rejected(_)) => Outcome::Right,
        }
    }

    fn is(&self, acceptance: Acceptance) -> bool {
        matches!(self.case.task, Task::Read(own) if own == acceptance)
    }

    fn errors(&self) -> impl Iterator<Item = &worldcodec::Finding> {
        self.report.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }

    /// The fault of taking a file with an error for a good one.
    fn accepted(&self) -> Fault {
        match self.errors().next() {
            Some(error) => {
                let message =
                    format!("a bad file was accepted ({}: {})", error.rule, error.message);
                Fault::new(FaultKind::Accepted, error.rule, message).at(error)
            }
            None => Fault::new(FaultKind::Accepted, "a bad file", "a bad file was accepted"),
        }
    }

    fn rewritten(&self, output: &[u8]) -> Outcome {
        match (self.is(Acceptance::Reject), output == self.input.data) {
            (false, true) => Outcome::Right,
            // The file itself is the evidence for what has to come back.
            (false, false) => written::judge(self.input, output, Evidence::RealFiles),
            (true, true) => Outcome::resting_on(self.case.evidence, self.accepted()),
            // Whatever the refusal rests on, a file that was accepted must not be changed.
            (true, false) => {
                let (before, after) = (self.input.data.len(), output.len());
                let note = format!("it was changed too: {before} bytes went in, {after} came out");
                Outcome::Wrong(Fault { note: Some(note), ..self.accepted() })
            }
        }
    }

    fn decoded(&mut self, json: &str) -> Outcome {
        if self.is(Acceptance::Reject) {
            return Outcome::resting_on(self.case.evidence, self.accepted());
        } else if self.is(Acceptance::Either) {
            return Outcome::Right;
        }
        let all = values::count_fields(&self.json);
        let compared = if json == *self.json || one_line(json) == *self.json {
            Ok(all)
        } else {
            match serde_json::from_str(json) {
                Ok(got @ serde_json::Value::Object(_)) => {
                    let ours = serde_json::from_str(&self.json).unwrap_or_default();
                    values::compare(values::Mode::Foreign, &ours, &got)
                }
                Ok(_) => {
                    let message =
                        "the answer is not a JSON object; send the form itself, not its text";
                    return Outcome::Wrong(Fault::new(FaultKind::Junk, "not an object", message));
                }
                Err(error) => {
                    let message = format!("the answer is not JSON: {error}");
                    return Outcome::Wrong(Fault::new(FaultKind::Junk, "not JSON", message));
                }
            }
        };
        match compared {
            // An answer that says nothing cannot be wrong, so it earns nothing.
            Ok(0) => Outcome::Unsupported,
            Ok(given) => {
                self.fields = (given, all);
                Outcome::Right
            }
            Err(differences) => {
                let paths: Vec<_> = differences.iter().map(|at| at.place.as_str()).collect();
                let message = format!("the wrong value was read for {}", paths.join(", "));
                let first = &differences[0];
                let fault = Fault {
                    offset: written::offset_of(self.input, &first.path),
                    field: Some(first.path.clone()),
                    expected: Some(first.expected.clone()),
                    got: Some(first.got.clone()),
                    ..Fault::of_fields(FaultKind::Misread, &differences, message)
                };
                Outcome::resting_on(self.case.evidence, fault)
            }
        }
    }

    /// An encoder may ignore `layout`, so any spelling will do.
    fn encoded(&self, output: &[u8]) -> Outcome {
        if output == self.input.data {
            return Outcome::Right;
        }
        written::judge(self.input, output, self.case.evidence).if_respelt(|_| Outcome::Right)
    }

    /// Judges an edit or a conversion, whose result is read as `result` says.
    fn change(
        &self,
        op: Op,
        answer: Answer<Vec<u8>>,
        expected: Option<&[u8]>,
        result: Input<'_>,
    ) -> Answer<Outcome> {
        let evidence = self.case.evidence;
        Ok(match (answer, expected) {
            (Ok(output), Some(expected)) if output == expected => Outcome::Right,
            // Where a new name or chunk goes is the writer's choice.
            (Ok(output), Some(data)) => written::judge(Input { data, ..result }, &output, evidence)
                .if_respelt(Outcome::Doubtful),
            (Ok(_), None) => {
                let what = if op == Op::Edit { "edit" } else { "conversion" };
                let message = format!("the {what} has no sound result, and was not refused");
                let cause = format!("an impossible {what}");
                Outcome::resting_on(evidence, Fault::new(FaultKind::Accepted, cause, message))
            }
            // To refuse a conversion that loses something is a policy, not a bug.
            (Err(Refusal::Rejected(why)), Some(_)) if op == Op::Convert => {
                Outcome::Doubtful(Fault::refused("the conversion", &why))
            }
            (Err(Refusal::Rejected(why)), Some(_)) => {
                Outcome::resting_on(evidence, Fault::refused("the edit", &why))
            }
            (Err(refusal), _) => return Err(refusal),
        })
    }
}

pub(super) fn evidence_of(rule: &str) -> Option<Evidence> {
    worldcodec::rules().find(|known| known.id == rule).map(|known| known.evidence)
}
