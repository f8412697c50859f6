//! Finds what there is to check, in a stable order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Root;
use super::contents::contents;
use super::file::{Container, File, Place};
use super::names::is_wdt;
use super::textures;
use super::unchecked::Unchecked;
use crate::storage::kind::{FileKind, start_of};
use crate::storage::view::name_of;
use crate::storage::{Archive, Folder, Location, Pfs, Source, read_file};
use crate::{Finding, Listfile, Result};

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
    Texture(Finding),
    /// Only its name is checked.
    Wdt(File),
    Unchecked(Unchecked),
}

/// What is still to do. Nothing is opened before its turn, so few archives are open at once.
pub(super) enum Task {
    Root(Root),
    /// A file on the disk that was not named, and may be anything.
    Loose(PathBuf),
    Done(Step<Find>),
}

pub(super) struct Walk {
    /// The next is the last.
    tasks: Vec<Task>,
    listfile: Option<Listfile>,
    max_size: u64,
    /// Kept so that naming many members of one archive opens and lists it once.
    last_archive: Option<(Arc<Archive>, Arc<Container>)>,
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
                    source_contents(name, source, true)
                }
                Task::Loose(path) => self.on_disk(&path, false),
            };
            self.tasks.extend(tasks.into_iter().rev());
        }
    }
}

impl Walk {
    pub(super) fn new(roots: Vec<Root>, listfile: Option<Listfile>, max_size: u64) -> Self {
        let tasks = roots.into_iter().rev().map(Task::Root).collect();
        Self { tasks, listfile, max_size, last_archive: None }
    }

    fn named(&mut self, path: &Path) -> Vec<Task> {
        let name = path.display().to_string();
        let named = |place| vec![at(&name, Find::File(File { place, is_named: true }))];
        let tasks = match Location::of(path) {
            Location::Member { archive: file, name } => {
                self.open_once(&file).map(|(archive, container)| {
                    named(Place::Member(container, Archive::entry(&archive, &name)))
                })
            }
            Location::Path(_) if path.is_dir() => Folder::open(path)
                .map(|folder| source_contents(name.clone(), Arc::new(folder), false)),
            Location::Path(_) if path.is_file() => Ok(self.on_disk(path, true)),
            stream => stream.read(self.max_size).map(|bytes| match FileKind::of(path, &bytes) {
                Some(FileKind::Pfs) => archive(&name, None, open_pfs(&bytes)),
                Some(FileKind::Mpq) => self.mpq(&name, None, Archive::mpq_from(bytes)),
                Some(FileKind::World(_)) | None => named(Place::Piped(bytes)),
            }),
        };
        tasks.unwrap_or_else(|error| vec![unchecked(&name, Unchecked::of_named(error))])
    }

    fn open_once(&mut self, file: &Path) -> Result<(Arc<Archive>, Arc<Container>)> {
        let open = match self.last_archive.take() {
            Some(open) if open.1.file.as_deref() == Some(file) => open,
            _ => {
                let archive = Arc::new(Archive::open(file, self.max_size)?);
                let container =
                    Container::new(file.display().to_string(), archive.clone(), Some(file.into()));
                (archive, container.into())
            }
        };
        Ok(self.last_archive.insert(open).clone())
    }

    fn mpq(&self, name: &str, file: Option<&Path>, opened: Result<Archive>) -> Vec<Task> {
        archive(name, file, opened.map(|it| (it.with_listfile(self.listfile.clone()), None)))
    }

    fn on_disk(&self, path: &Path, is_named: bool) -> Vec<Task> {
        let (name, max_size) = (path.display().to_string(), self.max_size);
        let start = match start_of(path) {
            Ok(start) => start,
            Err(error) if is_named || FileKind::of_path(path).is_some() => {
                return vec![unchecked(&name, Unchecked::Unreadable(error.into()))];
            }
            Err(error) => return vec![unchecked(&name, Unchecked::not_checked(error.to_string()))],
        };
        if !is_named && let Err(foreign) = Unchecked::unless_foreign(&start, &name_of(path)) {
            return vec![unchecked(&name, foreign)];
        }
        match FileKind::of(path, &start) {
            Some(FileKind::Pfs) => {
                archive(&name, Some(path), read_file(path, max_size).and_then(|it| open_pfs(&it)))
            }
            Some(FileKind::Mpq) => self.mpq(&name, Some(path), Archive::open(path, max_size)),
            None if !is_named && is_wdt(&name_of(path)) => {
                vec![at(&name, Find::Wdt(File { place: Place::Disk(path.into()), is_named }))]
            }
            None if !is_named => Vec::from_iter(
                textures::check(&name_of(path), &start).map(|it| at(&name, Find::Texture(it))),
            ),
            Some(FileKind::World(_)) | None => {
                vec![at(&name, Find::File(File { place: Place::Disk(path.into()), is_named }))]
            }
        }
    }
}

pub(super) fn at(path: &str, find: Find) -> Task {
    Task::Done(Step::At(path.into(), find))
}

pub(super) fn unchecked(path: &str, why: Unchecked) -> Task {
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
            let member = format!("{name}/World/Maps/Name/Name.wdl");
            let why_unlisted = format!(
                "it has no (listfile), so give a listfile, or name each member, as in {member}"
            );
            let container =
                Container { is_archive: true, ..Container::new(name.into(), source, file) };
            contents(container, round_trip, &why_unlisted)
        }
        Err(error) => vec![unchecked(name, Unchecked::Unreadable(error))],
    }
}

fn source_contents(name: String, source: Arc<dyn Source>, is_layered: bool) -> Vec<Task> {
    let container = Container { is_layered, ..Container::new(name, source, None) };
    contents(container, None, "the source cannot list its files")
}
