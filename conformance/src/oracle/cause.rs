//! What an implementation did wrong.

use std::fmt;

use serde::{Deserialize, Serialize};
use worldcodec::Finding;
use worldcodec::tree::Path;

use super::text::excerpt;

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

/// How something differs from what it should be.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Topic` puts each into words")]
pub enum Difference {
    /// The subject is not a part of the file, but a rule, a crash or a refusal.
    #[default]
    None,
    Value,
    Length,
    Case,
    Order,
    Lost,
    Added,
    Grown,
    Cut,
    Unreadable,
    Moved,
    Swapped,
}

/// What a cause has in common with the same fault in other cases. It displays as the cause's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Topic {
    /// A field of a type of record, a kind of value, a rule, or where and why a program gave up.
    /// It is part of the id, so rewording one outdates users' lists of known failures.
    pub subject: String,
    /// What became of it.
    pub difference: Difference,
    /// The edit that it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

impl Topic {
    pub(super) fn new(subject: impl AsRef<str>, difference: Difference) -> Self {
        Self { subject: excerpt(subject.as_ref().trim(), 160), difference, after: None }
    }

    /// Of a rule, a crash or a refusal.
    pub(super) fn of(subject: impl AsRef<str>) -> Self {
        Self::new(subject, Difference::None)
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self.difference {
            Difference::None | Difference::Value => "",
            Difference::Length => " has another length",
            Difference::Case => " changes its letter case",
            Difference::Order => " is reordered",
            Difference::Lost => " is lost",
            Difference::Added => " is added",
            Difference::Grown => " grows",
            Difference::Cut => " is cut short",
            Difference::Unreadable => " is unreadable",
            Difference::Moved => " moves",
            Difference::Swapped => " trade places",
        };
        write!(f, "{}{words}", self.subject)?;
        self.after.iter().try_for_each(|edit| write!(f, ", after {edit}"))
    }
}

/// One of the independent things that are wrong with an answer. The wording of its texts may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// Its format, kind and topic, as a list of known failures has them:
    /// `wld:damaged:fragments[mesh].positions:length`.
    #[serde(default)]
    pub id: String,
    /// How the answer is wrong.
    pub kind: FaultKind,
    /// What is wrong.
    #[serde(flatten)]
    pub topic: Topic,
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
    #[serde(default)]
    pub(super) trace: Trace,
}

/// What a report needs in order to group and rank a cause.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Trace {
    pub input: InputClass,
    /// Whether the output cannot be read at all.
    pub is_fatal: bool,
    /// The topic without the record's type, the edit or the oddity, any of which may be innocent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broader: Option<Topic>,
    /// Whether that is a class, such as all references, of which a few members are enough to blame it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_of_a_class: bool,
    /// Of a refusal or a hang: the shape that its case is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
    /// And the tags of all the shapes in the input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<u32>,
    /// Where it is in the expected file. Only the diagnosis needs this.
    #[serde(skip)]
    pub path: Option<Path>,
}

/// How like a real file an input is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum InputClass {
    Real,
    #[default]
    Ordinary,
    Odd,
    Invalid,
    Absurd,
}

impl Cause {
    pub(super) fn new(kind: FaultKind, topic: Topic, message: impl AsRef<str>) -> Self {
        let (id, offset, [field, expected, got, note], trace) = Default::default();
        let message = excerpt(message.as_ref(), 400);
        Self { id, kind, topic, message, offset, field, expected, got, note, trace }
    }

    pub(super) fn at_finding(self, finding: &Finding) -> Self {
        let field = Some(finding.path.clone()).filter(|path| !path.is_empty());
        Self { offset: finding.offset, field, ..self }
    }

    pub(super) fn at(mut self, path: impl Into<Path>) -> Self {
        self.trace.path = Some(path.into());
        self
    }

    pub(super) fn showing(self, expected: impl AsRef<str>, got: impl AsRef<str>) -> Self {
        let [expected, got] = [expected.as_ref(), got.as_ref()].map(|it| Some(excerpt(it, 160)));
        Self { expected, got, ..self }
    }

    pub(super) fn noting(self, note: impl AsRef<str>) -> Self {
        Self { note: Some(excerpt(note.as_ref(), 400)), ..self }
    }

    pub(super) fn fatal(mut self) -> Self {
        self.trace.is_fatal = true;
        self
    }

    /// Gives it a more exact topic, and keeps the one that it had as the broader one.
    pub(super) fn narrowed(mut self, topic: Topic) -> Self {
        self.trace.broader = Some(std::mem::replace(&mut self.topic, topic));
        self
    }

    /// As [`narrowed`](Self::narrowed), where only the subject is more exact.
    pub(super) fn narrowed_to(self, subject: impl AsRef<str>) -> Self {
        let topic = Topic::new(subject, self.topic.difference);
        self.narrowed(topic)
    }

    /// Names a class of subjects, in several of which one fault would show.
    pub(super) fn among(mut self, class: &str) -> Self {
        (self.trace.broader, self.trace.is_of_a_class) =
            (Some(Topic::new(class, self.topic.difference)), true);
        self
    }

    pub(super) fn is_respelling(&self) -> bool {
        self.kind == FaultKind::Respelt
    }
}

/// One wrong answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// At least one, and the worst first.
    pub causes: Vec<Cause>,
    /// The end of the program's standard error.
    pub stderr: Option<String>,
}

impl Fault {
    /// Ranks the causes and gives them their ids.
    pub(super) fn new(format: impl fmt::Display, mut causes: Vec<Cause>, stderr: &str) -> Self {
        causes.sort_by_key(|cause| (!cause.trace.is_fatal, cause.kind));
        for Cause { id, kind, topic: Topic { subject, difference, after }, trace, .. } in
            &mut causes
        {
            let difference = (*difference != Difference::None).then(|| format!("{difference:?}"));
            let ends =
                [difference.map(|it| it.to_lowercase()), after.clone()].into_iter().flatten();
            *id = ends.fold(format!("{format}:{kind}:{subject}"), |id, end| format!("{id}:{end}"));
            trace.path = None;
        }
        Self { causes, stderr: Some(stderr.into()).filter(|_| !stderr.is_empty()) }
    }

    /// The cause that stands for it.
    pub fn first(&self) -> &Cause {
        &self.causes[0]
    }

    /// The same fault, with the broader topic of each cause that has one.
    pub(super) fn broadened(mut self, format: impl fmt::Display) -> Self {
        for cause in &mut self.causes {
            cause.topic = cause.trace.broader.take().unwrap_or_else(|| cause.topic.clone());
        }
        Self::new(format, self.causes, &self.stderr.unwrap_or_default())
    }

    /// The same fault, with the causes for which `leads` holds in front.
    pub(super) fn led_by(mut self, leads: impl Fn(&Cause) -> bool) -> Self {
        self.causes.sort_by_key(|cause| !leads(cause));
        self
    }
}
