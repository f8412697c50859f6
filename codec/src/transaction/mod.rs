//! The one path that every change to a game's files takes.

mod account;
mod archives;
mod commit;
mod extract;
mod overlay;
mod shortcuts;
mod terrain;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use self::extract::{Extracted, Extraction};
pub use self::overlay::Addition;
use crate::core::error::{Advice, Error, Result};
use crate::core::finding::first_error;
use crate::storage::context::Context;
use crate::storage::write::{self, Batch, Guard, Purpose, Target};
use crate::storage::{Archive, Editor, Location, Notice, Pfs, WriteOptions, Written, disk};
use crate::wdl::Expansion;
use crate::{Document, Finding, ReadOptions};

/// A change to files and to members of archives, which is made whole or not at all.
///
/// 1. [`begin`](Self::begin) locks the targets' folders. Read only after that.
/// 2. [`admit`](Self::admit) refuses an input that has an error.
/// 3. [`save`](Self::save), [`put`](Self::put) and [`remove`](Self::remove) change things in memory.
/// 4. [`commit`](Self::commit) accounts for what would be lost, and checks the result with its
///    companions. A loss that was not asked for, or a new error, stops it.
/// 5. It then puts all the files in place, or none.
///
/// [`WriteOptions::force`] lets it go on at 2 and 4, and [`WriteOptions::notify`] hears of waits,
/// losses and new warnings. While it is open, another one in the same folder waits, in this
/// thread too.
///
/// ```
/// use worldcodec::storage::{Location, WriteOptions};
/// use worldcodec::{DEFAULT_MAX_SIZE, Transaction, wdl::Wdl};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("island.wdl");
/// # std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/samples/island.wdl"), &path)?;
/// let (file, options) = (Location::of(&path), WriteOptions::new().notify(|it| eprintln!("{it}")));
/// let mut change = Transaction::begin([&file], &options)?;
/// let mut map = Wdl::decode(&file.read(DEFAULT_MAX_SIZE)?)?;
/// change.admit(&file, &map.validate())?;
/// map.move_by(3, -2)?;
/// change.save(&file, map)?;
/// change.commit()?;
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is written until it is committed"]
pub struct Transaction {
    options: WriteOptions,
    /// What maps are checked as.
    expansion: Option<Expansion>,
    files: Vec<(Target, Vec<u8>)>,
    /// By their paths free of links, each with the path that the caller gave.
    archives: BTreeMap<PathBuf, (PathBuf, Editor)>,
    /// What goes to standard output.
    printed: Option<Vec<u8>>,
    /// What was saved to no place on the disk, and so has no companions, with its findings.
    streamed: Vec<(String, Vec<Finding>)>,
    /// How often the inputs broke each rule. A result may break it as often.
    inherited: HashMap<(&'static str, crate::Severity), usize>,
    /// Each stops the commit, or if that is forced becomes the notice beside it.
    objections: Vec<(Error, Option<Notice>)>,
    notices: Vec<Notice>,
    batch: Batch,
}

impl Transaction {
    /// Waits until no other writer, in any process, is at work in the folders of `targets`.
    ///
    /// # Errors
    ///
    /// If such a folder is not there, or cannot be locked.
    pub fn begin<'a>(
        targets: impl IntoIterator<Item = &'a Location>,
        options: &WriteOptions,
    ) -> Result<Self> {
        let mut files = Vec::new();
        for target in targets {
            let (Location::Path(path) | Location::Member { archive: path, .. }) = target else {
                continue;
            };
            if let Some(file) = write::file_at(path) {
                write::folder_of(&file).metadata().about(target)?;
                files.push(file);
            }
        }
        Self::in_folders(
            &Vec::from_iter(files.iter().map(|it| write::folder_of(it))),
            false,
            options,
        )
    }

    /// With `creates`, the folders need not exist.
    pub(crate) fn in_folders(
        folders: &[&Path],
        creates: bool,
        options: &WriteOptions,
    ) -> Result<Self> {
        Ok(Self {
            batch: Batch::lock(folders, creates, options)?,
            options: options.clone(),
            expansion: None,
            files: Vec::new(),
            archives: BTreeMap::new(),
            printed: None,
            streamed: Vec::new(),
            inherited: HashMap::new(),
            objections: Vec::new(),
            notices: Vec::new(),
        })
    }

    /// Takes in an input that has these findings. The result may have them too.
    ///
    /// # Errors
    ///
    /// The first of them that is an error, unless the change is forced.
    pub fn admit(&mut self, input: impl Display, findings: &[Finding]) -> Result<()> {
        if !self.options.forces {
            let damaged = |error: Error| error.adding("a damaged file is not changed unasked");
            first_error(findings).map_err(|it| damaged(it).advising(Advice::Force).about(input))?;
        }
        self.admit_damaged(findings);
        Ok(())
    }

    /// As [`admit`](Self::admit), for a change such as `fix`, which starts from damage.
    pub fn admit_damaged(&mut self, findings: &[Finding]) {
        findings
            .iter()
            .for_each(|it| *self.inherited.entry((it.rule, it.severity)).or_default() += it.count);
    }

    /// Sets a result down in a file, a member or a stream.
    ///
    /// # Errors
    ///
    /// If it has no encoding, or the write [can only be a slip](crate::storage::write_atomically).
    pub fn save(&mut self, target: &Location, document: impl Into<Document>) -> Result<Written> {
        let mut document = document.into();
        if let Document::Wdl(map) = &mut document {
            self.expansion = Some(map.expansion());
            for tile in map.accept_losses() {
                self.lose(target, format_args!("tile {tile:?}, whose offset led to no heights"));
            }
        }
        let bytes = document.encode()?;
        let written = self.write(target, &bytes, Purpose::Output)?;
        if written == Written::Streamed {
            self.streamed.push((target.to_string(), document.validate_encoded(Ok(&bytes))));
        }
        Ok(written)
    }

    /// Stores any file, as a file or a member.
    ///
    /// # Errors
    ///
    /// If it would replace an archive or an input with something else, or the name does not suit.
    pub fn put(&mut self, target: &Location, bytes: &[u8]) -> Result<Written> {
        self.write(target, bytes, Purpose::Stored)
    }

    /// Removes a member.
    ///
    /// # Errors
    ///
    /// As [`Archive::open`] and [`Editor::remove`].
    pub fn remove(&mut self, archive: &Path, name: &str) -> Result<()> {
        self.archive(archive)?.remove(name).about(archive.display())
    }

    /// Stops the commit with `error`. If that is forced, it is a warning.
    pub(crate) fn object(&mut self, error: Error) {
        let warning = Notice::Warning(error.to_string());
        self.objections.push((error, Some(warning)));
    }

    /// Has the listener hear this once the change is committed.
    pub fn tell(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    /// Stops the commit, since `what` would be lost. If that is forced, it is a loss.
    pub fn lose(&mut self, place: impl Display, what: impl Display) {
        let error = crate::core::error::error!(Refused, "this would lose {what}").about(&place);
        self.objections.push((error, Some(Notice::Loss(format!("{place}: {what}")))));
    }

    pub(crate) fn read_options(&self) -> ReadOptions {
        ReadOptions::new().max_size(self.options.max_size).expansion(self.expansion)
    }

    fn archive(&mut self, path: &Path) -> Result<&mut Editor> {
        let (real, max_size) = (disk::resolve(path)?, self.options.max_size);
        Ok(match self.archives.entry(real) {
            std::collections::btree_map::Entry::Occupied(open) => &mut open.into_mut().1,
            std::collections::btree_map::Entry::Vacant(place) => {
                let editor = Editor::new(path, Archive::open(path, max_size)?, max_size);
                &mut place.insert((path.into(), editor)).1
            }
        })
    }

    /// Starts a PFS archive that is not on the disk yet.
    pub(crate) fn create_archive(&mut self, path: &Path) -> Result<()> {
        let editor = Editor::new(path, Pfs::new().into(), self.options.max_size);
        self.archives.insert(disk::resolve(path)?, (path.into(), editor));
        Ok(())
    }

    fn write(&mut self, target: &Location, bytes: &[u8], purpose: Purpose) -> Result<Written> {
        let written = match target {
            Location::Standard => {
                self.printed = Some(bytes.into());
                Ok(Written::Streamed)
            }
            Location::Path(path) => self.write_file(path, bytes, purpose),
            Location::Member { archive, name } => self.write_member(archive, name, bytes, purpose),
        };
        written.map_err(|error| error.only_about(target))
    }

    fn write_file(&mut self, path: &Path, bytes: &[u8], purpose: Purpose) -> Result<Written> {
        let target = Target::at(path, &self.options, purpose)?;
        target.guard.admit(bytes.into())?;
        let written = if target.is_stream { Written::Streamed } else { target.written() };
        self.files.push((target, bytes.into()));
        Ok(written)
    }

    fn write_member(
        &mut self,
        archive: &Path,
        name: &str,
        bytes: &[u8],
        purpose: Purpose,
    ) -> Result<Written> {
        let is_input = write::is_input_member(archive, name, &self.options.inputs);
        let members = self.archive(archive)?;
        if purpose == Purpose::Output {
            let old = members.contains(name).then(|| {
                let whole = is_input.then(|| members.read(name).ok()).flatten();
                // A damaged member is judged by its name, so that it can be replaced.
                whole.unwrap_or_else(|| members.start_of(name))
            });
            let is_input = is_input && old.is_some();
            Guard { path: name.into(), old, is_input, purpose }.admit(bytes.into())?;
        }
        members.put(name, bytes)
    }
}
