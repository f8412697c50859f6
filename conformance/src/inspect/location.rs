//! What a file name on the command line stands for.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use worldcodec::storage::{read_file, write_atomically};
use worldcodec::{Error, ErrorKind, Result};

use super::archive::{Archive, is_archive, without_subject};

/// A place to read a file from or write it to. Its errors leave naming it to the caller.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    pub fn of(path: &Path) -> Self {
        if path.as_os_str() == "-" {
            return Self::Standard;
        }
        let Some(archive) = path.ancestors().skip(1).find(|ancestor| ancestor.is_file()) else {
            return Self::Path(path.into());
        };
        let parts = path.components().skip(archive.components().count());
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        Self::Member { archive: archive.into(), name: parts.join("/") }
    }

    /// Reads at most `max_size` bytes, and refuses anything longer.
    pub fn read(&self, max_size: u64) -> Result<Vec<u8>> {
        match self {
            Self::Standard => read_standard_input(max_size),
            Self::Path(path) => read_path(path, max_size),
            Self::Member { archive, name } => {
                Archive::open(archive, max_size)?.read(name, max_size)
            }
        }
    }

    /// Replaces or adds the file atomically. `max_size` bounds an archive that has to be read.
    pub fn write(&self, bytes: &[u8], max_size: u64) -> Result<()> {
        match self {
            Self::Standard => {
                let mut output = io::stdout().lock();
                Ok(output.write_all(bytes).and_then(|()| output.flush())?)
            }
            Self::Path(path) if is_archive(path) => Err(Error::new(
                ErrorKind::InvalidArgument,
                format!(
                    "this is an archive, which would be lost; name a member, as in {}/name.wld",
                    path.display()
                ),
            )),
            Self::Path(path) => write_path(path, bytes),
            Self::Member { archive, name } => write_member(archive, name, bytes, max_size),
        }
    }
}

pub(super) fn read_path(path: &Path, max_size: u64) -> Result<Vec<u8>> {
    read_file(path, max_size).map_err(|error| without_subject(error, path.display()))
}

fn write_path(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, bytes).map_err(|error| without_subject(error, path.display()))
}

fn read_standard_input(max_size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(max_size.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_size {
        let message = format!("the input is over the size limit of {max_size} bytes");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(bytes)
}

fn write_member(archive: &Path, name: &str, bytes: &[u8], max_size: u64) -> Result<()> {
    let _turn = wait_for_turn(archive);
    let Archive::Pfs(mut pfs) = Archive::open(archive, max_size)? else {
        let message = "MPQ archives are only read; store the file with `worldcodec put`";
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    };
    pfs.insert(name, bytes).map_err(|error| without_subject(error, name))?;
    write_path(archive, &pfs.encode()?)
}

/// Keeps two runs, as under `make -j`, from each dropping the other's member. The lock is on the
/// folder because the archive is replaced. Where folders cannot be locked, there is none.
fn wait_for_turn(archive: &Path) -> Option<File> {
    let folder = File::open(archive.canonicalize().ok()?.parent()?).ok()?;
    folder.lock().ok().map(|()| folder)
}
