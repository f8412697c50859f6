//! Text files as editors and shells save them: UTF-8 or UTF-16, with or without a byte order mark.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::core::error::{Error, Result, error};

/// Decodes a text file in UTF-8 or UTF-16, and drops its byte order mark.
///
/// UTF-16 without a mark is told by its first character, which is ASCII in every format we read.
///
/// # Errors
///
/// If the text is UTF-32, or is not valid in its encoding. The error names the line.
///
/// ```
/// assert_eq!(worldcodec::decode_text(b"\xFF\xFEh\0i\0")?, "hi");
/// assert_eq!(worldcodec::decode_text(b"\xEF\xBB\xBFhi")?, "hi");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = bytes {
        return Err(error!(Unsupported, "the text is UTF-32; save it as UTF-8"));
    }
    let (encoding, mark_len) = encoding_of(bytes);
    let body = &bytes[mark_len..];
    let text = encoding.decode_without_bom_handling_and_without_replacement(body);
    text.ok_or_else(|| invalid(encoding, body))
}

/// As [`decode_text`], for a file in which a stray byte need not spoil the other lines.
#[cfg(feature = "storage")]
pub(crate) fn decode_text_lossily(bytes: &[u8]) -> Result<Cow<'_, str>> {
    decode_text(bytes).or_else(|error| match bytes.contains(&0) {
        true => Err(error),
        false => Ok(String::from_utf8_lossy(bytes)),
    })
}

/// `text` in the encoding of `file`, to go at its end.
#[cfg(feature = "storage")]
pub(crate) fn encode_like(file: &[u8], text: &str) -> Vec<u8> {
    match encoding_of(file).0 {
        encoding if encoding == UTF_16LE => {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        encoding if encoding == UTF_16BE => {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        _ => text.into(),
    }
}

/// The encoding, and the length of its byte order mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    match bytes {
        [1..=0x7F, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7F, ..] => (UTF_16BE, 0),
        _ => Encoding::for_bom(bytes).unwrap_or((UTF_8, 0)),
    }
}

fn invalid(encoding: &'static Encoding, body: &[u8]) -> Error {
    // The decoder stops at the fault. Two bytes of UTF-16 become at most three of UTF-8.
    let mut valid = String::with_capacity(body.len() + body.len() / 2 + 4);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let _ = decoder.decode_to_string_without_replacement(body, &mut valid, true);
    let line = 1 + valid.matches('\n').count();
    let name = if encoding == UTF_8 { "UTF-8" } else { "UTF-16" };
    error!(Malformed, "line {line}: the text is not valid {name}; save it as UTF-8")
}
