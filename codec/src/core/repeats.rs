//! Finds keys that should be unique and are not.

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) struct Repeat<K> {
    pub(crate) index: usize,
    /// Where the key first occurred.
    pub(crate) first: usize,
    pub(crate) key: K,
}

pub(crate) fn repeats<K: Copy + Eq + Hash>(
    keys: impl Iterator<Item = K>,
) -> impl Iterator<Item = Repeat<K>> {
    let mut seen = HashMap::with_capacity(keys.size_hint().0);
    keys.enumerate().filter_map(move |(index, key)| {
        let first = *seen.entry(key).or_insert(index);
        (first != index).then_some(Repeat { index, first, key })
    })
}
