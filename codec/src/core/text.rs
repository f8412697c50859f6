//! Strings of bytes.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::declared::*;
use super::error::error;
use super::input::{inlined, span, take};

/// A string from a file. No format says what code page it uses, so it is kept as bytes.
///
/// It prints, and stands in JSON, as Latin-1: each byte is the character of the same number.
///
/// ```
/// use worldcodec::Text;
///
/// assert_eq!(Text::from("tree").as_bytes(), b"tree");
/// assert_eq!(Text::from(&b"T\xFCr"[..]).to_string(), "Tür");
/// ```
#[derive(Clone)]
pub struct Text(Repr);

/// Nearly every real string is short, and an allocation would cost more than the rest of its record.
const INLINE_LEN: usize = 22;

#[derive(Clone)]
enum Repr {
    /// The bytes past the length may be anything.
    Inline(u8, [u8; INLINE_LEN]),
    Boxed(Box<[u8]>),
}

impl Text {
    /// Takes each character as the byte of the same number, which undoes printing.
    ///
    /// # Errors
    ///
    /// If a character is over U+00FF.
    ///
    /// ```
    /// use worldcodec::Text;
    ///
    /// assert_eq!(Text::from_latin1("Tür")?.as_bytes(), b"T\xFCr");
    /// assert!(Text::from_latin1("5 €").is_err());
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn from_latin1(text: &str) -> Result<Self> {
        let byte = |character: char| {
            u8::try_from(character).map_err(|_| {
                let code = u32::from(character);
                error!(InvalidArgument, "{character:?} is U+{code:04X}, but Latin-1 ends at U+00FF")
            })
        };
        Ok(text.chars().map(byte).collect::<Result<Vec<_>>>()?.as_slice().into())
    }

    /// The bytes as they stand in the file, without length or terminator.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Repr::Inline(len, bytes) => &bytes[..usize::from(*len)],
            Repr::Boxed(bytes) => bytes,
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self(Repr::Inline(0, [0; INLINE_LEN]))
    }
}

impl From<&[u8]> for Text {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        if bytes.len() > INLINE_LEN {
            return Self(Repr::Boxed(bytes.into()));
        }
        let mut inline = [0; INLINE_LEN];
        inline[..bytes.len()].copy_from_slice(bytes);
        Self(Repr::Inline(bytes.len() as u8, inline))
    }
}

/// Takes the string's UTF-8 bytes. See also [`Text::from_latin1`].
impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_bytes().hash(hasher);
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|&byte| f.write_char(byte.into()))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.escape_ascii())
    }
}

/// Quotes bytes for a message: escaped, so that they cannot steer a terminal, and cut short.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 80;
    let ellipsis = if bytes.len() > SHOWN { "..." } else { "" };
    format!("\"{}\"{ellipsis}", bytes[..bytes.len().min(SHOWN)].escape_ascii())
}

/// A `u32` length, and then the bytes.
impl<S: Scope> Wire<S> for Text {
    const MIN_SIZE: usize = 4;

    #[inline(always)]
    fn parser<'a, O: Observer>(_: u32) -> impl Parser<Input<'a, O, S>, Self, Error> {
        inlined!("text", |input| {
            let len = field("length", Role::Count, u32::parser(0)).parse_next(input)? as usize;
            // Copying a fixed number of bytes is much quicker than copying just enough.
            let window = input.input.first_chunk().filter(|_| len <= INLINE_LEN);
            let text = span(take(len), |text| quoted(text)).parse_next(input)?;
            Ok(window.map_or_else(|| text.into(), |window| Text(Repr::Inline(len as u8, *window))))
        })
    }

    fn write(&self, output: &mut Output<S>, _: u32) -> Result<()> {
        output.put(&narrow_count::<u32>(self.len())?);
        output.bytes.extend_from_slice(self);
        Ok(())
    }
}
