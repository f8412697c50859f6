//! The project's own files, which take every write.

use std::path::{Path, PathBuf};

use super::client::is_data_folder;
use super::context::Context;
use super::folder::{self, read_if_file};
use super::write::{self, Purpose};
use super::{Content, Key, Listing, Source, WriteOptions, disk, windows_names};
use crate::core::error::{Result, error};

/// A project's folder of changed files. No key reads or writes outside it, even through a link.
///
/// ```
/// use worldcodec::storage::Overlay;
///
/// # let project = tempfile::tempdir()?;
/// let overlay = Overlay::new(project.path());
/// assert_eq!(overlay.write(r"World\Isle.wdl", b"REVM")?, project.path().join("world/isle.wdl"));
/// assert!(overlay.write("../isle.wdl", b"REVM").is_err());
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Overlay {
    root: PathBuf,
}

impl Overlay {
    /// An overlay in the folder at `path`, which the first write creates.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { root: path.as_ref().to_owned() }
    }

    /// Stores a file atomically, and returns where.
    ///
    /// A file or folder that exists keeps its letter case. New ones are made in lower case.
    ///
    /// # Errors
    ///
    /// If the key has no path, or one that Windows cannot hold, or one that would leave the overlay
    /// or enter a client's `Data` folder; if it would replace an archive with something else, or
    /// anything but a regular file; or if the disk refuses.
    pub fn write(&self, key: impl Into<Key>, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.place(&key.into())?;
        write::file(&path, Content::Bytes(bytes), &WriteOptions::new(), Purpose::Stored)
            .about(path.display())?;
        Ok(path)
    }

    /// Where the file of this key is to be written.
    pub(crate) fn place(&self, key: &Key) -> Result<PathBuf> {
        let path = key.required_path()?;
        disk::check_game_path(path)?;
        // Refused on every system, so that a project can move between them.
        if let Some(why) = path.split('\\').find_map(windows_names::objection) {
            return Err(error!(InvalidArgument, "{why}").about(key));
        }
        let (root, inside) = self.locate(path)?;
        let target = root.join(&inside);
        if let Some(data) = target.ancestors().find(|folder| is_data_folder(folder)) {
            return Err(overlap(&self.root, data));
        }
        Ok(self.root.join(inside))
    }

    /// Refuses an overlay that is, holds or lies in a source's folder.
    pub(super) fn check_apart_from(&self, data: &Path) -> Result<()> {
        let (ours, theirs) = (disk::resolve(&self.root)?, disk::resolve(data)?);
        if ours.starts_with(&theirs) || theirs.starts_with(&ours) {
            return Err(overlap(&self.root, data));
        }
        Ok(())
    }

    /// The root and the file's place below it, both with their links followed.
    fn locate(&self, path: &str) -> Result<(PathBuf, PathBuf)> {
        let root = disk::resolve(&self.root)?;
        let inside = below(&root, &disk::locate(&root, path)?).about(path)?;
        Ok((root, inside))
    }
}

impl Source for Overlay {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        let Some(path) = key.path() else { return Ok(None) };
        let (root, inside) = self.locate(path)?;
        read_if_file(&root.join(inside), max_size)
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.root)
    }

    /// A link that leads out of the overlay is an omission.
    fn list(&self) -> Result<Option<Listing>> {
        let root = disk::resolve(&self.root)?;
        if !root.exists() {
            return Ok(Some(Listing::default()));
        }
        let check_link = |link: &Path| below(&root, link).map(drop).about(link.display());
        folder::list(&self.root, check_link).map(Some)
    }
}

/// Where `path` is below `root`, once its links are followed.
fn below(root: &Path, path: &Path) -> Result<PathBuf> {
    let target = disk::resolve(path)?;
    let inside = target.strip_prefix(root).map(Path::to_owned);
    inside.map_err(|_| error!(Refused, "a link leads out of the overlay, to {}", target.display()))
}

fn overlap(overlay: &Path, data: &Path) -> crate::Error {
    error!(
        Refused,
        "the overlay {} overlaps the client's data in {}, which is never written; \
         choose a folder apart from it",
        overlay.display(),
        data.display()
    )
}
