//! Changes several members of an archive in one step.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::core::error::Result;
use crate::storage::archive::{Container, lock};
use crate::storage::context::Context;
use crate::storage::key::fold;
use crate::storage::kind::Kind;
use crate::storage::mpq::{Lookup, member_name};
use crate::storage::{Archive, Mpq, WriteOptions, Written, write};

/// A PFS or MPQ archive that is being changed, in [`Archive::edit`].
#[derive(Debug)]
pub struct Editor {
    /// A PFS archive takes each change at once.
    archive: Archive,
    /// Those to an MPQ wait here by their folded names. `None` removes.
    changes: BTreeMap<String, (String, Option<Vec<u8>>)>,
    max_size: u64,
}

impl Archive {
    /// Lets `edit` change the archive at `path`, and then replaces it atomically.
    ///
    /// If anything fails, the archive stays as it was. Members that are not changed keep their
    /// packed bytes. Writers into the archives of one folder take turns, across processes too, so
    /// none undoes another's change. `edit` holds the turn: if it writes to another archive of
    /// that folder, it waits for ever.
    ///
    /// # Errors
    ///
    /// Those of `edit`, [`Archive::open`] and [`Mpq::write_changed`], each starting with the path;
    /// and if the archive is read-only, or is one of a client's own.
    ///
    /// ```
    /// use worldcodec::storage::{Archive, Pfs, WriteOptions, write_atomically};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("zone.s3d");
    /// write_atomically(&path, &Pfs::new().encode()?)?;
    /// Archive::edit(&path, &WriteOptions::new(), |members| {
    ///     members.put("grass.bmp", b"BM")?;
    ///     members.put("moss.bmp", &members.read("grass.bmp")?)?;
    ///     members.remove("grass.bmp")
    /// })?;
    /// let edited = Pfs::decode(&std::fs::read(&path)?)?;
    /// assert_eq!(edited.members().collect::<Vec<_>>(), [("moss.bmp", 2)]);
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn edit<T>(
        path: impl AsRef<Path>,
        options: &WriteOptions,
        edit: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<T> {
        let (path, max_size) = (path.as_ref(), options.max_size);
        let _turn = write::wait_for_turn(path).about(path.display())?;
        let archive = Self::open(path, max_size)?;
        let mut editor = Editor { archive, changes: BTreeMap::new(), max_size };
        let result = edit(&mut editor).about(path.display())?;
        editor.commit(path).about(path.display())?;
        Ok(result)
    }
}

impl Editor {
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
        let written = match self.contains(name) {
            true => Written::Replaced,
            false => Written::Added { nearest: self.archive.nearest(name).map(str::to_owned) },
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
        Ok(())
    }

    /// The start of a member, or nothing if that cannot be read.
    pub(in crate::storage) fn start_of(&self, name: &str, len: usize) -> Vec<u8> {
        let start = match &self.archive.container {
            Container::Pfs(pfs) => pfs.read_prefix(name, len),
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

    fn commit(self, path: &Path) -> Result<()> {
        match self.archive.container {
            Container::Pfs(pfs) => {
                let bytes = pfs.encode()?;
                write::archive(path, Kind::Pfs, &mut |mut out| Ok(out.write_all(&bytes)?))?;
            }
            Container::Mpq(_) if self.changes.is_empty() => {}
            Container::Mpq(open) => {
                // Windows does not replace a file that is open.
                drop(open);
                let changes = self.changes.values().map(|(name, it)| (&**name, it.as_deref()));
                let changes: Vec<_> = changes.collect();
                write::archive(path, Kind::Mpq, &mut |out| {
                    let mut old = Mpq::new(std::fs::File::open(path)?)?;
                    old.write_changed(&changes, BufWriter::new(out)).map(drop)
                })?;
            }
        }
        Ok(())
    }
}
