//! Puts several files of a folder in place, all or none, even if the process is killed.
//!
//! ```text
//! .worldcodec-staged/new/NAME    each new file, whole
//! .worldcodec-staged/old/NAME    a hard link to each file that one of them replaces
//! .worldcodec-staged/shown       a symbolic link to `old`, and later to `new`
//! ```
//!
//! While the files go to their places, that folder is called `.worldcodec-undo`. No system renames
//! several files in one step, so each target first becomes a link to `shown/NAME`. Turning `shown`
//! then changes them all at once, and the links give way to the new files. Whoever takes the lock
//! and finds the journal, completes the change if `shown` was turned, and else takes it back.
//!
//! Without symbolic links, as on Windows and FAT, the targets are replaced one by one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::replace::{folder_of, interim, link_or_copy, put_copy_at, put_link_at, with_patience};
use crate::Finding;
use crate::storage::{are_alike, rules};

const STAGED: &str = ".worldcodec-staged";
const UNDO: &str = ".worldcodec-undo";
const SHOWN: &str = "shown";

/// Whether a link that leads here only stands in for a file while that is being changed.
pub(in crate::storage) fn is_in_journal(path: &Path) -> bool {
    path.iter().any(|part| part == UNDO)
}

/// The finding for a path that is the journal of an unfinished change.
pub(crate) fn interrupted_change(path: &Path) -> Option<Finding> {
    path.ends_with(UNDO).then(|| {
        let message = format!("a change to {} was cut off midway", folder_of(path).display());
        Finding::of(rules::FOLDER_INTERRUPTED_CHANGE, message)
    })
}

/// What became of a change that had been cut off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Recovery {
    Completed,
    TakenBack,
}

/// That of a folder whose lock is held.
pub(super) struct Journal<'a>(pub(super) &'a Path);

impl Journal<'_> {
    /// Makes the file that is to become `name`, below the folder, and says where it is.
    pub(super) fn create(&self, name: &Path) -> io::Result<(File, PathBuf)> {
        let path = with_folders(self.0.join(STAGED).join("new").join(name))?;
        Ok((File::create_new(&path)?, path))
    }

    pub(super) fn keep_old(&self, name: &Path) -> io::Result<()> {
        link_or_copy(&self.0.join(name), &with_folders(self.0.join(STAGED).join("old").join(name))?)
    }

    /// From here until [`finish`](Self::finish), the change is one to take back.
    pub(super) fn apply(&self) -> io::Result<()> {
        let has_links = put_link_at("old".as_ref(), &self.0.join(STAGED).join(SHOWN)).is_ok();
        self.rename(STAGED, UNDO)?;
        self.each_file(|new, old, target| {
            if !old.exists() && target.symlink_metadata().is_ok() {
                let why = format!("{} has appeared since it was looked for", target.display());
                return Err(io::Error::other(why));
            }
            let target = with_folders(target.into())?;
            match has_links {
                true => put_link_at(&self.stand_in(&target), &target),
                false => put_copy_at(new, &target),
            }
        })
    }

    pub(super) fn finish(&self) -> io::Result<()> {
        if self.shown().is_symlink() {
            put_link_at("new".as_ref(), &self.shown())?;
        }
        self.each_file(|new, _, target| match self.is_standing_in(target) && is_plain(new) {
            true => put_copy_at(new, target),
            false => Ok(()),
        })?;
        self.rename(UNDO, STAGED)
    }

    /// Ends a change that was cut off, and says how, if there was one. Then removes the journal.
    pub(super) fn clear(&self) -> io::Result<Option<Recovery>> {
        self.remove(STAGED)?;
        if !self.0.join(UNDO).symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return Ok(None);
        }
        let _ = fs::remove_file(interim(&self.shown()));
        self.each_file(|_, _, target| fs::remove_file(interim(target)).or(Ok(())))?;
        let is_turned = fs::read_link(self.shown()).is_ok_and(|side| side == Path::new("new"));
        if is_turned {
            self.finish()?;
        } else {
            self.take_back()?;
        }
        self.remove(STAGED)?;
        Ok(Some(if is_turned { Recovery::Completed } else { Recovery::TakenBack }))
    }

    fn take_back(&self) -> io::Result<()> {
        self.each_file(|new, old, target| {
            // A file that someone has changed since stays.
            let is_ours = self.is_standing_in(target)
                || (is_plain(new) && is_plain(target) && are_alike(new, target)?);
            match (is_ours, is_plain(old)) {
                (false, _) => Ok(()),
                (true, true) => put_copy_at(old, target),
                (true, false) => fs::remove_file(target),
            }
        })?;
        self.rename(UNDO, STAGED)
    }

    fn shown(&self) -> PathBuf {
        self.0.join(UNDO).join(SHOWN)
    }

    /// The link that takes the place of `target`. It is relative, so the folder may be moved.
    fn stand_in(&self, target: &Path) -> PathBuf {
        let name = target.strip_prefix(self.0).unwrap_or(target);
        let up: PathBuf = name.iter().skip(1).map(|_| "..").collect();
        up.join(UNDO).join(SHOWN).join(name)
    }

    fn is_standing_in(&self, target: &Path) -> bool {
        fs::read_link(target).is_ok_and(|to| to == self.stand_in(target))
            && folder_of(target).canonicalize().is_ok_and(|real| real == folder_of(target))
    }

    /// Visits the new file, the old one and their place, sorted by name.
    fn each_file(&self, visit: impl Fn(&Path, &Path, &Path) -> io::Result<()>) -> io::Result<()> {
        let [new, old] = ["new", "old"].map(|part| self.0.join(UNDO).join(part));
        for found in WalkDir::new(&new).sort_by_file_name().into_iter().filter(|_| new.is_dir()) {
            let found = found?;
            if let (true, Ok(name)) = (found.file_type().is_file(), found.path().strip_prefix(&new))
            {
                visit(found.path(), &old.join(name), &self.0.join(name))?;
            }
        }
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        with_patience(|| fs::rename(self.0.join(from), self.0.join(to)))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        let path = self.0.join(name);
        path.symlink_metadata().map_or(Ok(()), |_| fs::remove_dir_all(&path))
    }
}

/// Whether this is a file with no link on the way to it. A journal may have come with a download.
fn is_plain(path: &Path) -> bool {
    path.is_file() && path.canonicalize().is_ok_and(|real| real == path)
}

fn with_folders(file: PathBuf) -> io::Result<PathBuf> {
    fs::create_dir_all(folder_of(&file)).map(|()| file)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// `a` and `z` are replaced, and `sub/b` is new.
    fn staged() -> (tempfile::TempDir, PathBuf) {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap();
        let journal = Journal(&folder);
        for name in ["a", "sub/b", "z"].map(Path::new) {
            journal.create(name).unwrap().0.write_all(b"new").unwrap();
        }
        for name in ["a", "z"] {
            fs::write(folder.join(name), "old").unwrap();
            journal.keep_old(name.as_ref()).unwrap();
        }
        (temporary, folder)
    }

    fn contents(folder: &Path) -> [String; 3] {
        assert!(!folder.join(STAGED).exists() && !folder.join(UNDO).exists());
        ["a", "sub/b", "z"].map(|name| fs::read_to_string(folder.join(name)).unwrap_or_default())
    }

    #[test]
    fn a_change_that_ends_at_any_step_is_whole_or_absent() {
        for (steps, expected) in [(0, ["old", "", "old"]), (1, ["old", "", "old"]), (2, ["new"; 3])]
        {
            let (_temporary, folder) = staged();
            let journal = Journal(&folder);
            [Journal::apply, Journal::finish][..steps]
                .iter()
                .for_each(|step| step(&journal).unwrap());
            assert_eq!(journal.clear().unwrap(), (steps == 1).then_some(Recovery::TakenBack));
            assert_eq!(contents(&folder), expected, "after {steps} steps");
        }
    }

    #[cfg(unix)]
    #[test]
    fn one_rename_shows_all_the_new_files() {
        let (_temporary, folder) = staged();
        let journal = Journal(&folder);
        let seen = || ["a", "sub/b", "z"].map(|it| fs::read_to_string(folder.join(it)).ok());
        journal.apply().unwrap();
        assert_eq!(seen(), [Some("old".into()), None, Some("old".into())]);
        put_link_at("new".as_ref(), &journal.shown()).unwrap();
        assert_eq!(seen(), ["new"; 3].map(|it| Some(it.into())));
        assert_eq!(journal.clear().unwrap(), Some(Recovery::Completed));
        assert_eq!(contents(&folder), ["new"; 3]);
    }

    #[test]
    fn a_file_that_was_on_its_way_is_not_left_behind() {
        let (_temporary, folder) = staged();
        Journal(&folder).apply().unwrap();
        let name = interim(&folder.join("sub/b"));
        fs::write(&name, "new").unwrap();
        Journal(&folder).clear().unwrap();
        assert!(!name.exists());
    }

    #[test]
    fn a_failure_midway_is_taken_back() {
        let (_temporary, folder) = staged();
        fs::write(folder.join("sub"), "in the way").unwrap();
        Journal(&folder).apply().unwrap_err();
        assert_eq!(fs::read(folder.join("a")).unwrap(), if cfg!(unix) { b"old" } else { b"new" });
        Journal(&folder).clear().unwrap();
        assert_eq!(contents(&folder), ["old", "", "old"]);
    }

    #[test]
    fn a_file_that_was_changed_after_the_interruption_stays() {
        let (_temporary, folder) = staged();
        Journal(&folder).apply().unwrap();
        fs::remove_file(folder.join("a")).unwrap();
        fs::write(folder.join("a"), "mine").unwrap();
        Journal(&folder).clear().unwrap();
        assert_eq!(contents(&folder), ["mine", "", "old"]);
    }
}
