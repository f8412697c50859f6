//! How bytes reach the disk: past the guard, and then atomically.
//!
//! [`Transaction`](crate::Transaction) stands on this, and knows what the bytes mean.

mod batch;
mod guard;
mod journal;
mod lock;
mod options;
mod replace;

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use self::batch::Batch;
pub(crate) use self::guard::{Guard, asset_of, is_input_file, is_input_member, kind_of};
pub(crate) use self::journal::interrupted_change;
pub(super) use self::journal::is_in_journal;
pub use self::options::{Notice, WriteOptions};
use self::replace::Draft;
pub(crate) use self::replace::folder_of;
pub(super) use self::replace::is_leftover;
use super::client::{is_part_of_casc, is_shipped_archive};
use super::context::Context;
use super::kind::start_of;
use super::read_file;
use super::windows_names::is_device;
use crate::core::error::{Result, error};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Where `/dev/stdout` leads. Whoever holds such a file open would not see a replacement.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

/// What is to be written.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Content<'a> {
    /// Any file, whose kind is told from these bytes.
    Bytes(&'a [u8]),
    /// Text, such as the JSON form, that a function streams so that it is never held in memory.
    Text(&'a dyn Fn(&mut dyn Write) -> io::Result<()>),
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Content<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::Bytes(bytes.as_ref())
    }
}

impl<'a> Content<'a> {
    pub(crate) fn write_to(self, sink: impl Write) -> io::Result<()> {
        let mut sink = BufWriter::new(sink);
        match self {
            Self::Bytes(bytes) => sink.write_all(bytes)?,
            Self::Text(write) => write(&mut sink)?,
        }
        sink.flush()
    }

    pub(crate) fn to_bytes(self) -> io::Result<Cow<'a, [u8]>> {
        let Self::Bytes(bytes) = self else {
            let mut text = Vec::new();
            return self.write_to(&mut text).map(|()| text.into());
        };
        Ok(bytes.into())
    }
}

impl fmt::Debug for Content<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(bytes) => write!(f, "Bytes({})", bytes.len()),
            Self::Text(_) => f.write_str("Text"),
        }
    }
}

/// What a write did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Written {
    /// There was no such file or member.
    #[non_exhaustive]
    Added {
        /// A member of the same archive that the name may be a slip for.
        nearest: Option<String>,
    },
    /// It took the place of one.
    Replaced,
    /// It went to a pipe, a terminal or an open descriptor.
    Streamed,
}

/// Why a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is a result, and goes wherever the caller says.
    Output,
    /// It is kept under a name, whatever it holds. Its folders are made, and it is never a pipe.
    Stored,
    /// It is stored too, but is one of very many, and its name is not the caller's choice.
    Extracted,
}

/// Replaces or creates a file, so that a reader finds the old content or the new, never a part.
///
/// An existing file keeps its permissions, and its owner and group where the system allows. A
/// symbolic link is followed, and stays a link. The file's other hard links keep the old content.
/// What cannot be replaced, such as a pipe or a terminal, is written to directly.
///
/// # Errors
///
/// Every error starts with the path, and leaves an existing file as it was. A file that is marked
/// read-only is refused. So is, as an [`InvalidArgument`](crate::ErrorKind::InvalidArgument), a
/// write that can only be a slip:
///
/// - anything but an archive of the same kind over an archive, or under the name of one;
/// - anything but a file of the same format over a world file that has its format's extension;
/// - anything over an archive that came with a World of Warcraft client, in its `Data` folder;
/// - anything into a CASC install's `Data` folder, or over its `.build.info`.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let written = file(path, Content::Bytes(bytes), &WriteOptions::new(), Purpose::Output);
    written.map(drop).about(path.display())
}

pub(crate) fn stream(sink: impl Write, content: Content<'_>) -> Result<Written> {
    content.write_to(sink)?;
    Ok(Written::Streamed)
}

pub(crate) fn file(
    path: &Path,
    content: Content<'_>,
    options: &WriteOptions,
    purpose: Purpose,
) -> Result<Written> {
    let target = Target::at(path, options, purpose)?;
    target.guard.admit(content)?;
    if target.is_stream {
        return stream(open_stream(path)?, content);
    }
    if purpose != Purpose::Output {
        fs::create_dir_all(folder_of(&target.path)).about(folder_of(&target.path).display())?;
    }
    let draft = Draft::beside(&target.path)?;
    target.fill(&draft.file, |file| Ok(content.write_to(file)?))?;
    draft.put_at(&target.path)?;
    Ok(target.written())
}

pub(crate) fn open_stream(path: &Path) -> io::Result<File> {
    File::options().write(true).truncate(!is_device(path)).open(path)
}

/// The file that a write to `path` replaces, or `None` if that is a pipe, a device or a descriptor.
pub(crate) fn file_at(path: &Path) -> Option<PathBuf> {
    let is_stream = is_device(path) || path.metadata().is_ok_and(|it| !it.is_file());
    (!is_stream).then(|| follow_links(path))?
}

/// A place on the disk that may be written.
#[derive(Debug)]
pub(crate) struct Target {
    /// Past any link to it.
    pub(crate) path: PathBuf,
    pub(crate) is_stream: bool,
    /// It has yet to admit the content.
    pub(crate) guard: Guard,
    old: Option<Metadata>,
}

impl Target {
    pub(crate) fn at(path: &Path, options: &WriteOptions, purpose: Purpose) -> Result<Self> {
        let file = file_at(path);
        let old = match (!is_device(path)).then(|| fs::metadata(path)) {
            Some(Ok(metadata)) if metadata.is_file() => Some(metadata),
            Some(Ok(metadata)) if metadata.is_dir() => {
                return Err(error!(Io, "this is a folder, not a file"));
            }
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => None,
        };
        if file.is_none() && purpose != Purpose::Output {
            return Err(error!(InvalidArgument, "this is not a regular file"));
        } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(error!(Io, "the file is read-only"));
        }
        let is_input = old.is_some() && is_input_file(path, &options.inputs);
        let old_bytes = old.as_ref().map(|_| {
            let whole = is_input.then(|| read_file(path, options.max_size).ok()).flatten();
            // What may be written but not read is judged by its name.
            whole.or_else(|| start_of(path).ok()).unwrap_or_default()
        });
        if old.is_some() && is_shipped_archive(path) {
            return Err(error!(
                InvalidArgument,
                "this is one of the client's own archives, which are never written; \
                 put the change in a patch of your own"
            ));
        } else if is_part_of_casc(path) {
            let why = "this is part of a CASC install, which is never written";
            return Err(error!(InvalidArgument, "{why}"));
        }
        let guard = Guard { path: path.into(), old: old_bytes, is_input, purpose };
        Ok(Self {
            is_stream: file.is_none(),
            path: file.unwrap_or_else(|| path.into()),
            guard,
            old,
        })
    }

    pub(crate) fn exists(&self) -> bool {
        self.old.is_some()
    }

    pub(crate) fn written(&self) -> Written {
        if self.exists() { Written::Replaced } else { Written::Added { nearest: None } }
    }

    /// Makes an empty `file` ready to take this one's place.
    fn fill(&self, file: &File, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        self.old.iter().try_for_each(|old| replace::inherit(file, old))?;
        fill(file)?;
        // Waiting for the disk would slow an extraction many times over, to save files that are copies.
        let can_be_lost = self.guard.purpose == Purpose::Extracted && !self.exists();
        Ok(if can_be_lost { Ok(()) } else { file.sync_all() }?)
    }
}

/// Unlike `canonicalize`, this also finds a target that does not exist yet. `None` if the links
/// lead to an open descriptor.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        if DESCRIPTOR_FOLDERS.iter().any(|folder| target.starts_with(folder)) {
            return None;
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target.pop();
        target.push(link);
    }
    Some(target)
}
