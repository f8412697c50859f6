//! The tables and the list of names of an archive that is being written.

use std::collections::{HashMap, HashSet};

use crate::core::error::{Result, error};
use crate::storage::mpq::block_table::{self, Block};
use crate::storage::mpq::cipher::{Purpose, hash};
use crate::storage::mpq::hash_table::{self, NameId, Slot, name_id};
use crate::storage::mpq::list::INTERNAL_NAMES;

/// The fewest and the most slots that StormLib makes.
const MIN_SLOTS: usize = 4;
const MAX_SLOTS: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Index {
    /// The hash table that the archive had, if it had one.
    old_slots: Vec<Slot>,
    /// What its `(listfile)` named.
    old_names: Vec<Vec<u8>>,
    blocks: Vec<Block>,
    /// The numbers of the blocks that are not in use, descending.
    spare_blocks: Vec<u32>,
    /// The new members, each with the number of its block.
    added: Vec<(Vec<u8>, u32)>,
    added_ids: HashSet<NameId>,
}

impl Index {
    pub(super) fn continuing(slots: Vec<Slot>, blocks: Vec<Block>, names: Vec<Vec<u8>>) -> Self {
        let used: HashSet<_> = slots.iter().filter_map(Slot::block).collect();
        let is_spare = |&number: &u32| !used.contains(&number) && blocks[number as usize].is_void();
        let spare_blocks = (0..blocks.len() as u32).rev().filter(is_spare).collect();
        Self { old_slots: slots, old_names: names, blocks, spare_blocks, ..Self::default() }
    }

    /// Gives a new member the number of a block, which is then to be [filled](Self::fill).
    pub(super) fn allot(&mut self, name: &[u8]) -> Result<u32> {
        if !self.added_ids.insert(name_id(name)) {
            return Err(error!(InvalidArgument, "this name comes twice, letter case aside"));
        }
        let number = self.spare_blocks.pop().unwrap_or_else(|| {
            self.blocks.push(Block::default());
            self.blocks.len() as u32 - 1
        });
        self.added.push((name.into(), number));
        Ok(number)
    }

    pub(super) fn fill(&mut self, number: u32, block: Block) {
        self.blocks[number as usize] = block;
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Each name that has an entry, once. A member that was replaced keeps its place and spelling.
    pub(super) fn listfile(&self) -> Vec<u8> {
        let mut unnamed = self.added_ids.clone();
        unnamed.extend(self.kept().map(|(_, slot)| slot.name));
        let names = self.names().filter(|name| unnamed.remove(&name_id(name)));
        names.flat_map(|name| [name, b"\r\n"]).collect::<Vec<_>>().concat()
    }

    pub(super) fn block_table(&self) -> Vec<u8> {
        block_table::encode(&self.blocks)
    }

    pub(super) fn hash_table(&self) -> Result<Vec<u8>> {
        let count = self.kept().count() + self.added.len();
        let wanted = (2 * count).next_power_of_two().clamp(MIN_SLOTS, MAX_SLOTS);
        let (mut slots, moved, why_no_larger) = match self.kept_with_homes() {
            Some(kept) => {
                let why = "no archive may have a larger one";
                (vec![Slot::FREE; wanted.max(self.old_slots.len())], kept, why)
            }
            None => {
                let why = "it can grow only if (listfile) names every member";
                (self.old_slots.clone(), Vec::new(), why)
            }
        };
        let added = self.added.iter();
        let added = added.map(|(name, block)| (hash(name, Purpose::Slot), Slot::new(name, *block)));
        for (home, slot) in moved.into_iter().chain(added) {
            let first = home as usize % slots.len();
            let mut probe = (first..slots.len()).chain(0..first);
            let number = probe.find(|&at| slots[at].block().is_none()).ok_or_else(|| {
                error!(
                    Refused,
                    "{count} members do not fit the hash table, and {why_no_larger}; \
                     put the new ones in another archive"
                )
            })?;
            slots[number] = slot;
        }
        Ok(hash_table::encode(&slots))
    }

    fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.old_names.iter().chain(self.added.iter().map(|(name, _)| name)).map(Vec::as_slice)
    }

    /// The old slots that are in use, with their numbers.
    fn kept(&self) -> impl Iterator<Item = (u32, Slot)> {
        (0..).zip(self.old_slots.iter().copied()).filter(|(_, slot)| slot.block().is_some())
    }

    /// Each old entry with the hash that its probe starts from. Only the name gives that, so one
    /// unknown name makes it `None`. The entries of one name come in the order of their probe.
    fn kept_with_homes(&self) -> Option<Vec<(u32, Slot)>> {
        let names = self.names().chain(INTERNAL_NAMES.map(str::as_bytes));
        let homes: HashMap<_, _> = names.map(|it| (name_id(it), hash(it, Purpose::Slot))).collect();
        let kept = self.kept().map(|(number, slot)| Some((number, *homes.get(&slot.name)?, slot)));
        let mut kept = kept.collect::<Option<Vec<_>>>()?;
        let len = self.old_slots.len() as u32;
        kept.sort_by_key(|&(number, home, _)| (number + len - home % len) % len);
        Some(kept.into_iter().map(|(_, home, slot)| (home, slot)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_hash_table_may_be_more_than_half_full() {
        let mut index = Index::default();
        for number in 0..=262_144 {
            index.allot(format!("{number}").as_bytes()).unwrap();
        }
        assert_eq!(index.hash_table().unwrap().len(), 16 * 524_288);
    }
}
