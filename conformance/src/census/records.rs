//! The shape of a record.

use std::fmt;

use worldcodec::Format;
use worldcodec::tree::{Field, Purpose, Record, Reference, Schema, Type, Value};

use super::{Shape, Subject};

/// A record's name in a census: its `type` if it has one, or else that of its Rust type.
pub(crate) fn name_of(schema: &Schema) -> &'static str {
    schema.type_name().unwrap_or(schema.name())
}

/// How many bytes a value of this type takes, if that is fixed.
pub(crate) fn size_of(ty: &Type) -> Option<usize> {
    match *ty {
        Type::Integer { min, max, .. } => Some((max - min + 1).ilog2() as usize / 8),
        Type::Float => Some(4),
        Type::Enum(names) => size_of(names.number_type()),
        Type::List { item, len, .. } => Some(len? * size_of(item)?),
        Type::Record(schema) if schema.is_plain() => {
            schema.declaration().iter().map(|it| size_of(it.ty)).sum()
        }
        _ => None,
    }
}

/// The length of a list or a string, as far as control flow can depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Length {
    /// 0, 1, or 2 for any more.
    pub(crate) count: usize,
    /// Its bytes modulo 4, where padding follows and they can be other than 0.
    pub(crate) rest: Option<usize>,
}

const COUNTS: [&str; 3] = ["none", "one", "many"];

impl Length {
    pub(crate) fn of(count: usize, bytes_each: Option<usize>) -> Self {
        let rest =
            bytes_each.filter(|each| count > 1 && each % 4 != 0).map(|each| count * each % 4);
        Self { count: count.min(2), rest }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (count, rest) =
            text.split_once('%').map_or((text, None), |(count, rest)| (count, rest.parse().ok()));
        Some(Self { count: COUNTS.iter().position(|name| *name == count)?, rest })
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(COUNTS[self.count])?;
        self.rest.iter().try_for_each(|rest| write!(f, "%{rest}"))
    }
}

/// Whether a field's very value is part of its record's shape.
pub(crate) fn selects(schema: &Schema, field: &Field) -> bool {
    let mut declared = schema.declaration().iter().filter(|it| it.name == field.name());
    field.name() == "flags" || declared.any(|it| matches!(it.purpose, Purpose::Selector(_)))
}

/// A trait says how a field departs from being simply there: a plain value, or a name, has none.
pub(crate) fn shape_of(format: Format, record: &Record<'_>) -> Shape {
    let schema = record.schema();
    let mut shape = Shape::new(format, Subject::Record, name_of(schema));
    // Only a WLD pads its records.
    let is_padded = format == Format::Wld;
    for (field, value) in record
        .meaning()
        .filter(|(field, _)| !matches!(field.name(), "type") && !matches!(field.ty(), Type::Id))
    {
        let name = field.name();
        match (&value, field.ty()) {
            (Value::Absent, _) => {}
            (Value::List(list), Type::List { item, len: None, .. }) => {
                shape.note(name, Length::of(list.len(), size_of(item).filter(|_| is_padded)));
                if let Some(kind) = list.iter().filter_map(|it| unusual_link(&it)).next() {
                    shape.note(format!("{name}[]"), kind);
                }
            }
            (Value::Text(text), _) if is_padded => {
                shape.note(name, if text.is_empty() { "empty" } else { "text" })
            }
            _ if selects(schema, field) => {
                shape.note(name, format!("{:#x}", value.as_integer().unwrap_or(0)))
            }
            _ => match unusual_link(&value) {
                Some(kind) => shape.note(name, kind),
                None if field.is_optional() => shape.note(name, "there"),
                None => {}
            },
        }
    }
    if let Value::Record(layout) = record.get("layout") {
        for (field, value) in layout.fields() {
            if let Some(spelling) = spelling(&record.get(field.name()), &value) {
                shape.note(format!("{}{}", Shape::SPELLING, field.name()), spelling);
            }
        }
    }
    shape
}

/// What a name or a reference is, unless it is a name with a text or a reference to an id.
fn unusual_link(value: &Value<'_>) -> Option<&'static str> {
    match value {
        Value::Name(name) if name.is_none() => Some("null"),
        Value::Name(name) | Value::Reference(Reference::Name(name))
            if name.as_unresolved().is_some() =>
        {
            Some("unresolved")
        }
        Value::Reference(Reference::None) => Some("null"),
        Value::Reference(Reference::Name(_)) => Some("by-name"),
        Value::Reference(Reference::Dangling(_)) => Some("dangling"),
        Value::Reference(Reference::Marker(marker)) => Some(marker),
        _ => None,
    }
}

/// Odd bytes are `zeros:4` or `garbage:2`. Where a name stands in the pool is a trait of the file.
fn spelling(meaning: &Value<'_>, spelling: &Value<'_>) -> Option<String> {
    match spelling {
        Value::Record(padding) => self::spelling(meaning, &padding.get("bytes")),
        Value::List(items) => match meaning.as_list() {
            Some(list) => {
                list.iter().zip(items.iter()).find_map(|(it, own)| self::spelling(&it, &own))
            }
            None => Some(odd_bytes(items.iter().filter_map(|byte| byte.as_integer()))),
        },
        Value::Text(alias) => Some(String::from_utf8_lossy(alias).into()),
        Value::Integer(_) if matches!(meaning, Value::Bool(_)) => Some("number".into()),
        _ => None,
    }
}

/// The most bytes of padding that are counted. Any more are as good as this many, modulo 4.
const MAX_COUNTED: usize = 8;

pub(super) fn odd_bytes(bytes: impl Iterator<Item = i64>) -> String {
    let (len, is_zero) =
        bytes.fold((0, true), |(len, is_zero), byte| (len + 1, is_zero && byte == 0));
    let len = if len > MAX_COUNTED { MAX_COUNTED + len % 4 } else { len };
    format!("{}:{len}", if is_zero { "zeros" } else { "garbage" })
}

/// Bytes that [`odd_bytes`] describes as `text`. Garbage starts with `first`.
pub(crate) fn bytes_like(text: &str, first: u8) -> Option<Vec<u8>> {
    let (kind, len) = text.split_once(':')?;
    let byte = |index: usize| {
        if kind == "zeros" {
            0
        } else if index == 0 {
            first
        } else {
            0xCD
        }
    };
    Some((0..len.parse().ok()?).map(byte).collect())
}
