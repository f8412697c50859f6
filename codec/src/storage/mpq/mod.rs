//! Blizzard's MPQ archives. `docs/formats/mpq.md` has the layout.

mod attributes;
mod block_table;
mod cipher;
mod delta;
mod hash_table;
mod header;
mod list;
mod member;
mod sector;
mod table;
mod text;
mod window;
mod write;

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use self::block_table::{Block, BlockTable, flag};
pub use self::delta::Delta;
pub(super) use self::delta::Version;
use self::hash_table::HashTable;
use self::header::Header;
pub(super) use self::text::text_of;
use self::window::Window;
pub use self::write::MpqWriter;
pub(super) use self::write::{is_bookkeeping, member_name};
use super::context::Context;
use super::listing::Address;
use super::{Entry, rules};
use crate::core::error::{Advice, Result, error};
use crate::{Finding, Listfile};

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
    header: Header,
    hashes: HashTable,
    blocks: BlockTable,
    /// The locale of the client that reads it, if one does.
    locale: Option<u16>,
    /// Those of the header and the tables.
    oddities: Vec<Finding>,
    /// Names to try for the members that `(listfile)` lacks.
    pub(super) guesses: Option<Listfile>,
}

/// What an archive says about a name.
pub(super) enum Lookup<T = Vec<u8>> {
    Absent,
    /// The name is absent, and so are its copies in the archives that this one patches.
    Deleted,
    Found(T),
}

/// What an archive holds for a name.
pub(super) enum Stored {
    Whole(Vec<u8>),
    Delta(Delta),
}

impl Stored {
    /// The file, if no other archive is needed to make it.
    fn into_whole(self) -> Result<Vec<u8>> {
        match self {
            Self::Whole(content) => Ok(content),
            Self::Delta(copy) if !copy.needs_old() => copy.apply(&[]),
            Self::Delta(delta) => {
                delta.check_alone()?;
                let error = error!(Unsupported, "this is a patch delta, against another archive");
                Err(error.advising(Advice::OpenInstall))
            }
        }
    }
}

impl Mpq<File> {
    /// Whether `bytes` hold an archive's signature at offset 0, or at a later multiple of 512.
    pub fn is_mpq(bytes: &[u8]) -> bool {
        window::signatures(bytes).next().is_some()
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
    /// archive has members but no hash table.
    pub fn new(reader: R) -> Result<Self> {
        let (mut window, false_header) = Window::find(reader)?;
        let header = Header::read(&mut window)?;
        let hashes = HashTable::read(&mut window, &header)?;
        let blocks = BlockTable::read(&mut window, &header)?;

        let mut oddities = Vec::from_iter(header.oddity.clone());
        oddities.extend(false_header.map(|offset| Finding {
            offset: Some(offset),
            ..Finding::of(rules::MPQ_FALSE_HEADER, "a false header was passed over")
        }));
        let (stated, present) = (header.block_table.count as usize, blocks.len());
        if present < stated {
            let message = format!("the file ends after {present} of {stated} blocks in the table");
            oddities.push(Finding::of(rules::MPQ_BLOCK_COUNT, message));
        }
        let mut archive =
            Self { window, header, hashes, blocks, locale: None, oddities, guesses: None };
        archive.take_delta_marks();
        Ok(archive)
    }

    /// Reads only neutral members and those of `locale`, as a client does.
    pub(super) fn for_locale(self, locale: u16) -> Self {
        Self { locale: Some(locale), ..self }
    }

    /// Reads the member called `name`, in any letter case and with either kind of slash.
    ///
    /// A member that was packed with `/` in its name is found only under that spelling, and only
    /// if there is none with `\`. Of several entries, the last neutral one is taken, or else the
    /// first for any locale.
    ///
    /// # Errors
    ///
    /// [`NotFound`](crate::ErrorKind::NotFound) if the member is absent or marked as deleted,
    /// [`TooLarge`](crate::ErrorKind::TooLarge) if it is larger than `max_size`, and
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if it is compressed by a method other than
    /// zlib, bzip2 or PKWARE, or is a [`Delta`] against an older copy, which only a
    /// [`Client`](super::Client) can find. One damaged sector fails the whole read.
    pub fn read(&mut self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        self.read_exactly(&self.spelling(name), max_size).map_err(|error| error.only_about(name))
    }

    /// The name with the game's slashes, unless the archive has no entry for that.
    pub(super) fn spelling(&self, name: &str) -> String {
        if self.is_found_by_game(name) { name.replace('/', "\\") } else { name.into() }
    }

    pub(super) fn read_entry(&mut self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        match &entry.address {
            Address::Member(name) => self.read_exactly(name, max_size),
            Address::Block(index, name) => {
                let block = self.blocks.get(*index)?;
                if name.is_none() && block.has(flag::ENCRYPTED) {
                    return Err(error!(Encrypted, "its key is its name, which is not known"));
                }
                let name = self.stored_name(name.as_deref().unwrap_or_default());
                self.read_block(&name, block, max_size)?.into_whole()
            }
            _ => self.read(&entry.name, max_size),
        }
    }

    fn read_exactly(&mut self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        let why = match self.look_up(name, max_size)? {
            Lookup::Found(content) => return Ok(content),
            Lookup::Absent => "the archive has no such member",
            Lookup::Deleted => "the archive marks it as deleted",
        };
        Err(error!(NotFound, "{why}").about(name))
    }

    /// The members that the archive's `(listfile)` names, or `None` if it has no such list.
    ///
    /// Each comes once. Names that the archive does not hold, or marks as deleted, are left out.
    /// A name that is not UTF-8 comes as in a URL, `caf%E9`, and [`read`](Self::read) takes it so.
    ///
    /// # Errors
    ///
    /// If the list cannot be read, or is out of proportion to the archive; or if its members share
    /// blocks to the point that reading them all would be.
    pub fn names(&mut self) -> Result<Option<Vec<String>>> {
        let members = self.listed(|_, _| {})?;
        Ok(members.map(|members| members.iter().map(|it| text_of(&it.line)).collect()))
    }

    /// Whether there is an entry for `name` with its slashes as the game has them.
    pub(super) fn is_found_by_game(&self, name: &str) -> bool {
        self.hashes.known_id(&self.stored_name(&name.replace('/', "\\"))).is_some()
    }

    /// Reads the member whose name has exactly these slashes.
    pub(super) fn look_up(&mut self, name: &str, max_size: u64) -> Result<Lookup> {
        Ok(match self.stored(name, max_size)? {
            Lookup::Found(stored) => Lookup::Found(stored.into_whole().about(name)?),
            Lookup::Deleted => Lookup::Deleted,
            Lookup::Absent => Lookup::Absent,
        })
    }

    /// As [`look_up`](Self::look_up), but gives a delta as it is.
    pub(super) fn stored(&mut self, name: &str, max_size: u64) -> Result<Lookup<Stored>> {
        let stored_name = self.stored_name(name);
        Ok(match self.find(&stored_name).about(name)? {
            Lookup::Found(block) => {
                Lookup::Found(self.read_block(&stored_name, block, max_size).about(name)?)
            }
            Lookup::Deleted => Lookup::Deleted,
            Lookup::Absent => Lookup::Absent,
        })
    }

    fn read_block(&mut self, name: &[u8], block: Block, max_size: u64) -> Result<Stored> {
        let (window, sector_size) = (&mut self.window, self.header.layout.sector_size());
        if block.has(flag::PATCH_DELTA) {
            delta::stored::read(window, sector_size, block, max_size).map(Stored::Delta)
        } else {
            member::read(window, sector_size, name, block, max_size).map(Stored::Whole)
        }
    }

    /// As [`look_up`](Self::look_up), for the size alone. A damaged entry has none.
    pub(super) fn size_of(&self, name: &str) -> Lookup<Option<u64>> {
        match self.find(&self.stored_name(name)) {
            Ok(Lookup::Found(block)) => Lookup::Found(Some(block.size.into())),
            Ok(Lookup::Deleted) => Lookup::Deleted,
            Ok(Lookup::Absent) => Lookup::Absent,
            Err(_) => Lookup::Found(None),
        }
    }

    /// The bytes that a name stands for. One that the archive lacks may be there as it was typed, or
    /// in Latin-1.
    fn stored_name(&self, name: &str) -> Vec<u8> {
        let latin1: Option<Vec<u8>> = name.chars().map(|c| c.try_into().ok()).collect();
        let meant = text::bytes_of(name);
        let mut spellings = [&*meant, name.as_bytes()].into_iter().chain(latin1.as_deref());
        spellings.find(|it| self.hashes.known_id(it).is_some()).unwrap_or(&meant).into()
    }

    fn find(&self, name: &[u8]) -> Result<Lookup<Block>> {
        Ok(match self.block(name)? {
            Some(block) if block.is_member() => Lookup::Found(block),
            Some(block) if block.has(flag::DELETION_MARKER) => Lookup::Deleted,
            _ => Lookup::Absent,
        })
    }

    fn block(&self, name: &[u8]) -> Result<Option<Block>> {
        match self.hashes.block_index(name, self.locale) {
            Some(index) => self.blocks.get(index).map(Some),
            None if self.hashes.is_behind_noise(name) => {
                Err(error!(Malformed, "the hash table is damaged where its entry would be"))
            }
            None => Ok(None),
        }
    }
}

impl<R> fmt::Debug for Mpq<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mpq").field("len", &self.window.len()).finish_non_exhaustive()
    }
}
