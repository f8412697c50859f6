//! Puts a new file in an old one's place in one step.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use tempfile::{Builder, TempPath};

use super::Fill;
use crate::core::error::Result;

/// How the name of every file that a write makes on its way starts.
pub(super) const PREFIX: &str = ".worldcodec-";

/// Whether an interrupted write may have left this file behind.
pub(in crate::storage) fn is_leftover(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
}

pub(super) fn replace(path: &Path, old: Option<&Metadata>, write: Fill<'_>) -> Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut fill = |file: &File| {
        if let Some(old) = old {
            // A change of owner clears the set-id bits, so it comes first.
            keep_owner(file, old);
            file.set_permissions(old.permissions())?;
        }
        write(file)
    };
    let mut staged = match stage_unnamed(folder, &mut fill)? {
        Some(staged) => staged,
        None => {
            // Opening the file ourselves gives it ordinary permissions, where tempfile's are private.
            let named = Builder::new().prefix(PREFIX).make_in(folder, |it| File::create_new(it))?;
            fill(named.as_file())?;
            named.into_temp_path()
        }
    };
    with_patience(|| fs::rename(&staged, path))?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Writes a file that has no name until it is whole, so that no signal can leave a part behind.
/// `None` if the file system cannot.
#[cfg(target_os = "linux")]
fn stage_unnamed(folder: &Path, fill: Fill<'_>) -> Result<Option<TempPath>> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(file) = open(folder, flags, Mode::from_raw_mode(0o666)).map(File::from) else {
        return Ok(None);
    };
    fill(&file)?;
    let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(Builder::new().prefix(PREFIX).make_in(folder, link).ok().map(|it| it.into_temp_path()))
}

#[cfg(not(target_os = "linux"))]
fn stage_unnamed(_: &Path, _: Fill<'_>) -> Result<Option<TempPath>> {
    Ok(None)
}

/// Only root may give a file away, but anyone may give it to a group of theirs.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

/// Windows denies access to a file for as long as a reader, a virus scanner or its own deletion
/// has it open, so there a denial is believed only after two seconds.
pub(super) fn with_patience<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    retry_denials(if cfg!(windows) { 100 } else { 0 }, attempt)
}

fn retry_denials<T>(retries: u32, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..retries {
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => sleep(PAUSE),
            settled => return settled,
        }
    }
    attempt()
}

/// Between two tries at a file that is in use.
pub(super) const PAUSE: Duration = Duration::from_millis(20);

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::io::ErrorKind::{NotFound, PermissionDenied};

    use super::*;

    #[test]
    fn only_a_denial_is_tried_again_and_only_so_often() {
        let tries = |kind: io::ErrorKind| {
            let count = Cell::new(0);
            let attempt = || {
                count.update(|count| count + 1);
                io::Result::<()>::Err(kind.into())
            };
            assert_eq!(retry_denials(2, attempt).unwrap_err().kind(), kind);
            count.get()
        };
        assert_eq!([NotFound, PermissionDenied].map(tries), [1, 3]);
    }
}
