//! Changes an archive without knowing its members' names or keys, by leaving each where it is.

use std::collections::HashSet;
use std::io::{Read, Seek, Write};

use super::index::Index;
use super::name::{BOOKKEEPING, is_bookkeeping};
use super::{MpqWriter, checked_len, member_name};
use crate::core::error::{Result, error};
use crate::storage::Mpq;
use crate::storage::context::Context;
use crate::storage::mpq::block_table::Block;
use crate::storage::mpq::hash_table::{NEUTRAL_LOCALE, Slot, name_id};
use crate::storage::mpq::list::{LISTFILE, lines};
use crate::storage::mpq::member::MAX_OVERRUN;
use crate::storage::mpq::text_of;

const MD5_LEN: u64 = 16;

impl<R: Read + Seek> Mpq<R> {
    /// Writes a copy of the archive in which each named member has new content, or for `None` is
    /// gone. Every other member keeps its bytes and its position.
    ///
    /// New content takes the place of the neutral copy, and removal takes every locale's.
    /// `(listfile)` and `(attributes)` are brought up to date, and a signature is dropped. To
    /// change an archive on the disk, use [`Archive::edit`](crate::storage::Archive::edit).
    ///
    /// # Errors
    ///
    /// [`Refused`](crate::ErrorKind::Refused) if the archive is damaged or has tables that are not
    /// written, or if its hash table is full and some names are unknown;
    /// [`NotFound`](crate::ErrorKind::NotFound) for the removal of what is not there; and as
    /// [`MpqWriter::insert`]. What has been written is then no archive.
    pub fn write_changed<W: Write + Seek>(
        &mut self,
        changes: &[(&str, Option<&[u8]>)],
        mut out: W,
    ) -> Result<W> {
        let (mut removed, mut added) = (Vec::from(BOOKKEEPING.map(Vec::from)), Vec::new());
        for &(name, content) in changes {
            match content {
                Some(content) => added.push((self.stored_name(&member_name(name)?), content)),
                None => removed.push(self.name_to_remove(name)?),
            }
        }
        self.check_tables()?;
        let (slots, blocks) = self.tables_without(&removed, added.iter().map(|(name, _)| name));
        let names = self.names_to_keep(&slots)?;
        let len = checked_len(self.header.layout, self.len_to_keep(&slots, &blocks)?)?;
        let mut attributes = self.attributes();
        for (number, _) in (0..).zip(&blocks).filter(|(_, block)| block.is_void()) {
            attributes.iter_mut().for_each(|attributes| attributes.set(number, None));
        }

        let start = out.stream_position()? + self.window.copy_file_up_to(len.into(), &mut out)?;
        let (layout, index) = (self.header.layout, Index::continuing(slots, blocks, names));
        let mut writer = MpqWriter { out, start, len, layout, index, attributes };
        added.iter().try_for_each(|(name, content)| writer.add(name, content))?;
        writer.finish()
    }

    pub(crate) fn is_of_version_4(&self) -> bool {
        self.header.layout.version == 4
    }

    fn name_to_remove(&self, name: &str) -> Result<Vec<u8>> {
        let exact = self.stored_name(name);
        let is_exact = self.hashes.known_id(&exact).is_some();
        let stored_name = if is_exact { exact } else { self.stored_name(&self.spelling(name)) };
        if is_bookkeeping(name) {
            Err(error!(InvalidArgument, "the archive keeps this member for itself").about(name))
        } else if self.hashes.known_id(&stored_name).is_none() {
            Err(error!(NotFound, "the archive has no such member").about(name))
        } else {
            Ok(stored_name)
        }
    }

    fn check_tables(&self) -> Result<()> {
        let slots = self.hashes.slots().len();
        if let Some(oddity) = self.oddities.first() {
            refuse(&oddity.message)
        } else if self.hashes.has_noise() {
            refuse("its hash table is damaged")
        } else if self.header.has_het_or_bet {
            refuse("it has HET and BET tables, which are not written")
        } else if self.header.stated_len < self.header.layout.header_len() {
            refuse("its header is too short for its version")
        } else if slots != 0 && !slots.is_power_of_two() {
            refuse(&format!("its hash table has {slots} slots, and readers differ on such a table"))
        } else {
            Ok(())
        }
    }

    fn tables_without<'a>(
        &self,
        removed: &[Vec<u8>],
        replaced: impl Iterator<Item = &'a Vec<u8>>,
    ) -> (Vec<Slot>, Vec<Block>) {
        let removed: HashSet<_> = removed.iter().map(|name| name_id(name)).collect();
        let replaced: HashSet<_> = replaced.map(|name| name_id(name)).collect();
        let goes = |slot: &Slot| {
            removed.contains(&slot.name)
                || (replaced.contains(&slot.name) && slot.locale == NEUTRAL_LOCALE)
        };
        let (mut slots, mut freed) = (self.hashes.slots().to_vec(), HashSet::new());
        for slot in slots.iter_mut().filter(|slot| slot.block().is_some() && goes(slot)) {
            freed.extend(std::mem::replace(slot, Slot::VACATED).block());
        }
        // Several names may share a block.
        for number in slots.iter().filter_map(Slot::block) {
            freed.remove(&number);
        }
        let blocks = self.blocks.iter().zip(0..);
        let blocks = blocks.map(|(it, at)| if freed.contains(&at) { Block::default() } else { it });
        (slots, blocks.collect())
    }

    /// The listed names that have an entry, as they are stored.
    fn names_to_keep(&mut self, slots: &[Slot]) -> Result<Vec<Vec<u8>>> {
        let list = self.listfile().in_part(format_args!("its {LISTFILE} would be lost"))?;
        let lines = lines(list.as_deref().unwrap_or_default());
        let known = lines.filter_map(|line| self.listed_as(line));
        let kept: HashSet<_> = slots.iter().map(|slot| slot.name).collect();
        let (mut seen, mut names) = (HashSet::new(), Vec::new());
        for (id, name) in known.filter(|(id, _)| seen.insert(*id)) {
            // A new entry could lengthen the probe, and bring the hidden one to light.
            if kept.contains(&id) && self.hashes.has_hidden_entry(&name) {
                return refuse(&format!("{} has an entry that no lookup reaches", text_of(&name)));
            }
            names.extend((!is_bookkeeping(&text_of(&name))).then_some(name));
        }
        Ok(names)
    }

    /// How much of the archive has to be copied. What follows its last member need not be.
    fn len_to_keep(&self, slots: &[Slot], blocks: &[Block]) -> Result<u64> {
        if slots.iter().filter_map(Slot::block).any(|number| number as usize >= blocks.len()) {
            return refuse("an entry points to a block that is not there");
        }
        let (layout, len) = (self.header.layout, self.window.len());
        let header_len = layout.header_len() as u64;
        let mut end = header_len;
        for block in blocks.iter().filter(|block| block.is_member() && block.stored_size > 0) {
            let (position, size) = (block.position(), u64::from(block.stored_size));
            if position < header_len || position + size > len {
                return refuse("a member lies in its header, or reaches past its end");
            }
            let sums = match layout.raw_chunk_size {
                0 => 0,
                chunk_size => MD5_LEN * size.div_ceil(chunk_size.into()),
            };
            end = end.max(position + size + sums + MAX_OVERRUN as u64);
        }
        if len < header_len {
            return refuse("it ends inside its header");
        }
        // Whatever the file has after the archive is someone's, and stays.
        Ok(if self.header.archive_size < len { len } else { end.min(len) })
    }
}

fn refuse<T>(why: &str) -> Result<T> {
    Err(error!(
        Refused,
        "the archive cannot be changed safely: {why}; extract its members and pack them anew"
    ))
}
