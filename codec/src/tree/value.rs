//! A value of any type.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use super::node::{Fields, Items};
use super::{Enumeration, Field, Schema};
use crate::Name;
use crate::core::text::quoted;

/// A value of any type. Cloning one copies no list or record.
///
/// Two values are equal if they mean the same: spelling is left aside, and floats are compared by
/// their bits. With the feature `json` it prints as compact JSON.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value<'a> {
    /// An optional field that is not there.
    #[default]
    Absent,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A float, with every bit as it is in the file.
    Float(f32),
    /// A number, with the names that its values have.
    Enum(i64, &'static Enumeration),
    /// A string of bytes.
    Text(Cow<'a, [u8]>),
    /// A name from the file's block of strings.
    Name(Cow<'a, Name>),
    /// A reference to another record.
    Reference(Reference<'a>),
    /// Items of one type.
    List(List<'a>),
    /// Named fields.
    Record(Record<'a>),
}

/// Where a reference leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reference<'a> {
    /// Nowhere.
    None,
    /// To the record of this file that has this id.
    Id(u32),
    /// To a record by name, usually one in another file.
    Name(Cow<'a, Name>),
    /// The file had this number, which is past its last record.
    Dangling(u32),
    /// A marker stands in its place, such as `own_mesh`.
    Marker(&'static str),
}

impl<'a> Value<'a> {
    /// Whether this is [`Absent`](Self::Absent).
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// The number, if this is a whole one or an enumeration's.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(number) | Self::Enum(number, _) => Some(number),
            _ => None,
        }
    }

    /// The bytes, if this is text, or a name or a reference that has some.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text),
            Self::Name(name) | Self::Reference(Reference::Name(name)) => name.as_bytes(),
            _ => None,
        }
    }

    /// The list, if this is one.
    pub fn as_list(&self) -> Option<&List<'a>> {
        match self {
            Self::List(list) => Some(list),
            _ => None,
        }
    }

    /// The record, if this is one.
    pub fn as_record(&self) -> Option<&Record<'a>> {
        match self {
            Self::Record(record) => Some(record),
            _ => None,
        }
    }

    /// A copy that borrows nothing, so that it can be put back into the file that it came from.
    pub fn detach(&self) -> Value<'static> {
        let owned = |name: &Name| Cow::Owned(name.clone());
        match *self {
            Self::Absent => Value::Absent,
            Self::Bool(value) => Value::Bool(value),
            Self::Integer(number) => Value::Integer(number),
            Self::Float(number) => Value::Float(number),
            Self::Enum(number, names) => Value::Enum(number, names),
            Self::Text(ref text) => Value::Text(text.to_vec().into()),
            Self::Name(ref name) => Value::Name(owned(name)),
            Self::Reference(ref reference) => Value::Reference(match *reference {
                Reference::None => Reference::None,
                Reference::Id(id) => Reference::Id(id),
                Reference::Name(ref name) => Reference::Name(owned(name)),
                Reference::Dangling(number) => Reference::Dangling(number),
                Reference::Marker(marker) => Reference::Marker(marker),
            }),
            Self::List(ref list) => list.iter().map(|item| item.detach()).collect(),
            Self::Record(ref record) => {
                Record::new(record.schema(), record.fields().map(|(_, it)| it.detach())).into()
            }
        }
    }

    /// Absent, in place of an empty list.
    pub(crate) fn unless_empty(self) -> Self {
        if self.as_list().is_some_and(List::is_empty) { Self::Absent } else { self }
    }

    /// For an error that says what was found.
    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Absent => "null".into(),
            Self::Bool(value) => value.to_string(),
            Self::Integer(number) | Self::Enum(number, _) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Text(text) => quoted(text),
            Self::Name(name) => format!("{name:?}"),
            Self::Reference(_) => "a reference".into(),
            Self::List(_) => "a list".into(),
            Self::Record(_) => "an object".into(),
        }
    }
}

macro_rules! conversions {
    ($($variant:ident from $($source:ty),*;)*) => {$($(
        impl<'a> From<$source> for Value<'a> {
            #[inline]
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*)*};
}

conversions! {
    Bool from bool;
    Integer from u8, i8, u16, i16, u32, i32, i64;
    Float from f32;
    Text from &'a [u8];
    Reference from Reference<'a>;
    List from List<'a>;
    Record from Record<'a>;
}

/// Takes the string's UTF-8 bytes.
impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        text.as_bytes().into()
    }
}

impl From<Name> for Value<'_> {
    fn from(name: Name) -> Self {
        Self::Name(Cow::Owned(name))
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

/// Makes a list.
impl<'a, T: Into<Value<'a>>> FromIterator<T> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(List(Held::Owned(items.into_iter().map(Into::into).collect())))
    }
}

#[derive(Clone)]
enum Held<Borrowed, Owned> {
    Borrowed(Borrowed),
    Owned(Owned),
}

/// Items of one type.
#[derive(Clone)]
pub struct List<'a>(Held<&'a dyn Items, Rc<[Value<'a>]>>);

impl<'a> List<'a> {
    #[inline]
    pub(crate) fn of(items: &'a dyn Items) -> Value<'a> {
        Value::List(Self(Held::Borrowed(items)))
    }

    /// How many items it has.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Held::Borrowed(items) => items.count(),
            Held::Owned(items) => items.len(),
        }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `index`, from 0.
    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        (index < self.len()).then(|| self.item(index))
    }

    /// The items in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator {
        (0..self.len()).map(|index| self.item(index))
    }

    #[inline]
    pub(crate) fn item(&self, index: usize) -> Value<'a> {
        match &self.0 {
            Held::Borrowed(items) => items.item(index),
            Held::Owned(items) => items[index].clone(),
        }
    }

    #[cfg(feature = "json")]
    #[inline]
    pub(crate) fn as_row<'r>(&self, row: &'r mut super::node::Row) -> Option<&'r [i64]> {
        let Held::Borrowed(items) = &self.0 else { return None };
        items.as_row(row)
    }

    /// Hands an item to `read`, which spares a clone where it is held as a value.
    #[inline(always)]
    pub(crate) fn with_item<T>(&self, index: usize, read: impl FnOnce(&Value<'a>) -> T) -> T {
        match &self.0 {
            Held::Borrowed(items) => read(&items.item(index)),
            Held::Owned(items) => read(&items[index]),
        }
    }
}

impl fmt::Debug for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Named fields. A derived one, such as a flag word, shows what would be written.
#[derive(Clone)]
pub struct Record<'a>(Held<&'a dyn Fields, (&'static Schema, Rc<[Value<'a>]>)>);

impl<'a> Record<'a> {
    /// A record of these values, in the order of the schema's fields. Any that are left are absent.
    pub fn new(schema: &'static Schema, values: impl IntoIterator<Item = Value<'a>>) -> Self {
        Self(Held::Owned((schema, values.into_iter().collect())))
    }

    #[inline]
    pub(crate) fn of(fields: &'a dyn Fields) -> Value<'a> {
        Value::Record(Self(Held::Borrowed(fields)))
    }

    /// Its type.
    #[inline]
    pub fn schema(&self) -> &'static Schema {
        match &self.0 {
            Held::Borrowed(fields) => fields.schema(),
            Held::Owned((schema, _)) => schema,
        }
    }

    /// The value of a field. It is absent if the record has no such field.
    pub fn get(&self, name: &str) -> Value<'a> {
        self.schema().position(name).map_or(Value::Absent, |index| self.field(index))
    }

    /// Every field with its value, those that are absent too.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&'static Field, Value<'a>)> {
        self.schema().fields.iter().enumerate().map(|(index, field)| (field, self.field(index)))
    }

    /// As [`fields`](Self::fields), without the work of finding out how they are spelt.
    pub fn meaning(&self) -> impl Iterator<Item = (&'static Field, Value<'a>)> {
        let fields = self.schema().fields.iter().enumerate();
        fields.filter(|(_, it)| !it.is_spelling).map(|(index, field)| (field, self.field(index)))
    }

    #[inline]
    pub(crate) fn field(&self, index: usize) -> Value<'a> {
        match &self.0 {
            Held::Borrowed(fields) => fields.field(index),
            Held::Owned((_, values)) => values.get(index).cloned().unwrap_or_default(),
        }
    }

    /// Hands a field to `read`, which spares a clone where it is held as a value.
    #[inline]
    pub(crate) fn with_field<T>(&self, index: usize, read: impl FnOnce(&Value<'a>) -> T) -> T {
        match &self.0 {
            Held::Borrowed(fields) => read(&fields.field(index)),
            Held::Owned((_, values)) => read(values.get(index).unwrap_or(&Value::Absent)),
        }
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct(self.schema().name);
        for (field, value) in self.fields().filter(|(_, value)| !value.is_absent()) {
            shown.field(field.name, &value);
        }
        shown.finish()
    }
}
