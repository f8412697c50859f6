//! From a name to the index of its block.
//!
//! The format probes linearly, which a table with no free slot turns into a scan for every name.
//! Sorting the entries gives the probe's answer without its cost.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::combinator::seq;

use super::cipher::{Purpose, hash};
use super::header::Header;
use super::table::{self, Entries};
use super::window::Window;
use crate::core::binary::{le_u16, le_u32};
use crate::core::error::Result;
use crate::core::input::Input;
use crate::storage::context::Context;

const KEY: u32 = 0xC3AF_3770;
/// The block index of a slot that ends a probe.
const FREE: u32 = 0xFFFF_FFFF;
/// The block index of a slot that a probe passes over.
const VACATED: u32 = 0xFFFF_FFFE;
pub(super) const NEUTRAL_LOCALE: u16 = 0;

/// The two hashes that stand for a name.
pub(super) type NameId = (u32, u32);

pub(super) fn name_id(name: &[u8]) -> NameId {
    (hash(name, Purpose::NameA), hash(name, Purpose::NameB))
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) name: NameId,
    pub(super) locale: u16,
    platform: u16,
    block_index: u32,
}

impl Slot {
    pub(super) const FREE: Self =
        Self { name: (!0, !0), locale: !0, platform: !0, block_index: FREE };
    pub(super) const VACATED: Self = Self { block_index: VACATED, ..Self::FREE };

    pub(super) fn new(name: &[u8], block_index: u32) -> Self {
        Self { name: name_id(name), locale: NEUTRAL_LOCALE, platform: 0, block_index }
    }

    /// The index of its block, if it is in use.
    pub(super) fn block(&self) -> Option<u32> {
        (self.block_index < VACATED).then_some(self.block_index)
    }
}

pub(super) fn encode(slots: &[Slot]) -> Vec<u8> {
    let words = |&Slot { name: (a, b), locale, platform, block_index }| {
        [a, b, u32::from(locale) | u32::from(platform) << 16, block_index]
    };
    table::encode(slots.iter().map(words), KEY)
}

fn slot(input: &mut Input<'_>) -> Result<Slot> {
    seq!(Slot { name: (le_u32, le_u32), locale: le_u16, platform: le_u16, block_index: le_u32 })
        .parse_next(input)
}

pub(super) struct HashTable {
    slots: Vec<Slot>,
    /// The numbers of the slots in use, sorted by name.
    used: Vec<u32>,
    /// The numbers of the free slots, ascending.
    free: Vec<u32>,
    /// Those of the slots that damage has overwritten, ascending. Decrypted, any damage is noise.
    noise: Vec<u32>,
}

impl HashTable {
    pub(super) fn read(window: &mut Window<impl Read + Seek>, header: &Header) -> Result<Self> {
        let blocks = header.block_table.count;
        let entries = Entries {
            key: Some(KEY),
            len: 16,
            parser: slot,
            may_end_early: false,
            is_credible: &|slot| !(blocks..VACATED).contains(&slot.block_index),
        };
        let slots = header.hash_table.read(window, &entries).in_part("the hash table")?;
        let (mut used, mut free, mut noise) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, number) in slots.iter().zip(0..) {
            match slot.block_index {
                FREE => free.push(number),
                VACATED => {}
                _ => used.push(number),
            }
            noise.extend((!(entries.is_credible)(slot) && slot.platform != 0).then_some(number));
        }
        used.sort_unstable_by_key(|&number| slots[number as usize].name);
        Ok(Self { slots, used, free, noise })
    }

    /// The hashes of `name`, if any slot has them.
    pub(super) fn known_id(&self, name: &[u8]) -> Option<NameId> {
        self.slots_of(name).next().map(|(_, slot)| slot.name)
    }

    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// Whether `name` has an entry past the end of its probe.
    pub(super) fn has_hidden_entry(&self, name: &[u8]) -> bool {
        self.probe(name).count() < self.slots_of(name).count()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// The slots in use, sorted by name.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Slot> {
        self.used.iter().map(|&number| &self.slots[number as usize])
    }

    pub(super) fn has_noise(&self) -> bool {
        !self.noise.is_empty()
    }

    /// Whether the probe for `name` meets noise, and so cannot show that the name is absent.
    pub(super) fn is_behind_noise(&self, name: &[u8]) -> bool {
        self.has_noise()
            && self.steps_to_next(&self.noise, name) < self.steps_to_next(&self.free, name)
    }

    /// The locale of each entry that a probe for `name` meets.
    pub(super) fn locales(&self, name: &[u8]) -> impl Iterator<Item = u16> {
        self.probe(name).map(|(_, slot)| slot.locale)
    }

    /// Takes the first entry for the reader's `locale`, or else the last neutral one. Only a
    /// reader that has no locale falls back on the first entry for any.
    pub(super) fn block_index(&self, name: &[u8], locale: Option<u16>) -> Option<u32> {
        let ranked = self.probe(name).filter_map(|(steps, slot)| {
            let rank = match (slot.locale, locale) {
                (NEUTRAL_LOCALE, _) => (1, u32::MAX - steps),
                (own, Some(wanted)) if own == wanted => (0, steps),
                (_, Some(_)) => return None,
                (_, None) => (2, steps),
            };
            Some((rank, slot.block_index))
        });
        ranked.min().map(|(_, index)| index)
    }

    /// The entries for `name` that lie on its probe, each with the number of steps to it.
    fn probe(&self, name: &[u8]) -> impl Iterator<Item = (u32, &Slot)> {
        let (home, probe_len) = (self.home(name), self.steps_to_next(&self.free, name));
        let slots = self.slots_of(name).map(move |(number, slot)| (self.steps(home, number), slot));
        slots.filter(move |&(steps, _)| steps < probe_len)
    }

    /// How far the probe for `name` goes to the first of these slots, or else all the way round.
    fn steps_to_next(&self, numbers: &[u32], name: &[u8]) -> u32 {
        let home = self.home(name);
        let next = numbers.get(numbers.partition_point(|&number| number < home));
        next.or(numbers.first()).map_or(self.slots.len() as u32, |&it| self.steps(home, it))
    }

    fn home(&self, name: &[u8]) -> u32 {
        hash(name, Purpose::Slot) % (self.slots.len() as u32).max(1)
    }

    fn steps(&self, from: u32, to: u32) -> u32 {
        let count = self.slots.len() as u32;
        (to + count - from) % count
    }

    fn slots_of(&self, name: &[u8]) -> impl Iterator<Item = (u32, &Slot)> {
        let name = name_id(name);
        let first = self.used.partition_point(|&number| self.slots[number as usize].name < name);
        let slots = self.used[first..].iter().map(|&number| (number, &self.slots[number as usize]));
        slots.take_while(move |(_, slot)| slot.name == name)
    }
}
