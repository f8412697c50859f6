//! Tells world files and archives from other files.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Mpq, Pfs};
use crate::Format;

/// As much as [`Format::detect`] asks for.
pub(crate) const START_LEN: usize = 64 << 10;

/// A kind of file that this crate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    World(Format),
    Pfs,
    Mpq,
}

impl FileKind {
    /// Goes by the content, and by the extension only if that says nothing.
    pub(crate) fn of(path: &Path, start: &[u8]) -> Option<Self> {
        Self::of_content(start).or_else(|| Self::of_path(path))
    }

    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        Self::of_name(&path.file_name()?.to_string_lossy())
    }

    pub(crate) fn of_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "s3d" | "eqg" | "pfs" | "pak" => Some(Self::Pfs),
            "mpq" => Some(Self::Mpq),
            other => Format::ALL.iter().copied().find(|it| it.name() == other).map(Self::World),
        }
    }

    /// MPQ comes last: its signature may stand at any multiple of 512, so others can hold it.
    pub(crate) fn of_content(start: &[u8]) -> Option<Self> {
        // World of Warcraft's other files start with MVER too, and some have nothing else.
        let is_lone_version = |format: &Format| *format == Format::Wdl && start.len() < 16;
        let world = Format::detect(start).filter(|it| !is_lone_version(it)).map(Self::World);
        world
            .or_else(|| Pfs::is_pfs(start).then_some(Self::Pfs))
            .or_else(|| Mpq::is_mpq(start).then_some(Self::Mpq))
    }

    pub(crate) fn is_archive(self) -> bool {
        matches!(self, Self::Pfs | Self::Mpq)
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World(format) => write!(f, "a {} file", format.name().to_ascii_uppercase()),
            Self::Pfs => f.write_str("an EverQuest archive"),
            Self::Mpq => f.write_str("an MPQ archive"),
        }
    }
}

/// Enough of a regular file to tell its kind.
pub(crate) fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(START_LEN as u64).read_to_end(&mut start)?;
    Ok(start)
}
