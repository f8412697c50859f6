//! Makes one check: asks the question, has the [verdict](super::verdict) given, and only then has
//! the causes [diagnosed](super::diagnose).

use std::collections::HashMap;

use worldcodec::Format;
use worldcodec::wdl::Expansion;

use super::dump::Mapping;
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

/// A larger giant that has been written back is not asked for its values, whose JSON is slow.
const MOST_TOLD: usize = 1 << 20;

/// The ops that a case is for.
pub(super) fn ops(case: &Case) -> &'static [Op] {
    use Op::*;
    match case.task {
        Task::Read(_) if case.notes.giant => &[Roundtrip, Decode, Dump, Open],
        Task::Read(Acceptance::Accept) => &[Roundtrip, Decode, Dump, Encode, Validate, Open],
        Task::Read(_) => &[Roundtrip, Decode, Dump, Validate, Open],
        Task::Edit { .. } => &[Edit],
        Task::Convert { .. } => &[Convert],
    }
}

/// Whether `op` would show nothing new of a case on which these have been answered.
pub(super) fn is_needless(case: &Case, op: Op, answered: &[Op]) -> bool {
    let is_told =
        answered.contains(&Op::Roundtrip) && case.notes.giant && case.input.len() > MOST_TOLD;
    match op {
        Op::Decode => is_told,
        Op::Dump => is_told || answered.contains(&Op::Decode),
        Op::Open => answered.iter().any(|it| *it != Op::Encode),
        _ => false,
    }
}

/// An implementation, with what has been learnt of its dumps.
pub(super) struct Judge<'a> {
    pub subject: &'a mut dyn Implementation,
    policy: &'a Policy,
    mappings: HashMap<(Format, Option<Expansion>), Mapping>,
}

impl<'a> Judge<'a> {
    pub fn new(subject: &'a mut dyn Implementation, policy: &'a Policy) -> Self {
        Self { subject, policy, mappings: HashMap::new() }
    }

    /// `op` is one of the case's [`ops`].
    pub fn check(&mut self, standard: &mut Standard<'_>, op: Op) -> Judgement {
        let (input, policy) = (standard.input, self.policy);
        let answer = match op {
            Op::Dump => guarded(|| self.subject.dump(input)).map(|json| {
                let mapping = self.mappings.entry((input.format, input.expansion));
                Given::Dump(json, mapping.or_insert_with(|| Mapping::learn(self.subject, input)))
            }),
            // Our own form of a large file is made while the implementation makes its.
            Op::Decode if input.data.len() > 100_000 => std::thread::scope(|scope| {
                scope.spawn(|| standard.json());
                guarded(|| ask(self.subject, standard, op))
            }),
            _ => guarded(|| ask(self.subject, standard, op)),
        };
        match standard.ruling(op, answer, policy) {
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
}

fn ask(
    subject: &mut dyn Implementation,
    standard: &Standard<'_>,
    op: Op,
) -> Answer<Given<'static>> {
    let input = standard.input;
    match (&standard.case.task, op) {
        (Task::Edit { edits, .. }, _) => subject.edit(input, edits).map(Given::File),
        (Task::Convert { to, listfile, .. }, _) => {
            subject.convert(input, *to, listfile).map(Given::File)
        }
        (_, Op::Open) => subject.open(input).map(|()| Given::Opened),
        (_, Op::Decode) => subject.decode(input).map(Given::Json),
        (_, Op::Encode) => {
            subject.encode(input.format, input.expansion, standard.json()).map(Given::File)
        }
        (_, Op::Validate) => subject.validate(input).map(Given::Problems),
        _ => subject.roundtrip(input).map(Given::File),
    }
}

impl Judgement {
    pub fn has_hung(&self) -> bool {
        self.fault.as_ref().is_some_and(|it| it.first().kind == FaultKind::Hung)
    }
}

impl From<Fault> for Judgement {
    fn from(fault: Fault) -> Self {
        Self { verdict: Verdict::Failed, fault: Some(fault), reason: None }
    }
}
