//! A delta as an archive stores it: the patch info, and then an ordinary member.

use std::io::{Read, Seek};
use std::ops::RangeInclusive;

use super::{Delta, MAGIC, check_len};
use crate::core::error::{Result, error};
use crate::core::limits::check_size;
use crate::storage::mpq::block_table::{Block, flag};
use crate::storage::mpq::member;
use crate::storage::mpq::window::Window;

/// 28 in all known files. StormLib refuses more than 1,024.
const INFO_LENS: RangeInclusive<u32> = 28..=1024;

pub(in crate::storage::mpq) fn read(
    window: &mut Window<impl Read + Seek>,
    sector_size: usize,
    block: Block,
    max_size: u64,
) -> Result<Delta> {
    // The block has the size of the patched file.
    check_size(block.size.into(), max_size)?;
    if block.has(flag::ENCRYPTED) {
        return Err(error!(Unsupported, "the delta is encrypted, and readers differ on its key"));
    }
    let info = window.read(block.position(), 12.min(block.stored_size.into()))?;
    let (info_len, len) = match member::words(&info).collect::<Vec<_>>()[..] {
        [info_len, _flags, len]
            if INFO_LENS.contains(&info_len) && info_len <= block.stored_size =>
        {
            (info_len, len)
        }
        _ => return Err(error!(Malformed, "it is marked as a patch delta, but has no patch info")),
    };
    check_len(len, max_size)?;

    let inner = block.after(info_len, len);
    let mut read = |block| member::read(window, sector_size, b"", block, len.into());
    let is_delta = |bytes: &Vec<u8>| bytes.starts_with(MAGIC);
    let bytes = match read(inner) {
        Ok(bytes) if is_delta(&bytes) => bytes,
        // CrystalMpq reports real deltas whose flags misdescribe them. The MD5s guard a wrong guess.
        as_flagged => {
            let guesses = [0, flag::COMPRESSED | flag::SINGLE_UNIT];
            let mut guesses = guesses.into_iter().filter_map(|it| read(inner.with_flags(it)).ok());
            guesses.find(is_delta).map_or(as_flagged, Ok)?
        }
    };
    Delta::parse(&bytes, max_size)
}
