//! Reads a whole document: the keys that name its format and schema, and then its root.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::read::{self, Deferred, Object, Reader};
use super::{SCHEMA, as_json_error, leaf};
use crate::core::error::{Result, error};
use crate::root::Codec;
use crate::tree::implement::*;

const KEYS: [&str; 2] = ["format", "schema"];

/// Turns the rest of a document into a value, once its format is known.
pub(crate) trait FromDocument: Sized {
    fn read<'de, A: MapAccess<'de>>(opened: Opened<'_, 'de, A>) -> Result<Self, A::Error>;
}

/// A document whose envelope has been read.
pub(crate) struct Opened<'r, 'de, A> {
    pub(crate) format: String,
    schema: u32,
    reader: &'r mut Reader,
    deferred: Deferred<'de>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> Opened<'_, 'de, A> {
    /// Fails, because of what the key `format` says.
    pub(crate) fn refuse<T>(self, why: impl fmt::Display) -> Result<T, A::Error> {
        Err(self.reader.fail(error!(Json, "{why}").within(KEYS[0])))
    }

    pub(crate) fn root<R: Root>(self) -> Result<R, A::Error> {
        self.root_with(R::SCHEMA, R::build_item, R::assemble)
    }

    /// As [`root`](Self::root), where the root and its items have other types than today.
    pub(crate) fn root_with<R: Root, I>(
        self,
        schema: &'static Schema,
        build_item: impl Fn(&Value<'_>) -> Result<I>,
        assemble: impl FnOnce(&mut Builder<'_, '_>, Vec<I>) -> Result<R>,
    ) -> Result<R, A::Error> {
        let Self { reader, deferred, rest, .. } = self;
        let mut items = Vec::new();
        let mut sink = |item: &Value<'_>| build_item(item).map(|item| items.push(item));
        let object = Object { schema, envelope: &KEYS, streamed: Some((R::ITEMS, &mut sink)) };
        let others = reader.record(object, deferred, rest)?;
        let assemble = || {
            let fields = &mut Builder::of(&others)?;
            fields.required_with(R::ITEMS, |_| Ok(()))?;
            assemble(fields, items)
        };
        assemble().map_err(|error| reader.fail(error))
    }
}

impl<R: Codec> FromDocument for R {
    fn read<'de, A: MapAccess<'de>>(opened: Opened<'_, 'de, A>) -> Result<Self, A::Error> {
        if opened.format != R::NAME {
            let why = format!("is {:?}, not {:?}", opened.format, R::NAME);
            return opened.refuse(why);
        }
        if opened.schema == SCHEMA { opened.root() } else { R::from_schema_1(opened) }
    }
}

pub(crate) fn read_document<T: FromDocument>(bytes: &[u8]) -> Result<T> {
    let text = crate::encoding::decode_text(bytes)
        .map_err(|cause| error!(Json, "this is not JSON: {cause}").caused_by(cause))?;
    let text = &*text;
    match text.trim_start().as_bytes().first() {
        None => return Err(error!(Json, "the document is empty")),
        Some(b'{') => {}
        Some(_) => {
            // Reading it as any object says what it is instead.
            static ANY: Schema = Schema::new("", &[]);
            read::value(text, &Type::Record(&ANY), false).map_err(as_json_error)?;
        }
    }
    let mut reader = Reader::default();
    let read = read::whole(text, Envelope(&mut reader, std::marker::PhantomData));
    reader.outcome(read).map_err(as_json_error)
}

struct Envelope<'r, T>(&'r mut Reader, std::marker::PhantomData<T>);

impl<'de, T: FromDocument> DeserializeSeed<'de> for Envelope<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, stream: D) -> Result<T, D::Error> {
        stream.deserialize_map(self)
    }
}

impl<'de, T: FromDocument> Visitor<'de> for Envelope<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<T, A::Error> {
        let (reader, mut deferred) = (self.0, Vec::new());
        let json = reader.seek(KEYS[0], &mut rest, &mut deferred)?;
        let format = leaf::string(json).ok_or_else(|| Type::Text.mismatch(leaf::found(json)));
        let format = format.map_err(|error| reader.fail(error.within(KEYS[0])))?.into_owned();
        let json = reader.seek(KEYS[1], &mut rest, &mut deferred)?;
        let schema = schema(json).map_err(|error| reader.fail(error.within(KEYS[1])))?;
        T::read(Opened { format, schema, reader, deferred, rest })
    }
}

fn schema(json: &str) -> Result<u32> {
    match u32::build(&leaf::read(json, u32::TYPE, false)?)? {
        known @ 1..=SCHEMA => Ok(known),
        other => Err(error!(Json, "this version reads schemas 1 to {SCHEMA}, not {other}")),
    }
}
