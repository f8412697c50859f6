//! Lists the files that an install has on disk.

use super::Casc;
use crate::core::error::{ErrorKind, Result};
use crate::storage::listing::Address;
use crate::storage::{Absence, Entry, Listing};

/// A file is called what the listfile calls it, if that name leads back to it, or else by its id.
pub(super) fn list(casc: &Casc) -> Result<Listing> {
    let root = casc.root()?;
    let name_of = |id| {
        let path = casc.listfile.path(id).filter(|path| path.parse::<u32>().is_err());
        let path = path.filter(|path| casc.id_of_path(root, path) == Some(id));
        path.map_or_else(|| id.to_string(), |path| path.replace('\\', "/"))
    };
    // In the order of their keys, each page of the encoding file is read once.
    let mut winners = Vec::from_iter(root.winners().map(|(id, key)| (key, id)));
    winners.sort_unstable();

    let mut listing = Listing { entries: Vec::with_capacity(winners.len()), ..Listing::default() };
    for (key, id) in winners {
        let name = name_of(id);
        match casc.content.find(&key) {
            Err(error) if error.kind() == ErrorKind::NotOnDisk => {
                if Listing::is_worth_naming(&name) {
                    listing.omit(&name, Absence::NotOnDisk);
                }
            }
            // Where an index or a page is damaged, reading the entry says so.
            found => {
                let entry = Entry::new(name, found.ok().map(|(size, _)| size));
                listing.entries.push(Entry { address: Address::Id(id), ..entry });
            }
        }
    }
    listing.entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    listing.omissions.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(listing)
}
