//! One archive or folder in a client's load order.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::load_order::Rank;
use crate::Finding;
use crate::core::error::{Result, error};
use crate::storage::archive::lock;
use crate::storage::context::Context;
use crate::storage::key::fold;
use crate::storage::mpq::Lookup;
use crate::storage::names::Names;
use crate::storage::{Entry, Folder, Key, Listing, Mpq, Source, rules};

#[derive(Debug)]
pub(super) enum Layer {
    Loose(Folder),
    Packed(Box<Packed>),
}

#[derive(Debug)]
pub(super) struct Packed {
    path: PathBuf,
    archive: Mutex<Mpq<File>>,
    /// What may stand in front of a member's path, best first.
    prefixes: Vec<String>,
}

/// Entries by their folded names.
type Winners = BTreeMap<String, Entry>;

impl Layer {
    pub(super) fn open(
        path: &Path,
        rank: &Rank,
        locale: Option<&str>,
        locale_id: u16,
    ) -> Result<Self> {
        let metadata = path.metadata().about(path.display())?;
        if metadata.is_dir() {
            return Folder::open(path).map(Self::Loose);
        } else if !metadata.is_file() {
            return Err(error!(InvalidArgument, "this is not a regular file").about(path.display()));
        }
        let mut prefixes = Vec::new();
        if let Rank::Update { .. } = rank {
            prefixes.extend(locale.into_iter().chain(["base"]).map(|name| format!("{name}\\")));
        }
        prefixes.push(String::new());
        let archive = Mutex::new(Mpq::open(path)?.for_locale(locale_id));
        Ok(Self::Packed(Box::new(Packed { path: path.to_owned(), archive, prefixes })))
    }

    pub(super) fn look_up(&self, key: &Key, max_size: u64) -> Result<Lookup> {
        match (self, key.path()) {
            (_, None) => Ok(Lookup::Absent),
            (Self::Loose(folder), _) => {
                Ok(folder.read(key, max_size)?.map_or(Lookup::Absent, Lookup::Found))
            }
            (Self::Packed(packed), Some(name)) => {
                let mut archive = lock(&packed.archive);
                let mut lookups = packed.spellings(name).map(|it| archive.look_up(&it, max_size));
                let first = lookups.find(|lookup| !matches!(lookup, Ok(Lookup::Absent)));
                first.unwrap_or(Ok(Lookup::Absent)).about(packed.path.display())
            }
        }
    }

    /// Puts this layer's files over `winners`, and whatever else it has to say into `listing`.
    pub(super) fn lay_over(&self, winners: &mut Winners, listing: &mut Listing) -> Result<()> {
        match self {
            Self::Loose(folder) => {
                let own = folder.list()?.unwrap_or_default();
                winners.extend(own.entries.into_iter().map(|entry| (fold(&entry.name), entry)));
                listing.omissions.extend(own.omissions);
                Ok(())
            }
            Self::Packed(packed) => packed.lay_over(winners, &mut listing.findings),
        }
    }
}

impl Packed {
    fn spellings(&self, name: &str) -> impl Iterator<Item = String> {
        self.prefixes.iter().map(move |prefix| format!("{prefix}{name}"))
    }

    fn lay_over(&self, winners: &mut Winners, findings: &mut Vec<Finding>) -> Result<()> {
        let mut archive = lock(&self.archive);
        let own = archive.list().about(self.path.display())?.unwrap_or_else(|| {
            let unlisted = Finding::of(rules::MPQ_UNLISTED_MEMBER, "it has no (listfile)");
            Listing { findings: vec![unlisted], ..Listing::default() }
        });
        let of_members = own.entries.iter().flat_map(|entry| &entry.findings);
        findings.extend(own.findings.iter().chain(of_members).map(|finding| {
            let message = format!("{}: {}", self.path.display(), finding.message);
            Finding { message, ..finding.clone() }
        }));

        let size_of = |name: &str| {
            let mut lookups = self.spellings(name).map(|spelling| archive.size_of(&spelling));
            lookups.find(|lookup| !matches!(lookup, Lookup::Absent)).unwrap_or(Lookup::Absent)
        };
        // An archive replaces and deletes files whether or not it lists them.
        winners.retain(|name, entry| match size_of(name) {
            Lookup::Absent => true,
            Lookup::Deleted => false,
            Lookup::Found(size) => {
                *entry = Entry::new(&entry.name, size);
                true
            }
        });
        for entry in &own.entries {
            let folded = fold(&entry.name);
            let prefix = self.prefixes.iter().find(|prefix| folded.starts_with(*prefix));
            let prefix_len = prefix.map_or(0, String::len);
            if Names::is_reachable(entry.stored_name())
                && let Lookup::Found(size) = size_of(&folded[prefix_len..])
            {
                let name = &entry.name[prefix_len..];
                winners.insert(folded[prefix_len..].into(), Entry::new(name, size));
            }
        }
        Ok(())
    }
}
