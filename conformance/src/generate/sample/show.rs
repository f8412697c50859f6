//! A sample as short JSON.

use serde_json::{Map, Value, json};
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Error};

use crate::{Edit, json_form};

/// A list of up to this many numbers is shown whole.
const SHORT: usize = 8;

pub(super) fn document(document: &Document) -> Value {
    folded(json_form::of(document))
}

pub(super) fn edits(edits: &[Edit]) -> Value {
    folded(json!(edits))
}

pub(super) fn damaged(bytes: &[u8], expansion: Option<Expansion>, refusal: Option<Error>) -> Value {
    let mut shown = json!({"length": bytes.len(), "bytes": folded(bytes.into())});
    if let Some(expansion) = expansion {
        shown["expansion"] = expansion.name().into();
    }
    shown["error"] = refusal.map(|error| error.to_string()).into();
    shown
}

/// A long list that is mostly zeros becomes `{"all": 0}`, or such as `{"[3][4]": 7, "others": 0}`.
fn folded(value: Value) -> Value {
    let mut cells = Vec::new();
    let is_numeric = value.is_array() && gather(&value, String::new(), &mut cells);
    let count = cells.len();
    cells.retain(|(_, number)| number.as_f64().is_some_and(|it| it.to_bits() != 0));
    match value {
        _ if is_numeric && count > SHORT && cells.len() <= count / 4 => {
            let rest = if cells.is_empty() { "all" } else { "others" };
            Map::from_iter(cells.into_iter().chain([(rest.into(), 0.into())])).into()
        }
        Value::Array(items) if !is_numeric => items.into_iter().map(folded).collect(),
        Value::Object(members) => members.into_iter().map(|(key, it)| (key, folded(it))).collect(),
        other => other,
    }
}

/// Lists each number with its indices, and says whether there was nothing else.
fn gather(value: &Value, place: String, cells: &mut Vec<(String, Value)>) -> bool {
    match value {
        Value::Array(items) => (items.iter().enumerate())
            .all(|(index, item)| gather(item, format!("{place}[{index}]"), cells)),
        Value::Number(_) => {
            cells.push((place, value.clone()));
            true
        }
        _ => false,
    }
}
