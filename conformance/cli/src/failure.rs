//! Why a command stopped, and whose fault that is.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use worldcodec::{Advice, Error, ErrorKind};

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

    pub fn status(&self) -> u8 {
        self.status
    }

    pub fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            say(format_args!("error: {message}"));
        }
        self.status.into()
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
        let cause = std::error::Error::source(&error).and_then(|it| it.downcast_ref::<io::Error>());
        if let Some(closed @ io::ErrorKind::BrokenPipe) = cause.map(io::Error::kind)
            && error.subjects() == ["-"]
        {
            return io::Error::from(closed).into();
        }
        let (kind, advice) = (error.kind(), error.advice().and_then(in_flags));
        // A delta is as it should be. It was asked for in the wrong place.
        let is_delta = error.advice() == Some(Advice::OpenInstall);
        let text = match advice {
            Some(advice) => format!("{}; {advice}", error.without_advice()),
            None => error.to_string(),
        };
        match kind {
            _ if is_delta => Self::bad_call(text),
            ErrorKind::Io
            | ErrorKind::NotFound
            | ErrorKind::InvalidArgument
            | ErrorKind::NotOnDisk
            | ErrorKind::Encrypted => Self::bad_call(text),
            _ => Self::bad_file(text),
        }
    }
}

/// The library's advice, for someone at the command line.
fn in_flags(advice: Advice) -> Option<&'static str> {
    Some(match advice {
        Advice::AllowRenumbering | Advice::Force => "pass --force to force it",
        // A map with no tiles fits every expansion, and is read as the first.
        Advice::LaterExpansion => "if the map is for a later client, change its \"expansion\"",
        Advice::OpenInstall => "read it from the whole install, with --client",
        Advice::RaiseMaxSize => "--max-size raises the limit",
        Advice::ResolveOrDrop => "pass a --listfile that has it, or --drop-unresolved",
        Advice::GiveKey => "pass --keys with a file that has it",
        Advice::GiveListfile => "pass a --listfile to name them",
        Advice::ReplaceModel => "pass --replace to take that model out first",
        Advice::NameProduct => "pass --product, or name a product's folder such as _retail_",
        _ => return None,
    })
}

impl From<Box<dyn std::error::Error>> for Failure {
    fn from(error: Box<dyn std::error::Error>) -> Self {
        Self::bad_call(error)
    }
}

pub trait About<T> {
    /// Says which file an error is about, unless it says so itself.
    fn about(self, path: &Path) -> Outcome<T>;
}

impl<T> About<T> for Result<T, Error> {
    fn about(self, path: &Path) -> Outcome<T> {
        self.map_err(|error| match error.subjects().first() {
            Some(first) if Path::new(first) == path => error.into(),
            _ => error.about(path.display()).into(),
        })
    }
}
