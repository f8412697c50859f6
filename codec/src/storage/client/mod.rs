//! An installed World of Warcraft client as a source.

mod chain;
mod install;
mod layer;
mod load_order;
mod options;
mod shipped;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::install::Install;
pub(super) use self::install::is_data_folder;
use self::layer::Layer;
use self::load_order::Rank;
pub use self::options::ClientOptions;
pub(super) use self::shipped::is_shipped_archive;
use super::casc::{Casc, Folders};
use super::context::Context;
use super::{Entry, Folder, Key, Listing, Locale, Source, rules};
use crate::Finding;
use crate::core::error::{Error, Result, error};
use crate::wdl::Expansion;

/// A World of Warcraft client: MPQ archives in their load order, or from Warlords of Draenor on
/// and in Classic, CASC storage.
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
    unloaded: Vec<PathBuf>,
    expansion: Option<Expansion>,
    locale: Option<Locale>,
    casc: Option<Casc>,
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
        Self::open_with(folder, &ClientOptions::new().expansion(expansion))
    }

    /// As [`open`](Self::open), with a product, a locale, keys or a listfile.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and if the install lacks the product or the locale's archives.
    pub fn open_with(folder: impl AsRef<Path>, options: &ClientOptions) -> Result<Self> {
        let (folder, expansion) = (folder.as_ref(), options.expansion);
        let loose = Folder::open(folder)?;
        if let Some(folders) = Folders::find(folder)? {
            let casc = Casc::open(folders, options)?;
            return Ok(Self {
                data: casc.folder().unwrap_or(folder).to_owned(),
                layers: Vec::new(),
                unloaded: Vec::new(),
                expansion: expansion.or_else(|| casc.expansion()),
                locale: Some(casc.locale),
                casc: Some(casc),
            });
        }
        if let Some(product) = &options.product {
            let error = error!(InvalidArgument, "this is no CASC install, so it has no {product}");
            return Err(error.about(folder.display()));
        }
        let Some(install) = Install::find(folder, options.locale)? else {
            let (layers, unloaded) = (vec![Layer::Loose(loose)], Vec::new());
            return Ok(Self {
                data: folder.to_owned(),
                layers,
                unloaded,
                expansion,
                locale: None,
                casc: None,
            });
        };
        let locale = install.locale.as_deref();
        let order = load_order::sort(&install.archives, locale, expansion);
        let order = order.about(install.data.display())?;
        // With no base archive, the base is whatever has been extracted here.
        let has_base = order.iter().any(|(rank, _)| matches!(rank, Rank::Base(_)));
        let extracted = (!has_base).then_some(Ok(Layer::Loose(loose)));
        let is_unloaded = |path: &&PathBuf| order.iter().all(|(_, loaded)| loaded != path);
        let unloaded = install.present.iter().filter(is_unloaded).cloned().collect();
        let language = options.locale.or_else(|| install.language());
        let locale_id = language.map_or(0, |language| language.language_id);
        let archives = order.iter().map(|(rank, path)| Layer::open(path, rank, locale, locale_id));
        let layers = extracted.into_iter().chain(archives).collect::<Result<_>>()?;
        let expansion = expansion.or_else(|| install.expansion());
        Ok(Self { layers, unloaded, expansion, locale: language, data: install.data, casc: None })
    }

    /// The product of a CASC install, such as `wow` or `wow_classic`.
    pub fn product(&self) -> Option<&str> {
        self.casc.as_ref()?.product.as_deref()
    }

    /// The version of a CASC install, such as `8.3.7.35662`.
    pub fn version(&self) -> Option<&str> {
        self.casc.as_ref()?.version.as_deref()
    }

    /// The last number of the [`version`](Self::version).
    pub fn build(&self) -> Option<u32> {
        self.casc.as_ref()?.build()
    }

    /// The expansion that its maps are for. `None` for extracted files, and for archives that
    /// several clients have, unless the caller named one.
    pub fn expansion(&self) -> Option<Expansion> {
        self.expansion
    }

    /// The language whose files are read. `None` for extracted files.
    pub fn locale(&self) -> Option<Locale> {
        self.locale
    }

    /// A warning for each archive that lies in the install, but that its client does not load.
    pub fn findings(&self) -> Vec<Finding> {
        let finding = |path: &PathBuf| {
            let message = format!("{} is in no load order, so it is not read", path.display());
            Finding::of(rules::CLIENT_UNLOADED_ARCHIVE, message)
        };
        self.unloaded.iter().map(finding).collect()
    }
}

impl Source for Client {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        if let Some(casc) = &self.casc {
            return casc.read(key, max_size);
        }
        chain::read(&self.layers, key, max_size)
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        self.casc.as_ref().map_or(Ok(None), |casc| casc.fdid(key))
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        self.casc.as_ref()?.why_absent(key)
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        match &self.casc {
            Some(casc) => casc.read_entry(entry, max_size),
            None => match entry.file() {
                Some(path) => super::read_file(path, max_size),
                None => self
                    .read(&Key::from(&entry.name), max_size)?
                    .ok_or_else(|| error!(NotFound, "no such file").about(&entry.name)),
            },
        }
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        match &self.casc {
            Some(casc) => casc.peek(entry),
            None => entry
                .file()
                .map(|path| super::kind::start_of(path).about(path.display()))
                .transpose(),
        }
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.data)
    }

    fn expansion(&self) -> Option<Expansion> {
        self.expansion
    }

    /// The copy of each file that wins, among the files that some archive or folder names.
    fn list(&self) -> Result<Option<Listing>> {
        if let Some(casc) = &self.casc {
            return casc.list();
        }
        let mut listing = Listing { findings: self.findings(), ..Listing::default() };
        let mut winners = BTreeMap::new();
        for layer in &self.layers {
            layer.lay_over(&mut winners, &mut listing)?;
        }
        listing.entries = winners.into_values().collect();
        listing.omissions.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Some(listing))
    }
}
