//! Lets the writers into one folder take turns, as under `make -j`, so that none undoes another.
//!
//! A file cannot carry the lock, because it is replaced. The system ends a turn when the file that
//! stands for it is closed, however the process ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::replace::PREFIX;

/// The right to change a folder's files, until this is dropped.
#[derive(Debug)]
pub(super) struct Lock {
    pub(super) folder: PathBuf,
    file: Option<File>,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
}

impl Lock {
    /// Calls `on_wait` if another writer is at work. With `creates`, a folder that is not there is
    /// made, and removed again if it stays empty.
    pub(super) fn take(folder: &Path, creates: bool, on_wait: &dyn Fn()) -> io::Result<Self> {
        let mut lock = Self { folder: folder.into(), file: None, made: Vec::new() };
        // The writer before us may have made the folder, and removed it at the end of its turn.
        while lock.file.is_none() {
            if creates {
                lock.made =
                    folder.ancestors().take_while(|it| !it.exists()).map(Into::into).collect();
                fs::create_dir_all(folder)?;
            }
            lock.file = match hold(folder, on_wait) {
                Err(error) if creates && error.kind() == io::ErrorKind::NotFound => None,
                held => held?,
            };
        }
        Ok(lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // On Windows the lock is a file in the folder.
        self.file.take_if(|_| cfg!(windows));
        let _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

/// The folder carries the lock. Where it cannot, as on NFS, a file in it does, and stays there.
/// `None` if the folder that was waited for has been removed.
#[cfg(not(windows))]
fn hold(folder: &Path, on_wait: &dyn Fn()) -> io::Result<Option<File>> {
    use same_file::Handle;

    let locked = |file: File| match file.try_lock() {
        Ok(()) => Ok(file),
        Err(fs::TryLockError::Error(error)) => Err(error),
        Err(fs::TryLockError::WouldBlock) => {
            on_wait();
            file.lock().map(|()| file)
        }
    };
    let Ok(file) = File::open(folder).and_then(locked) else {
        let file = File::options().append(true).create(true).open(lock_file(folder));
        return file.and_then(locked).map(Some);
    };
    let is_still_there = Handle::from_file(file.try_clone()?)? == Handle::from_path(folder)?;
    Ok(is_still_there.then_some(file))
}

/// A folder cannot be locked, but a file can be held by one process, and vanish when it lets go.
#[cfg(windows)]
fn hold(folder: &Path, on_wait: &dyn Fn()) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use super::replace::{PAUSE, with_patience};

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let (mut options, mut on_wait) = (File::options(), Some(on_wait));
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    loop {
        match with_patience(|| options.open(lock_file(folder))) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                on_wait.take().into_iter().for_each(|announce| announce());
                std::thread::sleep(PAUSE);
            }
            settled => return settled.map(Some),
        }
    }
}

fn lock_file(folder: &Path) -> PathBuf {
    folder.join(format!("{PREFIX}lock"))
}
