//! The rules of a WLD. Its framing, names and references are read from the bytes, and its other
//! fields from the tree.

mod framing;
mod links;
mod records;

use worldcodec::tree::Value;

use super::RawWld;
use super::graph::{Part, Target, parts};
use super::layout::{Reader, Types};
use crate::model::Breaches;
use crate::model::fields::Fields;

struct World<'a> {
    raw: &'a RawWld,
    parts: Vec<Part>,
    trees: Vec<Value<'a>>,
}

impl RawWld {
    pub(crate) fn breaches<'a>(&'a self, tree: &Value<'a>) -> Breaches {
        let ids = Vec::from_iter(1..=self.fragments.len() as u32);
        let world = World {
            raw: self,
            parts: parts(self, &ids, Reader::Manual),
            trees: tree.items("fragments"),
        };
        let mut found = Breaches::default();
        world.framing(&mut found);
        world.links(&mut found);
        world.records(&mut found);
        found
    }
}

impl World<'_> {
    /// Its type, if it fits the layout of that.
    fn layout(&self, index: usize) -> Option<u32> {
        self.parts[index].opaque.is_none().then_some(self.parts[index].type_id)
    }

    /// Where a fragment's link at `place` leads, if that is by number to a record of these types.
    fn follow(&self, index: usize, place: usize, types: Types) -> Option<usize> {
        let Target::Fragment(id) = self.parts[index].links.get(place)?.target else { return None };
        Some(id as usize - 1).filter(|&it| self.layout(it).is_some_and(|it| types.contains(&it)))
    }
}
