//! A file that the walk found, and reading it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::unchecked::Unchecked;
use super::zones::Homes;
use crate::Finding;
use crate::storage::kind::Kind;
use crate::storage::{Entry, Source, read_file};
use crate::wdl::Expansion;

/// A source whose members are being checked.
pub(super) struct Container {
    /// What its members' paths start with.
    pub(super) name: String,
    pub(super) source: Arc<dyn Source>,
    /// Its file, if it is an archive on the disk.
    pub(super) file: Option<PathBuf>,
    pub(super) homes: Homes,
    /// Whether it may be more than one folder or archive, as an install with an overlay is.
    pub(super) is_layered: bool,
    pub(super) adts: OnceLock<BTreeSet<String>>,
}

impl Container {
    pub(super) fn new(name: String, source: Arc<dyn Source>, file: Option<PathBuf>) -> Self {
        Self {
            name,
            source,
            file,
            homes: Homes::default(),
            is_layered: false,
            adts: OnceLock::new(),
        }
    }

    /// The paths of its ADTs, in lower case. It is listed for them when a map without a WDT asks.
    pub(super) fn adts(&self) -> &BTreeSet<String> {
        self.adts.get_or_init(|| {
            let entries = self.source.list().ok().flatten().unwrap_or_default().entries;
            let paths = entries.into_iter().map(|entry| entry.name.to_ascii_lowercase());
            paths.filter(|path| path.ends_with(".adt")).collect()
        })
    }
}

pub(super) struct File {
    pub(super) place: Place,
    /// Whether to check it whatever it looks like.
    pub(super) is_named: bool,
}

pub(super) enum Place {
    Disk(PathBuf),
    /// The content of a pipe, which can be read only once.
    Piped(Vec<u8>),
    Member(Arc<Container>, Entry),
}

impl File {
    /// The bytes, or `None` for a member that is no world file, such as a texture.
    pub(super) fn read(&mut self, max_size: u64) -> Result<Option<Vec<u8>>, Unchecked> {
        let is_named = self.is_named;
        let failed = if is_named { Unchecked::of_named } else { Unchecked::Unreadable };
        let bytes = match &mut self.place {
            Place::Piped(bytes) => std::mem::take(bytes),
            Place::Disk(path) => read_file(path, max_size).map_err(failed)?,
            Place::Member(container, entry) => {
                if !is_named && !holds_world(&*container.source, entry)? {
                    return Ok(None);
                }
                let bytes = container.source.read_entry(entry, max_size).map_err(failed)?;
                if !is_named {
                    Unchecked::unless_foreign(&bytes, Kind::of_name(&entry.name))?;
                }
                bytes
            }
        };
        Ok(Some(bytes))
    }

    /// That of the install which it is in.
    pub(super) fn expansion(&self) -> Option<Expansion> {
        let Place::Member(container, _) = &self.place else { return None };
        container.source.expansion()
    }

    /// What its container found odd about it.
    pub(super) fn oddities(&self) -> &[Finding] {
        match &self.place {
            Place::Member(_, entry) => &entry.findings,
            Place::Disk(_) | Place::Piped(_) => &[],
        }
    }
}

/// Whether a member has one of the formats' extensions, or starts as one of them does.
fn holds_world(source: &dyn Source, entry: &Entry) -> Result<bool, Unchecked> {
    let named_as = Kind::of_name(&entry.name);
    if let Some(Kind::World(_)) = named_as {
        return Ok(true);
    }
    let start = source.peek(entry).map_err(Unchecked::Unreadable)?;
    match start.and_then(|start| Kind::of_content(&start)).or(named_as) {
        Some(Kind::World(_)) => Ok(true),
        Some(Kind::Pfs | Kind::Mpq) => Err(Unchecked::not_checked(
            "an archive inside another is not opened; take it out first",
        )),
        None => Ok(false),
    }
}
