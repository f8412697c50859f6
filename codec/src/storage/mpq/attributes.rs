//! `(attributes)`: what an archive records about each block, in one column for each flag.

use std::io::{Read, Seek};

use md5::{Digest, Md5};
use winnow::Parser;

use super::block_table::{Block, flag};
use super::{Lookup, Mpq};
use crate::core::binary::le_u32;
use crate::core::input::{open, rest, take};

pub(super) const NAME: &str = "(attributes)";
const VERSION: u32 = 100;
const HEAD_LEN: usize = 8;
/// The flag and the width of the columns of CRCs, times and MD5s.
const COLUMNS: [(u32, usize); 3] = [(1, 4), (2, 8), (4, 16)];
/// The flag of the last column, which has a bit for each block.
const DELTA_MARKS: u32 = 8;
const ALL_FLAGS: u32 = 15;

pub(super) struct Attributes {
    flags: u32,
    /// Empty where the flag is not set.
    columns: [Vec<u8>; 3],
    /// As read. Those that are written come from the blocks' flags.
    delta_marks: Vec<u8>,
}

impl Attributes {
    /// `None` if the length does not fit the number of blocks, for then StormLib ignores them.
    fn parse(bytes: &[u8], blocks: usize) -> Option<Self> {
        let input = &mut open(bytes);
        let (version, flags) = (le_u32, le_u32).parse_next(input).ok()?;
        if version != VERSION || flags > ALL_FLAGS || bytes.len() != len(flags, blocks) {
            return None;
        }
        let [crcs, times, md5s] = widths(flags).map(|it| take(it * blocks));
        let (crcs, times, md5s, marks) = (crcs, times, md5s, rest).parse_next(input).ok()?;
        Some(Self { flags, columns: [crcs, times, md5s].map(Vec::from), delta_marks: marks.into() })
    }

    /// Describes a block anew, with no time. One that has no `content` gets zeros.
    pub(super) fn set(&mut self, block: u32, content: Option<&[u8]>) {
        let mut cells = COLUMNS.map(|(_, width)| vec![0; width]);
        if let Some(content) = content {
            let mut crc = flate2::Crc::new();
            crc.update(content);
            cells[0] = crc.sum().to_le_bytes().into();
            cells[2] = Md5::digest(content).to_vec();
        }
        for ((column, width), cell) in self.columns.iter_mut().zip(widths(self.flags)).zip(cells) {
            let end = (block as usize + 1) * width;
            column.resize(column.len().max(end), 0);
            column[end - width..end].copy_from_slice(&cell[..width]);
        }
    }

    pub(super) fn encode(self, blocks: &[Block]) -> Vec<u8> {
        let mut bytes = [VERSION, self.flags].map(u32::to_le_bytes).concat();
        for (mut column, width) in self.columns.into_iter().zip(widths(self.flags)) {
            column.resize(width * blocks.len(), 0);
            bytes.extend(column);
        }
        let marks = blocks.chunks(8).take(marks_len(self.flags, blocks.len()));
        bytes.extend(marks.map(|eight| {
            let deltas = eight.iter().zip(0..).filter(|(block, _)| block.has(flag::PATCH_DELTA));
            deltas.map(|(_, bit)| 0x80_u8 >> bit).sum::<u8>()
        }));
        bytes
    }
}

impl<R: Read + Seek> Mpq<R> {
    /// `None` if there are none, or none that can be used.
    pub(super) fn attributes(&mut self) -> Option<Attributes> {
        let blocks = self.blocks.len();
        match self.look_up(NAME, len(ALL_FLAGS, blocks) as u64) {
            Ok(Lookup::Found(bytes)) => Attributes::parse(&bytes, blocks),
            _ => None,
        }
    }

    /// Flags the blocks that `(attributes)` marks as deltas, as StormLib does.
    pub(super) fn take_delta_marks(&mut self) {
        // Its size shows whether it can have marks, so most archives open without reading it.
        let Lookup::Found(Some(size)) = self.size_of(NAME) else { return };
        if (DELTA_MARKS..=ALL_FLAGS).any(|flags| len(flags, self.blocks.len()) as u64 == size)
            && let Some(Attributes { delta_marks, .. }) = self.attributes()
        {
            let bits = |byte: u8| (0..8).map(move |bit| byte << bit & 0x80 != 0);
            self.blocks.mark_as_deltas(delta_marks.into_iter().flat_map(bits));
        }
    }
}

fn widths(flags: u32) -> [usize; 3] {
    COLUMNS.map(|(flag, width)| if flags & flag == 0 { 0 } else { width })
}

/// The last block, which is usually `(attributes)` itself, need not have a bit.
fn marks_len(flags: u32, blocks: usize) -> usize {
    if flags & DELTA_MARKS == 0 { 0 } else { (blocks + 6) / 8 }
}

fn len(flags: u32, blocks: usize) -> usize {
    HEAD_LEN + widths(flags).iter().sum::<usize>() * blocks + marks_len(flags, blocks)
}
