//! The JSON form: the tree of a file, in an envelope that names its format and schema.

mod envelope;
mod keys;
mod leaf;
mod read;
mod write;

use std::{fmt, io};

pub(crate) use envelope::{FromDocument, Opened, read_document};
pub(crate) use serde::de::MapAccess;

use crate::core::error::{Error, ErrorKind, Result};
use crate::root::Codec;
use crate::tree::{Type, Value};
use write::Writer;

/// The version of the JSON form.
const SCHEMA: u32 = 2;

pub(crate) fn write_root<R: Codec>(root: &R, sink: &mut dyn io::Write) -> io::Result<()> {
    let mut writer = Writer::for_people(sink);
    writer.document(&[("format", R::NAME.into()), ("schema", SCHEMA.into())], &root.view());
    writer.finish()
}

pub(crate) fn to_string(root: &impl Codec) -> String {
    let mut bytes = Vec::new();
    write_root(root, &mut bytes).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the writer writes UTF-8")
}

/// What does not fit a type is, in a document, a fault of the JSON.
fn as_json_error(error: Error) -> Error {
    match error.kind() {
        ErrorKind::InvalidArgument => error.with_kind(ErrorKind::Json),
        _ => error,
    }
}

impl Type {
    /// Reads a value of this type, as the JSON form has it. A key that is left out is absent, and
    /// so is `null` where it is not a value.
    ///
    /// ```
    /// use worldcodec::scn::Scn;
    /// use worldcodec::tree::Tree;
    ///
    /// let (mut scene, path) = (Scn::new(), "sections[11].track");
    /// let track = scene.tree().type_at(path)?.read_json(r#""battle""#)?;
    /// assert_eq!(track.as_integer(), Some(5));
    /// scene.set_at(path, track)?;
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `json` is not JSON, or not of this type; the error has the path.
    pub fn read_json(&self, json: &str) -> Result<Value<'static>> {
        read::value(json, self, true).map_err(as_json_error)
    }
}

/// Compact JSON.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        let mut writer = Writer::compact(&mut bytes);
        writer.value(self);
        writer.finish().map_err(|_| fmt::Error)?;
        f.pad(&String::from_utf8_lossy(&bytes))
    }
}
