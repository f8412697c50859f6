//! The header of an archive that ends in its hash table and its block table, neither compressed.

use md5::{Digest, Md5};

use crate::storage::mpq::header::Layout;
use crate::storage::mpq::window::SIGNATURE;

const ENTRY_LEN: u32 = 16;

pub(super) fn encode(layout: Layout, position: u32, hashes: &[u8], blocks: &[u8]) -> Vec<u8> {
    let (hashes_len, blocks_len) = (hashes.len() as u32, blocks.len() as u32);
    let archive_len = position + hashes_len + blocks_len;

    let mut header = SIGNATURE.to_vec();
    header.extend([layout.header_len() as u32, archive_len].map(u32::to_le_bytes).concat());
    header.extend([layout.version - 1, layout.sector_shift].map(u16::to_le_bytes).concat());
    header.extend([position, position + hashes_len].map(u32::to_le_bytes).concat());
    header.extend([hashes_len, blocks_len].map(|len| (len / ENTRY_LEN).to_le_bytes()).concat());
    // Version 2: nothing lies past 4 GiB.
    header.extend([0; 12]);
    // Version 3: the length again, and no BET or HET table.
    header.extend([archive_len.into(), 0, 0].map(u64::to_le_bytes).concat());
    // Version 4: the stored size and the MD5 of each of the five tables, and its own MD5.
    header.extend([hashes_len.into(), blocks_len.into(), 0, 0, 0].map(u64::to_le_bytes).concat());
    header.extend(layout.raw_chunk_size.to_le_bytes());
    header.extend([blocks, hashes].into_iter().flat_map(Md5::digest));
    header.extend([0; 48]);
    header.extend(Md5::digest(&header));

    header.truncate(layout.header_len());
    header
}
