//! Decides whether an answer is right. Nothing else does, and this knows no format: what each one
//! leaves to an implementation is in [`leeway`].

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};
use worldcodec::tree::Tree;
use worldcodec::{Evidence, Finding, Severity, Status};

use super::compare::{Purpose, discrepancies, new_findings};
use super::lift::{Coverage, Reading};
use super::protocol::one_line;
use super::{Answer, Breakdown, FaultKind, Input, Op, Problem, Refusal, leeway};
use crate::case::grade::evidence_of;
use crate::census::disputes;
use crate::{Acceptance, Case, Task};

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

/// What an implementation answered.
pub(super) enum Given {
    File(Vec<u8>),
    Json(String),
    Problems(Vec<Problem>),
}

pub(super) enum Ruling<'a> {
    Right,
    /// With what that rests on. Our own taste counts as inference.
    Wrong(Wrong<'a>, Evidence),
    Unanswered(String),
}

/// What is wrong with an answer, with what a diagnosis needs in order to say why.
pub(super) enum Wrong<'a> {
    Broke(Breakdown),
    Refused(String),
    /// It took a bad file for a good one, and perhaps wrote these other bytes.
    Accepted(Option<Vec<u8>>),
    /// It made an edit or a conversion that has no sound result.
    NotRefused,
    /// It reported this error under another rule.
    OtherRule(Finding, String),
    /// It reported this error at another offset.
    OtherOffset(Finding, u64),
    Misread(Reading),
    LostTerrain,
    /// The output is wrong at worst in this way. The diagnosis gives each cause a kind of its own.
    Damaged {
        expected: Input<'a>,
        output: Vec<u8>,
    },
    Respelt {
        expected: Input<'a>,
        output: Vec<u8>,
    },
}

/// How strictly the user wants rulings counted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Policy {
    pub strict: bool,
    pub allow_respelling: bool,
}

impl Policy {
    pub fn verdict(self, case: &Case, ruling: &Ruling<'_>) -> Verdict {
        match ruling {
            Ruling::Right => Verdict::Passed,
            Ruling::Unanswered(_) => Verdict::Unsupported,
            Ruling::Wrong(Wrong::Respelt { .. }, _) if self.allow_respelling => Verdict::Passed,
            Ruling::Wrong(..) if case.is_open_question() => Verdict::Advice,
            Ruling::Wrong(_, Evidence::Inference) if !self.strict => Verdict::Advice,
            Ruling::Wrong(..) => Verdict::Failed,
        }
    }
}

/// For what is wrong whatever the case rests on, such as a crash.
const CERTAIN: Evidence = Evidence::RealFiles;

/// A case and what our codec makes of it, which answers are held against.
pub(super) struct Standard<'a> {
    pub case: &'a Case,
    pub input: Input<'a>,
    pub coverage: Coverage,
    json: OnceCell<String>,
    report: OnceCell<worldcodec::Report>,
}

impl<'a> Standard<'a> {
    pub fn of(case: &'a Case) -> Self {
        let (coverage, json, report) = Default::default();
        let input = Input::new(case.format, case.expansion, &case.input);
        Self { case, input, coverage, json, report }
    }

    /// The JSON form on one line. Empty if the input does not decode.
    pub fn json(&self) -> &str {
        let json = || self.input.decode().map(|it| one_line(&it.to_json())).unwrap_or_default();
        self.json.get_or_init(json)
    }

    pub fn report(&self) -> &worldcodec::Report {
        self.report.get_or_init(|| self.input.check())
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.report().findings.iter().filter(|finding| finding.severity == Severity::Error)
    }

    pub fn ruling(&mut self, op: Op, answer: Answer<Given>) -> Ruling<'a> {
        let (case, input) = (self.case, self.input);
        let (acceptance, expected) = match &case.task {
            Task::Read(acceptance) => (*acceptance, Some(input)),
            Task::Edit { expected, .. } => result(expected, input),
            Task::Convert { to, expected, .. } => {
                result(expected, Input { expansion: Some(*to), ..input })
            }
        };
        let wrong = |wrong| Ruling::Wrong(wrong, case.evidence);
        match (answer, acceptance, expected) {
            (Err(Refusal::Unsupported(why)), ..) => Ruling::Unanswered(why),
            (Err(Refusal::Broke(how)), ..) => Ruling::Wrong(Wrong::Broke(how), CERTAIN),
            // To refuse a conversion that loses something is a policy, not a bug.
            (Err(Refusal::Rejected(why)), _, Some(_)) if op == Op::Convert => {
                Ruling::Wrong(Wrong::Refused(why), Evidence::Inference)
            }
            (Err(Refusal::Rejected(why)), Acceptance::Accept, _) => wrong(Wrong::Refused(why)),
            (Err(Refusal::Rejected(_)), ..) => Ruling::Right,
            (Ok(Given::Problems(problems)), ..) => self.validated(&problems, acceptance),
            (Ok(_), _, None) => wrong(Wrong::NotRefused),
            // Whatever the refusal rests on, a file that was accepted must not be changed.
            (Ok(Given::File(output)), Acceptance::Reject, _) if output != input.data => {
                Ruling::Wrong(Wrong::Accepted(Some(output)), CERTAIN)
            }
            (Ok(_), Acceptance::Reject, _) => wrong(Wrong::Accepted(None)),
            (Ok(Given::Json(_)), Acceptance::Either, _) => Ruling::Right,
            (Ok(Given::Json(json)), ..) => self.decoded(&json),
            (Ok(Given::File(output)), _, Some(expected)) => self.written(op, expected, output),
        }
    }

    fn written(&self, op: Op, expected: Input<'a>, output: Vec<u8>) -> Ruling<'a> {
        if output == expected.data {
            return Ruling::Right;
        }
        // In a round trip, the file itself is the evidence for what has to come back.
        let evidence = if op == Op::Roundtrip { CERTAIN } else { self.case.evidence };
        let theirs = Input { data: &output, ..expected }.decode();
        let (Ok(ours), Ok(theirs)) = (expected.decode(), theirs) else {
            return Ruling::Wrong(Wrong::Damaged { expected, output }, CERTAIN);
        };
        let mut gained = new_findings(&ours, &theirs);
        gained.retain(|finding| rests_on(finding) != Evidence::Inference);
        let (ours, theirs) = (ours.tree(), theirs.tree());
        let found = discrepancies(&ours, &theirs, Purpose::Writing);

        if gained.iter().any(|finding| finding.severity == Severity::Error) {
            return Ruling::Wrong(Wrong::Damaged { expected, output }, CERTAIN);
        } else if op == Op::Convert && found.iter().any(leeway::is_of_the_terrain) {
            return Ruling::Wrong(Wrong::LostTerrain, CERTAIN);
        } else if found.iter().any(|it| !it.change.is_spelling)
            || op == Op::Edit && gained.iter().any(leeway::shows_harm)
        {
            return Ruling::Wrong(Wrong::Damaged { expected, output }, evidence);
        }
        let is_free = match op {
            // An encoder may ignore `layout`, so any spelling will do.
            Op::Encode => return Ruling::Right,
            Op::Edit => found.iter().all(leeway::is_the_editors_choice),
            op => op == Op::Convert,
        };
        let evidence = if is_free { Evidence::Inference } else { evidence };
        Ruling::Wrong(Wrong::Respelt { expected, output }, evidence)
    }

    fn decoded(&mut self, json: &str) -> Ruling<'a> {
        if json == self.json() || one_line(json) == self.json() {
            self.coverage =
                self.input.decode().map(|it| Coverage::whole(&it.tree())).unwrap_or_default();
            return Ruling::Right;
        }
        let junk = |cause, message: String| {
            Ruling::Wrong(Wrong::Broke(Breakdown::new(FaultKind::Junk, cause, message)), CERTAIN)
        };
        let (answer, document) = match (serde_json::from_str(json), self.input.decode()) {
            (Ok(answer @ serde_json::Value::Object(_)), Ok(document)) => (answer, document),
            (Ok(_), _) => {
                let why = "the answer is not a JSON object; send the form itself, not its text";
                return junk("not an object", why.into());
            }
            (Err(error), _) => return junk("not JSON", format!("the answer is not JSON: {error}")),
        };
        let ours = document.tree();
        let reading = Reading::of(self.case.format.tree_type(), &answer, &ours);
        if !reading.made_up.is_empty()
            || !discrepancies(&ours, &reading.tree, Purpose::Reading).is_empty()
        {
            return Ruling::Wrong(Wrong::Misread(reading), self.case.evidence);
        }
        if reading.is_empty() {
            // An answer that says nothing cannot be wrong, so it earns nothing.
            return Ruling::Unanswered("the answer has no field of the JSON form".into());
        }
        self.coverage = reading.coverage(&ours);
        Ruling::Right
    }

    /// Valid or not; and if our rule ids are used, which rule and where.
    fn validated(&self, problems: &[Problem], acceptance: Acceptance) -> Ruling<'a> {
        let claims = Vec::from_iter(problems.iter().filter(|problem| problem.is_error));
        // A verdict is no stronger than its case, nor than the strongest rule that is broken.
        // `Evidence` sorts the strongest first.
        let evidence = self.errors().map(rests_on).min().unwrap_or(CERTAIN).max(self.case.evidence);
        let is_good = acceptance == Acceptance::Accept;
        let wrong = match (self.errors().next(), claims.first()) {
            (None, Some(claim)) if is_good => {
                Wrong::Refused(claim.rule.clone().unwrap_or_else(|| "an error".into()))
            }
            (None, _) => return Ruling::Right,
            (Some(_), None) if is_good || self.errors().all(is_disputed) => return Ruling::Right,
            (Some(_), None) => Wrong::Accepted(None),
            (Some(first), Some(_)) => return self.named(first, &claims, evidence),
        };
        Ruling::Wrong(wrong, evidence)
    }

    fn named(&self, first: &Finding, claims: &[&Problem], evidence: Evidence) -> Ruling<'a> {
        let our_rule = |claim: &&Problem| claim.rule.clone().filter(|id| evidence_of(id).is_some());
        // An error under no id, or under an id of its own, may be the very one that we found.
        let Some(mut rules) = claims.iter().map(our_rule).collect::<Option<Vec<_>>>() else {
            return Ruling::Right;
        };
        let mut elsewhere = None;
        for error in self.errors() {
            for claim in claims.iter().filter(|claim| claim.rule.as_deref() == Some(error.rule)) {
                match error.offset.zip(claim.offset) {
                    Some((ours, theirs)) if ours != theirs => {
                        _ = elsewhere.get_or_insert((error, theirs))
                    }
                    _ => return Ruling::Right,
                }
            }
        }
        match elsewhere {
            // Whether a chunk's header or its body is to blame is a matter of taste.
            Some((error, at)) => {
                Ruling::Wrong(Wrong::OtherOffset(error.clone(), at), Evidence::Inference)
            }
            None => Ruling::Wrong(Wrong::OtherRule(first.clone(), rules.swap_remove(0)), evidence),
        }
    }
}

/// The result of an edit or a conversion. One that is invalid may be refused.
fn result<'a>(bytes: &'a Option<Vec<u8>>, like: Input<'a>) -> (Acceptance, Option<Input<'a>>) {
    let file = bytes.as_deref().map(|data| Input { data, ..like });
    let is_valid = file.is_some_and(|file| file.check().status == Status::Valid);
    (if is_valid { Acceptance::Accept } else { Acceptance::Either }, file)
}

pub(super) fn rests_on(finding: &Finding) -> Evidence {
    evidence_of(finding.rule).unwrap_or(Evidence::Inference)
}

pub(super) fn is_disputed(finding: &Finding) -> bool {
    disputes::of_finding(finding).is_some()
}
