//! Keeps other people's text harmless in a terminal and in markup.

use std::fmt::Write;

pub(super) use crate::text::{counted, printable};

/// Only `*` is special, since a file's name may have a `?`.
pub(super) type Pattern = wildmatch::WildMatchPattern<'*', '\0'>;

/// One printable line of at most `most` characters and an ellipsis.
pub(super) fn excerpt(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text).into(),
    }
}

/// Text for HTML or XML, in an element or an attribute. Line breaks stay.
pub(super) fn markup(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    let mut safe = String::with_capacity(text.len());
    for c in lines.join("\n").chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => _ = write!(safe, "&#{};", u32::from(c)),
            // XML has no way to say these.
            '\u{FFFE}' | '\u{FFFF}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(c),
        }
    }
    safe
}

/// A message with `N` for each number, so that it is the same for each case with the same cause.
pub(super) fn without_numbers(message: &str) -> String {
    let mut general = String::new();
    for piece in message.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        general += if word.starts_with(|c: char| c.is_ascii_digit()) { "N" } else { word };
        general += &piece[word.len()..];
    }
    excerpt(&general, 100)
}

/// `tiles[3].outer[0][1]` as `tiles[].outer`.
pub(super) fn without_indices(path: &str) -> String {
    let parts = path.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("[]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn causes_lose_what_varies() {
        assert_eq!(without_indices("tiles[3].outer[0][16]"), "tiles[].outer");
        assert_eq!(without_numbers("bad u32 0x1F at 20."), "bad u32 N at N.");
    }

    #[test]
    fn foreign_text_stays_text() {
        assert_eq!(markup("<a b='\x1b'>\n&"), "&#60;a b=&#39;\\u001b&#39;&#62;\n&#38;");
    }
}
