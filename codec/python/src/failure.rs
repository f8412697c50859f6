//! Turns every failure, a panic too, into a `worldcodec.Error`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;
use worldcodec::tree::{Path, Step};
use worldcodec::{Advice, Error, ErrorKind};

pub type Outcome<T> = Result<T, Failure>;

pub enum Failure {
    Codec(Error),
    /// What was not found is a file or a member.
    NoFile(Error),
    /// A Python value that is not of the type at this path.
    Misfit(Vec<Step>, String),
    Panic(String),
    Python(PyErr),
}

impl Failure {
    pub fn not_found(what: impl std::fmt::Display) -> Self {
        Error::new(ErrorKind::NotFound, format!("there is no {what}")).into()
    }

    pub fn invalid(why: impl Into<String>) -> Self {
        Error::new(ErrorKind::InvalidArgument, why).into()
    }

    /// For a failure in a value that stands at `steps`.
    pub fn under(self, steps: &[Step]) -> Self {
        match self {
            Self::Misfit(path, why) => Self::Misfit([steps, &path].concat(), why),
            other => other,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Codec(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let maker =
            if matches!(failure, Failure::NoFile(_)) { "MissingFileError" } else { "of_kind" };
        let arguments = match failure {
            Failure::Python(error) => return error,
            Failure::Panic(text) => {
                (format!("a fault in worldcodec: {text}"), "internal", None, None, None)
            }
            Failure::Misfit(steps, why) => {
                let path = Path::from(&steps[..]).to_string();
                (format!("{path}: {why}"), "invalid_argument", None, Some(path), None)
            }
            Failure::Codec(error) | Failure::NoFile(error) => {
                let path = Some(error.path().to_owned()).filter(|path| !path.is_empty());
                let advice = if error.advice() == Some(Advice::Force) {
                    "; force=True forces it"
                } else {
                    ""
                };
                (
                    format!("{error}{advice}"),
                    name_of(error.kind()),
                    error.rule(),
                    path,
                    error.offset(),
                )
            }
        };
        Python::attach(|py| {
            let module = py.import("worldcodec._errors");
            let made = module.and_then(|module| module.call_method1(maker, arguments));
            made.map_or_else(|error| error, Self::from_value)
        })
    }
}

fn name_of(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::UnknownFormat => "unknown_format",
        ErrorKind::TooLarge => "too_large",
        ErrorKind::Truncated => "truncated",
        ErrorKind::Malformed => "malformed",
        ErrorKind::UnknownLayout => "unknown_layout",
        ErrorKind::Unsupported => "unsupported",
        ErrorKind::Unencodable => "unencodable",
        ErrorKind::Invalid => "invalid",
        ErrorKind::Json => "json",
        ErrorKind::Refused => "refused",
        ErrorKind::NotFound => "not_found",
        ErrorKind::InvalidArgument => "invalid_argument",
        ErrorKind::Io => "io",
        ErrorKind::NotOnDisk => "not_on_disk",
        ErrorKind::Encrypted => "encrypted",
        ErrorKind::Damaged => "damaged",
        _ => "other",
    }
}

/// PyO3 would raise a panic as a `BaseException`, which no `except Exception` stops.
pub fn guarded<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Panic(text.unwrap_or_default().into()))
    })
}

/// As [`guarded`], while other Python threads run.
pub fn released<T: Send>(py: Python<'_>, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    py.detach(|| guarded(work))
}

/// As [`released`], for work in which only a file or a member can be missing.
pub fn on_files<T: Send>(py: Python<'_>, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    released(py, work).map_err(|failure| match failure {
        Failure::Codec(error) if error.kind() == ErrorKind::NotFound => Failure::NoFile(error),
        other => other,
    })
}

/// Python's numbers have no bounds, and PyO3's own refusal would not be one of our errors.
pub fn narrow<T: TryFrom<i64>>(number: &Bound<'_, PyAny>, what: &str) -> Outcome<T> {
    let narrowed = number.extract::<i64>().ok().and_then(|number| T::try_from(number).ok());
    narrowed.ok_or_else(|| Failure::invalid(format!("{number} is not {what}")))
}

/// For each `max_size`.
pub fn size(number: &Bound<'_, PyAny>) -> PyResult<u64> {
    Ok(narrow(number, "a size")?)
}
