//! Keeps the smallest case that still shows a fault.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use worldcodec::{ReadOptions, Severity, Status};

use super::Lead;
use crate::case::grade::grade;
use crate::generate::shrink::{Keeper, MOST_QUESTIONS, shrink};
use crate::oracle::hangs::IN_A_ROW;
use crate::oracle::judge::Judge;
use crate::oracle::verdict::Standard;
use crate::oracle::{FaultKind, Implementation, Input, Op, Reference, Verdict};
use crate::{Acceptance, Case, Task};

pub(super) struct Shrinker<'a, 'b> {
    judge: &'a mut Judge<'b>,
    /// The smallest case so far. Its topic has to stay among the causes.
    best: Lead,
    /// The rules that the first input broke. Its grade covers these and no others.
    rules: HashSet<&'static str>,
    questions: usize,
    hangs: usize,
    deadline: Option<Instant>,
}

impl Keeper for Shrinker<'_, '_> {
    fn best(&self) -> &[u8] {
        &self.best.case.input
    }

    fn read_options(&self) -> ReadOptions {
        self.best.case.read_options()
    }

    fn is_spent(&self) -> bool {
        self.questions >= MOST_QUESTIONS
            || self.is_late()
            || self.hangs >= IN_A_ROW
            || self.judge.subject.obstacle().is_some()
    }

    fn try_input(&mut self, input: Vec<u8>) -> bool {
        self.try_case(input, self.best.case.task.clone())
    }
}

impl<'a, 'b> Shrinker<'a, 'b> {
    pub fn new(judge: &'a mut Judge<'b>, lead: Lead, time: Option<Duration>) -> Self {
        let findings = worldcodec::check(&lead.case.input, &lead.case.read_options()).findings;
        let rules = findings.iter().map(|finding| finding.rule).collect();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { judge, best: lead, rules, questions: 0, hangs: 0, deadline }
    }

    pub fn run(mut self) -> Lead {
        self.drop_edits();
        shrink(&mut self);
        if self.is_late() {
            self.best.case.purpose +=
                " Time ran out while shrinking; a hunt by cases has no such limit.";
        }
        self.best
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn drop_edits(&mut self) {
        let Task::Edit { edits, .. } = &self.best.case.task else { return };
        let mut edits = edits.clone();
        for index in (0..edits.len()).rev() {
            let edit = edits.remove(index);
            let task = Task::Edit { edits: edits.clone(), expected: None };
            if self.is_spent() || !self.try_case(self.best.case.input.clone(), task) {
                edits.insert(index, edit);
            }
        }
    }

    fn try_case(&mut self, input: Vec<u8>, task: Task) -> bool {
        let Some(task) = self.regrade(&input, task) else { return false };
        let case = Case { input, task, ..self.best.case.clone() };
        self.questions += 1;
        let judged = self.judge.check(&mut Standard::of(&case), self.best.op);
        self.hangs = if judged.has_hung() { self.hangs + 1 } else { 0 };
        let fault = judged.fault.filter(|_| judged.verdict == Verdict::Failed);
        let same = fault.filter(|it| it.causes.iter().any(|cause| cause.topic == self.best.topic));
        same.map(|fault| (self.best.case, self.best.fault) = (case, fault)).is_some()
    }

    /// What is fair to ask about a changed input, if anything is.
    fn regrade(&self, data: &[u8], task: Task) -> Option<Task> {
        let input = Input::new(self.best.case.format, self.best.case.expansion, data);
        let report = input.check();
        let new = || report.findings.iter().filter(|finding| !self.rules.contains(finding.rule));
        // A new error would give the implementation a second reason to go wrong. A crash has no
        // good reason, and its message shows that it is the same one.
        let is_crash = self.best.fault.first().kind == FaultKind::Crashed
            && matches!(task, Task::Read(Acceptance::Reject));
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
            Task::Read(_) => (self.best.op != Op::Encode).then_some(Task::Read(Acceptance::Either)),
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
