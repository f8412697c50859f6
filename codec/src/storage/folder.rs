//! Extracted files as a source.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use super::context::Context;
use super::{Key, Source, disk, read_file};
use crate::core::error::{Result, error};

/// A folder of extracted files, in any letter case. Nothing is cached, so changes show at once.
///
/// ```
/// use worldcodec::storage::{Folder, Gateway};
///
/// # let extracted = tempfile::tempdir()?;
/// std::fs::write(extracted.path().join("Isle.WDL"), "REVM")?;
/// let gateway = Gateway::new().with_source(Folder::open(&extracted)?);
/// assert_eq!(gateway.read("isle.wdl")?, b"REVM");
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    /// Opens the folder at `path`.
    ///
    /// # Errors
    ///
    /// If there is no folder there.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.metadata().about(path.display())?.is_dir() {
            return Err(error!(InvalidArgument, "{}: this is not a folder", path.display()));
        }
        Ok(Self { root: path.to_owned() })
    }
}

impl Source for Folder {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        let Some(path) = key.path() else { return Ok(None) };
        read_if_file(&disk::locate(&self.root, path)?, max_size)
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.root)
    }
}

pub(super) fn read_if_file(path: &Path, max_size: u64) -> Result<Option<Vec<u8>>> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Ok(None),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        _ => read_file(path, max_size).map(Some),
    }
}
