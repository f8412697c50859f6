//! Where the fragments stand that bear each name, that refer to each target, or that are opaque.

use std::collections::HashMap;
use std::hash::Hash;

use super::{ActorDef, Body, Fragment, FragmentId, Target};
use crate::Name;
use crate::tree::{Reference, Tree};

/// Something that any number of fragments can have.
pub(super) trait Key: Eq + Hash + Sized {
    /// Building an index costs about as much as this many searches without one.
    const SEARCHES_PER_INDEX: u8 = 2;

    /// Visits each key of `fragment`, perhaps more than once.
    fn each(fragment: &Fragment, visit: impl FnMut(Self));

    fn is_of(&self, fragment: &Fragment) -> bool;
}

/// A fragment's own name, with its type or with any.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Named {
    pub(super) name: Name,
    pub(super) type_id: Option<u32>,
}

impl Named {
    /// The keys of what a reference by `name` to one of these types may find. No types means any.
    pub(super) fn among(name: &Name, type_ids: &[u32]) -> impl Iterator<Item = Self> {
        let types = type_ids.iter().copied().map(Some).chain(type_ids.is_empty().then_some(None));
        types.map(|type_id| Self { name: name.clone(), type_id })
    }
}

impl Key for Named {
    const SEARCHES_PER_INDEX: u8 = 16;

    fn each(fragment: &Fragment, mut visit: impl FnMut(Self)) {
        let Some(name) = text_name(fragment) else { return };
        for type_id in [None, Some(fragment.body.tag())] {
            visit(Self { name: name.clone(), type_id });
        }
    }

    fn is_of(&self, fragment: &Fragment) -> bool {
        self.type_id.is_none_or(|type_id| type_id == fragment.body.tag())
            && fragment.name() == Some(&self.name)
            && text_name(fragment).is_some()
    }
}

fn text_name(fragment: &Fragment) -> Option<&Name> {
    fragment.name().filter(|name| name.as_bytes().is_some())
}

/// A model's name, in capitals.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ModelName(Vec<u8>);

impl ModelName {
    pub(super) fn new(text: &[u8]) -> Self {
        Self(text.to_ascii_uppercase())
    }

    fn text_of(fragment: &Fragment) -> Option<&[u8]> {
        is_model(fragment).then(|| fragment.name()?.as_bytes())?
    }
}

impl Key for ModelName {
    fn each(fragment: &Fragment, visit: impl FnMut(Self)) {
        Self::text_of(fragment).map(Self::new).into_iter().for_each(visit);
    }

    fn is_of(&self, fragment: &Fragment) -> bool {
        Self::text_of(fragment).is_some_and(|text| text.eq_ignore_ascii_case(&self.0))
    }
}

/// By type id, so that a model which is kept as bytes counts too.
pub(super) fn is_model(fragment: &Fragment) -> bool {
    ActorDef::TYPE_IDS.contains(&fragment.body.tag())
}

/// What a reference in a fragment holds.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Referred {
    Id(FragmentId),
    Name(Name),
}

impl Key for Referred {
    fn each(fragment: &Fragment, mut visit: impl FnMut(Self)) {
        fragment.tree().each_reference(|_, reference| match reference {
            Reference::Id(id) => visit(Self::Id(FragmentId(*id))),
            Reference::Name(name) => visit(Self::Name(Name::clone(name))),
            _ => {}
        });
    }

    fn is_of(&self, fragment: &Fragment) -> bool {
        let mut has = false;
        Self::each(fragment, |key| has |= key == *self);
        has
    }
}

/// Being kept as bytes.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct IsOpaque;

impl Key for IsOpaque {
    fn each(fragment: &Fragment, mut visit: impl FnMut(Self)) {
        if Self.is_of(fragment) {
            visit(Self);
        }
    }

    fn is_of(&self, fragment: &Fragment) -> bool {
        matches!(fragment.body, Body::Opaque(_))
    }
}

/// For each key, the positions of the fragments that have it, ascending.
pub(super) struct Index<K> {
    /// Indices into `positions`, so that a shift is one pass over adjacent numbers, and visits no
    /// key's own allocation.
    slots: HashMap<K, Vec<usize>>,
    positions: Vec<usize>,
    free_slots: Vec<usize>,
}

impl<K: Key> Index<K> {
    pub(super) fn of<'a>(fragments: impl Iterator<Item = (usize, &'a Fragment)>) -> Self {
        let mut index =
            Self { slots: HashMap::new(), positions: Vec::new(), free_slots: Vec::new() };
        fragments.for_each(|(position, fragment)| index.add(position, fragment));
        index
    }

    /// Those before `position`, and the others.
    pub(super) fn positions_around(
        &self,
        key: &K,
        position: usize,
    ) -> [impl Iterator<Item = usize> + use<'_, K>; 2] {
        let slots = self.slots.get(key).map_or(&[][..], Vec::as_slice);
        let halves = slots.split_at(slots.partition_point(|&it| self.positions[it] < position));
        <[_; 2]>::from(halves).map(|half| half.iter().map(|&slot| self.positions[slot]))
    }

    pub(super) fn add(&mut self, position: usize, fragment: &Fragment) {
        K::each(fragment, |key| {
            let slots = self.slots.entry(key).or_default();
            if let Err(place) = slots.binary_search_by_key(&position, |&it| self.positions[it]) {
                let slot = self.free_slots.pop().unwrap_or_else(|| {
                    self.positions.push(0);
                    self.positions.len() - 1
                });
                self.positions[slot] = position;
                slots.insert(place, slot);
            }
        });
    }

    pub(super) fn remove(&mut self, position: usize, fragment: &Fragment) {
        K::each(fragment, |key| {
            let Some(slots) = self.slots.get_mut(&key) else { return };
            if let Ok(place) = slots.binary_search_by_key(&position, |&it| self.positions[it]) {
                self.free_slots.push(slots.remove(place));
            }
            if slots.is_empty() {
                self.slots.remove(&key);
            }
        });
    }

    /// Follows the fragments from `first` on, as they all move `by` so many places.
    pub(super) fn shift(&mut self, first: usize, by: isize) {
        for position in &mut self.positions {
            *position = position.wrapping_add_signed(if *position >= first { by } else { 0 });
        }
    }
}
