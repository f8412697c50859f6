//! Pairs records that refer to each other. An insertion shifts every later number and every
//! reference to one, so they are paired by what they hold and by what they lead to.

use super::fingerprint;
use super::pairing::Pairing;
use crate::tree::{List, Reference, Type, Value};

/// The old records and the new.
pub(super) struct Graph<'a> {
    sides: [Side<'a>; 2],
    pub(super) pairing: Pairing,
}

struct Side<'a> {
    records: List<'a>,
    /// Each id with its index, sorted. Empty while every id is its record's number, from 1.
    moved: Vec<(u32, u32)>,
    /// Of each record's content, and that of all it leads to.
    closures: Vec<u64>,
    /// The records that lead to a later one, which their closures cannot take in. Sorted.
    open: Vec<usize>,
}

/// Whether the items of a list of this type have ids.
pub(super) fn has_ids(list: &Type) -> bool {
    let Some(Type::Union(schemas)) = list.item() else { return false };
    schemas().first().is_some_and(|first| matches!(first.fields[0].ty, Type::Id))
}

impl<'a> Graph<'a> {
    /// `by_position` is for an account that leaves too much out to be paired otherwise.
    pub(super) fn new(lists: [&List<'a>; 2], by_position: bool) -> Self {
        let mut sides = lists.map(Side::of);
        let [old, new] = [0, 1].map(|side| sides[side].fingerprints());
        let pairing = match by_position {
            true => Pairing::by_position(lists.map(List::len)),
            false => {
                let closures = [&sides[0].closures[..], &sides[1].closures];
                let looser = [0, 1, 2].map(|level| [&old[level][..], &new[level]]);
                Pairing::in_order(&[&[closures][..], &looser].concat(), false)
            }
        };
        Self { sides, pairing }
    }

    /// Whether an old id and a new one lead to the same record.
    pub(super) fn leads_alike(&self, from: u32, to: u32) -> bool {
        let [old, new] = &self.sides;
        let (Some(was), Some(is)) = (old.index(from), new.index(to)) else {
            return old.index(from) == new.index(to) && from == to;
        };
        let partner = self.pairing.partner(0, was);
        // Of two equal records in a row, the alignment may take either for the added one.
        let is_unpaired = partner.is_none() || self.pairing.partner(1, is).is_none();
        let is_unpaired = is_unpaired && !old.is_open(was) && !new.is_open(is);
        partner == Some(is) || (is_unpaired && old.closures[was] == new.closures[is])
    }

    /// `#12 mesh TREE_DMSPRITEDEF`, by the record's number in its file.
    pub(super) fn label(&self, side: usize, index: usize) -> String {
        let item = self.sides[side].records.item(index);
        let (kind, name) = kind_and_name(&item);
        let label = format!("#{} {kind}", index + 1);
        match name.as_bytes() {
            Some(name) => format!("{label} {}", crate::Text::from(name)),
            None => label,
        }
    }

    /// The label of what an id leads to. One of the old side gets its number in the new file if
    /// `as_it_is_now`, so that two labels differ only if their records do.
    pub(super) fn target(&self, side: usize, id: u32, as_it_is_now: bool) -> Option<String> {
        let index = self.sides[side].index(id)?;
        Some(match self.pairing.partner(side, index) {
            _ if side == 1 || !as_it_is_now => self.label(side, index),
            Some(partner) => self.label(1, partner),
            None => format!("{} (removed)", self.label(0, index)),
        })
    }
}

fn kind_and_name<'a>(item: &Value<'a>) -> (&'static str, Value<'a>) {
    let Value::Record(record) = item else { return ("", Value::Absent) };
    (record.schema().type_name.unwrap_or_default(), record.get("name"))
}

impl<'a> Side<'a> {
    fn of(records: &List<'a>) -> Self {
        let ids = || {
            let id = |item: &Value<'_>| item.as_record()?.field(0).as_integer();
            records
                .iter()
                .zip(0..)
                .map(move |(it, at)| (id(&it).map_or(at + 1, |id| id as u32), at))
        };
        let is_moved = ids().any(|(id, index)| id != index + 1);
        let mut moved: Vec<_> = if is_moved { ids().collect() } else { Vec::new() };
        moved.sort_unstable();
        Self { records: records.clone(), moved, closures: Vec::new(), open: Vec::new() }
    }

    fn index(&self, id: u32) -> Option<usize> {
        if self.moved.is_empty() {
            return (id as usize).checked_sub(1).filter(|&index| index < self.records.len());
        }
        let found = self.moved.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(self.moved[found].1 as usize)
    }

    fn is_open(&self, index: usize) -> bool {
        self.open.binary_search(&index).is_ok()
    }

    /// Fills in the closures, and gives three looser likenesses of each record: its identity, which
    /// is its type and name or else those of what it leads to; its own content; and its type.
    fn fingerprints(&mut self) -> [Vec<u64>; 3] {
        let [mut closures, mut identities, mut contents, mut kinds] =
            [(); 4].map(|()| Vec::with_capacity(self.records.len()));
        for item in self.records.iter() {
            let ((kind, name), content) = (kind_and_name(&item), fingerprint::content(&item));
            let (mut closure, mut identity) = (content, fingerprint::of((kind, name.as_bytes())));
            let mut is_open = false;
            item.each_reference(|_, reference| {
                // Valid references lead backwards. Any other finds nothing, on both sides.
                let Reference::Id(id) = *reference else { return };
                let target = |prints: &[u64]| prints.get(self.index(id)?).copied();
                is_open |= self.index(id).is_none_or(|it| it >= closures.len() || self.is_open(it));
                closure = fingerprint::of((closure, target(&closures)));
                if name.as_bytes().is_none() {
                    identity = fingerprint::of((identity, target(&identities)));
                }
            });
            self.open.extend(is_open.then_some(closures.len()));
            closures.push(closure);
            identities.push(identity);
            contents.push(content);
            kinds.push(fingerprint::of(kind));
        }
        self.closures = closures;
        [identities, contents, kinds]
    }
}
