//! The JSON form as a tree, for work that is the same in every format.

use serde_json::Value;
use worldcodec::Document;

/// The JSON form.
pub(crate) fn of(document: &Document) -> Value {
    serde_json::from_str(&document.to_json()).expect("the codec writes valid JSON")
}

/// The JSON form without any spelling. Two documents mean the same if these print the same.
pub(crate) fn meaning(document: &Document) -> Value {
    let mut tree = of(document);
    strip_layout(&mut tree);
    tree
}

pub(crate) fn strip_layout(tree: &mut Value) {
    match tree {
        Value::Object(members) => {
            members.shift_remove("layout");
            members.values_mut().for_each(strip_layout);
        }
        Value::Array(items) => items.iter_mut().for_each(strip_layout),
        _ => {}
    }
}

/// Turns `tiles[0].outer` into `/tiles/0/outer`.
fn pointer(path: &str) -> String {
    format!("/{}", path.replace(['.', '['], "/").replace(']', ""))
}

pub(crate) fn get<'a>(tree: &'a Value, path: &str) -> Option<&'a Value> {
    tree.pointer(&pointer(path))
}

pub(crate) fn get_mut<'a>(tree: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    tree.pointer_mut(&pointer(path))
}
