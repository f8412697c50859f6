//! The list of fragments, with the tables that find one by id, by name, or by what it refers to.
//!
//! A table is built once enough searches have been made to pay for it. The list can be changed only
//! through this type, which keeps each table up to date or drops it.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use super::index::{Index, IsOpaque, Key, ModelName, Named, Referred};
use super::{Fragment, FragmentId};
use crate::Name;
use crate::wld::numbering::Numbering;

/// Numbering the ids costs about as much as this many searches for one.
const SEARCHES_PER_NUMBERING: u8 = 4;

#[derive(Default)]
pub(super) struct Fragments {
    list: Vec<Fragment>,
    /// How far the last fragment that was searched for had moved. Most others have moved as far.
    drift: AtomicUsize,
    /// `None` if an id repeats.
    numbers: Table<Option<Numbering>>,
    bearers: Table<Index<Named>>,
    models: Table<Index<ModelName>>,
    referrers: Table<Index<Referred>>,
    opaque: Table<Index<IsOpaque>>,
    /// The fragment that was last handed out to be changed, with the id that it had. It is in
    /// no index, and each search looks at it as it is now.
    lent: Option<(usize, FragmentId)>,
}

struct Table<T> {
    built: OnceLock<T>,
    searches: AtomicU8,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { built: OnceLock::new(), searches: AtomicU8::new(0) }
    }
}

impl<T> Table<T> {
    /// `None` while the caller should search without it.
    fn get(&self, worth_searches: u8, build: impl FnOnce() -> T) -> Option<&T> {
        self.built.get().or_else(|| {
            let is_due = self.searches.fetch_add(1, Relaxed) >= worth_searches;
            is_due.then(|| self.built.get_or_init(build))
        })
    }
}

/// Runs `$change` on each index that has been built.
macro_rules! for_indices {
    ($fragments:ident, $index:ident => $change:expr) => {
        $fragments.bearers.built.get_mut().into_iter().for_each(|$index| $change);
        $fragments.models.built.get_mut().into_iter().for_each(|$index| $change);
        $fragments.referrers.built.get_mut().into_iter().for_each(|$index| $change);
        $fragments.opaque.built.get_mut().into_iter().for_each(|$index| $change);
    };
}

impl Fragments {
    pub(super) fn position(&self, id: FragmentId) -> Option<usize> {
        let has_id = |&position: &usize| self.list.get(position).is_some_and(|it| it.id == id);
        let as_read = (id.0 as usize).wrapping_sub(1);
        let guesses = [as_read.wrapping_add(self.drift.load(Relaxed)), as_read];
        guesses.into_iter().find(has_id).or_else(|| {
            let number = || Numbering::of(self.list.iter().map(|it| it.id.0)).ok();
            let position = match self.numbers.get(SEARCHES_PER_NUMBERING, number) {
                Some(Some(numbers)) if !self.lent_has_another_id() => {
                    numbers.number(id.0)? as usize - 1
                }
                _ => (0..self.list.len()).find(has_id)?,
            };
            self.drift.store(position.wrapping_sub(as_read), Relaxed);
            Some(position)
        })
    }

    /// The position of the first fragment that has this name and one of these types. No types means any.
    pub(super) fn first_named(&self, name: &Name, type_ids: &[u32]) -> Option<usize> {
        Named::among(name, type_ids).filter_map(|key| self.search(&self.bearers, key).next()).min()
    }

    /// The positions of the models that have this name in any letter case, ascending.
    pub(super) fn models_named(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        self.search(&self.models, ModelName::new(text))
    }

    pub(super) fn is_only_bearer_of(&self, name: &Name) -> bool {
        self.search(&self.bearers, Named { name: name.clone(), type_id: None }).take(2).count() == 1
    }

    /// The positions of the fragments that have a reference to `target`, ascending.
    pub(super) fn referring_to(&self, target: Referred) -> impl Iterator<Item = usize> {
        self.search(&self.referrers, target)
    }

    pub(super) fn opaque(&self) -> impl Iterator<Item = &Fragment> {
        self.search(&self.opaque, IsOpaque).map(|position| &self.list[position])
    }

    /// The positions of the fragments that have `key`, ascending.
    fn search<'a, K: Key>(
        &'a self,
        table: &'a Table<Index<K>>,
        key: K,
    ) -> impl Iterator<Item = usize> {
        let lent = self.lent.map(|(position, _)| position);
        let others = self.list.iter().enumerate().filter(|&(position, _)| Some(position) != lent);
        let (known, unknown) = match table.get(K::SEARCHES_PER_INDEX, || Index::of(others)) {
            Some(index) => {
                let unknown = lent.map_or(0..0, |lent| lent..lent + 1);
                (index.positions_around(&key, unknown.start).map(Some), unknown)
            }
            None => ([None, None], 0..self.list.len()),
        };
        let [before, after] = known.map(|half| half.into_iter().flatten());
        let found = unknown.filter(move |&position| key.is_of(&self.list[position]));
        before.chain(found).chain(after)
    }

    /// One fragment, to change.
    pub(super) fn lend(&mut self, position: usize) -> &mut Fragment {
        if self.lent.is_none_or(|(lent, _)| lent != position) {
            self.take_back();
            for_indices!(self, index => index.remove(position, &self.list[position]));
            self.lent = Some((position, self.list[position].id));
        }
        &mut self.list[position]
    }

    pub(super) fn put_in(&mut self, position: usize, fragment: Fragment) {
        self.take_back();
        if position < self.list.len() {
            for_indices!(self, index => index.shift(position, 1));
            self.numbers = Table::default();
        } else if let Some(numbers) = self.numbers.built.get_mut() {
            numbers.take_if(|numbering| !numbering.push(fragment.id.0));
        }
        for_indices!(self, index => index.add(position, &fragment));
        self.list.insert(position, fragment);
    }

    pub(super) fn take_out(&mut self, position: usize) -> Fragment {
        self.take_back();
        let fragment = self.list.remove(position);
        for_indices!(self, index => index.remove(position, &fragment));
        if position < self.list.len() {
            for_indices!(self, index => index.shift(position, -1));
        }
        self.numbers = Table::default();
        fragment
    }

    fn take_back(&mut self) {
        if self.lent_has_another_id() {
            self.numbers = Table::default();
        }
        if let Some((position, _)) = self.lent.take() {
            for_indices!(self, index => index.add(position, &self.list[position]));
        }
    }

    fn lent_has_another_id(&self) -> bool {
        self.lent.is_some_and(|(position, id)| self.list[position].id != id)
    }
}

pub(super) fn allows(type_ids: &[u32], fragment: &Fragment) -> bool {
    type_ids.is_empty() || type_ids.contains(&fragment.body.tag())
}

impl From<Vec<Fragment>> for Fragments {
    fn from(list: Vec<Fragment>) -> Self {
        Self { list, ..Self::default() }
    }
}

impl Deref for Fragments {
    type Target = Vec<Fragment>;

    fn deref(&self) -> &Vec<Fragment> {
        &self.list
    }
}

/// Anything may change, so the tables go.
impl DerefMut for Fragments {
    fn deref_mut(&mut self) -> &mut Vec<Fragment> {
        *self = std::mem::take(&mut self.list).into();
        &mut self.list
    }
}

impl Clone for Fragments {
    fn clone(&self) -> Self {
        self.list.clone().into()
    }
}

impl fmt::Debug for Fragments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wld::Sphere;

    fn fragment(id: u32) -> Fragment {
        Fragment { id: FragmentId(id), body: Sphere::default().into(), padding: Default::default() }
    }

    /// Its ids are in no order, and have been numbered.
    fn numbered() -> Fragments {
        let fragments = Fragments::from(Vec::from([30, 10, 20].map(fragment)));
        for search in 0..=SEARCHES_PER_NUMBERING {
            assert!(fragments.numbers.built.get().is_none(), "after {search} searches");
            assert_eq!(fragments.position(FragmentId(99)), None);
        }
        fragments
    }

    fn number(fragments: &Fragments, id: u32) -> Option<u32> {
        fragments.numbers.built.get()?.as_ref()?.number(id)
    }

    #[test]
    fn the_numbering_outlives_an_addition_at_the_end_and_a_change_that_keeps_the_id() {
        let mut fragments = numbered();
        fragments.lend(1);
        fragments.put_in(3, fragment(40));
        assert_eq!([10, 40].map(|id| number(&fragments, id)), [Some(2), Some(4)]);
    }

    #[test]
    fn the_numbering_goes_when_a_fragment_moves_or_an_id_repeats() {
        for (position, id) in [(1, 40), (3, 10)] {
            let mut fragments = numbered();
            fragments.put_in(position, fragment(id));
            assert_eq!(number(&fragments, 30), None);
        }
    }

    #[test]
    fn a_search_after_an_insertion_tells_the_next_one_where_to_look() {
        let fragments = Fragments::from(Vec::from([9, 8, 1, 2, 3].map(fragment)));
        let positions = [1, 2, 3].map(|id| fragments.position(FragmentId(id)));
        assert_eq!(positions, [2, 3, 4].map(Some));
        assert_eq!(fragments.numbers.searches.load(Relaxed), 1);
    }
}
