//! Archive to bytes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::blocks::Blocks;
use super::{Catalogue, FOOTER_MAGIC, HEADER_LEN, MAGIC, Pfs, Placement, directory};
use crate::core::error::{Result, error};
use crate::storage::context::Context;

pub(super) fn archive(pfs: &Pfs) -> Result<Vec<u8>> {
    let catalogue = match &pfs.catalogue {
        Some(catalogue) => Cow::Borrowed(catalogue),
        None => Cow::Owned(list(pfs)?),
    };
    let members = pfs.members.values().map(|member| (member.crc, &member.blocks));
    let entries = members.chain([(pfs.directory_crc, &catalogue.directory)]);
    let placement = match &pfs.placement {
        Some(placement) => Cow::Borrowed(placement),
        None => Cow::Owned(place_end_to_end(entries.clone())),
    };
    let blocks_by_crc: BTreeMap<_, _> = entries.collect();

    let header = [word(placement.index_offset)?, *MAGIC, pfs.version.to_le_bytes()];
    let mut out = header.concat();
    let mut index = word(catalogue.index.len())?.to_vec();
    for crc in &catalogue.index {
        let (offset, blocks) = (placement.offset_by_crc[crc], blocks_by_crc[crc]);
        index.extend([crc.to_le_bytes(), word(offset)?, blocks.size().to_le_bytes()].concat());
        put(&mut out, offset, blocks.packed());
    }
    if let Some(time) = pfs.footer_time {
        index.extend(FOOTER_MAGIC);
        index.extend(time.to_be_bytes());
    }
    put(&mut out, placement.index_offset, &index);
    for (offset, gap) in &placement.gaps {
        put(&mut out, *offset, gap);
    }
    Ok(out)
}

/// Lists the members as the game's archives do: names by offset, the index by CRC.
fn list(pfs: &Pfs) -> Result<Catalogue> {
    let directory =
        directory::pack(pfs.members().map(|(name, _)| name)).in_part("the directory")?;
    let mut index: Vec<u32> = pfs.members.values().map(|member| member.crc).collect();
    index.push(pfs.directory_crc);
    index.sort_unstable();
    Ok(Catalogue { directory, index, stray_names: None, stray_files: Vec::new() })
}

fn place_end_to_end<'a>(entries: impl Iterator<Item = (u32, &'a Blocks)>) -> Placement {
    let mut offset_by_crc = BTreeMap::new();
    let mut end = HEADER_LEN;
    for (crc, blocks) in entries {
        offset_by_crc.insert(crc, end);
        end += blocks.packed().len();
    }
    Placement { offset_by_crc, index_offset: end, gaps: Vec::new() }
}

fn word(value: usize) -> Result<[u8; 4]> {
    let word = u32::try_from(value).map(u32::to_le_bytes);
    word.map_err(|_| error!(Unencodable, "an archive must be smaller than 4 GiB"))
}

fn put(out: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    let end = offset + bytes.len();
    out.resize(out.len().max(end), 0);
    out[offset..end].copy_from_slice(bytes);
}
