//! What a source holds.

use std::path::{Path, PathBuf};

use super::kind::FileKind;
use super::rules;
use crate::{Error, Finding};

/// The files of a [`Source`](super::Source), and what stood out in listing them.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files, sorted by name.
    pub entries: Vec<Entry>,
    /// What the source has but cannot give, what it marks as deleted, and the world files and
    /// archives that it names but lacks, sorted by name.
    pub omissions: Vec<Omission>,
    /// What is odd about the source as a whole.
    pub findings: Vec<Finding>,
    /// What an MPQ holds that no name finds: members that it does not list, and locales' copies.
    pub(crate) strays: Vec<Entry>,
}

impl Listing {
    /// Whether the source has files that are not among these.
    pub(crate) fn lacks_names(&self) -> bool {
        self.findings.iter().any(|finding| finding.rule == rules::MPQ_UNLISTED_MEMBER.id)
    }

    /// The members that are there for some locale, and not for all.
    pub(crate) fn localised(&self) -> impl Iterator<Item = &str> {
        let has_twin =
            std::collections::HashSet::<_>::from_iter(self.strays.iter().map(Entry::stored_name));
        let is_localised =
            |it: &&Entry| it.findings.iter().any(|it| it.rule == rules::MPQ_LOCALISED_MEMBER.id);
        self.entries
            .iter()
            .filter(is_localised)
            .filter(move |it| !has_twin.contains(it.stored_name()))
            .map(|it| &*it.name)
    }

    /// Whether a name that has no file is that of a world file or an archive.
    pub(crate) fn is_worth_naming(name: &str) -> bool {
        FileKind::of_name(name).is_some()
    }

    pub(super) fn omit(&mut self, name: &str, cause: Absence) {
        self.omissions.push(Omission { name: name.into(), cause });
    }
}

impl FromIterator<Entry> for Listing {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { entries, ..Self::default() }
    }
}

/// One file of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its path in the source, with `/` between folders.
    ///
    /// An archive can say anything here, `..` included, so check it before using it on a disk.
    pub name: String,
    /// Its size when read, if the source knows.
    pub size: Option<u64>,
    /// What is odd about how it is stored.
    pub findings: Vec<Finding>,
    pub(super) address: Address,
    pub(super) fdid: Option<u32>,
}

/// How to find a listed file again. A key cannot: it folds names that a source may tell apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Address {
    ByKey,
    File(PathBuf),
    /// The name as its archive spells it.
    Member(String),
    /// A block of an MPQ, with the name that decrypts it if that is known.
    Block(u32, Option<String>),
    /// By the path or the id that is its name, as someone gave it.
    Asked,
}

impl Entry {
    /// A file that its source finds by `name` as a [`Key`](super::Key).
    pub fn new(name: impl Into<String>, size: impl Into<Option<u64>>) -> Self {
        let (name, size) = (name.into(), size.into());
        Self { name, size, findings: Vec::new(), address: Address::ByKey, fdid: None }
    }

    /// Where it is on the disk, if it is a file of its own there.
    pub fn file(&self) -> Option<&Path> {
        match &self.address {
            Address::File(path) => Some(path),
            _ => None,
        }
    }

    /// Its FileDataID, if it is in a CASC install or in its overlay. One that has no name is called by this number.
    pub fn fdid(&self) -> Option<u32> {
        self.fdid
    }

    /// Whether it is listed under its FileDataID, for want of a name.
    pub(crate) fn is_nameless(&self) -> bool {
        self.fdid().is_some_and(|id| self.name.parse() == Ok(id))
    }

    /// The name as its archive spells it.
    pub(crate) fn stored_name(&self) -> &str {
        match &self.address {
            Address::Member(name) | Address::Block(_, Some(name)) => name,
            _ => &self.name,
        }
    }
}

/// Something that a source names but cannot give.
#[derive(Debug)]
#[non_exhaustive]
pub struct Omission {
    /// Its path in the source, with `/` between folders.
    pub name: String,
    /// Why it is no entry.
    pub cause: Absence,
}

/// Why a name has no file.
#[derive(Debug)]
#[non_exhaustive]
pub enum Absence {
    /// An archive lists the name, and has no such member.
    Missing,
    /// An archive marks the name as deleted.
    Deleted,
    /// It is a pipe, a socket or a device, and opening one might never return.
    NotAFile,
    /// It is a folder that cannot be entered, or a link that leads nowhere.
    Unreadable(Error),
    /// An install has a record of it, but has not downloaded it.
    NotOnDisk,
}
