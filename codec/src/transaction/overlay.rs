//! Stores a file in a project's overlay, and gives a new one its FileDataID.

use std::path::{Path, PathBuf};

use super::Transaction;
use crate::core::error::{Result, error};
use crate::encoding::encode_like;
use crate::storage::context::Context;
use crate::storage::write::folder_of;
use crate::storage::{Gateway, Key, Location, Source, WriteOptions, disk, read_file};
use crate::wdl::Expansion;
use crate::wdl::terrain::Wdt;
use crate::{DEFAULT_MAX_SIZE, Listfile, decode_text};

/// The public listfile has about 150 MB.
const MAX_LISTFILE_SIZE: u64 = 4 << 30;

/// What [`Gateway::add`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addition {
    /// Where the file is now.
    pub path: PathBuf,
    /// Its FileDataID.
    pub fdid: u32,
    /// Whether the listfile got a line for it.
    pub is_new_row: bool,
}

impl Gateway {
    /// Begins a [`Transaction`] on the overlay's file for `key`, and says where that is.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn begin(
        &self,
        key: impl Into<Key>,
        options: &WriteOptions,
    ) -> Result<(Transaction, PathBuf)> {
        self.begin_beside(&key.into().completed(&self.listfile), None, options)
    }

    /// Stores a file in the overlay in one [`Transaction`], and returns where.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write) and [`Transaction::commit`].
    pub fn put(
        &self,
        key: impl Into<Key>,
        bytes: &[u8],
        options: &WriteOptions,
    ) -> Result<PathBuf> {
        let (mut change, path) = self.begin(key, options)?;
        change.put(&Location::Path(path.clone()), bytes)?;
        change.commit().map(|()| path)
    }

    /// As [`put`](Self::put), and sees to it that the `listfile` on the disk has the file's id.
    ///
    /// A path keeps the id that a source, the listfile or its map's WDT gives, in that order.
    /// Any other is [allotted](Listfile::allot) one. The line is added in the listfile's own
    /// encoding and line ends, and the result becomes this gateway's listfile.
    ///
    /// ```
    /// use worldcodec::storage::{Gateway, WriteOptions};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let (project, listfile) = (folder.path().join("project"), folder.path().join("listfile.csv"));
    /// std::fs::write(&listfile, "775970;world/maps/azeroth/azeroth.wdl\n")?;
    /// let mut gateway = Gateway::new().with_overlay(project);
    /// let added = gateway.add("World/Isle.txt", b"sand", &listfile, &WriteOptions::new())?;
    /// assert_eq!(added.fdid, 1_000_000_000);
    /// assert_eq!(gateway.read(added.fdid)?, b"sand");
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`put`](Self::put) and [`Listfile::allot`], and if the listfile cannot be read or
    /// replaced. Neither file has then changed.
    pub fn add(
        &mut self,
        key: impl Into<Key>,
        bytes: &[u8],
        listfile: impl AsRef<Path>,
        options: &WriteOptions,
    ) -> Result<Addition> {
        let (file, key) = (listfile.as_ref(), key.into());
        if !file.metadata().about(file.display())?.is_file() {
            let error =
                error!(InvalidArgument, "a listfile that is added to must be a regular file");
            return Err(error.about(file.display()));
        }
        let read = || {
            let text = read_file(file, MAX_LISTFILE_SIZE)?;
            Listfile::parse(&text).about(file.display()).map(|listfile| (text, listfile))
        };
        // An id needs the listfile to say which folder to lock.
        let key = if key.path().is_some() { key } else { key.completed(&read()?.1) };
        let (mut change, stored) = self.begin_beside(&key, Some(file), options)?;
        let (old, mut listfile) = read()?;
        let key = key.completed(&listfile);
        let path = key.required_path()?.replace('\\', "/");
        let fdid = match self.fdid_in_sources(&key)?.or(key.fdid()) {
            Some(known) => known,
            None => self.id_in_wdt(&path)?.map_or_else(|| listfile.allot(&path), Ok)?,
        };
        let is_new_row = key.fdid() != Some(fdid);
        change.put(&Location::Path(stored.clone()), bytes)?;
        if is_new_row {
            listfile.try_insert(fdid, &path)?;
            // The listfile is an input, which only this write may replace.
            change.options.inputs.clear();
            change
                .put(&Location::Path(file.into()), &with_line(&old, &format!("{fdid};{path}"))?)?;
        }
        change.commit()?;
        self.overlay_ids.forget();
        self.listfile = listfile;
        Ok(Addition { path: stored, fdid, is_new_row })
    }

    fn begin_beside(
        &self,
        key: &Key,
        other: Option<&Path>,
        options: &WriteOptions,
    ) -> Result<(Transaction, PathBuf)> {
        let overlay = self.overlay_to_write()?;
        let files = [Some(&*overlay.place(key)?), other].map(|it| it.map(disk::resolve));
        let files = files.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        let folders = Vec::from_iter(files.iter().map(|file| folder_of(file)));
        let mut change = Transaction::in_folders(&folders, true, options)?;
        change.expansion = self.expansion();
        self.overlay_ids.forget();
        // The writer before us may have made the file, in another letter case.
        Ok((change, overlay.place(key)?))
    }

    /// From 8.1 on, a map's WDT gives the id of its WDL.
    fn id_in_wdt(&self, path: &str) -> Result<Option<u32>> {
        let stem = path.strip_suffix(".wdl").filter(|_| self.expansion() >= Some(Expansion::Bfa));
        let Some(key) = stem.map(|stem| Key::from(format!("{stem}.wdt"))) else { return Ok(None) };
        let Some(bytes) = Source::read(self, &key, DEFAULT_MAX_SIZE)? else { return Ok(None) };
        Ok(Wdt::decode(&bytes).about(key)?.wdl_id)
    }
}

fn with_line(file: &[u8], line: &str) -> Result<Vec<u8>> {
    let text = decode_text(file)?;
    let end =
        if text.split('\n').next().is_some_and(|it| it.ends_with('\r')) { "\r\n" } else { "\n" };
    let lead = if text.is_empty() || text.ends_with('\n') { "" } else { end };
    Ok([file, &encode_like(file, &format!("{lead}{line}{end}"))].concat())
}
