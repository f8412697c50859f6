//! Extracted files as a source.

use std::collections::HashSet;
use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::context::Context;
use super::listing::Address;
use super::litter::is_repository;
use super::windows_names::is_device;
use super::write::is_leftover;
use super::{Absence, Entry, Key, Listing, Source, disk, read_file};
use crate::core::error::{Error, Result, error};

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
            return Err(error!(InvalidArgument, "this is not a folder").about(path.display()));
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

    /// Links are followed, and each folder is entered once, so no loop of links traps the walk.
    /// `.git` and its like are left out.
    fn list(&self) -> Result<Option<Listing>> {
        list(&self.root, |_| true).map(Some)
    }
}

/// Lists the files below `root`, through the links that `may_follow` allows.
pub(super) fn list(root: &Path, may_follow: impl Fn(&Path) -> bool) -> Result<Listing> {
    root.read_dir().about(root.display())?;
    let mut entered = HashSet::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|found| {
        let mut is_new = || found.path().canonicalize().map_or(true, |real| entered.insert(real));
        (found.depth() == 0 || !found.file_name().to_str().is_some_and(is_repository))
            && (!found.path_is_symlink() || may_follow(found.path()))
            && (!found.file_type().is_dir() || is_new())
    });
    let mut listing = Listing::default();
    for found in walk {
        match found {
            Ok(found) if found.file_type().is_dir() || is_leftover(found.path()) => {}
            Ok(found) => {
                let name = name_below(root, found.path());
                if found.file_type().is_file() {
                    let size = found.metadata().ok().map(|metadata| metadata.len());
                    let address = Address::File(found.into_path());
                    listing.entries.push(Entry { address, ..Entry::new(name, size) });
                } else if Listing::is_worth_naming(&name) {
                    listing.omit(&name, Absence::NotAFile);
                }
            }
            Err(failure) => {
                let path = failure.path().unwrap_or(root).to_owned();
                // A loop has no cause, and leads to nothing that is not listed.
                let Some(cause) = failure.into_io_error() else { continue };
                let (name, error) =
                    (name_below(root, &path), Error::from(cause).about(path.display()));
                if path.is_dir() || Listing::is_worth_naming(&name) {
                    listing.omit(&name, Absence::Unreadable(error));
                }
            }
        }
    }
    Ok(listing)
}

fn name_below(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

pub(super) fn read_if_file(path: &Path, max_size: u64) -> Result<Option<Vec<u8>>> {
    if is_device(path) {
        return Ok(None);
    }
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Ok(None),
        // A name that no file can have may well be a member's, in an archive below this folder.
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
            Ok(None)
        }
        _ => read_file(path, max_size).map(Some),
    }
}
