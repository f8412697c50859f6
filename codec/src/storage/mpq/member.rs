//! Reads a member: splits what is stored into sectors, and decrypts, checks and unpacks each.

use std::io::{Read, Seek};
use std::ops::Range;

use super::block_table::{Block, flag};
use super::cipher::{self, Purpose};
use super::sector;
use super::window::Window;
use crate::core::error::{Result, error};
use crate::core::limits::check_size;
use crate::core::plural::counted_as;
use crate::storage::context::Context;
use crate::storage::decompress::Method;

/// How a member's stored bytes divide.
struct Sectors {
    ranges: Vec<Range<usize>>,
    /// One for each sector, or none.
    checksums: Vec<u32>,
}

pub(super) fn read(
    window: &mut Window<impl Read + Seek>,
    sector_size: usize,
    name: &[u8],
    block: Block,
    max_size: u64,
) -> Result<Vec<u8>> {
    check_readable(block, max_size)?;
    let size = block.size as usize;
    if size == 0 {
        return Ok(Vec::new());
    }
    let mut stored = window.read(block.position(), block.stored_size.into())?;
    let key = key(name, block);
    let sector_size = if block.has(flag::SINGLE_UNIT) { size } else { sector_size };
    let Sectors { ranges, checksums } = split(&mut stored, block, sector_size, key)?;

    let mut content = Vec::new();
    for (number, range) in ranges.into_iter().enumerate() {
        let stored = &mut stored[range];
        if let Some(key) = key {
            cipher::decrypt(stored, key.wrapping_add(number as u32));
        }
        let size = sector_size.min(size - content.len());
        let checked = checksums.get(number).map_or(Ok(()), |&sum| sector::verify(stored, sum));
        let unpacked = checked.and_then(|()| {
            if block.has(flag::IMPLODED) && stored.len() != size {
                Method::Pkware.unpack(stored, size as u64, &mut content)
            } else {
                sector::unpack(stored, size, &mut content)
            }
        });
        unpacked.about(format_args!("sector {number}"))?;
    }
    Ok(content)
}

fn check_readable(block: Block, max_size: u64) -> Result<()> {
    if block.has(flag::PATCH_DELTA) {
        return Err(error!(
            Unsupported,
            "this is a patch delta (PTCH) against an older copy, and deltas are not applied; \
             extract the patched file to a folder with an MPQ tool, and use that folder"
        ));
    }
    let (size, stored_size) = (u64::from(block.size), u64::from(block.stored_size));
    check_size(size, max_size)?;
    // This makes the limit on the size a limit on what is loaded, too.
    if stored_size > 2 * size + 1024 {
        return Err(error!(
            Malformed,
            "{} stored for a size of {size}",
            counted_as(stored_size, "byte is", "bytes are")
        ));
    }
    Ok(())
}

fn key(name: &[u8], block: Block) -> Option<u32> {
    let file_name = name.rsplit(|byte| matches!(byte, b'\\' | b'/')).next()?;
    let mut key = cipher::hash(file_name, Purpose::Key);
    if block.has(flag::ADJUSTED_KEY) {
        key = key.wrapping_add(block.position_low) ^ block.size;
    }
    block.has(flag::ENCRYPTED).then_some(key)
}

fn split(stored: &mut [u8], block: Block, sector_size: usize, key: Option<u32>) -> Result<Sectors> {
    let size = block.size as usize;
    let is_packed = block.has(flag::COMPRESSED) || block.has(flag::IMPLODED);
    let ranges = if !is_packed {
        if stored.len() < size {
            return Err(error!(
                Truncated,
                "{} stored for a size of {size}",
                counted_as(stored.len(), "byte is", "bytes are")
            ));
        }
        (0..size).step_by(sector_size).map(|at| at..at + sector_size.min(size - at)).collect()
    } else if block.has(flag::SINGLE_UNIT) {
        std::iter::once(0..stored.len()).collect()
    } else {
        let count = size.div_ceil(sector_size);
        return split_by_table(stored, count, block.has(flag::SECTOR_CHECKSUMS), key);
    };
    Ok(Sectors { ranges, checksums: Vec::new() })
}

fn split_by_table(
    stored: &mut [u8],
    count: usize,
    has_checksums: bool,
    key: Option<u32>,
) -> Result<Sectors> {
    let stored_size = stored.len();
    let table_len = size_of::<u32>() * (count + 1 + usize::from(has_checksums));
    let table = stored.get_mut(..table_len).ok_or_else(|| {
        error!(
            Truncated,
            "the sector table needs {table_len} bytes, but {} stored",
            counted_as(stored_size, "is", "are")
        )
    })?;
    if let Some(key) = key {
        cipher::decrypt(table, key.wrapping_sub(1));
    }
    let offsets: Vec<usize> = words(table).map(|offset| offset as usize).collect();
    if ![table_len].iter().chain(&offsets).chain(&[stored_size]).is_sorted() {
        return Err(error!(Malformed, "the sector table's offsets are out of order or range"));
    }
    let mut ranges: Vec<_> = offsets.array_windows().map(|&[start, end]| start..end).collect();

    let mut checksums = Vec::new();
    if let Some(range) = ranges.drain(count..).find(|range| !range.is_empty()) {
        let size = size_of::<u32>() * count;
        sector::unpack(&stored[range], size, &mut checksums).about("the sector checksums")?;
    }
    Ok(Sectors { ranges, checksums: words(&checksums).collect() })
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}
