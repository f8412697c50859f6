//! Reads a value of a known type from serde's stream, in one pass.
//!
//! Keys may come in any order, so those ahead of the one that names an object's type are set aside
//! as text, and read once the type is known.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{keys, leaf};
use crate::core::error::{Error, Result, error};
use crate::tree::tagged::{self, unknown_type};
use crate::tree::{Field, Record, Schema, Step, Type, Value};

pub(super) fn value(json: &str, ty: &Type, may_be_null: bool) -> Result<Value<'static>> {
    let mut reader = Reader::default();
    let read = whole(json, Seed { reader: &mut reader, ty, may_be_null, sink: None });
    reader.outcome(read)
}

/// Runs `seed` on `json`, which must hold nothing more.
pub(super) fn whole<'de, S: DeserializeSeed<'de>>(
    json: &'de str,
    seed: S,
) -> serde_json::Result<S::Value> {
    let mut stream = serde_json::Deserializer::from_str(json);
    let value = seed.deserialize(&mut stream)?;
    stream.end().map(|()| value)
}

/// Takes each item of a list as soon as it is read, so that the list is never held as values.
pub(super) type Sink<'s> = &'s mut dyn FnMut(&Value<'_>) -> Result<()>;

/// Members that were set aside.
pub(super) type Deferred<'de> = Vec<(Cow<'de, str>, &'de str)>;

#[derive(Default)]
pub(super) struct Reader {
    /// The parts read so far of the lists and records that are open.
    parts: Vec<Value<'static>>,
    /// Our own error, which serde's type cannot carry out.
    failure: Option<Error>,
}

impl Reader {
    pub(super) fn outcome<T>(self, read: serde_json::Result<T>) -> Result<T> {
        let syntax = |cause| error!(Json, "this is not valid JSON: {cause}").caused_by(cause);
        read.map_err(|cause| self.failure.unwrap_or_else(|| syntax(cause)))
    }

    #[cold]
    pub(super) fn fail<E: de::Error>(&mut self, error: Error) -> E {
        self.failure = Some(error);
        E::custom("")
    }

    /// Adds a step to the path of a failure on its way out.
    #[cold]
    fn within<E>(&mut self, step: impl Into<Step>, error: E) -> E {
        self.failure = self.failure.take().map(|failure| failure.within(step));
        error
    }

    /// Reads on to the member `key`, unless it has been set aside, and gives its text.
    pub(super) fn seek<'de, A: MapAccess<'de>>(
        &mut self,
        key: &'static str,
        map: &mut A,
        deferred: &mut Deferred<'de>,
    ) -> Result<&'de str, A::Error> {
        if let Some(index) = deferred.iter().position(|(name, _)| name == key) {
            return Ok(deferred.remove(index).1);
        }
        while let Some((Key(name), json)) = map.next_entry::<_, &RawValue>()? {
            if name == key {
                return Ok(json.get());
            }
            deferred.push((name, json.get()));
        }
        Err(self.fail(keys::missing(&[key], deferred.iter().map(|(name, _)| &**name))))
    }

    /// Reads the members that were set aside, and then the rest of the object.
    pub(super) fn record<'de, A: MapAccess<'de>>(
        &mut self,
        mut object: Object<'_>,
        deferred: Deferred<'de>,
        mut map: A,
    ) -> Result<Value<'static>, A::Error> {
        let (fields, start) = (object.schema.fields, self.parts.len());
        self.parts.resize_with(start + fields.len(), Value::default);
        let mut set = 0_u64;
        if let Some((index, type_name)) = object
            .schema
            .type_name
            .and_then(|name| Some((object.schema.position(tagged::TYPE.name)?, name)))
        {
            (self.parts[start + index], set) = (type_name.into(), 1 << index);
        }
        let (mut deferred, mut unknown, mut next) = (deferred.into_iter(), Vec::new(), 0);
        loop {
            let (name, json) = match deferred.next() {
                Some((name, json)) => (name, Some(json)),
                None => match map.next_key()? {
                    Some(Key(name)) => (name, None),
                    None => break,
                },
            };
            let is_next = fields.get(next).is_some_and(|field| field.name == name);
            let Some(index) = (if is_next { Some(next) } else { object.schema.position(&name) })
            else {
                if let Some(key) = object.envelope.iter().find(|&&key| key == name) {
                    return Err(self.fail(keys::repeated(key)));
                }
                if json.is_none() {
                    map.next_value::<IgnoredAny>()?;
                }
                unknown.push(name);
                continue;
            };
            let field = &fields[index];
            if set >> index & 1 == 1 {
                return Err(self.fail(keys::repeated(field.name)));
            }
            (set, next) = (set | 1 << index, index + 1);
            let (ty, may_be_null, sink) = (field.ty, field.is_optional(), object.sink_for(field));
            let seed = Seed { reader: self, ty, may_be_null, sink };
            let read = match json {
                Some(json) => whole(json, seed).map_err(de::Error::custom),
                None => map.next_value_seed(seed),
            };
            self.parts[start + index] = read.map_err(|error| self.within(field.name, error))?;
        }
        if !unknown.is_empty() {
            let unset = fields.iter().enumerate().filter(|(index, _)| set >> index & 1 == 0);
            let known = object.envelope.iter().copied().chain(fields.iter().map(Field::name));
            return Err(self.fail(keys::unknown(&unknown, unset.map(|(_, it)| it), known)));
        }
        Ok(Record::new(object.schema, self.parts.drain(start..)).into())
    }
}

/// What is known of an object before its fields are read.
pub(super) struct Object<'s> {
    pub(super) schema: &'static Schema,
    /// Keys that are no fields, and have been read.
    pub(super) envelope: &'static [&'static str],
    /// The list that is handed over an item at a time, and is left empty.
    pub(super) streamed: Option<(&'static str, Sink<'s>)>,
}

impl<'s> Object<'s> {
    fn of(schema: &'static Schema) -> Self {
        Self { schema, envelope: &[], streamed: None }
    }

    fn sink_for(&mut self, field: &Field) -> Option<Sink<'s>> {
        self.streamed.take_if(|(name, _)| *name == field.name).map(|(_, sink)| sink)
    }
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Seed<'r, 's> {
    reader: &'r mut Reader,
    ty: &'r Type,
    may_be_null: bool,
    sink: Option<Sink<'s>>,
}

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = Value<'static>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, stream: D) -> Result<Self::Value, D::Error> {
        if matches!(self.ty, Type::List { .. } | Type::Record(_) | Type::Union(_)) {
            return stream.deserialize_any(self);
        }
        let json = <&RawValue>::deserialize(stream)?.get();
        leaf::read(json, self.ty, self.may_be_null).map_err(|error| self.reader.fail(error))
    }
}

impl Seed<'_, '_> {
    fn found<T, E: de::Error>(self, what: impl fmt::Display) -> Result<T, E> {
        Err(self.reader.fail(self.ty.mismatch(leaf::found(&what.to_string()))))
    }
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = Value<'static>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self::Value, A::Error> {
        let Some(ty) = self.ty.item() else { return self.found('[') };
        let (start, reader) = (self.reader.parts.len(), &mut *self.reader);
        for index in 0.. {
            // Only the spellings of a list's items can be left out, and building tells those apart.
            let seed = Seed { reader, ty, may_be_null: self.may_be_null, sink: None };
            let read = list.next_element_seed(seed);
            let Some(item) = read.map_err(|error| reader.within(index, error))? else { break };
            match &mut self.sink {
                Some(sink) => sink(&item).map_err(|error| reader.fail(error.within(index)))?,
                None => reader.parts.push(item),
            }
        }
        Ok(reader.parts.drain(start..).collect())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut deferred = Vec::new();
        let schema = match *self.ty {
            Type::Record(schema) => schema,
            Type::Union(schemas) => {
                let json = self.reader.seek(tagged::TYPE.name, &mut map, &mut deferred)?;
                let named = named(schemas(), json).map_err(|it| it.within(tagged::TYPE.name));
                named.map_err(|error| self.reader.fail(error))?
            }
            _ => return self.found('{'),
        };
        self.reader.record(Object::of(schema), deferred, map)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        if self.may_be_null { Ok(Value::Absent) } else { self.found("null") }
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
        self.found(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        self.found(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
        self.found(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        self.found(format_args!("{value:?}"))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        self.found(format_args!("{value:?}"))
    }
}

fn named(schemas: &'static [Schema], json: &str) -> Result<&'static Schema> {
    let name = leaf::string(json).ok_or_else(|| Type::Text.mismatch(leaf::found(json)))?;
    let names = schemas.iter().filter_map(Schema::type_name);
    let found = schemas.iter().find(|schema| schema.type_name == Some(&name));
    found.ok_or_else(|| unknown_type(names, leaf::found(json)))
}
