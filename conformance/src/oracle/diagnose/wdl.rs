//! Causes that only a map has.

use worldcodec::Document;
use worldcodec::diff::ChangeKind;
use worldcodec::tree::{Step, Tree, Value};

use super::Salvage;
use super::fields::Comparison;
use crate::model::wdl::{RawChunk, RawMap};
use crate::oracle::compare::Discrepancy;
use crate::oracle::{Cause, Difference, FaultKind, Input, Topic};

const SLOTS: usize = 4096;

/// The bytes from the slot at `path` to the end of the table.
pub(super) fn rest_of_table(path: &str) -> usize {
    let slot = path.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap_or(0);
    4 * SLOTS.saturating_sub(slot)
}

/// Mends chunks of a size that cannot be read, and a table whose offsets miss tiles that are all there.
pub(super) fn salvage(expected: Input<'_>, output: &[u8]) -> Option<Salvage> {
    let (ours, mut theirs) = (RawMap::parse(expected.data)?, RawMap::parse(output)?);
    let mut causes = Vec::from_iter(std::iter::from_fn(|| resized(&ours, &mut theirs, expected)));
    causes.extend(restamped(&ours, &mut theirs));
    // Tiles were paired by their order, which says nothing if that is odd in the input.
    let slots = ours.chunks.iter().filter(|it| it.id == *b"MARE").map(|it| &it.slots);
    let is_plain = slots.clone().all(|it| it.len() == 1) && slots.is_sorted();
    let mended = if is_plain { theirs.bytes() } else { expected.data.to_vec() };
    (!causes.is_empty()).then_some(Salvage { causes, mended })
}

/// Gives our content to the chunks of the id at which reading fails, where theirs has another size.
fn resized(ours: &RawMap, theirs: &mut RawMap, like: Input<'_>) -> Option<Cause> {
    let at = Input { data: &theirs.bytes(), ..like }.decode().err()?.offset()? as usize;
    let mut end = 0;
    let id = theirs.chunks.iter().find(|it| (end += 8 + it.data.len(), end > at).1)?.id;
    let pairs = theirs
        .chunks
        .iter_mut()
        .filter(|it| it.id == id)
        .zip(ours.chunks.iter().filter(|it| it.id == id));
    let resize = |(theirs, ours): (&mut RawChunk, &RawChunk)| {
        (ours.data.len(), std::mem::replace(&mut theirs.data, ours.data.clone()).len())
    };
    let (expected, got) = pairs.filter(|(a, b)| a.data.len() != b.data.len()).map(resize).last()?;
    let id = id.escape_ascii();
    let message =
        format!("the output cannot be read: its {id} has {got} bytes, and not {expected}");
    Some(
        Cause::new(FaultKind::Damaged, Topic::new(id.to_string(), Difference::Length), message)
            .fatal(),
    )
}

fn restamped(ours: &RawMap, theirs: &mut RawMap) -> Option<Cause> {
    let is_tile = |chunk: &RawChunk| chunk.id == *b"MARE";
    let own: Vec<_> = ours.chunks.iter().filter(|chunk| is_tile(chunk)).collect();
    let mut tiles: Vec<_> = theirs.chunks.iter_mut().filter(|chunk| is_tile(chunk)).collect();
    let missed = tiles
        .iter()
        .zip(&own)
        .filter(|(tile, own)| tile.slots.is_empty() && !own.slots.is_empty())
        .count();
    if missed == 0 || tiles.len() != own.len() || own.iter().any(|tile| tile.slots.is_empty()) {
        return None;
    }
    tiles.iter_mut().zip(own).for_each(|(tile, own)| tile.slots.clone_from(&own.slots));
    let message =
        format!("no offset of the output's MAOF leads to {missed} of its {} tiles", tiles.len());
    let mut cause =
        Cause::new(FaultKind::Damaged, Topic::new("tile_offsets", Difference::Value), message)
            .fatal();
    cause.field = Some("tile_offsets".into());
    Some(cause)
}

/// The cause, if a tile has what belongs to another.
pub(super) fn of_tile(sides: &Comparison<'_>, found: &Discrepancy<'_>) -> Option<Cause> {
    let [Step::Field("tiles"), Step::Index(index), Step::Field(field), ..] = found.path[..] else {
        return None;
    };
    let part = |tile: &Value<'_>, field: &str| tile.get(field).unwrap_or_default().detach();
    let (ours, theirs) = (sides.ours.get("tiles").ok()?, sides.theirs.get("tiles").ok()?);
    let own = ours.as_list()?.get(index)?;
    let other = sides.theirs.get(found.change.new_path.as_ref()?.get(..2)?).ok()?;
    // What has only moved is there as often as it was.
    let is_kept = |field: &str, wanted: &Value<'_>| {
        let is_it = |tile: &Value<'_>| tile.get(field).is_ok_and(|it| it == *wanted);
        let [was, is] = [&ours, &theirs]
            .map(|tiles| tiles.as_list().map(|all| all.iter().filter(is_it).count()));
        !wanted.is_absent() && was == is
    };
    // An edit may have replaced the tile whose heights these were.
    let input = Document::decode_with(&sides.case.input, &sides.case.read_options()).ok()?;
    let before = input.tree().get("tiles").ok()?;
    let is_traded = |field| {
        part(&own, field) != part(&other, field)
            && (is_kept(field, &part(&own, field))
                || [&ours, &before]
                    .iter()
                    .any(|tiles| has_elsewhere(tiles, &own, field, &part(&other, field))))
    };
    let (subject, note) = if is_traded("outer") || is_traded("inner") {
        ("tiles", "the tile has the heights of another")
    } else if matches!(field, "ocean" | "occlusion" | "holes")
        && (is_kept(field, &part(&other, field)) || is_kept(field, &part(&own, field)))
    {
        ("masks", "the mask is there, on another tile")
    } else {
        return None;
    };
    Some(sides.cause(Topic::new(subject, Difference::Swapped), found).noting(note))
}

/// Whether a tile in another slot than `own` has the value.
fn has_elsewhere(tiles: &Value<'_>, own: &Value<'_>, field: &str, wanted: &Value<'_>) -> bool {
    let is_own =
        |tile: &Value<'_>| ["x", "y"].iter().all(|key| tile.get(*key).ok() == own.get(*key).ok());
    let mut tiles = tiles.as_list().into_iter().flat_map(|tiles| tiles.iter());
    tiles.any(|tile| !is_own(&tile) && tile.get(field).is_ok_and(|it| it == *wanted))
}

const EMPTY_CHUNK: &str = "an empty chunk";

/// Tells a chunk that is dropped from one that is added.
pub(super) fn of_chunks(mut cause: Cause, found: &Discrepancy<'_>) -> Cause {
    match (found.place().1, found.change.kind) {
        ("chunks", ChangeKind::Added) => {
            cause.trace.path = None;
            cause.narrowed(Topic::new(EMPTY_CHUNK, Difference::Added))
        }
        ("chunks", ChangeKind::Removed) => {
            cause.narrowed(Topic::new(EMPTY_CHUNK, Difference::Lost))
        }
        _ => cause,
    }
}

pub(super) fn is_a_lost_chunk(cause: &Cause) -> bool {
    cause.topic == Topic::new(EMPTY_CHUNK, Difference::Lost)
}
