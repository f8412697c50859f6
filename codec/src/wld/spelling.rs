//! How a file was spelt.

use std::sync::Arc;

use worldcodec_derive::Tree;

use crate::core::pool::Pool;

pub(super) const HEADER_LEN: usize = 28;
/// The size and type ahead of each fragment's body.
pub(super) const FRAME_LEN: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Spelling {
    /// The decoded pool, up to its last NUL.
    pub(super) strings: Arc<Pool>,
    /// Whether `strings` took the place of a pool that an opaque fragment may point into.
    pub(super) pool_is_lost: bool,
    /// The rest of the pool as it stands on disk, if not the zeros that align it.
    pub(super) string_padding: Option<Vec<u8>>,
    pub(super) region_count: Option<Miscount>,
    pub(super) max_fragment_size: Option<Miscount>,
    pub(super) string_count: Option<Miscount>,
    pub(super) has_trailer: bool,
    /// Whatever follows the fragments and the trailer.
    pub(super) trailing: Vec<u8>,
    /// The size of the file that was read, to reserve for the next write.
    pub(super) size_hint: usize,
}

impl Default for Spelling {
    fn default() -> Self {
        Self {
            strings: Pool::from_block(vec![0]).0,
            pool_is_lost: false,
            string_padding: None,
            region_count: None,
            max_fragment_size: None,
            string_count: None,
            has_trailer: true,
            trailing: Vec::new(),
            size_hint: 0,
        }
    }
}

/// A header field that the file's writer got wrong. It is written again only while the right
/// value is still what it was, so that the header follows edits.
#[derive(Clone, Copy, Debug, Tree)]
#[tree(one_line)]
pub(super) struct Miscount {
    pub(super) stored: u32,
    pub(super) actual: u32,
}

impl Miscount {
    pub(super) fn of(stored: u32, actual: u32) -> Option<Self> {
        (stored != actual).then_some(Self { stored, actual })
    }

    pub(super) fn apply(recorded: Option<Self>, actual: u32) -> u32 {
        recorded.filter(|recorded| recorded.actual == actual).map_or(actual, |it| it.stored)
    }
}

/// What followed a fragment's fields, if not the zeros that align it.
#[derive(Clone, Debug, Default)]
pub(super) struct Padding(pub(super) Option<Box<OddPadding>>);

#[derive(Clone, Debug, Tree)]
#[tree(one_line)]
pub(super) struct OddPadding {
    pub(super) bytes: Vec<u8>,
    /// The fragment's size modulo 4. If an edit would change that, the padding is made anew.
    pub(super) size_mod_4: u32,
}

impl Padding {
    #[inline(always)]
    pub(super) fn of(bytes: &[u8], fields_len: usize) -> Self {
        let size_mod_4 = (fields_len + bytes.len()) as u32 % 4;
        let is_odd = size_mod_4 != 0 || !is_clean(bytes);
        Self(is_odd.then(|| Box::new(OddPadding { bytes: bytes.to_vec(), size_mod_4 })))
    }

    #[inline]
    pub(super) fn after(&self, fields_len: usize) -> &[u8] {
        match &self.0 {
            Some(odd) if (fields_len + odd.bytes.len()) as u32 % 4 == odd.size_mod_4 => &odd.bytes,
            _ => aligning_zeros(fields_len),
        }
    }
}

/// Whether padding is as the original writer meant it: at most three zeros.
#[inline]
pub(super) fn is_clean(padding: &[u8]) -> bool {
    padding.len() < 4 && padding.iter().all(|&byte| byte == 0)
}

#[inline]
pub(super) fn aligning_zeros(len: usize) -> &'static [u8] {
    &[0; 3][..len.next_multiple_of(4) - len]
}

/// The header's count of strings leaves out the leading empty one.
pub(super) fn count_strings(parts: [&[u8]; 2]) -> u32 {
    // Summing each block in bytes lets the compiler use vector instructions.
    let nuls = |block: &[u8]| u32::from(block.iter().map(|&byte| u8::from(byte == 0)).sum::<u8>());
    parts.iter().flat_map(|part| part.chunks(128)).map(nuls).sum::<u32>().saturating_sub(1)
}
