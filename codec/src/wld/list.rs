//! The list of fragments, with the tables that find one by id or by name.
//!
//! A table is built once enough searches have been made to pay for it. The list can be changed only
//! through this type, so no table is ever stale.

use std::collections::HashMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{Fragment, FragmentId};
use crate::Name;
use crate::core::output::Numbering;

/// How far from where it was read a fragment is looked for, before a table is.
const NEARBY: usize = 4;
/// Building a table costs about as much as this many searches without one.
const SEARCHES_PER_TABLE: u8 = 8;

#[derive(Default)]
pub(super) struct Fragments {
    list: Vec<Fragment>,
    tables: Tables,
    /// The one fragment that may have changed since `tables` were built.
    lent: Option<Lent>,
    /// Stand in for `tables` if it has.
    spare_tables: Tables,
}

#[derive(Default)]
struct Tables {
    /// `None` if an id repeats.
    numbers: Table<Option<Numbering>>,
    names: Table<Names>,
}

#[derive(Default)]
struct Table<T> {
    built: OnceLock<T>,
    searches: AtomicU8,
}

impl<T> Table<T> {
    /// `None` while the caller should search without it.
    fn get(&self, build: impl FnOnce() -> T) -> Option<&T> {
        self.built.get().or_else(|| {
            let is_due = self.searches.fetch_add(1, Relaxed) >= SEARCHES_PER_TABLE;
            is_due.then(|| self.built.get_or_init(build))
        })
    }
}

/// The bearers of each name: those of one type, and under `None` all of them.
#[derive(Default)]
struct Names(HashMap<(Name, Option<u32>), Bearers>);

struct Bearers {
    first: usize,
    count: usize,
}

impl Names {
    fn of(list: &[Fragment]) -> Self {
        let mut names = Self(HashMap::with_capacity(2 * list.len()));
        list.iter().enumerate().for_each(|(index, fragment)| names.add(index, fragment));
        names
    }

    fn add(&mut self, index: usize, fragment: &Fragment) {
        let Some(name) = fragment.name().filter(|name| name.as_bytes().is_some()) else { return };
        for type_id in [None, Some(fragment.body.tag())] {
            let none_yet = Bearers { first: index, count: 0 };
            self.0.entry((name.clone(), type_id)).or_insert(none_yet).count += 1;
        }
    }
}

/// All that the tables know of a fragment.
struct Lent {
    index: usize,
    id: FragmentId,
    type_id: u32,
    name: Option<Name>,
}

impl Fragments {
    pub(super) fn position(&self, id: FragmentId) -> Option<usize> {
        let has_id = |&index: &usize| self.list.get(index).is_some_and(|it| it.id == id);
        let as_read = (id.0 as usize).checked_sub(1)?;
        if has_id(&as_read) {
            return Some(as_read);
        }
        let table = &self.tables().numbers;
        if table.built.get().is_none() {
            let mut nearby = (1..=NEARBY).flat_map(|by| [as_read + by, as_read.wrapping_sub(by)]);
            if let Some(index) = nearby.find(has_id) {
                return Some(index);
            }
        }
        match table.get(|| Numbering::of(self.list.iter().map(|it| it.id.0)).ok()) {
            Some(Some(numbering)) => numbering.number(id.0).map(|number| number as usize - 1),
            _ => (0..self.list.len()).find(has_id),
        }
    }

    /// The index of the first fragment that has this name and one of these types. No types means any.
    pub(super) fn first_named(&self, name: &Name, type_ids: &[u32]) -> Option<usize> {
        let text = name.as_bytes()?;
        let Some(Names(names)) = self.names() else {
            return self.list.iter().position(|it| bears(it, text) && allows(type_ids, it));
        };
        let keys = type_ids.iter().copied().map(Some).chain(type_ids.is_empty().then_some(None));
        keys.filter_map(|type_id| Some(names.get(&(name.clone(), type_id))?.first)).min()
    }

    pub(super) fn count_named(&self, name: &Name) -> usize {
        let Some(text) = name.as_bytes() else { return 0 };
        match self.names() {
            Some(Names(names)) => names.get(&(name.clone(), None)).map_or(0, |all| all.count),
            None => self.list.iter().filter(|fragment| bears(fragment, text)).count(),
        }
    }

    /// One fragment, to change. The tables stay unless its id, type or name does change.
    pub(super) fn lend(&mut self, index: usize) -> &mut Fragment {
        self.take_back();
        let fragment = &mut self.list[index];
        let (type_id, name) = (fragment.body.tag(), fragment.name().cloned());
        self.lent = Some(Lent { index, id: fragment.id, type_id, name });
        fragment
    }

    /// Adds a fragment at the end, and to the tables.
    pub(super) fn append(&mut self, fragment: Fragment) {
        self.take_back();
        if let Some(numbers) = self.tables.numbers.built.get_mut() {
            numbers.take_if(|numbering| !numbering.push(fragment.id.0));
        }
        if let Some(names) = self.tables.names.built.get_mut() {
            names.add(self.list.len(), &fragment);
        }
        self.list.push(fragment);
    }

    fn names(&self) -> Option<&Names> {
        self.tables().names.get(|| Names::of(&self.list))
    }

    fn tables(&self) -> &Tables {
        if self.lent_has_changed() { &self.spare_tables } else { &self.tables }
    }

    fn lent_has_changed(&self) -> bool {
        self.lent.as_ref().is_some_and(|Lent { index, id, type_id, name }| {
            let now = &self.list[*index];
            (now.id, now.body.tag(), now.name()) != (*id, *type_id, name.as_ref())
        })
    }

    fn take_back(&mut self) {
        if self.lent_has_changed() {
            self.tables = std::mem::take(&mut self.spare_tables);
        }
        self.lent = None;
    }
}

fn bears(fragment: &Fragment, text: &[u8]) -> bool {
    fragment.name().and_then(Name::as_bytes) == Some(text)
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
