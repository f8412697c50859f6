//! A gateway as one source, so that an install can be listed and checked with a mod on top.

use std::collections::BTreeMap;

use super::context::Context;
use super::key::fold;
use super::kind::start_of;
use super::{Absence, Entry, Gateway, Key, Listing, Source, read_file};
use crate::core::error::{Error, Result, error};
use crate::wdl::Expansion;

impl Gateway {
    /// Whether the overlay or a source has this file, which is not read.
    ///
    /// # Errors
    ///
    /// As [`Source::exists`].
    pub fn exists(&self, key: impl Into<Key>) -> Result<bool> {
        Source::exists(self, &key.into())
    }

    /// The source of a listed file that is not one of its own on the disk, as the overlay's are.
    /// Only the lowest can have files that no key finds.
    fn source_of(&self, entry: &Entry) -> Result<&dyn Source> {
        for (position, source) in self.sources.iter().enumerate().rev() {
            if position == 0 || source.exists(&Key::from(&entry.name))? {
                return Ok(source.as_ref());
            }
        }
        Err(error!(NotFound, "no such file").about(&entry.name))
    }
}

impl Source for Gateway {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        let key = self.resolved(key.clone())?;
        let mut reads = self.winners_first()?.map(|source| source.read(&key, max_size));
        reads.find_map(Result::transpose).transpose()
    }

    fn exists(&self, key: &Key) -> Result<bool> {
        let key = self.resolved(key.clone())?;
        let mut answers = self.winners_first()?.map(|source| source.exists(&key));
        answers.find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
    }

    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        let key = self.resolved(key.clone())?;
        let mut entries = self.winners_first()?.map(|source| source.entry(&key));
        let Some(entry) = entries.find_map(Result::transpose).transpose()? else { return Ok(None) };
        Ok(Some(Entry { fdid: self.fdid_in_sources(&key)?, ..entry }))
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        self.fdid_in_sources(&key.clone().completed(&self.listfile))
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        let key = key.clone().completed(&self.listfile);
        self.sources.iter().rev().find_map(|source| source.why_absent(&key))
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
            // A copy that cannot be read still hides those below it.
            for omission in
                listing.omissions.iter().filter(|it| matches!(it.cause, Absence::Unreadable(_)))
            {
                winners.remove(&fold(&omission.name));
            }
            winners.extend(listing.entries.into_iter().map(|entry| (fold(&entry.name), entry)));
            all.omissions.extend(listing.omissions);
            all.findings.extend(listing.findings);
        }
        all.omissions.retain(|omission| !winners.contains_key(&fold(&omission.name)));
        all.omissions.sort_by(|a, b| a.name.cmp(&b.name));
        let in_overlay = self.overlay_names()?;
        for mut entry in winners.into_values() {
            if entry.file().is_some() {
                entry.fdid = self.fdid_of_name(&entry.name)?;
            }
            let own = entry.fdid.and_then(|id| in_overlay.get(&id));
            if own.is_none_or(|own| *own == entry.name) {
                all.entries.push(entry);
            }
        }
        Ok(Some(all))
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        match entry.file() {
            Some(path) => read_file(path, max_size),
            None => self.source_of(entry)?.read_entry(entry, max_size),
        }
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        match entry.file() {
            Some(path) => start_of(path).map(Some).about(path.display()),
            None => self.source_of(entry)?.peek(entry),
        }
    }
}
