//! Copies files out of any source into a folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk_names;
use crate::core::error::{Result, error};
use crate::storage::client::is_data_folder;
use crate::storage::context::Context;
use crate::storage::write::{self, Purpose};
use crate::storage::{Content, Entry, Source, WriteOptions, disk};

/// Extracts one file at each step, and says what became of it. A failure stops no other file.
///
/// No name leads out of the folder, and no file of one extraction replaces another: a name that
/// some system could not hold, or could not tell from another, is changed. Files that were there
/// before are replaced, but no link in the folder is followed.
///
/// ```
/// use worldcodec::storage::{Archive, Extraction, Source, WriteOptions};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq/v1-zlib.mpq");
/// # let folder = tempfile::tempdir()?;
/// let archive = Archive::open(path, worldcodec::DEFAULT_MAX_SIZE)?;
/// let entries = archive.list()?.unwrap_or_default().entries;
/// for extracted in Extraction::new(&archive, entries, &folder, &WriteOptions::new())? {
///     assert_eq!(extracted.path, folder.path().join("World/Isle.txt"));
///     assert_eq!(extracted.size?, 5600);
/// }
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[must_use = "nothing is extracted until it is iterated"]
pub struct Extraction<'a> {
    source: &'a dyn Source,
    folder: PathBuf,
    options: WriteOptions,
    /// Each with its path below the folder.
    files: std::vec::IntoIter<(Entry, String)>,
}

/// What became of one file of an [`Extraction`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Extracted {
    /// The file in its source.
    pub entry: Entry,
    /// Where it went, or would have gone.
    pub path: PathBuf,
    /// Whether its name had to be changed, in more than letter case and slashes.
    pub is_renamed: bool,
    /// How many bytes were written, or why none were.
    pub size: Result<u64>,
}

impl<'a> Extraction<'a> {
    /// Makes `folder`, and plans where in it each of these entries of `source` goes.
    ///
    /// `options` give the size of the largest file, and the inputs that must not be replaced.
    ///
    /// # Errors
    ///
    /// If the folder cannot be made, or lies in a client's `Data` folder.
    pub fn new(
        source: &'a dyn Source,
        entries: Vec<Entry>,
        folder: impl AsRef<Path>,
        options: &WriteOptions,
    ) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        disk::resolve(&folder)?.ancestors().try_for_each(spare_client)?;
        fs::create_dir_all(&folder).about(folder.display())?;
        let paths = disk_names::of(&entries);
        let files = Vec::from_iter(entries.into_iter().zip(paths)).into_iter();
        Ok(Self { source, folder, options: options.clone(), files })
    }

    fn extract(&self, entry: &Entry, inside: &str) -> Result<u64> {
        let bytes = self.source.read_entry(entry, self.options.max_size)?;
        let mut path = self.folder.clone();
        for part in inside.split('/') {
            path.push(part);
            if path.is_symlink() {
                let path = path.display();
                return Err(error!(InvalidArgument, "{path} is a link, which is not followed"));
            }
            spare_client(&path)?;
        }
        write::file(&path, Content::Bytes(&bytes), &self.options, Purpose::Extracted)
            .about(path.display())?;
        Ok(bytes.len() as u64)
    }
}

impl Iterator for Extraction<'_> {
    type Item = Extracted;

    fn next(&mut self) -> Option<Extracted> {
        let (entry, inside) = self.files.next()?;
        Some(Extracted {
            size: self.extract(&entry, &inside),
            is_renamed: !inside.eq_ignore_ascii_case(&entry.name.replace('\\', "/")),
            path: self.folder.join(inside),
            entry,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.files.size_hint()
    }
}

impl ExactSizeIterator for Extraction<'_> {}

impl std::fmt::Debug for Extraction<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Extraction").field("folder", &self.folder).finish_non_exhaustive()
    }
}

fn spare_client(folder: &Path) -> Result<()> {
    if is_data_folder(folder) {
        let folder = folder.display();
        return Err(error!(InvalidArgument, "{folder} is a client's data, which is never written"));
    }
    Ok(())
}
