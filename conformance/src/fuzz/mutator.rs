//! The mutator of the three formats' targets.

use worldcodec::Format;

use super::selector;
use crate::entropy::Entropy;
use crate::generate::mutation::framed;

/// libFuzzer's own mutator: a buffer, the length in use and the greatest, giving the new length.
type Inner = fn(&mut [u8], usize, usize) -> usize;

/// Changes the `size` bytes at the start of `data`, and gives their new length. After their selector
/// they are a file of `format`, or with none a generator's choices.
///
/// Half the changes keep the selector, so a law can follow an input as it grows. The others draw it
/// anew, so that what one law has reached is tried by all.
pub fn mutate(
    format: Option<Format>,
    data: &mut [u8],
    [size, max_size]: [usize; 2],
    seed: u32,
    inner: Inner,
) -> usize {
    let entropy = &mut Entropy::Seeded(seed.into());
    if size.min(max_size) <= selector::LEN {
        return inner(data, size, max_size);
    }
    let (head, rest) = data.split_at_mut(selector::LEN);
    let sizes = [size, max_size].map(|it| it - selector::LEN);
    match entropy.below(8) {
        0 => head.fill_with(|| entropy.bits() as u8),
        1..4 => [0, 2, 3].into_iter().for_each(|at| head[at] = entropy.bits() as u8),
        _ => {}
    }
    selector::LEN
        + match format {
            Some(format) => file(format, rest, sizes, entropy, inner),
            None => inner(rest, sizes[0], sizes[1]),
        }
}

/// One change in sixteen ignores the framing, so that the refusals are reached too.
fn file(
    format: Format,
    data: &mut [u8],
    [size, max_size]: [usize; 2],
    entropy: &mut Entropy<'_, '_>,
    inner: Inner,
) -> usize {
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
        None => inner(data, size, max_size.min(size + 64)),
    }
}
