//! How a game file is asked for.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::core::error::{Error, Result, error};
use crate::listfile::{Listfile, fold_path};

/// A game file's path, its FileDataID, or both.
///
/// A path is folded as the client folds it: ASCII in lower case, one `\` between its parts, and
/// none at either end. `From<&str>` always makes a path; parsing takes digits for an id.
///
/// ```
/// use worldcodec::storage::Key;
///
/// assert_eq!(Key::from("/World//Maps/Isle.WDL").path(), Some(r"world\maps\isle.wdl"));
/// assert_eq!("775970".parse::<Key>()?, Key::from(775970));
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Key {
    path: Option<String>,
    fdid: Option<u32>,
    /// Which half was asked for. It counts where a listfile and an install disagree.
    is_by_path: bool,
}

impl Key {
    /// The folded path, if it is known.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The FileDataID, if it is known.
    pub fn fdid(&self) -> Option<u32> {
        self.fdid
    }

    /// An id, with a path that is no more than where a copy of it is kept.
    pub(crate) fn both(path: &str, fdid: u32) -> Self {
        Self { path: Some(fold(path)), ..fdid.into() }
    }

    /// Fills in the missing half, if the listfile has it.
    pub(crate) fn completed(self, listfile: &Listfile) -> Self {
        let fdid = self.fdid.or_else(|| listfile.id(self.path()?));
        let path = self.path.or_else(|| listfile.path(fdid?).map(fold));
        Self { path, fdid, is_by_path: self.is_by_path }
    }

    /// The path, unless it only came from a listfile.
    pub(super) fn given_path(&self) -> Option<&str> {
        self.path().filter(|_| self.is_by_path)
    }

    pub(crate) fn required_path(&self) -> Result<&str> {
        self.path().ok_or_else(|| {
            error!(NotFound, "no path is known for {self}; give a listfile that has it")
        })
    }
}

pub(crate) fn fold(path: &str) -> String {
    // Folding touches only ASCII, so nothing is lost.
    String::from_utf8_lossy(&fold_path(path.as_bytes())).into_owned()
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, self.fdid) == (&other.path, other.fdid)
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.path, self.fdid).hash(state);
    }
}

impl From<&str> for Key {
    fn from(path: &str) -> Self {
        Self { path: Some(fold(path)), fdid: None, is_by_path: true }
    }
}

impl From<&String> for Key {
    fn from(path: &String) -> Self {
        path.as_str().into()
    }
}

impl From<String> for Key {
    fn from(path: String) -> Self {
        path.as_str().into()
    }
}

impl From<u32> for Key {
    fn from(fdid: u32) -> Self {
        Self { path: None, fdid: Some(fdid), is_by_path: false }
    }
}

impl From<&Key> for Key {
    fn from(key: &Key) -> Self {
        key.clone()
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.bytes().any(|byte| !byte.is_ascii_digit()) {
            return Ok(text.into());
        }
        text.parse::<u32>().map(Self::from).map_err(|_| {
            error!(InvalidArgument, "{text:?} is neither a path nor a 32-bit FileDataID")
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path(), self.fdid) {
            (Some(path), Some(fdid)) => write!(f, "{path} (FileDataID {fdid})"),
            (None, Some(fdid)) => write!(f, "FileDataID {fdid}"),
            (path, None) => f.write_str(path.unwrap_or_default()),
        }
    }
}
