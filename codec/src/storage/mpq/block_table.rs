//! Where each member lies, and how it is stored.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::combinator::{empty, seq};

use super::header::{Header, position};
use super::table::{self, Entries, Table};
use super::window::Window;
use crate::core::binary::{le_u16, le_u32};
use crate::core::error::{Error, Result, error};
use crate::core::input::Input;
use crate::core::plural::there_are;
use crate::storage::context::Context;

const KEY: u32 = 0xEC83_B3A3;

pub(super) mod flag {
    pub(crate) const IMPLODED: u32 = 0x0000_0100;
    pub(crate) const COMPRESSED: u32 = 0x0000_0200;
    pub(crate) const ENCRYPTED: u32 = 0x0001_0000;
    pub(crate) const ADJUSTED_KEY: u32 = 0x0002_0000;
    pub(crate) const PATCH_DELTA: u32 = 0x0010_0000;
    pub(crate) const SINGLE_UNIT: u32 = 0x0100_0000;
    pub(crate) const DELETION_MARKER: u32 = 0x0200_0000;
    pub(crate) const SECTOR_CHECKSUMS: u32 = 0x0400_0000;
    pub(crate) const EXISTS: u32 = 0x8000_0000;
    /// No known tool sets these.
    pub(crate) const UNUSED: u32 = 0x68E8_FCFF;
}

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub(super) position_low: u32,
    position_high: u16,
    pub(super) stored_size: u32,
    pub(super) size: u32,
    flags: u32,
}

impl Block {
    pub(super) fn new(position: u32, stored_size: u32, size: u32, flags: u32) -> Self {
        Self { position_low: position, position_high: 0, stored_size, size, flags }
    }

    /// The member of this `size` that follows the first `len` stored bytes.
    pub(super) fn after(self, len: u32, size: u32) -> Self {
        let position = self.position() + u64::from(len);
        let (position_low, position_high) = (position as u32, (position >> 32) as u16);
        Self { position_low, position_high, stored_size: self.stored_size - len, size, ..self }
    }

    pub(super) fn with_flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }

    /// Whether it stands for nothing, not even for a deletion.
    pub(super) fn is_void(self) -> bool {
        self.flags == 0
    }

    pub(super) fn position(self) -> u64 {
        position(self.position_low, self.position_high)
    }

    pub(super) fn has(self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub(super) fn is_member(self) -> bool {
        self.has(flag::EXISTS) && !self.has(flag::DELETION_MARKER)
    }
}

fn block(input: &mut Input<'_>) -> Result<Block> {
    seq!(Block {
        position_low: le_u32,
        position_high: empty::<_, Error>.value(0),
        stored_size: le_u32,
        size: le_u32,
        flags: le_u32,
    })
    .parse_next(input)
}

/// Without the high parts of the positions, which the writer has none of.
pub(super) fn encode(blocks: &[Block]) -> Vec<u8> {
    table::encode(blocks.iter().map(|it| [it.position_low, it.stored_size, it.size, it.flags]), KEY)
}

pub(super) struct BlockTable(Vec<Block>);

impl BlockTable {
    pub(super) fn read(window: &mut Window<impl Read + Seek>, header: &Header) -> Result<Self> {
        let len = window.len();
        let is_credible = |block: &Block| {
            !block.has(flag::UNUSED) && block.position() + u64::from(block.stored_size) <= len
        };
        let entries = Entries {
            key: Some(KEY),
            len: 16,
            parser: block,
            may_end_early: true,
            is_credible: &is_credible,
        };
        let mut blocks = header.block_table.read(window, &entries).in_part("the block table")?;
        if let Some(table) = header.high_block_table {
            let entries = Entries {
                key: None,
                len: 2,
                parser: |input| le_u16(input),
                may_end_early: false,
                is_credible: &|&high| position(0, high) <= len,
            };
            let highs = Table { count: blocks.len() as u32, ..table }.read(window, &entries);
            for (block, high) in blocks.iter_mut().zip(highs.in_part("the high-block table")?) {
                block.position_high = high;
            }
        }
        Ok(Self(blocks))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Block> {
        self.0.iter().copied()
    }

    pub(super) fn mark_as_deltas(&mut self, marks: impl Iterator<Item = bool>) {
        for (block, _) in self.0.iter_mut().zip(marks).filter(|(it, mark)| *mark && it.is_member())
        {
            block.flags |= flag::PATCH_DELTA;
        }
    }

    pub(super) fn get(&self, index: u32) -> Result<Block> {
        match self.0.get(index as usize) {
            // Decrypted, any damage is noise, which must not pass for a member that is gone.
            Some(block) if block.has(flag::UNUSED) && !block.is_member() => {
                Err(error!(Malformed, "the block table is damaged at block {index}"))
            }
            Some(&block) => Ok(block),
            None => {
                let count = there_are(self.0.len(), "block");
                Err(error!(Malformed, "its entry points to block {index}, but {count}"))
            }
        }
    }
}
