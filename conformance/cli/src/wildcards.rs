//! `*` and `?` in a list of files, which the shells of Windows leave to the program.
//!
//! The whole command line cannot be expanded, since it may have patterns for an archive, and an
//! adapter's own arguments.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, glob_with};

/// The files that `path` stands for, by name. As in a POSIX shell, that is itself if none fits.
pub fn expand(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|text| cfg!(windows) && text.contains(['*', '?']));
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // Brackets are ordinary on Windows, and there is no way to quote them.
    let found = pattern.and_then(|pattern| glob_with(&pattern.replace('[', "[[]"), options).ok());
    // A folder that cannot be read stays in the list, to be reported.
    let found = found.into_iter().flatten().map(|it| it.unwrap_or_else(|it| it.path().into()));
    let found: Vec<_> = found.collect();
    if found.is_empty() { vec![path.into()] } else { found }
}
