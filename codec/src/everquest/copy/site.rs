//! Finds the WLD that a location stands for, and the textures around it.

use std::cell::OnceCell;
use std::path::{self, Path, PathBuf};

use crate::core::error::{Result, error};
use crate::everquest::Bundle;
use crate::everquest::family::stem;
use crate::storage::Location;
use crate::storage::kind::{Kind, start_of};

/// One side of a copy.
pub(super) struct Site {
    /// The archive or the folder. `None` for a stream.
    pub(super) home: Option<PathBuf>,
    pub(super) bundle: Bundle,
    pub(super) wld: Location,
    companions: OnceCell<Vec<Bundle>>,
}

impl Site {
    /// With `creates`, a folder or an archive that has no WLD of models stands for a new one.
    pub(super) fn open(location: &Location, creates: bool, max_size: u64) -> Result<Self> {
        let (home, wld) = match location {
            Location::Member { archive, .. } => (Some(archive.clone()), Some(location.clone())),
            Location::Path(path) if path.is_dir() || is_archive(path) => (Some(path.clone()), None),
            Location::Path(path) if path.is_file() || !path.exists() => {
                (Some(path.with_file_name(".")), Some(location.clone()))
            }
            _ => (None, Some(location.clone())),
        };
        let bundle = home.as_ref().map(|home| Bundle::open(home, max_size)).transpose()?;
        let bundle = bundle.unwrap_or_default();
        let wld = match wld {
            Some(wld) => wld,
            None => main_wld(&bundle, home.as_deref().unwrap_or(Path::new("")), creates)?,
        };
        Ok(Self { home, bundle, wld, companions: OnceCell::new() })
    }

    pub(super) fn read_wld(&self, max_size: u64) -> Result<Vec<u8>> {
        self.wld.read(max_size)
    }

    /// From beside the WLD, or else from its zone's other archives.
    pub(super) fn texture(&self, name: &str, max_size: u64) -> Result<Option<Vec<u8>>> {
        let companions = || self.companions.get_or_init(|| self.open_companions(max_size));
        let holder = Some(&self.bundle).filter(|bundle| bundle.has(name));
        let holder = holder.or_else(|| companions().iter().find(|bundle| bundle.has(name)));
        holder.map(|bundle| bundle.read(name, max_size)).transpose()
    }

    /// One that cannot be opened has no textures to give, and those are then reported as missing.
    fn open_companions(&self, max_size: u64) -> Vec<Bundle> {
        let opened = || {
            let home = self.home.as_ref()?.canonicalize().ok()?;
            let (own, siblings) =
                (Bundle::name_of(&home), Bundle::open(home.parent()?, max_size).ok()?);
            Some(siblings.companions_of(&own, max_size).filter_map(|(_, it)| it.ok()).collect())
        };
        let mut companions: Vec<_> = opened().unwrap_or_default();
        if let Location::Path(wld) = &self.wld {
            companions.extend(
                self.bundle.archives_of(&Bundle::name_of(wld), max_size).into_iter().flatten(),
            );
        }
        companions
    }
}

fn is_archive(path: &Path) -> bool {
    let start = path.is_file().then(|| start_of(path).ok()).flatten();
    start.and_then(|start| Kind::of(path, &start)).is_some_and(Kind::is_archive)
}

/// The name of the WLD that is called after an archive or a folder.
pub(super) fn own_wld(home: &Path) -> String {
    let home = path::absolute(home).unwrap_or_else(|_| home.into());
    format!("{}.wld", stem(&Bundle::name_of(&home)))
}

/// The WLD that is named after its archive or folder, or else the only one that can hold models.
fn main_wld(bundle: &Bundle, home: &Path, creates: bool) -> Result<Location> {
    let own = own_wld(home);
    let wlds = bundle.wlds().filter(|name| !matches!(*name, "objects.wld" | "lights.wld"));
    let wlds: Vec<_> = wlds.collect();
    let name = match (wlds.iter().find(|name| **name == own), &wlds[..]) {
        (Some(name), _) | (None, [name]) => Ok(*name),
        (None, []) if creates => Ok(own.as_str()),
        (None, []) => Err(error!(NotFound, "there is no WLD of models in it")),
        (None, [first, ..]) => Err(error!(
            InvalidArgument,
            "it has several WLDs; name one, as in {}/{first}",
            home.display()
        )),
    };
    let name = name.map_err(|error| error.about(home.display()))?;
    Ok(match bundle.path(name) {
        Some(path) => Location::Path(path.into()),
        None if home.is_dir() => Location::Path(home.join(name)),
        None => Location::Member { archive: home.into(), name: name.into() },
    })
}
