//! Bytes to archive.
//!
//! ```text
//! archive = header | the members' blocks | index | footer, if any
//! header  = offset of the index: u32 | "PFS " | version: u32
//! index   = count: u32 | (CRC of the name: u32 | offset: u32 | plain size: u32) * count
//! footer  = "STEVE" | time: u32, big-endian
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use winnow::Parser;
use winnow::combinator::{opt, preceded, repeat, seq};

use super::blocks::Blocks;
use super::directory::{self, DIRECTORY_CRCS, exact_crc, name_crc};
use super::{Catalogue, ENTRY_LEN, FOOTER_MAGIC, HEADER_LEN, MAGIC, Member, Pfs, Placement};
use crate::core::binary::{be_u32, le_u32};
use crate::core::error::{Result, error};
use crate::core::input::{Input, open};
use crate::storage::Listing;
use crate::storage::context::Context;
use crate::storage::sharing::Sharing;

#[derive(Clone, Copy)]
struct Entry {
    crc: u32,
    offset: usize,
    size: u32,
}

fn offset(input: &mut Input<'_>) -> Result<usize> {
    le_u32.map(|offset| offset as usize).parse_next(input)
}

/// Parses the header into the index's offset and the version.
pub(super) fn header(input: &mut Input<'_>) -> Result<(usize, u32)> {
    (offset, preceded(MAGIC, le_u32)).parse_next(input)
}

fn index(input: &mut Input<'_>) -> Result<Vec<Entry>> {
    let room = input.len() / ENTRY_LEN;
    let count = le_u32.map(|n| n as usize).verify(|&count| count <= room).parse_next(input)?;
    repeat(count, seq!(Entry { crc: le_u32, offset: offset, size: le_u32 })).parse_next(input)
}

fn footer(input: &mut Input<'_>) -> Result<u32> {
    preceded(FOOTER_MAGIC, be_u32).parse_next(input)
}

pub(super) fn archive(bytes: &[u8]) -> Result<Pfs> {
    let len = bytes.len();
    let (index_offset, version) = header(&mut open(bytes))
        .map_err(|_| error!(Truncated, "the archive ends inside its header").at(len))?;
    let mut input = open(bytes.get(index_offset..).unwrap_or_default());
    let entries = index(&mut input).map_err(|_| {
        error!(
            Truncated,
            "the archive ends after {len} bytes, before its index at {index_offset} does: it was \
             cut short, or copied as text, which turns CR LF into LF; fetch it again"
        )
        .at(index_offset.min(len))
    })?;
    let footer_time = opt(footer).parse_next(&mut input)?;

    let mut blocks_by_crc = find_blocks(bytes, &entries)?;
    let mut parts = vec![0..HEADER_LEN, index_offset..len - input.len()];
    for &Entry { crc, offset, .. } in &entries {
        parts.push(offset..offset + blocks_by_crc[&crc].packed().len());
    }
    let placement = Placement {
        offset_by_crc: entries.iter().map(|entry| (entry.crc, entry.offset)).collect(),
        index_offset,
        gaps: gaps(bytes, parts),
    };

    let (directory_crc, directory) = take_directory(&mut blocks_by_crc)?;
    let mut members = Vec::new();
    let (mut stray_names, mut stray_files) = (None, Vec::new());
    directory::for_each_name(&directory, |name| {
        let crcs = [exact_crc(&name), name_crc(&name)];
        match crcs.iter().find_map(|crc| blocks_by_crc.remove_entry(crc)) {
            Some((crc, blocks)) => members.push(Member { name, crc, blocks }),
            None => {
                stray_files.extend(Listing::is_worth_naming(&name).then(|| name.clone()));
                stray_names.get_or_insert((name, 0)).1 += 1;
            }
        }
    })
    .in_part("the directory")?;
    if let Some(crc) = blocks_by_crc.keys().next() {
        return Err(error!(Malformed, "the entry with CRC {crc:#010X} matches no listed name"));
    }
    members.sort_by_key(|member| placement.offset_by_crc[&member.crc]);

    let index = entries.iter().map(|entry| entry.crc).collect();
    let mut pfs = Pfs {
        version,
        directory_crc,
        catalogue: Some(Catalogue { directory, index, stray_names, stray_files }),
        footer_time,
        placement: Some(placement),
        ..Pfs::new()
    };
    members.into_iter().for_each(|member| pfs.push(member));
    Ok(pfs)
}

fn find_blocks(bytes: &[u8], entries: &[Entry]) -> Result<BTreeMap<u32, Blocks>> {
    let mut entries = entries.to_vec();
    entries.sort_by_key(|entry| entry.offset);
    let mut sharing = Sharing::new(bytes.len() as u64);
    let mut blocks_by_crc = BTreeMap::new();
    for Entry { crc, offset, size } in entries {
        let blocks = Blocks::find(bytes, offset, size)?;
        sharing.claim(offset as u64, blocks.packed().len() as u64, size.into())?;
        if blocks_by_crc.insert(crc, blocks).is_some() {
            return Err(error!(Malformed, "two entries have the CRC {crc:#010X}"));
        }
    }
    Ok(blocks_by_crc)
}

fn take_directory(blocks_by_crc: &mut BTreeMap<u32, Blocks>) -> Result<(u32, Blocks)> {
    match DIRECTORY_CRCS.map(|crc| blocks_by_crc.remove_entry(&crc)) {
        [Some(directory), None] | [None, Some(directory)] => Ok(directory),
        [None, None] => Err(error!(Malformed, "the index has no entry for the directory")),
        [Some(_), Some(_)] => Err(error!(Malformed, "the index has two directories")),
    }
}

fn gaps(bytes: &[u8], mut parts: Vec<Range<usize>>) -> Vec<(usize, Vec<u8>)> {
    parts.push(bytes.len()..bytes.len());
    parts.sort_by_key(|part| part.start);
    let mut gaps = Vec::new();
    let mut end = 0;
    for part in parts {
        if let Some(gap @ [_, ..]) = bytes.get(end..part.start) {
            gaps.push((end, gap.to_vec()));
        }
        end = end.max(part.end);
    }
    gaps
}
