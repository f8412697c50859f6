//! The members that `(listfile)` names, and what is odd about those names.

use std::collections::HashSet;
use std::io::{Read, Seek};

use super::block_table::{Block, flag};
use super::hash_table::{NEUTRAL_LOCALE, NameId};
use super::{Lookup, Mpq, attributes};
use crate::core::error::Result;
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
        let Some(list) = self.listfile()? else { return Ok(self.hashes.is_empty().then(Vec::new)) };
        let (mut seen, mut members) = (HashSet::new(), Vec::new());
        for line in lines(&list) {
            let Some((id, stored_name)) = self.listed_as(line) else {
                absent(line, Absence::Missing);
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
            let is_told = matches!(absence, Absence::Deleted) || Listing::is_worth_naming(&name);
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
        if let unlisted @ 1.. = self.count_unlisted(&members) {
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

    fn count_unlisted(&self, members: &[Listed]) -> usize {
        let listed = members.iter().map(|member| member.stored_name.as_slice());
        let named = listed.chain(INTERNAL_NAMES.map(str::as_bytes));
        let mut seen: HashSet<NameId> = named.filter_map(|it| self.hashes.known_id(it)).collect();
        let is_member = |index| self.blocks.get(index).map_or(true, Block::is_member);
        self.hashes.entries().filter(|&(id, index)| is_member(index) && seen.insert(id)).count()
    }
}

pub(super) fn lines(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let list = list.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(list);
    list.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_empty())
}

/// A name that is not UTF-8 is Latin-1.
pub(super) fn text_of(name: &[u8]) -> String {
    let latin1 = |_| name.iter().copied().map(char::from).collect();
    str::from_utf8(name).map_or_else(latin1, str::to_owned)
}

fn backslashed(name: &[u8]) -> Vec<u8> {
    name.iter().map(|&byte| if byte == b'/' { b'\\' } else { byte }).collect()
}
