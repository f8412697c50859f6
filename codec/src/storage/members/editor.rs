//! Changes several members of an archive in memory, and writes the result.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::core::error::Result;
use crate::storage::archive::{Container, lock};
use crate::storage::key::fold;
use crate::storage::kind::{FileKind, START_LEN};
use crate::storage::mpq::{Lookup, member_name};
use crate::storage::names::Names;
use crate::storage::{Archive, Mpq, Written};

/// Looking for the member that a name is a slip for takes a pass over all. Someone who adds more
/// than this many has not typed their names.
const MOST_TYPED: usize = 16;

/// A PFS or MPQ archive that is being changed, in [`Archive::edit`].
#[derive(Debug)]
pub struct Editor {
    path: PathBuf,
    /// A PFS archive takes each change at once.
    archive: Archive,
    /// Those to an MPQ wait here by their folded names. `None` removes.
    changes: BTreeMap<String, (String, Option<Vec<u8>>)>,
    /// The members that were put or removed, by their folded names.
    pub(crate) touched: BTreeMap<String, String>,
    max_size: u64,
}

impl Editor {
    pub(crate) fn new(path: &Path, archive: Archive, max_size: u64) -> Self {
        let (changes, touched) = Default::default();
        Self { path: path.into(), archive, changes, touched, max_size }
    }

    /// Whether there is a member of this name now, in any letter case.
    pub fn contains(&self, name: &str) -> bool {
        match self.changes.get(&fold(name)) {
            Some((_, content)) => content.is_some(),
            None => matches!(self.original(name), Lookup::Found(_)),
        }
    }

    /// The member's content as it is now.
    ///
    /// # Errors
    ///
    /// If there is no such member, or it is damaged or over the size limit.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        match self.changes.get(&fold(name)) {
            Some((_, Some(content))) => Ok(content.clone()),
            Some((_, None)) => Err(self.archive.no_such_member(name)),
            None => self.archive.read_member(name, self.max_size),
        }
    }

    /// Adds or replaces a member. Putting back what is already there changes nothing.
    ///
    /// # Errors
    ///
    /// If the name does not suit this kind of archive.
    pub fn put(&mut self, name: &str, content: &[u8]) -> Result<Written> {
        let nearest = || (self.touched.len() < MOST_TYPED).then(|| self.archive.nearest(name))?;
        let written = match self.contains(name) {
            true => Written::Replaced,
            false => Written::Added { nearest: nearest().map(str::to_owned) },
        };
        match &mut self.archive.container {
            Container::Pfs(pfs) => pfs.insert(name, content)?,
            Container::Mpq(mpq) => {
                let name = member_name(name)?;
                let held = lock(mpq).look_up(&name, content.len() as u64);
                if matches!(held, Ok(Lookup::Found(held)) if held == content) {
                    self.changes.remove(&fold(&name));
                } else {
                    self.changes.insert(fold(&name), (name, Some(content.into())));
                }
            }
        }
        self.touched.insert(fold(name), name.into());
        Ok(written)
    }

    /// Removes a member, or an MPQ's mark that it is deleted.
    ///
    /// # Errors
    ///
    /// If there is neither. The error names the nearest member.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let was_there = !matches!(self.original(name), Lookup::Absent);
        let is_there = self.changes.get(&fold(name)).map_or(was_there, |(_, it)| it.is_some());
        if !is_there {
            return Err(self.archive.no_such_member(name));
        }
        let stored_name = self.archive.entry(name).stored_name().to_owned();
        match &mut self.archive.container {
            Container::Pfs(pfs) => pfs.remove(name)?,
            Container::Mpq(_) if was_there => {
                self.changes.insert(fold(name), (stored_name, None));
            }
            Container::Mpq(_) => drop(self.changes.remove(&fold(name))),
        }
        self.touched.insert(fold(name), name.into());
        Ok(())
    }

    /// The start of a member, or nothing if that cannot be read.
    pub(crate) fn start_of(&self, name: &str) -> Vec<u8> {
        let start = match &self.archive.container {
            Container::Pfs(pfs) => pfs.read_prefix(name, START_LEN),
            Container::Mpq(_) => self.read(name),
        };
        start.unwrap_or_default()
    }

    /// What the archive says of a name, apart from the changes that wait.
    fn original(&self, name: &str) -> Lookup<Option<u64>> {
        let entry = self.archive.entry(name);
        match &self.archive.container {
            Container::Pfs(pfs) if pfs.contains(name) => Lookup::Found(None),
            Container::Pfs(_) => Lookup::Absent,
            Container::Mpq(mpq) => {
                let mpq = lock(mpq);
                mpq.size_of(&mpq.spelling(entry.stored_name()))
            }
        }
    }

    pub(crate) fn kind(&self) -> FileKind {
        self.archive.kind()
    }

    /// Whether writing it would give the old bytes. A PFS archive does not keep track.
    pub(crate) fn is_unchanged(&self) -> bool {
        self.kind() == FileKind::Mpq && self.changes.is_empty()
    }

    /// Writes the changed archive. It is closed then, since Windows does not replace an open file.
    pub(crate) fn write(self, mut out: &File) -> Result<()> {
        if let Container::Pfs(pfs) = &self.archive.container {
            return Ok(out.write_all(&pfs.encode()?)?);
        }
        let mut changes = Vec::new();
        for (name, content) in self.changes.values() {
            changes.push((name.as_str(), content.as_deref()));
            // A copy under a spelling that the game never asks for would seem to be the member still.
            let spellings = self.archive.names().find(name).iter().map(|entry| entry.stored_name());
            changes.extend(spellings.filter(|it| !Names::is_reachable(it)).map(|it| (it, None)));
        }
        Mpq::new(File::open(&self.path)?)?.write_changed(&changes, BufWriter::new(out)).map(drop)
    }
}
