//! The keys to encrypted files.

use std::collections::HashMap;
use std::fmt;

use super::digest::from_hex;
use crate::core::error::{Result, error};
use crate::encoding::decode_text_lossily;

/// The keys that decrypt files of a CASC install, each under its 64-bit name.
///
/// ```
/// use worldcodec::storage::Keyring;
///
/// let keys = Keyring::parse(b"0123456789ABCDEF 000102030405060708090A0B0C0D0E0F a remark\r\n")?;
/// assert_eq!(keys.get(0x0123_4567_89AB_CDEF).map(|key| key[15]), Some(15));
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Keyring(HashMap<u64, [u8; 16]>);

impl Keyring {
    /// Reads lines of a name in 16 hex digits and a key in 32, in UTF-8 or UTF-16.
    ///
    /// White space, `;`, `,`, `=` or `:` may part them. Quotes, `0x`, further fields, blank lines,
    /// a header row, and lines that start with `#`, `;` or `//` are passed over. Later lines win.
    ///
    /// # Errors
    ///
    /// The first malformed line, with its number and cause.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (text, mut keyring) = (decode_text_lossily(bytes)?, Self::default());
        // A lone CR would make every later line a remark on the first.
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1u64..) {
            let mut fields = line.split(is_separator).filter(|field| !field.is_empty());
            let Some(name) = fields.next() else { continue };
            let is_header = keyring.0.is_empty() && is_column_name(name);
            if is_header || name.starts_with('#') || name.starts_with("//") || line.starts_with(';')
            {
                continue;
            }
            let (name, key) = parse_row(name, fields.next()).map_err(|cause| {
                let found = &line[..line.floor_char_boundary(80)];
                error!(Malformed, "line {number}: {cause}; expected `name key`, found {found:?}")
            })?;
            keyring.insert(name, key);
        }
        Ok(keyring)
    }

    /// The key of this name.
    pub fn get(&self, name: u64) -> Option<[u8; 16]> {
        self.0.get(&name).copied()
    }

    /// Adds or replaces a key.
    pub fn insert(&mut self, name: u64, key: [u8; 16]) {
        self.0.insert(name, key);
    }
}

impl fmt::Debug for Keyring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyring").field("len", &self.0.len()).finish_non_exhaustive()
    }
}

/// Joining files leaves byte order marks at the start of lines.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || ";,=:\"'\u{FEFF}".contains(character)
}

fn is_column_name(field: &str) -> bool {
    let field = field.to_ascii_lowercase();
    ["key", "name", "lookup"].iter().any(|word| field.contains(word))
}

fn parse_row(name: &str, key: Option<&str>) -> Result<(u64, [u8; 16]), &'static str> {
    match (number(name), key.map(number)) {
        (Some(name), Some(Some(key))) => Ok((u64::from_be_bytes(name), key)),
        (Some(_), Some(None)) => Err("the key is not 32 hex digits"),
        (Some(_), None) => Err("the key is missing"),
        (None, _) if number::<16>(name).is_some() => Err("the key comes first, without its name"),
        (None, _) => Err("the key's name is not 16 hex digits"),
    }
}

fn number<const N: usize>(field: &str) -> Option<[u8; N]> {
    from_hex(field.strip_prefix("0x").or_else(|| field.strip_prefix("0X")).unwrap_or(field))
}
