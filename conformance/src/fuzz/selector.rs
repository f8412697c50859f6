//! The first bytes of an input to one of the three formats' targets.
//!
//! | Byte | Picks |
//! |---|---|
//! | 0 | The law, by its share |
//! | 1 | The expansion, or that it is left to be inferred or to chance |
//! | 2 to 5 | What the law leaves open, such as the edits |
//!
//! So a change to the rest, as in minimising, leaves them as they are.

use worldcodec::wdl::Expansion;

pub(super) const LEN: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Selector {
    pub(super) law: u8,
    pub(super) expansion: Option<Expansion>,
    pub(super) choice: u32,
}

impl Selector {
    pub(super) fn split(data: &[u8]) -> Option<(Self, &[u8])> {
        let (&[law, expansion, choice @ ..], rest) = data.split_first_chunk::<LEN>()?;
        let expansion = Expansion::ALL.get(usize::from(expansion % 16)).copied();
        Some((Self { law, expansion, choice: u32::from_le_bytes(choice) }, rest))
    }
}

/// A file as an input to its byte target, for a law that is as good as any.
pub fn with_selector(file: &[u8], expansion: Option<Expansion>) -> Vec<u8> {
    let choice = crc32fast::hash(file).to_le_bytes();
    [&[choice[3], expansion.map_or(15, |it| it as u8)], &choice[..], file].concat()
}
