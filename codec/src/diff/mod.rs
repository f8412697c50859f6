//! What differs between two files, by meaning.
//!
//! Tiles are paired by their coordinates, objects by their ids, and fragments by what they hold, so
//! one insertion is one change. A reference is compared by where it leads, not by its number.
//!
//! ```
//! use worldcodec::Document;
//! use worldcodec::diff::{Options, diff};
//! use worldcodec::wdl::{Expansion, Tile, Wdl};
//!
//! let mut map = Wdl::new(Expansion::Wotlk);
//! map.insert_tile(32, 48, Tile::new(Expansion::Wotlk))?;
//! let old_file = map.encode()?;
//! map.tile_mut(32, 48).unwrap().outer[3][4] = 120;
//! let new_file = map.encode()?;
//!
//! let (old, new) = (Document::decode(&old_file)?, Document::decode(&new_file)?);
//! let changes = diff(&old, &new, &Options::new())?;
//! assert_eq!(changes.len(), 1);
//! assert_eq!(changes[0].to_string(), "~ tiles[x=32,y=48].outer[3][4]: 0 -> 120");
//! # Ok::<(), worldcodec::Error>(())
//! ```

mod compare;
mod fingerprint;
mod fold;
mod graph;
#[cfg(feature = "storage")]
mod members;
mod pairing;
mod show;

use std::fmt;

#[cfg(feature = "storage")]
pub use self::members::{MemberChange, each_member_change};
use crate::core::error::{Result, error};
use crate::tree::{Path, Tree, Value};

/// How to compare.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    unfolded: bool,
    partial: bool,
}

impl Options {
    /// Of many changes to one field in a list, only the first are given, with a count of the others.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lists every change, however many there are.
    #[must_use]
    pub fn unfolded(self, unfolded: bool) -> Self {
        Self { unfolded, ..self }
    }

    /// Takes the new value for an account that may leave fields out, and compares only what it says.
    #[must_use]
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }
}

/// What became of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is another.
    Changed,
    /// Only the new file has it.
    Added,
    /// Only the old file has it.
    Removed,
    /// It is a list whose items stand in another order.
    Reordered,
}

/// One difference.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// The field, for people to read. Tiles, sections, objects and fragments are named by what they are.
    pub path: String,
    /// The same for the field of any item, as in `fragments[mesh].triangles[].vertices`.
    pub field: String,
    /// The field in the old file's [`tree`](crate::tree), unless it is an item that was added.
    pub old_path: Option<Path>,
    /// The field in the new file's, unless it is an item that was removed.
    pub new_path: Option<Path>,
    /// The value in the old file, for people to read.
    pub old: Option<String>,
    /// The value in the new one.
    pub new: Option<String>,
    /// How many later changes of the same kind and `field` this one stands for.
    pub more: usize,
    /// Whether the files only say the same thing in two ways.
    pub is_spelling: bool,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(f, "~ {path}: {old} -> {new}")?,
            (Some(old), None) => write!(f, "- {path}: {old}")?,
            (None, new) => write!(f, "+ {path}: {}", new.as_deref().unwrap_or_default())?,
        }
        match self.more {
            0 => Ok(()),
            more => write!(f, " (and {more} more like it)"),
        }
    }
}

/// Lists the differences between two files, or two records, those of spelling last.
///
/// # Errors
///
/// If the two are of different formats.
pub fn diff<T: Tree>(old: &T, new: &T, options: &Options) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    each_change(&old.tree(), &new.tree(), options, |change| changes.push(change))?;
    Ok(changes)
}

/// As [`diff`], for any two values, and handing over each change as it is found. Memory then
/// follows the size of the values, however much they differ.
///
/// # Errors
///
/// If the two are records of different types.
pub fn each_change(
    old: &Value<'_>,
    new: &Value<'_>,
    options: &Options,
    mut sink: impl FnMut(Change),
) -> Result<()> {
    if let (Value::Record(old), Value::Record(new)) = (old, new)
        && !std::ptr::eq(old.schema(), new.schema())
    {
        let [old, new] = [old.schema(), new.schema()].map(|it| it.name().to_ascii_lowercase());
        return Err(error!(Refused, "the formats differ: {old} and {new}"));
    }
    compare::run(old, new, options, &mut sink);
    Ok(())
}
