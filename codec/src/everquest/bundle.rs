//! The files that ship together: the members of an archive, or a folder that they were put in.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::family::{Part, companions};
use crate::Format;
use crate::core::error::{Result, error};
use crate::storage::context::Context;
use crate::storage::kind::FileKind;
use crate::storage::view::View;
use crate::storage::{Archive, Entry, Source, read_file};

/// Every name here is in lower case, as the game finds files in any.
pub(crate) struct Bundle {
    pub(crate) is_archive: bool,
    files: BTreeMap<String, File>,
    view: View,
    max_size: u64,
}

enum File {
    Disk(PathBuf),
    Member(Arc<dyn Source>, Entry),
}

impl Bundle {
    pub(crate) fn new(max_size: u64) -> Self {
        Self { is_archive: false, files: BTreeMap::new(), view: View::default(), max_size }
    }

    /// A folder or an archive on the disk.
    pub(crate) fn open(path: &Path, view: &View, max_size: u64) -> Result<Self> {
        let mut bundle =
            Self { is_archive: !path.is_dir(), view: view.clone(), ..Self::new(max_size) };
        if bundle.is_archive {
            let source: Arc<dyn Source> = Arc::new(Archive::open(path, max_size)?);
            for entry in source.list()?.unwrap_or_default().entries {
                bundle.add(entry.name.to_ascii_lowercase(), &source, entry);
            }
        } else {
            let files = view.files(path).about(path.display())?.into_iter();
            bundle.files = files.map(|(name, path)| (name, File::Disk(path))).collect();
        }
        Ok(bundle)
    }

    pub(crate) fn add(&mut self, name: String, source: &Arc<dyn Source>, entry: Entry) {
        self.files.insert(name, File::Member(Arc::clone(source), entry));
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn wlds(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| FileKind::of_name(name) == Some(FileKind::World(Format::Wld)))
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

    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>> {
        match self.files.get(name) {
            Some(File::Disk(path)) if path.is_file() => read_file(path, self.max_size),
            // Opening a pipe might never return.
            Some(File::Disk(path)) => {
                Err(error!(Io, "it is not a regular file").about(path.display()))
            }
            Some(File::Member(source, entry)) => source.read_entry(entry, self.max_size),
            None => Err(error!(NotFound, "there is no such file").about(name)),
        }
    }

    /// Opens the archives, in this folder, of the zone that a loose WLD belongs to.
    pub(crate) fn archives_of(&self, wld: &str) -> impl Iterator<Item = (&str, Result<Self>)> {
        let zone = Part::of(wld).0;
        let names =
            self.files.range::<str, _>((Included(zone), Unbounded)).map(|(name, _)| &**name);
        let names = names.take_while(move |name| name.starts_with(zone));
        let is_of_zone = move |name: &&str| {
            FileKind::of_name(name) == Some(FileKind::Pfs) && Part::of(name).0 == zone
        };
        names.filter(is_of_zone).filter_map(|name| Some((name, self.open_inside(self.path(name)?))))
    }

    /// Opens the other archives and folders, in this folder, of the zone that `own` belongs to.
    pub(crate) fn companions_of<'a>(
        &'a self,
        own: &str,
    ) -> impl Iterator<Item = (Part, &'a str, Result<Self>)> + use<'a> {
        companions(own, &self.files).filter_map(|(part, name, file)| match file {
            File::Disk(path) if path.is_dir() || FileKind::of_name(name).is_some() => {
                Some((part, name, self.open_inside(path)))
            }
            _ => None,
        })
    }

    fn open_inside(&self, path: &Path) -> Result<Self> {
        Self::open(path, &self.view, self.max_size)
    }
}
