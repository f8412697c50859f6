//! `Data/data`: the indices and the archives, which turn an encoding key into stored bytes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::blte::Blte;
use super::digest::{Digest, from_hex};
use super::index::{BUCKETS, Index, Place, bucket_of};
use super::lazy::Lazy;
use crate::core::error::{Error, ErrorKind, Result, error};
use crate::storage::context::Context;
use crate::storage::{disk, read_file};

/// Real ones have a few MB.
const MAX_INDEX_SIZE: u64 = 256 << 20;

pub(super) struct Store {
    buckets: [Bucket; BUCKETS],
    archives: BTreeMap<u16, PathBuf>,
}

#[derive(Default)]
struct Bucket {
    /// The highest version. Older ones point at space that may have been used again.
    newest: Option<(u32, PathBuf)>,
    index: Lazy<Index>,
}

/// A stored file that is on disk.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    key: Digest,
    archive: &'a Path,
    place: Place,
}

impl Store {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let mut store = Self { buckets: Default::default(), archives: BTreeMap::new() };
        // Opening a pipe might never return.
        for path in disk::entries(folder)?.into_iter().filter(|path| path.is_file()) {
            if let Some((bucket, version)) = index_name(&path) {
                let newest = &mut store.buckets[bucket].newest;
                *newest = newest.take().max(Some((version, path)));
            } else if let Some(number) = archive_name(&path) {
                store.archives.insert(number, path);
            }
        }
        Ok(store)
    }

    /// The first of some stored forms of one file that is on disk.
    pub(super) fn find(&self, keys: &[Digest]) -> Result<Stored<'_>> {
        let mut absent_archive = None;
        for &key in keys {
            let Some(place) = self.place(&key)? else { continue };
            match self.archives.get(&place.archive) {
                Some(archive) => return Ok(Stored { key, archive, place }),
                None => absent_archive = Some(place.archive),
            }
        }
        Err(match absent_archive {
            Some(number) => error!(NotOnDisk, "there is no data.{number:03}"),
            None => error!(NotOnDisk, "no index has it"),
        })
    }

    fn place(&self, key: &Digest) -> Result<Option<Place>> {
        let bucket = bucket_of(key);
        let Bucket { newest: Some((_, path)), index } = &self.buckets[bucket] else {
            return Ok(None);
        };
        let index = index.get(|| {
            match Index::parse(&read_file(path, MAX_INDEX_SIZE).map_err(unless_gone)?)? {
                index if index.bucket() == bucket => Ok(index),
                _ => Err(error!(Damaged, "it is the index of another bucket")),
            }
        });
        index.and_then(|index| index.find(key)).in_part(name(path))
    }
}

impl Stored<'_> {
    /// Hands the opened file to `read`. Each has a handle of its own, so threads need no lock.
    pub(super) fn with<T>(
        self,
        size: Option<u64>,
        read: impl FnOnce(Blte<File>) -> Result<T>,
    ) -> Result<T> {
        let Place { offset, size: len, .. } = self.place;
        let file = File::open(self.archive).about(self.archive.display()).map_err(unless_gone)?;
        let opened = Blte::open(file, offset..offset + len, &self.key, size);
        opened.and_then(read).in_part(format_args!("{} at {offset}", name(self.archive)))
    }
}

/// The launcher replaces files as it updates, which is not the same as a key that names nothing.
fn unless_gone(error: Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => {
            error!(NotOnDisk, "its file has gone since the install was opened").caused_by(error)
        }
        _ => error,
    }
}

fn name(path: &Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}

/// The bucket and version in a name such as `0f0000002a.idx`.
pub(super) fn index_name(path: &Path) -> Option<(usize, u32)> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let [bucket, version @ ..] = from_hex::<5>(name.strip_suffix(".idx")?)?;
    Some((bucket.into(), u32::from_be_bytes(version))).filter(|&(bucket, _)| bucket < BUCKETS)
}

/// The number in a name such as `data.007`.
fn archive_name(path: &Path) -> Option<u16> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    name.strip_prefix("data.")?.parse().ok().filter(|number| name == format!("data.{number:03}"))
}
