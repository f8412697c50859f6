//! Finds the second file that a rule needs.
//!
//! A neighbour that is absent or unreadable proves nothing, so it gives no finding.

use std::collections::HashMap;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::file::{File, Place};
use crate::ReadOptions;
use crate::storage::{Key, Source, read_file};

/// Values that are worked out once, by whichever thread first asks.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(super) fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(cells.entry(key).or_default());
        drop(cells);
        cell.get_or_init(make).clone()
    }
}

/// A file beside another.
pub(super) enum Neighbour<'a> {
    Disk(PathBuf),
    Member { container: &'a str, source: &'a dyn Source, key: Key },
}

impl Neighbour<'_> {
    /// What tells it from every other file of the set.
    pub(super) fn id(&self) -> (PathBuf, Option<Key>) {
        match self {
            Self::Disk(path) => (path.clone(), None),
            Self::Member { container, key, .. } => (container.into(), Some(key.clone())),
        }
    }
}

pub(super) struct Neighbours {
    pub(super) max_size: u64,
    /// Each folder's entries by their names in lower case, as the games find them on Windows.
    folders: Memo<PathBuf, Arc<HashMap<String, PathBuf>>>,
}

impl Neighbours {
    pub(super) fn new(max_size: u64) -> Self {
        Self { max_size, folders: Memo::default() }
    }

    pub(super) fn options(&self) -> ReadOptions {
        ReadOptions::new().max_size(self.max_size)
    }

    /// The file called `name` in the folder of `file`, be that on the disk or in an archive.
    pub(super) fn beside<'a>(&self, file: &'a File, name: &str) -> Option<Neighbour<'a>> {
        match &file.place {
            Place::Disk(path) => self.on_disk(path, name).map(Neighbour::Disk),
            Place::Piped(_) => None,
            Place::Member(container, entry) => {
                let folder = entry.name.rsplit_once('/').map_or("", |(folder, _)| folder);
                let key = format!("{folder}/{name}").into();
                Some(Neighbour::Member {
                    container: &container.name,
                    source: &*container.source,
                    key,
                })
            }
        }
    }

    /// The regular file called `name` in the folder of `path`.
    pub(super) fn on_disk(&self, path: &Path, name: &str) -> Option<PathBuf> {
        let folder = path.with_file_name(".");
        let entries = self.folders.get(folder.clone(), || entries_of(&folder).into());
        entries.get(&name.to_ascii_lowercase()).filter(|path| path.is_file()).cloned()
    }

    pub(super) fn read(&self, neighbour: &Neighbour<'_>) -> Option<Vec<u8>> {
        match neighbour {
            Neighbour::Disk(path) => read_file(path, self.max_size).ok(),
            Neighbour::Member { source, key, .. } => source.read(key, self.max_size).ok()?,
        }
    }
}

fn entries_of(folder: &Path) -> HashMap<String, PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    let folded = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().to_ascii_lowercase();
    entries.iter().map(|entry| (folded(entry), entry.path())).collect()
}
