//! What each format leaves to an implementation. This is all that the verdict knows of formats.

use worldcodec::diff::ChangeKind;
use worldcodec::tree::{Step, Value};
use worldcodec::{Finding, Severity};

use super::compare::{Discrepancy, Purpose};

/// Lets a discrepancy go, or takes it for a matter of spelling, or leaves it as it is.
pub(super) fn apply<'a>(
    mut found: Discrepancy<'a>,
    sides: [&Value<'_>; 2],
    purpose: Purpose,
) -> Option<Discrepancy<'a>> {
    let is_reading = purpose == Purpose::Reading;
    // Most languages print every NaN alike.
    if let (true, Value::Float(ours), Value::Float(theirs)) = (is_reading, &found.old, &found.new)
        && ours.is_nan()
        && theirs.to_bits() == f32::NAN.to_bits()
    {
        return None;
    }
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

/// Whether a warning that an edit brings shows harm. In a map, only a rule tells what the order of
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
