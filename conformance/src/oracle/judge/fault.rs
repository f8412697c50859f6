//! What an implementation did wrong.

use std::fmt;

use serde::{Deserialize, Serialize};
use worldcodec::tree::Path;
use worldcodec::{Evidence, Finding};

use crate::oracle::Breakdown;
use crate::oracle::text::excerpt;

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

/// One wrong answer. Its fields tell of the worst of its causes. The wording of its texts may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// How it is wrong.
    pub kind: FaultKind,
    /// The [name](Cause::name) of each cause.
    pub causes: Vec<String>,
    /// What happened, in one line.
    pub message: String,
    /// Where the field starts, or the place of the error that was missed.
    pub offset: Option<u64>,
    /// The field that was changed or misread.
    pub field: Option<String>,
    /// What should be there.
    pub expected: Option<String>,
    /// What is there.
    pub got: Option<String>,
    /// What else is known.
    pub note: Option<String>,
    /// The end of the program's standard error.
    pub stderr: Option<String>,
    /// Each cause in full, the worst first. A report of the first release has none.
    #[serde(default)]
    pub details: Vec<Cause>,
}

/// One of the independent things that are wrong with an answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// What it has in common with the same fault in other cases: a type of record and a field, a
    /// rule, or a fatal message.
    pub name: String,
    /// How it is wrong.
    pub kind: FaultKind,
    /// What happened, in one line.
    pub message: String,
    /// As in a [`Fault`].
    pub offset: Option<u64>,
    /// As in a [`Fault`].
    pub field: Option<String>,
    /// As in a [`Fault`].
    pub expected: Option<String>,
    /// As in a [`Fault`].
    pub got: Option<String>,
    /// As in a [`Fault`].
    pub note: Option<String>,
    #[serde(default)]
    pub(in crate::oracle) trace: Trace,
}

/// What a report needs in order to group and rank a cause.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::oracle) struct Trace {
    pub input: Likeness,
    /// Whether the output cannot be read at all.
    pub is_fatal: bool,
    /// The name without the record's type, the edit or the oddity, any of which may be innocent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub general: Option<String>,
    /// The entry of the census that provokes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
    /// Of a refusal: the tags of all the shapes in the input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<u32>,
}

/// How like a real file an input is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::oracle) enum Likeness {
    #[default]
    Ordinary,
    Odd,
    Invalid,
    Absurd,
}

/// A cause while it is being judged.
#[derive(Clone, Debug)]
pub(in crate::oracle) struct Charge {
    pub cause: Cause,
    /// Wrong only by our inference or by our taste.
    pub is_doubtful: bool,
    /// Where it is in the expected file.
    pub path: Option<Path>,
    pub stderr: Option<String>,
}

impl Charge {
    pub fn new(kind: FaultKind, name: impl AsRef<str>, message: impl AsRef<str>) -> Self {
        let (name, message) = (excerpt(name.as_ref().trim(), 160), excerpt(message.as_ref(), 400));
        let (offset, [field, expected, got, note], trace) = Default::default();
        let cause = Cause { name, kind, message, offset, field, expected, got, note, trace };
        Self { cause, is_doubtful: false, path: None, stderr: None }
    }

    pub fn resting_on(self, evidence: Evidence) -> Self {
        self.doubtful_if(evidence == Evidence::Inference)
    }

    pub fn doubtful_if(self, is_doubtful: bool) -> Self {
        Self { is_doubtful: self.is_doubtful || is_doubtful, ..self }
    }

    pub fn at_finding(mut self, finding: &Finding) -> Self {
        self.cause.offset = finding.offset;
        self.cause.field = Some(finding.path.clone()).filter(|path| !path.is_empty());
        self
    }

    pub fn at(self, path: impl Into<Path>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub fn showing(mut self, expected: impl AsRef<str>, got: impl AsRef<str>) -> Self {
        self.cause.expected = Some(excerpt(expected.as_ref(), 160));
        self.cause.got = Some(excerpt(got.as_ref(), 160));
        self
    }

    pub fn noting(mut self, note: impl AsRef<str>) -> Self {
        self.cause.note = Some(excerpt(note.as_ref(), 400));
        self
    }

    pub fn fatal(mut self) -> Self {
        self.cause.trace.is_fatal = true;
        self
    }

    /// Makes the name more exact, and keeps the one that it had as the general one.
    pub fn narrowed(mut self, name: impl FnOnce(&str) -> String) -> Self {
        let narrow = excerpt(&name(&self.cause.name), 160);
        self.cause.trace.general = Some(std::mem::replace(&mut self.cause.name, narrow));
        self
    }

    pub fn is_respelling(&self) -> bool {
        self.cause.kind == FaultKind::Respelt
    }
}

impl From<Breakdown> for Charge {
    fn from(Breakdown { kind, message, stderr, cause }: Breakdown) -> Self {
        Self {
            stderr: Some(stderr).filter(|text| !text.is_empty()),
            ..Self::new(kind, cause, &message)
        }
    }
}

impl Fault {
    pub(in crate::oracle) fn of(mut charges: Vec<Charge>) -> Option<Self> {
        charges.sort_by_key(|it| (!it.cause.trace.is_fatal, it.cause.kind));
        let Charge { cause, stderr, .. } = charges.first()?.clone();
        let Cause { kind, message, offset, field, expected, got, note, .. } = cause;
        let details: Vec<_> = charges.into_iter().map(|charge| charge.cause).collect();
        let causes = details.iter().map(|cause| cause.name.clone()).collect();
        Some(Self { kind, causes, message, offset, field, expected, got, note, stderr, details })
    }

    /// The details, or as much of them as a report of the first release has.
    pub(in crate::oracle) fn each_cause(&self) -> Vec<Cause> {
        let Self { kind, message, offset, field, expected, got, note, details, .. } = self.clone();
        let only = Cause {
            name: String::new(),
            kind,
            message,
            offset,
            field,
            expected,
            got,
            note,
            trace: Trace::default(),
        };
        match details.is_empty() {
            true => self
                .causes
                .iter()
                .map(|name| Cause { name: name.clone(), ..only.clone() })
                .collect(),
            false => details,
        }
    }

    /// The same fault, with the cause called `name` in its fields.
    pub(in crate::oracle) fn led_by(&self, name: &str) -> Self {
        let (mut first, others): (Vec<_>, Vec<_>) =
            self.each_cause().into_iter().partition(|it| it.name == name);
        first.extend(others);
        let Some(Cause { kind, message, offset, field, expected, got, note, .. }) =
            first.first().cloned()
        else {
            return self.clone();
        };
        let causes = first.iter().map(|cause| cause.name.clone()).collect();
        Self {
            kind,
            causes,
            message,
            offset,
            field,
            expected,
            got,
            note,
            stderr: self.stderr.clone(),
            details: first,
        }
    }
}
