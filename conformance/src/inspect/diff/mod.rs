//! What differs between two files, by meaning.
//!
//! The comparison runs over the JSON form, one tile, fragment or section at a time, and builds a
//! tree only for those that differ.

mod align;
mod fragments;
mod values;

use std::collections::HashMap;
use std::fmt;

use serde_json::Value;
use serde_json::value::RawValue;
use worldcodec::{Document, Error, ErrorKind, Result};

use values::Changes;

/// One difference. With only an old value it is a removal, and with only a new one an addition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The field. Tiles, sections, scene objects and fragments are named by what they are.
    pub path: String,
    /// The value in the first file, for people to read.
    pub old: Option<String>,
    /// The value in the second.
    pub new: Option<String>,
    /// How many later changes in the same array this one stands for.
    pub more: usize,
    /// Whether the files only say the same thing in two ways.
    pub is_spelling: bool,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(f, "~ {path}: {old} -> {new}")?,
            (Some(old), None) => write!(f, "- {path}: {old}")?,
            (None, new) => write!(f, "+ {path}: {}", new.as_deref().unwrap_or_default())?,
        }
        match self.more {
            0 => Ok(()),
            more => write!(f, " (and {more} more in this array)"),
        }
    }
}

/// Lists the differences, those of spelling last. With `folds`, an array of numbers that has many
/// changes gives only its first.
///
/// # Errors
///
/// If the formats differ, or a WLD does not encode.
pub fn diff(old: &Document, new: &Document, folds: bool) -> Result<Vec<Change>> {
    if old.format() != new.format() {
        let message = format!("the formats differ: {} and {}", old.format(), new.format());
        return Err(Error::new(ErrorKind::Refused, message));
    }
    let (old_json, new_json) = (old.to_json(), new.to_json());
    let (old_members, new_members) = (members(&old_json), members(&new_json));
    let mut keys: Vec<_> = old_members.iter().collect();
    keys.sort_by_key(|(_, raw)| raw.get().as_ptr());
    let mut added: Vec<_> =
        new_members.iter().filter(|it| !old_members.contains_key(it.0)).collect();
    added.sort_by_key(|(_, raw)| raw.get().as_ptr());

    let mut changes = Changes::new(folds);
    for (&key, _) in keys.into_iter().chain(added) {
        match (key, old_members.get(key), new_members.get(key)) {
            (_, Some(was), Some(is)) if was.get() == is.get() => {}
            ("tiles", Some(was), Some(is)) => by_key(&mut changes, key, was, is, tile_key),
            ("sections", Some(was), Some(is)) => by_key(&mut changes, key, was, is, section_key),
            ("fragments", Some(was), Some(is)) => {
                if let (Document::Wld(old), Document::Wld(new)) = (old, new) {
                    fragments::compare(&mut changes, (old, &items(was)), (new, &items(is)))?;
                }
            }
            (_, was, is) => {
                changes.member(
                    "",
                    key,
                    was.map(|it| tree(it)).as_ref(),
                    is.map(|it| tree(it)).as_ref(),
                );
            }
        }
    }
    Ok(changes.finish())
}

fn by_key(
    changes: &mut Changes,
    path: &str,
    old: &RawValue,
    new: &RawValue,
    key: fn(&RawValue) -> String,
) {
    let (old, new) = (items(old), items(new));
    let keys = |items: &[&RawValue]| items.iter().map(|item| key(item)).collect::<Vec<_>>();
    for (path, was, is) in changes.pair_by_key(path, &keys(&old), &keys(&new)) {
        let (was, is) = (was.map(|index| old[index]), is.map(|index| new[index]));
        if was.map(RawValue::get) != is.map(RawValue::get) {
            changes.compare(&path, was.map(tree).as_ref(), is.map(tree).as_ref());
        }
    }
}

fn tile_key(tile: &RawValue) -> String {
    let tile = members(tile.get());
    format!("x={},y={}", tile["x"], tile["y"])
}

fn section_key(section: &RawValue) -> String {
    members(section.get())["type"].get().trim_matches('"').into()
}

const VALID: &str = "the codec writes valid JSON";

fn members(object: &str) -> HashMap<&str, &RawValue> {
    serde_json::from_str(object).expect(VALID)
}

fn items(list: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(list.get()).expect(VALID)
}

fn tree(raw: &RawValue) -> Value {
    serde_json::from_str(raw.get()).expect(VALID)
}
