//! Files by their content keys.

use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::Keyring;
use super::build::Config;
use super::digest::{Digest, md5};
use super::encoding::{Encoding, Forms};
use super::lazy::Lazy;
use super::store::{Store, Stored};
use crate::core::error::{Result, error};
use crate::core::limits::{check_ceiling, check_size};
use crate::storage::context::Context;
use crate::storage::disk;

/// The largest real one has 194 MB.
const MAX_ENCODING_SIZE: u64 = 2 << 30;
/// Enough to tell a format.
const START_LEN: u64 = 4 << 10;

pub(super) struct Content {
    store: Store,
    encoding_key: Digest,
    encoding_size: Option<u64>,
    encoding: Lazy<Mutex<Encoding<File>>>,
    keys: Keyring,
}

impl Content {
    pub(super) fn open(data: &Path, config: &Config, keys: Keyring) -> Result<Self> {
        Ok(Self {
            store: Store::open(&disk::locate(data, "data")?)?,
            encoding_key: config.encoding,
            encoding_size: config.encoding_size,
            encoding: Lazy::default(),
            keys,
        })
    }

    /// The size of a file that is on disk, and where it is.
    pub(super) fn find(&self, key: &Digest) -> Result<(u64, Stored<'_>)> {
        let forms = self
            .encoding()
            .and_then(|it| it.lock().unwrap_or_else(PoisonError::into_inner).find(key));
        let Forms { size, keys } = forms
            .in_part("the encoding file")?
            .ok_or_else(|| error!(NotOnDisk, "the encoding file does not have it"))?;
        Ok((size, self.store.find(&keys)?))
    }

    pub(super) fn read(&self, key: &Digest, max_size: u64) -> Result<Vec<u8>> {
        let (size, stored) = self.find(key)?;
        check_size(size, max_size)?;
        stored.with(Some(size), |mut blte| match blte.read(&self.keys)? {
            bytes if md5(&bytes) == *key => Ok(bytes),
            _ => Err(error!(Damaged, "the MD5 of its content is wrong")),
        })
    }

    pub(super) fn read_start(&self, key: &Digest) -> Result<Vec<u8>> {
        let (size, stored) = self.find(key)?;
        stored.with(Some(size), |mut blte| blte.read_start(START_LEN, &self.keys))
    }

    fn encoding(&self) -> Result<&Mutex<Encoding<File>>> {
        self.encoding.get(|| {
            self.store.find(&[self.encoding_key])?.with(self.encoding_size, |blte| {
                check_ceiling(blte.size(), MAX_ENCODING_SIZE)?;
                Encoding::open(blte).map(Mutex::new)
            })
        })
    }
}
