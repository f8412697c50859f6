//! Reads another implementation's JSON form into the tree. It may leave keys out, and spell values
//! as its language finds natural.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};
use worldcodec::tree::{List, Record, Reference, Schema, Type, Value};

use crate::census::records::name_of;
use crate::oracle::text::excerpt;

/// Keys of the root that only repeat the request.
const PREAMBLE: [&str; 3] = ["format", "schema", "expansion"];

/// How much of the files that it read rightly `decode` gave.
#[derive(Default)]
pub(super) struct Coverage {
    pub given: u64,
    pub total: u64,
    pub left_out: BTreeSet<String>,
}

impl Coverage {
    /// That of an answer which has all of `ours`.
    pub fn whole(ours: &Value<'_>) -> Self {
        let mut total = 0;
        each_field(ours, |_, _| total += 1);
        Self { given: total, total, left_out: BTreeSet::new() }
    }
}

/// Visits each field that says something, by its record's name and its own.
fn each_field(root: &Value<'_>, mut visit: impl FnMut(&'static str, &'static str)) {
    let mut visit = |record: &Record<'_>| {
        let fields = record.meaning().filter(|(_, value)| says_something(value));
        let names = fields.map(|(field, _)| field.name()).filter(|it| !PREAMBLE.contains(it));
        names.for_each(|field| visit(name_of(record.schema()), field));
    };
    root.as_record().into_iter().for_each(&mut visit);
    root.walk_records(|_, record| visit(record));
}

/// What an implementation says that a file holds.
#[derive(Default)]
pub(super) struct Reading {
    pub tree: Value<'static>,
    /// The fields that were given, by their record's name and their own.
    given: BTreeSet<(&'static str, &'static str)>,
    /// The keys that the form does not have, each with its record's name.
    pub made_up: BTreeSet<String>,
}

impl Reading {
    pub fn of(ty: &Type, answer: &Json, ours: &Value<'_>) -> Self {
        let mut reading = Self::default();
        reading.tree = reading.lift(ty, answer, ours);
        reading
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    pub fn coverage(&self, ours: &Value<'_>) -> Coverage {
        let mut coverage = Coverage::default();
        each_field(ours, |record, field| {
            coverage.total += 1;
            match self.given.contains(&(record, field)) {
                true => coverage.given += 1,
                false => _ = coverage.left_out.insert(format!("{record}.{field}")),
            }
        });
        coverage
    }

    /// `ours` is what we have in the same place, from which a type or a key that was left out is
    /// taken. What fits no type becomes text, and so equals nothing that it should not.
    fn lift(&mut self, ty: &Type, json: &Json, ours: &Value<'_>) -> Value<'static> {
        let misfit = || {
            Value::Text(format!("the JSON {}", excerpt(&json.to_string(), 60)).into_bytes().into())
        };
        let whole =
            || json.as_i64().or(json.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i64));
        match (*ty, json) {
            (Type::Record(schema), Json::Object(members)) => self.record(schema, members, ours),
            (Type::Union(schemas), Json::Object(members)) => {
                let schema = match members.get("type").filter(|name| !name.is_null()) {
                    Some(name) => {
                        schemas().iter().find(|schema| schema.type_name() == name.as_str())
                    }
                    None => ours.as_record().map(Record::schema),
                };
                schema.map_or_else(misfit, |schema| self.record(schema, members, ours))
            }
            (Type::List { item, .. }, Json::Array(items)) => {
                let ours = ours.as_list().filter(|_| !item.is_numeric());
                let mut lifted = |(index, json)| {
                    self.lift(
                        item,
                        json,
                        &ours.and_then(|list| counterpart(list, index, json)).unwrap_or_default(),
                    )
                };
                items.iter().enumerate().map(&mut lifted).collect()
            }
            // Through the digits, since rounding first to 64 bits and then to 32 can miss by one.
            (Type::Float, Json::Number(number)) => {
                number.to_string().parse().map_or_else(|_| misfit(), Value::Float)
            }
            (Type::Bool, Json::Number(number)) => (number.as_f64() != Some(0.0)).into(),
            (Type::Integer { .. } | Type::Id, Json::Number(_)) => {
                whole().map_or_else(misfit, Value::Integer)
            }
            (Type::Enum(names), Json::Number(_)) => {
                // Whether a label has a sign means nothing.
                let is_signed = matches!(names.number_type(), Type::Integer { min: ..0, .. });
                let number =
                    whole().map(|number| match (u32::try_from(number), i32::try_from(number)) {
                        (Ok(bits), _) if is_signed => bits.cast_signed().into(),
                        (_, Ok(bits)) if !is_signed => bits.cast_unsigned().into(),
                        _ => number,
                    });
                number.map_or_else(misfit, |number| Value::Enum(number, names))
            }
            (Type::Reference { .. }, Json::Number(_)) => {
                whole().and_then(|id| ty.read_json(&id.to_string()).ok()).unwrap_or_else(misfit)
            }
            _ => ty
                .read_json(&json.to_string())
                .ok()
                .filter(|it| !it.is_absent())
                .unwrap_or_else(misfit),
        }
    }

    fn record(
        &mut self,
        schema: &'static Schema,
        members: &Map<String, Json>,
        ours: &Value<'_>,
    ) -> Value<'static> {
        let is_said = |json: &&Json| !json.is_null();
        let is_known =
            |key: &str| schema.field(key).is_some() || key == "layout" || PREAMBLE.contains(&key);
        for (key, json) in members.iter().filter(|(key, json)| is_said(json) && !is_known(key)) {
            if json.as_array().is_none_or(|items| !items.is_empty()) {
                self.made_up.insert(format!("{}.{}", name_of(schema), excerpt(key, 60)));
            }
        }
        let ours = ours.as_record().filter(|ours| std::ptr::eq(ours.schema(), schema));
        let values = schema.fields().iter().map(|field| {
            let (name, ours) =
                (field.name(), ours.map(|ours| ours.get(field.name())).unwrap_or_default());
            let is_empty =
                |json: &Json| json.is_null() || json.as_array().is_some_and(Vec::is_empty);
            let is_nothing = |json: &Json| {
                ours.is_absent() && is_empty(json) || name == "type" && json.is_null()
            };
            match members.get(name).filter(|_| !field.is_spelling() && !PREAMBLE.contains(&name)) {
                Some(json) if !is_nothing(json) => {
                    self.given.insert((name_of(schema), name));
                    self.lift(field.ty(), json, &ours)
                }
                _ if name == "type" => schema.type_name().into(),
                _ if field.is_key() || matches!(field.ty(), Type::Id) => ours.detach(),
                _ => Value::Absent,
            }
        });
        Record::new(schema, values.collect::<Vec<_>>()).into()
    }
}

/// Our item at `index`, or if that is of another type than `json`, our first of its type.
fn counterpart<'a>(ours: &List<'a>, index: usize, json: &Json) -> Option<Value<'a>> {
    let Some(name) = json["type"].as_str() else { return ours.get(index) };
    let is_alike =
        |item: &Value<'_>| item.as_record().is_some_and(|it| it.schema().type_name() == Some(name));
    ours.get(index).filter(is_alike).or_else(|| ours.iter().find(is_alike))
}

fn says_something(value: &Value<'_>) -> bool {
    match value {
        Value::Absent | Value::Bool(false) | Value::Reference(Reference::None) => false,
        Value::Name(name) => !name.is_none(),
        Value::List(list) => !list.is_empty(),
        _ => true,
    }
}
