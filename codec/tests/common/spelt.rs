//! Bytes spelled out field by field, without the encoder, along with what they should read as.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Clone, Default)]
pub struct Spelt {
    pub bytes: Vec<u8>,
    pub json: Value,
    /// Where each path starts.
    pub places: BTreeMap<String, usize>,
}

impl Spelt {
    /// Appends a part's bytes, and records its places under `path`.
    pub fn append(&mut self, path: &str, part: &Spelt) {
        let start = self.bytes.len();
        self.places.entry(path.into()).or_insert(start);
        for (inner, offset) in &part.places {
            let dot = if inner.starts_with('[') { "" } else { "." };
            self.places.insert(format!("{path}{dot}{inner}"), start + offset);
        }
        self.bytes.extend(&part.bytes);
    }

    /// Appends a field of a record.
    pub fn field(mut self, name: &str, value: impl Into<Spelt>) -> Self {
        let value = value.into();
        self.append(name, &value);
        if !value.json.is_null() {
            self.json[name] = value.json;
        }
        self
    }

    /// Appends more fields of the same record.
    pub fn and(mut self, tail: Spelt) -> Self {
        let start = self.bytes.len();
        self.places.extend(tail.places.into_iter().map(|(path, offset)| (path, start + offset)));
        self.bytes.extend(tail.bytes);
        for (name, value) in tail.json.as_object().into_iter().flatten() {
            self.json[name] = value.clone();
        }
        self
    }

    #[track_caller]
    pub fn place(&self, path: &str) -> usize {
        *self.places.get(path).unwrap_or_else(|| panic!("nothing was spelt at {path}"))
    }

    /// Overwrites the bytes at `path`. The expected JSON no longer applies.
    #[track_caller]
    pub fn with(&self, path: &str, value: impl Into<Spelt>) -> Self {
        let (mut changed, new) = (Self { json: Value::Null, ..self.clone() }, value.into().bytes);
        changed.bytes[self.place(path)..][..new.len()].copy_from_slice(&new);
        changed
    }
}

/// Fields in file order. A bare integer takes four bytes, and so does a bare float.
macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {
        $crate::spelt::Spelt::default()$(.field(stringify!($name), $value))*
    };
}
pub(crate) use record;

macro_rules! spell_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Spelt {
            fn from(value: $integer) -> Self {
                Self { bytes: value.to_le_bytes().into(), json: json!(value), ..Self::default() }
            }
        }
    )*};
}
spell_integers!(u8, u16, i16, u32, i32);

impl From<f64> for Spelt {
    fn from(value: f64) -> Self {
        shown((value as f32).to_bits(), value)
    }
}

/// A length, and a byte for each character.
impl From<&str> for Spelt {
    fn from(text: &str) -> Self {
        shown(counted(text.chars().map(|character| u8::try_from(character).unwrap())), text)
    }
}

impl<T: Into<Spelt>, const N: usize> From<[T; N]> for Spelt {
    fn from(array: [T; N]) -> Self {
        items(array)
    }
}

/// A list without a count.
pub fn items(items: impl IntoIterator<Item = impl Into<Spelt>>) -> Spelt {
    append_items(Spelt::default(), items)
}

/// A list after its 32-bit count.
pub fn counted(items: impl IntoIterator<Item = impl Into<Spelt>>) -> Spelt {
    let items: Vec<_> = items.into_iter().collect();
    append_items((items.len() as u32).into(), items)
}

fn append_items(mut list: Spelt, items: impl IntoIterator<Item = impl Into<Spelt>>) -> Spelt {
    let mut values = Vec::new();
    for item in items.into_iter().map(Into::into) {
        list.append(&format!("[{}]", values.len()), &item);
        values.push(item.json);
    }
    Spelt { json: values.into(), ..list }
}

/// A value that the JSON form shows in another way, such as by its name.
pub fn shown(stored: impl Into<Spelt>, json: impl Into<Value>) -> Spelt {
    Spelt { bytes: stored.into().bytes, json: json.into(), places: BTreeMap::new() }
}

/// A value that the JSON form leaves out.
pub fn hidden(stored: impl Into<Spelt>) -> Spelt {
    shown(stored, Value::Null)
}
