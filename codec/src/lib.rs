//! A byte-exact codec for three game world formats: World of Warcraft's [`wdl`], EverQuest's
//! [`wld`] and ZanZarah's scenes, [`scn`].
//!
//! - **Every byte comes back.** Whatever decodes encodes to the same bytes, however odd it is.
//! - **Edits cannot leave anything stale.** Counts, sizes, offsets and presence flags are derived
//!   on writing.
//! - **Decoding is lenient and validation is strict.** A file that is readable but wrong decodes,
//!   and `validate` reports it, each finding with a stable rule id, a path and an offset.
//!
//! ```
//! use worldcodec::wdl::{Expansion, Tile, Wdl};
//!
//! let mut map = Wdl::new(Expansion::Wotlk);
//! let mut tile = Tile::new(Expansion::Wotlk);
//! tile.inner[8][8] = 120;
//! map.insert_tile(32, 48, tile)?;
//! map.ensure_valid()?;
//!
//! let bytes = map.encode()?;
//! assert_eq!(Wdl::decode(&bytes)?.tile(32, 48).unwrap().inner[8][8], 120);
//! # Ok::<(), worldcodec::Error>(())
//! ```
//!
//! For a file of any format, start at [`Document`], [`check`] and [`explain`]. The [`tree`] shows
//! any of them, and any record, as one type.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `diff` (default) | What differs between two files, by meaning |
//! | `json` (default) | `to_json` and `from_json` |
//! | `storage` (default) | PFS and MPQ archives, the gateway, the project overlay, `FileSet` to check many files, and `Transaction` to change them |
//! | `text` (with `json` or `storage`) | `Listfile::parse` |
//! | `render` | A picture of any file, as a PNG |
//!
//! With all off, the only run-time dependency is winnow.

mod check;
mod core;
#[cfg(feature = "diff")]
pub mod diff;
mod document;
#[cfg(feature = "text")]
mod encoding;
#[cfg(feature = "storage")]
mod everquest;
mod fix;
#[cfg(feature = "json")]
mod json;
mod listfile;
mod lookalikes;
mod options;
#[cfg(feature = "storage")]
mod parallel;
#[cfg(feature = "render")]
pub mod render;
mod root;
pub mod scn;
#[cfg(feature = "storage")]
pub mod storage;
#[cfg(feature = "storage")]
mod transaction;
pub mod tree;
#[cfg(feature = "storage")]
mod warcraft;
pub mod wdl;
pub mod wld;

#[cfg(feature = "storage")]
pub use crate::check::{FileSet, Outcome, SetStatus, Summary, Total, Verdict};
pub use crate::check::{Policy, Report, Status, check, rules};
pub use crate::core::byte_map::{Detail, Role, Span};
pub use crate::core::error::{Advice, Error, ErrorKind, Result};
pub use crate::core::finding::{Evidence, Finding, Rule, Severity};
pub use crate::core::geometry::{Bounds, Vec3};
pub use crate::core::limits::DEFAULT_MAX_SIZE;
pub use crate::core::name::Name;
pub use crate::core::text::Text;
pub use crate::document::{Document, Format, explain};
#[cfg(feature = "text")]
#[doc(hidden)]
pub use crate::encoding::decode_text;
#[cfg(feature = "storage")]
pub use crate::everquest::{
    Copied, CopyOptions, copy_models, list_models, read_zone, remove_models,
};
pub use crate::fix::Mend;
pub use crate::listfile::Listfile;
pub use crate::options::ReadOptions;
#[cfg(feature = "storage")]
pub use crate::transaction::Transaction;

/// Runs the examples of the manual's page.
#[cfg(all(doctest, feature = "diff", feature = "storage"))]
#[doc = include_str!("../../docs/library.md")]
struct LibraryPage;
