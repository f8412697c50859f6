//! Finds a map's WDT and ADTs, wherever they are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Wdt;
use super::names::Part;
use crate::core::error::{Error, Result, error};
use crate::storage::{Absence, Archive, Entry, Folder, Key, Location, Source};
use crate::wdl::tile::Slot;

/// The terrain of one map: `<Name>.wdt` if it is there, and each `<Name>_<x>_<y>.adt`, in any case.
///
/// ```no_run
/// use worldcodec::DEFAULT_MAX_SIZE;
/// use worldcodec::wdl::terrain::{BuildOptions, MapFolder};
///
/// let folder = MapFolder::open("World/Maps/Isle", DEFAULT_MAX_SIZE)?;
/// let built = folder.build(&BuildOptions::new().water(true))?;
/// std::fs::write("Isle.wdl", built.map.encode()?)?;
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub struct MapFolder {
    source: Arc<dyn Source>,
    /// What the names of the source's files are shown below.
    root: PathBuf,
    /// The folder, as it is shown.
    pub(super) path: PathBuf,
    /// The map's name, and what its files' names start with in the source.
    name: String,
    stem: String,
    /// The files that the source lists: by their names, and those that are called by a FileDataID.
    files: BTreeMap<Part, Entry>,
    files_by_id: BTreeMap<u32, Entry>,
    reach: Reach,
    /// The same map in the install that this folder is a mod of.
    pub(super) client: Option<Box<Self>>,
    max_size: u64,
}

/// Where the map's files may be, other than in the list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Nowhere: it is a folder on the disk.
    Listed,
    /// Under their keys. The list is whole, so without a WDT there is nothing to ask for.
    Keyed,
    /// Under their keys, and the list lacks some.
    Unlisted,
}

impl MapFolder {
    /// Opens a folder on the disk, or one in an archive, such as `patch.mpq/World/Maps/Isle`. No
    /// file of more than `max_size` bytes will be read.
    ///
    /// # Errors
    ///
    /// If there is no such folder, if it holds the terrain of several maps and none has the folder's
    /// name, or if two of the map's files differ only in letter case.
    pub fn open(path: impl AsRef<Path>, max_size: u64) -> Result<Self> {
        let path = path.as_ref();
        let packed = match Location::of(path) {
            Location::Member { archive, name } => Some((archive, name)),
            _ => path.is_file().then(|| (path.into(), String::new())),
        };
        if let Some((archive, name)) = packed {
            let source = Arc::new(Archive::open(&archive, max_size)?);
            return Self::at(source, archive, &name, max_size).listed(None);
        }
        let (source, real) = (Arc::new(Folder::open(path)?), path.canonicalize()?);
        let folder = Self::at(source, path.into(), "", max_size);
        Ok(Self {
            reach: Reach::Listed,
            ..folder.listed(real.file_name().and_then(|it| it.to_str()))?
        })
    }

    /// As [`open`](Self::open), for a `folder` such as `World/Maps/Isle` in an install or any other
    /// source. If the source cannot list its files, the map has to have the folder's name. In an
    /// install that has no names, give the FileDataID of the WDT.
    pub fn in_source(source: impl Source + 'static, folder: &str, max_size: u64) -> Result<Self> {
        Self::at(Arc::new(source), PathBuf::new(), folder, max_size).listed(None)
    }

    /// Takes this folder for a mod of an install, which has the WDT if the mod has none, and the
    /// tiles that neither the mod nor a base has.
    #[must_use]
    pub fn over(self, client: impl Source + 'static) -> Self {
        let folder = format!("World/Maps/{}", self.name);
        let client = Self::at(Arc::new(client), PathBuf::new(), &folder, self.max_size);
        Self { client: Some(client.into()), ..self }
    }

    /// The files that [`build`](Self::build) may read, which its output must not replace.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let terrain = self.files.iter().filter(|(part, _)| **part != Part::Horizon);
        let entries = terrain.map(|(_, entry)| entry).chain(self.files_by_id.values());
        entries.map(|entry| self.root.join(&entry.name))
    }

    /// The WDLs that an install has for the map, each with its path: a mod's first.
    pub(crate) fn horizons(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        if self.client.is_none() && !self.root.as_os_str().is_empty() {
            return Ok(Vec::new());
        }
        let wdt = self.table()?;
        let read = |folder: &Self| {
            let bytes =
                folder.read(Part::Horizon, wdt.as_ref(), |bytes| Ok(bytes.into())).transpose()?;
            Some(bytes.map(|bytes| (folder.shown(Part::Horizon), bytes)))
        };
        [self].into_iter().chain(self.client.as_deref()).filter_map(read).collect()
    }

    /// A map whose files are asked for by key alone.
    fn at(source: Arc<dyn Source>, root: PathBuf, folder: &str, max_size: u64) -> Self {
        let steps: Vec<_> = folder.split(['/', '\\']).filter(|step| !step.is_empty()).collect();
        let name = steps.last().copied().unwrap_or_default().to_owned();
        let (path, stem) = (
            steps.iter().fold(root.clone(), |path, step| path.join(step)),
            format!("{}/{name}", steps.join("/")),
        );
        let (files, files_by_id) = Default::default();
        Self {
            source,
            root,
            path,
            name,
            stem,
            files,
            files_by_id,
            reach: Reach::Unlisted,
            client: None,
            max_size,
        }
    }

    /// Takes in what the source lists of the one map here, or of the one that has the folder's name.
    fn listed(mut self, own_name: Option<&str>) -> Result<Self> {
        let Some(listing) = self.source.list()? else { return Ok(self) };
        if !listing.lacks_names() && !listing.entries.iter().any(Entry::is_nameless) {
            self.reach = Reach::Keyed;
        }
        let folder = self.stem.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
        let name_here = |path: &str| {
            let (above, name) = path.rsplit_once('/').unwrap_or(("", path));
            above.eq_ignore_ascii_case(&folder).then(|| name.to_owned())
        };
        let mut found = Vec::new();
        for entry in listing.entries {
            let Some(name) = name_here(&entry.name) else { continue };
            match (name.split('.').next().map(str::parse), Part::of(&name)) {
                (_, Some((map, part))) => found.push((map, part, entry)),
                (Some(Ok(id)), None) => _ = self.files_by_id.insert(id, entry),
                _ => {}
            }
        }
        self.name = self.choose(&found, own_name.unwrap_or(&self.name))?;
        self.stem = format!("{folder}/{}", self.name);
        for omission in listing.omissions {
            let is_ours = name_here(&omission.name)
                .and_then(|it| Part::of(&it))
                .is_some_and(|it| it.0 == self.name);
            match omission.cause {
                Absence::Unreadable(error) if is_ours => return Err(error),
                Absence::NotAFile if is_ours => {
                    return Err(error!(Io, "it is not a regular file")
                        .about(self.root.join(omission.name).display()));
                }
                _ => {}
            }
        }
        for (_, part, entry) in found.into_iter().filter(|(map, ..)| *map == self.name) {
            if let Some(other) = self.files.get(&part) {
                return Err(crate::storage::disk::ambiguous(
                    other.name.as_ref(),
                    entry.name.as_ref(),
                )
                .about(self.path.display()));
            }
            self.files.insert(part, entry);
        }
        Ok(self)
    }

    /// The name of the map, in lower case.
    fn choose(&self, found: &[(String, Part, Entry)], own_name: &str) -> Result<String> {
        let with_terrain = found.iter().filter(|(_, part, _)| part.slot().is_some());
        let maps = Vec::from_iter(with_terrain.map(|(map, ..)| map).collect::<BTreeSet<_>>());
        let own_name = own_name.to_ascii_lowercase();
        match maps[..] {
            [only] => Ok(only.clone()),
            [first, second, ..] if !maps.contains(&&own_name) => Err(error!(
                InvalidArgument,
                "there are ADTs of both {first} and {second}; give each map a folder of its name"
            )
            .about(self.path.display())),
            _ => Ok(own_name),
        }
    }

    /// The WDT that the game would load.
    pub(super) fn table(&self) -> Result<Option<Wdt>> {
        let own = self.read(Part::Table, None, Wdt::decode)?;
        self.client.as_ref().filter(|_| own.is_none()).map_or(Ok(own), |client| client.table())
    }

    /// The tiles of which the source lists a file.
    pub(super) fn listed_slots(&self) -> BTreeSet<Slot> {
        self.files.keys().filter_map(|part| part.slot()).collect()
    }

    /// The tiles that the game would load and that may have a file here, in slot order.
    pub(super) fn slots(&self, wdt: Option<&Wdt>) -> Vec<Slot> {
        match wdt {
            Some(wdt) => Slot::all().filter(|&slot| wdt.has_slot(slot)).collect(),
            None if self.reach == Reach::Unlisted => Slot::all().collect(),
            None => self.listed_slots().into_iter().collect(),
        }
    }

    /// The error for a folder without ADTs, which names one that has some, if any does.
    pub(super) fn has_no_terrain(&self) -> Error {
        let entries = self.source.list().ok().flatten().unwrap_or_default().entries;
        let folder_of_adt = |entry: &Entry| {
            let (folder, name) = entry.name.rsplit_once('/')?;
            matches!(Part::of(name)?, (_, Part::Terrain(_))).then(|| self.root.join(folder))
        };
        let error = error!(NotFound, "there is no <Name>_<x>_<y>.adt in this folder");
        match entries.iter().find_map(folder_of_adt) {
            Some(other) => error.adding(format_args!("name one such as {}", other.display())),
            None => error,
        }
        .about(self.path.display())
    }

    /// What `decode` makes of a file, if it is there. An error names the file.
    pub(super) fn read<T>(
        &self,
        part: Part,
        wdt: Option<&Wdt>,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        let id = match (part, part.slot().map(Slot::xy).zip(wdt)) {
            (Part::Table, _) => {
                self.name.parse().ok().filter(|_| self.path == Path::new(&self.name))
            }
            (Part::Horizon, _) => wdt.and_then(|wdt| wdt.wdl_id),
            (_, Some(((x, y), wdt))) => {
                wdt.file_ids(x, y)[usize::from(matches!(part, Part::Objects(_)))]
            }
            (_, None) => None,
        };
        let bytes = match self.files.get(&part).or_else(|| self.files_by_id.get(&id?)) {
            Some(entry) => self.source.read_entry(entry, self.max_size).map(Some),
            None if self.reach == Reach::Listed => Ok(None),
            None => {
                let path = self.stem.clone() + &part.suffix();
                self.source.read(
                    &id.map_or_else(|| Key::from(&path), |id| Key::both(&path, id)),
                    self.max_size,
                )
            }
        };
        let decoded = bytes.and_then(|bytes| bytes.as_deref().map(decode).transpose());
        decoded.map_err(|error| match error.subjects().to_vec().as_slice() {
            // The path of an install's file does not show which of its archives is at fault.
            [_archive, _member] => error,
            _ => error.only_about(self.shown(part).display()),
        })
    }

    fn shown(&self, part: Part) -> PathBuf {
        let listed = self.files.get(&part).map(|entry| self.root.join(&entry.name));
        listed.unwrap_or_else(|| self.path.join(self.name.clone() + &part.suffix()))
    }
}

impl fmt::Debug for MapFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFolder").field("path", &self.path).finish_non_exhaustive()
    }
}
