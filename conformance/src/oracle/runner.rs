//! Runs cases against an implementation.

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};

use worldcodec::Format;
use worldcodec::wdl::Expansion;

use super::judge::{self, Charge, Judge, Outcome};
use super::process::Patience;
use super::shell::native_line;
use super::text::{excerpt, matches};
use super::{Check, Fault, Implementation, KnownFailures, Op, Report, Verdict};
use crate::{Acceptance, Case, Task, suite};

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
    suite: Option<u32>,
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

    /// Pins the version of the suite that [`run`](Self::run) runs. Without this, it is the one that
    /// the known failures were written for, or else the latest.
    pub fn suite(self, version: u32) -> Self {
        Self { suite: Some(version), ..self }
    }

    /// The version of the suite that [`run`](Self::run) runs.
    fn suite_version(&self) -> u32 {
        self.suite.or(self.known.suite()).unwrap_or(suite::VERSION)
    }

    /// Excuses these failures. A new cause on a known case fails the run, and so does an entry that
    /// no longer fails.
    pub fn known_failures(self, known: KnownFailures) -> Self {
        Self { known, ..self }
    }

    /// Gives each fault a command that reruns it: `before`, then `--case NAME --op OP`, then `after`.
    pub fn rerun_with(self, before: Vec<String>, after: Vec<String>) -> Self {
        Self { rerun: Some((before, after)), ..self }
    }

    /// Runs the built-in suite.
    pub fn run(&self, implementation: &mut dyn Implementation) -> Report {
        let version = self.suite_version();
        let Some(cases) = self.cases_for(implementation) else {
            let stopped = Some(format!("at once: there is no suite {version}"));
            return Report { stopped, ..Report::new(implementation.name(), version) };
        };
        self.run_cases(implementation, cases)
    }

    /// The cases that [`run`](Self::run) goes through, or `None` if there is no such suite. Those of
    /// a format that cannot be asked about may be missing, since it takes time to make them.
    #[doc(hidden)]
    pub fn cases_for(&self, implementation: &dyn Implementation) -> Option<Vec<Case>> {
        let (mut formats, _) = self.scope(implementation);
        let may_fit = |pattern: &String, format: &Format| {
            let (start, own) =
                (pattern.split('*').next().unwrap_or_default(), format!("{format}/"));
            start.starts_with(&own) || own.starts_with(start)
        };
        formats.retain(|format| {
            self.patterns.is_empty() || self.patterns.iter().any(|it| may_fit(it, format))
        });
        suite::at_least(self.suite_version(), &formats)
    }

    /// Runs any cases.
    pub fn run_cases(
        &self,
        implementation: &mut dyn Implementation,
        cases: impl IntoIterator<Item = impl Borrow<Case>>,
    ) -> Report {
        let (formats, ops) = self.scope(implementation);
        let mut report = Report::new(implementation.name(), self.suite_version());
        let mut subject = Patience::new(implementation);
        let (mut names, mut purposes) = (HashMap::new(), Vec::new());
        'run: for case in cases {
            let case = case.borrow();
            names.insert(case.name.clone(), judge::ops(case));
            if !formats.contains(&case.format) || !self.selects(case) {
                continue;
            }
            // Someone's own files are judged by the rules of the suite that they have pinned.
            let pinned =
                (case.suite() > report.suite).then(|| case.clone().judged_as(report.suite));
            let case = pinned.as_ref().unwrap_or(case);
            let mut judge = Judge::new(case);
            for &op in judge::ops(case).iter().filter(|op| ops.contains(op)) {
                let outcome = judge.ask(&mut subject, op);
                if !matches!(case.task, Task::Read(Acceptance::Either | Acceptance::Reject)) {
                    report.good_files.asked += 1;
                    report.good_files.answered +=
                        usize::from(!matches!(outcome, Outcome::Unsupported(_)));
                }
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
            report.fields_compared += judge.coverage.given;
            report.fields_total += judge.coverage.total;
            report.left_out.append(&mut judge.coverage.left_out);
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
        let verdict = self.verdict(Charge::from(retraction.breakdown).into());
        checks[index] = self.conclude(checks[index].clone(), &purposes[index], verdict);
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
    #[doc(hidden)]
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
        let (mut charges, can_fail) = match outcome {
            Outcome::Unsupported(_) => return (Verdict::Unsupported, None),
            Outcome::Judged(charges) => (charges, true),
            Outcome::Noted(charges) => (charges, false),
        };
        charges.retain(|charge| !(self.allow_respelling && charge.is_respelling()));
        let (failing, advice): (Vec<_>, Vec<_>) =
            charges.into_iter().partition(|it| can_fail && (self.strict || !it.is_doubtful));
        match (Fault::of(failing), Fault::of(advice)) {
            (None, None) => (Verdict::Passed, None),
            (None, advice) => (Verdict::Advice, advice),
            (failure, _) => (Verdict::Failed, failure),
        }
    }

    fn check(&self, case: &Case, op: Op, outcome: Outcome) -> Check {
        let reason =
            if let Outcome::Unsupported(why) = &outcome { Some(excerpt(why, 200)) } else { None };
        self.conclude(
            Check { reason, ..Check::unjudged(case, op) },
            &case.purpose,
            self.verdict(outcome),
        )
    }

    pub(super) fn conclude(
        &self,
        check: Check,
        purpose: &str,
        (mut verdict, fault): (Verdict, Option<Fault>),
    ) -> Check {
        let causes = fault.as_ref().map_or(&[][..], |fault| &fault.causes);
        let is_known = |cause: &String| self.known.excuses(&check.case, check.op, cause);
        let mut known: Vec<_> = causes
            .iter()
            .filter(|cause| verdict == Verdict::Failed && is_known(cause))
            .cloned()
            .collect();
        if verdict == Verdict::Failed && known.len() == causes.len() {
            (verdict, known) = (Verdict::Known, Vec::new());
        }
        let new = causes.iter().find(|cause| !known.is_empty() && !known.contains(cause));
        let fault = new.and_then(|new| Some(fault.as_ref()?.led_by(new))).or(fault);
        let edits = check.edits.clone().filter(|_| fault.is_some());
        let rerun = self.rerun.as_ref().filter(|_| fault.is_some()).map(|(before, after)| {
            let filter = ["--case", &check.case, "--op", check.op.name()];
            let [before, after] = [before, after].map(|words| words.iter().map(String::as_str));
            native_line(&Vec::from_iter(before.chain(filter).chain(after)))
        });
        Check {
            verdict,
            purpose: fault.as_ref().map(|_| purpose.into()),
            fault,
            rerun,
            known,
            edits,
            ..check
        }
    }

    fn stale(&self, report: &Report, names: &HashMap<String, &[Op]>) -> Vec<String> {
        let mended = report.checks.iter().flat_map(|check| self.known.mended(check));
        // A name from a source that this run did not have may still be good. A hunt's have no `/`.
        fn source(name: &str) -> &str {
            name.split_once('/').map_or("", |(first, _)| first)
        }
        let sources: HashSet<_> = names.keys().map(|name| source(name)).collect();
        let is_elsewhere = |source: &str| {
            let exists = source == "corpus" || source.parse::<Format>().is_ok();
            source.is_empty() || (exists && !sources.contains(source))
        };
        let gone = self.known.checks().filter(|(case, op)| match names.get(case) {
            Some(ops) => !ops.contains(op),
            None => report.stopped.is_none() && !is_elsewhere(source(case)),
        });
        mended.chain(gone.map(|(case, op)| format!("{op} {case} names no check"))).collect()
    }
}
