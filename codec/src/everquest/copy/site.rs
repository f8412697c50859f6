//! Finds the WLD that a location stands for, and the textures around it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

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
    pub(super) fn open(location: &Location, max_size: u64) -> Result<Self> {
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
            None => main_wld(&bundle, home.as_deref().unwrap_or(Path::new("")))?,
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
        opened().unwrap_or_default()
    }
}

fn is_archive(path: &Path) -> bool {
    let start = path.is_file().then(|| start_of(path).ok()).flatten();
    start.and_then(|start| Kind::of(path, &start)).is_some_and(Kind::is_archive)
}

/// The WLD that is named after its archive or folder, or else the only one that can hold models.
fn main_wld(bundle: &Bundle, home: &Path) -> Result<Location> {
    let own = Bundle::name_of(home);
    let wlds = bundle.wlds().filter(|name| !matches!(*name, "objects.wld" | "lights.wld"));
    let wlds: Vec<_> = wlds.collect();
    let name = match (wlds.iter().find(|name| stem(name) == stem(&own)), &wlds[..]) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) => Err(error!(NotFound, "there is no WLD of models in it")),
        (None, [first, ..]) => Err(error!(
            InvalidArgument,
            "it has several WLDs; name one, as in {}/{first}",
            home.display()
        )),
    };
    let name = *name.map_err(|error| error.about(home.display()))?;
    Ok(match bundle.path(name) {
        Some(path) => Location::Path(path.into()),
        None => Location::Member { archive: home.into(), name: name.into() },
    })
}
