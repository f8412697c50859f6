//! An `.idx` file, which says where the stored files of one bucket are.
//!
//! ```text
//! index   = guarded header | 8 bytes | guarded entries | padding to 4096 | pages of updates
//! guarded = size: u32 | hash: u32 | `size` bytes
//! header  = version: u16 | bucket: u8 | 0 | the widths of an entry's parts | 8 bytes
//! entry   = key: 9 bytes | archive and offset: 40 bits, big-endian | size: u32
//! ```

use std::collections::{HashMap, HashSet};

use winnow::Parser;
use winnow::combinator::preceded;

use super::digest::{Digest, jenkins};
use super::parse;
use crate::core::binary::{le_u16, le_u32, u8};
use crate::core::error::{Result, error};
use crate::core::input::{Input, rest, take};

pub const BUCKETS: usize = 16;

const VERSION: u16 = 7;
/// The bytes of an entry's size, location and key, and the bits of its offset.
const WIDTHS: [u8; 4] = [4, 5, 9, 30];
const ENTRIES_START: usize = 40;
const UPDATES_ALIGNMENT: usize = 4096;
const UPDATE_PAGE_LEN: usize = 512;

/// As much of an encoding key as an index has.
type ShortKey = [u8; 9];
type Entry = [u8; 18];

/// Where a stored file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub archive: u16,
    pub offset: u64,
    pub size: u64,
}

pub struct Index {
    bucket: usize,
    /// Ascending.
    entries: Vec<Entry>,
    /// What the update records make of a key. `None` is deleted.
    updates: HashMap<ShortKey, Option<Place>>,
    /// The keys of the update records whose guard is wrong.
    torn: HashSet<ShortKey>,
}

pub fn bucket_of(key: &Digest) -> usize {
    let folded = short(key).iter().fold(0, |folded, byte| folded ^ byte);
    usize::from(folded ^ (folded >> 4)) % BUCKETS
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (hash, header) = parse(bytes, guarded)?;
        if jenkins(header, (0, 0)).0 != hash {
            return Err(error!(Damaged, "the header's hash is wrong"));
        }
        let (version, bucket, widths) = parse(header, (le_u16, u8, rest))?;
        if version != VERSION {
            return Err(error!(Unsupported, "an index of version {version} is not supported"));
        } else if header.len() != 16 || widths[0] != 0 || widths[1..5] != WIDTHS {
            return Err(error!(Unsupported, "an index with these widths is not supported"));
        }
        let (hash, entries) = parse(bytes, preceded((guarded, take(8)), guarded))?;
        let (len, (entries, rest)) = (entries.len(), entries.as_chunks());
        if !rest.is_empty() || !has_hash(entries, hash) {
            return Err(error!(Damaged, "the entries' hash is wrong"));
        }
        let (updates, torn) = Default::default();
        let mut index = Self { bucket: bucket.into(), entries: entries.to_vec(), updates, torn };
        let updates_start = (ENTRIES_START + len).next_multiple_of(UPDATES_ALIGNMENT);
        for page in bytes.get(updates_start..).unwrap_or_default().chunks(UPDATE_PAGE_LEN) {
            page.as_chunks().0.iter().for_each(|record| index.apply(record));
        }
        Ok(index)
    }

    /// The bucket that the header names.
    pub fn bucket(&self) -> usize {
        self.bucket
    }

    /// Where a stored file is, if it is here.
    pub fn find(&self, key: &Digest) -> Result<Option<Place>> {
        let key = short(key);
        // Further entries of one key say which of its parts have been downloaded.
        let first = self.entries.get(self.entries.partition_point(|entry| short(entry) < key));
        let sorted = first.filter(|entry| entry.starts_with(&key)).map(place);
        match self.updates.get(&key).copied().unwrap_or(sorted) {
            None if self.torn.contains(&key) => {
                Err(error!(Damaged, "the guard of its update record is wrong"))
            }
            found => Ok(found),
        }
    }

    fn apply(&mut self, record: &[u8; 24]) {
        let &[a, b, c, d, ref entry @ .., kind, _] = record;
        let guard = u32::from_le_bytes([a, b, c, d]);
        if guard == 0 {
            return;
        }
        // The other kinds say how much is downloaded, which the checksums show anyway.
        match (guard == jenkins(&record[4..23], (0, 0)).0 | 1 << 31, kind) {
            (false, _) => _ = self.torn.insert(short(entry)),
            (true, 0..=2) => _ = self.updates.insert(short(entry), Some(place(entry))),
            (true, 3) => _ = self.updates.insert(short(entry), None),
            (true, _) => {}
        }
    }
}

/// Gives the hash, and the bytes that it is of.
fn guarded<'a>(input: &mut Input<'a>) -> Result<(u32, &'a [u8])> {
    let (size, hash) = (le_u32, le_u32).parse_next(input)?;
    Ok((hash, take(size as usize).parse_next(input)?))
}

/// The client chains both halves of the hash from entry to entry, and one downloader the first.
fn has_hash(entries: &[Entry], hash: u32) -> bool {
    entries.iter().fold((0, 0), |seeds, entry| jenkins(entry, seeds)).0 == hash
        || entries.iter().fold(0, |seed, entry| jenkins(entry, (seed, 0)).0) == hash
}

fn short<const N: usize>(key: &[u8; N]) -> ShortKey {
    std::array::from_fn(|position| key[position])
}

fn place(&[.., a, b, c, d, e, w, x, y, z]: &Entry) -> Place {
    let location = u64::from_be_bytes([0, 0, 0, a, b, c, d, e]);
    let size = u32::from_le_bytes([w, x, y, z]).into();
    Place { archive: (location >> 30) as u16, offset: location % (1 << 30), size }
}
