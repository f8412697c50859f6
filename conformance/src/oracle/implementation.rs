//! What the oracle asks of an implementation.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use worldcodec::wdl::Expansion;
use worldcodec::{Error, ErrorKind, Format, ReadOptions};

use super::FaultKind;
use crate::Edit;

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

    pub(super) fn broke(kind: FaultKind, message: impl Into<String>) -> Self {
        Self::Broke(Breakdown { kind, message: message.into(), stderr: String::new() })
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
    /// The end of the program's standard error.
    pub stderr: String,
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
}

impl Op {
    /// Every op.
    pub const ALL: &'static [Self] =
        &[Self::Roundtrip, Self::Decode, Self::Encode, Self::Validate, Self::Edit, Self::Convert];

    /// The name in the protocol.
    pub fn name(self) -> &'static str {
        match self {
            Self::Roundtrip => "roundtrip",
            Self::Decode => "decode",
            Self::Encode => "encode",
            Self::Validate => "validate",
            Self::Edit => "edit",
            Self::Convert => "convert",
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
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Refusal::broke(FaultKind::Crashed, format!("panicked: {text}")))
    })
}
