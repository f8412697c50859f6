//! Finds what there is to check, in a stable order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Root;
use super::file::{Container, File, Place};
use super::unchecked::Unchecked;
use crate::storage::kind::{Kind, start_of};
use crate::storage::{
    Absence, Archive, Entry, Folder, Listing, Location, Omission, Pfs, read_file,
};
use crate::{Finding, Result};

/// A step of the walk, with a `T` for each path that it has something to say about.
pub(super) enum Step<T> {
    At(String, T),
    /// All that lies at or below this path or source of the set has been found.
    EndOf(String),
}

impl<T> Step<T> {
    pub(super) fn filter_map<U>(self, map: impl FnOnce(T) -> Option<U>) -> Option<Step<U>> {
        Some(match self {
            Self::At(path, found) => Step::At(path, map(found)?),
            Self::EndOf(root) => Step::EndOf(root),
        })
    }
}

/// Something that the walk came upon.
pub(super) enum Find {
    File(File),
    /// Those of an archive or an install itself.
    Oddities {
        findings: Vec<Finding>,
        round_trip: Option<bool>,
    },
    Unchecked(Unchecked),
}

/// What is still to do. Nothing is opened before its turn, so few archives are open at once.
enum Task {
    Root(Root),
    /// A file on the disk that was not named, and may be anything.
    Loose(PathBuf),
    Done(Step<Find>),
}

pub(super) struct Walk {
    /// The next is the last.
    tasks: Vec<Task>,
    max_size: u64,
    /// Kept so that naming many members of one archive opens it once.
    last_archive: Option<(PathBuf, Arc<Archive>)>,
}

impl Iterator for Walk {
    type Item = Step<Find>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let tasks = match self.tasks.pop()? {
                Task::Done(step) => return Some(step),
                Task::Root(Root::Path(path)) => {
                    self.tasks.push(Task::Done(Step::EndOf(path.display().to_string())));
                    self.named(&path)
                }
                Task::Root(Root::Source(name, source)) => {
                    self.tasks.push(Task::Done(Step::EndOf(name.clone())));
                    contents(Container { name, source, file: None }, None)
                }
                Task::Loose(path) => self.on_disk(&path, false),
            };
            self.tasks.extend(tasks.into_iter().rev());
        }
    }
}

impl Walk {
    pub(super) fn new(roots: Vec<Root>, max_size: u64) -> Self {
        let tasks = roots.into_iter().rev().map(Task::Root).collect();
        Self { tasks, max_size, last_archive: None }
    }

    fn named(&mut self, path: &Path) -> Vec<Task> {
        let name = path.display().to_string();
        let named = |place| vec![at(&name, Find::File(File { place, is_named: true }))];
        let tasks = match Location::of(path) {
            Location::Member { archive: file, name } => self.open_once(&file).map(|archive| {
                let (entry, name) = (archive.entry(&name), file.display().to_string());
                let container = Container { name, source: archive, file: Some(file) };
                named(Place::Member(container.into(), entry))
            }),
            Location::Path(_) if path.is_dir() => Folder::open(path).map(|folder| {
                contents(
                    Container { name: name.clone(), source: Arc::new(folder), file: None },
                    None,
                )
            }),
            Location::Path(_) if path.is_file() => Ok(self.on_disk(path, true)),
            stream => stream.read(self.max_size).map(|bytes| match Kind::of(path, &bytes) {
                Some(Kind::Pfs) => archive(&name, None, open_pfs(&bytes)),
                Some(Kind::Mpq) => {
                    archive(&name, None, Archive::mpq_from(bytes).map(|it| (it, None)))
                }
                Some(Kind::World(_)) | None => named(Place::Piped(bytes)),
            }),
        };
        tasks.unwrap_or_else(|error| vec![unchecked(&name, Unchecked::of_named(error))])
    }

    fn open_once(&mut self, file: &Path) -> Result<Arc<Archive>> {
        let open = self.last_archive.take().filter(|(last, _)| last == file);
        let open = match open {
            Some(open) => open,
            None => (file.to_owned(), Archive::open(file, self.max_size)?.into()),
        };
        Ok(Arc::clone(&self.last_archive.insert(open).1))
    }

    fn on_disk(&self, path: &Path, is_named: bool) -> Vec<Task> {
        let (name, max_size) = (path.display().to_string(), self.max_size);
        let kind = match start_of(path) {
            Ok(start) => match Unchecked::unless_foreign(&start, Kind::of_path(path)) {
                Err(foreign) if !is_named => return vec![unchecked(&name, foreign)],
                _ => Kind::of(path, &start),
            },
            Err(error) if is_named || Kind::of_path(path).is_some() => {
                return vec![unchecked(&name, Unchecked::Unreadable(error.into()))];
            }
            Err(error) => return vec![unchecked(&name, Unchecked::not_checked(error.to_string()))],
        };
        match kind {
            Some(Kind::Pfs) => {
                archive(&name, Some(path), read_file(path, max_size).and_then(|it| open_pfs(&it)))
            }
            Some(Kind::Mpq) => {
                archive(&name, Some(path), Archive::open(path, max_size).map(|it| (it, None)))
            }
            None if !is_named => Vec::new(),
            Some(Kind::World(_)) | None => {
                vec![at(&name, Find::File(File { place: Place::Disk(path.into()), is_named }))]
            }
        }
    }
}

fn at(path: &str, find: Find) -> Task {
    Task::Done(Step::At(path.into(), find))
}

fn unchecked(path: &str, why: Unchecked) -> Task {
    at(path, Find::Unchecked(why))
}

/// The archive, and whether it comes back exactly. Only one with oddities has a line to say so on.
fn open_pfs(bytes: &[u8]) -> Result<(Archive, Option<bool>)> {
    let pfs = Pfs::decode(bytes)?;
    let is_odd = !pfs.findings().is_empty();
    let round_trip = is_odd.then(|| pfs.encode().is_ok_and(|encoded| encoded == bytes));
    Ok((pfs.into(), round_trip))
}

fn archive(name: &str, file: Option<&Path>, opened: Result<(Archive, Option<bool>)>) -> Vec<Task> {
    match opened {
        Ok((archive, round_trip)) => {
            let (source, file) = (Arc::new(archive), file.map(Path::to_owned));
            contents(Container { name: name.into(), source, file }, round_trip)
        }
        Err(error) => vec![unchecked(name, Unchecked::Unreadable(error))],
    }
}

fn contents(container: Container, round_trip: Option<bool>) -> Vec<Task> {
    let (name, container) = (container.name.clone(), Arc::new(container));
    let Listing { entries, omissions, mut findings } = match container.source.list() {
        Ok(Some(listing)) => listing,
        Ok(None) => {
            let member = format!("{name}/World/Maps/Name/Name.wdl");
            let why = format!("it has no (listfile), so name each member, as in {member}");
            return vec![unchecked(&name, Unchecked::not_checked(why))];
        }
        Err(error) => return vec![unchecked(&name, Unchecked::Unreadable(error))],
    };
    let below = |inner: &str| format!("{}/{inner}", name.trim_end_matches('/'));
    let omitted = |it: Omission| unchecked(&below(&it.name), why_omitted(it.cause));

    let (mut tasks, mut omissions) = (Vec::new(), omissions.into_iter().peekable());
    for mut entry in entries {
        let is_before = |it: &Omission| it.name.split('/').lt(entry.name.split('/'));
        tasks.extend(std::iter::from_fn(|| omissions.next_if(is_before)).map(omitted));
        // A world file's report takes its oddities. Those of any other stay with the container.
        if !matches!(Kind::of_name(&entry.name), Some(Kind::World(_))) {
            findings.append(&mut entry.findings);
        }
        tasks.push(visit(&container, &below(&entry.name), entry));
    }
    tasks.extend(omissions.map(omitted));
    if !findings.is_empty() {
        tasks.insert(0, at(&name, Find::Oddities { findings, round_trip }));
    }
    tasks
}

fn visit(container: &Arc<Container>, path: &str, entry: Entry) -> Task {
    match entry.file() {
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
        Absence::NotAFile => Unchecked::not_checked("it is not a regular file"),
        Absence::Unreadable(error) => Unchecked::Unreadable(error),
    }
}
