//! What a type supplies in order to be viewed, built and changed. `#[record]` implements it.
//!
//! The traits are `pub` only to seal the public ones; nothing outside the crate can name them.

use super::{Field, Record, Schema, Step, Type, Value};
use crate::core::error::{Result, error};

pub trait Node {
    fn view(&self) -> Value<'_>;

    /// How it is spelt, if not canonically. This stands under its record's `layout`.
    fn spelling(&self) -> Value<'_> {
        Value::Absent
    }

    /// Takes back what [`spelling`](Self::spelling) gave. It must never change the meaning.
    fn respell(&mut self, _spelling: &Value<'_>) -> Result<()> {
        Ok(())
    }

    fn forget_spelling(&mut self) {}

    /// A part on the way along `steps` that can be changed in place, with the steps that remain.
    /// Without one, a change builds the whole of this anew.
    fn part_mut<'s>(&mut self, _steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        None
    }
}

pub trait Typed: Node + Sized {
    const TYPE: &'static Type;
    /// The type of its spelling.
    const SPELLING: &'static Type = &Type::Nothing;

    fn build(value: &Value<'_>) -> Result<Self>;
}

/// Any [`Typed`], behind a pointer.
pub trait Part {
    fn set(&mut self, steps: &[Step], value: &Value<'_>) -> Result<()>;
}

pub(crate) trait Items {
    fn count(&self) -> usize;

    /// `index` is below the count.
    fn item(&self, index: usize) -> Value<'_>;

    /// All the items in one call, if they are a few whole numbers, as a vertex or a triangle is.
    #[cfg(feature = "json")]
    fn as_row<'r>(&self, _row: &'r mut Row) -> Option<&'r [i64]> {
        None
    }
}

#[cfg(feature = "json")]
pub(crate) type Row = [i64; 4];

pub(crate) trait Fields {
    fn schema(&self) -> &'static Schema;

    /// `index` is that of one of the schema's fields.
    fn field(&self, index: usize) -> Value<'_>;
}

/// A format's root. Most of a file is one list, which JSON can then hand over an item at a time.
pub(crate) trait Root: Typed {
    #[cfg_attr(not(feature = "json"), expect(dead_code, reason = "only JSON reads it"))]
    const SCHEMA: &'static Schema;
    /// The name of that list.
    const ITEMS: &'static str;
    type Item;

    fn build_item(value: &Value<'_>) -> Result<Self::Item>;

    /// Builds it from the list's items, and from the other fields.
    fn assemble(fields: &mut Builder<'_, '_>, items: Vec<Self::Item>) -> Result<Self>;

    fn build_whole(value: &Value<'_>) -> Result<Self> {
        let fields = &mut Builder::of(value)?;
        let items = fields.required_with(Self::ITEMS, |list| build_each(list, Self::build_item))?;
        Self::assemble(fields, items)
    }
}

#[inline]
pub(crate) fn build_each<T>(
    value: &Value<'_>,
    mut build: impl FnMut(&Value<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let list = value.as_list().ok_or_else(|| value.is_not(&Type::list_of(&Type::Nothing)))?;
    let mut items = Vec::with_capacity(list.len());
    for index in 0..list.len() {
        items.push(list.with_item(index, &mut build).map_err(|error| error.within(index))?);
    }
    Ok(items)
}

impl Value<'_> {
    #[cold]
    pub(crate) fn is_not(&self, ty: &Type) -> crate::Error {
        ty.mismatch(self.in_words())
    }
}

/// A record's `layout`: absent, unless one of its fields is spelt oddly.
#[inline]
pub(crate) fn odd_spellings<'a, const N: usize>(
    schema: &'static Schema,
    spellings: [Value<'a>; N],
) -> Value<'a> {
    if spellings.iter().all(Value::is_absent) {
        return Value::Absent;
    }
    Record::new(schema, spellings).into()
}

/// Takes a record's fields by name, so that it need not be of the very schema that is built.
pub(crate) struct Builder<'r, 'a> {
    record: &'r Record<'a>,
    fields: &'static [Field],
    /// Fields are mostly asked for in their order.
    next: usize,
}

impl<'r, 'a> Builder<'r, 'a> {
    #[inline]
    pub(crate) fn of(value: &'r Value<'a>) -> Result<Self> {
        static ANY: Schema = Schema::new("", &[]);
        let record = value.as_record().ok_or_else(|| value.is_not(&Type::Record(&ANY)))?;
        Ok(Self { record, fields: record.schema().fields, next: 0 })
    }

    /// Reads a field, unless it is absent.
    #[inline]
    pub(crate) fn optional_with<T>(
        &mut self,
        name: &'static str,
        build: impl FnOnce(&Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        let is_next = self.fields.get(self.next).is_some_and(|field| field.name == name);
        let found = if is_next { Some(self.next) } else { self.record.schema().position(name) };
        let Some(index) = found else { return Ok(None) };
        self.next = index + 1;
        self.record.with_field(index, |value| match value {
            Value::Absent => Ok(None),
            _ => build(value).map(Some).map_err(|error| error.within(name)),
        })
    }

    #[inline]
    pub(crate) fn required_with<T>(
        &mut self,
        name: &'static str,
        build: impl FnOnce(&Value<'a>) -> Result<T>,
    ) -> Result<T> {
        self.optional_with(name, build)?.ok_or_else(|| {
            let is_unset = |it: &&Field| !it.is_optional() && self.record.get(it.name).is_absent();
            missing_keys(name, self.fields.iter().filter(is_unset).map(Field::name))
        })
    }

    #[inline]
    pub(crate) fn required<T: Typed>(&mut self, name: &'static str) -> Result<T> {
        self.required_with(name, T::build)
    }

    #[inline]
    pub(crate) fn or_default<T: Typed + Default>(&mut self, name: &'static str) -> Result<T> {
        Ok(self.optional_with(name, T::build)?.unwrap_or_default())
    }

    /// Hands `respell` the fields of `layout`, if there is one.
    #[inline]
    pub(crate) fn layout(
        &mut self,
        respell: impl FnOnce(&mut Builder<'_, 'a>) -> Result<()>,
    ) -> Result<()> {
        self.optional_with(Field::LAYOUT, |layout| respell(&mut Builder::of(layout)?)).map(drop)
    }

    /// In a `layout`: gives `node` the spelling that stands under `name`.
    pub(crate) fn respell(&mut self, name: &'static str, node: &mut impl Node) -> Result<()> {
        self.optional_with(name, |spelling| node.respell(spelling)).map(drop)
    }
}

/// `all` are those that the record lacks.
#[cold]
pub(crate) fn missing_keys<'k>(
    name: &'static str,
    all: impl IntoIterator<Item = &'k str>,
) -> crate::Error {
    and_so_are(error!(InvalidArgument, "this key is missing").within(name), name, all)
}

/// Adds to an error about the missing key `name` the others of `all`.
pub(crate) fn and_so_are<'k>(
    error: crate::Error,
    name: &str,
    all: impl IntoIterator<Item = &'k str>,
) -> crate::Error {
    match &Vec::from_iter(all.into_iter().filter(|&it| it != name))[..] {
        [] => error,
        [other] => error.adding(format!("so is {other}")),
        others => error.adding(format!("so are {}", others.join(", "))),
    }
}
