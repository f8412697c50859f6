//! The kinds of value that a field has.

use worldcodec::Format;
use worldcodec::tree::{Reference, Value};

use super::{Census, Shape, Subject};

/// What tells an ordinary value from an odd one, without saying what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Zero,
    Positive,
    Negative,
    /// A whole number over 16 bits, or a float that is tiny or huge.
    Extreme,
    NegativeZero,
    NotFinite,
    Listed,
    Unlisted,
    Empty,
    Ascii,
    OtherBytes,
}

const KINDS: [(ValueKind, &str); 11] = [
    (ValueKind::Zero, "zero"),
    (ValueKind::Positive, "positive"),
    (ValueKind::Negative, "negative"),
    (ValueKind::Extreme, "extreme"),
    (ValueKind::NegativeZero, "negative-zero"),
    (ValueKind::NotFinite, "not-finite"),
    (ValueKind::Listed, "listed"),
    (ValueKind::Unlisted, "unlisted"),
    (ValueKind::Empty, "empty"),
    (ValueKind::Ascii, "ascii"),
    (ValueKind::OtherBytes, "other-bytes"),
];

const TRAIT: &str = "is";

impl ValueKind {
    /// What a census has if a field has a value of this kind.
    pub(crate) fn entry(self, format: Format, record: &str, field: &str) -> Shape {
        let mut entry = Shape::new(format, Subject::Value, &format!("{record}.{field}"));
        entry.note(TRAIT, KINDS[self as usize].1);
        entry
    }

    pub(crate) fn of(value: &Value<'_>) -> Option<Self> {
        Some(match *value {
            Value::Integer(0) => Self::Zero,
            Value::Integer(1..=0xFFFF) => Self::Positive,
            Value::Integer(-0x8000..0) => Self::Negative,
            Value::Integer(_) => Self::Extreme,
            Value::Float(number) => match number.abs() {
                0.0 if number.is_sign_negative() => Self::NegativeZero,
                0.0 => Self::Zero,
                1e-9..1e9 if number < 0.0 => Self::Negative,
                1e-9..1e9 => Self::Positive,
                size if size.is_finite() => Self::Extreme,
                _ => Self::NotFinite,
            },
            Value::Enum(number, names) if names.lists(number) => Self::Listed,
            Value::Enum(..) => Self::Unlisted,
            Value::Text(_) | Value::Name(_) | Value::Reference(Reference::Name(_)) => {
                match value.as_bytes()? {
                    [] => Self::Empty,
                    text if text.iter().all(|byte| matches!(byte, b' '..=b'~')) => Self::Ascii,
                    _ => Self::OtherBytes,
                }
            }
            _ => return None,
        })
    }
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u16);

impl Kinds {
    /// Adds those of a value, or of the items of a list at any depth.
    pub(super) fn add(&mut self, value: &Value<'_>) {
        match value {
            Value::List(list) => list.iter().for_each(|item| self.add(&item)),
            _ => self.0 |= ValueKind::of(value).map_or(0, |kind| 1 << kind as u16),
        }
    }

    pub(crate) fn has(self, kind: ValueKind) -> bool {
        self.0 >> kind as u16 & 1 == 1
    }

    pub(crate) fn is_only(self, kind: ValueKind) -> bool {
        self.0 == 1 << kind as u16
    }

    pub(super) fn entries(
        self,
        format: Format,
        record: &str,
        field: &str,
    ) -> impl Iterator<Item = Shape> {
        KINDS
            .into_iter()
            .filter(move |(kind, _)| self.has(*kind))
            .map(move |(kind, _)| kind.entry(format, record, field))
    }
}

impl Census {
    /// The kinds of value that real files have in a field.
    pub(crate) fn kinds(&self, format: Format, record: &str, field: &str) -> Kinds {
        let place = format!("{record}.{field}");
        let real = self.of(format, Subject::Value, &place).filter(|(_, files)| **files > 0);
        let kinds =
            real.filter_map(|(entry, _)| KINDS.iter().find(|it| entry.get(TRAIT) == Some(it.1)));
        Kinds(kinds.fold(0, |bits, (kind, _)| bits | 1 << *kind as u16))
    }
}
