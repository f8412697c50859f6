//! What files are read from.

use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use super::kind::start_of;
use super::{Entry, Key, Listing, read_file};
use crate::DEFAULT_MAX_SIZE;
use crate::core::error::{Error, ErrorKind, Result, error};
use crate::wdl::Expansion;

/// A place that holds game files. Implement it to read from your own.
///
/// A [`Gateway`](super::Gateway) needs only [`read`](Self::read). With [`list`](Self::list), a
/// [`FileSet`](crate::FileSet) can check all that the source holds.
///
/// ```
/// use worldcodec::Result;
/// use worldcodec::storage::{Gateway, Key, Source};
///
/// struct OneFile;
///
/// impl Source for OneFile {
///     fn read(&self, key: &Key, _max_size: u64) -> Result<Option<Vec<u8>>> {
///         Ok((key.fdid() == Some(775970)).then(|| b"REVM".to_vec()))
///     }
/// }
///
/// assert_eq!(Gateway::new().with_source(OneFile).read(775970)?, b"REVM");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub trait Source: Send + Sync {
    /// The file's bytes, or `None` if this source does not have it.
    ///
    /// # Errors
    ///
    /// If the file is there but cannot be read, or is larger than `max_size`. The gateway then
    /// stops: it never falls back on an older copy.
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>>;

    /// Whether it has this file, which is not read and so may turn out to be damaged.
    ///
    /// # Errors
    ///
    /// If the source cannot tell; [`NotOnDisk`](ErrorKind::NotOnDisk) for a file that an install
    /// has a record of, but has not downloaded.
    fn exists(&self, key: &Key) -> Result<bool> {
        match self.read(key, 0) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(true),
            found => Ok(found?.is_some()),
        }
    }

    /// One file as [`list`](Self::list) would give it, without listing the others.
    ///
    /// # Errors
    ///
    /// As [`exists`](Self::exists).
    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        if !self.exists(key)? {
            return Ok(None);
        }
        // Whatever keeps it from being read is told to the one who reads it.
        let size = self.read(key, DEFAULT_MAX_SIZE).ok().flatten().map(|it| it.len() as u64);
        let name = key.path().map(|path| path.replace('\\', "/"));
        let name = name.or(key.fdid().map(|id| id.to_string())).unwrap_or_default();
        Ok(Some(Entry::new(name, size)))
    }

    /// The folder that holds this source's data. A gateway refuses an overlay that overlaps it.
    fn folder(&self) -> Option<&Path> {
        None
    }

    /// The FileDataID under which this source looks for a file, if it goes by them.
    ///
    /// # Errors
    ///
    /// If its table of ids cannot be read.
    fn fdid(&self, _key: &Key) -> Result<Option<u32>> {
        Ok(None)
    }

    /// What to tell someone for whom [`read`](Self::read) found nothing, if there is more to say.
    fn why_absent(&self, _key: &Key) -> Option<Error> {
        None
    }

    /// The expansion that its maps are for, which a WDL does not say itself.
    fn expansion(&self) -> Option<Expansion> {
        None
    }

    /// The files that it holds, or `None` if it cannot name them, as an MPQ without `(listfile)`.
    ///
    /// # Errors
    ///
    /// If it has a list that cannot be read.
    fn list(&self) -> Result<Option<Listing>> {
        Ok(None)
    }

    /// The bytes of a file that [`list`](Self::list) gave.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read), and [`NotFound`](crate::ErrorKind::NotFound) if the file has gone.
    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        match entry.file() {
            Some(path) => read_file(path, max_size),
            None => self
                .read(&Key::from(&entry.name), max_size)?
                .ok_or_else(|| error!(NotFound, "no such file").about(&entry.name)),
        }
    }

    /// The first few KiB of a listed file, from which its format can be told whatever its name.
    /// `None` if the source cannot give them cheaply.
    ///
    /// # Errors
    ///
    /// If those bytes cannot be read.
    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        entry.file().map(|path| start_of(path).about(path.display())).transpose()
    }
}

/// So that one install can serve several readers, and is opened once.
impl<T: Source + ?Sized> Source for Arc<T> {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        T::read(self, key, max_size)
    }

    fn exists(&self, key: &Key) -> Result<bool> {
        T::exists(self, key)
    }

    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        T::entry(self, key)
    }

    fn folder(&self) -> Option<&Path> {
        T::folder(self)
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        T::fdid(self, key)
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        T::why_absent(self, key)
    }

    fn expansion(&self) -> Option<Expansion> {
        T::expansion(self)
    }

    fn list(&self) -> Result<Option<Listing>> {
        T::list(self)
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        T::read_entry(self, entry, max_size)
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        T::peek(self, entry)
    }
}
