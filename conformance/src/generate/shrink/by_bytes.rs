//! Shrinks a file that does not decode, by the byte map of the part before the failure.

use std::ops::Range;

use worldcodec::{Detail, Role, Span, explain};

use super::Keeper;

/// How many of the counts ahead of a record are tried as the one that counts it.
const MOST_COUNTS: usize = 6;
/// Blind cuts stop at runs of this fraction of the file.
const FINEST_CUT: usize = 64;

pub(super) fn shrink(keeper: &mut dyn Keeper) {
    // The failure is often in the last chunk or record, which may show it alone.
    let starts: Vec<_> =
        map(keeper).iter().rev().take(MOST_COUNTS).map(|span| span.offset).collect();
    let input = keeper.best().to_vec();
    starts.into_iter().any(|start| keeper.offer(input[start..].to_vec()));
    cut_runs(keeper, 2);
    for depth in 1..=2 {
        cut_records(keeper, depth);
    }
    cut_runs(keeper, FINEST_CUT);
    for span in map(keeper).iter().filter(|span| span.role != Role::Selector) {
        let mut bytes = keeper.best().to_vec();
        bytes[span.offset..][..span.length].fill(0);
        if !keeper.offer(bytes) && keeper.is_spent() {
            return;
        }
    }
}

fn map(keeper: &dyn Keeper) -> Vec<Span> {
    let mut spans = Vec::new();
    let _ = explain(keeper.best(), &keeper.read_options(), Detail::Folded, |span| spans.push(span));
    spans
}

/// The first `depth` dotted parts of a path, such as `sections[2]`.
fn owner(path: &str, depth: usize) -> &str {
    path.match_indices('.').nth(depth - 1).map_or(path, |(end, _)| &path[..end])
}

/// Cuts out whole chunks, fragments, sections or records, last first so that the map stays true.
fn cut_records(keeper: &mut dyn Keeper, depth: usize) {
    let spans = map(keeper);
    for record in spans.chunk_by(|a, b| owner(&a.path, depth) == owner(&b.path, depth)).rev() {
        if keeper.is_spent() {
            return;
        }
        let (first, last) = (&record[0], &record[record.len() - 1]);
        let cut = without(keeper, first.offset..last.offset + last.length);
        let list = owner(&first.path, depth).rsplit_once('[').map(|(list, _)| format!("{list}["));
        let counts = spans.iter().rev().filter(|span| {
            (span.role, span.length) == (Role::Count, 4)
                && span.offset < first.offset
                && list.as_ref().is_some_and(|list| !span.path.starts_with(list))
        });
        let recounted = counts.take(MOST_COUNTS).filter_map(|count| {
            let mut bytes = cut.clone();
            let field = bytes.get_mut(count.offset..)?.first_chunk_mut()?;
            *field = u32::from_le_bytes(*field).checked_sub(1)?.to_le_bytes();
            Some(bytes)
        });
        recounted.chain([cut.clone()]).any(|bytes| keeper.offer(bytes));
    }
}

/// Cuts blindly, which also reaches what follows the failure.
fn cut_runs(keeper: &mut dyn Keeper, finest: usize) {
    let mut run = keeper.best().len() / 2;
    while run > 0 && run >= keeper.best().len() / finest && !keeper.is_spent() {
        let mut end = keeper.best().len();
        while end >= run {
            keeper.offer(without(keeper, end - run..end));
            end -= run;
        }
        run /= 2;
    }
}

fn without(keeper: &dyn Keeper, range: Range<usize>) -> Vec<u8> {
    let bytes = keeper.best();
    [&bytes[..range.start], &bytes[range.end..]].concat()
}
