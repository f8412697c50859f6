//! A user's own files as cases.

use std::path::Path;

use worldcodec::DEFAULT_MAX_SIZE;
use worldcodec::wdl::Expansion;
use worldcodec_conformance::inspect::read_all;
use worldcodec_conformance::{Case, oracle};

use crate::failure::{Failure, Outcome};
use crate::output::say;

/// A case for each file of ours below `folder`, named by its path from there.
pub fn cases(folder: &Path, expansion: Option<Expansion>) -> Outcome<impl Iterator<Item = Case>> {
    let root = if folder.is_dir() { folder } else { folder.parent().unwrap_or(folder) };
    let root = root.display().to_string();
    let case = move |(path, bytes): (String, worldcodec::Result<Vec<u8>>)| {
        let bytes =
            bytes.inspect_err(|error| say(format_args!("warning: skipped {path}: {error}")));
        let below = Path::new(&path).strip_prefix(&root).ok()?;
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
        oracle::case_from_file(&format!("corpus/{}", parts.join("/")), bytes.ok()?, expansion)
    };
    let mut cases = read_all(folder.to_owned(), DEFAULT_MAX_SIZE).filter_map(case).peekable();
    if cases.peek().is_none() {
        return Err(Failure::bad_call(format!(
            "{} holds no WDL, WLD or SCN file",
            folder.display()
        )));
    }
    Ok(cases)
}
