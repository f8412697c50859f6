//! What a caller can say about a file before it is read.

use crate::wdl::Expansion;
use crate::{DEFAULT_MAX_SIZE, Format};

/// How to read a file.
///
/// ```
/// use worldcodec::{ReadOptions, wdl::Expansion};
///
/// let options = ReadOptions::new().expansion(Expansion::Wotlk).max_size(1 << 20);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadOptions {
    pub(crate) format: Option<Format>,
    pub(crate) expansion: Option<Expansion>,
    pub(crate) max_size: u64,
}

impl ReadOptions {
    /// Tells the format and the expansion from the content, and allows [`DEFAULT_MAX_SIZE`].
    pub fn new() -> Self {
        Self { format: None, expansion: None, max_size: DEFAULT_MAX_SIZE }
    }

    /// Refuses any other format.
    #[must_use]
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// The expansion that a WDL is for. Without one, the earliest that fits is taken.
    #[must_use]
    pub fn expansion(self, expansion: impl Into<Option<Expansion>>) -> Self {
        Self { expansion: expansion.into(), ..self }
    }

    /// Refuses a file of more than this many bytes.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Self { max_size, ..self }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new()
    }
}
