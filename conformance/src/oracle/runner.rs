//! Runs cases against an implementation.

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};

use worldcodec::Format;
use worldcodec::wdl::Expansion;

use super::judge::{self, Judge, Outcome};
use super::process::Patience;
use super::text::{matches, shell_line};
use super::{Check, Fault, Implementation, KnownFailures, Op, Report, Verdict};
use crate::{Case, suite};

/// Which checks to run, and how to count them. A filter that is given several values keeps what
/// fits any of them.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Runner {
    formats: Vec<Format>,
    expansions: Vec<Expansion>,
    ops: Vec<Op>,
    patterns: Vec<String>,
    skipped: Vec<String>,
    allow_respelling: bool,
    strict: bool,
    fail_fast: bool,
    known: KnownFailures,
    rerun: Option<(Vec<String>, Vec<String>)>,
}

impl Runner {
    /// Every check, with the default verdict.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the cases of these formats.
    pub fn formats(mut self, formats: impl IntoIterator<Item = Format>) -> Self {
        self.formats.extend(formats);
        self
    }

    /// Keeps the WDL cases of these expansions, and no other cases.
    pub fn expansions(mut self, expansions: impl IntoIterator<Item = Expansion>) -> Self {
        self.expansions.extend(expansions);
        self
    }

    /// Keeps these ops.
    pub fn ops(mut self, ops: impl IntoIterator<Item = Op>) -> Self {
        self.ops.extend(ops);
        self
    }

    /// Keeps the cases whose whole name fits `pattern`, in which `*` stands for anything.
    pub fn named(mut self, pattern: impl Into<String>) -> Self {
        self.patterns.push(pattern.into());
        self
    }

    /// Leaves out the cases whose whole name fits `pattern`, whatever else would keep them.
    pub fn skip(mut self, pattern: impl Into<String>) -> Self {
        self.skipped.push(pattern.into());
        self
    }

    /// Passes output that means the same in other bytes.
    pub fn allow_respelling(self, allow_respelling: bool) -> Self {
        Self { allow_respelling, ..self }
    }

    /// Makes advice count as failure.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Stops at the first failure.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
    }

    /// Excuses these failures. An entry that no longer fails does fail the run.
    pub fn known_failures(self, known: KnownFailures) -> Self {
        Self { known, ..self }
    }

    /// Gives each fault a command that reruns it: `before`, then `--case NAME --op OP`, then `after`.
    pub fn rerun_with(self, before: Vec<String>, after: Vec<String>) -> Self {
        Self { rerun: Some((before, after)), ..self }
    }

    /// Runs the built-in suite.
    pub fn run(&self, implementation: &mut dyn Implementation) -> Report {
        self.run_cases(implementation, suite::cases())
    }

    /// Runs any cases.
    pub fn run_cases(
        &self,
        implementation: &mut dyn Implementation,
        cases: impl IntoIterator<Item = impl Borrow<Case>>,
    ) -> Report {
        let (formats, ops) = self.scope(implementation);
        let mut report = Report::new(implementation.name());
        let mut subject = Patience::new(implementation);
        let (mut names, mut purposes) = (HashMap::new(), Vec::new());
        'run: for case in cases {
            let case = case.borrow();
            names.insert(case.name.clone(), judge::ops(case));
            if !formats.contains(&case.format) || !self.selects(case) {
                continue;
            }
            let mut judge = Judge::new(case);
            for &op in judge::ops(case).iter().filter(|op| ops.contains(op)) {
                let outcome = judge.ask(&mut subject, op);
                report.checks.push(self.check(case, op, outcome));
                purposes.push(case.purpose.clone());
                let retracted = self.retract(&mut subject, &mut report.checks, &purposes);
                let latest = report.checks.last().map(|check| check.verdict);
                report.stopped = subject.end();
                if subject.obstacle().is_some() {
                    report.checks.pop();
                } else if self.fail_fast && [latest, retracted].contains(&Some(Verdict::Failed)) {
                    report.stopped = Some("at the first failure".into());
                }
                if report.stopped.is_some() {
                    break 'run;
                }
            }
            report.fields_compared += judge.fields.0;
            report.fields_total += judge.fields.1;
        }
        subject.finish();
        self.retract(&mut subject, &mut report.checks, &purposes);
        report.stale = self.stale(&report, &names);
        report
    }

    /// Fails the check whose answer has since proved to be junk, if any, and gives its verdict.
    fn retract(
        &self,
        subject: &mut dyn Implementation,
        checks: &mut [Check],
        purposes: &[String],
    ) -> Option<Verdict> {
        let retraction = subject.take_retraction()?;
        let index = retraction.index(checks.len())?;
        let outcome = Outcome::Wrong(retraction.breakdown.into());
        checks[index] = self.conclude(checks[index].clone(), &purposes[index], outcome);
        Some(checks[index].verdict)
    }

    /// The formats and ops that both the filters and the implementation have.
    pub(super) fn scope(&self, implementation: &dyn Implementation) -> (Vec<Format>, Vec<Op>) {
        let (mut formats, mut ops) = (implementation.formats(), implementation.ops());
        formats.retain(|format| self.formats.is_empty() || self.formats.contains(format));
        formats.retain(|&format| self.expansions.is_empty() || format == Format::Wdl);
        ops.retain(|op| self.ops.is_empty() || self.ops.contains(op));
        (formats, ops)
    }

    pub(super) fn chosen_expansions(&self) -> &[Expansion] {
        if self.expansions.is_empty() { Expansion::ALL } else { &self.expansions }
    }

    /// Whether the filters keep any check of this case.
    pub fn selects(&self, case: &Case) -> bool {
        let fits = |patterns: &[String]| patterns.iter().any(|it| matches(it, &case.name));
        let is_of_expansion = case.expansion.is_some_and(|own| self.expansions.contains(&own));
        (self.patterns.is_empty() || fits(&self.patterns))
            && !fits(&self.skipped)
            && (self.formats.is_empty() || self.formats.contains(&case.format))
            && (self.expansions.is_empty() || is_of_expansion)
            && (self.ops.is_empty() || judge::ops(case).iter().any(|op| self.ops.contains(op)))
    }

    pub(super) fn verdict(&self, outcome: Outcome) -> (Verdict, Option<Fault>) {
        let excuse = |outcome: Outcome| outcome.if_respelt(|_| Outcome::Right);
        match if self.allow_respelling { excuse(outcome) } else { outcome } {
            Outcome::Right => (Verdict::Passed, None),
            Outcome::Unsupported => (Verdict::Unsupported, None),
            Outcome::Doubtful(fault) if !self.strict => (Verdict::Advice, Some(fault)),
            Outcome::Wrong(fault) | Outcome::Doubtful(fault) => (Verdict::Failed, Some(fault)),
        }
    }

    pub(super) fn check(&self, case: &Case, op: Op, outcome: Outcome) -> Check {
        let unjudged = Check {
            case: case.name.clone(),
            format: case.format.to_string(),
            op,
            verdict: Verdict::Unsupported,
            evidence: case.evidence.to_string(),
            input_size: case.input.len(),
            purpose: None,
            fault: None,
            rerun: None,
        };
        self.conclude(unjudged, &case.purpose, outcome)
    }

    fn conclude(&self, check: Check, purpose: &str, outcome: Outcome) -> Check {
        let (mut verdict, fault) = self.verdict(outcome);
        if verdict == Verdict::Failed && self.known.0.contains(&(check.case.clone(), check.op)) {
            verdict = Verdict::Known;
        }
        let rerun = self.rerun.as_ref().filter(|_| fault.is_some()).map(|(before, after)| {
            let filter = ["--case", &check.case, "--op", check.op.name()];
            shell_line(
                before
                    .iter()
                    .map(String::as_str)
                    .chain(filter)
                    .chain(after.iter().map(String::as_str)),
            )
        });
        Check { verdict, purpose: fault.as_ref().map(|_| purpose.into()), fault, rerun, ..check }
    }

    fn stale(&self, report: &Report, names: &HashMap<String, &[Op]>) -> Vec<String> {
        let is_known = |check: &&Check| self.known.0.contains(&(check.case.clone(), check.op));
        let mended =
            report.checks.iter().filter(is_known).filter(|check| check.verdict != Verdict::Known);
        let mended = mended.map(|check| format!("{} {} no longer fails", check.op, check.case));
        // A name from a source that this run did not have may still be good. A hunt's have no `/`.
        fn source(name: &str) -> &str {
            name.split_once('/').map_or("", |(first, _)| first)
        }
        let sources: HashSet<_> = names.keys().map(|name| source(name)).collect();
        let is_elsewhere = |source: &str| {
            let exists = source == "corpus" || source.parse::<Format>().is_ok();
            source.is_empty() || (exists && !sources.contains(source))
        };
        let gone = self.known.0.iter().filter(|(case, op)| match names.get(case) {
            Some(ops) => !ops.contains(op),
            None => report.stopped.is_none() && !is_elsewhere(source(case)),
        });
        mended.chain(gone.map(|(case, op)| format!("{op} {case} names no check"))).collect()
    }
}
