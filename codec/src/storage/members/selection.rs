//! Chooses some of a source's files by name.

use std::collections::HashSet;
use std::path::Path;

use wildmatch::WildMatch;

use crate::DEFAULT_MAX_SIZE;
use crate::core::error::{Advice, Error, Result, error};
use crate::storage::key::fold;
use crate::storage::listing::Address;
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
        let mut patterns = Vec::from_iter(patterns.into_iter().map(|it| Pattern::new(it.as_ref())));
        let mut seen = HashSet::new();
        patterns.retain(|pattern| seen.insert(fold(&pattern.text)));
        Self { source: Box::new(source), patterns }
    }

    /// The file that a pattern names outright, if the source has it.
    fn named_by(&self, pattern: &Pattern) -> Result<Option<Entry>> {
        let Some(key) = &pattern.key else { return Ok(None) };
        if !self.source.exists(key)? {
            return Ok(None);
        }
        // Whatever keeps it from being read is told to the one who reads it.
        let size = self.source.read(key, DEFAULT_MAX_SIZE).ok().flatten().map(|it| it.len() as u64);
        let address = Address::Asked(self.source.fdid(key)?);
        Ok(Some(Entry { address, ..Entry::new(pattern.text.replace('\\', "/"), size) }))
    }

    /// A source that goes by ids has millions of files, and no spelling of its own for a name. So
    /// it is not listed if each pattern is one of its files.
    fn without_listing(&self) -> Result<Option<Vec<Entry>>> {
        let entry = |pattern: &Pattern| match &pattern.key {
            Some(key) if self.source.fdid(key)?.is_some() => self.named_by(pattern),
            _ => Ok(None),
        };
        self.patterns.iter().map(entry).collect::<Result<Vec<_>>>().map(Option::from_iter)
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

    /// A pattern that chooses nothing is [`NotFound`](crate::ErrorKind::NotFound).
    fn list(&self) -> Result<Option<Listing>> {
        if self.patterns.is_empty() {
            return self.source.list();
        } else if let Some(entries) = self.without_listing()? {
            return Ok(Some(entries.into_iter().collect()));
        }
        let listing = self.source.list()?;
        let can_list = listing.is_some();
        let Listing { mut entries, mut omissions, findings } = listing.unwrap_or_default();
        let mut unlisted = Vec::new();
        for pattern in &self.patterns {
            if !entries.iter().any(|entry| pattern.chooses(entry)) {
                match self.named_by(pattern)? {
                    Some(entry) => unlisted.push(entry),
                    None if !can_list && pattern.key.is_none() => return Ok(None),
                    None => return Err(self.why_nothing_matches(pattern, entries)),
                }
            }
        }
        entries.retain(|entry| self.patterns.iter().any(|pattern| pattern.chooses(entry)));
        entries.extend(unlisted);
        omissions.retain(|it| self.patterns.iter().any(|pattern| pattern.matches(&it.name)));
        Ok(Some(Listing { omissions, findings, ..entries.into_iter().collect() }))
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        let Address::Asked(_) = entry.address else {
            return self.source.read_entry(entry, max_size);
        };
        let bytes = self.source.read(&entry.name.parse()?, max_size)?;
        bytes.ok_or_else(|| error!(NotFound, "no such file").about(&entry.name))
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        match entry.address {
            Address::Asked(_) => self.read_entry(entry, DEFAULT_MAX_SIZE).map(Some),
            _ => self.source.peek(entry),
        }
    }
}

impl std::fmt::Debug for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.patterns.iter().map(|pattern| &pattern.text)).finish()
    }
}

struct Pattern {
    text: String,
    /// The one file that it would name, if it has no wildcard.
    key: Option<Key>,
    file: WildMatch,
    below: WildMatch,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let key = text.parse().ok().filter(|_| !text.contains(['*', '?']));
        // In shells, `**/` also stands for no folder at all.
        let folded = fold(text).replace("**\\", "*");
        let below = if folded.is_empty() { "*".into() } else { format!("{folded}\\*") };
        let (file, below) = (WildMatch::new(&folded), WildMatch::new(&below));
        Self { text: text.into(), key, file, below }
    }

    fn chooses(&self, entry: &Entry) -> bool {
        let id = self.key.as_ref().and_then(Key::fdid);
        (id.is_some() && id == entry.fdid()) || self.matches(&entry.name)
    }

    fn matches(&self, name: &str) -> bool {
        let name = fold(name);
        self.file.matches(&name) || self.below.matches(&name)
    }
}
