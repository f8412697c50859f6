//! A second, naive reading of the formats and of their edits, made from the format pages. It shares
//! no code with the codec, so the two can check each other, and it can write what the codec never
//! would.

pub(crate) mod scn;
pub(crate) mod wdl;
pub(crate) mod wld;

use serde_json::Value;

use crate::Edit;

/// What a model expects of an edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prediction {
    Made,
    Refused,
    /// The model knows no such edit, and is of no further use.
    Unknown,
}

impl From<Option<()>> for Prediction {
    fn from(made: Option<()>) -> Self {
        made.map_or(Self::Refused, |()| Self::Made)
    }
}

/// A file that follows edits by itself.
pub(crate) trait Model {
    /// Makes the edit, unless it has to be refused.
    fn edit(&mut self, edit: &Edit) -> Prediction;

    /// Whether the edits have left something that a file can say.
    fn is_writable(&self) -> bool;

    /// Panics unless `written` is what the edits should have made of the file.
    fn assert_is(&self, written: &[u8]);
}

pub(crate) fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// The numbers in a piece of JSON, however deeply they are nested.
fn numbers(value: &Value) -> Vec<i64> {
    let mut found = Vec::new();
    let mut left = vec![value];
    while let Some(value) = left.pop() {
        found.extend(value.as_i64());
        left.extend(value.as_array().into_iter().flatten().rev());
    }
    found
}

/// In the JSON form each character stands for one byte.
fn latin1(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|character| u8::try_from(character).ok()).collect()
}

/// Steps through bytes. Each method gives `None` where they run out.
struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, len: u64) -> Option<&'a [u8]> {
        let taken = self.bytes[self.at..].get(..usize::try_from(len).ok()?)?;
        self.at += taken.len();
        Some(taken)
    }

    fn skip(&mut self, len: u64) -> Option<()> {
        self.take(len).map(drop)
    }

    fn skip_if(&mut self, is_present: bool, len: u64) -> Option<()> {
        self.skip(if is_present { len } else { 0 })
    }

    fn word(&mut self) -> Option<u64> {
        word(self.take(4)?, 0).map(u64::from)
    }

    fn half(&mut self) -> Option<u64> {
        Some(u16::from_le_bytes(*self.take(2)?.first_chunk()?).into())
    }

    /// A count, and that many items of `size` bytes.
    fn counted(&mut self, size: u64) -> Option<&'a [u8]> {
        let count = self.word()?;
        self.take(count * size)
    }
}
