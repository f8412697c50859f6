//! Patch deltas, held against a model that goes byte by byte.

use md5::{Digest, Md5};
use worldcodec::storage::Delta;

use super::MAX_MEMBER;

const OLD: &[u8] = b"sand and sea";

/// Any bytes as a PTCH file, with its MD5s put right: it makes what the model makes, or both fail.
pub fn mpq_delta(data: &[u8]) {
    if Delta::parse(data, MAX_MEMBER / 16).is_err() {
        return;
    }
    let expected = model(data);
    let mut data = data.to_vec();
    data[24..40].copy_from_slice(&Md5::digest(OLD));
    data[40..56].copy_from_slice(&Md5::digest(expected.as_deref().unwrap_or_default()));
    let delta = Delta::parse(&data, MAX_MEMBER).expect("only the MD5s have changed");
    assert_eq!(delta.apply(OLD).ok(), expected);
}

fn number(bytes: &[u8], at: usize, len: usize) -> Option<usize> {
    let bytes = bytes.get(at..at + len)?.iter().rev();
    bytes.fold(0, |number: u64, &byte| number << 8 | u64::from(byte)).try_into().ok()
}

fn model(delta: &[u8]) -> Option<Vec<u8>> {
    let (plain_len, size) = (number(delta, 4, 4)? - 68, number(delta, 12, 4)?);
    let mut diff = delta[68..56 + number(delta, 60, 4)?].to_vec();
    if &delta[64..68] == b"COPY" {
        return (diff.len() == size).then_some(diff);
    }
    if diff.len() < plain_len {
        let mut coded = std::mem::take(&mut diff).into_iter().skip(4);
        while let Some(code) = coded.next() {
            diff.extend(
                (0..=code % 128).filter_map(|_| if code < 128 { Some(0) } else { coded.next() }),
            );
        }
        diff.resize(plain_len, 0);
    }
    if !diff.starts_with(b"BSDIFF40") || number(&diff, 24, 8)? != size {
        return None;
    }
    let (steps, rest) = diff[32..].split_at_checked(number(&diff, 8, 8)?)?;
    let (addends, insertions) = rest.split_at_checked(number(&diff, 16, 8)?)?;
    let (mut steps, mut addends, mut insertions) =
        (steps.chunks(12), addends.iter(), insertions.iter());
    let (mut new, mut cursor) = (Vec::new(), 0_i64);
    while new.len() < size {
        let step = steps.next()?;
        for _ in 0..number(step, 0, 4)? {
            let old = usize::try_from(cursor).ok().and_then(|at| OLD.get(at));
            new.push(addends.next()?.wrapping_add(*old.unwrap_or(&0)));
            cursor += 1;
        }
        for _ in 0..number(step, 4, 4)? {
            new.push(*insertions.next()?);
        }
        let seek = number(step, 8, 4)? as i64;
        cursor += if seek < 1 << 31 { seek } else { (1 << 31) - seek };
    }
    (new.len() == size).then_some(new)
}
