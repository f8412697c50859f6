//! Says which file, or which part of one, an error is about.

use std::fmt::Display;

use crate::core::error::{Error, Result};

pub(crate) trait Context<T> {
    /// Names the file or member.
    fn about(self, subject: impl Display) -> Result<T>;

    /// Names a part of an archive that has no path, such as `sector 3`.
    fn in_part(self, part: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T> {
        self.map_err(|error| error.into().about(subject))
    }

    fn in_part(self, part: impl Display) -> Result<T> {
        self.map_err(|error| error.into().in_part(part))
    }
}
