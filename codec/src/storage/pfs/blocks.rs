//! A member's content, as a run of independently compressed blocks.

use std::io::Read;

use flate2::{Compression, bufread::ZlibEncoder};
use winnow::Parser;

use crate::core::binary::le_u32;
use crate::core::byte_map::Silent;
use crate::core::error::{Result, error};
use crate::core::input::{self, Input, open, open_at, take};
use crate::core::plural::counted;
use crate::storage::context::Context;
use crate::storage::decompress::Method;

pub(super) const BLOCK_SIZE: usize = 8192;

/// Whole blocks, headers included, whose plain sizes add up to `size`.
#[derive(Clone)]
pub(super) struct Blocks {
    packed: Vec<u8>,
    size: u32,
}

/// Gives the plain size and the stream.
///
/// ```text
/// block = packed size: u32 | plain size: u32 | zlib stream: `packed size` bytes
/// ```
fn block<'a>(input: &mut Input<'a>) -> Result<(u32, &'a [u8])> {
    let (packed_size, plain_size) = (le_u32, le_u32).parse_next(input)?;
    Ok((plain_size, take(packed_size as usize).parse_next(input)?))
}

impl Blocks {
    /// Collects the blocks of the entry that has this `offset` and `size`.
    pub(super) fn find(archive: &[u8], offset: usize, size: u32) -> Result<Self> {
        let start = archive.get(offset..).ok_or_else(|| {
            error!(Truncated, "an entry starts at {offset}, past the end of the archive")
                .at(archive.len())
        })?;
        let mut input = open_at(start, offset, Silent);
        let mut missing = size;
        while missing > 0 {
            let at = input::offset(&input);
            let (plain_size, _) = block(&mut input).map_err(|_| {
                error!(Truncated, "a block reaches past the end of the archive").at(at)
            })?;
            if !(1..=missing).contains(&plain_size) {
                let message =
                    format!("{} where its entry has {missing} left", counted(plain_size, "byte"));
                return Err(error!(Malformed, "a block claims {message}").at(at));
            }
            missing -= plain_size;
        }
        Ok(Self { packed: start[..start.len() - input.len()].to_vec(), size })
    }

    pub(super) fn pack(content: &[u8]) -> Result<Self> {
        let size = u32::try_from(content.len())
            .map_err(|_| error!(Unencodable, "a member must be smaller than 4 GiB"))?;
        let mut packed = Vec::new();
        for plain in content.chunks(BLOCK_SIZE) {
            let mut stream = Vec::new();
            ZlibEncoder::new(plain, Compression::default()).read_to_end(&mut stream)?;
            packed.extend((stream.len() as u32).to_le_bytes());
            packed.extend((plain.len() as u32).to_le_bytes());
            packed.extend(stream);
        }
        Ok(Self { packed, size })
    }

    pub(super) fn packed(&self) -> &[u8] {
        &self.packed
    }

    pub(super) fn size(&self) -> u32 {
        self.size
    }

    fn each(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let mut input = open(&self.packed);
        std::iter::from_fn(move || (!input.is_empty()).then(|| block(&mut input).ok())?)
    }

    pub(super) fn has_large_block(&self) -> bool {
        self.each().any(|(size, _)| size as usize > BLOCK_SIZE)
    }

    pub(super) fn holds(&self, content: &[u8]) -> bool {
        self.size as usize == content.len() && self.unpack().is_ok_and(|held| held == content)
    }

    pub(super) fn unpack(&self) -> Result<Vec<u8>> {
        self.unpack_prefix(usize::MAX)
    }

    pub(super) fn unpack_prefix(&self, len: usize) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        for (number, (plain_size, stream)) in self.each().enumerate() {
            let unpacked = match (len - content.len()) as u64 {
                0 => break,
                wanted if wanted < plain_size.into() => {
                    Method::Zlib.unpack_prefix(stream, wanted, &mut content)
                }
                _ => Method::Zlib.unpack(stream, plain_size.into(), &mut content),
            };
            unpacked.in_part(format_args!("block {number}"))?;
        }
        Ok(content)
    }
}
