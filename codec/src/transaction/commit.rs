//! Stages a transaction's files, has them accounted for, and puts them in place.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::Transaction;
use crate::check::Changed;
use crate::core::error::{Advice, Result};
use crate::core::limits::check_size;
use crate::core::plural::counted;
use crate::storage::context::Context;
use crate::storage::kind::{FileKind, start_of};
use crate::storage::view::View;
use crate::storage::write::{self, Purpose, Target};
use crate::storage::{Location, disk};

/// The result, where it waits to be put in place.
#[derive(Default)]
pub(super) struct Staged {
    pub(super) view: View,
    pub(super) changed: Vec<Changed>,
    /// Whether the files were taken out of an archive or an install as they are.
    pub(super) are_copies: bool,
}

/// Which members of an archive a change is about.
pub(super) enum Members {
    /// It is made anew, so a member that it no longer has is lost.
    Packed,
    /// It is a file like any other, which takes the old one's place.
    Stored,
    Touched(Vec<String>),
}

impl Transaction {
    /// Accounts for the change, checks the result with its companions, and writes it.
    ///
    /// # Errors
    ///
    /// Unless it is forced, if something would be lost that was not asked for, or a file would get
    /// an error. If a PFS archive would pass the size limit, or the disk refuses. After any error,
    /// all the files are as they were.
    pub fn commit(mut self) -> Result<()> {
        let files = std::mem::take(&mut self.files);
        let (streams, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| it.0.is_stream);
        let archives = std::mem::take(&mut self.archives).into_values();
        let archives: Vec<_> = archives.filter(|(_, editor)| !editor.is_unchanged()).collect();
        let (mut staged, is_lone) = (Staged::default(), files.len() + archives.len() == 1);

        for (target, bytes) in &files {
            let fill = |mut file: &File| Ok(file.write_all(bytes)?);
            self.stage(target, is_lone, Members::Stored, &mut staged, fill)?;
        }
        for (path, editor) in archives {
            let target = self.archive_target(&path, editor.kind())?;
            let members = Members::Touched(editor.touched.values().cloned().collect());
            self.stage(&target, is_lone, members, &mut staged, |file| editor.write(file))?;
        }
        self.settle(&staged)?;
        for (target, bytes) in &streams {
            let written = write::open_stream(&target.path).and_then(|mut it| it.write_all(bytes));
            written.about(target.path.display())?;
        }
        if let Some(bytes) = &self.printed {
            write::stream(io::stdout().lock(), bytes.into()).about(Location::Standard)?;
        }
        self.finish()
    }

    pub(super) fn archive_target(&self, path: &Path, kind: FileKind) -> Result<Target> {
        let target = Target::at(path, &self.options, Purpose::Stored).about(path.display())?;
        target.guard.admit_kind(Some(kind)).about(path.display())?;
        Ok(target)
    }

    /// Writes a file beside its place, and accounts for what it takes the place of.
    pub(super) fn stage(
        &mut self,
        target: &Target,
        is_lone: bool,
        members: Members,
        staged: &mut Staged,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let path = &target.guard.path;
        let content = self.batch.stage(target, is_lone, fill).about(path.display())?;
        staged.view.stage(&disk::resolve(path)?, content.clone());
        let start = start_of(&content).about(path.display())?;
        let kind = FileKind::of_content(&start);
        if kind == Some(FileKind::Pfs) {
            // No command could open it again.
            let size = content.metadata().about(path.display())?.len();
            let refused = |error: crate::Error| error.in_part("the archive would be too large");
            check_size(size, self.options.max_size).map_err(refused).about(path.display())?;
        }
        if kind.is_some_and(FileKind::is_archive) {
            return self.account_for_archive(path, &content, members, staged);
        }
        let location = Location::Path(path.clone());
        self.account_for_kind(&location, target.guard.old.as_deref(), &start);
        staged.changed.push(Changed { location, is_removed: false });
        Ok(())
    }

    /// Checks the result, and refuses it if anything speaks against it.
    pub(super) fn settle(&mut self, staged: &Staged) -> Result<()> {
        self.account_for_findings(staged);
        let mut objections = std::mem::take(&mut self.objections).into_iter();
        if self.options.forces {
            self.notices.splice(..0, objections.filter_map(|(_, notice)| notice));
            return Ok(());
        }
        let Some((first, _)) = objections.next() else { return Ok(()) };
        Err(match objections.len() {
            0 => first,
            more => first.adding(format_args!("and {}", counted(more, "more such thing"))),
        }
        .advising(Advice::Force))
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.batch.commit()?;
        drop(self.batch);
        self.notices.iter().for_each(|notice| self.options.tell(notice));
        Ok(())
    }
}
