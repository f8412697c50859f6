//! Shrinks a file that decodes, through its tree, so that counts and offsets stay right.

use worldcodec::Document;
use worldcodec::tree::{Path, Reference, Schema, Step, Tree, Type, Value};

use super::Keeper;

pub(super) fn shrink(keeper: &mut dyn Keeper, mut document: Document) {
    // Or two opaque fragments would pin each other and all between. The fault is the only judge.
    if let Document::Wld(wld) = &mut document {
        wld.allow_renumbering = true;
    }
    let mut pruner = Pruner { keeper, document };
    // All removing comes first, so that no question is spent on a value that later goes.
    pruner.remove_within(&Path::default());
    pruner.attempt(|document| {
        document.reset_layout();
        Ok(())
    });
    pruner.blank(&Path::default());
}

struct Pruner<'a> {
    keeper: &'a mut dyn Keeper,
    document: Document,
}

impl Pruner<'_> {
    /// Makes a change, and keeps it if the fault is still there.
    fn attempt(&mut self, change: impl FnOnce(&mut Document) -> worldcodec::Result<()>) -> bool {
        let mut changed = self.document.clone();
        let is_kept = !self.keeper.is_spent()
            && change(&mut changed)
                .and_then(|()| changed.encode())
                .is_ok_and(|bytes| self.keeper.offer(bytes));
        if is_kept {
            self.document = changed;
        }
        is_kept
    }

    fn value(&self, path: &Path) -> Value<'_> {
        self.document.tree().get(path).unwrap_or_default()
    }

    /// The paths of the fields or items that there are at `path`.
    fn parts(&self, path: &Path) -> Vec<Path> {
        match self.value(path) {
            _ if self.keeper.is_spent() => Vec::new(),
            Value::Record(record) => record
                .fields()
                .filter(|(_, value)| !value.is_absent())
                .map(|(field, _)| path.join(field.name()))
                .collect(),
            Value::List(list) => (0..list.len()).map(|index| path.join(index)).collect(),
            _ => Vec::new(),
        }
    }

    fn remove_within(&mut self, path: &Path) {
        match self.document.tree().type_at(path) {
            Ok(Type::List { item, len, .. }) => {
                if len.is_none() {
                    self.remove_items(std::slice::from_ref(path));
                }
                match item {
                    Type::Record(schema) => self.remove_from_each(path, schema),
                    _ if item.is_numeric() => return,
                    _ => {}
                }
            }
            _ => {
                let parts = self.parts(path);
                // Lists that run in parallel can only go together.
                for run in [2, 1].into_iter().flat_map(|len| parts.windows(len)) {
                    self.attempt(|document| {
                        run.iter().try_for_each(|part| take_away(document, part))
                    });
                }
                for pair in parts.windows(2) {
                    let len = self.list_len(&pair[0]);
                    if len > Some(1) && len == self.list_len(&pair[1]) {
                        self.remove_items(pair);
                    }
                }
            }
        }
        self.parts(path).iter().for_each(|part| self.remove_within(part));
    }

    /// Of a list whose length is free.
    fn list_len(&self, path: &Path) -> Option<usize> {
        match (self.document.tree().type_at(path), self.value(path)) {
            (Ok(Type::List { len: None, .. }), Value::List(list)) => Some(list.len()),
            _ => None,
        }
    }

    /// Some parts are in every item of a list or in none, as the hole masks of tiles are.
    fn remove_from_each(&mut self, path: &Path, schema: &Schema) {
        let items = self.parts(path);
        for field in schema.fields().iter().filter(|field| field.is_optional() && items.len() > 1) {
            self.attempt(|document| {
                items.iter().try_for_each(|item| take_away(document, &item.join(field.name())))
            });
        }
    }

    /// Takes the same items from each list. Goes from the end, since a record refers to earlier ones.
    fn remove_items(&mut self, lists: &[Path]) {
        let mut len = self.parts(&lists[0]).len();
        let mut run = len;
        while run > 0 {
            let mut end = len;
            while end > 0 {
                let start = end.saturating_sub(run);
                if self.attempt(|document| {
                    let items = |index| lists.iter().map(move |list| list.join(index));
                    (start..end).rev().flat_map(items).try_for_each(|it| document.remove_at(&it))
                }) {
                    len -= end - start;
                }
                end = start;
            }
            run = if run == 1 { 0 } else { run.div_ceil(2).min(len) };
        }
    }

    /// Makes values zero or empty, as many at once as possible.
    fn blank(&mut self, path: &Path) {
        let old = self.value(path).detach();
        let new = if matches!(old, Value::Text(_)) && path.last() != Some(&Step::Field("type")) {
            "".into()
        } else {
            zeroed(&old)
        };
        if matches!(old, Value::Record(_))
            || new != old && !self.attempt(|document| document.set_at(path, new))
        {
            self.parts(path).iter().for_each(|part| self.blank(part));
        } else if matches!(old, Value::List(_))
            && self.document.tree().type_at(path).is_ok_and(|ty| !ty.is_numeric())
        {
            self.parts(path).iter().for_each(|part| self.blank(part));
        }
    }
}

/// Empties a list, cuts a reference, or takes an optional part away.
fn take_away(document: &mut Document, path: &Path) -> worldcodec::Result<()> {
    let least = match document.tree().get(path)? {
        Value::List(_) => std::iter::empty::<Value<'_>>().collect(),
        Value::Reference(_) => Reference::None.into(),
        Value::Name(_) => worldcodec::Name::NONE.into(),
        _ => Value::Absent,
    };
    document.set_at(path, Value::Absent).or_else(|_| document.set_at(path, least))
}

fn zeroed(value: &Value<'static>) -> Value<'static> {
    match value {
        Value::Integer(_) => Value::Integer(0),
        Value::Float(_) => Value::Float(0.0),
        Value::List(list) => list.iter().map(|item| zeroed(&item)).collect(),
        _ => value.clone(),
    }
}
