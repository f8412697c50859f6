//! Their side of a dump: the values under each path, apart from its indices and the keys of its maps.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use indexmap::IndexMap;
use serde_json::Value as Json;

/// An array of at least this many items may be a table whose places say something.
const TABLE: usize = 64;
/// How the path of a string ends when it is taken for bytes.
pub(super) const BYTES: &str = " (base64)";
/// How the path of a map's keys ends, which has each whole and the numbers in it.
pub(super) const KEYS: &str = ".* (the keys)";
/// An array may be one or more vectors of up to this many numbers, and has a column for each axis too.
pub(super) const MOST_AXES: usize = 4;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(super) enum Atom {
    Number(f64),
    Text(String),
}

impl Atom {
    pub const ZERO: Self = Self::Number(0.0);

    /// Without what libraries commonly change: letter case, the kind of slash and the NUL at the end.
    pub fn text(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        Self::Text(text.trim_end_matches('\0').replace('\\', "/").to_ascii_lowercase())
    }

    /// A number as JSON or a key may quote it.
    fn quoted(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::text(text.as_bytes()), Self::Number)
    }

    /// Of two that are portable.
    pub fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }

    /// Whether every serializer prints it.
    pub fn says_something(&self) -> bool {
        self.is_portable() && *self != Self::ZERO
    }

    /// Whether every language has one way to print it.
    pub fn is_portable(&self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Text(text) => {
                !text.is_empty() && text.bytes().all(|it| it == b' ' || it.is_ascii_graphic())
            }
        }
    }
}

/// Paths and values are in the order of the dump. A path has `[]` for an index and `*` for a key, or for the digits of one.
pub(super) type Columns = IndexMap<String, Vec<Atom>>;

/// The keys that name a field, and are not the data of a map.
#[derive(Default)]
pub(super) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    /// A key that changes from run to run is in one dump only, and one that is a name in its file.
    pub fn of<'a>(dumps: impl Iterator<Item = &'a Json>, strings: &HashSet<String>) -> Self {
        let mut counts = HashMap::<&str, usize>::new();
        for dump in dumps {
            let (mut left, mut keys) = (vec![dump], HashSet::new());
            while let Some(json) = left.pop() {
                left.extend(json.as_array().into_iter().flatten());
                left.extend(
                    json.as_object()
                        .into_iter()
                        .flatten()
                        .map(|(key, it)| (keys.insert(key), it).1),
                );
            }
            keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
        }
        let is_a_string = |key: &str| matches!(Atom::text(key.as_bytes()), Atom::Text(it) if strings.contains(&it));
        Self(
            counts
                .into_iter()
                .filter(|&(key, count)| count > 1 && !is_a_string(key))
                .map(|it| skeleton(it.0))
                .collect(),
        )
    }

    pub fn columns(&self, dump: &Json) -> Columns {
        let mut columns = Columns::new();
        self.gather(dump, &mut String::new(), &mut columns);
        columns
    }

    fn gather(&self, json: &Json, path: &mut String, columns: &mut Columns) {
        let mut put = |suffix: &str, atoms: &mut dyn Iterator<Item = Atom>| match columns
            .get_mut(path.as_str())
        {
            Some(column) if suffix.is_empty() => column.extend(atoms),
            _ => columns.entry(format!("{path}{suffix}")).or_default().extend(atoms),
        };
        let end = path.len();
        match json {
            Json::Null => {}
            Json::Bool(truth) => put("", &mut [Atom::Number(u8::from(*truth).into())].into_iter()),
            Json::Number(number) => put("", &mut number.as_f64().map(Atom::Number).into_iter()),
            Json::String(text) => {
                put("", &mut [Atom::quoted(text)].into_iter());
                if let Ok(bytes) = BASE64.decode(text) {
                    put(BYTES, &mut bytes.into_iter().map(|byte| Atom::Number(byte.into())));
                }
            }
            Json::Array(items) => {
                if items.len() >= TABLE {
                    let places = items.iter().enumerate().filter(|it| !is_blank(it.1));
                    put(
                        " (the places that are filled)",
                        &mut places.map(|it| Atom::Number(it.0 as f64)),
                    );
                }
                let has_numbers = items.iter().any(Json::is_number);
                for axes in (2..=MOST_AXES).filter(|it| has_numbers && items.len() % it == 0) {
                    for axis in 0..axes {
                        let own = items[axis..].iter().step_by(axes).filter_map(Json::as_f64);
                        put(&format!("[{axis} of {axes}]"), &mut own.map(Atom::Number));
                    }
                }
                path.push_str("[]");
                items.iter().for_each(|item| self.gather(item, path, columns));
            }
            Json::Object(members) => {
                let steps = Vec::from_iter(
                    members.keys().map(|key| Some(skeleton(key)).filter(|it| self.0.contains(it))),
                );
                for (key, _) in members
                    .keys()
                    .zip(&steps)
                    .filter(|it| it.1.as_ref().is_none_or(|it| it.contains('*')))
                {
                    let numbers =
                        key.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
                    put(KEYS, &mut numbers.map(Atom::Number).chain([Atom::quoted(key)]));
                }
                for (member, step) in members.values().zip(steps) {
                    path.extend([if end == 0 { "" } else { "." }, step.as_deref().unwrap_or("*")]);
                    self.gather(member, path, columns);
                    path.truncate(end);
                }
            }
        }
        path.truncate(end);
    }
}

/// The path of the value or the array from which a column was taken.
pub(super) fn source(path: &str) -> &str {
    let start = [(']', "["), (')', " (")].into_iter().find(|it| path.ends_with(it.0));
    start.and_then(|it| path.rsplit_once(it.1)).map_or(path, |it| it.0)
}

/// A row of zeros is not, since it may be flat ground.
fn is_blank(json: &Json) -> bool {
    json.is_null() || json == 0 || json.as_array().is_some_and(|row| row.iter().all(Json::is_null))
}

/// `unknown2` and `tile_31_40` cannot be told apart, and to join two columns does no harm.
fn skeleton(key: &str) -> String {
    if !key.contains(|it: char| it.is_alphabetic()) {
        return "*".into();
    }
    let runs = key.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| if run[0].is_ascii_digit() { "*".into() } else { String::from_utf8_lossy(run) })
        .collect()
}
