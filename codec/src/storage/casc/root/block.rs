//! The four forms of a root, each a header and then blocks of records.

use winnow::Parser;
use winnow::combinator::preceded;

use crate::core::binary::{le_u32, u8};
use crate::core::error::{Error, Result, error};
use crate::core::input::{Input, rest, take};
use crate::storage::casc::parse;
use crate::storage::context::Context;

const LOW_VIOLENCE: u32 = 0x80;
const DO_NOT_LOAD: u32 = 0x100;
const NO_NAME_HASHES: u32 = 0x1000_0000;

/// That of versions 1 and 2.
const HEADER_LEN: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// No header, and each record's name hash follows its key.
    Legacy,
    /// 8.2 and version 1: the keys, and then the hashes if there are any.
    Split,
    /// Version 2: the same, with wider flags.
    Wide,
}

/// Records that share their flags. Positions are in the root's bytes.
pub struct Block {
    pub count: usize,
    pub content: u32,
    pub locales: u32,
    steps: usize,
    /// Where the first is, and how far apart they are.
    keys: (usize, usize),
    hashes: Option<(usize, usize)>,
}

/// The blocks that have records. The form is told from the bytes, since Classic keeps old ones.
pub fn blocks(root: &[u8]) -> Result<Vec<Block>> {
    let (form, header_len) = form(root)?;
    let (mut left, mut blocks) =
        (parse(root, preceded(take(header_len as usize), rest))?, Vec::new());
    while !left.is_empty() {
        let (start, block) = (root.len() - left.len(), Block::parser(root.len(), form));
        let (block, after) =
            parse(left, (block, rest)).in_part(format_args!("the block at {start}"))?;
        left = after;
        blocks.extend((block.count > 0).then_some(block));
    }
    Ok(blocks)
}

fn form(root: &[u8]) -> Result<(Form, u32)> {
    if root.starts_with(b"TVFS") {
        return Err(error!(Unsupported, "TVFS is not supported"));
    }
    let Some(header) = root.strip_prefix(b"TSFM") else { return Ok((Form::Legacy, 0)) };
    // The form of 8.2 has two counts of files here, and no real root has so few.
    match parse(header, (le_u32, le_u32))? {
        (len @ 20.., 1) => Ok((Form::Split, len)),
        (len @ 20.., 2) => Ok((Form::Wide, len)),
        (HEADER_LEN, version) => Err(error!(Unsupported, "version {version} is not supported")),
        _ => Ok((Form::Split, 12)),
    }
}

impl Block {
    /// ```text
    /// block = count: u32 | flags | steps between ids: u32 * count | keys and name hashes
    /// flags = content: u32 | locales: u32; or if wide, locales: u32 | content: u32, u32, u8
    /// ```
    fn parser<'a>(root_len: usize, form: Form) -> impl Parser<Input<'a>, Self, Error> {
        let wide = (le_u32, le_u32, le_u32, u8);
        let mut wide = wide.map(|(locales, a, b, c)| (a | b | u32::from(c) << 17, locales));
        move |input: &mut Input<'a>| {
            let count = le_u32(input)? as usize;
            let (content, locales) = match form {
                Form::Wide => wide.parse_next(input),
                Form::Legacy | Form::Split => (le_u32, le_u32).parse_next(input),
            }?;
            let has_hashes = form == Form::Legacy || content & NO_NAME_HASHES == 0;
            let steps = root_len - input.len();
            take(count.saturating_mul(if has_hashes { 28 } else { 20 })).parse_next(input)?;
            let keys = steps + 4 * count;
            let (keys, hashes) = match form {
                Form::Legacy => ((keys, 24), (keys + 16, 24)),
                Form::Split | Form::Wide => ((keys, 16), (keys + 16 * count, 8)),
            };
            Ok(Self { count, content, locales, steps, keys, hashes: has_hashes.then_some(hashes) })
        }
    }

    /// Whether any client outside China loads it.
    pub(super) fn is_loaded(&self) -> bool {
        self.content & (LOW_VIOLENCE | DO_NOT_LOAD) == 0
    }

    pub(super) fn is_for(&self, locale_flag: u32) -> bool {
        self.is_loaded() && (self.locales == 0 || self.locales & locale_flag != 0)
    }

    pub(super) fn has_hashes(&self) -> bool {
        self.hashes.is_some()
    }

    /// Each record's FileDataID, and where its content key is.
    pub fn records(&self, root: &[u8]) -> impl Iterator<Item = (u32, usize)> {
        let (steps, (first, stride)) =
            (root[self.steps..][..4 * self.count].as_chunks().0, self.keys);
        steps.iter().enumerate().scan(u32::MAX, move |id, (number, step)| {
            *id = id.wrapping_add(1).wrapping_add(u32::from_le_bytes(*step));
            Some((*id, first + number * stride))
        })
    }

    /// The name hash and the FileDataID of each record that has both.
    pub fn names(&self, root: &[u8]) -> impl Iterator<Item = (u64, u32)> {
        let (hashes, stride) =
            self.hashes.map_or((&[][..], 1), |(at, stride)| (&root[at..], stride));
        let hashes = hashes.chunks(stride).map_while(|it| it.first_chunk().copied());
        let ids = self.records(root).map(|(id, _)| id);
        hashes.map(u64::from_le_bytes).zip(ids).filter(|&(hash, _)| hash != 0)
    }
}
