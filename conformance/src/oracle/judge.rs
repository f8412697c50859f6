//! Makes one check: asks the question, has the [verdict](super::verdict) given, and only then has
//! the causes [diagnosed](super::diagnose).

use super::implementation::guarded;
use super::verdict::{Given, Policy, Ruling, Standard};
use super::{Answer, Fault, FaultKind, Implementation, Op, Verdict, diagnose};
use crate::{Acceptance, Case, Task};

/// What came of one op on one case.
pub(super) struct Judgement {
    pub verdict: Verdict,
    pub fault: Option<Fault>,
    /// Why the implementation did not take the question.
    pub reason: Option<String>,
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

/// `op` is one of the case's [`ops`].
pub(super) fn check(
    subject: &mut dyn Implementation,
    standard: &mut Standard<'_>,
    op: Op,
    policy: Policy,
) -> Judgement {
    let answer = guarded(|| ask(subject, standard, op));
    match standard.ruling(op, answer) {
        Ruling::Unanswered(why) => {
            Judgement { verdict: Verdict::Unsupported, fault: None, reason: Some(why) }
        }
        ruling => {
            let verdict = policy.verdict(standard.case, &ruling);
            let fault = match ruling {
                Ruling::Wrong(wrong, _) if verdict != Verdict::Passed => {
                    Some(diagnose::fault(standard, op, wrong, policy, verdict))
                }
                _ => None,
            };
            Judgement { verdict, fault, reason: None }
        }
    }
}

fn ask(subject: &mut dyn Implementation, standard: &Standard<'_>, op: Op) -> Answer<Given> {
    let input = standard.input;
    match (&standard.case.task, op) {
        (Task::Edit { edits, .. }, _) => subject.edit(input, edits).map(Given::File),
        (Task::Convert { to, listfile, .. }, _) => {
            subject.convert(input, *to, listfile).map(Given::File)
        }
        (_, Op::Decode) => subject.decode(input).map(Given::Json),
        (_, Op::Encode) => {
            subject.encode(input.format, input.expansion, standard.json()).map(Given::File)
        }
        (_, Op::Validate) => subject.validate(input).map(Given::Problems),
        _ => subject.roundtrip(input).map(Given::File),
    }
}

impl From<Fault> for Judgement {
    fn from(fault: Fault) -> Self {
        Self { verdict: Verdict::Failed, fault: Some(fault), reason: None }
    }
}

/// Gives up on an implementation that no longer answers. At ten seconds each, that would take a day.
#[derive(Default)]
pub(super) struct Hangs {
    pub in_a_row: usize,
}

impl Hangs {
    const MOST: usize = 10;

    pub fn count(&mut self, judgement: &Judgement) {
        let has_hung =
            judgement.fault.as_ref().is_some_and(|it| it.first().kind == FaultKind::Hung);
        self.in_a_row = if has_hung { self.in_a_row + 1 } else { 0 };
    }

    /// Why no more is asked, in words that follow "stopped".
    pub fn end(&self, subject: &dyn Implementation) -> Option<String> {
        let hangs = (self.in_a_row >= Self::MOST)
            .then(|| format!("after {} timeouts in a row", Self::MOST));
        subject.obstacle().map(|obstacle| format!("because {obstacle}")).or(hangs)
    }
}
