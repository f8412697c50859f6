//! The address of a value.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use super::{Schema, Step, Type, Value};
use crate::core::error::{Error, Result, error};
use crate::core::near::is_near;

/// The steps from a value to one of its parts. It prints as `tiles[3].outer[0][16]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(Vec<Step>);

impl Path {
    /// This path, one step further.
    #[must_use]
    pub fn join(&self, step: impl Into<Step>) -> Self {
        self.iter().copied().chain([step.into()]).collect()
    }
}

impl Deref for Path {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl From<&[Step]> for Path {
    fn from(steps: &[Step]) -> Self {
        Self(steps.to_vec())
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::core::path::Path(self).fmt(f)
    }
}

/// A [`Path`], its steps, or its text.
pub trait Locate {
    /// The steps that it stands for, starting at `root`.
    ///
    /// # Errors
    ///
    /// If text names a field that is not there. The last index may lie past its list's end.
    fn steps(&self, root: &Value<'_>) -> Result<Cow<'_, [Step]>>;
}

impl Locate for [Step] {
    fn steps(&self, _: &Value<'_>) -> Result<Cow<'_, [Step]>> {
        Ok(self.into())
    }
}

impl Locate for Path {
    fn steps(&self, root: &Value<'_>) -> Result<Cow<'_, [Step]>> {
        self.0.steps(root)
    }
}

impl Locate for String {
    fn steps(&self, root: &Value<'_>) -> Result<Cow<'_, [Step]>> {
        self.as_str().steps(root)
    }
}

impl Locate for str {
    fn steps(&self, root: &Value<'_>) -> Result<Cow<'_, [Step]>> {
        let (mut steps, mut place) = (Vec::new(), Place::root(root));
        let mut words = self.split(['.', '[', ']']).filter(|word| !word.is_empty()).peekable();
        while let Some(word) = words.next() {
            let step = match (word.parse(), place.schema()) {
                (Ok(index), _) => Step::Index(index),
                (_, schema) => match schema.and_then(|schema| schema.field(word)) {
                    Some(field) => field.name.into(),
                    None => return Err(no_such_field(word, schema).under(&steps)),
                },
            };
            if words.peek().is_some() {
                place = place.step(step).map_err(|error| error.under(&steps))?;
            }
            steps.push(step);
        }
        Ok(steps.into())
    }
}

fn no_such_field(name: &str, schema: Option<&Schema>) -> Error {
    let mut fields = schema.into_iter().flat_map(|schema| schema.fields);
    match fields.find(|field| is_near(name, field.name)) {
        Some(near) => error!(NotFound, "there is no such field; did you mean {:?}?", near.name),
        None => error!(NotFound, "there is no such field"),
    }
    .within_text(name)
}

/// A value with the type that belongs there, which still tells its fields when it is absent.
pub(super) struct Place<'a> {
    pub(super) value: Value<'a>,
    pub(super) ty: Type,
}

impl<'a> Place<'a> {
    pub(super) fn root(value: &Value<'a>) -> Self {
        let ty = value.as_record().map_or(Type::Nothing, |record| Type::Record(record.schema()));
        Self { value: value.clone(), ty }
    }

    pub(super) fn schema(&self) -> Option<&'static Schema> {
        match (&self.value, self.ty) {
            (Value::Record(record), _) => Some(record.schema()),
            (_, Type::Record(schema)) => Some(schema),
            _ => None,
        }
    }

    pub(super) fn step(&self, step: Step) -> Result<Self> {
        match step {
            Step::Field(name) => {
                let field = self.schema().and_then(|schema| schema.field(name));
                let field = field.ok_or_else(|| no_such_field(name, self.schema()))?;
                let value = self.value.as_record().map(|record| record.get(name)).into();
                Ok(Self { value, ty: *field.ty })
            }
            Step::Index(index) => {
                let value = self.value.as_list().and_then(|list| list.get(index));
                let value = value.ok_or_else(|| no_such_item(index))?;
                Ok(Self { value, ty: self.ty.item().copied().unwrap_or(Type::Nothing) })
            }
        }
    }

    fn follow(self, steps: &[Step]) -> Result<Self> {
        steps.iter().enumerate().try_fold(self, |place, (depth, &step)| {
            place.step(step).map_err(|error| error.under(&steps[..depth]))
        })
    }
}

pub(super) fn no_such_item(index: usize) -> Error {
    error!(NotFound, "there is no such item").within(index)
}

impl<'a> Value<'a> {
    /// The part at `path`. An optional field that is not there is [`Absent`](Self::Absent).
    ///
    /// # Errors
    ///
    /// [`NotFound`](crate::ErrorKind::NotFound) if there is no such field or item.
    pub fn get(&self, path: &(impl Locate + ?Sized)) -> Result<Self> {
        Ok(Place::root(self).follow(&path.steps(self)?)?.value)
    }

    /// The type that belongs at `path`, whose last index may lie past its list's end.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get).
    pub fn type_at(&self, path: &(impl Locate + ?Sized)) -> Result<Type> {
        match &*path.steps(self)? {
            steps @ [list @ .., Step::Index(_)] => {
                match Place::root(self).follow(list)?.ty.item() {
                    Some(item) => Ok(*item),
                    None => Err(error!(NotFound, "this is not an item of a list").under(steps)),
                }
            }
            steps => Ok(Place::root(self).follow(steps)?.ty),
        }
    }
}
