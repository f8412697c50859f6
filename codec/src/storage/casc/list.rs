//! Lists the files that an install has on disk.

use super::Casc;
use super::digest::Digest;
use super::root::Root;
use crate::core::error::{ErrorKind, Result};
use crate::storage::key::fold;
use crate::storage::{Absence, Entry, Listing};

pub(super) fn list(casc: &Casc) -> Result<Listing> {
    let root = casc.root()?;
    // In the order of their keys, each page of the encoding file is read once.
    let mut winners = Vec::from_iter(root.winners().map(|(id, key)| (key, id)));
    winners.sort_unstable();
    let sizes = winners.into_iter().map(|(key, id)| (id, size_of(casc, &key).ok()));
    // In the order of their ids, the listfile is read from front to back.
    let mut files = Vec::from_iter(sizes);
    files.sort_unstable();

    let outranked = casc.listfile.outranked_ids();
    let mut listing = Listing { entries: Vec::with_capacity(files.len()), ..Listing::default() };
    for (id, on_disk) in files {
        let name = name_of(casc, root, id, |_| !outranked.contains(&id));
        match on_disk {
            Some(size) => listing.entries.push(Entry { fdid: Some(id), ..Entry::new(name, size) }),
            None if Listing::is_worth_naming(&name) => listing.omit(&name, Absence::NotOnDisk),
            None => {}
        }
    }
    listing.entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    listing.omissions.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(listing)
}

pub(super) fn entry(casc: &Casc, id: u32) -> Result<Option<Entry>> {
    let root = casc.root()?;
    let Some(key) = root.find(id) else { return Ok(None) };
    let name = name_of(casc, root, id, |path| casc.listfile.id(path) == Some(id));
    let size = size_of(casc, &key)?;
    Ok(Some(Entry { fdid: Some(id), ..Entry::new(name, size) }))
}

/// A file is called what the listfile calls it, if that name leads back to it, or else by its id.
fn name_of(casc: &Casc, root: &Root, id: u32, has_its_path: impl Fn(&str) -> bool) -> String {
    let leads_back = |path: &&str| {
        path.parse::<u32>().is_err()
            && root.id(&fold(path)).map_or_else(|| has_its_path(path), |own| own == id)
    };
    let path = casc.listfile.path(id).filter(leads_back);
    path.map_or_else(|| id.to_string(), |path| path.replace('\\', "/"))
}

/// An error means that it is not on disk. Where an index or a page is damaged there is no size, and
/// reading the file says why.
fn size_of(casc: &Casc, key: &Digest) -> Result<Option<u64>> {
    match casc.content.find(key) {
        Err(error) if error.kind() == ErrorKind::NotOnDisk => Err(error),
        found => Ok(found.ok().map(|(size, _)| size)),
    }
}
