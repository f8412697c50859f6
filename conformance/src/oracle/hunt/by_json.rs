//! Shrinks a file that decodes, through its JSON form, so that counts and offsets stay right.

use serde_json::Value;
use worldcodec::Document;

use super::shrink::Shrinker;

pub(super) fn shrink(shrinker: &mut Shrinker<'_>, tree: Value) {
    let mut pruner = Pruner { shrinker, tree };
    // All removing comes first, so that no question is spent on a value that later goes.
    pruner.remove_within("");
    pruner.blank("");
}

struct Pruner<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    tree: Value,
}

#[derive(PartialEq)]
enum Attempt {
    Kept,
    Undone,
    /// The change left something that is not the JSON form, such as a short row of heights.
    Malformed,
}

impl Pruner<'_, '_> {
    /// Changes the value at `pointer`, and keeps the change if the fault is still there.
    fn attempt(&mut self, pointer: &str, change: impl FnOnce(&mut Value)) -> Attempt {
        let value = self.tree.pointer_mut(pointer).filter(|_| !self.shrinker.is_spent());
        let Some(value) = value else { return Attempt::Malformed };
        let old = value.clone();
        change(value);
        let attempt = match Document::from_json(self.tree.to_string()) {
            Ok(document) if document.encode().is_ok_and(|bytes| self.shrinker.offer(bytes)) => {
                return Attempt::Kept;
            }
            Ok(_) => Attempt::Undone,
            Err(_) => Attempt::Malformed,
        };
        *self.tree.pointer_mut(pointer).expect("only what is below it changed") = old;
        attempt
    }

    /// The pointers of the members or items at `pointer`.
    fn children(&self, pointer: &str) -> Vec<String> {
        match self.tree.pointer(pointer) {
            _ if self.shrinker.is_spent() => Vec::new(),
            Some(Value::Object(members)) => {
                members.keys().map(|key| format!("{pointer}/{key}")).collect()
            }
            Some(Value::Array(items)) => {
                (0..items.len()).map(|at| format!("{pointer}/{at}")).collect()
            }
            _ => Vec::new(),
        }
    }

    fn remove_within(&mut self, pointer: &str) {
        match self.tree.pointer(pointer) {
            Some(Value::Array(items)) => self.remove_items(pointer, items.len()),
            Some(Value::Object(members)) => {
                let keys: Vec<_> = members.keys().cloned().collect();
                // Lists that run in parallel can only go together.
                for run in [2, 1].into_iter().flat_map(|len| keys.windows(len)) {
                    self.attempt(pointer, |object| {
                        object
                            .as_object_mut()
                            .into_iter()
                            .for_each(|members| members.retain(|key, _| !run.contains(key)));
                    });
                }
            }
            _ => return,
        }
        self.children(pointer).iter().for_each(|child| self.remove_within(child));
    }

    /// Goes from the end, since a record refers to earlier ones.
    fn remove_items(&mut self, pointer: &str, len: usize) {
        let (mut len, mut run) = (len, len);
        while run > 0 {
            let mut end = len;
            while end > 0 {
                let start = end.saturating_sub(run);
                let remove = |list: &mut Value| {
                    drop(list.as_array_mut().map(|items| items.drain(start..end)))
                };
                match self.attempt(pointer, remove) {
                    Attempt::Kept => len -= end - start,
                    Attempt::Undone => {}
                    Attempt::Malformed => return,
                }
                end = start;
            }
            run = if run == 1 { 0 } else { run.div_ceil(2).min(len) };
        }
    }

    /// Makes values zero or empty, as many at once as possible.
    fn blank(&mut self, pointer: &str) {
        let Some(old) = self.tree.pointer(pointer) else { return };
        let new = if old.is_string() { Value::from("") } else { zeroed(old) };
        if new != *old && self.attempt(pointer, |value| *value = new) != Attempt::Kept {
            self.children(pointer).iter().for_each(|child| self.blank(child));
        }
    }
}

fn zeroed(value: &Value) -> Value {
    match value {
        Value::Number(_) => 0.into(),
        Value::Array(items) => items.iter().map(zeroed).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key, zeroed(value))).collect(),
        _ => value.clone(),
    }
}
