//! Turns what a source lists into steps of the walk.

use std::sync::Arc;

use super::file::{Container, File, Place};
use super::names::{check_archive, is_wdt};
use super::textures::is_texture;
use super::unchecked::Unchecked;
use super::walk::{Find, Task, at, unchecked};
use crate::ErrorKind;
use crate::storage::kind::FileKind;
use crate::storage::{Absence, Entry, Listing, Omission};

/// `round_trip` and `why_unlisted` are what only the opener of the container knows.
pub(super) fn contents(
    container: Container,
    round_trip: Option<bool>,
    why_unlisted: &str,
) -> Vec<Task> {
    let (name, container) = (container.name.clone(), Arc::new(container));
    let Listing { entries, mut omissions, mut findings, .. } = match container.source.list() {
        Ok(Some(listing)) => listing,
        Ok(None) => return vec![unchecked(&name, Unchecked::not_checked(why_unlisted))],
        Err(error) => return vec![unchecked(&name, Unchecked::of_named(error))],
    };
    findings.extend(container.file.as_deref().and_then(|it| check_archive(it, &entries)));
    let below = |inner: &str| format!("{}/{inner}", name.trim_end_matches('/'));
    let omitted = |it: Omission| unchecked(&below(&it.name), why_omitted(it.cause));

    omissions.retain(|it| match &it.cause {
        Absence::Deleted | Absence::NotAFile => Listing::is_worth_naming(&it.name),
        // A link that leads nowhere matters only if something may need the file.
        Absence::Unreadable(error) if error.kind() == ErrorKind::NotFound => {
            let is_terrain =
                [".adt", ".wdt"].iter().any(|end| it.name.to_ascii_lowercase().ends_with(end));
            Listing::is_worth_naming(&it.name) || is_texture(&it.name) || is_terrain
        }
        _ => true,
    });
    let (mut tasks, mut omissions) = (Vec::new(), omissions.into_iter().peekable());
    // Looking into each of a CASC install's files would take minutes, so there a name is trusted.
    let is_trusted = |it: &Entry| it.fdid().is_some() && it.file().is_none() && !it.is_nameless();
    let may_be_world = |it: &Entry| !is_trusted(it) || FileKind::of_name(&it.name).is_some();
    for mut entry in entries.into_iter().filter(may_be_world) {
        let is_before = |it: &Omission| it.name.split('/').lt(entry.name.split('/'));
        tasks.extend(std::iter::from_fn(|| omissions.next_if(is_before)).map(omitted));
        // A world file's report takes its oddities. Those of any other stay with the container.
        if !matches!(FileKind::of_name(&entry.name), Some(FileKind::World(_))) {
            findings.append(&mut entry.findings);
        }
        let path = below(&entry.name);
        // One that lies loose is met on the disk, unless its WDL may be in another layer.
        if is_wdt(&entry.name) && (container.is_layered || entry.file().is_none()) {
            let place = Place::Member(Arc::clone(&container), entry.clone());
            let shown = entry.file().map(|it| it.display().to_string());
            tasks.push(at(
                shown.as_ref().unwrap_or(&path),
                Find::Wdt(File { place, is_named: false }),
            ));
            if shown.is_some() {
                continue;
            }
        }
        tasks.push(visit(&container, &path, entry));
    }
    tasks.extend(omissions.map(omitted));
    if !findings.is_empty() {
        tasks.insert(0, at(&name, Find::Oddities { findings, round_trip }));
    }
    tasks
}

fn visit(container: &Arc<Container>, path: &str, entry: Entry) -> Task {
    const MAP: FileKind = FileKind::World(crate::Format::Wdl);
    match entry.file() {
        // Its terrain may be in another layer than it is.
        Some(file) if container.is_layered && FileKind::of_name(&entry.name) == Some(MAP) => {
            let path = file.display().to_string();
            let place = Place::Member(Arc::clone(container), entry);
            at(&path, Find::File(File { place, is_named: false }))
        }
        Some(file) => Task::Loose(file.into()),
        None => {
            let place = Place::Member(Arc::clone(container), entry);
            at(path, Find::File(File { place, is_named: false }))
        }
    }
}

fn why_omitted(cause: Absence) -> Unchecked {
    match cause {
        Absence::Missing => Unchecked::not_checked("the archive lists it, but has no such member"),
        Absence::Deleted => Unchecked::not_checked("the archive marks it as deleted"),
        Absence::NotOnDisk => Unchecked::not_checked("the install has not downloaded it"),
        Absence::NotAFile => Unchecked::not_checked("it is not a regular file"),
        Absence::Unreadable(error) if error.kind() == ErrorKind::NotOnDisk => {
            Unchecked::Missing(error)
        }
        Absence::Unreadable(error) => Unchecked::Unreadable(error),
    }
}
