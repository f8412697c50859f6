//! What differs between two archives, folders or other sources.

use std::collections::BTreeMap;
use std::fmt;

use super::{Change, Options, each_change};
use crate::core::error::{Error, Result, error};
use crate::core::plural::counted;
use crate::storage::kind::FileKind;
use crate::storage::litter::{is_hidden, is_litter};
use crate::storage::{Absence, Archive, Entry, Source, are_alike};
use crate::tree::Tree;
use crate::{Document, ReadOptions};

/// What an MPQ says of its own members. Their differences follow from the others.
const BOOKKEEPING: [&str; 3] = ["(listfile)", "(attributes)", "(signature)"];

/// One difference in a member.
#[derive(Debug)]
#[non_exhaustive]
pub enum MemberChange {
    /// Only the new side has it. It has this size, if that is known.
    Added(Option<u64>),
    /// Only the old side has it.
    Removed(Option<u64>),
    /// Its bytes differ. These are the old and the new size.
    Changed(Option<u64>, Option<u64>),
    /// A field of the world file that has just been given as changed.
    Field(Change),
    /// The new side, a patch, marks the name as deleted, and the old one does not.
    MarkedDeleted,
    /// Only the old side has such a mark.
    Unmarked,
    /// It cannot be read or decoded on one side, so it may differ in more than is said.
    Unreadable(Error),
}

/// What follows the member's name in a line.
impl fmt::Display for MemberChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, size) = match self {
            Self::Added(size) => ("added", size),
            Self::Removed(size) => ("removed", size),
            Self::Changed(Some(old), Some(new)) if old != new => {
                return write!(f, "changed, {old} -> {}", counted(new, "byte"));
            }
            Self::Changed(_, size) => ("changed", size),
            Self::Field(change) => return change.fmt(f),
            Self::MarkedDeleted => ("marked as deleted", &None),
            Self::Unmarked => ("no longer marked as deleted", &None),
            Self::Unreadable(error) => return write!(f, "not compared: {error}"),
        };
        f.write_str(word)?;
        size.map_or(Ok(()), |size| write!(f, ", {}", counted(size, "byte")))
    }
}

/// Hands over each member that was added, removed or changed, sorted by name, and after a changed
/// world file its fields.
///
/// Names are paired in any letter case. An archive in a folder is looked into, and its members are
/// named below it. How members are packed is no difference. Memory follows one pair of members.
///
/// # Errors
///
/// If either side cannot list its members.
///
/// ```
/// use worldcodec::ReadOptions;
/// use worldcodec::diff::{Options, each_member_change};
/// use worldcodec::storage::{Archive, Pfs};
///
/// let (mut old, new) = (Pfs::new(), Pfs::new());
/// old.insert("grass.bmp", b"BM")?;
/// let (old, new, mut lines) = (Archive::from(old), Archive::from(new), Vec::new());
/// each_member_change(&old, &new, &Options::new(), &ReadOptions::new(), |name, change| {
///     lines.push(format!("{name}: {change}"));
/// })?;
/// assert_eq!(lines, ["grass.bmp: removed, 2 bytes"]);
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub fn each_member_change(
    old: &dyn Source,
    new: &dyn Source,
    options: &Options,
    reading: &ReadOptions,
    mut sink: impl FnMut(&str, MemberChange),
) -> Result<()> {
    Comparison { options, reading, sink: &mut sink }.sources([old, new], "")
}

struct Comparison<'a> {
    options: &'a Options,
    reading: &'a ReadOptions,
    sink: &'a mut dyn FnMut(&str, MemberChange),
}

/// What one side has under a name in any letter case.
#[derive(Default)]
struct Slot {
    entries: Vec<Entry>,
    /// The name as it is spelt there.
    deleted: Option<String>,
    unreadable: Option<(String, Error)>,
    is_localised: bool,
}

impl Comparison<'_> {
    fn sources(&mut self, sources: [&dyn Source; 2], prefix: &str) -> Result<()> {
        let mut slots = BTreeMap::<String, [Slot; 2]>::new();
        for (side, (source, which)) in sources.into_iter().zip(["old", "new"]).enumerate() {
            let unlisted =
                || error!(Unsupported, "the {which} side has no list of its files; name a member");
            let listing = source.list()?.ok_or_else(unlisted)?;
            if listing.lacks_names() && listing.strays.is_empty() {
                let error = error!(Unsupported, "the {which} side has files that it does not list");
                (self.sink)(&format!("{prefix}(unnamed)"), MemberChange::Unreadable(error));
            }
            for name in listing.localised() {
                slots.entry(name.to_ascii_lowercase()).or_default()[side].is_localised = true;
            }
            for entry in listing.entries.into_iter().chain(listing.strays) {
                slots.entry(entry.name.to_ascii_lowercase()).or_default()[side].entries.push(entry);
            }
            for omission in listing.omissions {
                let slot = &mut slots.entry(omission.name.to_ascii_lowercase()).or_default()[side];
                match omission.cause {
                    Absence::Deleted => slot.deleted = Some(omission.name),
                    Absence::Unreadable(error) => slot.unreadable = Some((omission.name, error)),
                    Absence::NotOnDisk => {
                        let error = error!(NotFound, "the {which} side has not downloaded it");
                        slot.unreadable = Some((omission.name, error));
                    }
                    Absence::NotAFile => {
                        let error =
                            error!(Unsupported, "on the {which} side it is no regular file");
                        slot.unreadable = Some((omission.name, error));
                    }
                    Absence::Missing => {}
                }
            }
        }
        // What `pack` leaves out is no difference between a folder and its archive.
        let is_folder = sources.map(|source| source.folder().is_some());
        let is_left_out = |name: &str, slots: &[Slot; 2]| match is_folder {
            [false, false] => false,
            [true, true] => name.split('/').any(is_litter),
            [is_old, _] => {
                name.split('/').any(is_hidden) && slots[usize::from(is_old)].entries.is_empty()
            }
        };
        slots.retain(|name, slots| {
            !BOOKKEEPING.contains(&name.as_str()) && !is_left_out(name, slots)
        });
        slots.into_values().for_each(|slots| self.slots(sources, prefix, slots));
        Ok(())
    }

    fn slots(&mut self, sources: [&dyn Source; 2], prefix: &str, [old, new]: [Slot; 2]) {
        let below = |name: &str| format!("{prefix}{name}");
        if let Some((name, error)) = old.unreadable.or(new.unreadable) {
            return (self.sink)(&below(&name), MemberChange::Unreadable(error));
        }
        let is_for_others = old.is_localised != new.is_localised;
        for pair in paired(old.entries, new.entries) {
            let (name, change) = match &pair {
                (Some(old), Some(new)) if is_for_others => {
                    (below(&new.name), Some(MemberChange::Changed(old.size, new.size)))
                }
                (Some(old), Some(new)) => {
                    let name = below(&new.name);
                    let compared = self.members(sources, [old, new], &name);
                    (name, compared.err().map(MemberChange::Unreadable))
                }
                (Some(old), None) => (below(&old.name), Some(MemberChange::Removed(old.size))),
                (None, Some(new)) => (below(&new.name), Some(MemberChange::Added(new.size))),
                (None, None) => continue,
            };
            change.into_iter().for_each(|change| (self.sink)(&name, change));
        }
        match (old.deleted, new.deleted) {
            (None, Some(name)) => (self.sink)(&below(&name), MemberChange::MarkedDeleted),
            (Some(name), None) => (self.sink)(&below(&name), MemberChange::Unmarked),
            _ => {}
        }
    }

    fn members(
        &mut self,
        sources: [&dyn Source; 2],
        entries: [&Entry; 2],
        name: &str,
    ) -> Result<()> {
        let (max_size, named_as) = (self.reading.max_size, FileKind::of_name(name));
        let changed = || MemberChange::Changed(entries[0].size, entries[1].size);
        if let [Some(old), Some(new)] = entries.map(Entry::file) {
            if are_alike(old, new)? {
                return Ok(());
            }
            let start = sources[1].peek(entries[1])?.unwrap_or_default();
            match FileKind::of(new, &start) {
                Some(FileKind::World(_)) => {}
                Some(FileKind::Pfs | FileKind::Mpq) => {
                    let [old, new] = [old, new].map(|path| Archive::open(path, max_size));
                    let inside = || self.sources([&old?, &new?], &format!("{name}/"));
                    return inside().inspect_err(|_| (self.sink)(name, changed()));
                }
                None => {
                    (self.sink)(name, changed());
                    return Ok(());
                }
            }
        }
        if let [Some(old), Some(new)] = entries.map(|entry| entry.size)
            && old != new
            && old.max(new) > max_size
        {
            (self.sink)(name, changed());
            if !matches!(named_as, Some(FileKind::World(_))) {
                return Ok(());
            }
        }
        let [old, new] = [0, 1].map(|side| sources[side].read_entry(entries[side], max_size));
        let (old, new) = (old?, new?);
        if old == new {
            return Ok(());
        }
        (self.sink)(name, MemberChange::Changed(Some(old.len() as u64), Some(new.len() as u64)));
        if !matches!(FileKind::of_content(&new).or(named_as), Some(FileKind::World(_))) {
            return Ok(());
        }
        let decode =
            |bytes, which| Document::decode_with(bytes, self.reading).map_err(|it| it.about(which));
        let (old, new) = (decode(&old, "the old file")?, decode(&new, "the new file")?);
        each_change(&old.tree(), &new.tree(), self.options, |change| {
            (self.sink)(name, MemberChange::Field(change));
        })
    }
}

/// Pairs names that differ at most in letter case, those that are spelt alike first.
fn paired(old: Vec<Entry>, new: Vec<Entry>) -> Vec<(Option<Entry>, Option<Entry>)> {
    let mut new: BTreeMap<_, _> = new.into_iter().map(|it| (it.name.clone(), it)).collect();
    let twins = old.into_iter().map(|old| (new.remove(&old.name), old)).collect::<Vec<_>>();
    let mut others = new.into_values();
    let pairs = twins.into_iter().map(|(twin, old)| (Some(old), twin.or_else(|| others.next())));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.extend(others.map(|new| (None, Some(new))));
    pairs
}
