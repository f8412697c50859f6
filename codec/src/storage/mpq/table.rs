//! Loads a table: fixed-size entries that may be encrypted and compressed.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::combinator::repeat;
use winnow::error::EmptyError;

use super::window::Window;
use super::{cipher, sector};
use crate::core::error::{Result, error};
use crate::core::limits::{DEFAULT_MAX_SIZE, check_size};

/// 524,288 entries. The file's length does not vouch for a compressed table's count.
const MAX_UNPACKED_SIZE: u64 = 8 << 20;

#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) position: u64,
    pub(super) count: u32,
    /// Zero if the header does not say.
    pub(super) stored_size: u64,
}

impl Table {
    pub(super) fn read<T>(
        self,
        window: &mut Window<impl Read + Seek>,
        key: Option<u32>,
        entry_len: u64,
        entry: fn(&mut &[u8]) -> Result<T, EmptyError>,
    ) -> Result<Vec<T>> {
        let size = u64::from(self.count) * entry_len;
        let is_compressed = (1..size).contains(&self.stored_size);
        check_size(size, if is_compressed { MAX_UNPACKED_SIZE } else { DEFAULT_MAX_SIZE })?;
        let stored_size = if is_compressed { self.stored_size } else { size };
        let mut bytes = window.read(self.position, stored_size)?;
        if let Some(key) = key {
            cipher::decrypt(&mut bytes, key);
        }
        if is_compressed {
            let stored = std::mem::take(&mut bytes);
            sector::unpack(&stored, size as usize, &mut bytes)?;
        }
        let entries = repeat(self.count as usize, entry).parse_next(&mut bytes.as_slice());
        entries.map_err(|_| error!(Truncated, "it ends inside an entry"))
    }
}
