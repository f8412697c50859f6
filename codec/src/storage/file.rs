//! Bounded reads and atomic writes of whole files.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::Path;

use super::context::Context;
use crate::core::error::{Result, error};
use crate::core::limits::check_size;
use crate::core::plural::counted;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Where `/dev/stdout` leads. Whoever holds such a file open would not see a replacement.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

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
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(error!(InvalidArgument, "this is a folder, not a file"));
    }
    check_size(metadata.len(), max_size)?;
    let mut bytes = Vec::new();
    let expected = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    bytes.try_reserve_exact(expected).map_err(io::Error::from)?;
    File::open(path)?.take(max_size.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_size {
        return Err(error!(
            TooLarge,
            "the input is over the size limit of {}",
            counted(max_size, "byte")
        ));
    }
    Ok(bytes)
}

/// Replaces or creates a file, so that a reader finds the old content or the new, never a part.
///
/// An existing file keeps its permissions. A link is followed, and stays a link. What cannot be
/// replaced, such as a pipe or a terminal, is written to directly.
///
/// # Errors
///
/// Every error starts with the path, and leaves an existing file as it was. A file that is marked
/// read-only is refused.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    write(path, bytes).about(path.display())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Some(metadata.permissions()),
        Ok(_) => return Ok(fs::write(path, bytes)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(error!(Io, "the file is read-only"));
    }
    // Unlike `canonicalize`, this also finds the target of a link when it does not exist yet.
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        if DESCRIPTOR_FOLDERS.iter().any(|folder| target.starts_with(folder)) {
            return Ok(fs::write(path, bytes)?);
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target.pop();
        target.push(link);
    }
    replace(&target, bytes, permissions)
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Opening the file ourselves gives it ordinary permissions, where tempfile's are private.
    let mut temporary =
        tempfile::Builder::new().prefix(".worldcodec-").make_in(folder, |p| File::create_new(p))?;
    let file = temporary.as_file_mut();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
