//! The one error type.

use std::panic::AssertUnwindSafe;
use std::{fmt, io};

use super::path::{Path, Step, join};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs that react to the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are not of a format that this call reads.
    UnknownFormat,
    /// The input is larger than the size limit.
    TooLarge,
    /// The input ends early, or a count or size reaches past its end.
    Truncated,
    /// The input breaks its format in some other way that stops the read.
    Malformed,
    /// A field selects a layout that nobody has documented.
    UnknownLayout,
    /// The input is recognised, but this version cannot read it.
    Unsupported,
    /// A value has no encoding.
    Unencodable,
    /// Validation found an error.
    Invalid,
    /// A JSON document is not the JSON form.
    Json,
    /// An edit or conversion would do damage, so nothing was changed.
    Refused,
    /// A file, archive member or fragment does not exist.
    NotFound,
    /// An argument, such as a key or an expansion name, makes no sense.
    InvalidArgument,
    /// The operating system reported a failure.
    Io,
    /// An install has a record of the file, but has not downloaded it.
    NotOnDisk,
    /// The file's key was not given, or the one given is wrong.
    Encrypted,
    /// A CASC install's stored bytes fail their checksums or sizes.
    Damaged,
}

/// What the caller could do about an [`Error`], for programs that have their own words for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Advice {
    /// Setting `allow_renumbering` forces the edit.
    AllowRenumbering,
    /// A later expansion has what this one lacks.
    LaterExpansion,
    /// A higher `max_size` lets the input through.
    RaiseMaxSize,
    /// A listfile could resolve the building, or `drop_unresolved` leave it out.
    ResolveOrDrop,
    /// A `Keyring` with the right key decrypts the file.
    GiveKey,
    /// A listfile may know the FileDataID of the path.
    GiveListfile,
    /// Take the target's model out first, as `CopyOptions::replace` does.
    ReplaceModel,
    /// The install has several products, and one must be named.
    NameProduct,
    /// Setting `force` lets the change go on.
    Force,
    /// `Wdl::accept_losses` gives up the tiles whose offsets lead nowhere.
    AcceptLosses,
    /// The install that the archive belongs to has the file that its delta applies to.
    OpenInstall,
}

impl Advice {
    /// What a message that carries this advice ends in.
    fn in_message(self) -> &'static str {
        match self {
            Self::AllowRenumbering => "; set allow_renumbering to force it",
            Self::GiveListfile => "; a listfile may help",
            Self::ReplaceModel => "; remove that model first",
            Self::NameProduct => "; name one, or open its folder",
            Self::AcceptLosses => "; accept_losses gives them up",
            _ => "",
        }
    }
}

/// A failure, with the offset and field where it happened when those are known.
///
/// It prints as one sentence: `offset 17510, tiles[0].holes: the chunk's size is 30, not 32`.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    /// The subjects, and from `reason_start` on what happened.
    message: String,
    reason_start: usize,
    offset: Option<u64>,
    path: String,
    /// Set where the kind alone does not say which rule the input broke.
    rule: Option<&'static str>,
    advice: Option<Advice>,
    /// Outermost first.
    subjects: Vec<String>,
    /// Never changed, so a panic cannot leave it half done.
    source: Option<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>,
}

impl Error {
    /// Makes an error, for example in your own storage source.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            reason_start: 0,
            offset: None,
            path: String::new(),
            rule: None,
            advice: None,
            subjects: Vec::new(),
            source: None,
        }))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What happened and to which file, without the offset and path.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The [`message`](Self::message) without its [`subjects`](Self::subjects).
    pub fn reason(&self) -> &str {
        &self.0.message[self.0.reason_start..]
    }

    /// The byte offset in the input, if the failure has one.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The field, as a path into the JSON form. Empty if the failure has none.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The id of the [`Rule`](crate::Rule) that the input or value breaks, if it breaks one.
    pub fn rule(&self) -> Option<&'static str> {
        self.0.rule
    }

    /// What the caller could do about it.
    pub fn advice(&self) -> Option<Advice> {
        self.0.advice
    }

    /// The files and members that it is about, outermost first: an archive, and then its member.
    pub fn subjects(&self) -> &[String] {
        &self.0.subjects
    }

    /// Says which file or member it is about, ahead of any that it names already.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        let lead = format!("{subject}: ");
        self.0.message.insert_str(0, &lead);
        self.0.reason_start += lead.len();
        self.0.subjects.insert(0, subject.to_string());
        self
    }

    /// Keeps the failure that led to this one, as its [`source`](std::error::Error::source).
    #[must_use]
    pub fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(AssertUnwindSafe(Box::new(source)));
        self
    }

    /// Drops the advice, for a program that gives it in its own words.
    #[must_use]
    pub fn without_advice(mut self) -> Self {
        if let Some(advice) = self.0.advice.take() {
            self.0.message.truncate(self.0.message.len() - advice.in_message().len());
        }
        self
    }

    pub(crate) fn advising(mut self, advice: Advice) -> Self {
        self.0.message += advice.in_message();
        self.0.advice = Some(advice);
        self
    }

    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset as u64);
        self
    }

    pub(crate) fn breaking(mut self, rule: &'static str) -> Self {
        self.0.rule = Some(rule);
        self
    }

    /// Puts a step in front of the path. Each caller adds its own as the error travels outwards.
    #[cold]
    pub(crate) fn within(self, step: impl Into<Step>) -> Self {
        self.under(&[step.into()])
    }

    #[cold]
    pub(crate) fn under(self, steps: &[Step]) -> Self {
        self.within_text(&Path(steps).to_string())
    }

    pub(crate) fn within_text(mut self, outer: &str) -> Self {
        self.0.path = join(outer, &self.0.path);
        self
    }

    /// Ends the reason with a further clause.
    pub(crate) fn adding(mut self, clause: impl fmt::Display) -> Self {
        self.0.message += &format!("; {clause}");
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }
}

#[cfg(feature = "storage")]
impl Error {
    /// Names one subject in place of all that it has.
    pub(crate) fn only_about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message.drain(..self.0.reason_start);
        self.0.reason_start = 0;
        self.0.subjects.clear();
        self.about(subject)
    }

    /// All of it but its source, which cannot be copied.
    pub(crate) fn duplicate(&self) -> Self {
        let Details { message, path, subjects, .. } = &*self.0;
        let (message, path, subjects) = (message.clone(), path.clone(), subjects.clone());
        Self(Box::new(Details { message, path, subjects, source: None, ..*self.0 }))
    }

    /// Starts the reason with the part of an archive that it concerns.
    pub(crate) fn in_part(mut self, part: impl fmt::Display) -> Self {
        self.0.message.insert_str(self.0.reason_start, &format!("{part}: "));
        self
    }

    /// As [`at`](Self::at), for a file that need not fit in memory.
    pub(crate) fn at_position(mut self, offset: u64) -> Self {
        self.0.offset = Some(offset);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Details { offset, path, subjects, .. }, message) = (&*self.0, self.reason());
        subjects.iter().try_for_each(|subject| write!(f, "{subject}: "))?;
        match (offset, path.is_empty()) {
            (Some(offset), false) => write!(f, "offset {offset}, {path}: {message}"),
            (Some(offset), true) => write!(f, "offset {offset}: {message}"),
            (None, false) => write!(f, "{path}: {message}"),
            (None, true) => f.write_str(message),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| &*source.0 as _)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // For a name such as `*.wdl`, Windows says that it is invalid.
        let missing = error.kind() == io::ErrorKind::NotFound
            || cfg!(windows) && error.kind() == io::ErrorKind::InvalidFilename;
        let kind = if missing { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::new(kind, error.to_string()).caused_by(error)
    }
}

/// Makes an [`Error`] from a kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}
pub(crate) use error;
