//! Text files as editors and shells save them: UTF-8, or UTF-16 with its byte order mark.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::core::error::{Error, Result, error};

/// Decodes a text file as its byte order mark says, or else as UTF-8.
///
/// # Errors
///
/// If the text is not valid in that encoding, or has a NUL. The error names the line.
///
/// ```
/// assert_eq!(worldcodec::decode_text(b"\xFF\xFEh\0i\0")?, "hi");
/// assert_eq!(worldcodec::decode_text(b"\xEF\xBB\xBFhi")?, "hi");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, is_invalid) = UTF_8.decode(bytes);
    let text = without_nul(text)?;
    match is_invalid.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(at) => {
            Err(refusal(&text[..at], &format!("the text is not valid {}", encoding.name())))
        }
        None => Ok(text),
    }
}

/// As [`decode_text`], for a file in which a stray byte need not spoil the other lines.
pub(crate) fn decode_text_lossily(bytes: &[u8]) -> Result<Cow<'_, str>> {
    without_nul(UTF_8.decode(bytes).0)
}

fn without_nul(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    let why = "there is a NUL, as in UTF-32, or UTF-16 without its byte order mark";
    // A search that cannot stop early is vectorised.
    match (text.bytes().fold(1, u8::min) == 0).then(|| text.find('\0')).flatten() {
        Some(at) => Err(refusal(&text[..at], why)),
        None => Ok(text),
    }
}

fn refusal(before: &str, why: &str) -> Error {
    error!(Malformed, "line {}: {why}; save it as UTF-8", 1 + before.matches('\n').count())
}

/// `text` in the encoding of `file`, to go at its end. encoding_rs writes no UTF-16.
#[cfg(feature = "storage")]
pub(crate) fn encode_like(file: &[u8], text: &str) -> Vec<u8> {
    match file {
        [0xFF, 0xFE, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}
