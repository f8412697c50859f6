//! Finds a map's WDT and ADTs, wherever they are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use crate::core::error::{Error, ErrorKind, Result, error};
use crate::storage::{Archive, Entry, Folder, Location, Source};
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
    source: Box<dyn Source>,
    /// What the names of the source's files are shown below.
    root: PathBuf,
    /// The folder, as it is shown.
    pub(super) path: PathBuf,
    files: BTreeMap<Part, Entry>,
    /// Whether the source could not list its files, so that `files` has all that there might be.
    pub(super) is_guessed: bool,
    max_size: u64,
}

/// What a file is to its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Table,
    Terrain(Slot),
    /// From Cataclysm on.
    Objects(Slot),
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
            let source = Box::new(Archive::open(&archive, max_size)?);
            return Self::find(source, archive, &name, None, max_size);
        }
        let source = Box::new(Folder::open(path)?);
        let real = path.canonicalize()?;
        Self::find(source, path.into(), "", real.file_name().and_then(|it| it.to_str()), max_size)
    }

    /// As [`open`](Self::open), for a `folder` such as `World/Maps/Isle` in an install or any other
    /// source. If the source cannot list its files, the map has to have the folder's name.
    pub fn in_source(source: impl Source + 'static, folder: &str, max_size: u64) -> Result<Self> {
        Self::find(Box::new(source), PathBuf::new(), folder, None, max_size)
    }

    /// The files that [`build`](Self::build) may read, which its output must not replace.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.files.values().map(|entry| self.root.join(&entry.name))
    }

    fn find(
        source: Box<dyn Source>,
        root: PathBuf,
        folder: &str,
        own_name: Option<&str>,
        max_size: u64,
    ) -> Result<Self> {
        let steps: Vec<_> = folder.split(['/', '\\']).filter(|step| !step.is_empty()).collect();
        let (folder, own_name) =
            (steps.join("/"), own_name.or(steps.last().copied()).unwrap_or(""));
        let path = steps.iter().fold(root.clone(), |path, step| path.join(step));
        let has_names = |all: &[Entry]| all.is_empty() || !all.iter().all(Entry::is_nameless);
        let listing = source.list()?.filter(|listing| has_names(&listing.entries));
        let is_guessed = listing.is_none();
        let files = match listing {
            Some(listing) => listed(listing.entries, &folder, own_name),
            None => Ok(guessed(&format!("{folder}/{own_name}"))),
        };
        let files = files.map_err(|error| error.about(path.display()))?;
        Ok(Self { source, root, path, files, is_guessed, max_size })
    }

    /// The tiles that may have an ADT here, in slot order.
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        Slot::all().filter(|&slot| self.files.contains_key(&Part::Terrain(slot)))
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
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(entry) = self.files.get(&part) else { return Ok(None) };
        let decoded = match self.source.read_entry(entry, self.max_size) {
            Err(error) if self.is_guessed && error.kind() == ErrorKind::NotFound => {
                return Ok(None);
            }
            read => read.and_then(|bytes| decode(&bytes)),
        };
        decoded.map(Some).map_err(|error| error.only_about(self.root.join(&entry.name).display()))
    }
}

impl fmt::Debug for MapFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFolder").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The files of the one map in `folder`, or of the one that has the folder's name.
fn listed(entries: Vec<Entry>, folder: &str, own_name: &str) -> Result<BTreeMap<Part, Entry>> {
    let placed = |entry: Entry| {
        let (above, name) = entry.name.rsplit_once('/').unwrap_or(("", &entry.name));
        let (map, part) = above.eq_ignore_ascii_case(folder).then(|| Part::of(name))??;
        Some((map, part, entry))
    };
    let found: Vec<_> = entries.into_iter().filter_map(placed).collect();
    let with_terrain = found.iter().filter(|(_, part, _)| matches!(part, Part::Terrain(_)));
    let maps = Vec::from_iter(with_terrain.map(|(map, ..)| map.clone()).collect::<BTreeSet<_>>());
    let own_name = own_name.to_ascii_lowercase();
    let wanted = match &maps[..] {
        [only] => only,
        [first, second, ..] if !maps.contains(&own_name) => {
            return Err(error!(
                InvalidArgument,
                "there are ADTs of both {first} and {second}; give each map a folder of its name"
            ));
        }
        _ => &own_name,
    };

    let mut files = BTreeMap::<Part, Entry>::new();
    for (_, part, entry) in found.into_iter().filter(|(map, ..)| map == wanted) {
        if let Some(other) = files.get(&part) {
            let (first, second) = (&other.name, &entry.name);
            let why = "differ only in letter case; remove one of them";
            return Err(error!(Refused, "{first} and {second} {why}"));
        }
        files.insert(part, entry);
    }
    Ok(files)
}

/// The tile whose terrain a file has, if it is an ADT of this map.
pub(crate) fn tile_of_adt(file: &str, map: &str) -> Option<(u8, u8)> {
    match Part::of(file)? {
        (own, Part::Terrain(slot)) if own.eq_ignore_ascii_case(map) => Some(slot.xy()),
        _ => None,
    }
}

/// Every file that a map can have, whose paths start with `stem`.
fn guessed(stem: &str) -> BTreeMap<Part, Entry> {
    let tiles = Slot::all().flat_map(|slot| [Part::Terrain(slot), Part::Objects(slot)]);
    let entry = |part: Part| (part, Entry::new(format!("{stem}{}", part.suffix()), None));
    tiles.chain([Part::Table]).map(entry).collect()
}

impl Part {
    /// What follows the map's name in the file's.
    fn suffix(self) -> String {
        let numbers = |slot: Slot| format!("_{}_{}", slot.xy().0, slot.xy().1);
        match self {
            Self::Table => ".wdt".into(),
            Self::Terrain(slot) => numbers(slot) + ".adt",
            Self::Objects(slot) => numbers(slot) + "_obj0.adt",
        }
    }

    /// The map, in lower case, and the part of it that the game finds under a file's name.
    fn of(name: &str) -> Option<(String, Self)> {
        let slot = |stem: &str| {
            let mut numbers = stem.rsplit('_').map(str::parse);
            let (y, x) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
            Slot::new(x, y).ok()
        };
        let name = name.to_ascii_lowercase();
        let part = match name.strip_suffix(".adt") {
            // Such as the `._` file that macOS leaves beside each one.
            _ if name.starts_with('.') => return None,
            None => Self::Table,
            Some(stem) => match stem.strip_suffix("_obj0") {
                Some(stem) => Self::Objects(slot(stem)?),
                None => Self::Terrain(slot(stem)?),
            },
        };
        Some((name.strip_suffix(&part.suffix())?.into(), part))
    }
}
