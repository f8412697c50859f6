//! The numbers that fragments get when they are written.

use std::collections::HashMap;

/// Maps the stable ids of the fragments to their positions, counted from 1.
#[derive(Default)]
pub(super) struct Numbering {
    len: u32,
    /// How many ids at the start equal their positions. In a file that was just read, all do.
    unmoved: u32,
    /// The positions of the other ids, or 0. Ids are given out in order, so most are small.
    small: Vec<u32>,
    large: HashMap<u32, u32>,
}

impl Numbering {
    /// Fails with the index of the first id that repeats.
    pub(super) fn of(ids: impl ExactSizeIterator<Item = u32> + Clone) -> Result<Self, usize> {
        let unmoved = ids.clone().zip(1..).take_while(|(id, number)| id == number).count();
        let small = if unmoved == ids.len() { Vec::new() } else { vec![0; 2 * ids.len()] };
        let (len, large) = (unmoved as u32, HashMap::new());
        let mut numbering = Self { len, unmoved: len, small, large };
        match ids.skip(unmoved).position(|id| !numbering.push(id)) {
            Some(repeat) => Err(unmoved + repeat),
            None => Ok(numbering),
        }
    }

    /// Gives `id` the next position. Says whether it is new.
    pub(super) fn push(&mut self, id: u32) -> bool {
        let is_new = self.number(id).is_none();
        self.len += 1;
        match self.small.get_mut(id as usize) {
            Some(number) => *number = self.len,
            None => _ = self.large.insert(id, self.len),
        }
        is_new
    }

    pub(super) fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub(super) fn number(&self, id: u32) -> Option<u32> {
        if (1..=self.unmoved).contains(&id) {
            return Some(id);
        }
        let number = self.small.get(id as usize).or_else(|| self.large.get(&id));
        number.copied().filter(|&number| number != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_id_that_repeats_is_found_after_those_that_have_not_moved() {
        assert_eq!(Numbering::of([1, 2, 3, 9, 7, 9].into_iter()).err(), Some(5));
    }

    #[test]
    fn only_ids_that_have_moved_take_room_and_only_large_ones_are_hashed() {
        let room = |ids: [u32; 3]| {
            let numbering = Numbering::of(ids.into_iter()).unwrap();
            assert_eq!(ids.map(|id| numbering.number(id)), [1, 2, 3].map(Some));
            (numbering.small.len(), numbering.large.len())
        };
        assert_eq!([[1, 2, 3], [1, 5, 2], [1, 6, 2]].map(room), [(0, 0), (6, 0), (6, 1)]);
    }
}
