//! Blizzard's MPQ archives, read only. `docs/formats/mpq.md` has the layout.

mod block_table;
mod cipher;
mod hash_table;
mod header;
mod member;
mod sector;
mod table;
mod window;

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use self::block_table::{Block, BlockTable, flag};
use self::hash_table::HashTable;
use self::header::Header;
use self::window::Window;
use super::context::Context;
use crate::core::error::{Result, error};
use crate::core::limits::DEFAULT_MAX_SIZE;

const LISTFILE: &str = "(listfile)";

/// A World of Warcraft archive. Only its tables are held in memory; members are read by seeking.
///
/// ```
/// use worldcodec::{DEFAULT_MAX_SIZE, storage::Mpq};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq/v1-zlib.mpq");
/// let mut archive = Mpq::open(path)?;
/// let names = archive.names()?.unwrap_or_default();
/// assert_eq!(names, [r"World\Isle.txt"]);
/// assert!(archive.read("world/isle.txt", DEFAULT_MAX_SIZE)?.starts_with(b"sand"));
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub struct Mpq<R> {
    window: Window<R>,
    sector_size: usize,
    hashes: HashTable,
    blocks: BlockTable,
}

/// What an archive says about a name.
pub(super) enum Lookup {
    Absent,
    /// The name is absent, and so are its copies in the archives that this one patches.
    Deleted,
    Found(Vec<u8>),
}

impl Mpq<File> {
    /// Whether `bytes` hold an archive's signature at offset 0, or at a later multiple of 512.
    pub fn is_mpq(bytes: &[u8]) -> bool {
        window::find_signature(bytes).is_some()
    }

    /// Opens the archive at `path`.
    ///
    /// # Errors
    ///
    /// As [`Mpq::new`], starting with the path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(File::open(path).about(path.display())?).about(path.display())
    }
}

impl<R: Read + Seek> Mpq<R> {
    /// Finds the header and reads the tables.
    ///
    /// # Errors
    ///
    /// If there is no header in the first 128 MiB, if the header or a table is damaged, or if the
    /// archive has no hash table.
    pub fn new(reader: R) -> Result<Self> {
        let mut window = Window::find(reader)?;
        let header = Header::read(&mut window)?;
        let hashes = HashTable::read(&mut window, &header)?;
        let blocks = BlockTable::read(&mut window, &header)?;
        Ok(Self { window, sector_size: header.sector_size, hashes, blocks })
    }

    /// Reads the member called `name`, in any letter case and with either kind of slash.
    ///
    /// Of several locales, the neutral one is taken, or else the first.
    ///
    /// # Errors
    ///
    /// [`NotFound`](crate::ErrorKind::NotFound) if the member is absent or marked as deleted,
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if it is larger than `max_size`, and
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if it is a patch delta or is compressed by a
    /// method other than zlib, bzip2 or PKWARE. One damaged sector fails the whole read.
    pub fn read(&mut self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        match self.look_up(name, max_size)? {
            Lookup::Found(content) => Ok(content),
            Lookup::Absent => Err(error!(NotFound, "{name}: the archive has no such member")),
            Lookup::Deleted => Err(error!(NotFound, "{name}: the archive marks it as deleted")),
        }
    }

    /// The members that the archive's `(listfile)` names, or `None` if it has no such list.
    ///
    /// Each comes once. Names that the archive does not hold, or marks as deleted, are left out.
    /// A name that is not UTF-8 is read as Latin-1, and [`read`](Self::read) takes it that way.
    ///
    /// # Errors
    ///
    /// If the list cannot be read, or is out of proportion to the archive.
    pub fn names(&mut self) -> Result<Option<Vec<String>>> {
        let max_size = self.window.len().saturating_mul(8).clamp(8 << 20, DEFAULT_MAX_SIZE);
        let Lookup::Found(list) = self.look_up(LISTFILE, max_size)? else { return Ok(None) };
        let list = list.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&list);
        let mut seen = HashSet::new();
        let mut names = Vec::new();
        for name in list.split(|byte| matches!(byte, b'\r' | b'\n')) {
            // Many entries can carry one name, so only its first mention may search them.
            if !self.hashes.known_id(name).is_some_and(|id| seen.insert(id)) {
                continue;
            }
            // A damaged entry is listed, so that reading it reports the damage.
            if self.block(name).map_or(true, |block| block.is_some_and(Block::is_member)) {
                let latin1 = |_| name.iter().copied().map(char::from).collect();
                names.push(str::from_utf8(name).map_or_else(latin1, str::to_owned));
            }
        }
        Ok(Some(names))
    }

    pub(super) fn look_up(&mut self, name: &str, max_size: u64) -> Result<Lookup> {
        let latin1: Option<Vec<u8>> = name.chars().map(|c| c.try_into().ok()).collect();
        let stored_name = match &latin1 {
            Some(latin1) if self.hashes.known_id(name.as_bytes()).is_none() => latin1,
            _ => name.as_bytes(),
        };
        match self.block(stored_name).about(name)? {
            Some(block) if block.is_member() => {
                let content =
                    member::read(&mut self.window, self.sector_size, stored_name, block, max_size);
                content.map(Lookup::Found).about(name)
            }
            Some(block) if block.has(flag::DELETION_MARKER) => Ok(Lookup::Deleted),
            _ => Ok(Lookup::Absent),
        }
    }

    fn block(&self, name: &[u8]) -> Result<Option<Block>> {
        self.hashes.block_index(name).map(|index| self.blocks.get(index)).transpose()
    }
}

impl<R> fmt::Debug for Mpq<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mpq").field("len", &self.window.len()).finish_non_exhaustive()
    }
}
