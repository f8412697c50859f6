//! BLTE, the stored form of a file. Its key vouches for its table, and the table for each chunk.
//!
//! ```text
//! file  = "BLTE" | size of all but the chunks: u32, or 0 if there is no table | table | chunk *
//! table = form: u8 | count: 24 bits | (stored size: u32 | size: u32 | MD5) * count
//! ```
//!
//! The numbers are big-endian.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::chunk::{self, Extent, PLAIN};
use super::digest::{Digest, md5};
use super::{Keyring, parse};
use crate::core::binary::{be_u24, be_u32, u8};
use crate::core::error::{Result, error};
use crate::core::input::{rest, take};
use crate::core::plain::plain;
use crate::storage::context::Context;

const MAGIC: &[u8] = b"BLTE";
/// What may stand before the magic in an archive. It is often zeros or garbage, so it is not read.
const ENTRY_HEADER_LEN: u64 = 30;
const TABLE_FORM: u8 = 0x0F;
const ROW_LEN: usize = 24;
/// A range is read straight from a larger plain chunk, as a real encoding file's pages are.
const MAX_KEPT_PLAIN_LEN: u64 = 2 << 20;

pub struct Blte<R> {
    reader: R,
    chunks: Vec<Chunk>,
    /// The chunks that ranges were read from. `None` for one that is read in place.
    kept: HashMap<usize, Option<Vec<u8>>>,
}

struct Chunk {
    /// What the checksum covers, in the reader.
    stored: Range<u64>,
    /// How much of that comes before the mode. With no table, the checksum covers the header.
    lead: u64,
    checksum: Digest,
    /// Its part of the file.
    decoded: Range<u64>,
}

impl<R: Read + Seek> Blte<R> {
    /// Reads the table of the stored file in `entry`, which has this key and decodes to `size`.
    pub fn open(mut reader: R, entry: Range<u64>, key: &Digest, size: Option<u64>) -> Result<Self> {
        if entry.end > reader.seek(SeekFrom::End(0))? {
            return Err(error!(Damaged, "it runs past the end of its archive"));
        }
        let head =
            read(&mut reader, entry.start..entry.end.min(entry.start + ENTRY_HEADER_LEN + 8))?;
        let mut starts = [0, ENTRY_HEADER_LEN].into_iter();
        let (skipped, after) = starts
            .find_map(|at| Some((at, head.get(at as usize..)?.strip_prefix(MAGIC)?)))
            .ok_or_else(|| error!(Damaged, "it does not start with BLTE"))?;
        let (start, header_len) = (entry.start + skipped, u64::from(parse(after, be_u32)?));

        let chunks = if header_len == 0 {
            let size = size.ok_or_else(|| error!(Unsupported, "nothing gives its size"))?;
            vec![Chunk { stored: start..entry.end, lead: 8, checksum: *key, decoded: 0..size }]
        } else {
            let header = read(&mut reader, start..entry.end.min(start + header_len))?;
            if md5(&header) != *key {
                return Err(error!(Damaged, "the MD5 of its table is wrong"));
            }
            table(&header, start + header_len..entry.end)?
        };
        let blte = Self { reader, chunks, kept: HashMap::new() };
        match size.filter(|&size| size != blte.size()) {
            Some(size) => Err(error!(Damaged, "its size is {}, not {size}", blte.size())),
            None => Ok(blte),
        }
    }

    /// The size of the file.
    pub fn size(&self) -> u64 {
        self.chunks.last().map_or(0, |chunk| chunk.decoded.end)
    }

    /// The whole file.
    pub fn read(&mut self, keys: &Keyring) -> Result<Vec<u8>> {
        // Room is set aside only for what the stored bytes make likely, so a false size is cheap.
        let stored: u64 = self.chunks.iter().map(|chunk| len(&chunk.stored)).sum();
        let mut bytes = room(self.size().min(4 * stored))?;
        (0..self.chunks.len()).try_for_each(|position| self.append(position, keys, &mut bytes))?;
        Ok(bytes)
    }

    /// The first `wanted` bytes or fewer, without checking them.
    pub fn read_start(&mut self, wanted: u64, keys: &Keyring) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let needed = self.chunks.iter().take_while(|chunk| chunk.decoded.start < wanted);
        for (position, Chunk { stored, lead, decoded, .. }) in needed.enumerate() {
            let len = decoded.end.min(wanted) - decoded.start;
            // No deflater needs twice the room.
            let end = stored.end.min(stored.start + 2 * len + 1024);
            let stored = read(&mut self.reader, stored.start + lead..end)?;
            chunk::decode(&stored, position, Extent::Start(len), keys, &mut bytes)?;
        }
        Ok(bytes)
    }

    /// A part of the file. What comes from a large plain chunk is not checked; any other chunk is
    /// decoded whole, once.
    pub fn read_range(&mut self, range: Range<u64>, keys: &Keyring) -> Result<Vec<u8>> {
        if range.end > self.size() {
            return Err(error!(Damaged, "it ends early"));
        }
        let mut bytes = Vec::new();
        let first = self.chunks.partition_point(|chunk| chunk.decoded.end <= range.start);
        let end = self.chunks.partition_point(|chunk| chunk.decoded.start < range.end);
        for position in first..end {
            if !self.kept.contains_key(&position) {
                let decoded = self.decode_unless_large_and_plain(position, keys)?;
                self.kept.insert(position, decoded);
            }
            let Chunk { stored, decoded, .. } = &self.chunks[position];
            let [from, to] = [range.start, range.end]
                .map(|at| at.clamp(decoded.start, decoded.end) - decoded.start);
            match &self.kept[&position] {
                Some(whole) => bytes.extend_from_slice(&whole[from as usize..to as usize]),
                None => {
                    let body = stored.end - len(decoded);
                    bytes.extend(read(&mut self.reader, body + from..body + to)?);
                }
            }
        }
        Ok(bytes)
    }

    fn decode_unless_large_and_plain(
        &mut self,
        position: usize,
        keys: &Keyring,
    ) -> Result<Option<Vec<u8>>> {
        let Chunk { stored, lead, decoded, .. } = &self.chunks[position];
        let mode = stored.start + lead;
        let fits = len(decoded) > MAX_KEPT_PLAIN_LEN && mode + 1 + len(decoded) == stored.end;
        if fits && read(&mut self.reader, mode..mode + 1)? == [PLAIN] {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.append(position, keys, &mut bytes)?;
        Ok(Some(bytes))
    }

    fn append(&mut self, position: usize, keys: &Keyring, out: &mut Vec<u8>) -> Result<()> {
        let Chunk { stored, lead, checksum, decoded } = &self.chunks[position];
        let stored = read(&mut self.reader, stored.clone())?;
        let appended = if md5(&stored) == *checksum {
            let extent = Extent::Whole(len(decoded));
            chunk::decode(&stored[*lead as usize..], position, extent, keys, out)
        } else {
            Err(error!(Damaged, "its MD5 is wrong"))
        };
        appended.in_part(format_args!("chunk {position}"))
    }
}

/// The chunks, which follow each other from the start of `body`.
fn table(header: &[u8], body: Range<u64>) -> Result<Vec<Chunk>> {
    let (_, form, count, rows) = parse(header, (take(8), u8, be_u24, rest))?;
    if form != TABLE_FORM {
        return Err(error!(Unsupported, "a chunk table of form {form:#04X} is not supported"));
    } else if count == 0 || count as usize * ROW_LEN != rows.len() {
        return Err(error!(Damaged, "its table does not have room for {count} chunks exactly"));
    }
    let (mut stored, mut decoded) = (body.start..body.start, 0..0);
    let chunks = rows.chunks(ROW_LEN).enumerate().map(|(position, row)| {
        let (stored_size, size, checksum) = parse(row, (be_u32, be_u32, plain))?;
        stored = stored.end..stored.end + u64::from(stored_size);
        decoded = decoded.end..decoded.end + u64::from(size);
        if stored.end > body.end {
            return Err(error!(Damaged, "chunk {position} runs past the end of its entry"));
        }
        Ok(Chunk { stored: stored.clone(), lead: 0, checksum, decoded: decoded.clone() })
    });
    chunks.collect()
}

fn len(range: &Range<u64>) -> u64 {
    range.end - range.start
}

fn room(len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(len).unwrap_or(usize::MAX))?;
    Ok(bytes)
}

fn read(reader: &mut (impl Read + Seek), range: Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = room(len(&range))?;
    bytes.resize(len(&range) as usize, 0);
    reader.seek(SeekFrom::Start(range.start))?;
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}
