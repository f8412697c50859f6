//! The checksums and keys of CASC.

use md5::{Digest as _, Md5};

/// An MD5. That of a file's bytes is its content key, and that of a stored form its encoding key.
pub type Digest = [u8; 16];

pub fn md5(bytes: &[u8]) -> Digest {
    Md5::digest(bytes).into()
}

/// Bob Jenkins's lookup3, with two seeds and two results.
pub fn jenkins(bytes: &[u8], (p, q): (u32, u32)) -> (u32, u32) {
    let start = 0xDEAD_BEEF_u32.wrapping_add(bytes.len() as u32).wrapping_add(p);
    let mut state = [start, start, start.wrapping_add(q)];
    let mut groups = bytes.chunks(12).peekable();
    while let Some(group) = groups.next() {
        let mut padded = [0; 12];
        padded[..group.len()].copy_from_slice(group);
        for (word, bytes) in state.iter_mut().zip(padded.as_chunks().0) {
            *word = word.wrapping_add(u32::from_le_bytes(*bytes));
        }
        state = if groups.peek().is_some() { mix(state) } else { finish(state) };
    }
    (state[2], state[1])
}

fn mix([mut a, mut b, mut c]: [u32; 3]) -> [u32; 3] {
    for turn in [4, 6, 8, 16, 19, 4] {
        (a, b, c) = (b, c.wrapping_add(b), a.wrapping_sub(c) ^ c.rotate_left(turn));
    }
    [a, b, c]
}

fn finish([mut a, mut b, mut c]: [u32; 3]) -> [u32; 3] {
    for turn in [14, 11, 25, 16, 4, 14, 24] {
        (a, b, c) = (b, (c ^ b).wrapping_sub(b.rotate_left(turn)), a);
    }
    // Seven steps leave the words one place on.
    [c, a, b]
}

/// What a root has in place of a path.
pub fn name_hash(path: &str) -> u64 {
    let (high, low) = jenkins(path.to_ascii_uppercase().replace('/', "\\").as_bytes(), (0, 0));
    u64::from(high) << 32 | u64::from(low)
}

/// Exactly `N` bytes, in either case.
pub fn from_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let bytes = pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8));
    bytes.collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn to_hex(digest: &Digest) -> String {
    format!("{:032x}", u128::from_be_bytes(*digest))
}
