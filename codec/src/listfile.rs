//! The table between paths and FileDataIDs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use crate::core::error::{Result, error};
use crate::encoding::decode_text;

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
    /// Reads a listfile in UTF-8 or UTF-16.
    ///
    /// Blank lines are skipped. What a spreadsheet adds is taken off again: quotes around a field,
    /// spaces beside it, and separators at the end of a line.
    ///
    /// # Errors
    ///
    /// The first malformed line, with its number and cause.
    ///
    /// ```
    /// let error = worldcodec::storage::Listfile::parse(b"1;a.wdl\n2,b.wdl\n").unwrap_err();
    /// assert!(error.message().starts_with("line 2: the separator is a comma"));
    /// ```
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?;
        let (mut paths, mut rows) = (String::with_capacity(text.len()), Vec::new());
        for (line, number) in text.lines().zip(1u64..) {
            let row = trim_row(line);
            if row.is_empty() {
                continue;
            }
            let (id, path) = parse_row(row, rows.is_empty()).map_err(|cause| {
                let found = &line[..line.floor_char_boundary(80)];
                error!(Malformed, "line {number}: {cause}; expected `fdid;path`, found {found:?}")
            })?;
            paths.push_str(path);
            rows.push(Row { id, path_end: paths.len() });
        }
        let row_by_id = rows.iter().enumerate().map(|(number, row)| (row.id, number)).collect();
        Ok(Self(Arc::new(Table { paths, rows, row_by_id, ..Table::default() })))
    }

    /// As [`parse`](Self::parse), and also reads a path on each line, as MPQ tools keep them. Such
    /// a list names the members of archives, and has no ids.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), if the first line starts with a number or has a separator.
    pub fn parse_names(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?;
        let names = text.split(['\r', '\n']).map(trim).filter(|line| !line.is_empty());
        let is_bare = |line: &str| !line.contains([';', ',', '\t']) && !is_number(line);
        if names.clone().next().is_some_and(is_bare) {
            return Ok(Self::of_names(names));
        }
        Self::parse(bytes)
    }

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
        if parse_row(&format!("{fdid};{path}"), self.is_empty()) != Ok((fdid, path)) {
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

fn parse_row(row: &str, is_first: bool) -> Result<(u32, &str), &'static str> {
    // Taken for comma-separated, the whole row was one cell, and may be quoted as one.
    let row = trim_row(unquote(row));
    let Some((id, path)) = row.split_once(';') else { return Err(why_no_separator(row)) };
    let (id, path) = (unquote(id), unquote(path));
    if !is_number(id) {
        return Err(why_no_id(id, path));
    }
    let id = id.parse().map_err(|_| "the FileDataID does not fit in 32 bits")?;
    if path.is_empty() {
        return Err("the path is missing");
    }
    // One pass without branches clears nearly every path.
    if path.bytes().fold(false, |odd, byte| odd | matches!(byte, ..b' ' | b'"' | b';')) {
        check_odd_path(path, is_first)?;
    }
    Ok((id, path))
}

fn check_odd_path(path: &str, is_first: bool) -> Result<(), &'static str> {
    // A name may hold a `;`, as `v1.2;b.ogg` does, but not after its extension. In the first row
    // any `.` before it counts, since that is where a table with three columns shows.
    let ends_name = |part: &str| if is_first { part.contains('.') } else { has_extension(part) };
    let has_third_column = path.rsplit(';').skip(1).any(ends_name);
    if path.contains('\r') {
        Err("lines end in a lone CR")
    } else if path.contains('\t') || has_third_column {
        Err("there are more than two columns")
    } else if path.contains('"') {
        Err("the path has a stray quote")
    } else if path.contains(char::is_control) {
        Err("the path has a control character")
    } else {
        Ok(())
    }
}

fn has_extension(name: &str) -> bool {
    trim(name).rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

fn why_no_separator(row: &str) -> &'static str {
    match row.matches([',', '\t']).next() {
        Some(",") => "the separator is a comma",
        Some(_) => "the separator is a tab",
        None if is_number(row) => "the path is missing",
        None => "there is no `;` (a list of bare paths has no FileDataIDs)",
    }
}

fn why_no_id(id: &str, path: &str) -> &'static str {
    if is_number(path) {
        "the columns are swapped"
    } else if id.to_ascii_lowercase().ends_with("id") {
        "this is a header row, which a listfile does not have"
    } else {
        "the FileDataID is not a whole number"
    }
}

fn is_number(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// Joining files leaves byte order marks at the start of lines.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '\u{FEFF}'
}

fn trim(field: &str) -> &str {
    field.trim_matches(is_padding)
}

fn trim_row(row: &str) -> &str {
    trim(row).trim_end_matches(|c| matches!(c, ';' | ',') || is_padding(c))
}

fn unquote(field: &str) -> &str {
    let field = trim(field);
    let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).map_or(field, trim)
}
