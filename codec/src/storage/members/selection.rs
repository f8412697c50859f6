//! Chooses some of a source's files by name.

use std::path::Path;

use wildmatch::WildMatch;

use crate::core::error::{Error, Result, error};
use crate::storage::key::fold;
use crate::storage::names::Names;
use crate::storage::{Entry, Key, Listing, Source};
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
    patterns: Vec<Pattern>,
}

impl Selection {
    /// With no pattern, everything is chosen.
    pub fn new(
        source: impl Source + 'static,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let patterns = patterns.into_iter().map(|text| Pattern::new(text.as_ref())).collect();
        Self { source: Box::new(source), patterns }
    }

    /// The file that a pattern names outright, if the source has it.
    fn unlisted(&self, pattern: &Pattern) -> Result<Option<Entry>> {
        let is_there = pattern.is_literal() && self.source.exists(&pattern.text.parse()?)?;
        Ok(is_there.then(|| Entry::new(pattern.text.replace('\\', "/"), None)))
    }

    /// The file of an entry that was chosen by its FileDataID.
    fn read_by_id(&self, entry: &Entry, max_size: u64) -> Result<Option<Vec<u8>>> {
        let key = entry.name.parse::<Key>().ok().filter(|key| key.fdid().is_some());
        match key.filter(|_| self.patterns.iter().any(|pattern| pattern.text == entry.name)) {
            Some(key) => self.source.read(&key, max_size),
            None => Ok(None),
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

    fn folder(&self) -> Option<&Path> {
        self.source.folder()
    }

    fn expansion(&self) -> Option<Expansion> {
        self.source.expansion()
    }

    /// A pattern that chooses nothing is [`NotFound`](crate::ErrorKind::NotFound).
    fn list(&self) -> Result<Option<Listing>> {
        let listing = self.source.list()?;
        if self.patterns.is_empty() {
            return Ok(listing);
        }
        let can_list = listing.is_some();
        let Listing { mut entries, mut omissions, findings } = listing.unwrap_or_default();
        let mut unlisted = Vec::new();
        for pattern in &self.patterns {
            if !entries.iter().any(|entry| pattern.matches(&entry.name)) {
                match self.unlisted(pattern)? {
                    Some(entry) if unlisted.contains(&entry) => {}
                    Some(entry) => unlisted.push(entry),
                    None if !can_list && !pattern.is_literal() => return Ok(None),
                    None => return Err(pattern.matches_nothing(entries)),
                }
            }
        }
        let is_chosen = |name: &str| self.patterns.iter().any(|pattern| pattern.matches(name));
        entries.retain(|entry| is_chosen(&entry.name));
        entries.extend(unlisted);
        omissions.retain(|omission| is_chosen(&omission.name));
        Ok(Some(Listing { omissions, findings, ..entries.into_iter().collect() }))
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        let by_id = self.read_by_id(entry, max_size)?;
        by_id.map_or_else(|| self.source.read_entry(entry, max_size), Ok)
    }

    /// An id has no extension to tell its file's format by.
    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        let by_id = self.read_by_id(entry, crate::DEFAULT_MAX_SIZE)?;
        by_id.map_or_else(|| self.source.peek(entry), |bytes| Ok(Some(bytes)))
    }
}

impl std::fmt::Debug for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.patterns.iter().map(|pattern| &pattern.text)).finish()
    }
}

struct Pattern {
    text: String,
    file: WildMatch,
    below: WildMatch,
}

impl Pattern {
    fn new(text: &str) -> Self {
        // In shells, `**/` also stands for no folder at all.
        let folded = fold(text).replace("**\\", "*");
        let below = if folded.is_empty() { "*".into() } else { format!("{folded}\\*") };
        Self { text: text.into(), file: WildMatch::new(&folded), below: WildMatch::new(&below) }
    }

    fn is_literal(&self) -> bool {
        !self.text.contains(['*', '?'])
    }

    fn matches(&self, name: &str) -> bool {
        let name = fold(name);
        self.file.matches(&name) || self.below.matches(&name)
    }

    fn matches_nothing(&self, entries: Vec<Entry>) -> Error {
        let error = error!(NotFound, "no file matches {}", self.text);
        let names = self.is_literal().then(|| Names::new(entries));
        match names.as_ref().and_then(|names| names.nearest(&self.text)) {
            Some(nearest) => error.adding(format_args!("the nearest is {nearest}")),
            None => error,
        }
    }
}
