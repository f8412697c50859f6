//! Causes that only a scene has: those of whole sections.

use worldcodec::diff::ChangeKind;
use worldcodec::scn::{Scn, Section};
use worldcodec::tree::{Path, Value};
use worldcodec::{Error, Format};

use super::super::locate::{at_byte, parting};
use super::{Charge, Comparison, Difference, FaultKind, Purpose, Salvage};
use crate::oracle::Input;

const START: &[u8] = b"\x0b\0\0\0[Scenefile]";
const END: &[u8] = b"\x05\0\0\0[EOS]";

/// The cause of a section that is added, lost or moved. `None` if it does not count.
pub(super) fn of_section(sides: &Comparison<'_>, difference: &Difference<'_>) -> Option<Charge> {
    let (ours, is_strict) = (types(sides.ours), sides.case.suite() == 1);
    let section = if difference.old.is_absent() { &difference.new } else { &difference.old };
    let own =
        section.as_record().and_then(|record| record.schema().type_name()).unwrap_or_default();
    let is_repeated = [&ours, &types(sides.theirs)]
        .iter()
        .any(|all| all.iter().filter(|it| **it == own).count() > 1);
    // An account need not know the order, which sections are absent, or every type of section.
    if sides.purpose == Purpose::Reading
        && !is_strict
        && !is_repeated
        && difference.change.kind != ChangeKind::Changed
    {
        return None;
    }
    let habit = |name| {
        let mut charge = sides.charge(name, difference).at(Path::default().join("sections"));
        charge.cause.kind = if is_strict { charge.cause.kind } else { FaultKind::Respelt };
        charge
    };
    let of_type = |what: &str| {
        sides
            .charge(&format!("sections[] {what}"), difference)
            .narrowed(|_| format!("sections[{own}] {what}"))
    };
    Some(match difference.change.kind {
        ChangeKind::Added if is_blank(section) && !is_repeated => {
            habit("absent sections are made up")
        }
        ChangeKind::Removed if is_blank(section) && !is_repeated => {
            habit("empty sections are dropped")
        }
        ChangeKind::Added => Charge { path: None, ..of_type("is added") },
        ChangeKind::Removed if is_repeated => {
            sides.charge("repeated sections are lost", difference)
        }
        ChangeKind::Removed => of_type("is lost"),
        ChangeKind::Reordered => {
            let charge = sides.charge("sections are reordered", difference);
            match only_mover(&ours, &types(sides.theirs)) {
                Some((mover, place)) => {
                    let mut charge = charge.narrowed(|_| format!("sections[{mover}] moves"));
                    (charge.cause.message, charge.cause.trace.general) =
                        (format!("the section {mover} moves {place}"), None);
                    charge
                }
                None => charge,
            }
        }
        _ => sides.of_field(difference),
    })
}

fn types(scene: &Value<'_>) -> Vec<&'static str> {
    let sections = scene.get("sections").unwrap_or_default();
    let sections = sections.as_list().into_iter().flat_map(|list| list.iter());
    sections.filter_map(|section| section.as_record()?.schema().type_name()).collect()
}

/// The section without which both have the same order, and where it has gone.
fn only_mover(ours: &[&'static str], theirs: &[&'static str]) -> Option<(&'static str, String)> {
    let shared = |own: &[&'static str], other: &[&str]| -> Vec<_> {
        own.iter()
            .enumerate()
            .filter(|(at, it)| other.contains(it) && !own[..*at].contains(it))
            .map(|(_, it)| *it)
            .collect()
    };
    let (ours, theirs) = (shared(ours, theirs), shared(theirs, ours));
    let is_mover = |mover: &&str| {
        ours.iter().filter(|it| *it != mover).eq(theirs.iter().filter(|it| *it != mover))
    };
    let at = theirs.iter().rposition(is_mover).filter(|_| ours != theirs)?;
    Some((theirs[at], theirs.get(at + 1).map_or("last".into(), |next| format!("ahead of {next}"))))
}

/// Whether a section says nothing but zeros, as one does that a library has made up.
fn is_blank(section: &Value<'_>) -> bool {
    let mut is_blank = true;
    section.walk(|path, value| {
        is_blank &= match value {
            _ if matches!(path, [worldcodec::tree::Step::Field("type" | "size")]) => true,
            Value::List(_) | Value::Absent | Value::Bool(false) | Value::Float(0.0) => true,
            Value::Record(_) => path.len() == 1,
            _ => value.as_integer() == Some(0) || value.as_bytes().is_some_and(<[u8]>::is_empty),
        }
    });
    is_blank
}

fn alone(section: &[u8]) -> Result<Scn, Error> {
    Scn::decode(&[START, section, END].concat())
}

fn bytes_of(section: &Section) -> Option<Vec<u8>> {
    let mut scene = Scn::new();
    scene.sections = vec![section.clone()];
    Some(scene.encode().ok()?.strip_prefix(START)?.strip_suffix(END)?.to_vec())
}

/// The name that `bytes` start with, if they start as a section does.
fn name_at(bytes: &[u8]) -> Option<&[u8]> {
    let [len @ 5..=32, 0, 0, 0, b'[', ..] = *bytes else { return None };
    let name = bytes.get(..4 + usize::from(len))?;
    (name.ends_with(b"]") && name[4..].iter().all(u8::is_ascii_graphic)).then_some(name)
}

/// Cuts a scene at its names. Each piece that is no section is charged, and ours takes its place.
pub(in crate::oracle::judge) fn salvage(ours: &Scn, output: &[u8]) -> Option<Salvage> {
    let has_end = output.windows(END.len()).any(|it| it == END);
    let body = &[output.strip_prefix(START)?, if has_end { &[] } else { END }].concat();
    let starts: Vec<_> = (0..body.len()).filter(|&at| name_at(&body[at..]).is_some()).collect();
    let last =
        starts.iter().position(|&at| body[at..].starts_with(END)).filter(|_| starts[0] == 0)?;
    let own: Vec<_> = ours.sections.iter().map(bytes_of).collect::<Option<_>>()?;
    let (mut charges, mut mended, mut used) = (Vec::new(), START.to_vec(), Vec::new());
    if !has_end {
        charges.push(
            Charge::new(
                FaultKind::Damaged,
                "[EOS] is lost",
                "the output cannot be read: it has no [EOS]",
            )
            .fatal(),
        );
    }
    for piece in starts[..=last].windows(2).map(|pair| &body[pair[0]..pair[1]]) {
        let name = name_at(piece)?;
        let index =
            (0..own.len()).find(|index| own[*index].starts_with(name) && !used.contains(index));
        used.extend(index);
        let Err(error) = alone(piece) else {
            mended.extend(piece);
            continue;
        };
        let shown = String::from_utf8_lossy(&name[4..]);
        let empty = [name, &[0; 4]].concat();
        let type_name = index
            .map(|at| ours.sections[at].body.type_name())
            .or(alone(&empty).ok().and_then(|it| Some(it.sections.first()?.body.type_name())));
        let charge = |what: &str, message: String| {
            let charge = Charge::new(
                FaultKind::Damaged,
                format!("sections[] {what}"),
                format!("the output cannot be read: {message}"),
            );
            let charge =
                charge.narrowed(|_| format!("sections[{}] {what}", type_name.unwrap_or(&shown)));
            charge.noting(format!("check says of that section alone: {error}")).fatal()
        };
        charges.push(match index {
            Some(index) => {
                mended.extend(&own[index]);
                let [expected, got] = [&own[index][..], piece].map(|it| [START, it, END].concat());
                let message = format!(
                    "the {} bytes of {shown} do not fit its layout; ours are {}",
                    piece.len(),
                    own[index].len()
                );
                let offset = parting(&expected, &got, 0);
                let mut charge = at_byte(
                    charge("is unreadable", message),
                    Input::new(Format::Scn, None, &expected),
                    &got,
                    offset,
                );
                let ahead: usize = own[..index].iter().map(Vec::len).sum();
                charge.cause.offset = Some((offset + ahead) as u64);
                charge.cause.field =
                    charge.cause.field.map(|field| field.replacen("[0]", &format!("[{index}]"), 1));
                charge.at(Path::default().join("sections").join(index))
            }
            None => charge(
                "is added",
                format!("it has one {shown} too many, and what follows does not fit that name"),
            ),
        });
    }
    mended.extend(&body[starts[last]..]);
    (!charges.is_empty()).then_some(Salvage { charges, mended })
}
