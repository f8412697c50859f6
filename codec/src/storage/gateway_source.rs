//! A gateway as one source, so that an install can be listed and checked with a mod on top.

use std::collections::BTreeMap;

use super::key::fold;
use super::{Entry, Gateway, Key, Listing, Source};
use crate::core::error::{Result, error};
use crate::wdl::Expansion;

impl Gateway {
    /// Whether the overlay or a source has this file, which is not read.
    ///
    /// # Errors
    ///
    /// If one of them cannot tell.
    pub fn exists(&self, key: impl Into<Key>) -> Result<bool> {
        Source::exists(self, &key.into())
    }

    /// The source that a listed file came from. Only the lowest can have files that no key finds.
    fn source_of(&self, entry: &Entry) -> Result<&dyn Source> {
        let mut sources = self.winners_first()?.peekable();
        while let Some(source) = sources.next() {
            if sources.peek().is_none() || source.exists(&Key::from(&entry.name))? {
                return Ok(source);
            }
        }
        Err(error!(NotFound, "no such file").about(&entry.name))
    }
}

impl Source for Gateway {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        let key = self.completed(key.clone());
        let mut reads = self.winners_first()?.map(|source| source.read(&key, max_size));
        reads.find_map(Result::transpose).transpose()
    }

    fn exists(&self, key: &Key) -> Result<bool> {
        let key = self.completed(key.clone());
        let mut answers = self.winners_first()?.map(|source| source.exists(&key));
        answers.find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
    }

    fn expansion(&self) -> Option<Expansion> {
        Gateway::expansion(self)
    }

    /// The copy of each file that wins. `None` if no source can name its files.
    fn list(&self) -> Result<Option<Listing>> {
        let listings = self.winners_first()?.filter_map(|source| source.list().transpose());
        let mut listings = listings.collect::<Result<Vec<_>>>()?;
        if listings.len() <= 1 {
            return Ok(listings.pop());
        }
        let (mut all, mut winners) = (Listing::default(), BTreeMap::new());
        for listing in listings.into_iter().rev() {
            winners.extend(listing.entries.into_iter().map(|entry| (fold(&entry.name), entry)));
            all.omissions.extend(listing.omissions);
            all.findings.extend(listing.findings);
        }
        all.omissions.retain(|omission| !winners.contains_key(&fold(&omission.name)));
        all.omissions.sort_by(|a, b| a.name.cmp(&b.name));
        all.entries = winners.into_values().collect();
        Ok(Some(all))
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        self.source_of(entry)?.read_entry(entry, max_size)
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        self.source_of(entry)?.peek(entry)
    }
}
