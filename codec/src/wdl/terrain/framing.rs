//! The chunks of a WDT or an ADT, which are framed as a WDL's are.

use crate::core::error::{Error, Result, error};
use crate::core::plain::Plain;
use crate::core::plural::counted_as;
use crate::core::text::quoted;
use crate::lookalikes::not_a;
use crate::wdl::Chunk;
use crate::wdl::decode::frame;
use crate::wdl::spelling::HEADER_LEN;

/// A chunk, and where it lies in its file.
#[derive(Clone, Copy, Default)]
pub(super) struct Framed<'a> {
    pub(super) id: [u8; 4],
    pub(super) payload: &'a [u8],
    start: usize,
}

/// The chunks of a file, which has to be `what` and so start with MVER.
pub(super) fn file<'a>(
    bytes: &'a [u8],
    what: &str,
) -> Result<impl Iterator<Item = Result<Framed<'a>>> + use<'a>> {
    if !bytes.starts_with(&Chunk::Mver.header(u32::SIZE)) {
        return Err(not_a(what, bytes));
    }
    Ok(run(bytes, 0))
}

/// The chunks in `bytes`, which lie at `start`. One that is cut short is an error, and the last.
fn run(mut bytes: &[u8], mut start: usize) -> impl Iterator<Item = Result<Framed<'_>>> {
    std::iter::from_fn(move || {
        let [id, size] = <[u32; 2]>::get(bytes.get(..HEADER_LEN)?);
        let Some((id, payload)) = frame(bytes) else {
            let left = std::mem::take(&mut bytes).len() - HEADER_LEN;
            let left = counted_as(left, "byte remains", "bytes remain");
            let id = quoted(&id.to_be_bytes());
            let error = error!(Truncated, "chunk {id} has a size of {size}, but only {left}");
            return Some(Err(error.at(start)));
        };
        let (chunk, len) = (Framed { id, payload, start }, HEADER_LEN + payload.len());
        (bytes, start) = (&bytes[len..], start + len);
        Some(Ok(chunk))
    })
}

impl<'a> Framed<'a> {
    /// The value at `offset` of the payload.
    pub(super) fn get<T: Plain>(&self, offset: usize) -> Result<T> {
        let bytes = self.payload.get(offset..).and_then(|from| from.get(..T::SIZE));
        bytes.map(T::get).ok_or_else(|| {
            let (size, needed) = (self.payload.len(), offset.saturating_add(T::SIZE));
            self.malformed(format_args!("has a size of {size}, but needs {needed}"))
        })
    }

    /// The chunks inside this one, from `offset` of the payload on.
    pub(super) fn inner(
        &self,
        offset: usize,
    ) -> impl Iterator<Item = Result<Framed<'a>>> + use<'a> {
        let offset = offset.min(self.payload.len());
        run(&self.payload[offset..], self.start + HEADER_LEN + offset)
    }

    #[cold]
    pub(super) fn malformed(&self, how: impl std::fmt::Display) -> Error {
        error!(Malformed, "chunk {} {how}", quoted(&self.id)).at(self.start)
    }
}
