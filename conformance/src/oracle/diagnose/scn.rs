//! Causes that only a scene has: those of whole sections.

use worldcodec::diff::ChangeKind;
use worldcodec::scn::{Scn, Section};
use worldcodec::tree::Path;
use worldcodec::{Error, Format};

use super::Salvage;
use super::fields::Comparison;
use super::locate::{at_byte, parting};
use crate::oracle::compare::Discrepancy;
use crate::oracle::leeway::{is_repeated, section_of, section_types};
use crate::oracle::{Cause, Difference, FaultKind, Input, Topic};

const START: &[u8] = b"\x0b\0\0\0[Scenefile]";
const END: &[u8] = b"\x05\0\0\0[EOS]";

/// The cause of a section that is added, lost or moved.
pub(super) fn of_section(sides: &Comparison<'_>, found: &Discrepancy<'_>) -> Cause {
    let own = section_of(found).as_record().and_then(|record| record.schema().type_name());
    let cause = |subject: &str, difference| sides.cause(Topic::new(subject, difference), found);
    let of_its_type = |difference| {
        cause("sections[]", difference)
            .narrowed_to(format!("sections[{}]", own.unwrap_or_default()))
    };
    let list = Path::default().join("sections");
    match (found.change.kind, found.change.is_spelling) {
        (ChangeKind::Added, true) => cause("a blank section", Difference::Added).at(list),
        (ChangeKind::Removed, true) => cause("a blank section", Difference::Lost).at(list),
        (ChangeKind::Added, _) => {
            let mut cause = of_its_type(Difference::Added);
            cause.trace.path = None;
            cause
        }
        (ChangeKind::Removed, _) if is_repeated(found, [sides.ours, sides.theirs]) => {
            cause("a repeated section", Difference::Lost)
        }
        (ChangeKind::Removed, _) => of_its_type(Difference::Lost),
        (ChangeKind::Reordered, _) => {
            match only_mover(&section_types(sides.ours), &section_types(sides.theirs)) {
                Some((mover, place)) => Cause {
                    message: format!("the section {mover} moves {place}"),
                    ..cause(&format!("sections[{mover}]"), Difference::Moved)
                },
                None => cause("the list of sections", Difference::Order),
            }
        }
        _ => sides.of_field(found),
    }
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

/// Cuts a scene at its names. Each piece that is no section is named, and ours takes its place.
pub(super) fn salvage(ours: &Scn, output: &[u8]) -> Option<Salvage> {
    let has_end = output.windows(END.len()).any(|it| it == END);
    let body = &[output.strip_prefix(START)?, if has_end { &[] } else { END }].concat();
    let starts: Vec<_> = (0..body.len()).filter(|&at| name_at(&body[at..]).is_some()).collect();
    let last =
        starts.iter().position(|&at| body[at..].starts_with(END)).filter(|_| starts[0] == 0)?;
    let own: Vec<_> = ours.sections.iter().map(bytes_of).collect::<Option<_>>()?;
    let (mut causes, mut mended, mut used) = (Vec::new(), START.to_vec(), Vec::new());
    if !has_end {
        let (topic, message) = (Topic::new("[EOS]", Difference::Lost), "it has no [EOS]");
        causes.push(unreadable(topic, message));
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
        let cause = |difference, message: String| {
            unreadable(Topic::new("sections[]", difference), &message)
                .narrowed_to(format!("sections[{}]", type_name.unwrap_or(&shown)))
                .noting(format!("check says of that section alone: {error}"))
        };
        causes.push(match index {
            Some(index) => {
                mended.extend(&own[index]);
                let [expected, got] = [&own[index][..], piece].map(|it| [START, it, END].concat());
                let message = format!(
                    "the {} bytes of {shown} do not fit its layout; ours are {}",
                    piece.len(),
                    own[index].len()
                );
                let offset = parting(&expected, &got, 0);
                let mut cause = at_byte(
                    cause(Difference::Unreadable, message),
                    Input::new(Format::Scn, None, &expected),
                    &got,
                    offset,
                );
                let ahead: usize = own[..index].iter().map(Vec::len).sum();
                cause.offset = Some((offset + ahead) as u64);
                cause.field =
                    cause.field.map(|field| field.replacen("[0]", &format!("[{index}]"), 1));
                cause.at(Path::default().join("sections").join(index))
            }
            None => cause(
                Difference::Added,
                format!("it has one {shown} too many, and what follows does not fit that name"),
            ),
        });
    }
    mended.extend(&body[starts[last]..]);
    (!causes.is_empty()).then_some(Salvage { causes, mended })
}

fn unreadable(topic: Topic, why: &str) -> Cause {
    Cause::new(FaultKind::Damaged, topic, format!("the output cannot be read: {why}")).fatal()
}
