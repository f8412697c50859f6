//! Reads another implementation's JSON form into the tree. It may leave keys out, and spell values
//! as its language finds natural.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};
use worldcodec::tree::{List, Path, Record, Reference, Schema, Step, Type, Value};

use crate::census::records::name_of;
use crate::oracle::coverage::Coverage;
use crate::oracle::text::excerpt;
use crate::site::{PREAMBLE, from_bits, width};

const MOST_MISFITS: usize = 100;

pub(super) fn count_fields(root: &Value<'_>) -> u64 {
    let mut count = 0;
    each_field(root, |_, _| count += 1);
    count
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
    /// The first few places at which it says what is of no type that belongs there.
    pub misfits: Vec<(Path, String)>,
    /// The first string that it gives in another letter case, and how.
    pub folded: Option<(Path, String)>,
    path: Vec<Step>,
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

    fn within(
        &mut self,
        step: impl Into<Step>,
        ty: &Type,
        json: &Json,
        ours: &Value<'_>,
    ) -> Value<'static> {
        self.path.push(step.into());
        let value = self.lift(ty, json, ours);
        self.path.pop();
        value
    }

    /// `ours` is what we have in the same place, from which a type or a key that was left out is
    /// taken. What is only our value in other words is left out too.
    fn lift(&mut self, ty: &Type, json: &Json, ours: &Value<'_>) -> Value<'static> {
        if let Some(is_folded) = rewording(json, ours) {
            if is_folded && self.folded.is_none() {
                self.folded = Some((self.path[..].into(), json.to_string()));
            }
            return if matches!(ours, Value::List(_)) { Value::Absent } else { ours.detach() };
        }
        let whole =
            || json.as_i64().or(json.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i64));
        let value = match (*ty, json) {
            (Type::Record(schema), Json::Object(members)) => {
                Some(self.record(schema, members, ours))
            }
            (Type::Union(schemas), Json::Object(members)) => {
                let schema = match members.get("type").filter(|name| !name.is_null()) {
                    Some(name) => {
                        schemas().iter().find(|schema| schema.type_name() == name.as_str())
                    }
                    None => ours.as_record().map(Record::schema),
                };
                schema.map(|schema| self.record(schema, members, ours))
            }
            (Type::List { item, .. }, Json::Array(items)) => {
                let items = in_shape(item, items, ours);
                let mut lifted = |(index, json)| {
                    let ours = ours.as_list().and_then(|list| counterpart(list, index, json));
                    self.within(index, item, json, &ours.unwrap_or_default())
                };
                Some(items.iter().enumerate().map(&mut lifted).collect())
            }
            // Through the digits, since rounding first to 64 bits and then to 32 can miss by one.
            (Type::Float, Json::Number(number)) => {
                number.to_string().parse().ok().map(Value::Float)
            }
            (Type::Bool, Json::Number(number)) => Some((number.as_f64() != Some(0.0)).into()),
            // Whether the top bit is a sign is a matter of wording.
            (Type::Integer { .. } | Type::Enum(_), Json::Number(_)) => whole().map(|number| {
                let width = width(ty).unwrap_or(32);
                let fits = width >= 8 && (-1 << (width - 1)..1 << width).contains(&number);
                if fits { from_bits(ty, number as u32) } else { number.into() }
            }),
            (Type::Id, Json::Number(_)) => whole().map(Value::Integer),
            (Type::Reference { .. }, Json::Number(_)) => {
                whole().and_then(|id| ty.read_json(&id.to_string()).ok())
            }
            _ => ty.read_json(&json.to_string()).ok().filter(|it| !it.is_absent()),
        };
        if value.is_none() && self.misfits.len() < MOST_MISFITS {
            self.misfits.push((self.path[..].into(), excerpt(&json.to_string(), 60)));
        }
        value.unwrap_or_default()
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
            let is_nothing = |json: &Json| {
                ours.is_absent() && is_a_default(json) || name == "type" && json.is_null()
            };
            match members.get(name).filter(|_| !field.is_spelling() && !PREAMBLE.contains(&name)) {
                Some(json) if !is_nothing(json) => {
                    self.given.insert((name_of(schema), name));
                    self.within(name, field.ty(), json, &ours)
                }
                _ if name == "type" => schema.type_name().into(),
                _ if field.is_key() || matches!(field.ty(), Type::Id) => ours.detach(),
                _ => Value::Absent,
            }
        });
        Record::new(schema, values.collect::<Vec<_>>()).into()
    }
}

/// Whether a library might keep this in a field that the file does not have.
fn is_a_default(json: &Json) -> bool {
    fn is_plain(json: &Json) -> bool {
        match json {
            Json::Array(items) => items.iter().all(is_plain),
            Json::Object(members) => members.values().all(is_plain),
            _ => json.as_f64().is_none_or(|it| [0.0, 1.0, -1.0].contains(&it)),
        }
    }
    json.is_number() || is_plain(json)
}

/// If `json` says what `ours` does in other words than the form has, whether that is by letter case.
fn rewording(json: &Json, ours: &Value<'_>) -> Option<bool> {
    let is_nothing = || json.is_null() || json == "" || json.as_f64() == Some(0.0);
    let is_alike = match ours {
        Value::List(list) => list.is_empty() && is_nothing(),
        // Most languages print every NaN alike, and some have no word for these, nor a sign for 0.
        Value::Float(number) if number.is_nan() => {
            json.is_null() || json.as_str().is_some_and(|it| it.eq_ignore_ascii_case("nan"))
        }
        Value::Float(number) => {
            number.is_infinite() && json.is_null() || *number == 0.0 && json.as_f64() == Some(0.0)
        }
        Value::Name(name) | Value::Reference(Reference::Name(name))
            if name.as_unresolved().is_some() =>
        {
            true
        }
        Value::Name(name) if name.is_none() => is_nothing(),
        Value::Reference(Reference::None) => is_nothing() || json == -1,
        Value::Reference(Reference::Marker(marker)) => {
            json.is_null() || json == marker || json == -2 || json == -3
        }
        // The offset of a name is a way to say it, though not one that can be held against anything.
        Value::Name(_) | Value::Reference(Reference::Name(_))
            if json.as_i64().is_some_and(|it| it < 0) =>
        {
            true
        }
        _ => false,
    };
    let (Some(own), false) = (ours.as_bytes(), is_alike) else { return is_alike.then_some(false) };
    let given = json.as_str().or(json.is_null().then_some(""))?.trim_end_matches('\0').chars();
    let given = given.map(|it| u8::try_from(it).ok()).collect::<Option<Vec<_>>>()?;
    given.eq_ignore_ascii_case(own).then(|| given != own)
}

/// A flat grid in rows, and a block's strings without the empty ones that pad it.
fn in_shape<'j>(item: &Type, items: &'j [Json], ours: &Value<'_>) -> Cow<'j, [Json]> {
    match *item {
        Type::List { len: Some(len), .. } if items.first().is_some_and(Json::is_number) => {
            items.chunks(len).map(Json::from).collect()
        }
        Type::Name if ours.as_list().is_some_and(|it| it.len() < items.len()) => {
            items.iter().filter(|it| *it != "").cloned().collect()
        }
        _ => items.into(),
    }
}

/// Our item at `index`, or if that is of another type than `json`, our first of its type.
fn counterpart<'a>(ours: &List<'a>, index: usize, json: &Json) -> Option<Value<'a>> {
    let Some(name) = json.get("type").and_then(Json::as_str) else { return ours.get(index) };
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
