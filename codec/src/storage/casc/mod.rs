//! CASC, in which World of Warcraft keeps its files from Warlords of Draenor on.
//!
//! The [`root`] turns a FileDataID into a content key, the [`encoding`] file turns that into an
//! encoding key, an [`index`] turns that into a place in an archive, and there lies [`blte`].
//! `docs/formats/casc.md` has the layouts. The parsers are public only for tests and fuzz targets.

pub mod blte;
pub mod build;
pub mod chunk;
mod content;
pub mod digest;
pub mod encoding;
mod folders;
pub mod index;
mod keyring;
mod lazy;
mod list;
pub mod root;
mod store;

use std::fmt;
use std::path::{Path, PathBuf};

use winnow::Parser;

use self::content::Content;
pub(super) use self::folders::{Folders, is_data};
pub use self::keyring::Keyring;
use self::lazy::Lazy;
use self::root::Root;
use super::context::Context;
use super::{ClientOptions, Entry, Key, Listing, Locale, Source};
use crate::core::error::ErrorKind::{Damaged, Encrypted, NotOnDisk, Truncated, Unsupported};
use crate::core::error::{Advice, Error, Result, error};
use crate::core::input::{Input, open};
use crate::wdl::Expansion;
use crate::wdl::terrain::Wdt;
use crate::{DEFAULT_MAX_SIZE, Listfile};

/// The largest real root has about 61 MB.
const MAX_ROOT_SIZE: u64 = 1 << 30;
/// That of 8.1.
const FIRST_BUILD_WITH_IDS_IN_WDT: u32 = 28294;

/// One product of an install. Opening it reads two small text files, and the rest waits for a read.
pub(super) struct Casc {
    pub(super) product: Option<String>,
    pub(super) version: Option<String>,
    pub(super) locale: Locale,
    data: PathBuf,
    content: Content,
    root_key: digest::Digest,
    root: Lazy<Root>,
    listfile: Listfile,
}

impl Casc {
    pub(super) fn open(folders: Folders, options: &ClientOptions) -> Result<Self> {
        let build = folders.build(options.product.as_deref())?;
        let config = folders.config(&build)?;
        let content = Content::open(&folders.data, &config, options.keys.clone())?;
        let product = build.product.or(config.product);
        if let (Some(wanted), Some(own)) = (&options.product, &product)
            && !wanted.eq_ignore_ascii_case(own)
        {
            let error = error!(InvalidArgument, "{wanted} is not installed, only {own}");
            return Err(error.about(folders.data.display()));
        }
        Ok(Self {
            product,
            version: build.version.or(config.version),
            locale: options.locale.or(build.locale).unwrap_or(Locale::DEFAULT),
            data: folders.data,
            content,
            root_key: config.root,
            root: Lazy::default(),
            listfile: options.listfile.clone(),
        })
    }

    /// The last number of the version.
    pub(super) fn build(&self) -> Option<u32> {
        self.version.as_ref()?.split('.').nth(3)?.parse().ok()
    }

    fn root(&self) -> Result<&Root> {
        self.root.get(|| {
            let bytes = self.content.read(&self.root_key, MAX_ROOT_SIZE);
            let root = bytes.and_then(|bytes| Root::parse(bytes, self.locale));
            root.map_err(|error| match error.advice() {
                Some(Advice::RaiseMaxSize) => error.without_advice(),
                _ => error,
            })
            .in_part("the install's root")
        })
    }

    fn read_id(&self, id: u32, max_size: u64) -> Result<Option<Vec<u8>>> {
        self.root()?.find(id).map(|key| self.content.read(&key, max_size)).transpose()
    }

    /// The id that a map's WDT gives for the WDL at `path`.
    fn id_in_wdt(&self, path: &str) -> Option<u32> {
        let stem = path
            .strip_suffix(".wdl")
            .filter(|_| self.build() >= Some(FIRST_BUILD_WITH_IDS_IN_WDT))?;
        let id = self.fdid(&format!("{stem}.wdt").into()).ok()??;
        Wdt::decode(&self.read_id(id, DEFAULT_MAX_SIZE).ok()??).ok()?.wdl_id
    }

    fn id_of_entry(&self, entry: &Entry) -> Result<Option<u32>> {
        entry.fdid.map_or_else(|| self.fdid(&Key::from(&entry.name)), |id| Ok(Some(id)))
    }
}

impl Source for Casc {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        let Some(id) = self.fdid(key)? else { return Ok(None) };
        self.read_id(id, max_size).map_err(|error| with_cause(error).about(key))
    }

    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        let Some(id) = self.fdid(key)? else { return Ok(None) };
        list::entry(self, id).map_err(|error| with_cause(error).about(key))
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        let root = self.root().map_err(|error| with_cause(error).about(self.data.display()))?;
        let Some(path) = key.given_path() else { return Ok(key.fdid()) };
        // The install's own hash of a path outranks a listfile, whose names are partly invented.
        Ok(root.id(path).or(key.fdid()).or_else(|| self.listfile.id(path)))
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        let root = self.root().ok()?;
        let Some(id) = self.fdid(key).ok()? else {
            let error = error!(NotFound, "not found: the install has no file of this name");
            return Some(match key.path().and_then(|path| self.id_in_wdt(path)) {
                Some(id) => {
                    error.adding(format_args!("its WDT gives the FileDataID {id}, so ask for that"))
                }
                None if root.has_nameless_files() => {
                    error.adding("not all of its files have names").advising(Advice::GiveListfile)
                }
                None => error,
            });
        };
        Some(match root.locales_of(id).as_deref() {
            None => error!(NotFound, "not found: the install has no file of this id"),
            Some([]) => error!(
                NotFound,
                "not found: it has only copies that are not loaded, such as low-violence ones"
            ),
            Some(others) => {
                let others = Vec::from_iter(others.iter().map(|it| it.code())).join(", ");
                error!(NotFound, "not found for {}, only for {others}", self.locale)
            }
        })
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.data)
    }

    fn expansion(&self) -> Option<Expansion> {
        let version = self.version.as_ref()?;
        let major: usize = version.split('.').next()?.parse().ok()?;
        // A client newer than all that we know is read as the last of them.
        let newest = Expansion::ALL.last().copied().filter(|_| major > Expansion::ALL.len());
        newest.or_else(|| version.parse().ok())
    }

    fn list(&self) -> Result<Option<Listing>> {
        list::list(self).map(Some).map_err(|error| with_cause(error).about(self.data.display()))
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        let key = self.id_of_entry(entry)?.map_or_else(|| Key::from(&entry.name), Key::from);
        let bytes = self.read(&key, max_size).and_then(|bytes| {
            bytes.ok_or_else(|| {
                self.why_absent(&key).unwrap_or_else(|| error!(NotFound, "not found"))
            })
        });
        bytes.map_err(|error| error.only_about(&entry.name))
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        let Some(id) = self.id_of_entry(entry)? else { return Ok(None) };
        match self.root()?.find(id).map(|key| self.content.read_start(&key)).transpose() {
            // A sound install has thousands of files whose keys nobody has.
            Err(error) if matches!(error.kind(), Encrypted | Unsupported) => Ok(None),
            start => start.map_err(|error| with_cause(error).about(&entry.name)),
        }
    }
}

/// Says in words what the kind says, since the details alone would not tell the causes apart.
fn with_cause(error: Error) -> Error {
    match error.kind() {
        NotOnDisk => {
            error.in_part("not on disk").adding("let the launcher finish or repair the install")
        }
        Damaged => error.in_part("damaged, or not fully downloaded"),
        Encrypted => error.in_part("encrypted"),
        Unsupported => error.in_part("unsupported"),
        _ => error,
    }
}

impl fmt::Debug for Casc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Casc")
            .field("data", &self.data)
            .field("product", &self.product)
            .field("version", &self.version)
            .finish_non_exhaustive()
    }
}

/// Runs `parser` on the start of `bytes`. In an install, a part that ends early is damaged.
fn parse<'a, T>(bytes: &'a [u8], mut parser: impl Parser<Input<'a>, T, Error>) -> Result<T> {
    parser.parse_next(&mut open(bytes)).map_err(|error| match error.kind() {
        Truncated => error!(Damaged, "it ends early"),
        _ => error,
    })
}
