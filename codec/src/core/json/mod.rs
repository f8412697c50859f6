//! The JSON form: its envelope, and how any value stands in it.

mod pool;
mod reader;
mod values;
mod writer;

use std::io;

pub(crate) use pool::{read_pool, read_pool_rest, write_pool};
pub(crate) use reader::{Json, Object};
pub(crate) use values::{read_fields, write_fields};
pub(crate) use writer::Writer;

use super::error::{Result, error};
use crate::root::Codec;

/// The version of the JSON form.
const SCHEMA: u32 = 1;

/// How much room a value takes on the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Left out of its object, where that is allowed.
    Absent,
    /// Spelling alone, which stands only under `layout`.
    Hidden,
    /// A list of these fits one line.
    Word,
    /// Each of these takes a line or more.
    Lines,
}

/// How a leaf was spelt.
pub(crate) enum Spelling {
    Number(u32),
    Bytes(Vec<u8>),
    Text(&'static str),
    Keys(Vec<(&'static str, Spelling)>),
    /// Of a list's items, by position.
    Each(Vec<Option<Spelling>>),
}

impl Spelling {
    pub(crate) fn write(&self, writer: &mut Writer<'_>) {
        match self {
            Self::Number(number) => writer.literal(number),
            Self::Bytes(bytes) => writer.value(bytes),
            Self::Text(text) => writer.string(text),
            Self::Keys(keys) => writer.object(true, |writer| {
                keys.iter().for_each(|(name, spelling)| spelling.write(writer.key(name)));
            }),
            Self::Each(items) => writer.list(true, |writer| {
                for item in items {
                    match item {
                        Some(spelling) => spelling.write(writer.item()),
                        None => writer.item().literal("null"),
                    }
                }
            }),
        }
    }
}

pub(crate) trait JsonValue {
    /// Writes the meaning. A [hidden](Extent::Hidden) value has none.
    fn write_json(&self, _writer: &mut Writer<'_>) {}

    fn read_json(&mut self, _json: Json<'_>) -> Result<()> {
        Ok(())
    }

    fn extent(&self) -> Extent {
        Extent::Word
    }

    /// How this leaf was spelt, if not canonically. It goes under its record's `layout` key.
    fn spelling(&self) -> Option<Spelling> {
        None
    }

    /// Takes back what [`spelling`](Self::spelling) gave. It must never change the meaning.
    fn respell(&mut self, _json: Json<'_>) -> Result<()> {
        Err(error!(Json, "this field has only one spelling"))
    }
}

/// A format's root type.
pub(crate) trait JsonRoot: Codec {
    /// Writes every key but `format` and `schema`.
    fn write_keys(&self, writer: &mut Writer<'_>);

    /// Takes the keys that it knows out of `object`.
    fn read_keys(object: &mut Object<'_>) -> Result<Self>;
}

pub(crate) fn write_root<R: JsonRoot>(root: &R, sink: &mut dyn io::Write) -> io::Result<()> {
    let mut writer = Writer::new(sink);
    writer.object(false, |writer| {
        writer.key("format").string(R::NAME);
        writer.key("schema").literal(SCHEMA);
        root.write_keys(writer);
    });
    writer.finish()
}

pub(crate) fn to_string(root: &impl JsonRoot) -> String {
    let mut bytes = Vec::new();
    write_root(root, &mut bytes).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the writer is given only strings")
}

/// Opens the envelope, and hands `read` the name of the format and the remaining keys.
pub(crate) fn read_document<T>(
    bytes: &[u8],
    read: impl FnOnce(&str, Object<'_>) -> Result<T>,
) -> Result<T> {
    let text = crate::encoding::decode_text(bytes)
        .map_err(|cause| error!(Json, "this is not JSON: {cause}"))?;
    let mut object = Json::parse(&text)?.object()?;
    let format = object.required("format", |json| json.string())?;
    object.required("schema", |json| match json.value::<u32>()? {
        SCHEMA => Ok(()),
        other => Err(error!(Json, "this version reads schema {SCHEMA}, not {other}")),
    })?;
    read(&format, object)
}

pub(crate) fn read_root<R: JsonRoot>(format: &str, mut object: Object<'_>) -> Result<R> {
    if format != R::NAME {
        return Err(error!(Json, "is {format:?}, not {:?}", R::NAME).within("format"));
    }
    let root = R::read_keys(&mut object)?;
    object.finish()?;
    Ok(root)
}
