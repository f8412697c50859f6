//! Finds the second file that a rule needs.
//!
//! One that is absent proves nothing. One that is there and cannot be read is a finding.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::file::{File, Place};
use crate::check::rules;
use crate::core::error::{Error, Result, error};
use crate::storage::view::{Files, View};
use crate::storage::{Key, read_file};
use crate::{Finding, ReadOptions};

/// The finding for a file whose neighbour of this name cannot be read.
pub(super) fn unreadable(name: &str, error: &Error) -> Finding {
    let error = error.duplicate().only_about(format_args!("it cannot be held against {name}"));
    Finding::of(rules::UNREADABLE_COMPANION, error.to_string())
}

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

pub(super) struct Neighbours {
    pub(super) view: View,
    max_size: u64,
    folders: Memo<PathBuf, Arc<Result<Files>>>,
}

impl Neighbours {
    pub(super) fn new(view: View, max_size: u64) -> Self {
        Self { view, max_size, folders: Memo::default() }
    }

    pub(super) fn options(&self) -> ReadOptions {
        ReadOptions::new().max_size(self.max_size)
    }

    /// What `decode` makes of the file called `name` in the folder of `file`, be that on the disk or
    /// in an archive. An install that has no names is asked for the FileDataID `id`.
    pub(super) fn read<T>(
        &self,
        file: &File,
        (name, id): (&str, Option<u32>),
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>, Finding> {
        let bytes = match &file.place {
            Place::Disk(path) => self.read_on_disk(path, name),
            Place::Piped(_) => Ok(None),
            Place::Member(container, entry) => {
                let path = format!("{}{name}", folder_of(&entry.name));
                let key = id.map_or_else(|| Key::from(&path), |id| Key::both(&path, id));
                container.source.read(&key, self.max_size)
            }
        };
        let decoded = bytes.and_then(|bytes| bytes.as_deref().map(decode).transpose());
        decoded.map_err(|error| unreadable(name, &error))
    }

    fn read_on_disk(&self, path: &Path, name: &str) -> Result<Option<Vec<u8>>> {
        let files = self.files_beside(path);
        match (*files).as_ref().map_err(Error::duplicate)?.get(&name.to_ascii_lowercase()) {
            None => Ok(None),
            Some(path) if path.is_file() => read_file(path, self.max_size).map(Some),
            // Opening a pipe might never return.
            Some(_) => Err(error!(Io, "it is not a regular file")),
        }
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
                let (files, start) = (self.files_beside(path), prefix.to_ascii_lowercase());
                let later = files.iter().flat_map(|files| files.range(start.clone()..));
                names(&mut later.map(|(name, _)| name), &start)
            }
            Place::Member(container, entry) => {
                let start = format!("{}{prefix}", folder_of(&entry.name)).to_ascii_lowercase();
                names(&mut container.adts().range(start.clone()..), &start)
            }
            Place::Piped(_) => Vec::new(),
        }
    }

    pub(super) fn files_beside(&self, path: &Path) -> Arc<Result<Files>> {
        let folder = path.with_file_name(".");
        self.folders.get(folder.clone(), || Arc::new(self.view.files(&folder).map_err(Error::from)))
    }
}

/// The start of a member's name, up to and with its last `/`.
pub(super) fn folder_of(member: &str) -> &str {
    &member[..member.rfind('/').map_or(0, |slash| slash + 1)]
}
