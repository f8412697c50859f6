//! Keeps a long list from flooding a diff.

use super::{Change, ChangeKind};

/// Up to this many changes of one field in a list are all listed.
const FEW: usize = 8;
/// Of a list whose items are named by what they are, this many are listed in any case.
const NAMED: usize = 20;

/// The changes of one list, which are held back until it is known whether they are many.
pub(super) struct Fold {
    has_named_items: bool,
    held: Vec<Change>,
    fields: Vec<Tally>,
}

struct Tally {
    kind: ChangeKind,
    field: String,
    /// Where its changes are in `held`.
    places: Vec<usize>,
    /// How many more there are, which are not held.
    more: usize,
}

impl Fold {
    pub(super) fn new(has_named_items: bool) -> Self {
        Self { has_named_items, held: Vec::new(), fields: Vec::new() }
    }

    /// Takes a change that stands for `count`, and has it made only if it may be listed.
    pub(super) fn add(
        &mut self,
        (kind, field): (ChangeKind, String),
        count: usize,
        make: impl FnOnce(String) -> Change,
    ) {
        let known = self.fields.iter().position(|it| it.kind == kind && it.field == field);
        let at = known.unwrap_or(self.fields.len());
        if known.is_none() {
            self.fields.push(Tally { kind, field: field.clone(), places: Vec::new(), more: 0 });
        }
        let tally = &mut self.fields[at];
        if tally.places.len() == if self.has_named_items { NAMED } else { FEW } {
            tally.more += count;
        } else {
            tally.places.push(self.held.len());
            self.held.push(make(field));
        }
    }

    /// What is listed, in order.
    pub(super) fn close(self) -> impl Iterator<Item = Change> {
        let mut held = Vec::from_iter(self.held.into_iter().map(Some));
        for Tally { places, more, .. } in self.fields.into_iter().filter(|it| it.more > 0) {
            let (listed, rest) = places.split_at(if self.has_named_items { NAMED } else { 1 });
            let rest: usize =
                rest.iter().filter_map(|&at| held[at].take()).map(|it| 1 + it.more).sum();
            held[listed[listed.len() - 1]].iter_mut().for_each(|last| last.more += rest + more);
        }
        held.into_iter().flatten()
    }
}
