//! From the plain form to the tree. A user may have put anything anywhere.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};
use worldcodec::tree::{Field, FromTree, Record, Reference, Schema, Type, Value};
use worldcodec::{Name, Text};

use super::number::{Number, narrowed};
use crate::failure::{Failure, Outcome};
use crate::schemas::Schemas;

type Made = Outcome<Value<'static>>;

impl Schemas {
    /// A value of the codec's own, from what is to stand at `name`.
    pub fn build<T: FromTree>(self, plain: &Bound<'_, PyAny>, name: &'static str) -> Outcome<T> {
        let value = self.read(plain, T::tree_type()).map_err(|it| it.under(&[name.into()]))?;
        Ok(T::from_tree(&value)?)
    }

    pub fn read(self, plain: &Bound<'_, PyAny>, ty: &Type) -> Made {
        let made = match *ty {
            Type::Name if plain.is_none() => Some(Name::NONE.into()),
            Type::Reference { .. } if plain.is_none() => Some(Reference::None.into()),
            Type::Bool => plain.extract().ok().map(Value::Bool),
            Type::Integer { min, max, .. } => {
                plain.extract().ok().filter(|it| (min..=max).contains(it)).map(Value::Integer)
            }
            Type::Id => plain.extract().ok().map(Value::Integer),
            Type::Float => plain.extract().ok().and_then(narrowed).map(Value::Float),
            Type::Enum(names) => {
                let number = plain.extract().ok().or_else(|| names.number_of(text(plain)?));
                number.map(|number| Value::Enum(number, names))
            }
            Type::Text => text(plain).map(|text| Value::Text(text.into())),
            Type::Name => name(plain).map(Value::from),
            Type::Reference { markers, .. } => reference(plain, markers).map(Value::from),
            Type::List { item, len, .. } => return self.list(plain, ty, item, len),
            Type::Record(schema) => return self.record(plain, std::slice::from_ref(schema), ty),
            Type::Union(schemas) => return self.record(plain, schemas(), ty),
            _ => None,
        };
        made.ok_or_else(|| self.misfit(plain, ty))
    }

    /// For a record that stands in no file, and so has to say what it is.
    pub fn any_record(self, plain: &Bound<'_, PyTuple>) -> Made {
        let schema = self.schema_of(plain).ok_or_else(|| Failure::invalid("this is no record"))?;
        self.read(plain, &Type::Record(schema))
    }

    fn schema_of(self, plain: &Bound<'_, PyAny>) -> Option<&'static Schema> {
        let position: usize = plain.cast::<PyTuple>().ok()?.get_item(0).ok()?.extract().ok()?;
        self.all.get(position).copied()
    }

    fn list(self, plain: &Bound<'_, PyAny>, ty: &Type, item: &Type, len: Option<usize>) -> Made {
        let items: Vec<_> = match (plain.cast::<PyList>(), plain.cast::<PyBytes>()) {
            (Ok(items), _) => {
                let read = |(index, it): (usize, _)| {
                    self.read(&it, item).map_err(|it| it.under(&[index.into()]))
                };
                items.iter().enumerate().map(read).collect::<Outcome<_>>()?
            }
            (_, Ok(bytes)) if self.is_packed(ty) => {
                let bytes = &mut bytes.as_bytes();
                std::iter::from_fn(|| (!bytes.is_empty()).then(|| unpack(bytes, item))?).collect()
            }
            _ => return Err(self.misfit(plain, ty)),
        };
        match len.filter(|&len| len != items.len()) {
            Some(len) => Err(Failure::Misfit(
                Vec::new(),
                format!("expected {len} items, found {}", items.len()),
            )),
            None => Ok(items.into_iter().collect()),
        }
    }

    fn record(self, plain: &Bound<'_, PyAny>, allowed: &'static [Schema], ty: &Type) -> Made {
        let is_allowed = |schema: &&Schema| allowed.iter().any(|it| std::ptr::eq(it, *schema));
        let schema =
            self.schema_of(plain).filter(is_allowed).ok_or_else(|| self.misfit(plain, ty))?;
        let (layout, mut parts) = (plain.get_item(1)?, plain.try_iter()?.skip(2));
        let values = schema.fields().iter().map(|field| {
            let part = if field.is_spelling() {
                layout.clone()
            } else {
                parts.next().ok_or_else(|| self.misfit(plain, ty))??
            };
            match part.is_none() && field.may_be_absent() {
                true => Ok(Value::Absent),
                false if is_present_but_none(field, &part) => {
                    self.read(&part.py().None().into_bound(part.py()), field.ty())
                }
                false if field.is_spelling() => {
                    Ok(field.ty().read_json(&part.extract::<String>()?)?)
                }
                false => {
                    self.read(&part, field.ty()).map_err(|it| it.under(&[field.name().into()]))
                }
            }
        });
        Ok(Record::new(schema, values.collect::<Outcome<Vec<_>>>()?).into())
    }

    fn misfit(self, plain: &Bound<'_, PyAny>, ty: &Type) -> Failure {
        let wanted = match *ty {
            Type::Bool => "True or False".into(),
            Type::Integer { min, max, .. } => format!("a whole number from {min} to {max}"),
            Type::Float => "a number that fits a 32-bit float".into(),
            Type::Enum(names) => format!("a {} or a number", names.name()),
            Type::Text => "text with no character over U+00FF".into(),
            Type::Name => "None, or text with no character over U+00FF".into(),
            Type::Id => "an id".into(),
            Type::Reference { .. } => {
                "None, a name, or a fragment that is in the file or its id".into()
            }
            Type::List { .. } => "a list".into(),
            Type::Record(schema) => format!("a {}", schema.name()),
            _ => "a record of one of this list's types".into(),
        };
        let found = match self.schema_of(plain) {
            Some(schema) => format!("a {}", schema.name()),
            None => format!("{:.60}", format!("{plain:?}")),
        };
        Failure::Misfit(Vec::new(), format!("expected {wanted}, found {found}"))
    }
}

fn is_present_but_none(field: &Field, plain: &Bound<'_, PyAny>) -> bool {
    field.may_be_absent()
        && matches!(field.ty(), Type::Name | Type::Reference { .. })
        && plain.extract::<i64>().is_ok_and(|it| it == 0)
}

fn text(plain: &Bound<'_, PyAny>) -> Option<Vec<u8>> {
    Some(Text::from_latin1(&plain.extract::<String>().ok()?).ok()?.as_bytes().into())
}

fn name(plain: &Bound<'_, PyAny>) -> Option<Name> {
    text(plain)
        .map(|text| text.as_slice().into())
        .or_else(|| plain.extract().ok().map(Name::unresolved))
}

fn reference(plain: &Bound<'_, PyAny>, markers: &[&'static str]) -> Option<Reference<'static>> {
    let by_name = |name| Reference::Name(Cow::Owned(name));
    let Ok((kind, which)) = plain.extract::<(String, Bound<'_, PyAny>)>() else {
        return plain
            .extract()
            .ok()
            .map(Reference::Id)
            .or_else(|| Some(by_name(text(plain)?.as_slice().into())));
    };
    match kind.as_str() {
        "dangling" => which.extract().ok().map(Reference::Dangling),
        "unresolved" => which.extract().ok().map(|offset| by_name(Name::unresolved(offset))),
        _ => {
            let which: String = which.extract().ok()?;
            markers.iter().find(|&&marker| marker == which).map(|marker| Reference::Marker(marker))
        }
    }
}

fn unpack(bytes: &mut &[u8], ty: &Type) -> Option<Value<'static>> {
    match *ty {
        Type::List { item, len, .. } => (0..len?).map(|_| unpack(bytes, item)).collect(),
        Type::Record(schema) => {
            let values = schema.fields().iter().map(|field| match field.is_spelling() {
                true => Some(Value::Absent),
                false => unpack(bytes, field.ty()),
            });
            Some(Record::new(schema, values.collect::<Option<Vec<_>>>()?).into())
        }
        _ => Number::of(ty)?.take(bytes),
    }
}
