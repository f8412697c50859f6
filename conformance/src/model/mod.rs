//! A second, naive reading of the formats, their edits and their rules, after the format pages. It
//! shares no code with the codec, so the two can check each other, and it can write what the codec
//! never would.

pub(crate) mod fields;
pub(crate) mod meaning;
mod path_edit;
pub(crate) mod scn;
pub(crate) mod wdl;
pub(crate) mod wld;

use serde_json::Value;
use worldcodec::tree::Tree;
use worldcodec::{Document, Severity};

pub(crate) use self::path_edit::PathEdit;
use crate::Edit;

/// What a model expects of an edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prediction {
    Made,
    Refused,
    /// The model knows no such edit.
    Unknown,
}

impl From<Option<()>> for Prediction {
    fn from(made: Option<()>) -> Self {
        made.map_or(Self::Refused, |()| Self::Made)
    }
}

/// The document before an edit, from which a model takes the fields that it has no layout of.
#[derive(Clone, Copy)]
pub(crate) struct Witness<'a> {
    pub(crate) before: &'a Document,
}

impl Witness<'_> {
    /// The JSON form of the fragment or the section that an edit is in, once that is made.
    fn edited_item(self, edit: &PathEdit<'_>) -> Option<(usize, Value)> {
        let index = edit.steps[1].parse().ok()?;
        let item = self.before.tree().get(&format!("{}[{index}]", edit.steps[0])).ok()?.to_string();
        let mut form = serde_json::from_str(&item).ok()?;
        edit.on_item(&mut form).map(|()| (index, form))
    }

    /// Whether an edit inserts an item ahead of one that equals it.
    fn is_twin(self, edit: &PathEdit<'_>) -> bool {
        let displaced = self.before.tree().get(&edit.steps.join(".")).ok();
        let displaced =
            displaced.and_then(|it| serde_json::from_str::<Value>(&it.to_string()).ok());
        edit.resizes && displaced.is_some() && displaced.as_ref() == edit.value
    }
}

/// A file that follows edits by itself.
pub(crate) trait Model {
    /// Makes the edit, unless it has to be refused.
    fn edit(&mut self, edit: &Edit, witness: Witness<'_>) -> Prediction;

    /// Whether the edits have left something that a file can say.
    fn is_writable(&self) -> bool;

    /// Panics unless `written` is what the edits should have made of the file.
    fn assert_is(&self, written: &[u8]);
}

/// What a file breaks.
#[derive(Default)]
pub(crate) struct Breaches {
    /// Each with its rule and its path.
    pub(crate) all: Vec<(&'static str, Severity, String)>,
    /// The rules that `fix` would mend in this file, whether or not it breaks them.
    pub(crate) fixable: Vec<&'static str>,
}

/// Notes a breach if the condition holds. The path is a format string.
macro_rules! breach {
    ($found:expr, $is_broken:expr, $severity:expr, $rule:expr, $($path:tt)+) => {{
        let is_broken = $is_broken;
        if is_broken {
            $found.all.push(($rule, $severity, format!($($path)+)));
        }
    }};
}
use breach;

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
