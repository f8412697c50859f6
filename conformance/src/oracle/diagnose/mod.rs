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

use worldcodec::tree::{Step, Tree};
use worldcodec::{Evidence, Status};

use self::fields::Comparison;
use super::cause::InputClass;
use super::compare::Purpose;
use super::lift::Reading;
use super::text::without_numbers;
use super::verdict::{Policy, Standard, Wrong, is_disputed, rests_on};
use super::{Breakdown, Cause, Fault, FaultKind, Op, Topic, Verdict, leeway};
use crate::case::{ABSURD, Case, Task};
use crate::census::{Subject, shapes_of, tag};

/// What is wrong with a file's framing, and the file with that put right.
struct Salvage {
    causes: Vec<Cause>,
    mended: Vec<u8>,
}

pub(super) fn fault(
    standard: &Standard<'_>,
    op: Op,
    wrong: Wrong<'_>,
    policy: Policy,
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
            vec![triggered_by(case, broken(&breakdown))]
        }
        Wrong::Refused(why) => vec![triggered_by(case, refused(standard, op, &why))],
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
        Wrong::LostTerrain => {
            let message =
                "whatever else a conversion changes, it keeps the tiles and their heights";
            vec![Cause::new(
                FaultKind::Damaged,
                Topic::of("the terrain, after a conversion"),
                message,
            )]
        }
        Wrong::Damaged { expected, output } | Wrong::Respelt { expected, output } => {
            let causes = written::causes(case, expected, &output).into_iter();
            causes.map(|cause| after_the_edit(case, cause)).collect()
        }
    };
    // A respelling that would have passed by itself is not shown beside what did not.
    let is_lenient = verdict == Verdict::Failed && !policy.strict;
    let is_harmless = |cause: &Cause| {
        let is_free = op == Op::Convert || op == Op::Edit && is_the_editors_choice(cause);
        cause.is_respelling()
            && (policy.allow_respelling || op == Op::Encode || is_lenient && is_free)
    };
    if !causes.iter().all(is_harmless) {
        causes.retain(|cause| !is_harmless(cause));
    }
    causes.iter_mut().for_each(|cause| cause.trace.input = class_of(standard));
    Fault::new(case.format, causes, &stderr)
}

/// The fault of an answer that proved to be junk only after it had been judged.
pub(super) fn retracted(format: impl std::fmt::Display, breakdown: &Breakdown) -> Fault {
    Fault::new(format, vec![broken(breakdown)], &breakdown.stderr)
}

fn broken(Breakdown { kind, message, cause, .. }: &Breakdown) -> Cause {
    Cause::new(*kind, Topic::of(cause), message)
}

/// Puts a fault that has no place in the file down to the shape that the case is about.
fn triggered_by(case: &Case, mut cause: Cause) -> Cause {
    cause.trace.shape.clone_from(&case.notes.shape);
    cause
}

fn refused(standard: &Standard<'_>, op: Op, why: &str) -> Cause {
    let what = match op {
        Op::Edit => "the edit",
        Op::Convert => "the conversion",
        _ => "a valid file",
    };
    let (words, input) = (without_numbers(why.lines().next().unwrap_or_default()), standard.input);
    let about = standard.case.notes.about.iter().map(|about| format!("{about}: {words}")).next();
    let cause =
        Cause::new(FaultKind::Refused, Topic::of(&words), format!("{what} was refused: {why}"));
    let mut cause = cause.narrowed_to(about.unwrap_or(words));
    let shapes = input.decode().map(|it| shapes_of(&it, input.data)).unwrap_or_default();
    let records = shapes.iter().filter(|shape| shape.subject() == Subject::Record);
    cause.trace.within = records.map(|shape| tag(shape.to_string())).collect();
    cause
}

/// The best-founded of the input's errors is named.
fn accepted(standard: &Standard<'_>, output: Option<Vec<u8>>) -> Cause {
    let cause = match standard.errors().min_by_key(|error| (is_disputed(error), rests_on(error))) {
        Some(error) => {
            let message = format!("a bad file was accepted ({}: {})", error.rule, error.message);
            Cause::new(FaultKind::Accepted, Topic::of(error.rule), message).at_finding(error)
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
    if causes.is_empty() {
        causes.push(Cause::new(FaultKind::Misread, Topic::of("a value"), "a wrong value was read"));
    }
    locate::locate(case, &mut causes, &document, standard.input);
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
    let about = standard.case.notes.about.as_deref();
    match standard.report().status {
        Status::Undecodable => InputClass::Absurd,
        _ if about == Some(ABSURD) => InputClass::Absurd,
        _ if is_like_real_files(standard.case) => InputClass::Ordinary,
        Status::Valid if about.is_none() => InputClass::Ordinary,
        Status::Valid => InputClass::Odd,
        _ => InputClass::Invalid,
    }
}

/// Whether real files with the same shapes can be expected to fare as this one does.
fn is_like_real_files(case: &Case) -> bool {
    case.notes.shape.is_some() || case.evidence == Evidence::RealFiles && case.notes.about.is_none()
}
