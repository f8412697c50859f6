//! Writes an archive: members as they come, then the tables, and last the header.

mod amend;
mod header;
mod index;
mod name;
mod sectors;

use std::fmt;
use std::io::{Seek, SeekFrom, Write};

use md5::{Digest, Md5};

use self::index::Index;
pub(in crate::storage) use self::name::{is_bookkeeping, member_name};
use super::attributes::{self, Attributes};
use super::block_table::{Block, flag};
use super::header::Layout;
use super::list::LISTFILE;
use super::text::{bytes_of, text_of};
use crate::core::error::{Result, error};
use crate::storage::context::Context;
use crate::wdl::Expansion;

/// Writes a new MPQ archive, one member at a time.
///
/// The same members in the same order give the same bytes.
///
/// ```
/// use std::io::Cursor;
/// use worldcodec::DEFAULT_MAX_SIZE;
/// use worldcodec::storage::{Mpq, MpqWriter};
///
/// let mut writer = MpqWriter::new(Cursor::new(Vec::new()), None)?;
/// writer.insert("World/Maps/Isle/Isle.wdl", b"REVM")?;
/// let mut archive = Mpq::new(writer.finish()?)?;
/// assert_eq!(archive.names()?.unwrap_or_default(), [r"World\Maps\Isle\Isle.wdl"]);
/// assert_eq!(archive.read("world/maps/isle/isle.wdl", DEFAULT_MAX_SIZE)?, b"REVM");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub struct MpqWriter<W> {
    out: W,
    /// Where the header is in `out`.
    start: u64,
    /// How far the archive reaches from there.
    len: u32,
    layout: Layout,
    index: Index,
    /// Only an archive that had them gets them.
    attributes: Option<Attributes>,
}

impl<W: Write + Seek> MpqWriter<W> {
    /// Starts an archive of version 1, or for Cataclysm and Mists of version 4, as their own are.
    ///
    /// # Errors
    ///
    /// If `expansion` is a later one, which has no MPQ archives, or if `out` fails.
    pub fn new(mut out: W, expansion: Option<Expansion>) -> Result<Self> {
        let layout = match expansion {
            Some(late) if late > Expansion::Mop => {
                return Err(error!(InvalidArgument, "{late} loads no MPQ archives"));
            }
            Some(Expansion::Cata | Expansion::Mop) => {
                Layout { version: 4, sector_shift: 5, raw_chunk_size: 16384 }
            }
            _ => Layout { version: 1, sector_shift: 3, raw_chunk_size: 0 },
        };
        let (start, index) = (out.stream_position()?, Index::default());
        let mut writer = Self { out, start, len: 0, layout, index, attributes: None };
        writer.append(&vec![0; layout.header_len()])?;
        Ok(writer)
    }

    /// Adds a member. Its name may have either slash, and is stored as the game asks for it. Bytes
    /// that are not UTF-8 are given as [`Mpq::names`](super::Mpq::names) has them.
    ///
    /// # Errors
    ///
    /// If the name is no game path, or was inserted before in any letter case; if the archive
    /// would outgrow 2 GiB, or from version 2 on 4 GiB; or if the output fails.
    pub fn insert(&mut self, name: &str, content: &[u8]) -> Result<()> {
        self.add(&bytes_of(&member_name(name)?), content)
    }

    /// Writes `(listfile)`, the tables and the header. Until then the output is no archive.
    ///
    /// # Errors
    ///
    /// If the members are too many or too large for the archive, or if the output fails.
    pub fn finish(mut self) -> Result<W> {
        self.add(LISTFILE.as_bytes(), &self.index.listfile())?;
        if let Some(mut attributes) = self.attributes.take() {
            let number = self.index.allot(attributes::NAME.as_bytes())?;
            attributes.set(number, None);
            let block = self.store(&attributes.encode(self.index.blocks()))?;
            self.index.fill(number, block);
        }
        let (hash_table, block_table) = (self.index.hash_table()?, self.index.block_table());
        let tables_position = self.append(&hash_table)?;
        self.append(&block_table)?;

        self.out.seek(SeekFrom::Start(self.start))?;
        let header = header::encode(self.layout, tables_position, &hash_table, &block_table);
        self.out.write_all(&header)?;
        self.out.seek(SeekFrom::Start(self.start + u64::from(self.len)))?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn add(&mut self, stored_name: &[u8], content: &[u8]) -> Result<()> {
        let number = self.index.allot(stored_name).about(text_of(stored_name))?;
        let block = self.store(content).about(text_of(stored_name))?;
        self.index.fill(number, block);
        if let Some(attributes) = &mut self.attributes {
            attributes.set(number, Some(content));
        }
        Ok(())
    }

    fn store(&mut self, content: &[u8]) -> Result<Block> {
        let size = u32::try_from(content.len())
            .map_err(|_| error!(Unencodable, "a member must be smaller than 4 GiB"))?;
        let stored = sectors::pack(content, self.layout.sector_size());
        let position = self.append(&stored)?;
        if let chunk_size @ 1.. = self.layout.raw_chunk_size as usize {
            stored.chunks(chunk_size).try_for_each(|it| self.append(&Md5::digest(it)).map(drop))?;
        }
        Ok(Block::new(position, stored.len() as u32, size, flag::EXISTS | flag::COMPRESSED))
    }

    /// Gives the position of the bytes.
    fn append(&mut self, bytes: &[u8]) -> Result<u32> {
        let len = checked_len(self.layout, u64::from(self.len) + bytes.len() as u64)?;
        self.out.write_all(bytes)?;
        Ok(std::mem::replace(&mut self.len, len))
    }
}

/// StormLib takes a version 1 archive whose tables lie past 2 GiB for a malformed one.
fn checked_len(layout: Layout, len: u64) -> Result<u32> {
    let gibibytes = if layout.version == 1 { 2 } else { 4 };
    u32::try_from(len).ok().filter(|_| len < gibibytes << 30).ok_or_else(|| {
        error!(
            Unencodable,
            "an archive of version {} is written only up to {gibibytes} GiB; use a second one",
            layout.version
        )
    })
}

impl<W> fmt::Debug for MpqWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MpqWriter").field("len", &self.len).finish_non_exhaustive()
    }
}
