//! The files of one change: locked before they are read, and put in place together.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::journal::{Journal, Recovery};
use super::lock::Lock;
use super::replace::{Draft, folder_of};
use super::{Notice, Target, WriteOptions};
use crate::core::error::Result;
use crate::storage::context::Context;
use crate::storage::disk;

/// If it is dropped before [`commit`](Self::commit) has ended, the folders are as they were.
#[derive(Debug)]
pub(crate) struct Batch {
    /// A lone file needs no journal.
    lone: Option<(Draft, PathBuf)>,
    /// The folders that have a journal.
    journals: BTreeSet<PathBuf>,
    locks: Vec<Lock>,
    options: WriteOptions,
}

impl Batch {
    /// Waits for the turn in each of these folders. With `creates`, they need not exist.
    pub(crate) fn lock(folders: &[&Path], creates: bool, options: &WriteOptions) -> Result<Self> {
        let (journals, options) = (BTreeSet::new(), options.clone());
        let mut batch = Self { lone: None, journals, locks: Vec::new(), options };
        // Writers that take their locks in one order cannot wait for each other.
        for folder in folders.iter().map(|it| disk::resolve(it)).collect::<Result<BTreeSet<_>>>()? {
            batch.take_lock(&folder, creates)?;
        }
        Ok(batch)
    }

    fn take_lock(&mut self, folder: &Path, creates: bool) -> Result<()> {
        let on_wait = || self.options.tell(&Notice::Waiting(folder.into()));
        self.locks.push(Lock::take(folder, creates, &on_wait).about(folder.display())?);
        if let Some(recovery) = Journal(folder).clear().about(folder.display())? {
            let done = if recovery == Recovery::Completed { "completed" } else { "took back" };
            let note = format!("{}: {done} a change that had been cut off", folder.display());
            self.options.tell(&Notice::Note(note));
        }
        Ok(())
    }

    /// Lets `fill` write what is to become `target`, and says where that can be read meanwhile.
    pub(crate) fn stage(
        &mut self,
        target: &Target,
        is_lone: bool,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<PathBuf> {
        let real = disk::resolve(&target.path)?;
        if is_lone {
            let draft = Draft::beside(&real)?;
            target.fill(&draft.file, fill)?;
            return Ok(self.lone.insert((draft, real)).0.path.clone());
        }
        let held = self.locks.iter().rev().find(|lock| real.starts_with(&lock.folder));
        let folder = held.map_or(folder_of(&real), |lock| &lock.folder).to_owned();
        if held.is_none() {
            // A link leads out of the folders that are held.
            self.take_lock(&folder, false)?;
        }
        self.journals.insert(folder.clone());
        let (journal, name) = (Journal(&folder), real.strip_prefix(&folder).unwrap_or(&real));
        let (file, path) = journal.create(name)?;
        target.fill(&file, fill)?;
        if target.exists() {
            journal.keep_old(name)?;
        }
        Ok(path)
    }

    pub(crate) fn commit(&mut self) -> Result<()> {
        if let Some((draft, target)) = self.lone.take() {
            draft.put_at(&target).about(target.display())?;
        }
        for step in [Journal::apply, Journal::finish] {
            self.journals.iter().try_for_each(|it| step(&Journal(it)).about(it.display()))?;
        }
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // What cannot be cleared now is left for the next writer.
        self.journals.iter().for_each(|folder| _ = Journal(folder).clear());
    }
}
