//! Finds the WLD that a location stands for, and the files that ship with it.

use std::cell::OnceCell;
use std::path::{self, Path, PathBuf};

use crate::core::error::{Error, Result, error};
use crate::everquest::family::stem;
use crate::everquest::{Bundle, Part};
use crate::storage::kind::{FileKind, start_of};
use crate::storage::view::{View, name_of};
use crate::storage::write::folder_of;
use crate::storage::{Location, disk};

/// A WLD with what is beside it.
pub(super) struct Site {
    /// The archive or the folder. `None` for a stream.
    pub(super) home: Option<PathBuf>,
    pub(super) bundle: Bundle,
    pub(super) wld: Location,
    max_size: u64,
    companions: OnceCell<Result<Vec<Bundle>>>,
}

/// The archive or the folder that `location` is or lies in, and the WLD if it names one. What is
/// not there yet is told by its name.
pub(super) fn home_of(location: &Location) -> Option<(PathBuf, Option<Location>)> {
    let is_new_archive =
        |path: &Path| !path.exists() && FileKind::of_path(path) == Some(FileKind::Pfs);
    let path = match location {
        Location::Member { archive, .. } => return Some((archive.clone(), Some(location.clone()))),
        Location::Path(path) => path,
        Location::Standard => return None,
    };
    if path.is_dir() || is_archive(path) || is_new_archive(path) {
        Some((path.clone(), None))
    } else if is_new_archive(folder_of(path)) {
        let archive = folder_of(path).to_owned();
        Some((archive.clone(), Some(Location::Member { archive, name: name_of(path) })))
    } else if !path.exists() && path.extension().is_none() {
        Some((path.clone(), None))
    } else {
        (path.is_file() || !path.exists()).then(|| (folder_of(path).into(), Some(location.clone())))
    }
}

impl Site {
    /// With `creates`, the archive need not exist, and one that has no WLD of models, like such a
    /// folder, stands for a new one.
    pub(super) fn open(location: &Location, creates: bool, max_size: u64) -> Result<Self> {
        let (home, wld) = home_of(location)
            .map_or((None, Some(location.clone())), |(home, wld)| (Some(home), wld));
        let bundle = match &home {
            Some(home) if home.exists() || !creates => {
                Bundle::open(home, &View::default(), max_size)?
            }
            _ => Bundle::new(max_size),
        };
        let mut site =
            Self { home, bundle, wld: location.clone(), max_size, companions: OnceCell::new() };
        site.wld = match wld {
            Some(wld) => wld,
            None => site.main_wld(creates)?,
        };
        Ok(site)
    }

    /// The name of the WLD in its archive or folder.
    pub(super) fn name(&self) -> String {
        name_of(self.wld.to_string().as_ref())
    }

    /// Where the file of this name is beside the WLD, or belongs.
    pub(super) fn beside(&self, name: &str) -> Result<Location> {
        let home = self.home.clone().unwrap_or_default();
        match self.bundle.path(name) {
            Some(path) => Ok(Location::Path(path.into())),
            None if !home.is_dir() => Ok(Location::Member { archive: home, name: name.into() }),
            None if name.contains(['/', '\\', ':']) || name.starts_with('.') => {
                Err(error!(Refused, "the texture {name:?} would be hidden, or outside the folder"))
            }
            None => Ok(Location::Path(home.join(name))),
        }
    }

    /// From beside the WLD, or else from its zone's other archives.
    pub(super) fn texture(&self, name: &str) -> Result<Option<Vec<u8>>> {
        if self.bundle.has(name) {
            return self.bundle.read(name).map(Some);
        }
        let holder = self.companions()?.iter().find(|bundle| bundle.has(name));
        holder.map(|bundle| bundle.read(name)).transpose()
    }

    /// The zone's other archives and folders.
    pub(super) fn companions(&self) -> Result<&[Bundle]> {
        let open = || {
            let Some(home) = &self.home else { return Ok(Vec::new()) };
            let home = disk::resolve(home)?;
            let siblings = Bundle::open(folder_of(&home), &View::default(), self.max_size)?;
            let others = siblings.companions_of(&name_of(&home)).map(|(.., bundle)| bundle);
            // A WLD is often taken out of its archive, and left beside it.
            let name = self.name();
            others.chain(self.bundle.archives_of(&name).map(|(_, bundle)| bundle)).collect()
        };
        let unreadable = |error: &Error| error.duplicate().adding("the zone shares its textures");
        self.companions.get_or_init(open).as_deref().map_err(unreadable)
    }

    /// The other WLDs that the game loads with this one, each with its bundle. In a folder of
    /// several zones that is not all that are `beside` it.
    pub(super) fn other_wlds(&self, of_any_zone: bool) -> Result<Vec<(&Bundle, &str)>> {
        let own = self.name();
        let counts = |name: &str| {
            of_any_zone || self.bundle.is_archive || Part::of(name).0 == Part::of(&own).0
        };
        let beside =
            self.bundle.wlds().filter(|name| counts(name)).map(|name| (&self.bundle, name));
        let elsewhere =
            self.companions()?.iter().flat_map(|it| it.wlds().map(move |name| (it, name)));
        Ok(beside.chain(elsewhere).filter(|(_, name)| *name != own).collect())
    }

    /// The WLD that is named after its archive or folder, or else the only one that can hold models.
    fn main_wld(&self, creates: bool) -> Result<Location> {
        let home = self.home.as_deref().unwrap_or(Path::new(""));
        let own = format!("{}.wld", stem(&name_of(&path::absolute(home)?)));
        let wlds = self.bundle.wlds().filter(|name| !matches!(*name, "objects.wld" | "lights.wld"));
        let wlds: Vec<_> = wlds.collect();
        let name = match (wlds.iter().find(|name| **name == own), &wlds[..]) {
            (Some(name), _) | (None, [name]) => Ok(*name),
            (None, []) if creates => Ok(own.as_str()),
            (None, []) => Err(error!(
                NotFound,
                "there is no WLD of models in it; name the archive that has one"
            )),
            (None, [first, ..]) => Err(error!(
                InvalidArgument,
                "it has several WLDs; name one, as in {}/{first}",
                home.display()
            )),
        };
        self.beside(name.map_err(|error| error.about(home.display()))?)
    }
}

fn is_archive(path: &Path) -> bool {
    let start = path.is_file().then(|| start_of(path).ok()).flatten();
    start.and_then(|start| FileKind::of(path, &start)).is_some_and(FileKind::is_archive)
}
