//! Hashes by which items are paired. Equal ones prove nothing: every pair is then compared in full.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::tree::{Reference, Type, Value};

pub(super) fn of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of a value's meaning, without ids, which shift when a record is inserted.
pub(super) fn content(value: &Value<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    feed(value, &mut hasher);
    hasher.finish()
}

fn feed(value: &Value<'_>, hasher: &mut DefaultHasher) {
    match value {
        Value::Absent => hasher.write_u8(0),
        Value::Bool(value) => value.hash(hasher),
        Value::Integer(number) | Value::Enum(number, _) => hasher.write_u32(*number as u32),
        Value::Float(number) => hasher.write_u32(number.to_bits()),
        Value::Text(text) => text.hash(hasher),
        Value::Name(name) | Value::Reference(Reference::Name(name)) => name.hash(hasher),
        Value::Reference(Reference::Dangling(number)) => number.hash(hasher),
        Value::Reference(Reference::Marker(marker)) => marker.hash(hasher),
        Value::Reference(other) => std::mem::discriminant(other).hash(hasher),
        Value::List(list) => {
            hasher.write_u32(list.len() as u32);
            list.iter().for_each(|item| feed(&item, hasher));
        }
        Value::Record(record) => {
            let fields = record.meaning().filter(|(field, _)| !matches!(field.ty, Type::Id));
            fields.for_each(|(_, value)| feed(&value, hasher));
        }
    }
}

/// Of the fields that tell a record from the others in its list. `None` if one is not there.
pub(super) fn key(item: &Value<'_>) -> Option<u64> {
    let record = item.as_record()?;
    let keys = record.schema().fields.iter().enumerate().filter(|(_, field)| field.is_key);
    keys.map(|(index, _)| record.field(index)).try_fold(None, |sum, value| {
        (!value.is_absent()).then(|| Some(of((sum, content(&value)))))
    })?
}
