//! Why a command stopped, and whose fault that is.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use worldcodec::{Error, ErrorKind};

use crate::output::say;

/// The exit status when a file or an implementation is at fault.
pub const BAD_FILE: u8 = 1;
/// The exit status when the call or the environment is.
pub const BAD_CALL: u8 = 2;

pub type Outcome<T = ExitCode> = Result<T, Failure>;

pub struct Failure {
    /// `None` if whoever was reading the output has gone, which is no news to them.
    message: Option<String>,
    status: u8,
}

impl Failure {
    pub fn bad_file(message: impl Display) -> Self {
        Self { message: Some(message.to_string()), status: BAD_FILE }
    }

    pub fn bad_call(message: impl Display) -> Self {
        Self { message: Some(message.to_string()), status: BAD_CALL }
    }

    /// For a command whose exit status is a verdict, which a closed pipe must not turn into 0.
    pub fn at_least(self, status: u8) -> Self {
        Self { status: self.status.max(status), ..self }
    }

    pub fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            say(format_args!("error: {message}"));
        }
        self.status.into()
    }

    fn of(error: &Error, text: String) -> Self {
        match error.kind() {
            ErrorKind::Io | ErrorKind::NotFound | ErrorKind::InvalidArgument => {
                Self::bad_call(text)
            }
            ErrorKind::TooLarge => Self::bad_file(format!("{text}; --max-size raises the limit")),
            _ => Self::bad_file(text),
        }
    }
}

/// A failure to write to standard output. All other input and output goes through the library.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { message: None, status: 0 },
            _ => Self::bad_call(format!("standard output: {error}")),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::of(&error, error.to_string())
    }
}

impl From<Box<dyn std::error::Error>> for Failure {
    fn from(error: Box<dyn std::error::Error>) -> Self {
        Self::bad_call(error)
    }
}

pub trait About<T> {
    /// Says which file an error is about.
    fn about(self, path: &Path) -> Outcome<T>;
}

impl<T> About<T> for Result<T, Error> {
    fn about(self, path: &Path) -> Outcome<T> {
        self.map_err(|error| Failure::of(&error, format!("{}: {error}", path.display())))
    }
}
