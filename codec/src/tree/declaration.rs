//! A record as it stands in the file: for reference tables, and for making values that encode.

use super::node::Typed;
use super::{Type, Value};

/// One field of a record in the file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Declared {
    /// The name in the byte map, and in the record if it is stored.
    pub name: &'static str,
    /// Its type when it is present.
    pub ty: &'static Type,
    /// What the layout needs it for.
    pub purpose: Purpose,
    /// Whether the record keeps it. If not, writing derives it.
    pub is_stored: bool,
    /// What it is, for people to read.
    pub doc: &'static str,
    /// Its type, for people to read.
    pub type_text: &'static str,
    /// How many items it has, for people to read. Empty if no other field says so.
    pub len_text: &'static str,
    /// When it is present, for people to read. Empty if it always is.
    pub condition_text: &'static str,
    pub(crate) requirement: fn(&[Value<'_>], u32) -> Requirement,
}

impl Declared {
    /// What the layout asks of this field, given the values of the fields declared before it and
    /// the [`argument`](Requirement::argument) that its record was handed. A WLD hands its version to
    /// each fragment.
    pub fn requirement(&self, earlier: &[Value<'_>], argument: u32) -> Requirement {
        (self.requirement)(earlier, argument)
    }
}

/// What the layout needs a field for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Purpose {
    /// Nothing: any value will do.
    Data,
    /// It says how long a list is.
    Count,
    /// These of its bits say which parts are present.
    Flags(u32),
    /// Each of these values selects a layout.
    Selector(fn() -> Vec<i64>),
}

impl Purpose {
    pub(crate) fn numbers<T: Typed>(values: &[T]) -> Vec<i64> {
        values.iter().filter_map(|value| value.view().as_integer()).collect()
    }
}

/// What the layout asks of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirement {
    /// Whether the file has it.
    pub is_present: bool,
    /// How many items it has, if it is a list that does not say so itself.
    pub len: Option<u64>,
    /// What it hands down to the records in it: a version, flags or a count.
    pub argument: u32,
}

impl Requirement {
    pub(crate) fn nothing(_: &[Value<'_>], argument: u32) -> Self {
        Self { is_present: true, len: None, argument }
    }

    pub(crate) fn given<T: Typed + Default>(earlier: &[Value<'_>], index: usize) -> T {
        earlier.get(index).and_then(|value| T::build(value).ok()).unwrap_or_default()
    }
}

/// A field, the name of one of its bits, and that bit.
pub(crate) type Bit = (&'static str, &'static str, u32);

/// What a record has that `named_bits!` does not list, since a type's own constant hides a trait's.
pub(crate) trait Unnamed {
    const NAMED_BITS: &'static [Bit] = &[];
}

impl<T> Unnamed for T {}

/// Makes constants of a field's known bits, and lists them for the record's schema.
macro_rules! named_bits {
    ($(impl $record:ident in $field:ident {
        $($(#[$doc:meta])* pub const $name:ident: $ty:ty = $bit:expr;)*
    })*) => {$(
        impl $record {
            $(#[doc = concat!("In `", stringify!($field), "`.")] $(#[$doc])* pub const $name: $ty = $bit;)*

            pub(crate) const NAMED_BITS: &'static [crate::tree::implement::Bit] =
                &[$((stringify!($field), stringify!($name), Self::$name as u32)),*];
        }
    )*};
}
pub(crate) use named_bits;
