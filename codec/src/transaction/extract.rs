//! Copies files out of any source into a folder.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Transaction;
use super::commit::Staged;
use crate::check::Changed;
use crate::core::error::{Advice, Error, Result, error};
use crate::storage::context::Context;
use crate::storage::litter::{is_hidden, is_thumbnails};
use crate::storage::members::disk_names;
use crate::storage::write::{Purpose, Target};
use crate::storage::{Absence, Entry, Listing, Location, Notice, Source, WriteOptions};
use crate::storage::{disk, is_data_folder, read_file, rules};

/// What was taken out of an archive or an install, and what was left behind.
///
/// No name leads out of the folder, and no file of one extraction replaces another: a name that
/// some system could not hold, or could not tell from another, is changed. No link in the folder
/// is followed, and no hidden file, such as `.git/config`, is written.
///
/// ```
/// use worldcodec::storage::{Archive, Extraction, Source, WriteOptions};
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq/v1-zlib.mpq");
/// # let folder = tempfile::tempdir()?;
/// let archive = Archive::open(path, worldcodec::DEFAULT_MAX_SIZE)?;
/// let listing = archive.list()?.unwrap_or_default();
/// let done = Extraction::run(&archive, listing, &folder, &WriteOptions::new(), |_| {})?;
/// assert_eq!(done.files[0].path, folder.path().join("World/Isle.txt"));
/// assert!(done.left_behind.is_empty());
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
#[must_use = "some files may have been left behind"]
pub struct Extraction {
    /// The files that are in the folder now.
    pub files: Vec<Extracted>,
    /// Why each of the others is not: it is damaged, hidden or without a name, or is something that
    /// a folder cannot hold, such as a mark of deletion.
    pub left_behind: Vec<Error>,
}

/// One file of an [`Extraction`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Extracted {
    /// The file in its source.
    pub entry: Entry,
    /// Where it went.
    pub path: PathBuf,
    /// How many bytes it has.
    pub size: u64,
}

impl Extraction {
    /// Extracts all that can be had of `listing` in one [`Transaction`], and tells `progress` of each
    /// entry. `options` give the size of the largest file, and the inputs that must not be replaced.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written, or lies in a client's `Data` folder. Unless it is forced,
    /// also if the folder has a file of a member's name with other bytes. Nothing has then changed.
    pub fn run(
        source: &dyn Source,
        mut listing: Listing,
        folder: impl AsRef<Path>,
        options: &WriteOptions,
        mut progress: impl FnMut(&Entry),
    ) -> Result<Self> {
        let folder = folder.as_ref();
        disk::resolve(folder)?.ancestors().try_for_each(spare_client)?;
        let mut change = Transaction::in_folders(&[folder], true, options)?;
        let mut staged = Staged { are_copies: true, ..Staged::default() };
        for entry in listing.entries.extract_if(.., |entry| is_thumbnails(&entry.name)) {
            change.tell(Notice::Note(format!("{}: left out", entry.name)));
        }
        let ((entries, left_behind), mut spellings) = (sort_out(listing), Spellings::new());
        let mut done = Self { files: Vec::new(), left_behind };

        for (inside, entry) in disk_names::of(&entries).into_iter().zip(entries) {
            progress(&entry);
            let read = place(folder, &inside, &mut spellings, options)
                .and_then(|target| Ok((source.read_entry(&entry, options.max_size)?, target)));
            let (bytes, target) = match read {
                Ok(read) => read,
                Err(error) => {
                    done.left_behind.push(error);
                    continue;
                }
            };
            let path = target.guard.path.clone();
            if !inside.eq_ignore_ascii_case(&entry.name.replace('\\', "/")) {
                change.tell(Notice::Warning(format!("{} became {}", entry.name, path.display())));
            }
            let size = bytes.len() as u64;
            if !target.exists() || !read_file(&path, size).is_ok_and(|old| old == bytes) {
                if let Err(error) = target.guard.admit((&bytes).into()) {
                    done.left_behind.push(error.about(path.display()));
                    continue;
                } else if target.exists() {
                    change.lose(path.display(), "its content, which is not the member's");
                }
                let fill = |mut file: &File| Ok(file.write_all(&bytes)?);
                let content = change.batch.stage(&target, false, fill).about(path.display())?;
                staged.view.stage(&disk::resolve(&path)?, content);
                staged
                    .changed
                    .push(Changed { location: Location::Path(path.clone()), is_removed: false });
            }
            done.files.push(Extracted { entry, path, size });
        }
        change.settle(&staged)?;
        change.finish().map(|()| done)
    }
}

/// The entries that a folder can hold, and why it cannot hold the rest.
fn sort_out(listing: Listing) -> (Vec<Entry>, Vec<Error>) {
    let mut left = Vec::new();
    let unlisted = listing.findings.iter().filter(|it| it.rule == rules::MPQ_UNLISTED_MEMBER.id);
    left.extend(
        unlisted.map(|it| error!(Invalid, "{}", it.message).advising(Advice::GiveListfile)),
    );
    let of_entries = listing.entries.iter().flat_map(|entry| &entry.findings);
    let localised = of_entries.filter(|it| it.rule == rules::MPQ_LOCALISED_MEMBER.id);
    left.extend(localised.map(|it| error!(Invalid, "{}, which a folder cannot hold", it.message)));
    for omission in listing.omissions {
        let error = match omission.cause {
            Absence::Unreadable(error) => {
                left.push(error);
                continue;
            }
            Absence::Deleted => error!(Invalid, "a folder cannot hold the mark that deletes it"),
            Absence::Missing => error!(Invalid, "the archive lists it, but has no such member"),
            Absence::NotAFile => error!(Invalid, "it is not a regular file"),
            Absence::NotOnDisk => error!(NotOnDisk, "not on disk"),
        };
        left.push(error.about(omission.name));
    }
    let is_wanted = |entry: &Entry| !entry.name.split(['/', '\\']).any(is_hidden);
    let (entries, hidden): (Vec<_>, Vec<_>) = listing.entries.into_iter().partition(is_wanted);
    left.extend(
        hidden.iter().map(|it| error!(Invalid, "left out, as it is hidden").about(&it.name)),
    );
    (entries, left)
}

/// For each folder, the names that it has, by those in lower case.
type Spellings = HashMap<PathBuf, HashMap<OsString, OsString>>;

/// What is there in another letter case is the same file to the game.
fn place(
    folder: &Path,
    inside: &str,
    spellings: &mut Spellings,
    options: &WriteOptions,
) -> Result<Target> {
    let mut path = folder.to_owned();
    for part in inside.split('/') {
        let names = spellings.entry(path.clone()).or_insert_with(|| {
            let names = path.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
            names.map(|name| (name.to_ascii_lowercase(), name)).collect()
        });
        let twin =
            names.get(OsStr::new(&part.to_ascii_lowercase())).filter(|_| !path.join(part).exists());
        path.push(twin.map_or(part.as_ref(), OsString::as_os_str));
        if path.is_symlink() {
            let path = path.display();
            return Err(error!(InvalidArgument, "{path} is a link, which is not followed"));
        }
        spare_client(&path)?;
        // On Windows `GIT~1` is another name for `.git`.
        let real = cfg!(windows).then(|| path.canonicalize().ok()).flatten();
        if real.is_some_and(|it| is_hidden(&it.file_name().unwrap_or_default().to_string_lossy())) {
            return Err(error!(Invalid, "left out, as it is hidden").about(inside));
        }
    }
    Target::at(&path, options, Purpose::Extracted).about(path.display())
}

fn spare_client(folder: &Path) -> Result<()> {
    if is_data_folder(folder) {
        let folder = folder.display();
        return Err(error!(InvalidArgument, "{folder} is a client's data, which is never written"));
    }
    Ok(())
}
