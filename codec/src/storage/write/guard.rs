//! Refuses the writes that would destroy something by a slip.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Content, Purpose};
use crate::Format;
use crate::core::error::{Result, error};
use crate::storage::Location;
use crate::storage::key::fold;
use crate::storage::kind::{FileKind, START_LEN};

/// What is known of the file or member that is about to be written.
#[derive(Debug)]
pub(crate) struct Guard {
    pub(crate) path: PathBuf,
    /// What is there now, if anything is: all of an input, and the start of any other file.
    pub(crate) old: Option<Vec<u8>>,
    pub(crate) is_input: bool,
    pub(crate) purpose: Purpose,
}

impl Guard {
    pub(crate) fn admit(&self, content: Content<'_>) -> Result<()> {
        let new_bytes = match content {
            Content::Bytes(bytes) => Some(bytes),
            Content::Text(_) => None,
        };
        if self.is_input && new_bytes.is_some() && self.old.as_deref() == new_bytes {
            return Ok(());
        }
        self.admit_kind(new_bytes.and_then(kind_of))?;
        let (name, old) = (self.path.to_string_lossy(), self.old.as_deref().unwrap_or_default());
        match asset_of(&name, old).filter(|_| self.purpose == Purpose::Output) {
            Some(old) if new_bytes.and_then(|new| asset_of(&name, new)) != Some(old) => {
                Err(error!(
                    InvalidArgument,
                    "this is {old}, which another kind of file would replace; choose another name"
                ))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn admit_kind(&self, new: Option<FileKind>) -> Result<()> {
        if self.is_input && self.purpose == Purpose::Extracted {
            return Err(error!(InvalidArgument, "this is an input; extract to another folder"));
        }
        let old = self.old.as_deref().and_then(kind_of);
        if old.is_some() && old == new {
            return Ok(());
        }
        let why = match (old, FileKind::of_path(&self.path)) {
            (Some(old), _) if old.is_archive() => {
                format!("this is an archive, which would be lost; {}", self.name_a_member(old))
            }
            _ if self.is_input => {
                "this is an input, which another kind of file would replace; choose another name"
                    .into()
            }
            _ if self.purpose == Purpose::Extracted => return Ok(()),
            (_, Some(named)) if named.is_archive() && new != Some(named) => {
                format!(
                    "this is the name of {named}, which the file is not; {}",
                    self.name_a_member(named)
                )
            }
            (Some(old), Some(named)) if old == named && self.purpose == Purpose::Output => format!(
                "this is {old}, which another kind of file would replace; choose another name"
            ),
            _ => return Ok(()),
        };
        Err(error!(InvalidArgument, "{why}"))
    }

    fn name_a_member(&self, archive: FileKind) -> String {
        let path = match self.purpose {
            Purpose::Output | Purpose::Extracted => &self.path,
            Purpose::Stored => self.path.file_name().map_or(&*self.path, Path::new),
        };
        let member = if archive == FileKind::Mpq { "World/Maps/Name/Name.wdl" } else { "name.wld" };
        format!("name a member, as in {}/{member}", path.display())
    }
}

/// A map can show what it is late in the file. An MPQ's signature that late is a coincidence.
pub(crate) fn kind_of(bytes: &[u8]) -> Option<FileKind> {
    let world = Format::detect(bytes).map(FileKind::World);
    world.or_else(|| FileKind::of_content(&bytes[..bytes.len().min(START_LEN)]))
}

/// A game's file that is no world file, if its name and its start agree on what it is.
pub(crate) fn asset_of(name: &str, start: &[u8]) -> Option<&'static str> {
    let is_chunked = || start.starts_with(b"REVM") && kind_of(start).is_none();
    match &*name.rsplit_once('.')?.1.to_ascii_lowercase() {
        "adt" | "wdt" if is_chunked() => Some("a map's terrain"),
        "bmp" | "dds" if start.starts_with(b"BM") || start.starts_with(b"DDS ") => {
            Some("a texture")
        }
        _ => None,
    }
}

/// Whether the regular file at `path` is one of the inputs, or the archive of one.
pub(crate) fn is_input_file(path: &Path, inputs: &[Location]) -> bool {
    inputs.iter().any(|input| match input {
        Location::Standard => Handle::stdin()
            .is_ok_and(|stdin| Handle::from_path(path).is_ok_and(|file| file == stdin)),
        Location::Path(input) | Location::Member { archive: input, .. } => is_same(input, path),
    })
}

pub(crate) fn is_input_member(archive: &Path, name: &str, inputs: &[Location]) -> bool {
    inputs.iter().any(|input| match input {
        Location::Member { archive: theirs, name: their_name } => {
            fold(their_name) == fold(name) && is_same(theirs, archive)
        }
        Location::Standard | Location::Path(_) => false,
    })
}

/// Comparing opens both, which for a pipe might never return.
fn is_same(input: &Path, file: &Path) -> bool {
    input.is_file() && same_file::is_same_file(input, file).unwrap_or(false)
}
