//! Runs cases against an implementation.

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};
use std::iter::once_with;
use std::sync::mpsc;
use std::thread;

use worldcodec::Format;
use worldcodec::wdl::Expansion;

use super::coverage::Tally;
use super::hangs::Hangs;
use super::judge::{self, Judge, Judgement};
use super::shell::native_line;
use super::text::{Pattern, excerpt};
use super::verdict::{Policy, Standard};
use super::{Check, Implementation, KnownFailures, Op, Report, Verdict, diagnose, dump};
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
    pub(super) policy: Policy,
    fail_fast: bool,
    known: KnownFailures,
    rerun: Option<(Vec<String>, Vec<String>)>,
    renewal: Option<Vec<String>>,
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
        Self { policy: Policy { allow_respelling, ..self.policy }, ..self }
    }

    /// Leaves the fields whose name fits `pattern` out of the judgement. A name is as in a cause:
    /// `fragments[mesh].uvs`.
    pub fn ignore_field(mut self, pattern: impl Into<String>) -> Self {
        self.policy.ignored.push(pattern.into());
        self
    }

    /// Makes advice count as failure.
    pub fn strict(self, strict: bool) -> Self {
        Self { policy: Policy { strict, ..self.policy }, ..self }
    }

    /// Stops at the first failure.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
    }

    /// Excuses these failures. A new cause on a known case fails the run, and so does an entry that
    /// no longer fails.
    pub fn known_failures(self, known: KnownFailures) -> Self {
        Self { known, ..self }
    }

    /// Gives each fault a command that reruns it: `before`, then `--case NAME --op OP`, then `after`.
    #[doc(hidden)]
    pub fn rerun_with(self, before: Vec<String>, after: Vec<String>) -> Self {
        Self { rerun: Some((before, after)), ..self }
    }

    /// The command that a report gives for renewing known failures of an earlier version.
    #[doc(hidden)]
    pub fn renew_with(self, command: Vec<String>) -> Self {
        Self { renewal: Some(command), ..self }
    }

    /// Runs the built-in suite.
    pub fn run(&self, implementation: &mut dyn Implementation) -> Report {
        let cases = self.cases_for(implementation);
        self.run_cases(implementation, cases)
    }

    /// The cases that [`run`](Self::run) goes through. Those of a format that cannot be asked about
    /// are left out, and a thread makes the others while the first are being run.
    #[doc(hidden)]
    pub fn cases_for(
        &self,
        implementation: &dyn Implementation,
    ) -> impl Iterator<Item = Case> + use<> {
        let (mut formats, ops) = self.scope(implementation);
        let may_fit = |pattern: &String, format: &Format| {
            let (start, own) =
                (pattern.split('*').next().unwrap_or_default(), format!("{format}/"));
            start.starts_with(&own) || own.starts_with(start)
        };
        formats.retain(|format| {
            self.patterns.is_empty() || self.patterns.iter().any(|it| may_fit(it, format))
        });
        let start = |&format: &Format| {
            let (filters, (made, cases)) =
                (Self { ops: ops.clone(), ..self.clone() }, mpsc::sync_channel(1));
            let maker = thread::spawn(move || {
                suite::of_format(format, |it| filters.selects(it))
                    .try_for_each(|it| made.send(it).ok())
            });
            // If it has panicked, the suite must not just seem to end.
            cases.into_iter().chain(
                once_with(|| maker.join().expect("the cases were made")).filter_map(|_| None),
            )
        };
        Vec::from_iter(Format::ALL.iter().filter(|it| formats.contains(it)).map(start))
            .into_iter()
            .flatten()
    }

    /// Runs any cases.
    pub fn run_cases(
        &self,
        implementation: &mut dyn Implementation,
        cases: impl IntoIterator<Item = impl Borrow<Case>>,
    ) -> Report {
        let (formats, ops) = self.scope(implementation);
        let mut report = Report::new(implementation.name());
        let (mut judge, mut hangs) = (Judge::new(implementation, &self.policy), Hangs::default());
        let (mut names, mut purposes, mut tally) = (HashMap::new(), Vec::new(), Tally::default());
        'run: for case in cases {
            let case = case.borrow();
            names.insert(case.name.clone(), judge::ops(case));
            if !formats.contains(&case.format) || !self.selects(case) {
                continue;
            }
            let (mut standard, mut answered) = (Standard::of(case), Vec::new());
            for &op in judge::ops(case).iter().filter(|op| ops.contains(op)) {
                if judge::is_needless(case, op, &answered) {
                    continue;
                } else if let Some(family) = hangs.skips(case, op) {
                    *report.not_run.entry(format!("{op} {family}")).or_default() += 1;
                    answered.push(op);
                    continue;
                }
                let judgement = judge.check(&mut standard, op);
                hangs.count(case, op, judgement.has_hung());
                if op == Op::Dump
                    && judgement.verdict == Verdict::Failed
                    && standard.coverage.total == 0
                {
                    standard.coverage.unseen = dump::fields_of(case);
                }
                answered.extend(judgement.reason.is_none().then_some(op));
                if !matches!(case.task, Task::Read(Acceptance::Either | Acceptance::Reject)) {
                    report.good_files.asked += 1;
                    report.good_files.answered += usize::from(judgement.reason.is_none());
                }
                report.checks.push(self.conclude(
                    Check::unjudged(case, op),
                    &case.purpose,
                    judgement,
                ));
                purposes.push(case.purpose.clone());
                let retracted = self.retract(judge.subject, &mut report.checks, &purposes);
                let latest = report.checks.last().map(|check| check.verdict);
                if let Some(obstacle) = judge.subject.obstacle() {
                    report.stopped = Some(format!("because {obstacle}"));
                    report.checks.pop();
                } else if self.fail_fast && [latest, retracted].contains(&Some(Verdict::Failed)) {
                    report.stopped = Some("at the first failure".into());
                }
                if report.stopped.is_some() {
                    break 'run;
                }
            }
            tally.add(standard.coverage, case.expansion);
        }
        tally.enter_in(&mut report);
        judge.subject.finish();
        self.retract(judge.subject, &mut report.checks, &purposes);
        report.stale = self.stale(&report, &names);
        if self.known.is_outdated() {
            let command = self
                .renewal
                .as_ref()
                .map(|words| native_line(&Vec::from_iter(words.iter().map(String::as_str))));
            let how = command.unwrap_or_else(|| "KnownFailures::renewed".into());
            report.notes =
                report.stale.drain(..).map(|it| format!("the known failure {it}")).collect();
            report.notes.push(format!(
                "the known failures are of an earlier version, so each excuses any cause; renew them with: {how}"
            ));
        }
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
        let fault = diagnose::retracted(&checks[index].format, &retraction.breakdown);
        checks[index] = self.conclude(checks[index].clone(), &purposes[index], fault.into());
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
        let fits =
            |patterns: &[String]| patterns.iter().any(|it| Pattern::new(it).matches(&case.name));
        let is_of_expansion = case.expansion.is_some_and(|own| self.expansions.contains(&own));
        (self.patterns.is_empty() || fits(&self.patterns))
            && !fits(&self.skipped)
            && (self.formats.is_empty() || self.formats.contains(&case.format))
            && (self.expansions.is_empty() || is_of_expansion)
            && (self.ops.is_empty() || judge::ops(case).iter().any(|op| self.ops.contains(op)))
    }

    /// Fills in a check, and excuses what is known.
    pub(super) fn conclude(&self, check: Check, purpose: &str, judgement: Judgement) -> Check {
        let Judgement { mut verdict, fault, reason } = judgement;
        let causes = fault.iter().filter(|_| verdict == Verdict::Failed).flat_map(|it| &it.causes);
        let (known, new): (Vec<_>, Vec<_>) =
            causes.map(|cause| cause.id.clone()).partition(|id| self.known.excuses(&check, id));
        if verdict == Verdict::Failed && new.is_empty() {
            verdict = Verdict::Known;
        }
        let fault = fault.map(|fault| fault.led_by(|cause| new.contains(&cause.id)));
        let known = if new.is_empty() { Vec::new() } else { known };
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
            reason: reason.map(|why| excerpt(&why, 200)),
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
