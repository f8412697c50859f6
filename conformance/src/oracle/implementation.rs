//! What the oracle asks of an implementation.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Error, ErrorKind, Format, ReadOptions};

use super::{FaultKind, crash};
use crate::Edit;
use crate::panics::{self, Panic};

/// A codec under test. Every op that is not overridden answers [`Refusal::Unsupported`].
///
/// A panic fails the case and the run goes on. An abort or an endless loop cannot be caught inside
/// the process; for that, [`serve`](super::serve) the implementation from a binary of its own.
#[allow(unused_variables, reason = "the names document the arguments")]
pub trait Implementation {
    /// The name and version, for reports.
    fn name(&self) -> String;

    /// The formats to ask about.
    fn formats(&self) -> Vec<Format> {
        Format::ALL.to_vec()
    }

    /// The ops to ask for.
    fn ops(&self) -> Vec<Op> {
        Op::ALL.to_vec()
    }

    /// Reads the file and writes it again.
    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        Err(Refusal::unimplemented())
    }

    /// Reads the file, and gives its JSON form. Any key may be left out.
    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        Err(Refusal::unimplemented())
    }

    /// Reads the file, and nothing more. It is asked only where no other op is answered.
    fn open(&mut self, input: Input<'_>) -> Answer<()> {
        Err(Refusal::unimplemented())
    }

    /// Reads the file, and gives the library's own objects as any JSON at all. It is asked only where
    /// [`decode`](Self::decode) is not answered.
    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        Err(Refusal::unimplemented())
    }

    /// Writes the file that a JSON form describes. Keys named `layout` may be ignored.
    fn encode(
        &mut self,
        format: Format,
        expansion: Option<Expansion>,
        json: &str,
    ) -> Answer<Vec<u8>> {
        Err(Refusal::unimplemented())
    }

    /// Lists what is wrong with the file.
    fn validate(&mut self, input: Input<'_>) -> Answer<Vec<Problem>> {
        Err(Refusal::unimplemented())
    }

    /// Reads the file, makes the edits in order, and writes it.
    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        Err(Refusal::unimplemented())
    }

    /// Converts a WDL. `listfile` has lines of `fdid;path`.
    fn convert(&mut self, input: Input<'_>, to: Expansion, listfile: &str) -> Answer<Vec<u8>> {
        Err(Refusal::unimplemented())
    }

    /// What keeps the implementation from being asked, through no fault of its own: a full disk,
    /// say. Once there is one, the run ends, and the last answer does not count.
    fn obstacle(&self) -> Option<&str> {
        None
    }

    /// An earlier answer that has since proved to be junk. To be called after each question, and
    /// after [`finish`](Self::finish).
    #[doc(hidden)]
    fn take_retraction(&mut self) -> Option<Retraction> {
        None
    }

    /// Ends a run, and waits for whatever is still on its way. Another run may follow.
    #[doc(hidden)]
    fn finish(&mut self) {}
}

/// An answer that looked sound until a second one came.
#[derive(Clone, Debug)]
pub struct Retraction {
    /// 0 is the last question.
    pub(super) questions_ago: usize,
    pub(super) breakdown: Breakdown,
}

impl Retraction {
    /// Its place in a list that has an item for each question, up to the last.
    pub(super) fn index(&self, questions: usize) -> Option<usize> {
        questions.checked_sub(1)?.checked_sub(self.questions_ago)
    }
}

/// A file to work on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Input<'a> {
    /// The format to read it as.
    pub format: Format,
    /// For a WDL, the expansion to read it as.
    pub expansion: Option<Expansion>,
    /// The bytes.
    pub data: &'a [u8],
}

impl<'a> Input<'a> {
    /// Describes a file.
    pub fn new(format: Format, expansion: Option<Expansion>, data: &'a [u8]) -> Self {
        Self { format, expansion, data }
    }

    /// The options with which our codec reads it.
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions::new().format(self.format).expansion(self.expansion)
    }

    pub(super) fn decode(self) -> worldcodec::Result<Document> {
        Document::decode_with(self.data, &self.read_options())
    }

    pub(super) fn check(self) -> worldcodec::Report {
        worldcodec::check(self.data, &self.read_options())
    }
}

/// The result of an op. `?` turns any error into [`Refusal::Rejected`].
pub type Answer<T> = Result<T, Refusal>;

/// Why an op has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The input is wrong. This is judged.
    Rejected(String),
    /// The implementation does not do this. This is counted, and not judged.
    Unsupported(String),
    /// The implementation itself went wrong, which always fails the case.
    Broke(Breakdown),
}

impl Refusal {
    fn unimplemented() -> Self {
        Self::Unsupported("not implemented".into())
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Rejected(error.to_string())
    }
}

/// A crash, a hang, a flood or a reply that is not of the protocol.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breakdown {
    /// Which of these it was.
    pub kind: FaultKind,
    /// What happened.
    pub message: String,
    /// The end of the program's standard error. A fatal message is among its first four lines or
    /// its last four.
    pub stderr: String,
    /// What is the same each time that this goes wrong.
    pub(super) cause: String,
    /// Whether the message only says how a process ended.
    pub(super) has_died: bool,
}

impl Breakdown {
    pub(super) fn new(kind: FaultKind, cause: &str, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            stderr: String::new(),
            cause: cause.into(),
            has_died: false,
        }
    }

    /// An error that the implementation reported itself, perhaps with its stack.
    pub(super) fn of_error(message: String) -> Self {
        let cause = crash::cause(&message).unwrap_or_else(|| crash::general(&message));
        let (headline, stack) = message.trim().split_once('\n').unwrap_or((&message, ""));
        // Python's message comes after its stack.
        let headline = if crash::is_traceback(headline.trim_end()) {
            stack.lines().last().unwrap_or(headline)
        } else {
            headline
        };
        let stderr = if stack.is_empty() { String::new() } else { crash::worth_showing(&message) };
        Self { stderr, ..Self::new(FaultKind::Crashed, &cause, headline.trim()) }
    }

    /// A program that ended as `message` says, which is the cause if it left no better one.
    pub(super) fn of_death(message: String, stderr: &str) -> Self {
        let cause = crash::cause_of_death(stderr).unwrap_or_else(|| message.clone());
        Self {
            kind: FaultKind::Crashed,
            message,
            stderr: crash::worth_showing(stderr),
            cause,
            has_died: true,
        }
    }
}

/// One thing that an implementation finds wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// An error, or only a warning.
    pub is_error: bool,
    /// The rule's id. It is compared only if it is one of ours.
    pub rule: Option<String>,
    /// Where in the file.
    pub offset: Option<u64>,
}

impl Problem {
    /// Something that makes the file invalid.
    pub fn error() -> Self {
        Self { is_error: true, rule: None, offset: None }
    }

    /// Something that a working file may have.
    pub fn warning() -> Self {
        Self { is_error: false, ..Self::error() }
    }

    /// Names the rule.
    #[must_use]
    pub fn rule(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// Says where.
    #[must_use]
    pub fn at(self, offset: impl Into<Option<u64>>) -> Self {
        Self { offset: offset.into(), ..self }
    }
}

/// One of the things that an [`Implementation`] can be asked. Each is scored apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the method of the same name")]
pub enum Op {
    Roundtrip,
    Decode,
    Encode,
    Validate,
    Edit,
    Convert,
    Open,
    Dump,
}

impl Op {
    /// Every op.
    pub const ALL: &'static [Self] = &[
        Self::Roundtrip,
        Self::Decode,
        Self::Encode,
        Self::Validate,
        Self::Edit,
        Self::Convert,
        Self::Open,
        Self::Dump,
    ];

    /// The name in the protocol.
    pub fn name(self) -> &'static str {
        match self {
            Self::Roundtrip => "roundtrip",
            Self::Decode => "decode",
            Self::Encode => "encode",
            Self::Validate => "validate",
            Self::Edit => "edit",
            Self::Convert => "convert",
            Self::Open => "open",
            Self::Dump => "dump",
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Op {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|op| op.name() == text).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|op| op.name()).collect();
            let message = format!("{text:?} is not an op; use one of {}", names.join(", "));
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }
}

/// Turns a panic into a crash.
pub(super) fn guarded<T>(call: impl FnOnce() -> Answer<T>) -> Answer<T> {
    panics::caught(call).unwrap_or_else(|Panic { place, message }| {
        let cause = crash::cause_of_panic(&place.unwrap_or_default(), &message);
        Err(Refusal::Broke(Breakdown::new(
            FaultKind::Crashed,
            &cause,
            format!("panicked: {message}"),
        )))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panics_are_told_apart_by_their_place_and_not_their_numbers() {
        let cause = |read: fn(usize) -> u8, index| match guarded(|| Ok(read(index))) {
            Err(Refusal::Broke(how)) => how.cause,
            other => panic!("{other:?}"),
        };
        let header = |index| b"ab"[index];
        let body = |index| b"ab"[index];
        assert_eq!(cause(header, 3), cause(header, 70));
        assert_ne!(cause(header, 3), cause(body, 3));
    }
}
