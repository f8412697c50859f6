//! One place to read and write game files by key.

use std::fmt;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::overlay_ids::OverlayIds;
use super::{Key, Overlay, Source};
use crate::ReadOptions;
use crate::core::error::{Result, error};
use crate::core::limits::{DEFAULT_MAX_SIZE, check_size};
use crate::listfile::Listfile;
use crate::wdl::{Expansion, Wdl};

/// Reads from the overlay and then from the sources; writes only to the overlay.
///
/// ```
/// use worldcodec::storage::{Gateway, Listfile};
///
/// # let project = tempfile::tempdir()?;
/// let listfile = Listfile::parse(b"775970;world/maps/azeroth/azeroth.wdl")?;
/// let gateway = Gateway::new().with_overlay(&project).with_listfile(listfile);
/// gateway.write(775970, b"REVM")?;
/// assert_eq!(gateway.read(r"World\Maps\Azeroth\Azeroth.wdl")?, b"REVM");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub struct Gateway {
    /// Lowest priority first.
    pub(super) sources: Vec<Box<dyn Source>>,
    overlay: Option<Overlay>,
    pub(crate) overlay_ids: OverlayIds,
    pub(crate) listfile: Listfile,
    max_size: u64,
}

impl Gateway {
    /// A gateway with no source, overlay or listfile, and a limit of [`DEFAULT_MAX_SIZE`].
    pub fn new() -> Self {
        Self {
            sources: Vec::new(),
            overlay: None,
            overlay_ids: OverlayIds::default(),
            listfile: Listfile::default(),
            max_size: DEFAULT_MAX_SIZE,
        }
    }

    /// Adds a source, which wins over those added before it.
    #[must_use]
    pub fn with_source(mut self, source: impl Source + 'static) -> Self {
        self.sources.push(Box::new(source));
        self.overlay_ids.forget();
        self
    }

    /// Sets the folder of the [`Overlay`], which the first write creates.
    #[must_use]
    pub fn with_overlay(mut self, folder: impl AsRef<Path>) -> Self {
        self.overlay = Some(Overlay::new(folder));
        self.overlay_ids.forget();
        self
    }

    /// Sets the table that gives a FileDataID its path, and a path its FileDataID.
    #[must_use]
    pub fn with_listfile(mut self, listfile: Listfile) -> Self {
        self.listfile = listfile;
        self.overlay_ids.forget();
        self
    }

    /// Sets the size of the largest file that is read.
    #[must_use]
    pub fn with_max_size(mut self, max_size: u64) -> Self {
        self.max_size = max_size;
        self
    }

    /// Reads a file from the overlay, or else from the last source that has it.
    ///
    /// Over a CASC install, a file of the overlay also answers for the FileDataID of its path, or
    /// for the one that is its name. Which ids those are is learnt once, and after each write.
    ///
    /// # Errors
    ///
    /// [`NotFound`](crate::ErrorKind::NotFound) if nothing has it. If the copy that wins cannot be
    /// read, that is the error: an older copy is never taken instead. An overlay that overlaps a
    /// source's folder is [`Refused`](crate::ErrorKind::Refused).
    pub fn read(&self, key: impl Into<Key>) -> Result<Vec<u8>> {
        let key = self.resolved(key.into())?;
        for source in self.winners_first()? {
            if let Some(bytes) = source.read(&key, self.max_size)? {
                check_size(bytes.len() as u64, self.max_size).about(&key)?;
                return Ok(bytes);
            }
        }
        if let Some(error) = self.why_absent(&key) {
            return Err(error.about(key));
        }
        key.required_path()?;
        Err(error!(NotFound, "no such file in the client or the overlay").about(key))
    }

    /// Reads a map as the client's [`expansion`](Self::expansion), from the overlay too.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read) and [`Wdl::decode_with`].
    pub fn read_wdl(&self, key: impl Into<Key>) -> Result<Wdl> {
        let key = key.into();
        let options = ReadOptions::new().expansion(self.expansion()).max_size(self.max_size);
        Wdl::decode_with(&self.read(&key)?, &options).about(key)
    }

    /// The expansion of the last source that has one.
    pub fn expansion(&self) -> Option<Expansion> {
        self.sources.iter().rev().find_map(|source| source.expansion())
    }

    /// Stores bytes in the overlay as they are, and returns where. [`put`](Self::put) checks them.
    ///
    /// # Errors
    ///
    /// If there is no overlay, or it overlaps a source's folder; and as [`Overlay::write`].
    pub fn write(&self, key: impl Into<Key>, bytes: &[u8]) -> Result<PathBuf> {
        let key = key.into().completed(&self.listfile);
        let stored = self.overlay_to_write()?.write(key, bytes);
        self.overlay_ids.forget();
        stored
    }

    pub(crate) fn overlay_to_write(&self) -> Result<&Overlay> {
        self.checked_overlay()?.ok_or_else(|| {
            error!(InvalidArgument, "there is no overlay to write to; the client is never written")
        })
    }

    pub(super) fn winners_first(&self) -> Result<impl Iterator<Item = &dyn Source>> {
        let overlay = self.checked_overlay()?.map(|overlay| overlay as &dyn Source);
        Ok(overlay.into_iter().chain(self.sources.iter().rev().map(Box::as_ref)))
    }

    pub(crate) fn fdid_in_sources(&self, key: &Key) -> Result<Option<u32>> {
        self.sources.iter().rev().find_map(|source| source.fdid(key).transpose()).transpose()
    }

    pub(super) fn checked_overlay(&self) -> Result<Option<&Overlay>> {
        let Some(overlay) = &self.overlay else { return Ok(None) };
        for folder in self.sources.iter().filter_map(|source| source.folder()) {
            overlay.check_apart_from(folder)?;
        }
        Ok(Some(overlay))
    }
}

impl Default for Gateway {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Gateway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gateway")
            .field("sources", &self.sources.len())
            .field("overlay", &self.overlay)
            .field("listfile", &self.listfile)
            .field("max_size", &self.max_size)
            .finish()
    }
}
