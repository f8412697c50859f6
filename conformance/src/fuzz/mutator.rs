//! The byte targets' mutator.

use worldcodec::Format;

use crate::entropy::Entropy;
use crate::generate::mutation::framed;

/// libFuzzer's own mutator: a buffer, the length in use and the greatest, giving the new length.
type Inner = fn(&mut [u8], usize, usize) -> usize;

/// Changes the `size` bytes at the start of `data` as a file of `format`, and gives their new length.
///
/// One change in sixteen ignores the framing, so that the refusals are reached too.
pub fn mutate(
    format: Format,
    data: &mut [u8],
    sizes: [usize; 2],
    seed: u32,
    inner: Inner,
) -> usize {
    let ([size, max_size], entropy) = (sizes, &mut Entropy::Seeded(seed.into()));
    let noise = &mut |bytes: &mut Vec<u8>, may_resize: bool| {
        let len = bytes.len();
        let room = len + if may_resize { 32 } else { 0 };
        bytes.resize(room, 0);
        let new_len = inner(bytes, len, room);
        bytes.truncate(if may_resize { new_len } else { len });
    };
    let attempts = if entropy.one_in(16) { 0 } else { 3 };
    let mut changed =
        (0..attempts).filter_map(|_| framed::mutated(format, &data[..size], entropy, noise));
    match changed.find(|bytes| bytes.len() <= max_size) {
        Some(bytes) => {
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
        None => inner(data, size, max_size),
    }
}
