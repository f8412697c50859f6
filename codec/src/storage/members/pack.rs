//! Makes an archive of a folder.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::disk_names;
use crate::core::error::{Error, Result, error};
use crate::storage::context::Context;
use crate::storage::key::fold;
use crate::storage::kind::FileKind;
use crate::storage::listing::Address;
use crate::storage::litter::is_hidden;
use crate::storage::mpq::{is_bookkeeping, member_name, text_of};
use crate::storage::write::interrupted_change;
use crate::storage::{Entry, Folder, Mpq, MpqWriter, Pfs, disk, read_file};
use crate::wdl::Expansion;

/// The files of a folder, ready to become a new archive.
///
/// The archive depends on their names and content alone, not on times or on the disk's order.
///
/// ```
/// use worldcodec::DEFAULT_MAX_SIZE;
/// use worldcodec::storage::{Mpq, Overlay, Packing, WriteOptions};
///
/// # let temporary = tempfile::tempdir()?;
/// # let (project, patch) = (temporary.path().join("mod"), temporary.path().join("patch-4.MPQ"));
/// Overlay::new(&project).write("World/Isle.txt", b"sand")?;
/// Packing::new(&project, &patch)?.write(&WriteOptions::new(), |file| println!("{}", file.name))?;
/// assert_eq!(Mpq::open(&patch)?.read("World/Isle.txt", DEFAULT_MAX_SIZE)?, b"sand");
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Packing {
    pub(crate) folder: PathBuf,
    pub(crate) archive: PathBuf,
    pub(crate) kind: FileKind,
    expansion: Option<Expansion>,
    files: Vec<Entry>,
    left_out: Vec<PathBuf>,
}

impl Packing {
    /// Finds the files below `folder`, through the links that stay in it. The extension of `archive` gives its kind.
    ///
    /// # Errors
    ///
    /// If that is none of `.mpq`, `.s3d`, `.eqg`, `.pfs` and `.pak`; if the folder has no file, or
    /// one that cannot be read; or if a name does not suit the archive, or equals another but for its case.
    pub fn new(folder: impl AsRef<Path>, archive: impl AsRef<Path>) -> Result<Self> {
        let (folder, archive) = (folder.as_ref().to_owned(), archive.as_ref().to_owned());
        let kind = kind_for(&archive)?;
        Folder::open(&folder)?;
        let (files, left_out) = (Vec::new(), Vec::new());
        let mut packing = Self { folder, archive, kind, expansion: None, files, left_out };
        packing.walk()?;
        if packing.files.is_empty() {
            return Err(
                error!(InvalidArgument, "it has no file to pack").about(packing.folder.display())
            );
        }
        packing.files.sort_by_cached_key(|file| fold(&file.name));
        let are_twins = |[a, b]: &&[Entry; 2]| fold(&a.name) == fold(&b.name);
        if let Some([a, b]) = packing.files.array_windows().find(are_twins) {
            let (a, b) = (packing.folder.join(&a.name), packing.folder.join(&b.name));
            return Err(disk::ambiguous(&a, &b));
        }
        Ok(packing)
    }

    /// Names the client that an MPQ is for, which picks its [version](MpqWriter::new). Without one,
    /// an archive of version 4 stays one.
    #[must_use]
    pub fn expansion(self, expansion: Option<Expansion>) -> Self {
        Self { expansion, ..self }
    }

    /// The files that go in, in their order.
    pub fn files(&self) -> &[Entry] {
        &self.files
    }

    /// What stays out: hidden files such as `.git` and `.env`, links that lead to one or out of the
    /// folder, the archive itself, and an MPQ's own `(listfile)`.
    pub fn left_out(&self) -> &[PathBuf] {
        &self.left_out
    }

    /// Writes the archive into `out`, and tells `progress` of each file as it goes in.
    pub(crate) fn fill(
        &self,
        mut out: &File,
        max_size: u64,
        mut progress: impl FnMut(&Entry),
    ) -> Result<()> {
        let mut each_file = |insert: &mut dyn FnMut(&str, &[u8]) -> Result<()>| {
            self.files.iter().try_for_each(|file| {
                progress(file);
                insert(&file.name, &read_file(file.file().unwrap_or(&self.folder), max_size)?)
            })
        };
        if self.kind == FileKind::Mpq {
            let old = self.archive.is_file().then(|| Mpq::open(&self.archive).ok()).flatten();
            let expansion =
                self.expansion.or(old.filter(Mpq::is_of_version_4).map(|_| Expansion::Cata));
            let mut mpq = MpqWriter::new(BufWriter::new(out), expansion)?;
            each_file(&mut |name, content| mpq.insert(name, content))?;
            return mpq.finish().map(drop);
        }
        let mut pfs = Pfs::new();
        each_file(&mut |name, content| pfs.insert(name, content))?;
        Ok(out.write_all(&pfs.encode()?)?)
    }

    fn walk(&mut self) -> Result<()> {
        let walk = WalkDir::new(&self.folder).min_depth(1).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter();
        while let Some(found) = walk.next() {
            let found = found.map_err(|failure| {
                let path = failure.path().unwrap_or(&self.folder).to_owned();
                let cause = failure.into_io_error();
                let cause =
                    cause.unwrap_or_else(|| io::Error::other("this link leads in a circle"));
                Error::from(cause).about(path.display())
            })?;
            if let Some(finding) = interrupted_change(found.path()) {
                return Err(error!(Invalid, "{}", finding.message).breaking(finding.rule));
            } else if self.stays_out(&found)? {
                if found.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                self.left_out.push(found.into_path());
            } else if !found.file_type().is_dir() {
                self.files.push(self.entry(found.path()).about(found.path().display())?);
            }
        }
        Ok(())
    }

    fn stays_out(&self, found: &walkdir::DirEntry) -> Result<bool> {
        let path = found.path();
        let is_at_top = self.kind == FileKind::Mpq && found.depth() == 1;
        // Comparing opens both, which for a pipe might never return.
        let can_be_archive = found.file_type().is_file() && self.archive.is_file();
        let has_hidden = |path: &Path| path.iter().any(|it| is_hidden(&it.to_string_lossy()));
        let leads_astray = found.path_is_symlink()
            && disk::resolve(path)?
                .strip_prefix(disk::resolve(&self.folder)?)
                .map_or(true, has_hidden);
        Ok(has_hidden(found.file_name().as_ref())
            || leads_astray
            || (is_at_top && found.file_name().to_str().is_some_and(is_bookkeeping))
            || (can_be_archive && same_file::is_same_file(path, &self.archive).unwrap_or(false)))
    }

    fn entry(&self, path: &Path) -> Result<Entry> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(error!(InvalidArgument, "this is not a regular file"));
        }
        let parts = path.strip_prefix(&self.folder).unwrap_or(path).iter();
        let text = |part: &OsStr| {
            let restored = |part: &str| disk_names::original(part).unwrap_or(part.into());
            part.to_str().map_or_else(|| text_of(part.as_encoded_bytes()), restored)
        };
        let name = parts.map(text).collect::<Vec<_>>().join("/");
        // So that a bad name is refused before any work is done.
        match self.kind {
            FileKind::Mpq => drop(member_name(&name)?),
            _ => Pfs::check_name(&name)?,
        }
        Ok(Entry { address: Address::File(path.into()), ..Entry::new(name, metadata.len()) })
    }
}

fn kind_for(archive: &Path) -> Result<FileKind> {
    FileKind::of_path(archive).filter(|kind| kind.is_archive()).ok_or_else(|| {
        error!(InvalidArgument, "an archive's name ends in .mpq, .s3d, .eqg, .pfs or .pak")
            .about(archive.display())
    })
}
