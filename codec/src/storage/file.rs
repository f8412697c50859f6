//! Bounded reads of whole files.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::context::Context;
use super::windows_names::is_device;
use crate::core::error::{Advice, Result, error};
use crate::core::limits::check_size;
use crate::core::plural::counted;

/// Reads a file or pipe of at most `max_size` bytes.
///
/// # Errors
///
/// Every error starts with the path. An oversized file is refused before any of it is read, and a
/// pipe as soon as it passes the limit, both with [`TooLarge`](crate::ErrorKind::TooLarge).
///
/// ```
/// use worldcodec::{ErrorKind, storage};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("isle.wdl");
/// storage::write_atomically(&path, b"REVM")?;
/// assert_eq!(storage::read_file(&path, 4)?, b"REVM");
/// assert_eq!(storage::read_file(&path, 3).unwrap_err().kind(), ErrorKind::TooLarge);
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub fn read_file(path: impl AsRef<Path>, max_size: u64) -> Result<Vec<u8>> {
    let path = path.as_ref();
    read_bounded(path, max_size).about(path.display())
}

fn read_bounded(path: &Path, max_size: u64) -> Result<Vec<u8>> {
    if is_device(path) {
        return read_stream(File::open(path)?, Vec::new(), max_size);
    }
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(error!(InvalidArgument, "this is a folder, not a file"));
    }
    check_size(metadata.len(), max_size)?;
    let mut bytes = Vec::new();
    let expected = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    bytes.try_reserve_exact(expected).map_err(io::Error::from)?;
    read_stream(File::open(path)?, bytes, max_size)
}

/// Reads to the end, into `bytes`, and stops as soon as that would be too much.
pub(super) fn read_stream(stream: impl Read, mut bytes: Vec<u8>, max_size: u64) -> Result<Vec<u8>> {
    stream.take(max_size.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_size {
        let limit = counted(max_size, "byte");
        let error = error!(TooLarge, "the input is over the size limit of {limit}");
        return Err(error.advising(Advice::RaiseMaxSize));
    }
    Ok(bytes)
}

/// Whether two files have the same bytes. It compares as it reads, since they may have gigabytes.
pub(crate) fn are_alike(old: &Path, new: &Path) -> io::Result<bool> {
    if old.metadata()?.len() != new.metadata()?.len() {
        return Ok(false);
    }
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(64 << 10, file));
    let (mut old, mut new) = (open(old)?, open(new)?);
    loop {
        let (ours, theirs) = (old.fill_buf()?, new.fill_buf()?);
        let len = ours.len().min(theirs.len());
        if len == 0 || ours[..len] != theirs[..len] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        old.consume(len);
        new.consume(len);
    }
}
