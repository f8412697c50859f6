//! Checks the files that a change writes, and those that are held against them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{Container, File, Place};
use super::judge::Judge;
use super::neighbours::{Memo, folder_of};
use super::textures::{self, is_texture};
use super::unchecked::Unchecked;
use super::walk::Find;
use super::zones::PLACEMENTS;
use crate::everquest::companions;
use crate::storage::disk::resolve;
use crate::storage::kind::{FileKind, start_of};
use crate::storage::view::{View, name_of};
use crate::storage::{Archive, Location, Source};
use crate::warcraft::map_of_file;
use crate::{Finding, Format, ReadOptions};

/// A file or a member that a change writes or removes.
pub(crate) struct Changed {
    pub(crate) location: Location,
    pub(crate) is_removed: bool,
}

/// Checks single files, on the disk as a [`View`] shows it.
pub(crate) struct Reviewer<'a> {
    judge: Judge<'a>,
    max_size: u64,
    archives: Memo<PathBuf, Option<Opened>>,
}

type Opened = (Arc<Archive>, Arc<Container>);

/// The files whose findings may depend on another one.
#[derive(PartialEq, Eq, Hash)]
enum Readers {
    /// The WDL of this name beside it.
    Map(String),
    Scenes,
    /// The zone's `objects.wld`.
    Placements,
    /// Each WLD of the zone.
    Wlds,
}

impl Readers {
    fn of(name: &str, is_removed: bool) -> Option<Self> {
        match FileKind::of_name(name) {
            Some(FileKind::World(Format::Scn)) if name.starts_with("sc_") => Some(Self::Scenes),
            Some(FileKind::World(Format::Wld)) => Some(Self::Placements),
            _ if is_texture(name) => is_removed.then_some(Self::Wlds),
            _ => map_of_file(name).map(|map| Self::Map(format!("{map}.wdl"))),
        }
    }

    fn include(&self, name: &str) -> bool {
        match self {
            Self::Map(wdl) => name == wdl,
            Self::Scenes => FileKind::of_name(name) == Some(FileKind::World(Format::Scn)),
            Self::Placements => name == PLACEMENTS,
            Self::Wlds => FileKind::of_name(name) == Some(FileKind::World(Format::Wld)),
        }
    }
}

/// A folder on the disk, or an archive and the start of its members' names.
type Home = (PathBuf, Option<String>);

impl<'a> Reviewer<'a> {
    pub(crate) fn new(options: &'a ReadOptions, view: View) -> Self {
        Self {
            judge: Judge::new(options, view),
            max_size: options.max_size,
            archives: Memo::default(),
        }
    }

    /// The files that are written, and those that the rules hold against any of `changed`.
    pub(crate) fn affected_by(&self, changed: &[Changed]) -> BTreeSet<Location> {
        let (mut affected, mut asked) = (BTreeSet::new(), HashSet::new());
        for Changed { location, is_removed } in changed {
            let (home, name) = match location {
                Location::Path(path) => ((path.with_file_name(""), None), name_of(path)),
                Location::Member { archive, name } => {
                    let folder = folder_of(name).to_ascii_lowercase();
                    ((archive.clone(), Some(folder)), name_of(name.as_ref()))
                }
                Location::Standard => continue,
            };
            affected.extend((!is_removed).then(|| location.clone()));
            asked.extend(Readers::of(&name, *is_removed).map(|readers| (home, readers)));
        }
        let mut seen: HashSet<_> = affected.iter().map(folded).collect();
        for (home, readers) in asked {
            let is_of_zone = matches!(readers, Readers::Placements | Readers::Wlds);
            let others = if is_of_zone { self.companions(&home.0) } else { Vec::new() };
            let files = [home].into_iter().chain(others).flat_map(|home| self.files(&home));
            let files = files.filter(|(name, _)| readers.include(name)).map(|(_, file)| file);
            affected.extend(files.filter(|file| seen.insert(folded(file))));
        }
        affected
    }

    /// None for a file that is not there.
    pub(crate) fn findings(&self, location: &Location) -> Vec<Finding> {
        let find = self.find(location);
        find.and_then(|it| self.judge.verdict(it))
            .map(|it| it.findings().into())
            .unwrap_or_default()
    }

    fn find(&self, location: &Location) -> Option<Find> {
        let place = match location {
            Location::Path(path) => {
                let content =
                    Some(self.judge.neighbours.view.content(path)).filter(|it| it.is_file())?;
                let (start, name) = (start_of(&content).ok()?, name_of(path));
                if let Err(foreign) = Unchecked::unless_foreign(&start, &name) {
                    return Some(Find::Unchecked(foreign));
                } else if !matches!(FileKind::of(path, &start), Some(FileKind::World(_))) {
                    return textures::check(&name, &start).map(Find::Texture);
                }
                Place::Disk(path.clone())
            }
            Location::Member { archive, name } => {
                let (archive, container) = self.archive(archive)?;
                // What else an MPQ holds can be gigabytes, and no rule is about it.
                let is_wanted = archive.kind() == FileKind::Pfs
                    || matches!(FileKind::of_name(name), Some(FileKind::World(_)));
                let is_there = is_wanted && archive.exists(&name.into()).unwrap_or(true);
                Place::Member(container, is_there.then(|| Archive::entry(&archive, name))?)
            }
            Location::Standard => return None,
        };
        Some(Find::File(File { place, is_named: false }))
    }

    fn archive(&self, path: &Path) -> Option<Opened> {
        self.archives.get(path.into(), || {
            let content = self.judge.neighbours.view.content(path);
            let archive = Arc::new(Archive::open(content, self.max_size).ok()?);
            let container =
                Container::new(path.display().to_string(), archive.clone(), Some(path.into()));
            Some((archive, container.into()))
        })
    }

    /// The other archives and folders of the zone that this one belongs to.
    fn companions(&self, own: &Path) -> Vec<Home> {
        let own = if own.file_name().is_some() {
            own.into()
        } else {
            resolve(&own.join(".")).unwrap_or_default()
        };
        let siblings = self.judge.neighbours.files_beside(&own);
        let found = siblings.iter().flat_map(|siblings| companions(&name_of(&own), siblings));
        let paths = found.filter_map(|(.., path)| Some(own.with_file_name(path.file_name()?)));
        paths.map(|path| (path.clone(), (!path.is_dir()).then(String::new))).collect()
    }

    /// Each with its own name in lower case.
    fn files(&self, (path, folder): &Home) -> Vec<(String, Location)> {
        let Some(folder) = folder else {
            // A staged file is among those that are written, and so needs no finding here.
            let entries = path.join(".").read_dir().into_iter().flatten().flatten();
            let paths = entries.map(|entry| path.join(entry.file_name()));
            return paths.map(|path| (name_of(&path), Location::Path(path))).collect();
        };
        let Some((_, container)) = self.archive(path) else { return Vec::new() };
        let beside = container.world_files().get(folder).into_iter().flatten();
        let member = |name: &String| Location::Member { archive: path.clone(), name: name.clone() };
        beside.map(|name| (name_of(name.as_ref()), member(name))).collect()
    }
}

fn folded(location: &Location) -> String {
    location.to_string().to_ascii_lowercase()
}
