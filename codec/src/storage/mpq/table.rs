//! A table: fixed-size entries that may be encrypted and compressed.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::combinator::repeat;

use super::window::Window;
use super::{cipher, sector};
use crate::core::error::{Result, error};
use crate::core::input::{Input, open};
use crate::core::limits::{DEFAULT_MAX_SIZE, check_ceiling};

/// 524,288 entries. The file's length does not vouch for a compressed table's count.
const MAX_UNPACKED_SIZE: u64 = 8 << 20;

/// Where a table is.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) position: u64,
    pub(super) count: u32,
    pub(super) stored_size: StoredSize,
}

/// What the header tells of the room that a table takes. In less than it needs, it is compressed.
#[derive(Clone, Copy)]
pub(super) enum StoredSize {
    Full,
    /// The distance to whatever follows it.
    AtMost(u64),
    /// Zero if the header leaves it open.
    Stated(u64),
}

/// What a table holds.
pub(super) struct Entries<'a, T> {
    pub(super) key: Option<u32>,
    pub(super) len: u64,
    pub(super) parser: fn(&mut Input<'_>) -> Result<T>,
    /// Whether a count that reaches past the end of the file stands for the entries that are there.
    pub(super) may_end_early: bool,
    /// Tells an entry from the noise that a damaged compressed table is, taken for a plain one.
    pub(super) is_credible: &'a dyn Fn(&T) -> bool,
}

impl Table {
    pub(super) fn read<T>(
        self,
        window: &mut Window<impl Read + Seek>,
        entries: &Entries<'_, T>,
    ) -> Result<Vec<T>> {
        if self.count == 0 {
            return Ok(Vec::new());
        }
        let shorter = 1..u64::from(self.count) * entries.len;
        let read = match self.stored_size {
            StoredSize::Stated(size) if shorter.contains(&size) => {
                return self.read_compressed(window, entries, size);
            }
            StoredSize::AtMost(size) if shorter.contains(&size) => {
                self.read_compressed(window, entries, size)
            }
            _ => self.read_plain(window, entries),
        };
        // The table may be plain after all, with a count or an archive size that is wrong.
        read.or_else(|error| {
            let room = window.len().saturating_sub(self.position) / entries.len;
            let present = u32::try_from(room).map_or(self.count, |room| room.min(self.count));
            let count = if entries.may_end_early { present } else { self.count };
            let plain = Self { count, ..self }.read_plain(window, entries).ok();
            plain.filter(|plain| plain.first().is_some_and(entries.is_credible)).ok_or(error)
        })
    }

    fn read_plain<T>(
        self,
        window: &mut Window<impl Read + Seek>,
        entries: &Entries<'_, T>,
    ) -> Result<Vec<T>> {
        let size = u64::from(self.count) * entries.len;
        check_ceiling(size, DEFAULT_MAX_SIZE)?;
        self.parse(&self.decrypted(window, entries.key, size)?, entries)
    }

    fn read_compressed<T>(
        self,
        window: &mut Window<impl Read + Seek>,
        entries: &Entries<'_, T>,
        stored_size: u64,
    ) -> Result<Vec<T>> {
        let size = u64::from(self.count) * entries.len;
        check_ceiling(size, MAX_UNPACKED_SIZE)?;
        let (stored, mut plain) = (self.decrypted(window, entries.key, stored_size)?, Vec::new());
        sector::unpack(&stored, size as usize, &mut plain)?;
        self.parse(&plain, entries)
    }

    fn decrypted(
        self,
        window: &mut Window<impl Read + Seek>,
        key: Option<u32>,
        size: u64,
    ) -> Result<Vec<u8>> {
        let mut bytes = window.read(self.position, size)?;
        if let Some(key) = key {
            cipher::decrypt(&mut bytes, key);
        }
        Ok(bytes)
    }

    fn parse<T>(self, bytes: &[u8], entries: &Entries<'_, T>) -> Result<Vec<T>> {
        let parsed = repeat(self.count as usize, entries.parser).parse_next(&mut open(bytes));
        parsed.map_err(|_| error!(Truncated, "it ends inside an entry"))
    }
}

/// A table of entries of four words, as it is stored.
pub(super) fn encode(entries: impl Iterator<Item = [u32; 4]>, key: u32) -> Vec<u8> {
    let mut bytes: Vec<_> = entries.flatten().flat_map(u32::to_le_bytes).collect();
    cipher::encrypt(&mut bytes, key);
    bytes
}
