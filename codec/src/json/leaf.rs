//! Reads a number, a string or a reference from its text. A number arrives as it was typed, so a
//! float is rounded once, and an error can quote it.

use std::borrow::Cow;

use crate::Name;
use crate::core::error::{Result, error};
use crate::tree::Reference;
use crate::tree::implement::*;
use crate::tree::schema::mismatch;

/// `json` is one value, whose syntax has been checked.
#[inline]
pub(super) fn read(json: &str, ty: &Type, may_be_null: bool) -> Result<Value<'static>> {
    let value = match *ty {
        Type::Integer { min, max } => integer(json, min, max).map(Value::Integer),
        Type::Float => float(json).map(Value::Float),
        _ => other(json, ty)?,
    };
    match value {
        Some(value) => Ok(value),
        None if may_be_null && json == "null" => Ok(Value::Absent),
        None => Err(match ty {
            Type::Enum(names) if !json.starts_with('"') => names.number.mismatch(found(json)),
            _ => ty.mismatch(found(json)),
        }),
    }
}

fn other(json: &str, ty: &Type) -> Result<Option<Value<'static>>> {
    Ok(match *ty {
        Type::Bool => json.parse().ok().map(Value::Bool),
        Type::Id => integer(json, 1, Type::MAX_ID).map(Value::Integer),
        Type::Text => latin1(json)?.map(|text| Value::Text(text.into_owned().into())),
        Type::Name => name(json)?.map(Value::from),
        Type::Enum(names) => {
            let number = match string(json) {
                Some(name) => names.number_of(&*name),
                None => read(json, names.number, true)?.as_integer(),
            };
            number.map(|number| Value::Enum(number, names))
        }
        Type::Reference { markers, .. } => reference(json, markers)?.map(Value::Reference),
        _ => return Err(error!(Json, "this field has only one spelling")),
    })
}

/// What an error says was there.
pub(super) fn found(json: &str) -> String {
    match json.as_bytes().first() {
        Some(b'{') => "an object".into(),
        Some(b'[') => "a list".into(),
        _ => json.chars().take(40).collect(),
    }
}

/// `5.0` is a whole number: scripts that do arithmetic write it so.
#[inline]
fn integer(json: &str, min: i64, max: i64) -> Option<i64> {
    let is_whole = |float: &f64| float.fract() == 0.0 && float.abs() < 1e15;
    let from_float = || json.parse().ok().filter(is_whole).map(|float| float as i64);
    json.parse().ok().or_else(from_float).filter(|number| (min..=max).contains(number))
}

#[inline]
fn float(json: &str) -> Option<f32> {
    if !json.starts_with('"') {
        return json.parse().ok().filter(|float: &f32| float.is_finite());
    }
    match &*string(json)? {
        "Infinity" => Some(f32::INFINITY),
        "-Infinity" => Some(f32::NEG_INFINITY),
        "NaN" => Some(f32::from_bits(0x7FC0_0000)),
        text => {
            let bits = u32::from_str_radix(text.strip_prefix("NaN:0x")?, 16).ok()?;
            Some(f32::from_bits(bits)).filter(|float| float.is_nan())
        }
    }
}

pub(super) fn string(json: &str) -> Option<Cow<'_, str>> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    if inner.contains('\\') {
        serde_json::from_str(json).ok().map(Cow::Owned)
    } else {
        Some(inner.into())
    }
}

fn latin1(json: &str) -> Result<Option<Cow<'_, [u8]>>> {
    let to_byte = |c: char| {
        u8::try_from(c).map_err(|_| {
            error!(Json, "{c:?} is not Latin-1; each character stands for one byte, 0 to 255")
        })
    };
    Ok(match string(json) {
        Some(Cow::Borrowed(text)) if text.is_ascii() => Some(text.as_bytes().into()),
        Some(text) => Some(text.chars().map(to_byte).collect::<Result<_>>()?),
        None => None,
    })
}

/// A string, `null`, or the bare number.
fn name(json: &str) -> Result<Option<Name>> {
    Ok(match latin1(json)? {
        Some(text) => Some(Name::from(&*text)),
        None if json == "null" => Some(Name::NONE),
        None => integer(json, i64::MIN, i64::MAX).map(Name::unresolved),
    })
}

/// `null`, an id, a name, the negative number of an unresolved name, `{"dangling": n}` or
/// `{"marker": "own_mesh"}`.
fn reference(json: &str, markers: &[&'static str]) -> Result<Option<Reference<'static>>> {
    Ok(match integer(json, i64::MIN, i64::MAX) {
        _ if json == "null" => Some(Reference::None),
        _ if json.starts_with('{') => Some(odd_reference(json, markers)?),
        Some(0) => None,
        Some(id @ 1..=Type::MAX_ID) => Some(Reference::Id(id as u32)),
        Some(1..) => return Err(Type::Id.mismatch(found(json))),
        _ => name(json)?.map(|name| Reference::Name(Cow::Owned(name))),
    })
}

fn odd_reference(json: &str, markers: &[&'static str]) -> Result<Reference<'static>> {
    static DANGLING: Schema = Schema::new("", &[Field::required("dangling", u32::TYPE)]);
    static MARKER: Schema = Schema::new("", &[Field::required("marker", &Type::Text)]);
    let read = |schema| super::read::value(json, &Type::Record(schema), false);
    if markers.is_empty() || !json.contains("\"marker\"") {
        return Builder::of(&read(&DANGLING)?)?.required("dangling").map(Reference::Dangling);
    }
    Builder::of(&read(&MARKER)?)?.required_with("marker", |value| {
        let known = markers.iter().find(|marker| Some(marker.as_bytes()) == value.as_bytes());
        let wanted = || format!("\"{}\"", markers.join("\" or \""));
        known.map(|it| Reference::Marker(it)).ok_or_else(|| mismatch(wanted(), value.in_words()))
    })
}
