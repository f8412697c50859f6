//! Finds the copy of a file that wins, and if that is a delta, all that it has to be applied to.

use std::path::Path;

use super::layer::{Layer, Offer};
use crate::core::error::{Error, Result, error};
use crate::storage::context::Context;
use crate::storage::mpq::{Lookup, Stored, Version};
use crate::storage::{Delta, Key};

/// `layers` has the lowest priority first.
pub(super) fn read(layers: &[Layer], key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
    let Some(name) = key.path() else { return Ok(None) };
    let mut offers = layers.iter().rev().flat_map(|layer| layer.offers(name, max_size));
    let Some(Offer { place, content, .. }) = offers.next() else { return Ok(None) };
    match content? {
        Lookup::Absent | Lookup::Deleted => Ok(None),
        Lookup::Found(Stored::Whole(bytes)) => Ok(Some(bytes)),
        Lookup::Found(Stored::Delta(delta)) => {
            let links = vec![Link { delta, place, next: None }];
            Chain { name, links }.resolve(offers).map(Some)
        }
    }
}

/// The deltas that lead to the newest version. The first is the one that makes it.
struct Chain<'a> {
    name: &'a str,
    links: Vec<Link<'a>>,
}

struct Link<'a> {
    delta: Delta,
    place: &'a Path,
    /// The link that takes this one's result.
    next: Option<usize>,
}

impl<'a> Chain<'a> {
    /// A delta need not be against the copy just below it, so only MD5s say what belongs together.
    /// They also vouch for the result, whatever was passed over on the way.
    fn resolve(mut self, mut older: impl Iterator<Item = Offer<'a>>) -> Result<Vec<u8>> {
        // The general archives and the locale's are each patched by updates of their own.
        let mut has_ended = [false; 2];
        let (mut damage, mut obstacle) = (None, None);
        while self.links[self.links.len() - 1].delta.needs_old() {
            let Some(offer) = older.find(|it| !has_ended[usize::from(it.is_localised)]) else {
                return Err(damage.unwrap_or_else(|| self.does_not_fit(obstacle)));
            };
            let what = match offer.content {
                Ok(Lookup::Found(Stored::Delta(delta))) => {
                    if let next @ Some(_) = self.wanting(delta.new) {
                        self.links.push(Link { delta, place: offer.place, next });
                    }
                    continue;
                }
                Ok(Lookup::Found(Stored::Whole(bytes))) => {
                    let version = Version::of(&bytes);
                    // An update that was merged into the base archives may have been left behind.
                    if version == self.links[0].delta.new {
                        return Ok(bytes);
                    } else if let Some(first) = self.wanting(version) {
                        return self.apply(first, bytes);
                    }
                    format!("has {version}")
                }
                Ok(Lookup::Deleted | Lookup::Absent) => "deletes it".into(),
                Err(error) => {
                    damage.get_or_insert(error);
                    continue;
                }
            };
            has_ended[usize::from(offer.is_localised)] = true;
            obstacle.get_or_insert(format!("{} {what}", offer.place.display()));
        }
        self.apply(self.links.len() - 1, Vec::new())
    }

    /// The newest link that starts from this version.
    fn wanting(&self, version: Version) -> Option<usize> {
        self.links.iter().position(|link| link.delta.old == version)
    }

    fn apply(&self, first: usize, old: Vec<u8>) -> Result<Vec<u8>> {
        let links = std::iter::successors(Some(first), |&at| self.links[at].next);
        links.map(|at| &self.links[at]).try_fold(old, |old, Link { delta, place, .. }| {
            delta.apply_to_fitting(&old).about(self.name).about(place.display())
        })
    }

    fn does_not_fit(&self, obstacle: Option<String>) -> Error {
        let Link { delta, place, .. } = &self.links[self.links.len() - 1];
        let why = obstacle.unwrap_or("no archive below has the whole file".into());
        error!(
            Malformed,
            "its patch delta is for the file with {}, but {why}; an update may be missing",
            delta.old
        )
        .about(self.name)
        .about(place.display())
    }
}
