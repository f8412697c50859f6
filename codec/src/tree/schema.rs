//! What a value can be.

use std::fmt;

use super::Declared;
use super::declaration::Bit;
use crate::core::error::{Error, error};

/// The type of a [`Value`](super::Value).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Type {
    /// True or false.
    Bool,
    /// A whole number.
    #[non_exhaustive]
    Integer {
        /// The least that fits.
        min: i64,
        /// The greatest that fits.
        max: i64,
    },
    /// A float of 32 bits.
    Float,
    /// A number whose values may have names.
    Enum(&'static Enumeration),
    /// A string of bytes.
    Text,
    /// A [`Name`](crate::Name).
    Name,
    /// The number by which references know a record. It is an identity, and means nothing itself.
    Id,
    /// A [`Reference`](super::Reference).
    #[non_exhaustive]
    Reference {
        /// The type ids that it may lead to. Empty allows any.
        targets: &'static [u32],
        /// The markers that may stand in its place.
        markers: &'static [&'static str],
    },
    /// Items of one type.
    #[non_exhaustive]
    List {
        /// Their type.
        item: &'static Type,
        /// How many there are, if that is fixed.
        len: Option<usize>,
    },
    /// A record of one type.
    Record(&'static Schema),
    /// A record of one of these types, which its field `type` names.
    Union(fn() -> &'static [Schema]),
    /// No value. This is the type under `layout` of a field that has only one spelling.
    Nothing,
}

impl Type {
    /// Above any number that a file can hold. The rest of the range is for records added later.
    pub(crate) const MAX_ID: i64 = i32::MAX as i64 * 3 / 2 - 1;

    pub(crate) const fn list_of(item: &'static Self) -> Self {
        Self::List { item, len: None }
    }

    /// The type of a list's items.
    pub fn item(&self) -> Option<&'static Self> {
        match self {
            Self::List { item, .. } => Some(item),
            _ => None,
        }
    }

    /// Whether this is a number, or a list of them at any depth.
    pub fn is_numeric(&self) -> bool {
        match self {
            Self::List { item, .. } => item.is_numeric(),
            other => matches!(other, Self::Integer { .. } | Self::Float),
        }
    }

    /// Whether a name or a reference can stand here or further down.
    pub(crate) fn may_refer(&self) -> bool {
        match self {
            Self::Name | Self::Reference { .. } | Self::Union(_) => true,
            Self::List { item, .. } => item.may_refer(),
            Self::Record(schema) => !schema.is_plain,
            _ => false,
        }
    }

    /// Whether a record here or further down can be spelt in more than one way.
    #[cfg(feature = "diff")]
    pub(crate) fn may_hold_layout(&self) -> bool {
        match self {
            Self::List { item, .. } => item.may_hold_layout(),
            Self::Record(schema) => !schema.is_plain,
            other => matches!(other, Self::Union(_)),
        }
    }

    /// Whether there is more than whole numbers here, each of which is as good as another.
    pub(crate) fn may_be_odd(&self) -> bool {
        self.item().map_or(!matches!(self, Self::Integer { .. }), Self::may_be_odd)
    }

    /// The error for finding something else where this belongs.
    #[cold]
    pub(crate) fn mismatch(&self, found: impl fmt::Display) -> Error {
        mismatch(self.in_words(), found)
    }

    fn in_words(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Integer { min, max } => format!("a whole number from {min} to {max}"),
            Self::Float => r#"a 32-bit float, "Infinity", "-Infinity" or "NaN:0x7FC00000""#.into(),
            Self::Enum(enumeration) => {
                let names: Vec<_> = enumeration.values().map(|(name, _)| name).collect();
                format!("a number or one of {}", names.join(", "))
            }
            Self::Text => "a string".into(),
            Self::Name => "a name or null".into(),
            Self::Id => "a fragment id, from 1".into(),
            Self::Reference { .. } => "a fragment id, a name or null".into(),
            Self::List { .. } => "a list".into(),
            Self::Record(_) | Self::Union(_) => "an object".into(),
            Self::Nothing => "nothing".into(),
        }
    }
}

#[cold]
pub(crate) fn mismatch(wanted: impl fmt::Display, found: impl fmt::Display) -> Error {
    error!(InvalidArgument, "expected {wanted}, found {found}")
}

/// The named values of a number.
#[derive(Debug)]
pub struct Enumeration {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) number: &'static Type,
    /// As the constants are called, in upper case.
    pub(crate) values: &'static [(&'static str, i64)],
}

impl Enumeration {
    /// The name of the Rust type.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, for people to read.
    pub fn doc(&self) -> &'static str {
        self.doc.trim()
    }

    /// The type of the number that is stored.
    pub fn number_type(&self) -> &'static Type {
        self.number
    }

    /// Each name, as the JSON form has it, with its number.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (String, i64)> {
        self.values.iter().map(|&(name, number)| (name.to_ascii_lowercase(), number))
    }

    /// Whether `number` has a name.
    pub fn lists(&self, number: i64) -> bool {
        self.values.iter().any(|value| value.1 == number)
    }

    /// The name of `number`, if it has one.
    pub fn name_of(&self, number: i64) -> Option<String> {
        self.values.iter().find(|value| value.1 == number).map(|value| value.0.to_ascii_lowercase())
    }

    /// The number that has this name, in any case.
    pub fn number_of(&self, name: impl AsRef<[u8]>) -> Option<i64> {
        let is_it = |own: &str| own.as_bytes().eq_ignore_ascii_case(name.as_ref());
        self.values.iter().find(|value| is_it(value.0)).map(|value| value.1)
    }
}

/// The fields of a record.
#[derive(Clone, Copy)]
pub struct Schema {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) type_name: Option<&'static str>,
    pub(crate) fields: &'static [Field],
    pub(crate) declaration: &'static [Declared],
    /// The bits that gate a field, and the other known ones.
    pub(crate) bits: [&'static [Bit]; 2],
    /// Whether it has a fixed size, and numbers only.
    pub(crate) is_plain: bool,
    /// Whether the JSON form has it on one line.
    #[cfg_attr(not(feature = "json"), expect(dead_code))]
    pub(crate) is_one_line: bool,
}

impl Schema {
    pub(crate) const fn new(name: &'static str, fields: &'static [Field]) -> Self {
        Self {
            name,
            doc: "",
            type_name: None,
            fields,
            declaration: &[],
            bits: [&[]; 2],
            is_plain: false,
            is_one_line: false,
        }
    }

    pub(crate) const fn one_line(name: &'static str, fields: &'static [Field]) -> Self {
        Self { is_one_line: true, ..Self::new(name, fields) }
    }

    /// The name of the Rust type.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is and what its layout rests on, for people to read.
    pub fn doc(&self) -> &'static str {
        self.doc
    }

    /// For a fragment or a section, its `type`.
    pub fn type_name(&self) -> Option<&'static str> {
        self.type_name
    }

    /// Whether it has a fixed size, and numbers only.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// The fields that a value has, in the order of the JSON form.
    pub fn fields(&self) -> &'static [Field] {
        self.fields
    }

    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.position(name).map(|index| &self.fields[index])
    }

    /// The fields as they stand in the file, counts and markers too. Empty for a container, whose
    /// parts do not simply follow each other.
    pub fn declaration(&self) -> &'static [Declared] {
        self.declaration
    }

    /// The known bits of a field, each with the name of its constant.
    pub fn bits(&self, field: &str) -> impl Iterator<Item = (&'static str, u32)> {
        self.bits.into_iter().flatten().filter(move |it| it.0 == field).map(|it| (it.1, it.2))
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// One part of a record.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "diff"), expect(dead_code, reason = "only JSON and diff read it all"))]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) ty: &'static Type,
    pub(crate) presence: Presence,
    pub(crate) is_spelling: bool,
    pub(crate) is_key: bool,
    /// Whether the JSON form gives each of its strings a line.
    pub(crate) is_tall: bool,
    /// The list beside it for each of whose items this list has one.
    pub(crate) follows: Option<&'static str>,
    /// The list of the root that this number indexes.
    pub(crate) indexes: Option<&'static str>,
}

/// When the JSON form has a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Always,
    /// Written if it has a value. It need not be given.
    Optional,
    /// Written unless it is empty or false. It need not be given.
    UnlessEmpty,
}

impl Field {
    pub(crate) const LAYOUT: &str = "layout";

    pub(crate) const fn new(name: &'static str, ty: &'static Type, presence: Presence) -> Self {
        let (follows, indexes) = (None, None);
        Self {
            name,
            ty,
            presence,
            is_spelling: false,
            is_key: false,
            is_tall: false,
            follows,
            indexes,
        }
    }

    pub(crate) const fn required(name: &'static str, ty: &'static Type) -> Self {
        Self::new(name, ty, Presence::Always)
    }

    pub(crate) const fn optional(name: &'static str, ty: &'static Type) -> Self {
        Self::new(name, ty, Presence::Optional)
    }

    pub(crate) const fn layout(ty: &'static Type) -> Self {
        Self { is_spelling: true, ..Self::optional(Self::LAYOUT, ty) }
    }

    pub(crate) const fn key(self) -> Self {
        Self { is_key: true, ..self }
    }

    pub(crate) const fn tall(self) -> Self {
        Self { is_tall: true, ..self }
    }

    /// The name in Rust, in JSON and in paths.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type of its value.
    pub fn ty(&self) -> &'static Type {
        self.ty
    }

    /// Whether a record can be made without it.
    pub fn is_optional(&self) -> bool {
        self.presence != Presence::Always
    }

    /// Whether its value can be [`Absent`](super::Value::Absent). Other optional fields are then
    /// empty or false.
    pub fn may_be_absent(&self) -> bool {
        self.presence == Presence::Optional
    }

    /// Whether it, with all that is in it, says how the file was spelt and not what it means.
    pub fn is_spelling(&self) -> bool {
        self.is_spelling
    }

    /// Whether it helps to tell a record from the others in its list, wherever it stands.
    pub fn is_key(&self) -> bool {
        self.is_key
    }
}
