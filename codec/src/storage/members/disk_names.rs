//! Gives each member a path of its own that stays in its folder, and that every system can hold.
//!
//! The rules are Windows', everywhere, so that an archive extracts alike on all systems.

use std::collections::{HashMap, HashSet};

use crate::storage::Entry;
use crate::storage::windows_names::{self, DROPPED_AT_END, is_device_name};

/// File systems allow 255 bytes. The rest is room for a number.
const MAX_PART_LEN: usize = 240;
/// What is longer than this is no extension, and may be cut.
const MAX_EXTENSION_LEN: usize = 16;

/// A relative path with `/` for each entry. No two are equal in any letter case, and none is the
/// folder of another.
pub(crate) fn of(entries: &[Entry]) -> Vec<String> {
    let mut folders = Folders::default();
    let wishes: Vec<_> = entries.iter().map(|entry| folders.path_for(&entry.name)).collect();

    // A contested path goes to the member that the game finds under it.
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_cached_key(|&at| {
        let (name, stored_name) = (&entries[at].name, entries[at].stored_name());
        let has_capital = name.bytes().any(|byte| byte.is_ascii_uppercase());
        (!wishes[at].eq_ignore_ascii_case(name), stored_name.contains('/'), has_capital)
    });
    let mut taken: HashSet<_> = folders.0.into_keys().collect();
    order.retain(|&at| !taken.insert(caseless(&wishes[at])));

    let (mut paths, mut last_numbers) = (wishes, HashMap::new());
    for at in order {
        let (stem, extension) = split_extension(&paths[at]);
        let number = last_numbers.entry(caseless(&paths[at])).or_insert(1_usize);
        paths[at] = loop {
            *number += 1;
            let path = format!("{stem} ({number}){extension}");
            if taken.insert(caseless(&path)) {
                break path;
            }
        };
    }
    paths
}

/// The first spelling of each folder, by its caseless path. `World` and `WORLD` become one.
#[derive(Default)]
struct Folders(HashMap<String, String>);

impl Folders {
    fn path_for(&mut self, name: &str) -> String {
        // No real path is this deep. The rest of a deeper one becomes the file's name.
        const MAX_DEPTH: usize = 32;
        let parts = name.splitn(MAX_DEPTH, ['/', '\\']).filter(|part| !part.is_empty());
        let mut parts: Vec<_> = parts.map(harmless).collect();
        let file = parts.pop().unwrap_or_else(|| "%".into());
        let mut folder = String::new();
        for part in parts {
            folder += &part;
            folder = format!("{}/", self.0.entry(caseless(&folder)).or_insert(folder));
        }
        folder + &file
    }
}

/// The name that [`harmless`] made this one of, if it made it at all.
pub(super) fn original(part: &str) -> Option<String> {
    let decoded = percent_encoding::percent_decode_str(part).decode_utf8().ok()?;
    let is_plain = decoded != part && !decoded.contains(['/', '\\']);
    (is_plain && harmless(&decoded) == part).then(|| decoded.into())
}

/// Writes what a file's name cannot hold as `%` and its code, as URLs do.
fn harmless(part: &str) -> String {
    let is_device = is_device_name(&part.to_ascii_lowercase());
    // Such a name would pass for another's.
    if part.len() <= MAX_PART_LEN && original(part).is_some() {
        return part.replace('%', "%25");
    }
    let mut name = String::new();
    for (at, character) in part.char_indices() {
        // Windows drops dots and spaces from the end. Escaping the last one also disarms `..`.
        let is_dropped = at + 1 == part.len() && DROPPED_AT_END.contains(&character);
        if is_dropped || windows_names::is_reserved(character) || (is_device && at == 0) {
            name += &format!("%{:02X}", u32::from(character));
        } else {
            name.push(character);
        }
    }
    if name.len() <= MAX_PART_LEN {
        return name;
    }
    let (stem, extension) = split_extension(&name);
    let kept = stem.floor_char_boundary(MAX_PART_LEN - extension.len() - 1);
    format!("{}%{extension}", &stem[..kept])
}

fn split_extension(path: &str) -> (&str, &str) {
    let is_extension = |&at: &usize| path.len() - at <= MAX_EXTENSION_LEN;
    let dot = path.rfind(['.', '/']).filter(|&at| path[at..].starts_with('.'));
    path.split_at(dot.filter(is_extension).unwrap_or(path.len()))
}

fn caseless(path: &str) -> String {
    path.to_uppercase().to_lowercase()
}
