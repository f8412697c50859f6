//! What `check` and `census` take from an install.

use std::path::PathBuf;
use std::sync::Arc;

use worldcodec::FileSet;
use worldcodec::storage::{Gateway, Location, Selection};
use worldcodec::wdl::Expansion;

use crate::failure::Outcome;
use crate::input::{Limit, is_plainly_on_disk};
use crate::install::Install;
use crate::output::say;
use crate::wildcards::expand;

/// The files that `paths` name, and the expansion of their maps if it is known.
///
/// With an install, a path is a pattern in it, and no path stands for all that the game would
/// load. What the install lacks and the disk has is taken from the disk, as in other commands.
pub fn files(
    paths: &[PathBuf],
    install: &Install,
    expansion: Option<Expansion>,
    limit: &Limit,
) -> Outcome<(FileSet, Option<Expansion>)> {
    let mut files = FileSet::new().with_listfile(install.opening.read_names(limit)?);
    let Some((folder, gateway)) = install.as_source(expansion, limit)? else {
        let paths = paths.iter().flat_map(|path| expand(path));
        return Ok((paths.fold(files, FileSet::with_path), expansion));
    };
    let expansion = expansion.or(gateway.expansion());
    let (gateway, mut patterns) = (Arc::new(gateway), Vec::new());
    if install.client.is_some() {
        files = files.with_install(Arc::clone(&gateway));
    }
    for path in paths {
        let name = path.to_string_lossy();
        let is_on_disk = path.exists() || matches!(Location::of(path), Location::Member { .. });
        if is_plainly_on_disk(path) {
            files = expand(path).into_iter().fold(files, FileSet::with_path);
        } else if is_on_disk && !Gateway::exists(&gateway, &*name)? {
            say(format_args!("note: {name}: no file of the install, so read from the disk"));
            files = files.with_path(path);
        } else {
            patterns.push(name);
        }
    }
    if paths.is_empty() || !patterns.is_empty() {
        files = files.with_source(folder.display().to_string(), Selection::new(gateway, patterns));
    }
    Ok((files, expansion))
}
