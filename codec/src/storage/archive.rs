//! Both kinds of archive as a source.

use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::context::Context;
use super::kind::{FileKind, start_of};
use super::mpq::Lookup;
use super::names::Names;
use super::{Entry, Key, Listfile, Listing, Mpq, Pfs, Source, read_file};
use crate::core::error::{Error, ErrorKind, Result, error};

/// One block of a PFS archive. More would inflate most textures whole.
const PEEK_LEN: usize = 8 << 10;

/// A PFS or MPQ archive as a [`Source`], which threads can share.
///
/// ```
/// use worldcodec::DEFAULT_MAX_SIZE;
/// use worldcodec::storage::{Archive, Source};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq/v1-zlib.mpq");
/// let archive = Archive::open(path, DEFAULT_MAX_SIZE)?;
/// let entries = archive.list()?.unwrap_or_default().entries;
/// assert_eq!((entries[0].name.as_str(), entries[0].size), ("World/Isle.txt", Some(5600)));
/// assert!(archive.read_entry(&entries[0], DEFAULT_MAX_SIZE)?.starts_with(b"sand"));
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub struct Archive {
    pub(super) container: Container,
    /// Made when a member is first asked for by name.
    names: OnceLock<Names>,
}

pub(super) enum Container {
    Pfs(Pfs),
    Mpq(Mutex<Mpq<Box<dyn Seekable>>>),
}

pub(super) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

impl Archive {
    /// Opens the archive at `path`, telling its kind from its content.
    ///
    /// A PFS archive is held in memory, and may have `max_size` bytes. An MPQ is read by seeking,
    /// so it may have any size.
    ///
    /// # Errors
    ///
    /// If the file is damaged or too large; [`NotFound`](ErrorKind::NotFound) if it is no archive.
    pub fn open(path: impl AsRef<Path>, max_size: u64) -> Result<Self> {
        let path = path.as_ref();
        let is_file = path.metadata().about(path.display())?.is_file();
        let start = is_file.then(|| start_of(path)).transpose().about(path.display())?;
        let opened = match start.and_then(|start| FileKind::of(path, &start)) {
            Some(FileKind::Pfs) => Pfs::decode(&read_file(path, max_size)?).map(Self::from),
            Some(FileKind::Mpq) => Self::mpq(File::open(path).about(path.display())?),
            Some(FileKind::World(_)) | None => {
                let path = path.display();
                return Err(error!(NotFound, "{path} is neither a folder nor an archive"));
            }
        };
        opened.about(path.display())
    }

    /// As [`open`](Self::open), for an archive that is in memory.
    ///
    /// # Errors
    ///
    /// If it is damaged, or is no archive.
    pub fn decode(bytes: Vec<u8>) -> Result<Self> {
        if Pfs::is_pfs(&bytes) {
            Pfs::decode(&bytes).map(Self::from)
        } else {
            Self::mpq_from(bytes)
        }
    }

    /// Tries these names for the members that an MPQ's `(listfile)` lacks.
    #[must_use]
    pub fn with_listfile(self, listfile: impl Into<Option<Listfile>>) -> Self {
        if let Container::Mpq(mpq) = &self.container {
            lock(mpq).guesses = listfile.into();
        }
        Self { names: OnceLock::new(), ..self }
    }

    pub(crate) fn kind(&self) -> FileKind {
        match self.container {
            Container::Pfs(_) => FileKind::Pfs,
            Container::Mpq(_) => FileKind::Mpq,
        }
    }

    /// Opens an MPQ archive that is in memory.
    pub(crate) fn mpq_from(bytes: Vec<u8>) -> Result<Self> {
        Self::mpq(Cursor::new(bytes))
    }

    fn mpq(reader: impl Seekable + 'static) -> Result<Self> {
        let mpq = Mpq::new(Box::new(reader) as Box<dyn Seekable>)?;
        Ok(Self { container: Container::Mpq(Mutex::new(mpq)), names: OnceLock::new() })
    }

    /// The member that someone means by `name`, even one that the game would not find.
    pub(crate) fn entry(&self, name: &str) -> Entry {
        let Container::Mpq(mpq) = &self.container else { return Entry::new(name, None) };
        // The copy that the game reads comes first, and need not be in the list.
        let listed = self.names().find(name).last().filter(|listed| {
            Names::is_reachable(listed.stored_name()) || !lock(mpq).is_found_by_game(name)
        });
        listed.cloned().unwrap_or_else(|| Entry::new(name, None))
    }

    /// Reads [that member](Self::entry), and lists the archive only if it has to.
    pub(crate) fn read_member(&self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        self.read_entry(&Entry::new(name, None), max_size).or_else(|error| match error.kind() {
            ErrorKind::NotFound => self.read_entry(&self.entry(name), max_size),
            _ => Err(error),
        })
    }

    pub(super) fn names(&self) -> &Names {
        // Members can be read by name even if they cannot be listed.
        let list = || self.list().ok().flatten().unwrap_or_default().entries;
        self.names.get_or_init(|| Names::new(list()))
    }

    /// A listed name that `name` may be a slip for.
    pub(super) fn nearest(&self, name: &str) -> Option<&str> {
        self.names().nearest(name)
    }

    pub(super) fn no_such_member(&self, name: &str) -> Error {
        self.with_nearest(error!(NotFound, "the archive has no such member").about(name), name)
    }

    fn with_nearest(&self, error: Error, name: &str) -> Error {
        let is_missing = error.kind() == ErrorKind::NotFound;
        match is_missing.then(|| self.nearest(name)).flatten() {
            Some(nearest) => error.adding(format_args!("the nearest is {nearest}")),
            None => error,
        }
    }
}

impl From<Pfs> for Archive {
    fn from(pfs: Pfs) -> Self {
        Self { container: Container::Pfs(pfs), names: OnceLock::new() }
    }
}

impl Source for Archive {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        let Some(name) = key.path() else { return Ok(None) };
        match &self.container {
            Container::Pfs(pfs) => pfs.contains(name).then(|| pfs.read(name, max_size)).transpose(),
            Container::Mpq(mpq) => Ok(match lock(mpq).look_up(name, max_size)? {
                Lookup::Found(bytes) => Some(bytes),
                Lookup::Absent | Lookup::Deleted => None,
            }),
        }
    }

    fn list(&self) -> Result<Option<Listing>> {
        match &self.container {
            Container::Pfs(pfs) => Ok(Some(pfs.list())),
            Container::Mpq(mpq) => lock(mpq).list(),
        }
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        let read = match &self.container {
            Container::Pfs(pfs) => pfs.read(entry.stored_name(), max_size),
            Container::Mpq(mpq) => lock(mpq).read_entry(entry, max_size),
        };
        read.map_err(|error| self.with_nearest(error, &entry.name))
    }

    /// An MPQ can have gigabytes that its client finds by name alone, so none is looked into.
    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        match &self.container {
            Container::Pfs(pfs) => pfs.read_prefix(entry.stored_name(), PEEK_LEN).map(Some),
            Container::Mpq(_) => Ok(None),
        }
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.container {
            Container::Pfs(pfs) => pfs.fmt(f),
            Container::Mpq(mpq) => lock(mpq).fmt(f),
        }
    }
}

/// Every read seeks first, so a panic elsewhere leaves nothing to repair.
pub(super) fn lock<R>(mpq: &Mutex<Mpq<R>>) -> MutexGuard<'_, Mpq<R>> {
    mpq.lock().unwrap_or_else(PoisonError::into_inner)
}
