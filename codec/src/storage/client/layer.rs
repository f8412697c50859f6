//! One archive or folder in a client's load order.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::load_order::Rank;
use crate::core::error::{Result, error};
use crate::storage::archive::lock;
use crate::storage::context::Context;
use crate::storage::disk::is_named;
use crate::storage::key::fold;
use crate::storage::mpq::{Lookup, Stored};
use crate::storage::names::Names;
use crate::storage::{Absence, Entry, Folder, Key, Listing, Mpq, Source, rules};
use crate::{Finding, Listfile};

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
    /// Whether the whole archive belongs to the locale.
    is_localised: bool,
}

/// What one layer has for a name, under one prefix.
pub(super) struct Offer<'a> {
    pub(super) place: &'a Path,
    pub(super) is_localised: bool,
    /// Never [`Lookup::Absent`].
    pub(super) content: Result<Lookup<Stored>>,
}

/// The prefix of an update's changes to the archives that belong to no locale.
const GENERAL: &str = "base";

/// Entries by their folded names.
type Winners = BTreeMap<String, Entry>;

impl Layer {
    pub(super) fn open(
        path: &Path,
        rank: &Rank,
        locale: Option<&str>,
        locale_id: u16,
        guesses: Option<&Listfile>,
    ) -> Result<Self> {
        let metadata = path.metadata().about(path.display())?;
        if metadata.is_dir() {
            return Folder::open(path).map(Self::Loose);
        } else if !metadata.is_file() {
            return Err(error!(InvalidArgument, "this is not a regular file").about(path.display()));
        }
        let mut prefixes = Vec::new();
        if let Rank::Update { .. } = rank {
            prefixes.extend(locale.into_iter().chain([GENERAL]).map(|name| format!("{name}\\")));
        }
        prefixes.push(String::new());
        let mut archive = Mpq::open(path)?.for_locale(locale_id);
        archive.guesses = guesses.cloned();
        let is_localised = path.parent().zip(locale).is_some_and(|(it, code)| is_named(it, code));
        Ok(Self::Packed(Box::new(Packed {
            path: path.to_owned(),
            archive: archive.into(),
            prefixes,
            is_localised,
        })))
    }

    /// Best first. Each is read only when its turn comes.
    pub(super) fn offers<'a>(
        &'a self,
        name: &'a str,
        max_size: u64,
    ) -> impl Iterator<Item = Offer<'a>> {
        let offers: Box<dyn Iterator<Item = Offer<'a>>> = match self {
            Self::Loose(folder) => Box::new(folder.folder().into_iter().map(move |place| {
                let file = folder.read(&Key::from(name), max_size);
                let content =
                    file.map(|it| it.map(Stored::Whole).map_or(Lookup::Absent, Lookup::Found));
                Offer { place, is_localised: false, content }
            })),
            Self::Packed(packed) => {
                Box::new(packed.prefixes.iter().map(move |it| packed.offer(it, name, max_size)))
            }
        };
        offers.filter(|offer| !matches!(offer.content, Ok(Lookup::Absent)))
    }

    /// Puts this layer's files over `winners`, and whatever else it has to say into `listing`.
    pub(super) fn lay_over(&self, winners: &mut Winners, listing: &mut Listing) -> Result<()> {
        match self {
            Self::Loose(folder) => {
                let own = folder.list()?.unwrap_or_default();
                winners.extend(own.entries.into_iter().map(|entry| (fold(&entry.name), entry)));
                listing.omissions.extend(own.omissions);
                listing.findings.extend(own.findings);
                Ok(())
            }
            Self::Packed(packed) => packed.lay_over(winners, &mut listing.findings),
        }
    }
}

impl Packed {
    fn offer(&self, prefix: &str, name: &str, max_size: u64) -> Offer<'_> {
        let content = lock(&self.archive).stored(&format!("{prefix}{name}"), max_size);
        let is_for_locale = prefix.strip_suffix('\\').is_some_and(|folder| folder != GENERAL);
        Offer {
            place: &self.path,
            is_localised: self.is_localised || is_for_locale,
            content: content.about(self.path.display()),
        }
    }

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
            // The archive itself may lie among extracted files.
            Lookup::Absent => entry.file() != Some(&self.path),
            Lookup::Deleted => false,
            Lookup::Found(size) => {
                *entry = Entry::new(&entry.name, size);
                true
            }
        });
        // What damage hides is listed, so that reading it reports the damage.
        let hidden = own.omissions.iter().filter(|it| matches!(it.cause, Absence::Unreadable(_)));
        let hidden: Vec<_> =
            hidden.map(|it| Entry::new(it.name.replace('/', "\\"), None)).collect();
        for entry in own.entries.iter().chain(&hidden) {
            let folded = fold(&entry.name);
            let prefix = self.prefixes.iter().find(|prefix| folded.starts_with(*prefix));
            let prefix_len = prefix.map_or(0, String::len);
            if Names::is_reachable(entry.stored_name())
                && let Lookup::Found(size) = size_of(&folded[prefix_len..])
            {
                let name = entry.name[prefix_len..].replace('\\', "/");
                winners.insert(folded[prefix_len..].into(), Entry::new(name, size));
            }
        }
        Ok(())
    }
}
