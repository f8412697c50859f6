//! The byte map as an annotated hex view.

use std::fmt::Write;

use worldcodec::{Error, Span};

const BYTES_PER_ROW: usize = 8;

/// Lays out the rows for one file.
pub struct HexView<'a> {
    bytes: &'a [u8],
}

impl<'a> HexView<'a> {
    /// A view of a file's bytes.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes }
    }

    /// The columns' names.
    pub fn heading(&self) -> String {
        columns("offset", "hex", "length", "bytes", "field = value")
    }

    /// A span's first bytes with its field and value.
    pub fn row(&self, span: &Span) -> String {
        let note = match span.value.as_str() {
            "" => span.path.clone(),
            value => format!("{} = {value}", span.path),
        };
        self.bytes_row(span.offset, span.length, &span.length.to_string(), &note)
    }

    /// A row of words alone.
    pub fn remark(&self, text: &str) -> String {
        columns("", "", "", "", text)
    }

    /// The bytes of a span that its first row has no room for.
    pub fn further_rows(&self, span: &Span) -> impl Iterator<Item = String> {
        let end = span.offset + span.length;
        let starts = (span.offset..end).step_by(BYTES_PER_ROW).skip(1);
        starts.map(move |start| self.bytes_row(start, end - start, "", ""))
    }

    /// The bytes from `offset` on, which `error` kept from being read.
    pub fn failure_row(&self, offset: usize, error: &Error) -> String {
        let rest = self.bytes.len().saturating_sub(offset);
        let note = match error.path() {
            "" => format!("!! {}", error.message()),
            path => format!("!! {path}: {}", error.message()),
        };
        self.bytes_row(offset, rest, &rest.to_string(), &note)
    }

    fn bytes_row(&self, offset: usize, len: usize, length: &str, note: &str) -> String {
        let mut hex = String::new();
        for byte in self.bytes.iter().skip(offset).take(len.min(BYTES_PER_ROW)) {
            let _ = write!(hex, "{byte:02x} ");
        }
        if len > BYTES_PER_ROW {
            hex.push_str("..");
        }
        columns(&offset.to_string(), &format!("{offset:#x}"), length, &hex, note)
    }
}

fn columns(offset: &str, hex_offset: &str, length: &str, bytes: &str, note: &str) -> String {
    let mut row = format!("{offset:>8} {hex_offset:>9} {length:>7}  {bytes:26}  {note}");
    row.truncate(row.trim_end().len());
    row
}
