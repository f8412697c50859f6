//! What an implementation did wrong.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::values::Difference;
use crate::oracle::Breakdown;
use crate::oracle::text::{excerpt, without_numbers};

/// The way in which an answer is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FaultKind {
    /// It panicked, aborted, exited or reported an error of its own.
    Crashed,
    /// It did not answer in time.
    Hung,
    /// It wrote without end.
    Flooded,
    /// Its reply is not of the protocol.
    Junk,
    /// The file that it wrote means something else, or is no longer valid.
    Damaged,
    /// It read a value wrongly.
    Misread,
    /// It refused what it has to accept.
    Refused,
    /// It accepted what it has to refuse.
    Accepted,
    /// It found an error, but named another rule or place.
    Misnamed,
    /// The file that it wrote means the same, in other bytes.
    Respelt,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One wrong answer. The wording of its texts may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// How it is wrong.
    pub kind: FaultKind,
    /// What faults of one kind are grouped by: a rule, a message, or up to four fields without
    /// their indices.
    pub causes: Vec<String>,
    /// What happened, in one line.
    pub message: String,
    /// The first byte that differs, or the place of the error that was missed.
    pub offset: Option<u64>,
    /// The field at `offset`, or the value that was misread.
    pub field: Option<String>,
    /// What should be there.
    pub expected: Option<String>,
    /// What is there.
    pub got: Option<String>,
    /// What else is known.
    pub note: Option<String>,
    /// The end of the program's standard error.
    pub stderr: Option<String>,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, cause: impl Into<String>, message: impl AsRef<str>) -> Self {
        Self {
            kind,
            causes: vec![excerpt(&cause.into(), 120)],
            message: excerpt(message.as_ref(), 400),
            offset: None,
            field: None,
            expected: None,
            got: None,
            note: None,
            stderr: None,
        }
    }

    pub(super) fn of_fields(kind: FaultKind, differences: &[Difference], message: String) -> Self {
        let causes = differences.iter().map(|difference| difference.cause.clone()).collect();
        Self { causes, ..Self::new(kind, "", message) }
    }

    pub(super) fn refused(what: &str, why: &str) -> Self {
        Self::new(FaultKind::Refused, without_numbers(why), format!("{what} was refused: {why}"))
    }

    pub(super) fn at(self, finding: &worldcodec::Finding) -> Self {
        let field = Some(finding.path.clone()).filter(|path| !path.is_empty());
        Self { offset: finding.offset, field, ..self }
    }
}

impl From<Breakdown> for Fault {
    fn from(Breakdown { kind, message, stderr, cause }: Breakdown) -> Self {
        let stderr = Some(stderr).filter(|text| !text.is_empty());
        Self { stderr, ..Self::new(kind, cause, &message) }
    }
}
