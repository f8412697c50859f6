//! Keeps the smallest case that still shows a fault.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use worldcodec::{ReadOptions, Severity, Status};

use crate::grade::grade;
use crate::oracle::judge::Judge;
use crate::oracle::{Fault, FaultKind, Implementation, Input, Op, Reference, Runner, Verdict};
use crate::shrink::{Keeper, MOST_QUESTIONS, shrink};
use crate::{Acceptance, Case, Task};

pub(super) struct Shrinker<'a> {
    runner: &'a Runner,
    subject: &'a mut dyn Implementation,
    op: Op,
    best: Case,
    fault: Fault,
    /// The one of the fault's causes that has to stay.
    cause: &'a str,
    /// The rules that the first input broke. Its grade covers these and no others.
    rules: HashSet<&'static str>,
    questions: usize,
    deadline: Option<Instant>,
}

impl Keeper for Shrinker<'_> {
    fn best(&self) -> &[u8] {
        &self.best.input
    }

    fn read_options(&self) -> ReadOptions {
        self.best.read_options()
    }

    fn is_spent(&self) -> bool {
        self.questions >= MOST_QUESTIONS || self.is_late()
    }

    fn try_input(&mut self, input: Vec<u8>) -> bool {
        self.try_case(input, self.best.task.clone())
    }
}

impl<'a> Shrinker<'a> {
    pub fn new(
        runner: &'a Runner,
        subject: &'a mut dyn Implementation,
        op: Op,
        (case, fault): (Case, Fault),
        cause: &'a str,
        time: Option<Duration>,
    ) -> Self {
        let findings = worldcodec::check(&case.input, &case.read_options()).findings;
        let rules = findings.iter().map(|finding| finding.rule).collect();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { runner, subject, op, best: case, fault, cause, rules, questions: 0, deadline }
    }

    pub fn run(mut self) -> (Case, Fault) {
        self.drop_edits();
        shrink(&mut self);
        if self.is_late() {
            self.best.purpose +=
                " Time ran out while shrinking; a hunt by cases has no such limit.";
        }
        (self.best, self.fault)
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn drop_edits(&mut self) {
        let Task::Edit { edits, .. } = &self.best.task else { return };
        let mut edits = edits.clone();
        for index in (0..edits.len()).rev() {
            let edit = edits.remove(index);
            let task = Task::Edit { edits: edits.clone(), expected: None };
            if self.is_spent() || !self.try_case(self.best.input.clone(), task) {
                edits.insert(index, edit);
            }
        }
    }

    fn try_case(&mut self, input: Vec<u8>, task: Task) -> bool {
        let Some(task) = self.regrade(&input, task) else { return false };
        let case = Case { input, task, ..self.best.clone() };
        self.questions += 1;
        let outcome = Judge::new(&case).ask(self.subject, self.op);
        match self.runner.verdict(outcome) {
            (Verdict::Failed, Some(fault)) if fault.causes.iter().any(|it| it == self.cause) => {
                (self.best, self.fault) = (case, fault);
                true
            }
            _ => false,
        }
    }

    /// What is fair to ask about a changed input, if anything is.
    fn regrade(&self, data: &[u8], task: Task) -> Option<Task> {
        let input = Input::new(self.best.format, self.best.expansion, data);
        let report = worldcodec::check(data, &input.read_options());
        let new = || report.findings.iter().filter(|finding| !self.rules.contains(finding.rule));
        // A new error would give the implementation a second reason to go wrong. A crash has no
        // good reason, and its message shows that it is the same one.
        let is_crash =
            self.fault.kind == FaultKind::Crashed && matches!(task, Task::Read(Acceptance::Reject));
        if !is_crash && new().any(|finding| finding.severity == Severity::Error) {
            return None;
        }
        let grade = grade(data, &input.read_options());
        if grade.is_open {
            return None;
        }
        let is_alike = new().next().is_none();
        match task {
            Task::Read(Acceptance::Reject) => {
                (report.status == Status::Undecodable).then_some(task)
            }
            _ if report.status == Status::Undecodable => None,
            Task::Read(_) if is_alike && grade.acceptance == Acceptance::Accept => Some(task),
            Task::Read(_) => (self.op != Op::Encode).then_some(Task::Read(Acceptance::Either)),
            _ if !is_alike || grade.acceptance != Acceptance::Accept => None,
            Task::Edit { edits, .. } => {
                Some(Task::Edit { expected: Reference.edit(input, &edits).ok(), edits })
            }
            Task::Convert { to, listfile, .. } => Some(Task::Convert {
                expected: Reference.convert(input, to, &listfile).ok(),
                to,
                listfile,
            }),
        }
    }
}
