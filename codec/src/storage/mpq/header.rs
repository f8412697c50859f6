//! The header, in its four versions. Each has the fields of the one before, and then its own.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::combinator::{cond, seq};

use super::table::{StoredSize, Table};
use super::window::{SIGNATURE, Window};
use crate::Finding;
use crate::core::binary::{le_u16, le_u32, le_u64};
use crate::core::error::{Result, error};
use crate::core::input::{Input, literal, open};
use crate::storage::rules;

/// As far as the last field that is read.
const USED_LEN: usize = 112;
const V1_LEN: u32 = 32;
/// Sectors of 2 GiB.
const MAX_SECTOR_SHIFT: u16 = 22;

/// What a writer has to keep to.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// From 1 to 4.
    pub(super) version: u16,
    pub(super) sector_shift: u16,
    /// A member is followed by the MD5 of each piece of this size, unless it is 0.
    pub(super) raw_chunk_size: u32,
}

impl Layout {
    pub(super) fn sector_size(self) -> usize {
        512 << self.sector_shift
    }

    pub(super) fn header_len(self) -> usize {
        [V1_LEN as usize, 44, 68, 208][usize::from(self.version) - 1]
    }
}

pub(super) struct Header {
    pub(super) layout: Layout,
    pub(super) stated_len: usize,
    pub(super) archive_size: u64,
    pub(super) has_het_or_bet: bool,
    pub(super) hash_table: Table,
    pub(super) block_table: Table,
    pub(super) high_block_table: Option<Table>,
    pub(super) oddity: Option<Finding>,
}

struct V1 {
    header_size: u32,
    archive_size: u32,
    /// Counts from 0.
    version: u16,
    sector_shift: u16,
    hash_position: u32,
    block_position: u32,
    hash_count: u32,
    block_count: u32,
}

impl V1 {
    /// A header with no room for the later fields is of version 1, whatever it says.
    fn true_version(&self) -> u16 {
        if self.header_size == V1_LEN && self.version <= 3 { 0 } else { self.version }
    }
}

#[derive(Default)]
struct V2 {
    high_block_position: u64,
    hash_position_high: u16,
    block_position_high: u16,
}

#[derive(Default)]
struct V3 {
    archive_size: u64,
    bet_position: u64,
    het_position: u64,
}

#[derive(Default)]
struct V4 {
    hash_stored_size: u64,
    block_stored_size: u64,
    high_block_stored_size: u64,
    raw_chunk_size: u32,
}

fn v1(input: &mut Input<'_>) -> Result<V1> {
    seq!(V1 {
        _: literal(SIGNATURE),
        header_size: le_u32,
        archive_size: le_u32,
        version: le_u16,
        sector_shift: le_u16,
        hash_position: le_u32,
        block_position: le_u32,
        hash_count: le_u32,
        block_count: le_u32,
    })
    .parse_next(input)
}

fn fields(input: &mut Input<'_>) -> Result<(V1, V2, V3, V4)> {
    let v1 = v1(input)?;
    let v2 = seq!(V2 {
        high_block_position: le_u64,
        hash_position_high: le_u16,
        block_position_high: le_u16,
    });
    let v3 = seq!(V3 { archive_size: le_u64, bet_position: le_u64, het_position: le_u64 });
    let v4 = seq!(V4 {
        hash_stored_size: le_u64,
        block_stored_size: le_u64,
        high_block_stored_size: le_u64,
        _: (le_u64, le_u64), // those of the HET and BET tables
        raw_chunk_size: le_u32,
    });
    let has = |version| (version..=3).contains(&v1.true_version());
    let later = (cond(has(1), v2), cond(has(2), v3), cond(has(3), v4)).parse_next(input);
    later.map(|(v2, v3, v4)| {
        (v1, v2.unwrap_or_default(), v3.unwrap_or_default(), v4.unwrap_or_default())
    })
}

/// Whether `bytes` start with a header whose tables start within the `len` bytes from there on.
pub(super) fn is_credible(bytes: &[u8], len: u64) -> bool {
    fields(&mut open(bytes)).is_ok_and(|(v1, v2, ..)| {
        let hash_table = position(v1.hash_position, v2.hash_position_high);
        let block_table = position(v1.block_position, v2.block_position_high);
        v1.header_size >= V1_LEN && hash_table.max(block_table) <= len
    })
}

impl Header {
    pub(super) fn read(window: &mut Window<impl Read + Seek>) -> Result<Self> {
        let (v1, v2, v3, v4) = fields(&mut open(&window.read_up_to(0, USED_LEN)?))
            .map_err(|_| window.cut_at(0, "the archive ends inside its header"))?;
        let stated_version = u32::from(v1.version) + 1;
        if v1.version > 3 {
            let message = format!("the header has version {stated_version}; 1 to 4 are known");
            return Err(error!(Unsupported, "{message}"));
        }
        if v1.sector_shift > MAX_SECTOR_SHIFT {
            return Err(error!(Malformed, "the sector size 512 << {} is absurd", v1.sector_shift));
        }
        let is_empty = v1.header_size >= V1_LEN && v1.block_count == 0 && v3.het_position == 0;
        if v1.hash_count == 0 && !is_empty {
            return Err(error!(
                Unsupported,
                "the archive has no hash table, and HET and BET tables are not read; \
                 extract it to a folder with an MPQ tool, and use that folder"
            ));
        }

        let archive_size = v3.archive_size.max(v1.archive_size.into());
        let len = if archive_size == 0 { window.len() } else { archive_size };
        if v1.hash_count == 0 && len > v1.header_size.into() {
            return Err(error!(Malformed, "the archive has {len} bytes, but its header no table"));
        }

        let hash_position = position(v1.hash_position, v2.hash_position_high);
        let block_position = position(v1.block_position, v2.block_position_high);
        let parts = [hash_position, block_position, v2.high_block_position, archive_size];
        let parts = parts.into_iter().chain([v3.bet_position, v3.het_position]);
        let table = |position: u64, count, stated_size| {
            let next = parts.clone().filter(|&part| part > position).min().unwrap_or(window.len());
            let stored_size = match v1.true_version() {
                1 | 2 if next <= window.len() => StoredSize::AtMost(next.saturating_sub(position)),
                3 => StoredSize::Stated(stated_size),
                _ => StoredSize::Full,
            };
            Table { position, count, stored_size }
        };
        let oddity = (v1.true_version() != v1.version).then(|| {
            let message = format!("the header says version {stated_version}, but is of version 1");
            Finding::of(rules::MPQ_HEADER_VERSION, message)
        });
        Ok(Self {
            layout: Layout {
                version: v1.true_version() + 1,
                sector_shift: v1.sector_shift,
                raw_chunk_size: v4.raw_chunk_size,
            },
            stated_len: v1.header_size as usize,
            archive_size,
            has_het_or_bet: v3.het_position != 0 || v3.bet_position != 0,
            hash_table: table(hash_position, v1.hash_count, v4.hash_stored_size),
            block_table: table(block_position, v1.block_count, v4.block_stored_size),
            high_block_table: (v2.high_block_position != 0)
                .then(|| table(v2.high_block_position, v1.block_count, v4.high_block_stored_size)),
            oddity,
        })
    }
}

/// Joins the two parts of a 48-bit position.
pub(super) fn position(low: u32, high: u16) -> u64 {
    u64::from(low) + (u64::from(high) << 32)
}
