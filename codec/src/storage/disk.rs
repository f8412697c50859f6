//! Finds game paths on a disk that may tell letter cases apart and may have links.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use super::context::Context;
use super::write::is_in_journal;
use crate::core::error::{Result, error};

/// What a folder holds, sorted. Empty if there is no such folder.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths: io::Result<Vec<_>> = match fs::read_dir(folder) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect(),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(Vec::new()),
        // Wine has another error for a file.
        Err(_) if folder.is_file() => Ok(Vec::new()),
        Err(error) => Err(error),
    };
    let mut paths = paths.about(folder.display())?;
    paths.sort();
    Ok(paths)
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Where a folded path is below `root`, in whatever case; or else where it belongs.
pub(super) fn locate(root: &Path, folded: &str) -> Result<PathBuf> {
    check_game_path(folded)?;
    let parts: Vec<_> = folded.split('\\').collect();
    // Extracting several archives leaves `World` beside `WORLD`, so every spelling is searched.
    let mut spellings = vec![root.to_owned()];
    for (depth, part) in parts.iter().enumerate() {
        let mut deeper = Vec::new();
        for folder in &spellings {
            deeper.extend(entries(folder)?.into_iter().filter(|path| is_named(path, part)));
        }
        if deeper.is_empty() {
            spellings[0].extend(&parts[depth..]);
            return Ok(spellings.swap_remove(0));
        }
        spellings = deeper;
    }
    match spellings.as_slice() {
        [first, second, ..] => Err(ambiguous(first, second)),
        _ => Ok(spellings.swap_remove(0)),
    }
}

pub(super) fn check_game_path(folded: &str) -> Result<()> {
    if !folded.split('\\').all(is_plain_name) {
        return Err(error!(
            InvalidArgument,
            "\"{folded}\" is not a game path: each part must be a name, not `..` or a drive"
        ));
    }
    Ok(())
}

pub(crate) fn ambiguous(first: &Path, second: &Path) -> crate::Error {
    let (first, second) = (first.display(), second.display());
    error!(Refused, "{first} and {second} differ only in letter case; remove one of them")
}

/// Windows drops dots and spaces from the end of a name, and reads `:` as a drive or a stream.
pub(super) fn is_plain_name(part: &str) -> bool {
    !part.trim_end_matches(['.', ' ']).is_empty()
        && !part.contains(|character: char| character == ':' || character.is_control())
}

/// The absolute form of `path`, free of links and `..`. The end of it need not exist.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path).about(path.display())?.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) => {
                resolved.push(name);
                if resolved.symlink_metadata().is_ok() {
                    resolved = follow(resolved)?;
                }
            }
            // On Windows a root has to be spelled as what lies below it will be: `\\?\C:\`.
            Component::RootDir => {
                resolved.push(component);
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
            prefix => resolved.push(prefix),
        }
    }
    Ok(resolved)
}

fn follow(path: PathBuf) -> Result<PathBuf> {
    match path.canonicalize() {
        Ok(real) => Ok(if is_in_journal(&real) { path } else { real }),
        Err(_) if fs::read_link(&path).is_ok_and(|to| is_in_journal(&to)) => Ok(path),
        Err(why) => Err(error!(Refused, "{} is a link that leads nowhere: {why}", path.display())),
    }
}
