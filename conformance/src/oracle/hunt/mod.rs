//! Differential fuzzing: random cases, judged as the suite's are, then shrunk and saved.

mod shrink;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use worldcodec::{Error, ErrorKind, Format, Result};

use super::hangs::IN_A_ROW;
use super::judge::Judge;
use super::verdict::Standard;
use super::{
    Cause, Check, Fault, FaultKind, Implementation, Op, Runner, Topic, Verdict, diagnose, judge,
};
use crate::case::{Case, Task, manifest};
use crate::census::tag;
use crate::generate;
use shrink::Shrinker;

/// Causes that differ only in a type of record, an edit or an oddity are likely to be one bug.
const MOST_VARIANTS: usize = 4;

/// A search for disagreements. The same seed gives the same cases in the same order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Hunt {
    runner: Runner,
    seed: u64,
    time: Option<Duration>,
    cases: u64,
}

/// A disagreement, shrunk and saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Find {
    /// The file that shows it.
    pub path: PathBuf,
    /// What differs.
    pub check: Check,
    /// Whether this hunt saved it. If not, the folder had a case with the same cause already.
    pub is_new: bool,
}

/// How a hunt went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HuntSummary {
    /// The number of cases that the implementation answered.
    pub answered: u64,
    /// Why the hunt ended early.
    pub stopped: Option<String>,
}

/// The first case with a cause, named after it and not yet shrunk.
struct Lead {
    case: Case,
    op: Op,
    fault: Fault,
    topic: Topic,
}

impl Hunt {
    /// Tries 10,000 cases from seed 0, with the verdicts of `runner` and its filters by format,
    /// expansion and op.
    pub fn new(runner: Runner) -> Self {
        Self { runner, seed: 0, time: None, cases: 10_000 }
    }

    /// Picks another series of cases.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops after this many cases.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases, ..self }
    }

    /// Stops after this time too.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Saves one case in `folder` for each cause of failure, and tells `found`.
    pub fn run(
        &self,
        subject: &mut dyn Implementation,
        folder: &Path,
        mut found: impl FnMut(Find),
    ) -> Result<HuntSummary> {
        let (formats, ops) = self.runner.scope(subject);
        if formats.is_empty() || ops.is_empty() {
            let message = "the implementation has none of the chosen formats or ops";
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        // Writing the manifest now finds a bad folder before any time is spent.
        manifest::append(folder, &[])?;
        let saved: HashSet<_> =
            manifest::import(folder)?.into_iter().map(|case| case.name).collect();
        let (start, mut seen, mut answered) = (Instant::now(), HashSet::new(), 0);
        let mut variants = HashMap::new();
        let time_left = || self.time.map(|time| time.saturating_sub(start.elapsed()));
        let mut note = |leads: &mut Vec<Lead>, case: &Case, op, fault: Fault| {
            for cause @ Cause { topic, trace, .. } in &fault.causes {
                // What also happens to plain files is not the doing of this one's oddity or edit.
                let broader = trace.broader.clone().filter(|it| it != topic);
                let is_old = broader.clone().is_some_and(|it| seen.contains(&(case.format, it)));
                let variants = variants.entry((case.format, broader.clone())).or_insert(0);
                let is_room = broader.is_none() || *variants < MOST_VARIANTS;
                if !is_old && is_room && seen.insert((case.format, topic.clone())) {
                    *variants += 1;
                    let case = Case { name: name_of(case.format, cause), ..case.clone() };
                    leads.push(Lead { case, op, fault: fault.clone(), topic: topic.clone() });
                }
            }
        };
        let retracted = |subject: &mut dyn Implementation, asked: &[(u64, Op)]| {
            let retraction = subject.take_retraction()?;
            let (index, op) = asked[retraction.index(asked.len())?];
            let case = self.case(&formats, index);
            let fault = diagnose::retracted(case.format, &retraction.breakdown);
            Some((case, op, fault))
        };
        let mut kept = HashSet::new();
        let mut keep = |Lead { mut case, op, fault, topic }| {
            let mut fault = fault.led_by(|cause| cause.topic == topic);
            // A refusal is put down to what its case was about, which shrinking may take away.
            // So the implementation's own words name it, and a hash tells it from the others.
            if fault.first().kind == FaultKind::Refused {
                fault = fault.broadened(case.format);
                case.name =
                    format!("{}-{:08x}", name_of(case.format, fault.first()), question(&case));
                case.notes.about = None;
            }
            if !kept.insert(case.name.clone()) {
                return Ok(());
            }
            self.save(folder, &case, op, fault, !saved.contains(&case.name)).map(&mut found)
        };
        let (mut judge, mut shrinking) = (Judge::new(subject, &self.runner.policy), Duration::ZERO);
        let (mut hangs, mut leads, mut asked) = (0, Vec::new(), Vec::new());
        for index in (0..self.cases).take_while(|_| time_left() != Some(Duration::ZERO)) {
            let case = self.case(&formats, index);
            let (mut standard, mut taken) = (Standard::of(&case), Vec::new());
            for &op in judge::ops(&case).iter().filter(|op| ops.contains(op)) {
                if judge::is_needless(&case, op, &taken) || judge.subject.obstacle().is_some() {
                    continue;
                }
                let judged = judge.check(&mut standard, op);
                hangs = if judged.has_hung() { hangs + 1 } else { 0 };
                let judge::Judgement { verdict, fault, .. } = judged;
                taken.extend((verdict != Verdict::Unsupported).then_some(op));
                asked.push((index, op));
                if let (Verdict::Failed, Some(fault)) = (verdict, fault) {
                    note(&mut leads, &case, op, fault);
                }
                if let Some((case, op, fault)) = retracted(judge.subject, &asked) {
                    note(&mut leads, &case, op, fault);
                }
            }
            answered += u64::from(!taken.is_empty());
            if hangs >= IN_A_ROW || judge.subject.obstacle().is_some() {
                break;
            }
            // A hang is worth shrinking only if the implementation answers other cases.
            for lead in leads.extract_if(.., |_| hangs == 0) {
                // One slow fault must leave time for the others, and all of them half for new cases.
                let share =
                    |time: Duration| (time / 8).min((time / 2).saturating_sub(shrinking) / 2);
                let (time, start) = (self.time.map(share).min(time_left()), Instant::now());
                keep(Shrinker::new(&mut judge, lead, time).run())?;
                shrinking += start.elapsed();
                asked.clear();
            }
        }
        judge.subject.finish();
        if let Some((case, op, fault)) = retracted(judge.subject, &asked) {
            note(&mut leads, &case, op, fault);
        }
        // Of a program that has stopped answering, nothing can be put down to one case.
        leads.dedup_by(|a, b| [a, b].iter().all(|it| it.fault.first().kind == FaultKind::Hung));
        leads.into_iter().try_for_each(keep)?;
        let stopped = (hangs >= IN_A_ROW).then(|| format!("after {IN_A_ROW} timeouts in a row"));
        match judge.subject.obstacle() {
            Some(obstacle) => Err(Error::new(ErrorKind::Io, obstacle)),
            None => Ok(HuntSummary { answered, stopped }),
        }
    }

    fn case(&self, formats: &[Format], index: u64) -> Case {
        let (round, turn) = (index / formats.len() as u64, index % formats.len() as u64);
        let (format, expansions) = (formats[turn as usize], self.runner.chosen_expansions());
        let expansion = expansions[(round % expansions.len() as u64) as usize];
        // Spreads the seeds, so that hunts 1 and 2 do not share all but one of their cases.
        let seed = self.seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(index);
        let mut case =
            generate::cases::case(format, (format == Format::Wdl).then_some(expansion), seed);
        case.purpose = format!("Shrunk from case {index} of seed {}. {}", self.seed, case.purpose);
        case
    }

    fn save(&self, folder: &Path, case: &Case, op: Op, fault: Fault, is_new: bool) -> Result<Find> {
        let check = self.runner.conclude(Check::unjudged(case, op), &case.purpose, fault.into());
        if is_new {
            manifest::write(folder, &format!("{}.txt", case.name), check.to_string().as_bytes())?;
            manifest::append(folder, std::slice::from_ref(case))?;
        }
        Ok(Find { path: folder.join(format!("{}.{}", case.name, case.format)), check, is_new })
    }
}

/// A file name that is the same for all faults with one cause, such as `scn-respelt-layout-trailing`.
fn name_of(format: Format, Cause { kind, topic, .. }: &Cause) -> String {
    let name = topic.to_string();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut cause = words.collect::<Vec<_>>().join("-").to_lowercase();
    cause.truncate(100);
    format!("{format}-{kind}-{cause}")
}

/// A hash of a case's file and of what is to be done to it.
fn question(case: &Case) -> u32 {
    let task = match &case.task {
        Task::Read(_) => String::new(),
        Task::Edit { edits, .. } => serde_json::json!(edits).to_string(),
        Task::Convert { to, listfile, .. } => format!("{to} {listfile}"),
    };
    tag([&case.input, task.as_bytes()].concat())
}
