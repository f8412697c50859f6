//! The members that `(listfile)` names, and what is odd about those names.

use std::collections::{HashMap, HashSet};
use std::io::{Read, Seek};

use super::block_table::{Block, flag};
use super::hash_table::{NEUTRAL_LOCALE, NameId, Slot};
use super::text::{bytes_of, text_of};
use super::{Lookup, Mpq, attributes};
use crate::core::error::{Result, error};
use crate::core::limits::DEFAULT_MAX_SIZE;
use crate::core::plural::counted;
use crate::storage::listing::Address;
use crate::storage::names::Names;
use crate::storage::sharing::Sharing;
use crate::storage::{Absence, Entry, Listing, rules};
use crate::{Error, Finding};

pub(super) const LISTFILE: &str = "(listfile)";
pub(super) const SIGNATURE_FILE: &str = "(signature)";

/// The archive's own files, which tools leave out of the list.
pub(super) const INTERNAL_NAMES: [&str; 5] =
    [LISTFILE, attributes::NAME, SIGNATURE_FILE, "(patch_metadata)", r"base\(patch_metadata)"];

/// A line of the list that names a member.
pub(super) struct Listed {
    pub(super) line: Vec<u8>,
    /// The line with its slashes turned round, if the member is stored only under that name.
    stored_name: Vec<u8>,
    /// `None` if the entry is damaged. It is listed, so that reading it reports the damage.
    block: Option<Block>,
}

impl<R: Read + Seek> Mpq<R> {
    /// Each listed member once. Lines that name none go to `absent`.
    pub(super) fn listed(
        &mut self,
        mut absent: impl FnMut(&[u8], Absence),
    ) -> Result<Option<Vec<Listed>>> {
        let list = self.listfile()?;
        if list.is_none() && self.guesses.is_none() && !self.hashes.is_empty() {
            return Ok(None);
        }
        let (mut seen, mut members) = (HashSet::new(), Vec::new());
        let list = list.unwrap_or_default();
        let guessed = self.guessed(&list);
        for line in lines(&list).chain(guessed.iter().map(Vec::as_slice)) {
            let Some((id, stored_name)) = self.listed_as(line) else {
                if self.hashes.is_behind_noise(line) {
                    let error =
                        error!(Malformed, "the hash table is damaged where its entry would be");
                    absent(line, Absence::Unreadable(error.about(text_of(line))));
                } else {
                    absent(line, Absence::Missing);
                }
                continue;
            };
            // Many entries can carry one name, so only its first mention may search them.
            if !seen.insert(id) {
                continue;
            }
            match self.block(&stored_name).transpose().map(Result::ok) {
                Some(block) if block.is_none_or(Block::is_member) => {
                    members.push(Listed { line: line.into(), stored_name, block });
                }
                Some(Some(block)) if block.has(flag::DELETION_MARKER) => {
                    absent(line, Absence::Deleted);
                }
                _ => absent(line, Absence::Missing),
            }
        }
        self.check_sharing(&members)?;
        Ok(Some(members))
    }

    /// The guesses that some entry has. A list of millions is tried only if `list` lacks a name.
    fn guessed(&self, list: &[u8]) -> Vec<Vec<u8>> {
        let Some(guesses) = &self.guesses else { return Vec::new() };
        let named = lines(list).chain(INTERNAL_NAMES.map(str::as_bytes));
        let known: HashSet<_> = named.filter_map(|it| Some(self.listed_as(it)?.0)).collect();
        if self.hashes.entries().all(|slot| known.contains(&slot.name)) {
            return Vec::new();
        }
        let found = guesses.paths().filter_map(|path| self.listed_as(&bytes_of(path)));
        found.filter(|(id, _)| !known.contains(id)).map(|(_, name)| name).collect()
    }

    pub(super) fn listfile(&mut self) -> Result<Option<Vec<u8>>> {
        let max_size = self.window.len().saturating_mul(8).clamp(8 << 20, DEFAULT_MAX_SIZE);
        Ok(match self.look_up(LISTFILE, max_size).map_err(Error::without_advice)? {
            Lookup::Found(list) => Some(list),
            Lookup::Absent | Lookup::Deleted => None,
        })
    }

    /// The name that a line stands for, if some entry has it.
    pub(super) fn listed_as(&self, line: &[u8]) -> Option<(NameId, Vec<u8>)> {
        let known = |name: Vec<u8>| Some((self.hashes.known_id(&name)?, name));
        known(line.into()).or_else(|| known(backslashed(line)))
    }

    fn check_sharing(&self, members: &[Listed]) -> Result<()> {
        let mut blocks: Vec<_> = members.iter().filter_map(|member| member.block).collect();
        blocks.sort_unstable_by_key(|block| block.position());
        let mut sharing = Sharing::new(self.window.len());
        blocks.into_iter().filter(|block| block.size > 0).try_for_each(|block| {
            sharing.claim(block.position(), block.stored_size.into(), block.size.into())
        })
    }

    pub(in crate::storage) fn list(&mut self) -> Result<Option<Listing>> {
        let mut listing = Listing { findings: self.oddities.clone(), ..Listing::default() };
        let (mut missing, mut omitted) = (None, HashSet::new());
        let listed = self.listed(|line, absence| {
            let name = text_of(line);
            if matches!(absence, Absence::Missing) {
                missing.get_or_insert_with(|| (name.clone(), 0)).1 += 1;
            }
            let name = name.replace('\\', "/");
            let is_told = !matches!(absence, Absence::Missing) || Listing::is_worth_naming(&name);
            if is_told && omitted.insert(name.to_ascii_lowercase()) {
                listing.omit(&name, absence);
            }
        })?;
        let Some(mut members) = listed else { return Ok(None) };
        members.sort_unstable_by(|a, b| a.stored_name.cmp(&b.stored_name));
        listing.entries = members.iter().map(|member| self.entry(member)).collect();
        listing.omissions.sort_by(|a, b| a.name.cmp(&b.name));

        if let Some((first, count)) = missing {
            let message = format!("listed names without a member: {count}, first \"{first}\"");
            listing.findings.push(Finding::of(rules::MPQ_MISSING_MEMBER, message));
        }
        let unlisted;
        (listing.strays, unlisted) = self.strays(&members);
        if unlisted > 0 {
            let message = format!("{LISTFILE} lacks the name of {}", counted(unlisted, "member"));
            listing.findings.push(Finding::of(rules::MPQ_UNLISTED_MEMBER, message));
        }
        Ok(Some(listing))
    }

    fn entry(&self, member: &Listed) -> Entry {
        let name = text_of(&member.stored_name);
        let mut findings = Vec::new();
        let mut note = |rule, why: &str| findings.push(Finding::of(rule, format!("{name} {why}")));
        if !Names::is_reachable(&name) {
            let why = "is never found by the game, which asks with one `\\` between folders \
                       and none in front; pack it under that name";
            note(rules::MPQ_UNREACHABLE_NAME, why);
        }
        let mut locales: Vec<_> = self.hashes.locales(&member.stored_name).collect();
        locales.sort_unstable();
        if locales.array_windows().any(|[a, b]| a == b) {
            note(rules::MPQ_DUPLICATE_NAME, "has a second entry, which is never read");
        }
        if let Some(locale) = locales.iter().find(|&&locale| locale != NEUTRAL_LOCALE) {
            let why = format!("has a copy that only clients of locale {locale:#06X} read");
            note(rules::MPQ_LOCALISED_MEMBER, &why);
        }
        Entry {
            name: name.replace('\\', "/"),
            size: member.block.map(|block| block.size.into()),
            findings,
            address: Address::Member(name),
            fdid: None,
        }
    }

    /// The copies that no listed name finds, and how many names the list lacks.
    fn strays(&self, members: &[Listed]) -> (Vec<Entry>, usize) {
        let listed = members.iter().map(|member| member.stored_name.as_slice());
        let named = listed.chain(INTERNAL_NAMES.map(str::as_bytes));
        let found =
            |name| Some((self.hashes.known_id(name)?, (name, self.hashes.block_index(name, None))));
        let names: HashMap<NameId, _> = named.filter_map(found).collect();
        let mut unnamed = HashSet::new();
        let stray = |slot: &Slot| {
            let index = slot.block()?;
            let block = self.blocks.get(index).ok();
            if block.is_some_and(|block| !block.is_member()) {
                return None;
            }
            let name = match names.get(&slot.name) {
                Some(&(_, read)) if slot.locale == NEUTRAL_LOCALE || read == Some(index) => {
                    return None;
                }
                Some((name, _)) => Some(text_of(name)),
                None => None,
            };
            let mut shown = name.as_ref().map_or_else(
                || {
                    unnamed.insert(slot.name);
                    format!("(unnamed {:08X}{:08X})", slot.name.0, slot.name.1)
                },
                |name| name.replace('\\', "/"),
            );
            if slot.locale != NEUTRAL_LOCALE {
                shown += &format!(" (locale {:#06X})", slot.locale);
            }
            let entry = Entry::new(shown, block.map(|block| block.size.into()));
            Some(Entry { address: Address::Block(index, name), ..entry })
        };
        (self.hashes.entries().filter_map(stray).collect(), unnamed.len())
    }
}

pub(super) fn lines(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let list = list.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(list);
    list.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_empty())
}

fn backslashed(name: &[u8]) -> Vec<u8> {
    name.iter().map(|&byte| if byte == b'/' { b'\\' } else { byte }).collect()
}
