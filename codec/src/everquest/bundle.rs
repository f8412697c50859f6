//! The files that ship together: the members of an archive, or a folder that they were put in.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Bound::{Included, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::family::{Part, companions};
use crate::Format;
use crate::core::error::{Error, Result, error};
use crate::storage::kind::Kind;
use crate::storage::{Archive, Entry, Source, read_file};

/// Every name here is in lower case, as the game finds files in any.
#[derive(Default)]
pub(crate) struct Bundle {
    pub(crate) is_archive: bool,
    files: BTreeMap<String, File>,
}

enum File {
    Disk(PathBuf),
    Member(Arc<dyn Source>, Entry),
}

impl Bundle {
    /// A folder or an archive on the disk.
    pub(crate) fn open(path: &Path, max_size: u64) -> Result<Self> {
        if path.is_dir() {
            return Self::of_folder(path).map_err(|error| Error::from(error).about(path.display()));
        }
        let source: Arc<dyn Source> = Arc::new(Archive::open(path, max_size)?);
        let mut bundle = Self { is_archive: true, ..Self::default() };
        for entry in source.list()?.unwrap_or_default().entries {
            bundle.add(entry.name.to_ascii_lowercase(), &source, entry);
        }
        Ok(bundle)
    }

    fn of_folder(path: &Path) -> std::io::Result<Self> {
        let paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<std::io::Result<Vec<_>>>()?;
        paths.sort();
        let files = paths.into_iter().map(|path| (Self::name_of(&path), File::Disk(path)));
        Ok(Self { is_archive: false, files: files.collect() })
    }

    /// The last part of a path, as a bundle would have it.
    pub(crate) fn name_of(path: &Path) -> String {
        path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }

    pub(crate) fn add(&mut self, name: String, source: &Arc<dyn Source>, entry: Entry) {
        self.files.insert(name, File::Member(Arc::clone(source), entry));
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn wlds(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| Kind::of_name(name) == Some(Kind::World(Format::Wld)))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Whether its WLDs' textures ought to be here. A folder with no image was not given them.
    pub(crate) fn keeps_textures(&self) -> bool {
        self.is_archive || self.names().any(|name| name.ends_with(".bmp") || name.ends_with(".dds"))
    }

    /// Where a folder's file is.
    pub(crate) fn path(&self, name: &str) -> Option<&Path> {
        let File::Disk(path) = self.files.get(name)? else { return None };
        Some(path)
    }

    pub(crate) fn read(&self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        match self.files.get(name) {
            // Opening a pipe might never return.
            Some(File::Disk(path)) if path.is_file() => read_file(path, max_size),
            Some(File::Member(source, entry)) => source.read_entry(entry, max_size),
            _ => Err(error!(NotFound, "there is no such file").about(name)),
        }
    }

    /// Opens the archives, in this folder, of the zone that a loose WLD belongs to.
    pub(crate) fn archives_of(&self, wld: &str, max_size: u64) -> Vec<Result<Self>> {
        let zone = Part::of(wld).0;
        let names = self.files.range::<str, _>((Included(zone), Unbounded)).map(|(name, _)| name);
        let names = names.take_while(|name| name.starts_with(zone));
        let is_of_zone =
            |name: &&String| Kind::of_name(name) == Some(Kind::Pfs) && Part::of(name).0 == zone;
        let paths = names.filter(is_of_zone).filter_map(|name| self.path(name));
        paths.map(|path| Self::open(path, max_size)).collect()
    }

    /// Opens the other archives and folders, in this folder, of the zone that `own` belongs to.
    pub(crate) fn companions_of(
        &self,
        own: &str,
        max_size: u64,
    ) -> impl Iterator<Item = (Part, Result<Self>)> {
        companions(own, &self.files).filter_map(move |(part, file)| match file {
            File::Disk(path) if path.is_dir() || Kind::of_path(path).is_some() => {
                Some((part, Self::open(path, max_size)))
            }
            _ => None,
        })
    }
}
