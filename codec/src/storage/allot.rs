//! Gives a new file its FileDataID, and records that in a listfile on the disk.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::write::{self, Purpose};
use super::{Content, Gateway, Key, WriteOptions, read_file};
use crate::core::error::{Result, error};
use crate::encoding::encode_like;
use crate::wdl::Expansion;
use crate::wdl::terrain::Wdt;
use crate::{Listfile, decode_text};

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
    /// Stores a file in the overlay, and sees to it that the `listfile` on the disk has its id.
    ///
    /// A path keeps the id that a source, the listfile or its map's WDT gives, in that order.
    /// Any other is [allotted](Listfile::allot) one. The line is added in the listfile's own
    /// encoding and line ends, and the result becomes this gateway's listfile. Several writers
    /// take turns.
    ///
    /// ```
    /// use worldcodec::storage::{Gateway, WriteOptions};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let (project, listfile) = (folder.path().join("project"), folder.path().join("listfile.csv"));
    /// std::fs::write(&listfile, "775970;world/maps/azeroth/azeroth.wdl\n")?;
    /// let mut gateway = Gateway::new().with_overlay(project);
    /// let added = gateway.add("World/Maps/Isle/Isle.wdl", b"REVM", &listfile, &WriteOptions::new())?;
    /// assert_eq!(added.fdid, 1_000_000_000);
    /// assert_eq!(gateway.read(added.fdid)?, b"REVM");
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`write_with`](Self::write_with) and [`Listfile::allot`], and if the listfile cannot be
    /// read or replaced. Only a failure to replace it leaves the file stored.
    pub fn add(
        &mut self,
        key: impl Into<Key>,
        bytes: &[u8],
        listfile: impl AsRef<Path>,
        options: &WriteOptions,
    ) -> Result<Addition> {
        let file = listfile.as_ref();
        let metadata = file.metadata().about(file.display())?;
        if !metadata.is_file() {
            let error =
                error!(InvalidArgument, "a listfile that is added to must be a regular file");
            return Err(error.about(file.display()));
        }
        let _turn = write::wait_for_turn(file).about(file.display())?;
        let old = read_file(file, MAX_LISTFILE_SIZE)?;
        let mut listfile = Listfile::parse(&old).about(file.display())?;
        let key = key.into().completed(&listfile);
        let path = key.required_path()?.replace('\\', "/");
        let fdid =
            match self.fdid_in_sources(&key)?.or(key.fdid()).or_else(|| self.id_in_wdt(&path)) {
                Some(known) => known,
                None => listfile.allot(&path)?,
            };
        let is_new_row = key.fdid() != Some(fdid);
        if is_new_row {
            listfile.try_insert(fdid, &path)?;
            write::check_writable(&metadata).about(file.display())?;
        }

        let stored = self.write_with(key, bytes, options)?;
        if is_new_row {
            let new = with_line(&old, &format!("{fdid};{path}"))?;
            write::file(file, Content::Bytes(&new), &WriteOptions::new(), Purpose::Output)
                .map_err(|error| {
                    error.adding(format_args!("{} is stored, but has no id", stored.display()))
                })
                .about(file.display())?;
        }
        self.listfile = listfile;
        Ok(Addition { path: stored, fdid, is_new_row })
    }

    /// From 8.1 on, a map's WDT gives the id of its WDL.
    fn id_in_wdt(&self, path: &str) -> Option<u32> {
        let stem =
            path.strip_suffix(".wdl").filter(|_| self.expansion() >= Some(Expansion::Bfa))?;
        Wdt::decode(&self.read(format!("{stem}.wdt")).ok()?).ok()?.wdl_id
    }
}

fn with_line(file: &[u8], line: &str) -> Result<Vec<u8>> {
    let text = decode_text(file)?;
    let end =
        if text.split('\n').next().is_some_and(|it| it.ends_with('\r')) { "\r\n" } else { "\n" };
    let lead = if text.is_empty() || text.ends_with('\n') { "" } else { end };
    Ok([file, &encode_like(file, &format!("{lead}{line}{end}"))].concat())
}
