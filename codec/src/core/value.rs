//! Reflection: visiting the fields of any record without knowing its type.

use std::any::Any;

#[cfg(feature = "json")]
use super::json::JsonValue;
use super::path::Step;
use super::text::Text;

#[cfg(not(feature = "json"))]
pub(crate) trait JsonValue {}
#[cfg(not(feature = "json"))]
impl<T> JsonValue for T {}

/// Anything that can be a field.
pub(crate) trait Value: Walk + JsonValue {}

impl<T: Walk + JsonValue> Value for T {}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    /// Whether the JSON form leaves the field out when it is absent or empty.
    #[cfg_attr(not(feature = "json"), allow(dead_code))]
    pub(crate) optional: bool,
}

impl Key {
    pub(crate) const fn required(name: &'static str) -> Self {
        Self { name, optional: false }
    }
}

/// A value made of named fields. Derived fields show what would be written, not what is stored.
pub(crate) trait Record {
    fn is_plain(&self) -> bool {
        false
    }

    fn fields(&self, visit: &mut dyn FnMut(Key, &dyn Value));

    fn fields_mut(&mut self, visit: &mut dyn FnMut(Key, &mut dyn Value));
}

/// What validation looks at, wherever it stands.
pub(crate) enum Leaf<'a> {
    Float(f32),
    Text(&'a Text),
    /// An enumeration's value that has no name.
    Unlisted {
        enumeration: &'static str,
        value: i64,
    },
    /// A type that only one format knows.
    Other(&'a dyn Any),
}

pub(crate) struct Walker<'a> {
    path: Vec<Step>,
    /// Off, lists of plain values are skipped: they are most of a file and hold no references.
    enters_plain_lists: bool,
    visit: &'a mut dyn FnMut(&[Step], Leaf<'_>),
}

impl<'a> Walker<'a> {
    pub(crate) fn everything(visit: &'a mut dyn FnMut(&[Step], Leaf<'_>)) -> Self {
        Self { path: Vec::new(), enters_plain_lists: true, visit }
    }

    pub(crate) fn references(visit: &'a mut dyn FnMut(&[Step], Leaf<'_>)) -> Self {
        Self { enters_plain_lists: false, ..Self::everything(visit) }
    }

    pub(crate) fn leaf(&mut self, leaf: Leaf<'_>) {
        (self.visit)(&self.path, leaf);
    }

    /// Walks `value`, which stands `steps` below the current place.
    pub(crate) fn descend(&mut self, steps: &[Step], value: &(impl Walk + ?Sized)) {
        self.path.extend_from_slice(steps);
        value.walk(self);
        self.path.truncate(self.path.len() - steps.len());
    }
}

pub(crate) trait Walk {
    fn holds_only_numbers(&self) -> bool {
        false
    }

    fn walk(&self, _walker: &mut Walker<'_>) {}

    /// Visits the leaves that only one format knows, to change them.
    fn walk_mut(&mut self, _visit: &mut dyn FnMut(&mut dyn Any)) {}

    fn forget_spelling(&mut self) {}
}

impl<T: Record> Walk for T {
    fn holds_only_numbers(&self) -> bool {
        self.is_plain()
    }

    fn walk(&self, walker: &mut Walker<'_>) {
        self.fields(&mut |key, value| {
            if walker.enters_plain_lists || !value.holds_only_numbers() {
                walker.descend(&[key.name.into()], value);
            }
        });
    }

    fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Any)) {
        self.fields_mut(&mut |_, value| value.walk_mut(visit));
    }

    fn forget_spelling(&mut self) {
        self.fields_mut(&mut |_, value| value.forget_spelling());
    }
}

macro_rules! walk_integers {
    ($($integer:ty),*) => {$(
        impl Walk for $integer {
            fn holds_only_numbers(&self) -> bool {
                true
            }
        }
    )*};
}
walk_integers!(u8, i8, u16, i16, u32, i32, bool);

impl Walk for f32 {
    fn holds_only_numbers(&self) -> bool {
        true
    }

    fn walk(&self, walker: &mut Walker<'_>) {
        walker.leaf(Leaf::Float(*self));
    }
}

macro_rules! walk_containers {
    ($([$($generics:tt)*] $container:ty, indexed: $indexed:literal;)*) => {$(
        impl<T: Walk, $($generics)*> Walk for $container {
            fn holds_only_numbers(&self) -> bool {
                self.as_slice().first().is_none_or(T::holds_only_numbers)
            }

            fn walk(&self, walker: &mut Walker<'_>) {
                for (index, item) in self.iter().enumerate() {
                    walker.descend(&[index.into()][..usize::from($indexed)], item);
                }
            }

            fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Any)) {
                self.iter_mut().for_each(|item| item.walk_mut(visit));
            }

            fn forget_spelling(&mut self) {
                self.iter_mut().for_each(T::forget_spelling);
            }
        }
    )*};
}
walk_containers! {
    [] Vec<T>, indexed: true;
    [const N: usize] [T; N], indexed: true;
    [] Option<T>, indexed: false;
}
