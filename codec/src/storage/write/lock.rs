//! Keeps two writers into one archive, as under `make -j`, from each dropping the other's member.
//!
//! The archive itself cannot carry the lock, because it is replaced. The system ends a turn when
//! the file that stands for it is closed, however the process ends.

use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};

use super::replace::PREFIX;

/// The folder carries the lock. Where it cannot, as on NFS, a file in it does, and stays there.
#[cfg(not(windows))]
pub(super) fn wait_for_turn(archive: &Path) -> io::Result<File> {
    let lock_file = lock_file(archive)?;
    let locked = |file: File| file.lock().map(|()| file);
    File::open(lock_file.with_file_name("."))
        .and_then(locked)
        .or_else(|_| File::options().append(true).create(true).open(&lock_file).and_then(locked))
}

/// A folder cannot be locked, but a file can be held by one process, and vanish when it lets go.
#[cfg(windows)]
pub(super) fn wait_for_turn(archive: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    use super::replace::{PAUSE, with_patience};

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let (lock_file, mut options) = (lock_file(archive)?, File::options());
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    loop {
        match with_patience(|| options.open(&lock_file)) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                std::thread::sleep(PAUSE);
            }
            settled => return settled,
        }
    }
}

fn lock_file(archive: &Path) -> io::Result<PathBuf> {
    let file = if archive.exists() { archive.canonicalize() } else { path::absolute(archive) };
    Ok(file?.with_file_name(format!("{PREFIX}lock")))
}
