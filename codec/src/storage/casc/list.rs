//! Lists the files that an install has on disk.

use super::Casc;
use super::digest::Digest;
use crate::core::error::{ErrorKind, Result};
use crate::storage::key::fold;
use crate::storage::listing::Address;
use crate::storage::{Absence, Entry, Listing};

/// A file is called what the listfile calls it, if that name leads back to it, or else by its id.
pub(super) fn list(casc: &Casc) -> Result<Listing> {
    let root = casc.root()?;
    // In the order of their keys, each page of the encoding file is read once.
    let mut winners = Vec::from_iter(root.winners().map(|(id, key)| (key, id)));
    winners.sort_unstable();
    let sizes = winners.into_iter().map(|(key, id)| (id, size_if_on_disk(casc, &key)));
    // In the order of their ids, the listfile is read from front to back.
    let mut files = Vec::from_iter(sizes);
    files.sort_unstable();

    let outranked = casc.listfile.outranked_ids();
    let name_of = |id| {
        let path = casc.listfile.path(id).filter(|path| path.parse::<u32>().is_err())?;
        let leads_back = root.id(&fold(path)).map_or(!outranked.contains(&id), |own| own == id);
        leads_back.then(|| path.replace('\\', "/"))
    };
    let mut listing = Listing { entries: Vec::with_capacity(files.len()), ..Listing::default() };
    for (id, on_disk) in files {
        let name = name_of(id).unwrap_or_else(|| id.to_string());
        match on_disk {
            Some(size) => {
                listing.entries.push(Entry { address: Address::Id(id), ..Entry::new(name, size) })
            }
            None if Listing::is_worth_naming(&name) => listing.omit(&name, Absence::NotOnDisk),
            None => {}
        }
    }
    listing.entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    listing.omissions.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(listing)
}

/// Where an index or a page is damaged there is no size, and reading the file says why.
fn size_if_on_disk(casc: &Casc, key: &Digest) -> Option<Option<u64>> {
    match casc.content.find(key) {
        Err(error) if error.kind() == ErrorKind::NotOnDisk => None,
        found => Some(found.ok().map(|(size, _)| size)),
    }
}
