//! A second, naive reading of the containers. It shares no code with the codec, so the two can
//! check each other, and it can write what the codec never would.

pub(crate) mod wdl;
pub(crate) mod wld;

pub(crate) fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}
