//! What a file name stands for.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::file::read_stream;
use super::windows_names::is_device;
use super::{Archive, read_file};
use crate::core::error::Result;

/// A place to read a file from or write it to, as someone names it on a command line.
///
/// ```
/// use worldcodec::DEFAULT_MAX_SIZE;
/// use worldcodec::storage::{Location, Pfs, WriteOptions, Written};
///
/// # let folder = tempfile::tempdir()?;
/// let (archive, options) = (folder.path().join("zone.s3d"), WriteOptions::new());
/// Location::of(&archive).write(&Pfs::new().encode()?, &options)?;
///
/// let member = Location::of(archive.join("grass.bmp"));
/// assert!(matches!(member.write(b"BM", &options)?, Written::Added { .. }));
/// assert_eq!(member.read(DEFAULT_MAX_SIZE)?, b"BM");
///
/// // The archive would be lost.
/// assert!(Location::of(&archive).write(b"BM", &options).is_err());
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Location {
    /// `-`: standard input or output.
    Standard,
    /// A file, folder or pipe, which need not exist.
    Path(PathBuf),
    /// `archive.s3d/member.wld`.
    Member {
        /// The archive's file.
        archive: PathBuf,
        /// The member, with `/` between its folders.
        name: String,
    },
}

impl Location {
    /// A path that leads through a file names a member of that file.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        if path.as_os_str() == "-" {
            return Self::Standard;
        }
        let is_file = |ancestor: &&Path| !is_device(ancestor) && ancestor.is_file();
        let Some(archive) = path.ancestors().skip(1).find(is_file) else {
            return Self::Path(path.into());
        };
        let parts = path.components().skip(archive.components().count());
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        Self::Member { archive: archive.into(), name: parts.join("/") }
    }

    /// Reads the file, if it has at most `max_size` bytes.
    ///
    /// # Errors
    ///
    /// Every error has this location as its one subject. That for a missing member names the
    /// nearest one.
    pub fn read(&self, max_size: u64) -> Result<Vec<u8>> {
        let read = match self {
            Self::Standard => read_stream(io::stdin().lock(), Vec::new(), max_size),
            Self::Path(path) => read_file(path, max_size),
            Self::Member { archive, name } => Archive::open(archive, max_size)
                .and_then(|archive| archive.read_member(name, max_size)),
        };
        read.map_err(|error| error.only_about(self))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standard => f.write_str("-"),
            Self::Path(path) => path.display().fmt(f),
            Self::Member { archive, name } => write!(f, "{}/{name}", archive.display()),
        }
    }
}
