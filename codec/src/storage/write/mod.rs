//! The one way in which anything is written: past the guard, and then atomically.

mod guard;
mod lock;
mod replace;

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use self::guard::Target;
pub(super) use self::replace::is_leftover;
use super::client::{is_part_of_casc, is_shipped_archive};
use super::context::Context;
use super::kind::{Kind, START_LEN, start_of};
use super::windows_names::is_device;
use super::{Archive, Location, read_file};
use crate::DEFAULT_MAX_SIZE;
use crate::core::error::{Result, error};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Where `/dev/stdout` leads. Whoever holds such a file open would not see a replacement.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

/// Writes the content into an empty file. It is called again if that file cannot be put in place.
type Fill<'a> = &'a mut dyn FnMut(&File) -> Result<()>;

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
    fn write_to(self, sink: impl Write) -> io::Result<()> {
        let mut sink = BufWriter::new(sink);
        match self {
            Self::Bytes(bytes) => sink.write_all(bytes)?,
            Self::Text(write) => write(&mut sink)?,
        }
        sink.flush()
    }

    fn to_bytes(self) -> io::Result<Cow<'a, [u8]>> {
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

/// What a write has to spare.
#[derive(Clone, Debug)]
pub struct WriteOptions {
    inputs: Vec<Location>,
    pub(super) max_size: u64,
}

impl WriteOptions {
    /// No inputs, and a limit of [`DEFAULT_MAX_SIZE`].
    pub fn new() -> Self {
        Self { inputs: Vec::new(), max_size: DEFAULT_MAX_SIZE }
    }

    /// Names a file that the content was made from. It is replaced only with its own kind of
    /// world file or archive, by whatever name or link the write reaches it.
    #[must_use]
    pub fn input(mut self, input: Location) -> Self {
        self.inputs.push(input);
        self
    }

    /// Sets the size of the largest member, file or PFS archive that a write has to hold.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Self { max_size, ..self }
    }
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self::new()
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It is a result, and goes wherever the caller says.
    Output,
    /// It is kept under a key, whatever it holds. Its folders are made, and it is never a pipe.
    Overlay,
    /// As in an overlay, but it is one of very many, and its name is not the caller's choice.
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

pub(super) fn stream(sink: impl Write, content: Content<'_>) -> Result<Written> {
    content.write_to(sink)?;
    Ok(Written::Streamed)
}

pub(super) fn file(
    path: &Path,
    content: Content<'_>,
    options: &WriteOptions,
    purpose: Purpose,
) -> Result<Written> {
    let admit = |target: &Target<'_>| target.admit(content);
    place(path, options, purpose, &admit, &mut |file| Ok(content.write_to(file)?))
}

/// As [`file`], for an archive that is too large to be made in memory first.
pub(super) fn archive(path: &Path, kind: Kind, fill: Fill<'_>) -> Result<Written> {
    let admit = |target: &Target<'_>| target.admit_kind(Some(kind));
    place(path, &WriteOptions::new(), Purpose::Output, &admit, fill)
}

/// Waits until no other writer is at work on the archive. The turn ends when this is dropped.
pub(super) fn wait_for_turn(archive: &Path) -> Result<Option<File>> {
    Ok(archive.is_file().then(|| lock::wait_for_turn(archive)).transpose()?)
}

/// As [`wait_for_turn`], for a file that need not exist yet.
pub(crate) fn wait_for_turn_beside(file: &Path) -> Result<File> {
    lock::wait_for_turn(file).about(file.display())
}

pub(super) fn check_writable(file: &fs::Metadata) -> Result<()> {
    if file.permissions().readonly() { Err(error!(Io, "the file is read-only")) } else { Ok(()) }
}

fn place(
    path: &Path,
    options: &WriteOptions,
    purpose: Purpose,
    admit: &dyn Fn(&Target<'_>) -> Result<()>,
    fill: Fill<'_>,
) -> Result<Written> {
    if purpose == Purpose::Output && is_device(path) {
        return fill(&File::options().write(true).open(path)?).map(|()| Written::Streamed);
    }
    let old = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Some(metadata),
        // The system has its own words for a folder.
        Ok(other) if purpose == Purpose::Output || other.is_dir() => {
            return fill(&File::create(path)?).map(|()| Written::Streamed);
        }
        Ok(_) => return Err(error!(InvalidArgument, "this is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        // Making the folders says which of them is a file.
        Err(_) if purpose != Purpose::Output && !path.parent().is_some_and(Path::is_dir) => None,
        Err(error) => return Err(error.into()),
    };
    old.as_ref().map_or(Ok(()), check_writable)?;
    let is_input = old.is_some() && guard::is_input_file(path, &options.inputs);
    let old_bytes = old.as_ref().map(|_| {
        let whole = is_input.then(|| read_file(path, options.max_size).ok()).flatten();
        // What may be written but not read is judged by its name.
        whole.or_else(|| start_of(path).ok()).unwrap_or_default()
    });
    admit(&Target { path, old: old_bytes, is_input, purpose })?;
    if old.is_some() && is_shipped_archive(path) {
        return Err(error!(
            InvalidArgument,
            "this is one of the client's own archives, which are never written; \
             put the change in a patch of your own"
        ));
    } else if is_part_of_casc(path) {
        return Err(error!(
            InvalidArgument,
            "this is part of a CASC install, which is never written"
        ));
    }

    let Some(target) = follow_links(path) else {
        return fill(&File::create(path)?).map(|()| Written::Streamed);
    };
    if let Some(folder) = target.parent().filter(|_| purpose != Purpose::Output) {
        fs::create_dir_all(folder).about(folder.display())?;
    }
    // Waiting for the disk would slow an extraction many times over, to save files that are copies.
    let can_be_lost = purpose == Purpose::Extracted && old.is_none();
    replace::replace(&target, old.as_ref(), &mut |file| {
        fill(file)?;
        Ok(if can_be_lost { Ok(()) } else { file.sync_all() }?)
    })?;
    Ok(old.map_or(Written::Added { nearest: None }, |_| Written::Replaced))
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

pub(super) fn member(
    archive: &Path,
    name: &str,
    content: Content<'_>,
    options: &WriteOptions,
) -> Result<Written> {
    Archive::edit(archive, options, |members| {
        let is_present = members.contains(name);
        let is_input = is_present && guard::is_input_member(archive, name, &options.inputs);
        let old = is_present.then(|| {
            let whole = is_input.then(|| members.read(name).ok()).flatten();
            // A damaged member is judged by its name, so that it can be replaced.
            whole.unwrap_or_else(|| members.start_of(name, START_LEN))
        });
        Target { path: Path::new(name), old, is_input, purpose: Purpose::Output }.admit(content)?;
        members.put(name, &content.to_bytes()?)
    })
}
