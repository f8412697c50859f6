//! Strings that a file keeps in a shared block and refers to by offset.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::error::Result;
use super::pool::Pool;
use super::text::{Text, quoted};

/// A name from a file's block of strings: a WLD name, or a building's path in a WDL.
///
/// A name carries its text, so it can move between files, and cloning it copies no bytes.
/// Writing finds it a place in the block.
///
/// ```
/// use worldcodec::Name;
///
/// assert_eq!(Name::from("TREE_ACTORDEF").as_bytes(), Some(&b"TREE_ACTORDEF"[..]));
/// assert_eq!(Name::NONE.as_bytes(), None);
/// ```
///
/// Names compare, sort and hash by their text, whichever file they come from, so they can be the
/// keys of a map. [`NONE`](Self::NONE) sorts first, and then the unresolved ones. A name never
/// changes inside a map: if clippy says that it may, list it under `ignore-interior-mutability`.
///
/// ```
/// use std::collections::BTreeMap;
/// use worldcodec::Name;
///
/// let heights = BTreeMap::from([(Name::from("OAK"), 30), (Name::from("ASH"), 25)]);
/// assert_eq!(heights[&Name::from("OAK")], 30);
/// assert_eq!(heights.keys().next().unwrap(), &"ASH");
/// ```
#[derive(Clone, Default)]
pub struct Name(pub(crate) Repr);

#[derive(Clone, Default)]
pub(crate) enum Repr {
    #[default]
    None,
    Pooled(Arc<Pool>, u32),
    Unresolved(i64),
}

impl Name {
    /// No name.
    pub const NONE: Self = Self(Repr::None);

    /// Takes each character as the byte of the same number, as the JSON form does.
    ///
    /// # Errors
    ///
    /// If a character is over U+00FF.
    ///
    /// ```
    /// use worldcodec::Name;
    ///
    /// let name = Name::from_latin1("TÜR")?;
    /// assert_eq!((name.as_bytes(), name.to_string()), (Some(&b"T\xDCR"[..]), "TÜR".into()));
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn from_latin1(text: &str) -> Result<Self> {
        Text::from_latin1(text).map(|text| text.as_bytes().into())
    }

    /// A number that names no string: it points outside the block, or at more than 1 KiB of text.
    pub fn unresolved(stored: i64) -> Self {
        Self(Repr::Unresolved(stored))
    }

    /// The text, unless the name is [`NONE`](Self::NONE) or unresolved.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match &self.0 {
            Repr::Pooled(pool, offset) => Some(pool.string_at(*offset)),
            _ => None,
        }
    }

    /// The number in the file, if it names no string.
    pub fn as_unresolved(&self) -> Option<i64> {
        match self.0 {
            Repr::Unresolved(stored) => Some(stored),
            _ => None,
        }
    }

    /// Whether this is [`NONE`](Self::NONE).
    pub fn is_none(&self) -> bool {
        matches!(self.0, Repr::None)
    }

    /// What two names must share to be equal.
    fn meaning(&self) -> (Option<&[u8]>, Option<i64>) {
        (self.as_bytes(), self.as_unresolved())
    }

    /// The name at `offset` of `pool`, or else the bare number that the file `stored`.
    #[inline]
    pub(crate) fn resolve(pool: Option<&Arc<Pool>>, offset: u32, stored: i64) -> Self {
        match pool {
            Some(pool) if pool.resolves(offset) => Self(Repr::Pooled(Arc::clone(pool), offset)),
            _ => Self::unresolved(stored),
        }
    }

    /// Its offset, if a search for its text would not find it: inside a string, or a second copy.
    pub(crate) fn odd_offset(&self) -> Option<u32> {
        let Repr::Pooled(pool, offset) = &self.0 else { return None };
        Some(*offset).filter(|&at| !pool.is_found_at(at))
    }

    /// Asks for the text to be taken from `offset` of a file's block, if it is there.
    pub(crate) fn prefer_offset(&mut self, offset: u32) {
        if let Some(text) = self.as_bytes() {
            self.0 = Repr::Pooled(Pool::single(text), offset);
        }
    }

    /// Whether the name points into the middle of one of `recorded`'s strings.
    pub(crate) fn starts_inside_a_string_of(&self, recorded: &Arc<Pool>) -> bool {
        self.offset_in(recorded).is_some_and(|offset| !recorded.starts_string(offset))
    }

    /// Its offset, if it was read from `recorded`.
    pub(crate) fn offset_in(&self, recorded: &Arc<Pool>) -> Option<u32> {
        match &self.0 {
            Repr::Pooled(pool, offset) if recorded.has_at(pool, *offset) => Some(*offset),
            _ => None,
        }
    }
}

impl From<&[u8]> for Name {
    fn from(text: &[u8]) -> Self {
        Self(Repr::Pooled(Pool::single(text), 0))
    }
}

/// Takes the string's UTF-8 bytes. See also [`Name::from_latin1`].
impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.meaning().hash(hasher);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.meaning().cmp(&other.meaning())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == Some(other.as_bytes())
    }
}

/// Prints the text as Latin-1, and nothing if there is none.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Text::from(self.as_bytes().unwrap_or_default()).fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::None => f.write_str("none"),
            Repr::Pooled(pool, offset) => f.write_str(&quoted(pool.string_at(*offset))),
            Repr::Unresolved(stored) => write!(f, "unresolved {stored}"),
        }
    }
}
