//! Finds what there is to check, in a stable order.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use worldcodec::{Error, ErrorKind, Result};

use super::Location;
use super::archive::{Archive, Kind};

/// Something that the walk came upon.
pub(super) enum Found {
    File(PathBuf),
    /// The content of a pipe, which can be read only once.
    Piped(Vec<u8>),
    Member {
        archive: Arc<Archive>,
        /// The archive's file, if it has one.
        home: Option<PathBuf>,
        name: String,
        /// Whether to check it whatever it looks like.
        is_named: bool,
    },
    Unreadable(Error),
    /// An argument that names nothing.
    Missing(Error),
    /// An MPQ that does not list its members.
    Unlisted,
    /// An archive that opened, with its oddities.
    Archive(Vec<String>),
}

/// Hands each find to `visit` with the name to report it under, until `visit` breaks.
pub(super) struct Walk<F> {
    pub(super) max_size: u64,
    pub(super) visit: F,
}

impl<F: FnMut(String, Found) -> ControlFlow<()>> Walk<F> {
    pub(super) fn argument(&mut self, path: &Path) -> ControlFlow<()> {
        let found = match Location::of(path) {
            Location::Member { archive: home, name } => match Archive::open(&home, self.max_size) {
                Ok(archive) => Found::Member {
                    archive: archive.into(),
                    home: Some(home),
                    name,
                    is_named: true,
                },
                Err(error) => failed_argument(error),
            },
            Location::Path(_) if path.is_dir() => return self.folder(path),
            Location::Path(_) if path.is_file() => return self.file(path, true),
            stream => match stream.read(self.max_size) {
                Ok(bytes) => match Kind::of(path, &bytes) {
                    None | Some(Kind::World) => Found::Piped(bytes),
                    Some(kind) => {
                        return self.archive(path, None, Archive::from_bytes(kind, bytes));
                    }
                },
                Err(error) => failed_argument(error),
            },
        };
        self.report(path, found)
    }

    fn report(&mut self, path: &Path, found: Found) -> ControlFlow<()> {
        (self.visit)(path.display().to_string(), found)
    }

    /// Links are followed, and each folder is entered once, so no loop of links can trap the walk.
    fn folder(&mut self, root: &Path) -> ControlFlow<()> {
        let mut entered = HashSet::new();
        let mut pending = vec![root.to_owned()];
        while let Some(path) = pending.pop() {
            match fs::metadata(&path) {
                Ok(metadata) if metadata.is_dir() => match new_entries(&path, &mut entered) {
                    Ok(entries) => pending.extend(entries.into_iter().rev()),
                    Err(error) => self.report(&path, Found::Unreadable(error.into()))?,
                },
                Ok(metadata) if metadata.is_file() => self.file(&path, false)?,
                Err(error) if has_our_extension(&path) => {
                    self.report(&path, Found::Unreadable(error.into()))?;
                }
                // Opening a pipe or a device might never return.
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    fn file(&mut self, path: &Path, is_named: bool) -> ControlFlow<()> {
        match Kind::of_file(path) {
            Ok(Some(Kind::Pfs | Kind::Mpq)) => {
                self.archive(path, Some(path), Archive::open(path, self.max_size))
            }
            Ok(kind) if is_named || kind.is_some() => self.report(path, Found::File(path.into())),
            Err(error) if is_named || has_our_extension(path) => {
                self.report(path, Found::Unreadable(error.into()))
            }
            _ => ControlFlow::Continue(()),
        }
    }

    fn archive(
        &mut self,
        path: &Path,
        home: Option<&Path>,
        opened: Result<Archive>,
    ) -> ControlFlow<()> {
        let (names, archive) = match opened.and_then(|archive| Ok((archive.names()?, archive))) {
            Ok((Some(names), archive)) => (names, Arc::new(archive)),
            Ok((None, _)) => return self.report(path, Found::Unlisted),
            Err(error) => return self.report(path, Found::Unreadable(error)),
        };
        self.report(path, Found::Archive(archive.oddities()))?;
        names.into_iter().try_for_each(|name| {
            let shown = match *archive {
                Archive::Mpq(_) => format!("{}/{}", path.display(), name.replace('\\', "/")),
                Archive::Pfs(_) => format!("{}/{name}", path.display()),
            };
            let (archive, home) = (Arc::clone(&archive), home.map(Path::to_owned));
            (self.visit)(shown, Found::Member { archive, home, name, is_named: false })
        })
    }
}

fn failed_argument(error: Error) -> Found {
    match error.kind() {
        ErrorKind::NotFound => Found::Missing(error),
        _ => Found::Unreadable(error),
    }
}

fn has_our_extension(path: &Path) -> bool {
    Kind::of_name(&path.to_string_lossy()).is_some()
}

/// A folder's entries, sorted; or none if it has been entered before.
fn new_entries(folder: &Path, entered: &mut HashSet<PathBuf>) -> io::Result<Vec<PathBuf>> {
    if !entered.insert(folder.canonicalize()?) {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}
