//! Text files as editors and shells save them: UTF-8 or UTF-16, with or without a byte order mark.

use std::borrow::Cow;

use crate::core::error::{Error, Result, error};

/// Decodes a text file and drops its byte order mark.
///
/// UTF-16 without a mark is told by its first character, which is ASCII in every format we read.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Err(error!(Unsupported, "the text is UTF-32; save it as UTF-8"))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = str::from_utf8(bytes);
    text.map(Cow::Borrowed).map_err(|error| invalid("UTF-8", &bytes[..error.valid_up_to()]))
}

fn utf16(bytes: &[u8], unit: impl Fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| invalid("UTF-16", text.as_bytes()))?);
    }
    if !odd_byte.is_empty() {
        return Err(invalid("UTF-16", text.as_bytes()));
    }
    Ok(Cow::Owned(text))
}

fn invalid(encoding: &str, text_before: &[u8]) -> Error {
    let line = 1 + text_before.iter().filter(|&&byte| byte == b'\n').count();
    error!(Malformed, "line {line}: the text is not valid {encoding}; save it as UTF-8")
}
