//! Compares two trees of the JSON form.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::Change;
use super::align::{Pair, align, fingerprint};

/// The most changes in one array of numbers that are listed when folding.
const MAX_LISTED: usize = 8;

/// The most characters of a value that are shown.
const MAX_SHOWN: usize = 100;

/// The keys by which a scene knows its objects.
const ID_KEYS: [&str; 2] = ["id", "model_id"];

pub(super) struct Changes {
    list: Vec<Change>,
    folds: bool,
    in_layout: bool,
    in_numbers: bool,
}

impl Changes {
    pub(super) fn new(folds: bool) -> Self {
        Self { list: Vec::new(), folds, in_layout: false, in_numbers: false }
    }

    pub(super) fn finish(mut self) -> Vec<Change> {
        self.list.sort_by_key(|change| change.is_spelling);
        self.list
    }

    fn push(&mut self, path: &str, old: Option<String>, new: Option<String>) {
        let is_spelling = self.in_layout;
        self.list.push(Change { path: path.into(), old, new, more: 0, is_spelling });
    }

    pub(super) fn compare(&mut self, path: &str, old: Option<&Value>, new: Option<&Value>) {
        match (old, new) {
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                let added = new.keys().filter(|key| !old.contains_key(*key));
                for key in old.keys().chain(added) {
                    self.member(path, key, old.get(key), new.get(key));
                }
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) => self.lists(path, old, new),
            (Some(old), Some(new)) if is_same_scalar(old, new) => {}
            _ => self.push(path, old.map(shown), new.map(shown)),
        }
    }

    pub(super) fn member(
        &mut self,
        path: &str,
        key: &str,
        old: Option<&Value>,
        new: Option<&Value>,
    ) {
        let path = if path.is_empty() { key.into() } else { format!("{path}.{key}") };
        if key != "layout" {
            return self.compare(&path, old, new);
        }
        let usual = Value::Object(Map::new());
        let outer = std::mem::replace(&mut self.in_layout, true);
        self.compare(&path, old.or(Some(&usual)), new.or(Some(&usual)));
        self.in_layout = outer;
    }

    fn lists(&mut self, path: &str, old: &[Value], new: &[Value]) {
        if let (Some(old_keys), Some(new_keys)) = (object_keys(old), object_keys(new)) {
            for (path, was, is) in self.pair_by_key(path, &old_keys, &new_keys) {
                self.compare(&path, was.map(|index| &old[index]), is.map(|index| &new[index]));
            }
            return;
        }
        let are_numbers = old.iter().chain(new).all(is_numeric);
        let pairs: Vec<Pair> = if are_numbers && old.len() == new.len() {
            (0..old.len()).map(|index| (Some(index), Some(index))).collect()
        } else {
            let prints =
                |list: &[Value]| list.iter().map(|it| fingerprint(it.to_string())).collect();
            align(&[(prints(old), prints(new)), (vec![0; old.len()], vec![0; new.len()])])
        };
        let (first, outer) =
            (self.list.len(), std::mem::replace(&mut self.in_numbers, are_numbers));
        for (was, is) in pairs {
            let path = format!("{path}[{}]", is.or(was).unwrap_or_default());
            self.compare(&path, was.map(|index| &old[index]), is.map(|index| &new[index]));
        }
        self.in_numbers = outer;
        let count = self.list.len() - first;
        if self.folds && (are_numbers && !outer || self.in_layout) && count > MAX_LISTED {
            let more = self.list.drain(first + 1..).map(|change| change.more + 1).sum::<usize>();
            self.list[first].more += more;
        }
    }

    /// Pairs items that have the same key, repeats in their order, and gives each pair's path. If
    /// the paired items have changed their order, that is one change.
    pub(super) fn pair_by_key(
        &mut self,
        path: &str,
        old: &[String],
        new: &[String],
    ) -> Vec<(String, Option<usize>, Option<usize>)> {
        let mut unpaired: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, key) in new.iter().enumerate().rev() {
            unpaired.entry(key).or_default().push(index);
        }
        let mut pairs: Vec<_> = (old.iter().enumerate())
            .map(|(was, key)| (key, Some(was), unpaired.get_mut(key.as_str()).and_then(Vec::pop)))
            .collect();

        let old_order: Vec<_> = pairs.iter().filter_map(|&(_, _, is)| is).collect();
        let mut new_order = old_order.clone();
        new_order.sort_unstable();
        if let Some(first) = old_order.iter().zip(&new_order).position(|(was, is)| was != is) {
            let listed = |order: &[usize]| {
                let keys: Vec<_> = order[first..].iter().map(|&is| new[is].as_str()).collect();
                Some(clipped(format!("in the order {}", keys.join("; "))))
            };
            self.push(path, listed(&old_order), listed(&new_order));
        }

        let mut added: Vec<_> = unpaired.into_values().flatten().collect();
        added.sort_unstable();
        pairs.extend(added.into_iter().map(|is| (&new[is], None, Some(is))));
        pairs.into_iter().map(|(key, was, is)| (format!("{path}[{key}]"), was, is)).collect()
    }
}

/// `id=15` for each object of a list, if they all have ids.
fn object_keys(list: &[Value]) -> Option<Vec<String>> {
    let key = |object: &Value| {
        let (name, id) = ID_KEYS.iter().find_map(|&name| Some((name, object.get(name)?)))?;
        // A label's id is that of the object that it names, and counts within that kind.
        Some(match (object.get("label"), object.get("kind")) {
            (Some(_), Some(kind)) => format!("{},{name}={id}", kind.to_string().trim_matches('"')),
            _ => format!("{name}={id}"),
        })
    };
    list.iter().map(key).collect()
}

fn is_numeric(value: &Value) -> bool {
    value.is_number() || value.as_array().is_some_and(|items| items.iter().all(is_numeric))
}

/// Unlike `==`, tells 0.0 from -0.0.
fn is_same_scalar(old: &Value, new: &Value) -> bool {
    old == new && old.as_f64().map(f64::to_bits) == new.as_f64().map(f64::to_bits)
}

fn shown(value: &Value) -> String {
    clipped(value.to_string())
}

fn clipped(text: String) -> String {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
