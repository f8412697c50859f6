//! How a WDL, a WDT and an ADT are cut into chunks.
//!
//! ```text
//! file  = chunk *
//! chunk = id: 4 letters, reversed | size: u32 | payload: `size` bytes
//! ```

use winnow::Parser;
use winnow::combinator::seq;

use super::spelling::HEADER_LEN;
use crate::core::binary::le_u32;
use crate::core::byte_map::{Observer, Role, Silent};
use crate::core::error::{Error, Result, error};
use crate::core::input::{
    Input, confined, field, number, offset, open, open_at, remaining, rest, span,
};
use crate::core::plain::{Plain, plain};
use crate::core::text::quoted;

/// As people write it, such as `*b"MVER"`.
pub(super) type Id = [u8; 4];

struct Header {
    id: Id,
    size: u32,
}

#[inline(always)]
fn header<O: Observer>(input: &mut Input<'_, O>) -> Result<Header> {
    seq!(Header {
        id: field("chunk_id", Role::Selector, span(le_u32.map(u32::to_be_bytes), |id| quoted(id))),
        size: number("chunk_size", Role::Count, le_u32),
    })
    .parse_next(input)
}

/// A chunk's id, and what `payload` makes of the bytes that its size frames.
#[inline(always)]
pub(super) fn chunk<'a, O: Observer, T>(
    mut payload: impl Parser<Input<'a, O>, T, Error>,
) -> impl Parser<Input<'a, O>, (Id, T), Error> {
    move |input: &mut Input<'a, O>| {
        let Header { id, size } = header(input)?;
        if size as usize > input.len() {
            let (id, left) = (quoted(&id), remaining(input));
            let error = error!(Truncated, "chunk {id} has a size of {size}, but only {left}");
            return Err(error.at(offset(input)));
        }
        Ok((id, confined(size as usize, payload.by_ref()).parse_next(input)?))
    }
}

/// The id of the chunk that `bytes` start with, whether or not it is whole.
#[inline]
pub(super) fn peek_id(bytes: &[u8]) -> Option<Id> {
    bytes.first_chunk().map(|&[a, b, c, d]| [d, c, b, a])
}

/// How many headers of zeros `bytes` start with. Noggit's maps end in thousands.
pub(super) fn zero_headers(bytes: &[u8]) -> usize {
    fn zero_blocks<const LEN: usize>(bytes: &[u8]) -> usize {
        bytes.as_chunks().0.iter().take_while(|&&block| block == [0; LEN]).count() * LEN
    }
    let roughly = zero_blocks::<{ 4 * HEADER_LEN }>(bytes);
    (roughly + zero_blocks::<HEADER_LEN>(&bytes[roughly..])) / HEADER_LEN
}

/// The id and payload of each whole chunk that `bytes` start with. It makes no error, which allocates.
#[inline]
pub(super) fn whole_chunks(bytes: &[u8]) -> impl Iterator<Item = (Id, &[u8])> {
    let mut input = open(bytes);
    std::iter::from_fn(move || {
        let Header { id, size } = (input.len() >= HEADER_LEN).then(|| header(&mut input))?.ok()?;
        Some((id, input.input.split_off(..size as usize)?))
    })
}

/// A chunk whose payload is not parsed yet, and where it lies in its file.
#[derive(Clone, Copy, Default)]
pub(super) struct RawChunk<'a> {
    pub(super) id: Id,
    pub(super) payload: &'a [u8],
    start: usize,
}

/// The chunks in `bytes`, which lie at `start`. One that is cut short is an error, and the last.
pub(super) fn chunks(bytes: &[u8], start: usize) -> impl Iterator<Item = Result<RawChunk<'_>>> {
    let mut input = open_at(bytes, start, Silent);
    std::iter::from_fn(move || {
        let start = (input.len() >= HEADER_LEN).then(|| offset(&input))?;
        let parsed = chunk(rest).parse_next(&mut input).inspect_err(|_| input.input = &[]);
        Some(parsed.map(|(id, payload)| RawChunk { id, payload, start }).map_err(|it| it.at(start)))
    })
}

impl<'a> RawChunk<'a> {
    /// What `parser` finds in the `len` bytes at `offset` of the payload.
    pub(super) fn parse_at<T>(
        &self,
        (offset, len): (usize, usize),
        mut parser: impl Parser<Input<'a>, T, Error>,
    ) -> Result<T> {
        let (size, needed) = (self.payload.len(), offset.saturating_add(len));
        let short = || self.malformed(format_args!("has a size of {size}, but needs {needed}"));
        parser.parse_next(&mut open(self.payload.get(offset..needed).ok_or_else(short)?))
    }

    /// The value at `offset` of the payload.
    pub(super) fn get<T: Plain>(&self, offset: usize) -> Result<T> {
        self.parse_at((offset, T::SIZE), plain)
    }

    /// The chunks inside this one, from `offset` of the payload on.
    pub(super) fn inner(&self, offset: usize) -> impl Iterator<Item = Result<Self>> + use<'a> {
        let offset = offset.min(self.payload.len());
        chunks(&self.payload[offset..], self.start + HEADER_LEN + offset)
    }

    #[cold]
    pub(super) fn malformed(&self, how: impl std::fmt::Display) -> Error {
        error!(Malformed, "chunk {} {how}", quoted(&self.id)).at(self.start)
    }
}
