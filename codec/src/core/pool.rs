//! Blocks of NUL-terminated strings that records point into: WLD's string pool and WDL's MWMO.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::error::{Result, error};
use super::limits::MAX_NAME_LEN;
use super::text::quoted;

/// Strings end to end, each with its NUL.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    bytes: Vec<u8>,
    /// Whether this holds one name that a user made, which may contain a NUL or be too long.
    /// The name's offset is then only where it would like to stand in a file's block, or 0.
    is_single: bool,
    /// Whether some string may be too long to resolve. If not, resolving needs no search.
    may_have_long_strings: bool,
    /// The offsets of the strings, sorted by text and then by offset. Only edits need it.
    index: OnceLock<Vec<u32>>,
    /// The offsets of the strings, and of those that repeat an earlier one. Only the tree needs them.
    starts: OnceLock<Vec<u32>>,
    repeats: OnceLock<Vec<u32>>,
}

impl Pool {
    /// Splits a block into its whole strings and whatever follows the last NUL.
    pub(crate) fn from_block(mut block: Vec<u8>) -> (Arc<Self>, Vec<u8>) {
        let end = block.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1);
        let rest = block.split_off(end);
        // A string of more than the limit covers one of these windows entirely.
        let long = block.chunks(MAX_NAME_LEN / 2).any(|window| !window.contains(&0));
        (Arc::new(Self { bytes: block, may_have_long_strings: long, ..Self::default() }), rest)
    }

    pub(crate) fn single(text: &[u8]) -> Arc<Self> {
        Arc::new(Self { bytes: [text, &[0]].concat(), is_single: true, ..Self::default() })
    }

    /// The text of a name that is known to resolve here.
    pub(crate) fn string_at(&self, offset: u32) -> &[u8] {
        if self.is_single {
            return &self.bytes[..self.bytes.len() - 1];
        }
        self.get(offset).unwrap_or_default()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn strings(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.split_inclusive(|&byte| byte == 0).map(|string| &string[..string.len() - 1])
    }

    #[inline]
    pub(crate) fn resolves(&self, offset: u32) -> bool {
        (offset as usize) < self.bytes.len()
            && (!self.may_have_long_strings || self.get(offset).is_some())
    }

    /// The text from `offset` up to the next NUL.
    pub(crate) fn get(&self, offset: u32) -> Option<&[u8]> {
        text_at(&self.bytes, offset)
    }

    pub(crate) fn starts_string(&self, offset: u32) -> bool {
        offset == 0 || self.bytes.get(offset as usize - 1) == Some(&0)
    }

    pub(crate) fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            let mut next = 0;
            let start = |string: &[u8]| {
                let end = next + string.len() as u32 + 1;
                std::mem::replace(&mut next, end)
            };
            self.strings().map(start).collect()
        })
    }

    /// Whether a search for the text at `offset` would give that offset.
    pub(crate) fn is_found_at(&self, offset: u32) -> bool {
        let repeats = || {
            let mut seen = HashSet::new();
            let strings = self.starts().iter().zip(self.strings());
            strings.filter(|(_, string)| !seen.insert(*string)).map(|(&start, _)| start).collect()
        };
        offset == 0
            || (!self.is_single
                && self.starts_string(offset)
                && self.repeats.get_or_init(repeats).binary_search(&offset).is_err())
    }

    /// Whether the name at `offset` of `pool` stands at that offset here.
    #[inline]
    pub(crate) fn has_at(self: &Arc<Self>, pool: &Arc<Self>, offset: u32) -> bool {
        Arc::ptr_eq(self, pool)
            || (pool.is_single && offset > 0 && self.get(offset) == Some(pool.string_at(offset)))
    }

    /// The first whole string that equals `text`.
    pub(crate) fn find(&self, text: &[u8]) -> Option<u32> {
        let index = self.index.get_or_init(|| {
            let starts = self.starts().iter().copied();
            let mut starts: Vec<u32> = starts.filter(|&start| self.resolves(start)).collect();
            starts.sort_by_key(|&start| self.get(start));
            starts
        });
        let first = index.partition_point(|&start| self.get(start) < Some(text));
        index.get(first).copied().filter(|&start| self.get(start) == Some(text))
    }
}

fn text_at(bytes: &[u8], offset: u32) -> Option<&[u8]> {
    let from = bytes.get(offset as usize..)?;
    let window = &from[..from.len().min(MAX_NAME_LEN + 1)];
    std::ffi::CStr::from_bytes_until_nul(window).ok().map(std::ffi::CStr::to_bytes)
}

/// Finds each name a place: in the pool that was read if it has the text, or else after it.
#[derive(Default)]
pub(crate) struct PoolWriter {
    recorded: Option<Arc<Pool>>,
    added: Vec<u8>,
    added_at: HashMap<Vec<u8>, u32>,
    /// Offsets that were written as bare numbers, which must go on naming nothing; each with its record.
    unresolved: Vec<(u32, usize)>,
    /// The index of the record being written, for errors.
    pub(crate) record: usize,
}

impl PoolWriter {
    pub(crate) fn extending(recorded: &Arc<Pool>) -> Self {
        Self { recorded: Some(recorded.clone()), ..Self::default() }
    }

    fn recorded_len(&self) -> usize {
        self.recorded.as_ref().map_or(0, |pool| pool.bytes.len())
    }

    /// The strings that follow the recorded ones.
    pub(crate) fn added(&self) -> &[u8] {
        &self.added
    }

    /// The offset to write for the text at `offset` of `pool`. It is never one of `reserved`.
    #[inline]
    pub(crate) fn place(&mut self, pool: &Arc<Pool>, offset: u32, reserved: &[u32]) -> Result<u32> {
        let is_recorded =
            self.recorded.as_ref().is_some_and(|recorded| recorded.has_at(pool, offset));
        if is_recorded && !reserved.contains(&offset) {
            return Ok(offset);
        }
        self.place_text(pool.string_at(offset), reserved)
    }

    fn place_text(&mut self, text: &[u8], reserved: &[u32]) -> Result<u32> {
        if text.contains(&0) || text.len() > MAX_NAME_LEN {
            let name = quoted(text);
            return Err(error!(Unencodable, "{name} has a NUL or more than {MAX_NAME_LEN} bytes"));
        }
        let known = [
            self.recorded.as_ref().and_then(|pool| pool.find(text)),
            self.added_at.get(text).copied(),
        ];
        if let Some(offset) = known.into_iter().flatten().find(|at| !reserved.contains(at)) {
            return Ok(offset);
        }
        loop {
            let offset = i32::try_from(self.recorded_len() + self.added.len())
                .map_err(|_| error!(Unencodable, "the names take more than 2 GiB"))?
                .unsigned_abs();
            self.added.extend_from_slice(text);
            self.added.push(0);
            if !reserved.contains(&offset) {
                self.added_at.insert(text.to_vec(), offset);
                return Ok(offset);
            }
        }
    }

    pub(crate) fn note_unresolved(&mut self, offset: u32) {
        self.unresolved.push((offset, self.record));
    }

    /// An offset that was written as a bare number, and that the finished pool would resolve,
    /// with the record that holds it.
    pub(crate) fn captured(&self) -> Option<(u32, usize)> {
        let recorded_len = self.recorded_len() as u32;
        self.unresolved.iter().copied().find(|&(offset, _)| {
            match offset.checked_sub(recorded_len) {
                Some(inside_added) => text_at(&self.added, inside_added).is_some(),
                None => self.recorded.as_ref().is_some_and(|pool| pool.resolves(offset)),
            }
        })
    }
}
