//! An installed World of Warcraft client as a source.

mod install;
mod load_order;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use self::install::Install;
pub(super) use self::install::is_data_folder;
use self::load_order::Rank;
use super::context::Context;
use super::mpq::Lookup;
use super::{Folder, Key, Mpq, Source};
use crate::core::error::Result;
use crate::wdl::Expansion;

/// A World of Warcraft client up to Mists of Pandaria: its MPQ archives, in their load order.
///
/// ```
/// use worldcodec::storage::{Client, Gateway};
/// use worldcodec::wdl::Expansion;
///
/// # let install = tempfile::tempdir()?;
/// # let seed = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq/v1-zlib.mpq");
/// # std::fs::create_dir(install.path().join("Data"))?;
/// # std::fs::copy(seed, install.path().join("Data/common.MPQ"))?;
/// let client = Client::open(&install, Some(Expansion::Wotlk))?;
/// let bytes = Gateway::new().with_source(client).read(r"World\Isle.txt")?;
/// assert!(bytes.starts_with(b"sand"));
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Debug)]
pub struct Client {
    data: PathBuf,
    /// Lowest priority first.
    layers: Vec<Layer>,
}

#[derive(Debug)]
enum Layer {
    Loose(Folder),
    Archive {
        path: PathBuf,
        archive: Mutex<Mpq<File>>,
        /// What may stand in front of a member's path, best first.
        prefixes: Vec<String>,
    },
}

impl Client {
    /// Opens the client in `folder`, which is the install folder or its `Data` folder.
    ///
    /// `expansion` picks the load order. Without it, the order that names most of the archives
    /// present is taken. A folder with no base archive is read as a [`Folder`] of extracted files,
    /// below any patches that it has.
    ///
    /// Of several locale folders, the one that `WTF/Config.wtf` names is read; failing that `enUS`,
    /// or the first in the alphabet.
    ///
    /// # Errors
    ///
    /// If the install uses CASC, if its archives do not fit the load order, or if one of them
    /// cannot be opened.
    pub fn open(folder: impl AsRef<Path>, expansion: Option<Expansion>) -> Result<Self> {
        let folder = folder.as_ref();
        let loose = Folder::open(folder)?;
        let Some(install) = Install::find(folder)? else {
            return Ok(Self { data: folder.to_owned(), layers: vec![Layer::Loose(loose)] });
        };
        let locale = install.locale.as_deref();
        let order = load_order::sort(&install.archives, locale, expansion);
        let order = order.about(install.data.display())?;
        // With no base archive, the base is whatever has been extracted here.
        let has_base = order.iter().any(|(rank, _)| matches!(rank, Rank::Base(_)));
        let extracted = (!has_base).then_some(Ok(Layer::Loose(loose)));
        let archives = order.into_iter().map(|(rank, path)| Layer::open(path, &rank, locale));
        let layers = extracted.into_iter().chain(archives).collect::<Result<_>>()?;
        Ok(Self { layers, data: install.data })
    }
}

impl Source for Client {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        for layer in self.layers.iter().rev() {
            match layer.look_up(key, max_size)? {
                Lookup::Found(bytes) => return Ok(Some(bytes)),
                Lookup::Deleted => break,
                Lookup::Absent => {}
            }
        }
        Ok(None)
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.data)
    }
}

impl Layer {
    fn open(path: &Path, rank: &Rank, locale: Option<&str>) -> Result<Self> {
        if path.is_dir() {
            return Folder::open(path).map(Self::Loose);
        }
        let mut prefixes = Vec::new();
        if let Rank::Update { .. } = rank {
            prefixes.extend(locale.into_iter().chain(["base"]).map(|name| format!("{name}\\")));
        }
        prefixes.push(String::new());
        Ok(Self::Archive { path: path.to_owned(), archive: Mutex::new(Mpq::open(path)?), prefixes })
    }

    fn look_up(&self, key: &Key, max_size: u64) -> Result<Lookup> {
        match (self, key.path()) {
            (_, None) => Ok(Lookup::Absent),
            (Self::Loose(folder), _) => {
                Ok(folder.read(key, max_size)?.map_or(Lookup::Absent, Lookup::Found))
            }
            (Self::Archive { path, archive, prefixes }, Some(name)) => {
                // Every read seeks first, so a panic elsewhere leaves nothing to repair.
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                prefixes
                    .iter()
                    .map(|prefix| archive.look_up(&format!("{prefix}{name}"), max_size))
                    .find(|lookup| !matches!(lookup, Ok(Lookup::Absent)))
                    .unwrap_or(Ok(Lookup::Absent))
                    .about(path.display())
            }
        }
    }
}
