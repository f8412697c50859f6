//! An installed World of Warcraft client as a source.

mod chain;
mod install;
mod layer;
mod load_order;
mod options;
mod shipped;
mod stack;

use std::path::Path;

pub(crate) use self::install::is_data_folder;
pub use self::options::ClientOptions;
pub(super) use self::shipped::{is_part_of_casc, is_shipped_archive};
use self::stack::Stack;
use super::casc::{Casc, Folders};
use super::{Entry, Folder, Key, Listing, Locale, Source};
use crate::Finding;
use crate::core::error::{Error, Result};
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
    storage: Storage,
    /// The one that the caller named.
    expansion: Option<Expansion>,
}

#[derive(Debug)]
enum Storage {
    Stack(Stack),
    Casc(Box<Casc>),
}

impl Client {
    /// Opens the client in `folder`: the install folder, its `Data` folder, or in a CASC install
    /// a product's folder such as `_retail_`. A CASC install's tables wait for the first read.
    ///
    /// `expansion` is what its maps are read as, and for MPQ archives it picks the load order.
    /// Without it, the order that names most of the archives present is taken. A folder with no
    /// base archive is read as a [`Folder`] of extracted files, below any patches that it has.
    ///
    /// Of several locale folders, the one that `WTF/Config.wtf` names is read; failing that `enUS`,
    /// or the first in the alphabet. A CASC install is read in its first language for text.
    ///
    /// # Errors
    ///
    /// If its archives do not fit the load order, or one of them cannot be opened. For CASC, if
    /// the folder has several products, or the build's config is absent or damaged.
    pub fn open(folder: impl AsRef<Path>, expansion: Option<Expansion>) -> Result<Self> {
        Self::open_with(folder, &ClientOptions::new().expansion(expansion))
    }

    /// As [`open`](Self::open), with a product, a locale, keys or a listfile.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and if the install lacks the product or the locale's archives.
    pub fn open_with(folder: impl AsRef<Path>, options: &ClientOptions) -> Result<Self> {
        let folder = folder.as_ref();
        let loose = Folder::open(folder)?;
        let storage = match Folders::find(folder)? {
            Some(folders) => Storage::Casc(Casc::open(folders, options)?.into()),
            None => Storage::Stack(Stack::open(folder, loose, options)?),
        };
        Ok(Self { storage, expansion: options.expansion })
    }

    /// The product of a CASC install, such as `wow` or `wow_classic`.
    pub fn product(&self) -> Option<&str> {
        self.casc()?.product.as_deref()
    }

    /// The version of a CASC install, such as `8.3.7.35662`.
    pub fn version(&self) -> Option<&str> {
        self.casc()?.version.as_deref()
    }

    /// The last number of the [`version`](Self::version).
    pub fn build(&self) -> Option<u32> {
        self.casc()?.build()
    }

    /// The expansion that its maps are for. `None` for extracted files, and for archives that
    /// several clients have, unless the caller named one.
    pub fn expansion(&self) -> Option<Expansion> {
        self.expansion.or_else(|| self.source().expansion())
    }

    /// The language whose files are read. `None` for extracted files.
    pub fn locale(&self) -> Option<Locale> {
        match &self.storage {
            Storage::Stack(stack) => stack.locale,
            Storage::Casc(casc) => Some(casc.locale),
        }
    }

    /// A warning for each archive that lies in the install, but that its client does not load.
    pub fn findings(&self) -> Vec<Finding> {
        match &self.storage {
            Storage::Stack(stack) => stack.findings(),
            Storage::Casc(_) => Vec::new(),
        }
    }

    fn casc(&self) -> Option<&Casc> {
        if let Storage::Casc(casc) = &self.storage { Some(casc) } else { None }
    }

    fn source(&self) -> &dyn Source {
        match &self.storage {
            Storage::Stack(stack) => stack,
            Storage::Casc(casc) => casc.as_ref(),
        }
    }
}

impl Source for Client {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        self.source().read(key, max_size)
    }

    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        self.source().entry(key)
    }

    fn folder(&self) -> Option<&Path> {
        self.source().folder()
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        self.source().fdid(key)
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        self.source().why_absent(key)
    }

    fn expansion(&self) -> Option<Expansion> {
        Self::expansion(self)
    }

    /// The copy of each file that wins. A CASC install lists those that are on disk, under the
    /// names of its [listfile](ClientOptions::listfile), or else under their FileDataIDs.
    fn list(&self) -> Result<Option<Listing>> {
        self.source().list()
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        self.source().read_entry(entry, max_size)
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        self.source().peek(entry)
    }
}
