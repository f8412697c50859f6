//! What `#[record]` offers the conformance crate: random values, and each record's table.

use super::text::Text;

/// Makes the choices for a generated value. Whatever it picks, the value has an encoding.
pub trait Dice {
    /// The length of a list: at most 16.
    fn count(&mut self) -> u32;
    /// A `record`'s flag word, of which the bits in `gates` select fields.
    fn flags(&mut self, record: &'static str, gates: u32) -> u32;
    /// An index into `variants`, the values of `field` that select a layout.
    fn variant(&mut self, field: &'static str, variants: &[&'static str]) -> usize;
    /// An index into an enumeration's `len` named values, or `None` for any number.
    fn listed(&mut self, len: usize) -> Option<usize>;
    /// Any bits; the caller keeps as many as it needs.
    fn bits(&mut self) -> u32;
    /// Any float.
    fn float(&mut self) -> f32;
    /// A short string without NUL.
    fn text(&mut self) -> Vec<u8>;
    /// A name, or none.
    fn name(&mut self) -> Option<Vec<u8>>;
    /// The id of a record that has one of the given types, or none.
    fn target(&mut self, types: &'static [u32]) -> Option<u32>;
}

/// A type of which random values can be made.
pub trait Generate: Sized {
    /// Makes a value. `arg` is what the enclosing record hands down, such as a version.
    fn generate(dice: &mut dyn Dice, arg: u32) -> Self;

    /// Adds the tables of this type and of all that it holds, unless they are there already.
    fn describe(_shapes: &mut Vec<Shape>) {}
}

/// A record's or enumeration's declaration.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The Rust name.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// The fields in file order, or the named values.
    pub rows: &'static [Row],
}

/// One field or named value. What does not apply is empty.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The name in Rust and in JSON.
    pub name: &'static str,
    /// The Rust type. A named value has none.
    pub ty: &'static str,
    /// How many items a list has.
    pub len: &'static str,
    /// When the field is present.
    pub when: &'static str,
    /// Whether the struct and the JSON form have the field.
    pub stored: bool,
    /// The doc comment, or a named value's number.
    pub doc: &'static str,
}

impl Row {
    pub(crate) const fn constant(name: &'static str, value: &'static str) -> Self {
        Self { name, ty: "", len: "", when: "", stored: true, doc: value }
    }
}

macro_rules! generate_integers {
    ($($integer:ty),*) => {$(
        impl Generate for $integer {
            fn generate(dice: &mut dyn Dice, _: u32) -> Self {
                dice.bits() as Self
            }
        }
    )*};
}
generate_integers!(u8, i8, u16, i16, u32, i32);

impl Generate for f32 {
    fn generate(dice: &mut dyn Dice, _: u32) -> Self {
        dice.float()
    }
}

impl Generate for Text {
    fn generate(dice: &mut dyn Dice, _: u32) -> Self {
        dice.text().as_slice().into()
    }
}

impl<T: Generate, const N: usize> Generate for [T; N] {
    fn generate(dice: &mut dyn Dice, arg: u32) -> Self {
        std::array::from_fn(|_| T::generate(dice, arg))
    }
}

impl<T: Generate> Generate for Vec<T> {
    fn generate(dice: &mut dyn Dice, arg: u32) -> Self {
        (0..dice.count()).map(|_| T::generate(dice, arg)).collect()
    }

    fn describe(shapes: &mut Vec<Shape>) {
        T::describe(shapes);
    }
}
