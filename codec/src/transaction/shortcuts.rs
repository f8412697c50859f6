//! The changes to one archive that are a whole transaction each.

use std::io;
use std::path::Path;

use super::Transaction;
use super::commit::{Members, Staged};
use crate::core::error::Result;
use crate::storage::context::Context;
use crate::storage::write::{self, Purpose};
use crate::storage::{Archive, Content, Editor, Entry, Location, Packing, WriteOptions, Written};

impl Archive {
    /// Lets `edit` change the archive at `path`, in one [`Transaction`].
    ///
    /// If anything fails, the archive stays as it was. Members that are not changed keep their
    /// packed bytes. `edit` holds the folder's lock: if it changes another archive there, it waits
    /// for ever.
    ///
    /// # Errors
    ///
    /// Those of `edit`, [`Archive::open`], [`Mpq::write_changed`](crate::storage::Mpq::write_changed)
    /// and [`Transaction::commit`], each starting with the path; and if the archive is read-only, or
    /// is one of a client's own.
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
        let path = path.as_ref();
        let mut change = Transaction::begin([&Location::Path(path.into())], options)?;
        let result = edit(change.archive(path)?).about(path.display())?;
        change.commit().map(|()| result)
    }
}

impl Packing {
    /// Writes the archive in one [`Transaction`], and tells `progress` of each file as it goes in.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is over the size limit of `options`; if the archive would be
    /// too large; or if it would replace one of a client's own, or one of the other kind. Unless
    /// it is forced, also if a file has an error, or the old archive has a member that the folder
    /// lacks.
    pub fn write(&self, options: &WriteOptions, progress: impl FnMut(&Entry)) -> Result<Written> {
        let mut change = Transaction::begin([&Location::Path(self.archive.clone())], options)?;
        let (target, mut staged) =
            (change.archive_target(&self.archive, self.kind)?, Staged::default());
        let fill = |file: &_| self.fill(file, options.max_size, progress);
        change.stage(&target, true, Members::Packed, &mut staged, fill)?;
        change.settle(&staged)?;
        change.finish().map(|()| target.written())
    }
}

impl Location {
    /// Adds or replaces the file, as [`write_atomically`](crate::storage::write_atomically) does.
    /// The bytes are written as they are.
    ///
    /// For a member, its archive is replaced in a forced [`Transaction`].
    ///
    /// # Errors
    ///
    /// As [`write_atomically`](crate::storage::write_atomically); if one of the inputs in `options`
    /// would be replaced with another kind of file; and for a member, as [`Archive::edit`].
    pub fn write<'a>(
        &self,
        content: impl Into<Content<'a>>,
        options: &WriteOptions,
    ) -> Result<Written> {
        let content = content.into();
        let member = || {
            let mut change = Transaction::begin([self], &options.clone().force(true))?;
            let written = change.write(self, &content.to_bytes()?, Purpose::Output)?;
            change.commit().map(|()| written)
        };
        let written = match self {
            Self::Standard => write::stream(io::stdout().lock(), content),
            Self::Path(path) => write::file(path, content, options, Purpose::Output),
            Self::Member { .. } => member(),
        };
        written.map_err(|error| error.only_about(self))
    }
}
