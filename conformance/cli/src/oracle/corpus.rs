//! A user's own files as cases.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use worldcodec::wdl::Expansion;
use worldcodec::{DEFAULT_MAX_SIZE, Format, storage};
use worldcodec_conformance::{Case, oracle};

use crate::failure::{Failure, Outcome};
use crate::output::say;

/// A case for each file of ours below `folder`. Each is read only when its turn comes.
pub fn cases(folder: &Path, expansion: Option<Expansion>) -> Outcome<impl Iterator<Item = Case>> {
    let (mut files, mut entered) = (Vec::new(), HashSet::new());
    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        let fail = |error: io::Error| Failure::bad_call(format!("{}: {error}", path.display()));
        if path.is_file() && path != folder {
            files.extend(is_ours(&path).map_err(fail)?.then_some(path));
        } else if (path.is_dir() || path == folder)
            && entered.insert(path.canonicalize().map_err(fail)?)
        {
            pending.extend(entries(&path).map_err(fail)?.into_iter().rev());
        }
    }
    if files.is_empty() {
        let message = "holds no WDL, WLD or SCN file; archives are not opened";
        return Err(Failure::bad_call(format!("{} {message}", folder.display())));
    }
    Ok(files.into_iter().filter_map(move |path| {
        let bytes = storage::read_file(&path, DEFAULT_MAX_SIZE);
        let bytes =
            bytes.inspect_err(|error| say(format_args!("warning: skipped {error}"))).ok()?;
        let parts: Vec<_> =
            path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        oracle::case_from_file(&format!("corpus/{}", parts.join("/")), bytes, expansion)
    }))
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}

fn is_ours(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(64 << 10).read_to_end(&mut start)?;
    Ok(Format::detect(&start).is_some())
}
