//! Puts several files of a folder in place, all or none, even if the process is killed.
//!
//! ```text
//! .worldcodec-staged/new/NAME    each new file, whole
//! .worldcodec-staged/old/NAME    a link to each file that one of them replaces
//! ```
//!
//! While the files go to their places, that folder is called `.worldcodec-undo`. Whoever next takes
//! the lock and finds it so, takes the change back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::replace::{folder_of, link_or_copy, put_copy_at, with_patience};
use crate::Finding;
use crate::storage::{are_alike, disk, rules};

const STAGED: &str = ".worldcodec-staged";
const UNDO: &str = ".worldcodec-undo";

/// The finding for a path that is the journal of an unfinished change.
pub(crate) fn interrupted_change(path: &Path) -> Option<Finding> {
    path.ends_with(UNDO).then(|| {
        let message = format!("a change to {} was cut off midway", folder_of(path).display());
        Finding::of(rules::FOLDER_INTERRUPTED_CHANGE, message)
    })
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
        self.rename(STAGED, UNDO)?;
        self.each_file(|new, old, target| {
            if !old.exists() && target.symlink_metadata().is_ok() {
                let why = format!("{} has appeared since it was looked for", target.display());
                return Err(io::Error::other(why));
            }
            put_copy_at(new, &with_folders(target.into())?)
        })
    }

    pub(super) fn finish(&self) -> io::Result<()> {
        self.rename(UNDO, STAGED)
    }

    /// Takes back what was applied and not finished, and says whether there was any such thing.
    /// Then removes the journal.
    pub(super) fn clear(&self) -> io::Result<bool> {
        let is_unfinished = self.0.join(UNDO).symlink_metadata().is_ok_and(|it| it.is_dir());
        if is_unfinished {
            self.each_file(|new, old, target| {
                // A file that someone has changed since stays. A journal may also have come with a
                // download, so no link is followed.
                let is_plain = |path: &Path| disk::resolve(path).is_ok_and(|real| real == path);
                let is_ours = [new, old, target].into_iter().all(is_plain)
                    && target.is_file()
                    && are_alike(new, target)?;
                match (is_ours, old.is_file()) {
                    (false, _) => Ok(()),
                    (true, true) => put_copy_at(old, target),
                    (true, false) => fs::remove_file(target),
                }
            })?;
            self.remove(STAGED)?;
            self.finish()?;
        }
        self.remove(STAGED).map(|()| is_unfinished)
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
        let folder = disk::resolve(temporary.path()).unwrap();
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
            assert_eq!(journal.clear().unwrap(), steps == 1);
            assert_eq!(contents(&folder), expected, "after {steps} steps");
        }
    }

    #[test]
    fn a_failure_midway_is_taken_back() {
        let (_temporary, folder) = staged();
        fs::write(folder.join("sub"), "in the way").unwrap();
        Journal(&folder).apply().unwrap_err();
        assert_eq!(fs::read(folder.join("a")).unwrap(), b"new");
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
