//! A source that Python keeps, while a selection or a check owns it too.

use std::path::Path;
use std::sync::Arc;

use worldcodec::storage::{Entry, Key, Listing, Source};
use worldcodec::wdl::Expansion;
use worldcodec::{Error, Result};

pub struct Shared(pub Arc<dyn Source>);

impl Source for Shared {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        self.0.read(key, max_size)
    }

    fn exists(&self, key: &Key) -> Result<bool> {
        self.0.exists(key)
    }

    fn entry(&self, key: &Key) -> Result<Option<Entry>> {
        self.0.entry(key)
    }

    fn folder(&self) -> Option<&Path> {
        self.0.folder()
    }

    fn fdid(&self, key: &Key) -> Result<Option<u32>> {
        self.0.fdid(key)
    }

    fn why_absent(&self, key: &Key) -> Option<Error> {
        self.0.why_absent(key)
    }

    fn expansion(&self) -> Option<Expansion> {
        self.0.expansion()
    }

    fn list(&self) -> Result<Option<Listing>> {
        self.0.list()
    }

    fn read_entry(&self, entry: &Entry, max_size: u64) -> Result<Vec<u8>> {
        self.0.read_entry(entry, max_size)
    }

    fn peek(&self, entry: &Entry) -> Result<Option<Vec<u8>>> {
        self.0.peek(entry)
    }
}
