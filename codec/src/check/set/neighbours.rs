//! Finds the second file that a rule needs.
//!
//! A neighbour that is absent or unreadable proves nothing, so it gives no finding.

use std::collections::{BTreeMap, HashMap};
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
    folders: Memo<PathBuf, Arc<BTreeMap<String, PathBuf>>>,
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
        self.entries_beside(path)
            .get(&name.to_ascii_lowercase())
            .filter(|path| path.is_file())
            .cloned()
    }

    /// The names, in lower case, of the ADTs in the folder of `file` that start with `prefix`.
    pub(super) fn adts_beside(&self, file: &File, prefix: &str) -> Vec<String> {
        let names = |all: &mut dyn Iterator<Item = &String>, start: &str| {
            let paths = all.take_while(|path| path.starts_with(start));
            let adts = paths.filter(|path| path.ends_with(".adt"));
            adts.map(|path| path[start.len() - prefix.len()..].to_owned()).collect()
        };
        match &file.place {
            Place::Disk(path) => {
                let (entries, start) = (self.entries_beside(path), prefix.to_ascii_lowercase());
                names(&mut entries.range(start.clone()..).map(|(name, _)| name), &start)
            }
            Place::Member(container, entry) => {
                let folder = &entry.name[..entry.name.rfind('/').map_or(0, |slash| slash + 1)];
                let start = format!("{folder}{prefix}").to_ascii_lowercase();
                names(&mut container.adts().range(start.clone()..), &start)
            }
            Place::Piped(_) => Vec::new(),
        }
    }

    fn entries_beside(&self, path: &Path) -> Arc<BTreeMap<String, PathBuf>> {
        let folder = path.with_file_name(".");
        self.folders.get(folder.clone(), || entries_of(&folder).into())
    }

    pub(super) fn read(&self, neighbour: &Neighbour<'_>) -> Option<Vec<u8>> {
        match neighbour {
            Neighbour::Disk(path) => read_file(path, self.max_size).ok(),
            Neighbour::Member { source, key, .. } => source.read(key, self.max_size).ok()?,
        }
    }
}

fn entries_of(folder: &Path) -> BTreeMap<String, PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    let folded = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().to_ascii_lowercase();
    entries.iter().map(|entry| (folded(entry), entry.path())).collect()
}
