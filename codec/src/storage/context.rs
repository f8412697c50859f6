//! Says which file or member an error is about.

use std::fmt::Display;

use crate::core::error::{Error, Result};

pub(super) trait Context<T> {
    /// Puts `subject` in front of the error's text, and keeps its kind.
    fn about(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            Error::new(error.kind(), format!("{subject}: {error}"))
        })
    }
}
