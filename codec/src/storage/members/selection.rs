//! Chooses some of a source's files by name.

use std::collections::HashSet;
use std::path::Path;

use super::patterns::{Pattern, Patterns};
use crate::DEFAULT_MAX_SIZE;
use crate::core::error::{Advice, Error, ErrorKind, Result, error};
use crate::storage::key::fold;
use crate::storage::listing::Address;
use crate::storage::names::Names;
use crate::storage::{Absence, Entry, Key, Listing, Source, rules};
use crate::wdl::Expansion;

/// A source that lists only the files that some patterns choose. It still reads any file, so that
/// those chosen can be checked against their neighbours.
///
/// A pattern is a path, folded as a [`Key`] is, in which `*` stands for any characters, slashes
/// too, and `?` for one. One that matches a folder chooses all below it. A whole path or a
/// FileDataID chooses its file even if the source does not list it.
///
/// ```
/// use worldcodec::storage::{Archive, Selection, Source};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq/v1-zlib.mpq");
/// let archive = Archive::open(path, worldcodec::DEFAULT_MAX_SIZE)?;
/// let texts = Selection::new(archive, ["*.TXT"]).list()?.unwrap_or_default();
/// assert_eq!(texts.entries[0].name, "World/Isle.txt");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub struct Selection {
    source: Box<dyn Source>,
    patterns: Patterns,
}

impl Selection {
    /// With no pattern, everything is chosen.
    pub fn new(
        source: impl Source + 'static,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let mut selection = Self { source: Box::new(source), patterns: Patterns::default() };
        patterns.into_iter().for_each(|pattern| selection.patterns.add(pattern.as_ref()));
        selection
    }

    /// Adds the file that a pattern names outright, and says whether the source knows of it.
    fn add_named(&self, pattern: &Pattern, listing: &mut Listing) -> Result<bool> {
        let Some(key) = &pattern.key else { return Ok(false) };
        let spelling = pattern.text.replace('\\', "/");
        match self.source.entry(key) {
            Ok(None) => return Ok(false),
            Ok(Some(entry)) => {
                let is_named = entry.fdid().is_some() && !entry.is_nameless();
                let name = if is_named { entry.name } else { spelling };
                listing.entries.push(Entry { name, address: Address::Asked, ..entry });
            }
            Err(error) if error.kind() == ErrorKind::NotOnDisk => {
                listing.omit(&spelling, Absence::Unreadable(error));
            }
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// A source that goes by ids has millions of files, and no spelling of its own for a name. So
    /// it is not listed if each pattern is one of its files.
    fn without_listing(&self) -> Result<Option<Listing>> {
        let mut listing = Listing::default();
        for pattern in &self.patterns.all {
            let id = pattern.key.as_ref().map(|key| self.source.fdid(key)).transpose()?.flatten();
            if id.is_none() || !self.add_named(pattern, &mut listing)? {
                return Ok(None);
            }
        }
        Ok(Some(listing))
    }

    fn by_listing(&self) -> Result<Option<Listing>> {
        let whole = self.source.list()?;
        let can_list = whole.is_some();
        let Listing { entries, mut omissions, findings, .. } = whole.unwrap_or_default();
        let mut is_used = vec![false; self.patterns.all.len()];
        let (entries, others): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| self.patterns.choose(&entry.name, entry.fdid(), &mut is_used));
        let mut listing = Listing { entries, findings, ..Listing::default() };
        for (pattern, is_used) in self.patterns.all.iter().zip(&mut is_used) {
            *is_used = *is_used || self.add_named(pattern, &mut listing)?;
        }
        let named = HashSet::<_>::from_iter(listing.omissions.iter().map(|it| fold(&it.name)));
        let mut unheeded = is_used.clone();
        omissions.retain(|it| {
            // What an install has yet to download is there; what an archive has lost is not.
            let is_there = matches!(it.cause, Absence::NotOnDisk | Absence::Unreadable(_));
            let marks = if is_there { &mut is_used } else { &mut unheeded };
            self.patterns.choose(&it.name, None, marks) && !named.contains(&fold(&it.name))
        });
        listing.omissions.extend(omissions);
        // A member without a name may match a wildcard or lie in a folder, but is no other file.
        let files = HashSet::<_>::from_iter(listing.entries.iter().map(|it| fold(&it.name)));
        if self.patterns.all.iter().all(|pattern| files.contains(&fold(&pattern.text))) {
            listing.findings.retain(|finding| finding.rule != rules::MPQ_UNLISTED_MEMBER.id);
        }
        match self.patterns.all.iter().zip(is_used).find(|(_, is_used)| !is_used) {
            Some((pattern, _)) if !can_list && pattern.key.is_none() => Ok(None),
            Some((pattern, _)) => {
                Err(self.why_nothing_matches(pattern, [others, listing.entries].concat()))
            }
            None => Ok(Some(listing)),
        }
    }

    fn why_nothing_matches(&self, pattern: &Pattern, entries: Vec<Entry>) -> Error {
        let error = match pattern.key.as_ref().and_then(|key| self.source.why_absent(key)) {
            Some(error) => error.in_part(&pattern.text),
            None if entries.iter().any(Entry::is_nameless) => {
                error!(NotFound, "no file matches {}, but some have no names", pattern.text)
                    .advising(Advice::GiveListfile)
            }
            None => error!(NotFound, "no file matches {}", pattern.text),
        };
        let is_path = pattern.key.as_ref().is_some_and(|key| key.path().is_some());
        let names = (is_path && error.advice().is_none()).then(|| Names::new(entries));
        match names.as_ref().and_then(|names| names.nearest(&pattern.text)) {
            Some(nearest) => error.adding(format_args!("the nearest is {nearest}")),
            None => error,
        }
    }
}

impl Source for Selection {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        self.source.read(key, max_size)
    }

    fn exists(&self, key: &Key) -> Result<bool> {
        self.source.exists(key)
    }

    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        self.source.entry(key)
    }

    fn folder(&self) -> Option<&Path> {
        self.source.folder()
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        self.source.fdid(key)
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        self.source.why_absent(key)
    }

    fn expansion(&self) -> Option<Expansion> {
        self.source.expansion()
    }

    /// A pattern that chooses nothing is [`NotFound`](ErrorKind::NotFound). A file that is named
    /// outright but not downloaded is an [`Unreadable`](Absence::Unreadable) omission.
    fn list(&self) -> Result<Option<Listing>> {
        if self.patterns.all.is_empty() {
            return self.source.list();
        }
        let listing = self.without_listing()?;
        let mut listing = if listing.is_some() { listing } else { self.by_listing()? };
        if let Some(Listing { entries, omissions, .. }) = &mut listing {
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            omissions.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Ok(listing)
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        let Address::Asked = entry.address else {
            return self.source.read_entry(entry, max_size);
        };
        let bytes = self.source.read(&entry.name.parse()?, max_size)?;
        bytes.ok_or_else(|| error!(NotFound, "no such file").about(&entry.name))
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        match entry.address {
            Address::Asked => self.read_entry(entry, DEFAULT_MAX_SIZE).map(Some),
            _ => self.source.peek(entry),
        }
    }
}

impl std::fmt::Debug for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.patterns.all.iter().map(|pattern| &pattern.text)).finish()
    }
}
