//! Looking a key up among millions: by a scan if few are wanted, and else in a sorted copy.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// About as many scans as cost one sort.
const MAX_SCANS: u32 = 16;

/// Where a key comes twice among the pairs, the first counts.
#[derive(Default)]
pub(super) struct Table<K> {
    scans: AtomicU32,
    sorted: OnceLock<Vec<(K, u32)>>,
}

impl<K: Copy + Ord> Table<K> {
    pub(super) fn find(&self, key: K, mut pairs: impl Iterator<Item = (K, u32)>) -> Option<u32> {
        if self.sorted.get().is_none() && self.scans.fetch_add(1, Ordering::Relaxed) < MAX_SCANS {
            return pairs.find(|&(own, _)| own == key).map(|(_, value)| value);
        }
        let sorted = self.sorted(pairs);
        sorted.binary_search_by_key(&key, |&(own, _)| own).ok().map(|found| sorted[found].1)
    }

    pub(super) fn sorted(&self, pairs: impl Iterator<Item = (K, u32)>) -> &[(K, u32)] {
        self.sorted.get_or_init(|| {
            let mut pairs = Vec::from_iter(pairs);
            pairs.sort_by_key(|&(key, _)| key);
            pairs.dedup_by_key(|&mut (key, _)| key);
            pairs.shrink_to_fit();
            pairs
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pairs_are_sorted_only_after_16_scans_and_give_the_same_answers() {
        let (table, pairs) = (Table::default(), [(5, 0), (3, 1), (5, 2)]);
        for search in 1..=20 {
            assert_eq!(table.find(5, pairs.into_iter()), Some(0));
            assert_eq!(table.sorted.get().is_some(), search > 16);
        }
    }
}
