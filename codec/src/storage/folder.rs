//! Extracted files as a source.

use std::collections::HashSet;
use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::context::Context;
use super::listing::Address;
use super::litter::is_repository;
use super::windows_names::is_device;
use super::write::{interrupted_change, is_leftover};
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
        list(&self.root, |_| Ok(())).map(Some)
    }
}

/// Lists the files below `root`. A link that `check_link` refuses is an omission.
pub(super) fn list(root: &Path, check_link: impl Fn(&Path) -> Result<()>) -> Result<Listing> {
    root.read_dir().about(root.display())?;
    let (mut listing, mut entered) = (Listing::default(), HashSet::new());
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(failure) => {
                let path = failure.path().unwrap_or(root).to_owned();
                // A loop has no cause, and leads to nothing that is not listed.
                let Some(cause) = failure.into_io_error() else { continue };
                let error = match path.is_symlink() && cause.kind() != PermissionDenied {
                    true => error!(NotFound, "this is a link that leads nowhere"),
                    false => Error::from(cause),
                };
                listing.omit(
                    &name_below(root, &path),
                    Absence::Unreadable(error.about(path.display())),
                );
                continue;
            }
        };
        let (path, is_dir) = (found.path(), found.file_type().is_dir());
        let (name, is_inside) = (name_below(root, path), found.depth() > 0);
        listing.findings.extend(interrupted_change(path));
        let is_wanted = if is_inside && (is_leftover(path) || path_is_repository(path)) {
            false
        } else if is_inside
            && found.path_is_symlink()
            && let Err(error) = check_link(path)
        {
            listing.omit(&name, Absence::Unreadable(error));
            false
        } else {
            !is_dir || path.canonicalize().map_or(true, |real| entered.insert(real))
        };
        match (is_wanted, is_dir) {
            (false, true) => walk.skip_current_dir(),
            (true, false) if found.file_type().is_file() => {
                let size = found.metadata().ok().map(|metadata| metadata.len());
                let address = Address::File(found.into_path());
                listing.entries.push(Entry { address, ..Entry::new(name, size) });
            }
            (true, false) => listing.omit(&name, Absence::NotAFile),
            _ => {}
        }
    }
    Ok(listing)
}

fn path_is_repository(path: &Path) -> bool {
    path.file_name().and_then(|name| name.to_str()).is_some_and(is_repository)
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
        Err(error) if error.kind() == NotFound && path.is_symlink() => {
            Err(error!(Io, "this is a link that leads nowhere").about(path.display()))
        }
        // A name that no file can have may well be a member's, in an archive below this folder.
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
            Ok(None)
        }
        _ => read_file(path, max_size).map(Some),
    }
}
