//! Both kinds of archive behind one face, and telling them from other files.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use worldcodec::storage::{Mpq, Pfs};
use worldcodec::{Error, ErrorKind, Format, Result};

use super::location::read_path;

/// As much as [`Format::detect`] asks for.
const FILE_PREFIX_LEN: u64 = 64 << 10;

/// One block of a PFS archive. More would inflate most textures whole.
const MEMBER_PREFIX_LEN: usize = 8 << 10;

/// What a file is to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    World,
    Pfs,
    Mpq,
}

impl Kind {
    /// Goes by the content, and by the extension only if that says nothing.
    pub(super) fn of(path: &Path, prefix: &[u8]) -> Option<Self> {
        Self::of_content(prefix).or_else(|| Self::of_name(&path.to_string_lossy()))
    }

    pub(super) fn of_file(path: &Path) -> io::Result<Option<Self>> {
        Ok(Self::of(path, &prefix_of(path)?))
    }

    pub(super) fn of_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "s3d" | "eqg" | "pfs" => Some(Self::Pfs),
            "mpq" => Some(Self::Mpq),
            other => other.parse::<Format>().ok().map(|_| Self::World),
        }
    }

    /// MPQ comes last: its signature may stand at any multiple of 512, so others can hold it.
    fn of_content(prefix: &[u8]) -> Option<Self> {
        if Format::detect(prefix).is_some() {
            Some(Self::World)
        } else if Pfs::is_pfs(prefix) {
            Some(Self::Pfs)
        } else {
            Mpq::is_mpq(prefix).then_some(Self::Mpq)
        }
    }
}

fn prefix_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut prefix = Vec::new();
    File::open(path)?.take(FILE_PREFIX_LEN).read_to_end(&mut prefix)?;
    Ok(prefix)
}

/// Whether a regular file is there, and starts as an archive does.
pub(super) fn is_archive(path: &Path) -> bool {
    let kind = || Kind::of_content(&prefix_of(path).ok()?);
    path.is_file() && matches!(kind(), Some(Kind::Pfs | Kind::Mpq))
}

pub(super) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// An open archive, which threads can share.
pub(super) enum Archive {
    Pfs(Pfs),
    Mpq(Mutex<Mpq<Box<dyn Seekable>>>),
}

impl Archive {
    /// An MPQ is read by seeking, so the limit applies only to its members.
    pub(super) fn open(path: &Path, max_size: u64) -> Result<Self> {
        match Kind::of_file(path)? {
            Some(Kind::Pfs) => Self::from_bytes(Kind::Pfs, read_path(path, max_size)?),
            Some(Kind::Mpq) => Self::mpq(File::open(path)?),
            _ => {
                let message = format!("{} is neither a folder nor an archive", path.display());
                Err(Error::new(ErrorKind::NotFound, message))
            }
        }
    }

    pub(super) fn from_bytes(kind: Kind, bytes: Vec<u8>) -> Result<Self> {
        match kind {
            Kind::Mpq => Self::mpq(Cursor::new(bytes)),
            _ => Pfs::decode(&bytes).map(Self::Pfs),
        }
    }

    fn mpq(reader: impl Seekable + 'static) -> Result<Self> {
        Ok(Self::Mpq(Mutex::new(Mpq::new(Box::new(reader) as Box<dyn Seekable>)?)))
    }

    /// The members' names, sorted. `None` for an MPQ that does not list them.
    pub(super) fn names(&self) -> Result<Option<Vec<String>>> {
        let mut names = match self {
            Self::Pfs(pfs) => Some(pfs.members().map(|(name, _)| name.to_owned()).collect()),
            Self::Mpq(mpq) => lock(mpq).names()?,
        };
        names.iter_mut().for_each(|names| names.sort_unstable());
        Ok(names)
    }

    pub(super) fn read(&self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        let read = match self {
            Self::Pfs(pfs) => pfs.read(name, max_size),
            Self::Mpq(mpq) => lock(mpq).read(name, max_size),
        };
        read.map_err(|error| without_subject(error, name))
    }

    /// Reads a member that the user named or that looks like ours, and passes over any other.
    pub(super) fn read_world(
        &self,
        name: &str,
        is_named: bool,
        max_size: u64,
    ) -> Option<Result<Vec<u8>>> {
        let is_wanted = if is_named { Ok(true) } else { self.holds_world(name) };
        is_wanted.and_then(|it| it.then(|| self.read(name, max_size)).transpose()).transpose()
    }

    /// Whether a member has one of the formats' extensions, or starts as one of them does. An MPQ
    /// can have gigabytes that its client finds by name alone, so there only the name counts.
    fn holds_world(&self, name: &str) -> Result<bool> {
        match self {
            _ if Kind::of_name(name) == Some(Kind::World) => Ok(true),
            Self::Pfs(pfs) => match pfs.read_prefix(name, MEMBER_PREFIX_LEN) {
                Ok(prefix) => Ok(Format::detect(&prefix).is_some()),
                Err(error) => Err(without_subject(error, name)),
            },
            Self::Mpq(_) => Ok(false),
        }
    }

    /// The ways in which the container differs from the game's usual ones.
    pub(super) fn oddities(&self) -> Vec<String> {
        match self {
            Self::Pfs(pfs) => pfs.warnings(),
            Self::Mpq(_) => Vec::new(),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the name off the front of a storage error, for callers that say it themselves.
pub(super) fn without_subject(error: Error, subject: impl std::fmt::Display) -> Error {
    match error.message().strip_prefix(&format!("{subject}: ")) {
        Some(rest) => Error::new(error.kind(), rest),
        None => error,
    }
}
