//! Blizzard's variant of bsdiff 4: nothing in it is compressed, and its steps have 32-bit fields.

use winnow::Parser;
use winnow::combinator::{preceded, seq};

use crate::core::binary::{le_u32, le_u64};
use crate::core::error::{Error, Result, error};
use crate::core::input::{Input, open, rest, take};

const BACKWARDS: u32 = 1 << 31;

/// Each part is consumed from its front.
struct Diff<'a> {
    new_size: usize,
    steps: Input<'a>,
    addends: &'a [u8],
    insertions: &'a [u8],
}

struct Step {
    add: usize,
    insert: usize,
    seek: i64,
}

fn size(input: &mut Input<'_>) -> Result<usize> {
    le_u64.verify_map(|size| usize::try_from(size).ok()).parse_next(input)
}

fn diff<'a>(input: &mut Input<'a>) -> Result<Diff<'a>> {
    let (steps, addends) = preceded(b"BSDIFF40", (size, size)).parse_next(input)?;
    seq!(Diff {
        new_size: size,
        steps: take(steps).map(open),
        addends: take(addends),
        insertions: rest
    })
    .parse_next(input)
}

fn step(input: &mut Input<'_>) -> Result<Step> {
    let (add, insert, seek) = (le_u32, le_u32, le_u32).parse_next(input)?;
    // Sign and magnitude, not two's complement.
    let distance = i64::from(seek & !BACKWARDS);
    let seek = if seek & BACKWARDS == 0 { distance } else { -distance };
    Ok(Step { add: add as usize, insert: insert as usize, seek })
}

pub(super) fn apply(bytes: &[u8], old: &[u8], new_size: usize) -> Result<Vec<u8>> {
    // It makes no more bytes than it has, whatever it claims.
    let capacity = new_size.min(bytes.len());
    let mut diff = diff(&mut open(bytes))
        .map_err(|_| damaged("is no BSDIFF40, or its parts reach past its end"))?;
    if diff.new_size != new_size {
        return Err(damaged("is for a new file of another size"));
    }
    let (mut new, mut cursor) = (Vec::with_capacity(capacity), 0_i64);
    while new.len() < new_size {
        let Step { add, insert, seek } =
            step(&mut diff.steps).map_err(|_| damaged("runs out of steps"))?;
        if add.saturating_add(insert) > new_size - new.len() {
            return Err(damaged("has a step past the end of the new file"));
        }
        let addends =
            diff.addends.split_off(..add).ok_or_else(|| damaged("runs out of addends"))?;
        let insertions =
            diff.insertions.split_off(..insert).ok_or_else(|| damaged("runs out of insertions"))?;
        let start = new.len();
        new.extend(addends);
        add_old(&mut new[start..], old, cursor);
        new.extend(insertions);
        cursor = cursor.saturating_add(add as i64 + seek);
    }
    Ok(new)
}

/// What lies outside the old file counts as zeros.
fn add_old(sums: &mut [u8], old: &[u8], cursor: i64) {
    let distance = usize::try_from(cursor.unsigned_abs()).unwrap_or(usize::MAX);
    let (before_start, skipped) = if cursor < 0 { (distance, 0) } else { (0, distance) };
    for (sum, byte) in sums.iter_mut().skip(before_start).zip(old.iter().skip(skipped)) {
        *sum = sum.wrapping_add(*byte);
    }
}

fn damaged(what: &str) -> Error {
    error!(Malformed, "the delta's diff {what}")
}
