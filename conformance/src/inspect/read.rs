//! Reads whatever `check` would check, one file at a time.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::sync_channel;
use std::thread;

use worldcodec::{Error, ErrorKind, Result};

use super::location::read_path;
use super::walk::{Found, Walk};

/// The name and content of each file at or below `path`, members of archives included. Each is read
/// only when its turn comes.
pub fn read_all(path: PathBuf, max_size: u64) -> impl Iterator<Item = (String, Result<Vec<u8>>)> {
    let (sender, finds) = sync_channel(0);
    // The walk calls back, so it needs a thread to become an iterator. Dropping that ends it.
    thread::spawn(move || {
        let visit = |name, found| match sender.send((name, found)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        Walk { max_size, visit }.argument(&path)
    });
    finds.into_iter().filter_map(move |(name, found)| Some((name, content(found, max_size)?)))
}

fn content(found: Found, max_size: u64) -> Option<Result<Vec<u8>>> {
    match found {
        Found::File(path) => Some(read_path(&path, max_size)),
        Found::Piped(bytes) => Some(Ok(bytes)),
        Found::Member { archive, name, is_named, .. } => {
            archive.read_world(&name, is_named, max_size)
        }
        Found::Unreadable(error) | Found::Missing(error) => Some(Err(error)),
        Found::Unlisted => Some(Err(Error::new(ErrorKind::NotFound, "it has no (listfile)"))),
        Found::Archive(_) => None,
    }
}
