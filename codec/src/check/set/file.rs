//! A file that the walk found, and reading it.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::neighbours::folder_of;
use super::textures;
use super::unchecked::Unchecked;
use super::zones::Homes;
use crate::storage::kind::FileKind;
use crate::storage::view::View;
use crate::storage::{Entry, Source, read_file};
use crate::wdl::Expansion;
use crate::{ErrorKind, Finding};

/// A source whose members are being checked.
pub(super) struct Container {
    /// What its members' paths start with.
    pub(super) name: String,
    pub(super) source: Arc<dyn Source>,
    /// Its file, if it is an archive on the disk.
    pub(super) file: Option<PathBuf>,
    pub(super) homes: Homes,
    /// Whether it may be more than one folder or archive, as an install with an overlay is.
    pub(super) is_layered: bool,
    /// Whether it is one archive, all of whose members are unpacked to see that they can be.
    pub(super) is_archive: bool,
    pub(super) adts: OnceLock<BTreeSet<String>>,
    pub(super) world_files: OnceLock<HashMap<String, Vec<String>>>,
}

impl Container {
    pub(super) fn new(name: String, source: Arc<dyn Source>, file: Option<PathBuf>) -> Self {
        Self {
            name,
            source,
            is_archive: file.is_some(),
            file,
            homes: Homes::default(),
            is_layered: false,
            adts: OnceLock::new(),
            world_files: OnceLock::new(),
        }
    }

    /// The paths of its ADTs, in lower case. It is listed for them when a map without a WDT asks.
    pub(super) fn adts(&self) -> &BTreeSet<String> {
        self.adts.get_or_init(|| {
            let entries = self.source.list().ok().flatten().unwrap_or_default().entries;
            let paths = entries.into_iter().map(|entry| entry.name.to_ascii_lowercase());
            paths.filter(|path| path.ends_with(".adt")).collect()
        })
    }

    /// The paths of its world files, by their folders in lower case.
    pub(super) fn world_files(&self) -> &HashMap<String, Vec<String>> {
        self.world_files.get_or_init(|| {
            let mut folders = HashMap::<_, Vec<_>>::new();
            for Entry { name, .. } in self.source.list().ok().flatten().unwrap_or_default().entries
            {
                if let Some(FileKind::World(_)) = FileKind::of_name(&name) {
                    folders.entry(folder_of(&name).to_ascii_lowercase()).or_default().push(name);
                }
            }
            folders
        })
    }
}

pub(super) struct File {
    pub(super) place: Place,
    /// Whether to check it whatever it looks like.
    pub(super) is_named: bool,
}

pub(super) enum Place {
    Disk(PathBuf),
    /// The content of a pipe, which can be read only once.
    Piped(Vec<u8>),
    Member(Arc<Container>, Entry),
}

pub(super) enum Found {
    World(Vec<u8>),
    /// Another kind of file, with what is wrong with it as a texture.
    Other(Option<Finding>),
}

impl File {
    pub(super) fn read(&mut self, view: &View, max_size: u64) -> Result<Found, Unchecked> {
        let is_named = self.is_named;
        let failed = if is_named { Unchecked::of_named } else { Unchecked::Unreadable };
        Ok(Found::World(match &mut self.place {
            Place::Piped(bytes) => std::mem::take(bytes),
            Place::Disk(path) => read_file(view.content(path), max_size).map_err(failed)?,
            Place::Member(container, entry) => {
                if !is_named && let Some(start) = unless_world(container, entry, max_size)? {
                    return Ok(Found::Other(
                        start.and_then(|it| textures::check(&entry.name, &it)),
                    ));
                }
                let bytes = container.source.read_entry(entry, max_size).map_err(failed)?;
                if !is_named {
                    Unchecked::unless_foreign(&bytes, &entry.name)?;
                }
                bytes
            }
        }))
    }

    /// That of the install which it is in.
    pub(super) fn expansion(&self) -> Option<Expansion> {
        let Place::Member(container, _) = &self.place else { return None };
        container.source.expansion()
    }

    /// What its container found odd about it.
    pub(super) fn oddities(&self) -> &[Finding] {
        match &self.place {
            Place::Member(_, entry) => &entry.findings,
            Place::Disk(_) | Place::Piped(_) => &[],
        }
    }
}

/// `None` if a member has one of the formats' extensions, or starts as one of them does. Otherwise
/// its start, if that can be had.
fn unless_world(
    container: &Container,
    entry: &Entry,
    max_size: u64,
) -> Result<Option<Option<Vec<u8>>>, Unchecked> {
    let named_as = FileKind::of_name(&entry.name);
    if let Some(FileKind::World(_)) = named_as {
        return Ok(None);
    }
    let start = container.source.peek(entry).map_err(Unchecked::Unreadable)?;
    match start.as_deref().and_then(FileKind::of_content).or(named_as) {
        Some(FileKind::World(_)) => Ok(None),
        Some(FileKind::Pfs | FileKind::Mpq) => Err(Unchecked::not_checked(
            "an archive inside another is not opened; take it out first",
        )),
        None => match container.is_archive.then(|| container.source.read_entry(entry, max_size)) {
            // A sound, a film or a patch delta is no damage for being beyond us.
            Some(Err(error))
                if !matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::TooLarge) =>
            {
                Err(Unchecked::Unreadable(error))
            }
            _ => Ok(Some(start)),
        },
    }
}
