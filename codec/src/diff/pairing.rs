//! Says which item of one list became which of another.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff};

use super::fingerprint;
use crate::tree::List;

/// The most items, on both sides together, whose best alignment is searched for. The search is
/// quadratic at worst; a longer stretch is first cut at the items that occur once on each side.
const MAX_SEARCHED: usize = 4096;

/// The longest stretch of differing numbers that is aligned at all.
const MAX_ALIGNED_NUMBERS: usize = MAX_SEARCHED / 2;

const UNPAIRED: u32 = u32::MAX;

/// An index into the old list and one into the new. A removal or an addition lacks one.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// A fingerprint for each old item and for each new one.
pub(super) type Likeness<'a> = [&'a [u64]; 2];

pub(super) struct Pairing {
    /// For each old item and for each new one, its index on the other side.
    partners: [Vec<u32>; 2],
    /// Whether items were paired wherever they stand, so that pairs may cross.
    is_by_key: bool,
}

impl Pairing {
    fn none(lens: [usize; 2]) -> Self {
        Self { partners: lens.map(|len| vec![UNPAIRED; len]), is_by_key: false }
    }

    fn join(&mut self, old: Range<usize>, new: Range<usize>) {
        for (was, is) in old.zip(new) {
            (self.partners[0][was], self.partners[1][is]) = (is as u32, was as u32);
        }
    }

    pub(super) fn lens(&self) -> [usize; 2] {
        [self.partners[0].len(), self.partners[1].len()]
    }

    /// What the item at `index` of the old list (side 0) or the new (side 1) is on the other.
    pub(super) fn partner(&self, side: usize, index: usize) -> Option<usize> {
        Some(self.partners[side][index]).filter(|&at| at != UNPAIRED).map(|at| at as usize)
    }

    pub(super) fn by_position([old, new]: [usize; 2]) -> Self {
        let mut pairing = Self::none([old, new]);
        pairing.join(0..old, 0..new);
        pairing
    }

    /// Pairs items that have the same key, repeats in their order.
    pub(super) fn by_key([old, new]: Likeness<'_>) -> Self {
        let mut pairing = Self { is_by_key: true, ..Self::none([old.len(), new.len()]) };
        let [old_order, new_order] = [old, new].map(|keys| sorted(keys, 0..keys.len()));
        let mut candidates = new_order.into_iter().map(|is| is as usize).peekable();
        for was in old_order.into_iter().map(|was| was as usize) {
            while candidates.next_if(|&is| new[is] < old[was]).is_some() {}
            if let Some(is) = candidates.next_if(|&is| new[is] == old[was]) {
                pairing.join(was..was + 1, is..is + 1);
            }
        }
        pairing
    }

    /// Pairs items in order by the first likeness, what lies between them by the second, and so on.
    /// With `or_by_position`, whatever is left is paired as it comes.
    pub(super) fn in_order(likenesses: &[Likeness<'_>], or_by_position: bool) -> Self {
        let lens = likenesses[0].map(<[u64]>::len);
        let mut pairing = Self::none(lens);
        pairing.align(likenesses, or_by_position, 0..lens[0], 0..lens[1]);
        pairing
    }

    /// As [`in_order`](Self::in_order), for items so small that their fingerprints would dwarf them.
    pub(super) fn of_numbers(old: &List<'_>, new: &List<'_>) -> Self {
        let mut pairing = Self::none([old.len(), new.len()]);
        let (was, is) = pairing.trim(0..old.len(), 0..new.len(), |a, b| old.item(a) == new.item(b));
        if was.len().max(is.len()) > MAX_ALIGNED_NUMBERS {
            pairing.join(was, is);
            return pairing;
        }
        let prints = |list: &List<'_>, range: &Range<usize>| -> Vec<_> {
            range.clone().map(|index| fingerprint::content(&list.item(index))).collect()
        };
        let middle = Self::in_order(&[[&prints(old, &was), &prints(new, &is)]], true);
        for (a, b) in middle.pairs().filter_map(|(a, b)| Some((was.start + a?, is.start + b?))) {
            pairing.join(a..a + 1, b..b + 1);
        }
        pairing
    }

    /// Pairs what two stretches start and end with alike, and gives what is left of them.
    fn trim(
        &mut self,
        old: Range<usize>,
        new: Range<usize>,
        is_alike: impl Fn(usize, usize) -> bool,
    ) -> (Range<usize>, Range<usize>) {
        let head = old.clone().zip(new.clone()).take_while(|&(a, b)| is_alike(a, b)).count();
        let (was, is) = (old.start + head..old.end, new.start + head..new.end);
        let tail =
            was.clone().rev().zip(is.clone().rev()).take_while(|&(a, b)| is_alike(a, b)).count();
        self.join(old.start..was.start, new.start..is.start);
        self.join(was.end - tail..was.end, is.end - tail..is.end);
        (was.start..was.end - tail, is.start..is.end - tail)
    }

    fn align(
        &mut self,
        likenesses: &[Likeness<'_>],
        or_by_position: bool,
        old: Range<usize>,
        new: Range<usize>,
    ) {
        let Some((&[ours, theirs], looser)) = likenesses.split_first() else {
            return if or_by_position {
                self.join(old, new)
            };
        };
        let (old, new) = self.trim(old, new, |a, b| ours[a] == theirs[b]);
        if old.is_empty() || new.is_empty() {
            return;
        }
        let mut done = (old.start, new.start);
        let is_short = old.len() + new.len() <= MAX_SEARCHED;
        let runs = match is_short {
            true => equal_runs([ours, theirs], old.clone(), new.clone()),
            false => anchors([ours, theirs], old.clone(), new.clone()),
        };
        for (was, is) in runs.into_iter().chain([(old.end..old.end, new.end..new.end)]) {
            let (before, after) = (done.0..was.start, done.1..is.start);
            let is_searchable = !is_short && before.len() + after.len() <= MAX_SEARCHED;
            let (before, after) = self.trim(before, after, |a, b| ours[a] == theirs[b]);
            self.align(
                if is_searchable { likenesses } else { looser },
                or_by_position,
                before,
                after,
            );
            done = (was.end, is.end);
            self.join(was, is);
        }
    }

    /// Every item of both lists once. Pairs by key come in the old order, and additions after them.
    pub(super) fn pairs(&self) -> impl Iterator<Item = Pair> {
        let ([old_len, new_len], mut next) = (self.lens(), (0, 0));
        std::iter::from_fn(move || {
            while next.1 < new_len
                && self.partner(1, next.1).is_some()
                && (self.is_by_key || next.0 == old_len)
            {
                next.1 += 1;
            }
            let (was, is) = next;
            let partner = (was < old_len).then(|| self.partner(0, was));
            Some(match partner {
                Some(partner) if self.is_by_key || partner.is_none_or(|partner| partner == is) => {
                    next = (was + 1, is + usize::from(!self.is_by_key && partner.is_some()));
                    (Some(was), partner)
                }
                _ if is < new_len => {
                    next.1 += 1;
                    (None, Some(is))
                }
                _ => return None,
            })
        })
    }

    /// If paired items have changed their order: from the first that has, their indices in the new
    /// list, in the old order and in the new.
    pub(super) fn reordering(&self) -> Option<[impl Iterator<Item = usize>; 2]> {
        let order = |side: usize| {
            let paired = (0..self.partners[side].len())
                .filter_map(move |at| Some((at, self.partner(side, at)?)));
            paired.map(move |(own, other)| if side == 0 { other } else { own })
        };
        let first = order(0).zip(order(1)).position(|(was, is)| was != is)?;
        Some([order(0).skip(first), order(1).skip(first)])
    }
}

type Run = (Range<usize>, Range<usize>);

fn sorted(prints: &[u64], range: Range<usize>) -> Vec<u32> {
    let mut order: Vec<u32> = range.map(|index| index as u32).collect();
    order.sort_unstable_by_key(|&index| (prints[index as usize], index));
    order
}

fn equal_runs([ours, theirs]: Likeness<'_>, old: Range<usize>, new: Range<usize>) -> Vec<Run> {
    let ops = capture_diff(Algorithm::Patience, ours, old, theirs, new).into_iter();
    let equal = ops.map(|op| op.as_tag_tuple()).filter(|(tag, ..)| *tag == DiffTag::Equal);
    equal.map(|(_, was, is)| (was, is)).collect()
}

/// The longest chain, in order on both sides, of the items that occur once on each.
fn anchors([ours, theirs]: Likeness<'_>, old: Range<usize>, new: Range<usize>) -> Vec<Run> {
    let unique = |prints: &[u64], range| -> Vec<u32> {
        let order = sorted(prints, range);
        let groups = order.chunk_by(|&a, &b| prints[a as usize] == prints[b as usize]);
        groups.filter(|group| group.len() == 1).map(|group| group[0]).collect()
    };
    let candidates = unique(theirs, new);
    let partner = |was: u32| {
        let found = candidates.binary_search_by_key(&ours[was as usize], |&is| theirs[is as usize]);
        Some((was, candidates[found.ok()?]))
    };
    let mut pairs: Vec<_> = unique(ours, old).into_iter().filter_map(partner).collect();
    pairs.sort_unstable();
    // For each length, the pair that ends a chain of it soonest; and for each pair, the one before.
    let (mut ends, mut before) = (Vec::<u32>::new(), Vec::with_capacity(pairs.len()));
    for (index, &(_, is)) in (0..).zip(&pairs) {
        let len = ends.partition_point(|&end| pairs[end as usize].1 < is);
        before.push(len.checked_sub(1).map_or(UNPAIRED, |shorter| ends[shorter]));
        if len == ends.len() { ends.push(index) } else { ends[len] = index }
    }
    let previous = |&at: &u32| Some(before[at as usize]).filter(|&at| at != UNPAIRED);
    let mut runs: Vec<Run> = Vec::new();
    for at in std::iter::successors(ends.last().copied(), previous) {
        let (was, is) = (pairs[at as usize].0 as usize, pairs[at as usize].1 as usize);
        match runs.last_mut() {
            Some((a, b)) if (a.start, b.start) == (was + 1, is + 1) => {
                (a.start, b.start) = (was, is)
            }
            _ => runs.push((was..was + 1, is..is + 1)),
        }
    }
    runs.reverse();
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpaired(old: &[u64], new: &[u64]) -> Vec<Pair> {
        let pairing = Pairing::in_order(&[[old, new]], false);
        assert!(pairing.pairs().filter_map(|(a, b)| a.zip(b)).all(|(a, b)| old[a] == new[b]));
        assert!(pairing.pairs().filter_map(|pair| pair.0).eq(0..old.len()));
        assert!(pairing.pairs().filter_map(|pair| pair.1).eq(0..new.len()));
        pairing.pairs().filter(|(a, b)| a.is_none() || b.is_none()).collect()
    }

    #[test]
    fn a_long_list_is_cut_at_its_unique_items() {
        // Every other item is the same, as the nameless instances of a WLD are.
        let old: Vec<u64> = (0..20_000).map(|index| index % 2 * index).collect();
        let mut new = old.clone();
        new.insert(19_000, 7_000_000);
        let moved = new.remove(101);
        new.insert(9000, moved);
        new.remove(4);
        let expected =
            [(Some(4), None), (Some(101), None), (None, Some(8999)), (None, Some(18_999))];
        assert_eq!(unpaired(&old, &new), expected);
    }

    #[test]
    fn a_short_list_is_paired_wherever_it_is_equal() {
        let expected = [(Some(0), None), (None, Some(0)), (Some(2), None), (None, Some(2))];
        assert_eq!(unpaired(&[1, 2, 3], &[4, 2, 5]), expected);
    }

    #[test]
    fn what_lies_between_the_cuts_of_a_long_list_is_searched_if_it_is_short() {
        // Neither end of such a stretch is alike, and no item in it is unique.
        let left = |len: usize| {
            let with = |ends: u64| {
                let stretch = [vec![ends], vec![1; len - 2], vec![ends]].concat();
                [stretch, (10..3000).collect(), vec![ends]].concat()
            };
            unpaired(&with(2), &with(3)).len()
        };
        assert_eq!([left(100), left(2048), left(2049)], [6, 6, 2 * 2049 + 2]);
    }

    #[test]
    fn anchors_that_are_neighbours_on_both_sides_make_one_run() {
        let (old, new) = ([0, 0, 1, 2, 3, 0, 4, 5], [0, 0, 0, 1, 2, 3, 4, 0, 5]);
        assert_eq!(anchors([&old, &new], 0..8, 0..9), [(2..5, 3..6), (6..7, 6..7), (7..8, 8..9)]);
    }

    #[test]
    fn keys_pair_across_each_other_and_repeats_in_their_order() {
        let pairing = Pairing::by_key([&[5, 1, 5, 2], &[3, 1, 5, 5]]);
        let pairs: Vec<_> = pairing.pairs().collect();
        let paired = [(Some(0), Some(2)), (Some(1), Some(1)), (Some(2), Some(3))];
        assert_eq!(pairs, [&paired[..], &[(Some(3), None), (None, Some(0))]].concat());
        assert_eq!(pairing.reordering().unwrap().map(Vec::from_iter), [[2, 1, 3], [1, 2, 3]]);
    }
}
