//! Puts a new file in an old one's place in one step.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use tempfile::{Builder, NamedTempFile, TempPath};

/// How the name of every file that a write makes on its way starts.
pub(super) const PREFIX: &str = ".worldcodec-";

/// Whether an interrupted write may have left this file behind.
pub(in crate::storage) fn is_leftover(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
}

/// A new file that waits beside its target. If it is dropped, it is gone.
#[derive(Debug)]
pub(super) struct Draft {
    pub(super) file: File,
    /// Where it can be read.
    pub(super) path: PathBuf,
    /// On Linux it has no name until it is whole, so that no signal can leave a part behind.
    name: Option<TempPath>,
}

impl Draft {
    pub(super) fn beside(target: &Path) -> io::Result<Self> {
        if let Some(unnamed) = Self::unnamed(folder_of(target)) {
            return Ok(unnamed);
        }
        // Opening the file ourselves gives it ordinary permissions, where tempfile's are private.
        let (file, name) = named(target, |path| File::create_new(path))?.into_parts();
        Ok(Self { file, path: name.to_path_buf(), name: Some(name) })
    }

    /// `None` if the file system cannot.
    #[cfg(target_os = "linux")]
    fn unnamed(folder: &Path) -> Option<Self> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{Mode, OFlags, open};

        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        let path = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        path.exists().then_some(Self { file, path, name: None })
    }

    #[cfg(not(target_os = "linux"))]
    fn unnamed(_: &Path) -> Option<Self> {
        None
    }

    pub(super) fn put_at(self, target: &Path) -> io::Result<()> {
        let name = match self.name {
            Some(name) => name,
            None => named(target, |name| link_or_copy(&self.path, name))?.into_temp_path(),
        };
        drop(self.file);
        rename(&name, target)
    }
}

/// What a journal's file is called on its way to `target`. The name is fixed, so that whoever ends
/// a change that was cut off can remove it.
pub(super) fn interim(target: &Path) -> PathBuf {
    folder_of(target).join(format!("{PREFIX}next"))
}

fn put_at(target: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let name = interim(target);
    let put = make(&name).and_then(|()| rename(&name, target));
    let _ = fs::remove_file(name);
    put
}

/// Puts the file `from` at `target` too, in one step.
pub(super) fn put_copy_at(from: &Path, target: &Path) -> io::Result<()> {
    put_at(target, |name| link_or_copy(from, name))
}

/// Makes `target` a symbolic link to `to`, in one step.
#[cfg(unix)]
pub(super) fn put_link_at(to: &Path, target: &Path) -> io::Result<()> {
    put_at(target, |name| std::os::unix::fs::symlink(to, name))
}

/// Windows lets few users make one.
#[cfg(not(unix))]
pub(super) fn put_link_at(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Some file systems, such as FAT, have no hard links.
pub(super) fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let linked = {
        use rustix::fs::{AtFlags, CWD, linkat};
        linkat(CWD, from, CWD, to, AtFlags::SYMLINK_FOLLOW)
    };
    #[cfg(not(target_os = "linux"))]
    let linked = fs::hard_link(from, to);
    linked.or_else(|_| {
        let (mut from, mut to) = (File::open(from)?, File::create_new(to)?);
        inherit(&to, &from.metadata()?)?;
        io::copy(&mut from, &mut to).and_then(|_| to.sync_all())
    })
}

fn named<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    Builder::new().prefix(PREFIX).make_in(folder_of(target), make)
}

/// Between two links to one file this does nothing, so `name` has to be removed afterwards.
fn rename(name: &Path, target: &Path) -> io::Result<()> {
    with_patience(|| fs::rename(name, target))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives a file the owner and the permissions of the one that it replaces.
pub(super) fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    // A change of owner clears the set-id bits, so it comes first.
    keep_owner(file, old);
    file.set_permissions(old.permissions())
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
