//! Holds a changed archive's members against the old one's.

use std::collections::HashSet;
use std::path::Path;

use super::Transaction;
use super::commit::{Members, Staged};
use crate::check::Changed;
use crate::core::error::Result;
use crate::storage::key::fold;
use crate::storage::kind::FileKind;
use crate::storage::litter::is_thumbnails;
use crate::storage::{Absence, Archive, Key, Listing, Location, Notice, Source, rules};
use crate::{Finding, Listfile};

/// What tells of members that the archive once had. Writing it anew leaves no trace of them.
const TRACES: [&str; 2] = [rules::PFS_MISSING_MEMBER.id, rules::MPQ_MISSING_MEMBER.id];

struct Opened {
    archive: Archive,
    listing: Listing,
}

impl Transaction {
    /// `content` is where the archive waits that is to be at `path`.
    pub(super) fn account_for_archive(
        &mut self,
        path: &Path,
        content: &Path,
        members: Members,
        staged: &mut Staged,
    ) -> Result<()> {
        let new = match self.open(content, Listfile::default()) {
            Ok(new) => new,
            Err(error) => {
                self.object(error.only_about(path.display()));
                return Ok(());
            }
        };
        let new_names = || new.listing.entries.iter().map(|entry| entry.name.as_str());
        let touched = if let Members::Touched(names) = &members { &names[..] } else { &[] };
        let known = Listfile::of_names(new_names().chain(touched.iter().map(String::as_str)));
        let is_there = path.metadata().is_ok_and(|it| it.len() > 0);
        let old = match is_there.then(|| self.open(path, known)) {
            Some(Ok(old)) => Some(old),
            Some(Err(error)) if matches!(members, Members::Packed) => {
                let what = format!("whatever it holds, which cannot be read: {}", error.reason());
                self.lose(path.display(), what);
                None
            }
            _ => None,
        };
        let old_names = old.iter().flat_map(|old| &old.listing.entries).map(|it| it.name.as_str());
        let names: Vec<&str> = match &members {
            Members::Touched(names) => names.iter().map(String::as_str).collect(),
            Members::Packed | Members::Stored => new_names().chain(old_names).collect(),
        };
        let (present, mut seen) = (HashSet::<_>::from_iter(new_names().map(fold)), HashSet::new());
        for name in names.into_iter().filter(|name| seen.insert(fold(name))) {
            let location = Location::Member { archive: path.into(), name: name.into() };
            let is_removed = !present.contains(&fold(name));
            // Reading all of a packed archive's members twice would take as long as packing.
            let is_world = matches!(FileKind::of_name(name), Some(FileKind::World(_)));
            if !is_removed && (is_world || !touched.is_empty()) {
                let read = |it: &Opened| it.archive.read_member(name, self.options.max_size).ok();
                let (old, new) = (old.as_ref().and_then(read), read(&new).unwrap_or_default());
                self.account_for_kind(&location, old.as_deref(), &new);
            }
            staged.changed.push(Changed { location, is_removed });
        }
        match (old, members) {
            (Some(old), Members::Packed) => {
                self.account_for_members(path, &old, &new, &HashSet::new())
            }
            (Some(old), Members::Touched(_)) => self.account_for_members(path, &old, &new, &seen),
            _ => {}
        }
        Ok(())
    }

    /// An MPQ is listed even if it has no `(listfile)`, with as many of `names` as it has.
    fn open(&self, path: &Path, names: Listfile) -> Result<Opened> {
        let archive = Archive::open(path, self.options.max_size)?.with_listfile(names);
        Ok(Opened { listing: archive.list()?.unwrap_or_default(), archive })
    }

    /// Whatever `old` has and `new` lacks is lost, unless it is among the folded names of `asked`.
    fn account_for_members(
        &mut self,
        path: &Path,
        old: &Opened,
        new: &Opened,
        asked: &HashSet<String>,
    ) {
        let place = path.display();
        let kept: HashSet<_> = holdings(&new.listing).map(|(name, ..)| fold(name)).collect();
        for (name, stored_name, what) in holdings(&old.listing) {
            if kept.contains(&fold(name)) || asked.contains(&fold(stored_name)) {
                continue;
            } else if is_thumbnails(name) {
                self.tell(Notice::Note(format!("{place}: no longer has {name}")));
            } else {
                self.lose(&place, format_args!("{what}{name}"));
            }
        }
        let still_localised: HashSet<_> = new.listing.localised().map(fold).collect();
        for name in old.listing.localised().filter(|name| !asked.contains(&fold(name))) {
            if kept.contains(&fold(name)) && !still_localised.contains(&fold(name)) {
                self.lose(&place, format_args!("the locale of {name}"));
            }
        }
        for stray in new.listing.strays.iter().filter(|it| asked.contains(&fold(it.stored_name())))
        {
            let why = "stays, and the clients of that locale read it; remove the member first";
            self.tell(Notice::Warning(format!("{place}: {} {why}", stray.name)));
        }
        let is_gone = |it: &&Finding| new.listing.findings.iter().all(|new| new.rule != it.rule);
        for trace in
            old.listing.findings.iter().filter(|it| TRACES.contains(&it.rule)).filter(is_gone)
        {
            self.tell(Notice::Loss(format!("{place}: its {}", trace.message)));
        }
        let is_signed = |it: &Opened| it.archive.exists(&Key::from("(signature)")).unwrap_or(true);
        if is_signed(old) && !is_signed(new) {
            self.tell(Notice::Loss(format!("{place}: its signature, which no longer holds")));
        }
    }
}

/// The name of each thing that an archive holds, the name that it is stored under, and what it is.
fn holdings(listing: &Listing) -> impl Iterator<Item = (&str, &str, &'static str)> {
    let members = listing.entries.iter().chain(&listing.strays);
    let members = members.map(|it| (&*it.name, it.stored_name(), "the member "));
    let omitted = listing.omissions.iter().filter_map(|it| match it.cause {
        Absence::Deleted => Some((&*it.name, &*it.name, "the mark that deletes ")),
        Absence::Unreadable(_) => Some((&*it.name, &*it.name, "the damaged member ")),
        _ => None,
    });
    members.chain(omitted)
}
