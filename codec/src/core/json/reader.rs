//! Reads JSON one level at a time, with no tree in between. Numbers arrive as they were typed,
//! so a float is rounded once, and a repeated key is noticed.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::JsonValue;
use crate::core::error::{Error, Result, error};
use crate::core::pool::Pool;
use crate::core::text::Text;

/// A value whose syntax has been checked.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    text: &'a str,
    /// The document's recorded strings, for names to resolve against.
    pub(crate) pool: Option<&'a Arc<Pool>>,
}

fn syntax(cause: serde_json::Error) -> Error {
    error!(Json, "this is not valid JSON: {cause}")
}

impl<'a> Json<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(error!(Json, "the document is empty"));
        }
        let raw: &RawValue = serde_json::from_str(text).map_err(syntax)?;
        Ok(Self { text: raw.get(), pool: None })
    }

    pub(crate) fn with_pool(self, pool: Option<&'a Arc<Pool>>) -> Self {
        Self { pool, ..self }
    }

    pub(crate) fn expected(self, wanted: impl fmt::Display) -> Error {
        let found: String = match self.text.as_bytes().first() {
            Some(b'{') => "an object".into(),
            Some(b'[') => "a list".into(),
            _ => self.text.chars().take(40).collect(),
        };
        error!(Json, "expected {wanted}, found {found}")
    }

    pub(crate) fn source(self) -> &'a str {
        self.text
    }

    pub(crate) fn is_null(self) -> bool {
        self.text == "null"
    }

    pub(crate) fn is_string(self) -> bool {
        self.text.starts_with('"')
    }

    pub(crate) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub(crate) fn value<T: JsonValue + Default>(self) -> Result<T> {
        let mut value = T::default();
        value.read_json(self)?;
        Ok(value)
    }

    /// A whole number. `5.0` is one: scripts that do arithmetic write it so.
    pub(crate) fn integer(self) -> Option<i64> {
        let whole = |float: &f64| float.fract() == 0.0 && float.abs() < 1e15;
        let from_float = || self.text.parse().ok().filter(whole).map(|float| float as i64);
        self.text.parse().ok().or_else(from_float)
    }

    pub(crate) fn string(self) -> Result<String> {
        serde_json::from_str(self.text).map_err(|_| self.expected("a string"))
    }

    pub(crate) fn latin1(self) -> Result<Text> {
        let to_byte = |c: char| {
            u8::try_from(c).map_err(|_| {
                error!(Json, "{c:?} is not Latin-1; each character stands for one byte, 0 to 255")
            })
        };
        Ok(self.string()?.chars().map(to_byte).collect::<Result<Vec<u8>>>()?.as_slice().into())
    }

    /// A number, or one of the names in `listed`.
    pub(crate) fn named_number<T: JsonValue + Default + Copy>(
        self,
        listed: &[(&str, T)],
    ) -> Result<T> {
        if !self.is_string() {
            return self.value();
        }
        let wanted = self.string()?;
        let found = listed.iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
        found.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = listed.iter().map(|(name, _)| name.to_ascii_lowercase()).collect();
            self.expected(format_args!("a number or one of {}", names.join(", ")))
        })
    }

    /// Reads each item of a list.
    pub(crate) fn list<T>(self, mut read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.text).map_err(|_| self.expected("a list"))?;
        let read_item = |(index, item): (usize, &'a RawValue)| {
            read(Self { text: item.get(), ..self }).map_err(|error| error.within(index))
        };
        items.into_iter().enumerate().map(read_item).collect()
    }

    pub(crate) fn object(self) -> Result<Object<'a>> {
        let members = serde_json::Deserializer::from_str(self.text)
            .deserialize_map(Members)
            .map_err(|_| self.expected("an object"))?;
        let members = members.into_iter().map(|(key, raw)| (key, Self { text: raw.get(), ..self }));
        Ok(Object { members: members.collect(), asked: Vec::new() })
    }

    /// Reads an object with `read`, which must take all of its keys.
    pub(crate) fn keys<T>(self, read: impl FnOnce(&mut Object<'a>) -> Result<T>) -> Result<T> {
        let mut object = self.object()?;
        let value = read(&mut object)?;
        object.finish()?;
        Ok(value)
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// The members of an object that have not been taken yet.
pub(crate) struct Object<'a> {
    members: Vec<(String, Json<'a>)>,
    asked: Vec<&'static str>,
}

impl<'a> Object<'a> {
    pub(crate) fn optional<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Json<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.asked.push(key);
        let Some(index) = self.members.iter().position(|(name, _)| name == key) else {
            return Ok(None);
        };
        let (_, json) = self.members.remove(index);
        read(json).map(Some).map_err(|error| error.within(key))
    }

    pub(crate) fn required<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Json<'a>) -> Result<T>,
    ) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| {
            // A missing key is most often a misspelt one, and that is the one to point at.
            match self.members.iter().find(|(name, _)| is_near(name, key)) {
                Some((name, _)) => unknown_key(name, &format!("did you mean {key:?}?")),
                None => error!(Json, "this key is missing").within(key),
            }
        })
    }

    /// Reads a key, or gives the default if it is not there.
    pub(crate) fn or_default<T: JsonValue + Default>(&mut self, key: &'static str) -> Result<T> {
        Ok(self.optional(key, Json::value)?.unwrap_or_default())
    }

    /// Fails if a key was not taken.
    pub(crate) fn finish(self) -> Result<()> {
        let Some((name, _)) = self.members.first() else { return Ok(()) };
        if self.asked.contains(&name.as_str()) {
            return Err(error!(Json, "this key occurs twice").within_text(name));
        }
        Err(match self.asked.iter().find(|key| is_near(name, key)) {
            Some(key) => unknown_key(name, &format!("did you mean {key:?}?")),
            None => unknown_key(name, &format!("the keys here are {}", self.asked.join(", "))),
        })
    }
}

fn unknown_key(name: &str, hint: &str) -> Error {
    let shown: String = name.escape_debug().take(80).collect();
    error!(Json, "unknown key; {hint}").within_text(&shown)
}

/// Whether two keys differ by case, or by one slip: a letter wrong, extra, missing or swapped.
fn is_near(typed: &str, key: &str) -> bool {
    let (typed, key) = (typed.as_bytes(), key.as_bytes());
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let prefix = typed.iter().zip(key).take_while(same).count();
    let (typed, key) = (&typed[prefix..], &key[prefix..]);
    let suffix = typed.iter().rev().zip(key.iter().rev()).take_while(same).count();
    match (&typed[..typed.len() - suffix], &key[..key.len() - suffix]) {
        ([], []) => true,
        // Keys such as `x` and `y`, or `p1` and `p2`, are one slip apart and both right.
        ([a], [b]) => prefix + suffix > 2 && !(a.is_ascii_digit() && b.is_ascii_digit()),
        ([_], []) | ([], [_]) => true,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => false,
    }
}
