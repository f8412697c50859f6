//! What is wrong with an object's keys, with a hint where one is misspelt.

use crate::core::error::{Error, error};
use crate::core::near::is_near;
use crate::tree::Field;
use crate::tree::node::missing_keys;

/// The error for an object that has the keys `unknown`, and lacks the fields `unset`.
pub(super) fn unknown<'k>(
    unknown: &[impl AsRef<str>],
    unset: impl Iterator<Item = &'k Field>,
    known: impl Iterator<Item = &'static str>,
) -> Error {
    let unset = Vec::from_iter(unset.filter(|field| !field.is_optional()).map(Field::name));
    if !unset.is_empty() {
        return missing(&unset, unknown.iter().map(AsRef::as_ref));
    }
    let (name, known) = (unknown[0].as_ref(), known.collect::<Vec<_>>());
    match known.iter().find(|key| is_near(name, key)) {
        Some(key) => hinted(name, &format!("did you mean {key:?}?")),
        None => hinted(name, &format!("the keys here are {}", known.join(", "))),
    }
}

/// A missing key is most often a misspelt one, and that is the one to point at.
pub(super) fn missing<'k>(
    keys: &[&'static str],
    mut others: impl Iterator<Item = &'k str>,
) -> Error {
    match others.find_map(|name| Some((name, keys.iter().find(|key| is_near(name, key))?))) {
        Some((name, key)) => hinted(name, &format!("did you mean {key:?}?")),
        None => missing_keys(keys[0], keys.iter().copied()),
    }
}

pub(super) fn repeated(key: &'static str) -> Error {
    error!(Json, "this key occurs twice").within(key)
}

fn hinted(name: &str, hint: &str) -> Error {
    let shown: String = name.escape_debug().take(80).collect();
    error!(Json, "unknown key; {hint}").within_text(&shown)
}
