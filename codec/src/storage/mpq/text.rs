//! A member's name as text, and back.
//!
//! Names are bytes, in whatever code page their packer had. One that is not UTF-8 is written with
//! `%` and hex, as in a URL, so that no two names share a text and each can be packed again.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode, percent_encode};

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

pub(in crate::storage) fn text_of(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(text) if !needs_escaping(name) => text.into(),
        _ => percent_encode(name, ESCAPED).collect(),
    }
}

pub(in crate::storage) fn bytes_of(text: &str) -> Cow<'_, [u8]> {
    let unescaped = Cow::from(percent_decode(text.as_bytes()));
    if needs_escaping(&unescaped) { unescaped } else { text.as_bytes().into() }
}

/// A name that already looks escaped, such as `%E9` or `%25E9`, has to be escaped too.
fn needs_escaping(name: &[u8]) -> bool {
    let stands_for_high_byte = |after_percent: &str| {
        matches!(after_percent.trim_start_matches("25").as_bytes(),
            [b'8'..=b'9' | b'A'..=b'F' | b'a'..=b'f', low, ..] if low.is_ascii_hexdigit())
    };
    str::from_utf8(name).map_or(true, |text| text.split('%').skip(1).any(stands_for_high_byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_has_a_text_of_its_own_that_leads_back_to_it() {
        let pairs: [(&[u8], _); 7] = [
            (b"caf\xC3\xA9.txt", "café.txt"),
            (b"caf\xE9.txt", "caf%E9.txt"),
            (b"caf%E9.txt", "caf%25E9.txt"),
            (b"caf%25E9.txt", "caf%2525E9.txt"),
            (b"\xB5\xD8\xCD\xBC\\5%.txt", r"%B5%D8%CD%BC\5%25.txt"),
            (b"100%.txt", "100%.txt"),
            (b"a%20b%25.txt", "a%20b%25.txt"),
        ];
        for (name, text) in pairs {
            assert_eq!((&*text_of(name), &*bytes_of(text)), (text, name));
        }
    }
}
