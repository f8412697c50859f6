//! EverQuest's PFS archives. `docs/formats/pfs.md` has the layout.

mod blocks;
mod damage;
mod decode;
mod directory;
mod encode;
mod oddities;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use self::blocks::Blocks;
use self::directory::{DIRECTORY_CRC, DIRECTORY_CRCS, exact_crc, name_crc};
use super::context::Context;
use super::{Absence, Entry, Listing};
use crate::Finding;
use crate::core::error::{Result, error};
use crate::core::limits::check_size;

const MAGIC: &[u8; 4] = b"PFS ";
const VERSION: u32 = 0x0002_0000;
const HEADER_LEN: usize = 12;
const ENTRY_LEN: usize = 12;
const FOOTER_MAGIC: &[u8; 5] = b"STEVE";
const FOOTER_LEN: usize = 9;

/// An EverQuest archive (`.s3d`, `.eqg`, `.pfs`, `.pak`), held in memory with its members packed.
///
/// ```
/// use worldcodec::{DEFAULT_MAX_SIZE, storage::Pfs};
///
/// let mut archive = Pfs::new();
/// archive.insert("grass.bmp", b"BM")?;
/// let bytes = archive.encode()?;
///
/// let archive = Pfs::decode(&bytes)?;
/// assert_eq!(archive.members().collect::<Vec<_>>(), [("grass.bmp", 2)]);
/// assert_eq!(archive.read("GRASS.BMP", DEFAULT_MAX_SIZE)?, b"BM");
/// assert_eq!(archive.encode()?, bytes);
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone)]
pub struct Pfs {
    version: u32,
    /// In the order of their offsets. A member keeps its position when others go.
    members: BTreeMap<usize, Member>,
    position_by_crc: BTreeMap<u32, usize>,
    /// The members whose CRC is of a name with capitals: that name in lower case, and the position.
    mixed_case: BTreeSet<(String, usize)>,
    directory_crc: u32,
    /// As read. Once a member has come or gone, it is derived on writing.
    catalogue: Option<Catalogue>,
    footer_time: Option<u32>,
    /// As read. Once anything has changed, it is derived on writing.
    placement: Option<Placement>,
}

#[derive(Clone)]
struct Member {
    name: String,
    crc: u32,
    blocks: Blocks,
}

/// How an archive listed its members.
#[derive(Clone)]
struct Catalogue {
    directory: Blocks,
    /// The CRCs in the order of the index, the directory's among them.
    index: Vec<u32>,
    /// The first name that has no entry, and how many such there are.
    stray_names: Option<(String, usize)>,
    /// Those of them that are names of world files or archives.
    stray_files: Vec<String>,
}

/// Where each part of an archive lies. Parts may overlap.
#[derive(Clone)]
struct Placement {
    offset_by_crc: BTreeMap<u32, usize>,
    index_offset: usize,
    /// The bytes that belong to no part, by offset.
    gaps: Vec<(usize, Vec<u8>)>,
}

impl Pfs {
    /// Whether `bytes` start like an archive. The first 12 suffice.
    pub fn is_pfs(bytes: &[u8]) -> bool {
        bytes.get(4..8) == Some(MAGIC)
    }

    /// An archive with no members. Its footer's time is zero, so that builds are reproducible.
    pub fn new() -> Self {
        Self {
            version: VERSION,
            members: BTreeMap::new(),
            position_by_crc: BTreeMap::new(),
            mixed_case: BTreeSet::new(),
            directory_crc: DIRECTORY_CRC,
            catalogue: None,
            footer_time: Some(0),
            placement: None,
        }
    }

    /// Reads an archive's index and names, and finds every block. No member is inflated.
    ///
    /// # Errors
    ///
    /// If the archive is damaged, naming the cause; or if its entries share blocks to the point
    /// that reading them all would be out of proportion to its size.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let decoded = if Self::is_pfs(bytes) {
            decode::archive(bytes)
        } else {
            Err(error!(UnknownFormat, "not a PFS archive: no `PFS ` at offset 4"))
        };
        decoded.map_err(|error| damage::diagnose(bytes).unwrap_or(error))
    }

    /// Writes the archive. Until a member changes, these are exactly the bytes that were decoded.
    ///
    /// # Errors
    ///
    /// If the archive would outgrow 4 GiB, or its list of names 4 MiB.
    pub fn encode(&self) -> Result<Vec<u8>> {
        encode::archive(self)
    }

    /// The name and unpacked size of each member, in the order they are stored.
    ///
    /// A name is whatever the archive says, read as Latin-1. It may contain `/`, `\` or `..`, so
    /// check it before using it as a path.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.members.values().map(|member| (member.name.as_str(), member.blocks.size().into()))
    }

    /// Inflates the member called `name`, in any letter case.
    ///
    /// # Errors
    ///
    /// If there is no such member, if it is larger than `max_size`, or if it is damaged.
    pub fn read(&self, name: &str, max_size: u64) -> Result<Vec<u8>> {
        let blocks = &self.member(name)?.blocks;
        check_size(blocks.size().into(), max_size).and_then(|()| blocks.unpack()).about(name)
    }

    /// Inflates only the first `len` bytes of a member, or all of a shorter one.
    ///
    /// # Errors
    ///
    /// If there is no such member, or if that part of it is damaged.
    #[doc(hidden)]
    pub fn read_prefix(&self, name: &str, len: usize) -> Result<Vec<u8>> {
        self.member(name)?.blocks.unpack_prefix(len).about(name)
    }

    /// Replaces the member called `name`, or adds it under that name in lower case.
    ///
    /// Putting back what is already there changes nothing. Otherwise every other member keeps its
    /// packed bytes and its order, and gaps between them close.
    ///
    /// # Errors
    ///
    /// If `content` has 4 GiB or more; or if a new name is not a plain ASCII file name, or has the
    /// CRC of another member or of the directory. The archive is then unchanged.
    pub fn insert(&mut self, name: &str, content: &[u8]) -> Result<()> {
        if let Some(Member { blocks, .. }) =
            self.position(name).and_then(|at| self.members.get_mut(&at))
        {
            if blocks.holds(content) {
                return Ok(());
            }
            *blocks = Blocks::pack(content).about(name)?;
        } else {
            let crc = self.unused_crc(name)?;
            let blocks = Blocks::pack(content).about(name)?;
            self.push(Member { name: name.to_ascii_lowercase(), crc, blocks });
            self.catalogue = None;
        }
        self.placement = None;
        Ok(())
    }

    /// Removes the member called `name`. Every other keeps its packed bytes and its order.
    ///
    /// # Errors
    ///
    /// If there is no such member.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let crc = self.member(name)?.crc;
        if let Some(position) = self.position_by_crc.remove(&crc) {
            self.members.remove(&position);
            self.mixed_case.remove(&(name.to_ascii_lowercase(), position));
        }
        (self.catalogue, self.placement) = (None, None);
        Ok(())
    }

    fn push(&mut self, member: Member) {
        let position = self.members.last_key_value().map_or(0, |(last, _)| last + 1);
        self.position_by_crc.insert(member.crc, position);
        if member.crc != name_crc(&member.name) {
            self.mixed_case.insert((member.name.to_ascii_lowercase(), position));
        }
        self.members.insert(position, member);
    }

    /// The ways in which this archive differs from the game's usual ones. All are warnings.
    pub fn findings(&self) -> Vec<Finding> {
        oddities::of(self)
    }

    /// The messages of the [`findings`](Self::findings).
    pub fn warnings(&self) -> Vec<String> {
        self.findings().into_iter().map(|finding| finding.message).collect()
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub(super) fn list(&self) -> Listing {
        let mut listing: Listing =
            self.members().map(|(name, size)| Entry::new(name, size)).collect();
        let strays = self.catalogue.iter().flat_map(|catalogue| &catalogue.stray_files);
        for name in BTreeSet::from_iter(strays.filter(|name| !self.contains(name))) {
            listing.omit(name, Absence::Missing);
        }
        Listing { findings: self.findings(), ..listing }
    }

    /// The exact spelling comes first, since names that differ only in case can both be there.
    fn position(&self, name: &str) -> Option<usize> {
        let by_crc = |crc| {
            let &position = self.position_by_crc.get(&crc)?;
            self.members[&position].name.eq_ignore_ascii_case(name).then_some(position)
        };
        let in_any_case = || {
            let key = |position| (name.to_ascii_lowercase(), position);
            self.mixed_case.range(key(0)..key(usize::MAX)).next_back().map(|&(_, at)| at)
        };
        by_crc(exact_crc(name)).or_else(|| by_crc(name_crc(name))).or_else(in_any_case)
    }

    fn member(&self, name: &str) -> Result<&Member> {
        let member = self.position(name).map(|position| &self.members[&position]);
        member.ok_or_else(|| error!(NotFound, "the archive has no such member").about(name))
    }

    /// Refuses what no new member may be called.
    pub(super) fn check_name(name: &str) -> Result<()> {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'/' | b'\\');
        if matches!(name, "" | "." | "..") || !name.bytes().all(is_plain) {
            return Err(error!(
                InvalidArgument,
                "{name:?} cannot name a member: use an ASCII file name without folders"
            ));
        }
        Ok(())
    }

    fn unused_crc(&self, name: &str) -> Result<u32> {
        Self::check_name(name)?;
        let crc = name_crc(name);
        let owner = match self.position_by_crc.get(&crc) {
            Some(position) => &self.members[position].name,
            None if DIRECTORY_CRCS.contains(&crc) => "the archive's directory",
            None => return Ok(crc),
        };
        Err(error!(Refused, "{name} has the same CRC as {owner} ({crc:#010X}); use another name"))
    }
}

impl Default for Pfs {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Pfs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pfs ")?;
        f.debug_map().entries(self.members()).finish()
    }
}
