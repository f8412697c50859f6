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

/// How far past its stored size a member may reach, if its sector table says so.
pub(super) const MAX_OVERRUN: usize = 1024;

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
    let is_packed = block.has(flag::COMPRESSED) || block.has(flag::IMPLODED);
    let Sectors { ranges, checksums } = if is_packed && !block.has(flag::SINGLE_UNIT) {
        let offsets = sector_table(&stored, block, sector_size, key)?;
        if let Some(&end) = offsets.last().filter(|&&end| end > stored.len()) {
            stored = window.read(block.position(), end as u64)?;
        }
        split_at_offsets(&stored, &offsets, size.div_ceil(sector_size))?
    } else if is_packed {
        Sectors { ranges: std::iter::once(0..stored.len()).collect(), checksums: Vec::new() }
    } else {
        split_evenly(stored.len(), size, sector_size)?
    };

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
        unpacked.in_part(format_args!("sector {number}"))?;
    }
    Ok(content)
}

fn check_readable(block: Block, max_size: u64) -> Result<()> {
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

fn split_evenly(stored_size: usize, size: usize, sector_size: usize) -> Result<Sectors> {
    if stored_size < size {
        let stored = counted_as(stored_size, "byte is", "bytes are");
        return Err(error!(Truncated, "{stored} stored for a size of {size}"));
    }
    let ranges = (0..size).step_by(sector_size).map(|at| at..at + sector_size.min(size - at));
    Ok(Sectors { ranges: ranges.collect(), checksums: Vec::new() })
}

/// The ascending offsets that bound the sectors, and after those the checksums if there are any.
fn sector_table(
    stored: &[u8],
    block: Block,
    sector_size: usize,
    key: Option<u32>,
) -> Result<Vec<usize>> {
    const WORD: usize = size_of::<u32>();
    let size = block.size as usize;
    let count = size.div_ceil(sector_size);
    let table_len = WORD * (count + 1);
    if stored.len() < table_len {
        let stored = counted_as(stored.len(), "is", "are");
        let message = format!("the sector table needs {table_len} bytes, but {stored} stored");
        return Err(error!(Truncated, "{message}"));
    }
    let mut table = stored[..stored.len().min(table_len + WORD)].to_vec();
    if let Some(key) = key {
        cipher::decrypt(&mut table, key.wrapping_sub(1));
    }
    let mut offsets: Vec<usize> = words(&table).map(|offset| offset as usize).collect();
    // Writers set the flag, and then leave the checksums' offset out, or leave it zero.
    let has_checksums = block.has(flag::SECTOR_CHECKSUMS)
        && offsets[0] >= table_len + WORD
        && offsets.get(count + 1).is_some_and(|&end| end != 0);
    offsets.truncate(count + 1 + usize::from(has_checksums));

    let end = offsets[offsets.len() - 1];
    // The table is believed over the stored size only if no sector has grown by being packed.
    let is_believed = || {
        let sizes = (0..size).step_by(sector_size).map(|at| sector_size.min(size - at));
        let fits = |(&[start, end], size): (&[usize; 2], usize)| end - start <= size;
        end - stored.len() <= MAX_OVERRUN && offsets.array_windows().zip(sizes).all(fits)
    };
    if offsets[0] < table_len || !offsets.is_sorted() || (end > stored.len() && !is_believed()) {
        return Err(error!(Malformed, "the sector table's offsets are out of order or range"));
    }
    Ok(offsets)
}

fn split_at_offsets(stored: &[u8], offsets: &[usize], count: usize) -> Result<Sectors> {
    let mut ranges: Vec<_> = offsets.array_windows().map(|&[start, end]| start..end).collect();
    let mut checksums = Vec::new();
    if let Some(range) = ranges.drain(count..).find(|range| !range.is_empty()) {
        let size = size_of::<u32>() * count;
        sector::unpack(&stored[range], size, &mut checksums).in_part("the sector checksums")?;
    }
    Ok(Sectors { ranges, checksums: words(&checksums).collect() })
}

pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}
