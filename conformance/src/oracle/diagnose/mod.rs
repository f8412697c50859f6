//! Says why an answer is wrong. The verdict has been given, and nothing here can change it.
//!
//! | File | Finds the causes in |
//! |---|---|
//! | `written` | A file that is not the expected one. It repairs the framing, and then asks `fields` |
//! | `fields` | Two trees, and leaves out what only follows from another difference |
//! | `wdl`, `wld`, `scn` | What only that format can have |

mod fields;
mod locate;
mod scn;
mod wdl;
mod wld;
mod written;

use std::collections::HashSet;

use worldcodec::tree::{Path, Step, Tree};
use worldcodec::{Evidence, Status};

use self::fields::Comparison;
use super::cause::InputClass;
use super::compare::Purpose;
use super::dump::Mismatch;
use super::lift::Reading;
use super::verdict::{Policy, Standard, Wrong, is_disputed, rests_on};
use super::{
    Breakdown, Cause, Difference, Fault, FaultKind, Input, Op, Topic, Verdict, crash, leeway,
};
use crate::case::{ABSURD, Acceptance, Case, Task};
use crate::census::{Subject, shapes_of, tag};
use crate::site::name_at;

/// What is wrong with a file's framing, and the file with that put right.
struct Salvage {
    causes: Vec<Cause>,
    mended: Vec<u8>,
}

pub(super) fn fault(
    standard: &Standard<'_>,
    op: Op,
    wrong: Wrong<'_>,
    policy: &Policy,
    verdict: Verdict,
) -> Fault {
    let (case, mut stderr) = (standard.case, String::new());
    let misnamed = |error, message| {
        let error: &worldcodec::Finding = error;
        Cause::new(FaultKind::Misnamed, Topic::of(error.rule), message).at_finding(error)
    };
    let mut causes = match wrong {
        Wrong::Broke(breakdown) => {
            stderr.clone_from(&breakdown.stderr);
            let cause = broken(&breakdown);
            vec![match cause.kind {
                // A crash has its place in the source, but one hang looks like another.
                FaultKind::Hung => provoked(standard, cause),
                // A reader that trusts its input trips at each line that reads.
                FaultKind::Crashed
                    if !breakdown.has_died && class_of(standard) >= InputClass::Invalid =>
                {
                    cause.among(&format!("on bad files, {}", crash::general(&breakdown.message)))
                }
                _ => cause,
            }]
        }
        Wrong::Refused(why) => vec![provoked(standard, refused(op, &why))],
        Wrong::Accepted(output) => vec![accepted(standard, output)],
        Wrong::NotRefused => {
            let what = if op == Op::Edit { "edit" } else { "conversion" };
            let message = format!("the {what} has no sound result, and was not refused");
            vec![Cause::new(
                FaultKind::Accepted,
                Topic::of(format!("an impossible {what}")),
                message,
            )]
        }
        Wrong::OtherRule(ref error, ref rule) => {
            vec![
                misnamed(error, "the error was reported under another rule")
                    .showing(error.rule, rule),
            ]
        }
        Wrong::OtherOffset(ref error, got) => {
            let [expected, got] = [error.offset.unwrap_or(0), got].map(|at| format!("offset {at}"));
            vec![misnamed(error, "the error was reported elsewhere").showing(expected, got)]
        }
        Wrong::Misread(reading) => misread(standard, &reading),
        Wrong::Misdumped(mismatches) => misdumped(standard, mismatches),
        Wrong::LostTerrain => {
            let message =
                "whatever else a conversion changes, it keeps the tiles and their heights";
            vec![Cause::new(
                FaultKind::Damaged,
                Topic::of("the terrain, after a conversion"),
                message,
            )]
        }
        Wrong::Damaged { expected, ref output } | Wrong::Respelt { expected, ref output } => {
            let is_damaged = matches!(wrong, Wrong::Damaged { .. });
            let causes = written::causes(case, expected, output, is_damaged).into_iter();
            causes.map(|cause| after_the_edit(case, cause)).collect()
        }
    };
    // A respelling that would have passed by itself is not shown beside what did not.
    let is_lenient = verdict == Verdict::Failed && !policy.strict;
    let is_harmless = |cause: &Cause| {
        let is_free = op == Op::Convert || op == Op::Edit && is_the_editors_choice(cause);
        let is_a_habit = is_lenient
            && cause.kind == FaultKind::Misread
            && cause.topic.difference == Difference::Case;
        is_a_habit
            || policy.ignores(&cause.topic.subject)
            || cause.is_respelling()
                && (policy.allow_respelling || op == Op::Encode || is_lenient && is_free)
    };
    if !causes.iter().all(is_harmless) {
        causes.retain(|cause| !is_harmless(cause));
    }
    let class = class_of(standard);
    causes.iter_mut().for_each(|cause| cause.trace.input = class);
    Fault::new(case.format, causes, &stderr)
}

/// The fault of an answer that proved to be junk only after it had been judged.
pub(super) fn retracted(format: impl std::fmt::Display, breakdown: &Breakdown) -> Fault {
    Fault::new(format, vec![broken(breakdown)], &breakdown.stderr)
}

fn broken(Breakdown { kind, message, cause, .. }: &Breakdown) -> Cause {
    Cause::new(*kind, Topic::of(cause), message)
}

/// Puts a fault that has no place in the file down to what the case is about.
fn provoked(standard: &Standard<'_>, cause: Cause) -> Cause {
    let (notes, input, words) = (&standard.case.notes, standard.input, cause.topic.subject.clone());
    let mut cause = cause.narrowed_to(
        notes.about.as_ref().map_or(words.clone(), |about| format!("{about}: {words}")),
    );
    let shapes = input.decode().map(|it| shapes_of(&it, input.data)).unwrap_or_default();
    let records = shapes.iter().filter(|shape| shape.subject() == Subject::Record);
    cause.trace.within =
        records.flat_map(|shape| [tag(shape.to_string()), tag(shape.record())]).collect();
    cause.trace.shape.clone_from(&notes.shape);
    cause
}

fn refused(op: Op, why: &str) -> Cause {
    let what = match op {
        Op::Edit => "the edit",
        Op::Convert => "the conversion",
        _ => "a valid file",
    };
    let headline = why.lines().next().unwrap_or_default();
    // A message often quotes the bytes at which reading failed.
    let plain =
        headline.split(|it: char| it != ' ' && !it.is_ascii_graphic()).next().unwrap_or_default();
    Cause::new(
        FaultKind::Refused,
        Topic::of(crash::general(plain)),
        format!("{what} was refused: {headline}"),
    )
}

/// The best-founded of the input's errors is named.
fn accepted(standard: &Standard<'_>, output: Option<Vec<u8>>) -> Cause {
    let cause = match standard.errors().min_by_key(|error| (is_disputed(error), rests_on(error))) {
        Some(error) => {
            let message = format!("a bad file was accepted ({}: {})", error.rule, error.message);
            Cause::new(FaultKind::Accepted, Topic::of(error.rule), message)
                .among("bad files")
                .at_finding(error)
        }
        None => Cause::new(FaultKind::Accepted, Topic::of("a bad file"), "a bad file was accepted"),
    };
    let Some(output) = output else { return cause };
    let (before, after) = (standard.input.data.len(), output.len());
    cause.noting(format!("it was changed too: {before} bytes went in, {after} came out"))
}

fn misread(standard: &Standard<'_>, reading: &Reading) -> Vec<Cause> {
    let document = standard.input.decode().expect("the verdict has read it");
    let (ours, case) = (&document.tree(), standard.case);
    let sides = Comparison { ours, theirs: &reading.tree, purpose: Purpose::Reading, case };
    let mut causes = sides.causes(false);
    causes.extend(reading.made_up.iter().map(|key| {
        Cause::new(FaultKind::Misread, Topic::of(key), format!("the JSON form has no key {key}"))
    }));
    let at = |(path, json): &(Path, String), topic| {
        let own = ours
            .get(path)
            .ok()
            .filter(|it| !it.is_absent())
            .map_or("absent".into(), |it| it.to_string());
        Cause::new(FaultKind::Misread, topic, format!("the wrong value was read for {path}"))
            .showing(own, json)
            .at(path.clone())
    };
    for misfit in &reading.misfits {
        let cause = at(misfit, Topic::new(name_at(ours, &misfit.0), Difference::Value));
        let class = ours.get(&misfit.0).ok().and_then(|it| fields::class_of(&it));
        causes.push(class.into_iter().fold(cause, Cause::narrowed_to));
    }
    causes.extend(reading.folded.iter().map(|it| at(it, Topic::new("text", Difference::Case))));
    if causes.is_empty() {
        causes.push(Cause::new(FaultKind::Misread, Topic::of("a value"), "a wrong value was read"));
    }
    located(standard.input, causes)
}

fn misdumped(standard: &Standard<'_>, mismatches: Vec<Mismatch>) -> Vec<Cause> {
    // So many fields of one item are not each wrong: it is lost, or the first has put the others out of step.
    let is_in_one = |a: &Mismatch, b: &Mismatch| a.path.get(..2) == b.path.get(..2);
    let are_many =
        |all: &[Mismatch]| all.chunk_by(|a, b| a.field == b.field).count() >= fields::OUT_OF_STEP;
    let independent =
        mismatches.chunk_by(is_in_one).flat_map(|all| if are_many(all) { &all[..1] } else { all });
    let cause = |Mismatch { field, path, their_path, difference, expected, got, .. }| {
        let message = format!("{their_path} is not the file's {path}");
        let broader = Topic::new(&their_path, difference);
        Cause::new(FaultKind::Misread, broader, message)
            .narrowed_to(field)
            .showing(expected, got)
            .at(path)
    };
    located(standard.input, independent.cloned().map(cause).collect())
}

/// The first cause of each topic, with its place in the file.
fn located(file: Input<'_>, mut causes: Vec<Cause>) -> Vec<Cause> {
    let mut topics = HashSet::new();
    causes.retain(|cause| topics.insert(cause.topic.clone()));
    locate::locate(&mut causes, file);
    causes
}

/// A lost value may be the edit's doing. A rule is named well enough without it.
fn after_the_edit(case: &Case, cause: Cause) -> Cause {
    match &case.task {
        Task::Edit { edits, .. } if !cause.is_respelling() && cause.trace.path.is_some() => {
            let topic =
                Topic { after: edits.last().map(|edit| edit.name()), ..cause.topic.clone() };
            cause.narrowed(topic)
        }
        _ => cause,
    }
}

fn is_the_editors_choice(cause: &Cause) -> bool {
    match cause.trace.path.as_deref() {
        Some([Step::Field("layout"), Step::Field(key), ..]) => leeway::FREE_KEYS.contains(key),
        path => path.is_none(),
    }
}

fn class_of(standard: &Standard<'_>) -> InputClass {
    let (case, report) = (standard.case, standard.report());
    match report.status {
        Status::Undecodable => InputClass::Absurd,
        _ if case.notes.about.as_deref() == Some(ABSURD) => InputClass::Absurd,
        Status::Valid if case.evidence == Evidence::RealFiles => InputClass::Real,
        Status::Valid if matches!(case.task, Task::Read(Acceptance::Either)) => InputClass::Invalid,
        Status::Valid if report.findings.is_empty() && !case.notes.giant => InputClass::Ordinary,
        Status::Valid => InputClass::Odd,
        _ => InputClass::Invalid,
    }
}
