//! What stands between a name and bytes to check.

use super::Verdict;
use crate::check::rules;
use crate::lookalikes::other_program;
use crate::storage::kind::FileKind;
use crate::{Advice, Error, ErrorKind, Finding, Report};

/// Why something has no bytes to check.
pub(super) enum Unchecked {
    /// It was named, and is not there.
    Missing(Error),
    Unreadable(Error),
    Skipped(Finding),
}

impl Unchecked {
    /// For something that was named, and so ought to be there.
    pub(super) fn of_named(error: Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotOnDisk | ErrorKind::Encrypted => {
                Self::Missing(error)
            }
            _ => Self::Unreadable(error),
        }
    }

    /// Skips a file that has one of our extensions, but is another program's.
    pub(super) fn unless_foreign(start: &[u8], name: &str) -> Result<(), Self> {
        let format = match FileKind::of_name(name) {
            Some(FileKind::World(format)) => Some(format),
            Some(FileKind::Pfs | FileKind::Mpq) => None,
            None => return Ok(()),
        };
        let is_pak = name.to_ascii_lowercase().ends_with(".pak");
        let other_game = is_pak.then_some("no EverQuest archive; many programs have `.pak` files");
        match other_program(start, format)
            .or(other_game)
            .filter(|_| FileKind::of_content(start).is_none())
        {
            Some(what) => {
                Err(Self::Skipped(Finding::of(rules::OTHER_PROGRAM, format!("this is {what}"))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn not_checked(why: impl Into<String>) -> Self {
        Self::Skipped(Finding::of(rules::NOT_CHECKED, why))
    }
}

impl From<Unchecked> for Verdict {
    fn from(unchecked: Unchecked) -> Self {
        match unchecked {
            Unchecked::Missing(error) => {
                Self::Skipped(Finding::from_error(rules::UNREADABLE.id, &error))
            }
            // Every real install has files whose keys are not out yet.
            Unchecked::Unreadable(error) if error.kind() == ErrorKind::Encrypted => {
                Self::Skipped(Finding::of(rules::NOT_CHECKED, error.reason()))
            }
            Unchecked::Unreadable(delta) if delta.advice() == Some(Advice::OpenInstall) => {
                let why = format!("{}; check the whole install", delta.reason());
                Self::Skipped(Finding::of(rules::NOT_CHECKED, why))
            }
            Unchecked::Unreadable(error) => {
                // The path of an install's file does not show which of its archives is at fault.
                let error = match error.subjects().to_vec().as_slice() {
                    [archive, _member] => error.in_part(archive),
                    _ => error,
                };
                Self::File(Report::unreadable(&error))
            }
            Unchecked::Skipped(why) => Self::Skipped(why),
        }
    }
}

impl From<Unchecked> for Error {
    fn from(unchecked: Unchecked) -> Self {
        match unchecked {
            Unchecked::Missing(error) | Unchecked::Unreadable(error) => error,
            Unchecked::Skipped(why) => {
                Self::new(ErrorKind::Unsupported, why.message).breaking(why.rule)
            }
        }
    }
}
