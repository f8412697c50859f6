//! Says which item of one list became which of another.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff};

/// An index into the old list and one into the new. A removal or an addition lacks one.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// A fingerprint for each old item and for each new one.
pub(super) type Likeness = (Vec<u64>, Vec<u64>);

pub(super) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Pairs items in order by the first likeness, what lies between them by the second, and so on.
pub(super) fn align(likenesses: &[Likeness]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    if let Some((old, new)) = likenesses.first() {
        align_range(likenesses, 0..old.len(), 0..new.len(), &mut pairs);
    }
    pairs
}

fn align_range(
    likenesses: &[Likeness],
    old: Range<usize>,
    new: Range<usize>,
    pairs: &mut Vec<Pair>,
) {
    let Some(((old_prints, new_prints), looser)) = likenesses.split_first() else {
        pairs.extend(old.map(|index| (Some(index), None)));
        pairs.extend(new.map(|index| (None, Some(index))));
        return;
    };
    let (mut old_done, mut new_done) = (old.start, new.start);
    if !old.is_empty() && !new.is_empty() {
        // Patience anchors on unique items, which keeps ordinary cases linear.
        for op in
            capture_diff(Algorithm::Patience, old_prints, old.clone(), new_prints, new.clone())
        {
            if let (DiffTag::Equal, was, is) = op.as_tag_tuple() {
                align_range(looser, old_done..was.start, new_done..is.start, pairs);
                (old_done, new_done) = (was.end, is.end);
                pairs.extend(was.map(Some).zip(is.map(Some)));
            }
        }
    }
    align_range(looser, old_done..old.end, new_done..new.end, pairs);
}
