//! Decides whether an answer is right. Nothing else does, and this knows no format: what each one
//! leaves to an implementation is in [`leeway`].

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use worldcodec::tree::Tree;
use worldcodec::{Document, Evidence, Finding, Severity, Status};

use super::compare::{Purpose, discrepancies, new_findings};
use super::coverage::Coverage;
use super::dump::{Mapping, Mismatch};
use super::lift::{Reading, count_fields};
use super::protocol::{one_line, raw_json};
use super::text::Pattern;
use super::{Answer, Breakdown, FaultKind, Input, Op, Problem, Refusal, leeway};
use crate::case::grade::evidence_of;
use crate::census::disputes;
use crate::site::name_at;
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
pub(super) enum Given<'a> {
    Opened,
    File(Vec<u8>),
    Json(String),
    Dump(String, &'a Mapping),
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
    Misdumped(Vec<Mismatch>),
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
#[derive(Clone, Debug, Default)]
pub(super) struct Policy {
    pub strict: bool,
    pub allow_respelling: bool,
    /// Patterns for the fields that are not judged.
    pub ignored: Vec<String>,
}

impl Policy {
    /// A pattern for a record or a list is one for all that is in it.
    pub fn ignores(&self, field: &str) -> bool {
        let fits = |it: &String| {
            ["", ".*", "[*"].iter().any(|rest| Pattern::new(&format!("{it}{rest}")).matches(field))
        };
        self.ignored.iter().any(fits)
    }

    pub fn verdict(&self, case: &Case, ruling: &Ruling<'_>) -> Verdict {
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
    /// With the number of fields in it.
    json: OnceLock<(String, u64)>,
    report: OnceLock<worldcodec::Report>,
}

impl<'a> Standard<'a> {
    pub fn of(case: &'a Case) -> Self {
        let (coverage, json, report) = Default::default();
        let input = Input::new(case.format, case.expansion, &case.input);
        Self { case, input, coverage, json, report }
    }

    /// The JSON form on one line. Empty if the input does not decode.
    pub fn json(&self) -> &str {
        &self.form().0
    }

    fn form(&self) -> &(String, u64) {
        let form = |it: Document| (one_line(&it.to_json()), count_fields(&it.tree()));
        self.json.get_or_init(|| self.input.decode().map(form).unwrap_or_default())
    }

    pub fn report(&self) -> &worldcodec::Report {
        self.report.get_or_init(|| self.input.check())
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.report().findings.iter().filter(|finding| finding.severity == Severity::Error)
    }

    pub fn ruling(&mut self, op: Op, answer: Answer<Given<'_>>, policy: &Policy) -> Ruling<'a> {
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
            // Nothing says how fast or how briefly a file has to be answered that no game has.
            // And what gives way under its dump may be the serializer, and not the library.
            (Err(Refusal::Broke(how)), ..)
                if case.notes.giant
                    && (matches!(how.kind, FaultKind::Hung | FaultKind::Flooded)
                        || op == Op::Dump && how.kind == FaultKind::Crashed) =>
            {
                Ruling::Wrong(Wrong::Broke(how), Evidence::Inference)
            }
            (Err(Refusal::Broke(how)), ..) => Ruling::Wrong(Wrong::Broke(how), CERTAIN),
            // To refuse a conversion that loses something is a policy, not a bug.
            (Err(Refusal::Rejected(why)), _, Some(_)) if op == Op::Convert => {
                Ruling::Wrong(Wrong::Refused(why), Evidence::Inference)
            }
            (Err(Refusal::Rejected(why)), Acceptance::Accept, _) => wrong(Wrong::Refused(why)),
            (Err(Refusal::Rejected(_)), ..) => Ruling::Right,
            (Ok(Given::Opened), ..) => Ruling::Right,
            (Ok(Given::Problems(problems)), ..) => self.validated(&problems, acceptance),
            (Ok(_), _, None) => wrong(Wrong::NotRefused),
            // Whatever the refusal rests on, a file that was accepted must not be changed.
            (Ok(Given::File(output)), Acceptance::Reject, _) if output != input.data => {
                Ruling::Wrong(Wrong::Accepted(Some(output)), CERTAIN)
            }
            (Ok(_), Acceptance::Reject, _) => wrong(Wrong::Accepted(None)),
            (Ok(Given::Json(_) | Given::Dump(..)), Acceptance::Either, _) => Ruling::Right,
            (Ok(Given::Json(json)), ..) => self.decoded(&json, policy),
            (Ok(Given::Dump(json, mapping)), ..) => self.dumped(&json, mapping, policy),
            (Ok(Given::File(output)), _, Some(expected)) => {
                self.written(op, expected, output, policy)
            }
        }
    }

    fn written(&self, op: Op, expected: Input<'a>, output: Vec<u8>, policy: &Policy) -> Ruling<'a> {
        if output == expected.data {
            return Ruling::Right;
        }
        // In a round trip, the file itself is the evidence for what has to come back.
        let evidence = if op == Op::Roundtrip { CERTAIN } else { self.case.evidence };
        let theirs = Input { data: &output, ..expected }.decode();
        let (Ok(ours), Ok(mut theirs)) = (expected.decode(), theirs) else {
            return Ruling::Wrong(Wrong::Damaged { expected, output }, CERTAIN);
        };
        let mut gained = new_findings(&ours, &theirs);
        gained.retain(|finding| rests_on(finding) != Evidence::Inference);
        // A stored case may expect of an edit what has since proved to be harmful.
        let is_better =
            op == Op::Edit && new_findings(&theirs, &ours).iter().any(leeway::shows_harm);
        let blanks = leeway::level(&ours, &mut theirs);
        let (ours, theirs) = (ours.tree(), theirs.tree());
        let mut found = discrepancies(&ours, &theirs, Purpose::Writing);
        let has_ignored = found.extract_if(.., |it| policy.ignores(&it.change.field)).count() > 0;

        if gained.iter().any(|finding| finding.severity == Severity::Error) {
            return Ruling::Wrong(Wrong::Damaged { expected, output }, CERTAIN);
        } else if op == Op::Convert && found.iter().any(leeway::is_of_the_terrain) {
            return Ruling::Wrong(Wrong::LostTerrain, CERTAIN);
        } else if found.iter().any(|it| !it.change.is_spelling)
            || matches!(op, Op::Edit | Op::Roundtrip) && gained.iter().any(leeway::shows_harm)
            || !(is_better || leeway::is_read_alike(expected, &output))
        {
            return Ruling::Wrong(Wrong::Damaged { expected, output }, evidence);
        }
        let is_free = match op {
            // An encoder may ignore `layout`, so any spelling will do.
            Op::Encode => return Ruling::Right,
            _ if has_ignored && found.is_empty() && blanks.is_none() => return Ruling::Right,
            Op::Edit => blanks.is_none() && found.iter().all(leeway::is_the_editors_choice),
            op => op == Op::Convert,
        };
        let evidence = if is_free { Evidence::Inference } else { evidence };
        Ruling::Wrong(Wrong::Respelt { expected, output }, evidence)
    }

    fn decoded(&mut self, json: &str, policy: &Policy) -> Ruling<'a> {
        if json == self.json() || one_line(json) == self.json() {
            (self.coverage.given, self.coverage.total) = (self.form().1, self.form().1);
            return Ruling::Right;
        }
        let (answer, document) = match (serde_json::from_str(json), self.input.decode()) {
            (Ok(answer @ serde_json::Value::Object(_)), Ok(document)) => (answer, document),
            (Ok(_), _) => {
                let why = "the answer is not a JSON object; send the form itself, not its text";
                return junk("not an object", why.into());
            }
            (Err(error), _) => return junk("not JSON", format!("the answer is not JSON: {error}")),
        };
        let ours = document.tree();
        let mut reading = Reading::of(self.case.format.tree_type(), &answer, &ours);
        reading.misfits.retain(|(path, _)| !policy.ignores(&name_at(&ours, path)));
        let found = discrepancies(&ours, &reading.tree, Purpose::Reading);
        if !reading.made_up.is_empty()
            || !reading.misfits.is_empty()
            || found.iter().any(|it| !policy.ignores(&it.change.field))
        {
            return Ruling::Wrong(Wrong::Misread(reading), self.case.evidence);
        }
        if reading.is_empty() {
            // An answer that says nothing cannot be wrong, so it earns nothing.
            return Ruling::Unanswered("the answer has no field of the JSON form".into());
        }
        self.coverage = reading.coverage(&ours);
        match reading.folded {
            // The game's names heed case, but a library that folds them all still finds each.
            Some(_) => Ruling::Wrong(Wrong::Misread(reading), Evidence::Inference),
            None => Ruling::Right,
        }
    }

    fn dumped(&mut self, json: &str, mapping: &Mapping, policy: &Policy) -> Ruling<'a> {
        let (dump, document) = match (serde_json::from_str(json), self.input.decode()) {
            (Ok(dump), Ok(document)) => (dump, document),
            // Only the parser that builds values has a limit of depth.
            (Err(error), _) if raw_json(json).is_err() => {
                return junk("not JSON", format!("the dump is not JSON: {error}"));
            }
            _ => {
                return Ruling::Unanswered(
                    "the dump is nested too deeply, or has a number out of range".into(),
                );
            }
        };
        let (mut mismatches, coverage) =
            mapping.judge(&document, &dump, !self.report().findings.is_empty());
        mismatches.retain(|it| !policy.ignores(&it.field));
        self.coverage = coverage;
        match mismatches.is_empty() {
            true => Ruling::Right,
            false => Ruling::Wrong(Wrong::Misdumped(mismatches), self.case.evidence),
        }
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

fn junk(cause: &str, message: String) -> Ruling<'static> {
    Ruling::Wrong(Wrong::Broke(Breakdown::new(FaultKind::Junk, cause, message)), CERTAIN)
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
