//! The header, in its four versions.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::binary::{le_u16, le_u32, le_u64};
use winnow::combinator::{cond, seq};
use winnow::error::EmptyError;

use super::table::Table;
use super::window::{SIGNATURE, Window};
use crate::core::error::{Result, error};

/// As far as the last field that is read.
const USED_LEN: usize = 92;
/// Sectors of 2 GiB.
const MAX_SECTOR_SHIFT: u16 = 22;

pub(super) struct Header {
    pub(super) sector_size: usize,
    pub(super) hash_table: Table,
    pub(super) block_table: Table,
    pub(super) high_block_table: Option<Table>,
}

struct V1 {
    /// Counts from 0.
    version: u16,
    sector_shift: u16,
    hash_position: u32,
    block_position: u32,
    hash_count: u32,
    block_count: u32,
}

#[derive(Default)]
struct V2 {
    high_block_position: u64,
    hash_position_high: u16,
    block_position_high: u16,
}

#[derive(Default)]
struct V4 {
    hash_stored_size: u64,
    block_stored_size: u64,
    high_block_stored_size: u64,
}

fn fields(input: &mut &[u8]) -> Result<(V1, V2, V4), EmptyError> {
    let v1 = seq!(V1 {
        _: SIGNATURE,
        _: (le_u32, le_u32), // header size, archive size
        version: le_u16,
        sector_shift: le_u16,
        hash_position: le_u32,
        block_position: le_u32,
        hash_count: le_u32,
        block_count: le_u32,
    })
    .parse_next(input)?;
    let v2 = seq!(V2 {
        high_block_position: le_u64,
        hash_position_high: le_u16,
        block_position_high: le_u16,
    });
    let v4 = seq!(V4 {
        _: (le_u64, le_u64, le_u64), // version 3: archive size, BET and HET positions
        hash_stored_size: le_u64,
        block_stored_size: le_u64,
        high_block_stored_size: le_u64,
    });
    let (v2, v4) = (cond(v1.version >= 1, v2), cond(v1.version == 3, v4)).parse_next(input)?;
    Ok((v1, v2.unwrap_or_default(), v4.unwrap_or_default()))
}

impl Header {
    pub(super) fn read(window: &mut Window<impl Read + Seek>) -> Result<Self> {
        let (v1, v2, v4) = fields(&mut window.read_up_to(0, USED_LEN)?.as_slice())
            .map_err(|_| error!(Truncated, "the archive ends inside its header"))?;
        if v1.version > 3 {
            let version = u32::from(v1.version) + 1;
            return Err(error!(Unsupported, "the header has version {version}; 1 to 4 are known"));
        }
        if v1.sector_shift > MAX_SECTOR_SHIFT {
            return Err(error!(Malformed, "the sector size 512 << {} is absurd", v1.sector_shift));
        }
        if v1.hash_count == 0 {
            return Err(error!(
                Unsupported,
                "the archive has no hash table, and HET and BET tables are not read; \
                 extract it to a folder with an MPQ tool, and use that folder"
            ));
        }
        Ok(Self {
            sector_size: 512 << v1.sector_shift,
            hash_table: Table {
                position: position(v1.hash_position, v2.hash_position_high),
                count: v1.hash_count,
                stored_size: v4.hash_stored_size,
            },
            block_table: Table {
                position: position(v1.block_position, v2.block_position_high),
                count: v1.block_count,
                stored_size: v4.block_stored_size,
            },
            high_block_table: (v2.high_block_position != 0).then_some(Table {
                position: v2.high_block_position,
                count: v1.block_count,
                stored_size: v4.high_block_stored_size,
            }),
        })
    }
}

/// Joins the two parts of a 48-bit position.
pub(super) fn position(low: u32, high: u16) -> u64 {
    u64::from(low) + (u64::from(high) << 32)
}
