//! What each format leaves to an implementation. This is all that the verdict knows of formats.

use worldcodec::diff::ChangeKind;
use worldcodec::tree::{Step, Value};
use worldcodec::wdl::UnknownChunk;
use worldcodec::{Document, Finding, Format, Severity};

use super::compare::{Discrepancy, Purpose};
use super::{Difference, Input};
use crate::model::wdl::loader::Horizon;
use crate::model::wld::RawWld;
use crate::model::{wdl, wld};

/// Lets a discrepancy go, or takes it for a matter of spelling, or leaves it as it is.
pub(super) fn apply<'a>(
    mut found: Discrepancy<'a>,
    sides: [&Value<'_>; 2],
    purpose: Purpose,
) -> Option<Discrepancy<'a>> {
    let is_reading = purpose == Purpose::Reading;
    let is_of_a_section =
        matches!(found.path[..], [Step::Field("sections")] | [Step::Field("sections"), _]);
    if is_of_a_section && found.change.kind != ChangeKind::Changed && !is_repeated(&found, sides) {
        // An account need not know the order, which sections are absent, or every type of section.
        if is_reading {
            return None;
        }
        found.change.is_spelling |= found.path.len() == 2 && is_blank(section_of(&found));
    }
    Some(found)
}

/// Gives `theirs` just those hole masks of zeros that `ours` has, since to the game they are the same
/// as none. Says whether it had more or fewer.
pub(super) fn level(ours: &Document, theirs: &mut Document) -> Option<Difference> {
    let (Document::Wdl(ours), Document::Wdl(theirs)) = (ours, theirs) else { return None };
    let is_blank = |it: &UnknownChunk| it.id == *b"MAHO" && it.data.iter().all(|&byte| byte == 0);
    let mut difference = None;
    if !ours.unknown_chunks.iter().any(is_blank)
        && theirs.unknown_chunks.extract_if(.., |it| is_blank(it)).count() > 0
    {
        difference = Some(Difference::Added);
    }
    for ((x, y), own) in ours.tiles() {
        let Some(tile) = theirs.tile_mut(x, y).filter(|it| it.holes != own.holes) else { continue };
        if tile.holes.unwrap_or_default() == own.holes.unwrap_or_default() {
            difference =
                Some(if own.holes.is_none() { Difference::Added } else { Difference::Lost });
            tile.holes = own.holes;
        }
    }
    difference
}

/// No real fragment has half as much padding.
pub(super) const MOST_PADDING: usize = 16;

/// Whether the game's loader makes the same of two files that mean the same to us, as far as it is known.
pub(super) fn is_read_alike(expected: Input<'_>, output: &[u8]) -> bool {
    let files = [expected.data, output];
    if let Some(expansion) = expected.expansion {
        let [ours, theirs] = files.map(|file| {
            let Horizon { tiles, buildings } = wdl::loader::load(file, expansion)?.ok()?;
            let tiles = tiles
                .into_iter()
                .map(|(slot, (heights, holes))| (slot, heights, holes.filter(|it| it != &[0; 32])));
            Some((
                Vec::from_iter(tiles),
                Vec::from_iter(buildings.iter().map(|it| (it.path, &it.record[4..]))),
            ))
        });
        return ours.is_none() || ours == theirs;
    }
    let [Some(ours), Some(theirs)] =
        files.map(|it| RawWld::parse(it).filter(|_| expected.format == Format::Wld))
    else {
        return true;
    };
    let mut bodies = ours.fragments.iter().zip(&theirs.fragments);
    let [ours, theirs] = files.map(|file| wld::loader::load(file).failures);
    theirs.iter().all(|it| ours.contains(it))
        && bodies.all(|(old, new)| new.1.len() <= old.1.len() + MOST_PADDING)
}

/// Whether an edit may spell this as it likes. Where a new name or chunk goes is not prescribed;
/// the spelling of what the edit left alone is.
pub(super) fn is_the_editors_choice(found: &Discrepancy<'_>) -> bool {
    match found.place() {
        ([], "chunks") => found.change.kind == ChangeKind::Added,
        ([], key) => FREE_KEYS.contains(&key),
        _ => false,
    }
}

pub(super) const FREE_KEYS: [&str; 6] =
    ["strings", "string_padding", "string_count", "max_fragment_size", "order", "path_block"];

/// Whether a warning that the output gains shows harm. In a map, only a rule tells what the order of
/// the chunks does.
pub(super) fn shows_harm(warning: &Finding) -> bool {
    warning.severity > Severity::Note && warning.rule.starts_with("wdl.")
}

/// Whatever else a conversion changes, it keeps the tiles and their heights.
pub(super) fn is_of_the_terrain(found: &Discrepancy<'_>) -> bool {
    let [Step::Field("tiles"), _, rest @ ..] = &found.path[..] else { return false };
    matches!(rest.first(), None | Some(Step::Field("outer" | "inner")))
}

/// The section that was added or lost.
pub(super) fn section_of<'d, 'a>(found: &'d Discrepancy<'a>) -> &'d Value<'a> {
    if found.old.is_absent() { &found.new } else { &found.old }
}

/// Whether either scene has several sections of that one's type.
pub(super) fn is_repeated(found: &Discrepancy<'_>, sides: [&Value<'_>; 2]) -> bool {
    let own = section_of(found).as_record().and_then(|record| record.schema().type_name());
    sides.iter().any(|side| section_types(side).iter().filter(|it| Some(**it) == own).count() > 1)
}

pub(super) fn section_types(scene: &Value<'_>) -> Vec<&'static str> {
    let sections = scene.get("sections").unwrap_or_default();
    let sections = sections.as_list().into_iter().flat_map(|list| list.iter());
    sections.filter_map(|section| section.as_record()?.schema().type_name()).collect()
}

/// Whether a section says nothing but zeros, as one does that a library has made up.
fn is_blank(section: &Value<'_>) -> bool {
    let mut is_blank = true;
    section.walk(|path, value| {
        is_blank &= match value {
            _ if matches!(path, [Step::Field("type" | "size")]) => true,
            Value::List(_) | Value::Absent | Value::Bool(false) | Value::Float(0.0) => true,
            Value::Record(_) => path.len() == 1,
            _ => value.as_integer() == Some(0) || value.as_bytes().is_some_and(<[u8]>::is_empty),
        }
    });
    is_blank
}
