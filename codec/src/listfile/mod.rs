//! The table between paths and FileDataIDs.

mod parse;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use crate::core::error::{Result, error};

/// The ids for a project's own files, far above the game's.
const OWN_IDS: RangeInclusive<u32> = 1_000_000_000..=u32::MAX - 1;

/// The table between paths and FileDataIDs, read from lines of `fdid;path`.
///
/// Later lines win. A path whose id a later line gives to another path no longer has that id.
/// Clones share their rows until one of them is changed.
///
/// ```
/// use worldcodec::storage::Listfile;
///
/// let listfile = Listfile::parse(b"775970;world/maps/azeroth/azeroth.wdl\r\n")?;
/// assert_eq!(listfile.path(775970), Some("world/maps/azeroth/azeroth.wdl"));
/// assert_eq!(listfile.id(r"World\Maps\Azeroth\Azeroth.wdl"), Some(775970));
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Listfile(Arc<Table>);

#[derive(Clone, Default)]
struct Table {
    /// The paths of all rows, end to end: one allocation instead of two million.
    paths: String,
    rows: Vec<Row>,
    row_by_id: BTreeMap<u32, usize>,
    /// The hash of each row's folded path, with its number. Built when first needed.
    rows_by_hash: OnceLock<BTreeSet<(u64, usize)>>,
    hasher: RandomState,
}

#[derive(Clone, Copy)]
struct Row {
    id: u32,
    path_end: usize,
}

impl Listfile {
    #[cfg(feature = "text")]
    pub(crate) fn of_names<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut table = Table::default();
        for name in names {
            table.paths.push_str(name);
            table.rows.push(Row { id: 0, path_end: table.paths.len() });
        }
        Self(Arc::new(table))
    }

    /// The path of a FileDataID, spelt as the listfile spells it.
    pub fn path(&self, fdid: u32) -> Option<&str> {
        self.0.row_by_id.get(&fdid).map(|&row| self.path_of(row))
    }

    /// The FileDataID of a path, whatever its letter case and separators.
    ///
    /// The first call indexes every path.
    pub fn id(&self, path: impl AsRef<[u8]>) -> Option<u32> {
        let folded = fold_path(path.as_ref());
        let hash = self.0.hasher.hash_one(&folded);
        let ids =
            self.index().range((hash, 0)..=(hash, usize::MAX)).map(|&(_, row)| self.0.rows[row].id);
        ids.rev().find(|&id| self.path(id).is_some_and(|path| fold_path(path.as_bytes()) == folded))
    }

    /// Adds a row, as if it were the last line.
    ///
    /// ```
    /// let mut listfile = worldcodec::storage::Listfile::default();
    /// listfile.insert(1_000_000_000, "world/maps/isle/isle.wdl");
    /// assert_eq!(listfile.id("WORLD/maps/isle/isle.wdl"), Some(1_000_000_000));
    /// ```
    pub fn insert(&mut self, fdid: u32, path: &str) {
        let table = Arc::make_mut(&mut self.0);
        let row = table.rows.len();
        table.paths.push_str(path);
        table.rows.push(Row { id: fdid, path_end: table.paths.len() });
        table.row_by_id.insert(fdid, row);
        if let Some(index) = table.rows_by_hash.get_mut() {
            index.insert((table.hasher.hash_one(fold_path(path.as_bytes())), row));
        }
    }

    /// The FileDataID of a path. One that has none gets the next from 1,000,000,000 on, and a row.
    ///
    /// ```
    /// let mut listfile = worldcodec::storage::Listfile::parse(b"7;a.wdl")?;
    /// assert_eq!(listfile.allot("A.wdl")?, 7);
    /// assert_eq!(listfile.allot("b.wdl")?, 1_000_000_000);
    /// assert_eq!(listfile.allot("c.wdl")?, 1_000_000_001);
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the last such id is taken, or a line of a listfile could not hold the path.
    pub fn allot(&mut self, path: &str) -> Result<u32> {
        if let Some(id) = self.id(path) {
            return Ok(id);
        }
        let last = self.0.row_by_id.range(OWN_IDS).next_back();
        let id = last.map_or(*OWN_IDS.start(), |(last, _)| last + 1);
        if !OWN_IDS.contains(&id) {
            return Err(error!(Refused, "the listfile has no FileDataID left to allot"));
        }
        self.try_insert(id, path).map(|()| id)
    }

    /// As [`insert`](Self::insert), if the row would be read back from a file as it is.
    pub(crate) fn try_insert(&mut self, fdid: u32, path: &str) -> Result<()> {
        if parse::parse_row(&format!("{fdid};{path}"), self.is_empty()) != Ok((fdid, path)) {
            return Err(error!(InvalidArgument, "a listfile cannot hold the path {path:?}"));
        }
        self.insert(fdid, path);
        Ok(())
    }

    /// The number of distinct FileDataIDs.
    pub fn len(&self) -> usize {
        self.0.row_by_id.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.0.rows.is_empty()
    }

    #[cfg(feature = "storage")]
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        (0..self.0.rows.len()).map(|row| self.path_of(row))
    }

    fn path_of(&self, row: usize) -> &str {
        let start = self.0.rows[..row].last().map_or(0, |previous| previous.path_end);
        &self.0.paths[start..self.0.rows[row].path_end]
    }

    /// The ids whose path has another id in a later line. This is far quicker than asking of each.
    #[cfg(feature = "storage")]
    pub(crate) fn outranked_ids(&self) -> BTreeSet<u32> {
        let neighbours = self.index().iter().zip(self.index().iter().skip(1));
        let repeated =
            neighbours.filter(|(a, b)| a.0 == b.0).map(|(&(_, row), _)| self.0.rows[row].id);
        repeated.filter(|&id| self.path(id).and_then(|path| self.id(path)) != Some(id)).collect()
    }

    fn index(&self) -> &BTreeSet<(u64, usize)> {
        let rows = 0..self.0.rows.len();
        self.0.rows_by_hash.get_or_init(|| rows.map(|row| (self.hash_of(row), row)).collect())
    }

    fn hash_of(&self, row: usize) -> u64 {
        self.0.hasher.hash_one(fold_path(self.path_of(row).as_bytes()))
    }
}

impl fmt::Debug for Listfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listfile").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// Spells a path as the client compares it: ASCII in lower case, one `\` between its parts.
pub(crate) fn fold_path(path: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(path.len());
    for part in path.split(|byte| matches!(byte, b'/' | b'\\')).filter(|part| !part.is_empty()) {
        if !folded.is_empty() {
            folded.push(b'\\');
        }
        folded.extend_from_slice(part);
    }
    folded.make_ascii_lowercase();
    folded
}
