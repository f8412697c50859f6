//! Where files are read from and written to: folders, archives, installs and a project's overlay.
//!
//! | To | Use |
//! |---|---|
//! | Read and list any of them alike | A [`Source`]: [`Folder`], [`Archive`], [`Client`] or [`Overlay`] |
//! | Read from several and write to an overlay, sparing the game's files | [`Gateway`] |
//! | Read or write `a.wdl`, `zone.s3d/objects.wld` or `-` | [`Location`] |
//! | List only the files that match a pattern | [`Selection`] |
//! | Change files safely, all or none | [`Transaction`](crate::Transaction) |
//! | Put and remove members | [`Archive::edit`] |
//! | Copy files into a folder, or make an archive of one | [`Extraction`], [`Packing`] |
//! | Work on one kind of archive | [`Pfs`], [`Mpq`], [`MpqWriter`] |
//!
//! ```
//! use worldcodec::storage::{Client, Gateway};
//!
//! # let temporary = tempfile::tempdir()?;
//! # let (game, project) = (temporary.path().join("game"), temporary.path().join("project"));
//! # std::fs::create_dir_all(game.join("World"))?;
//! # std::fs::write(game.join("World/Isle.wdl"), "shipped")?;
//! let gateway = Gateway::new().with_source(Client::open(game, None)?).with_overlay(&project);
//! assert_eq!(gateway.read(r"World\Isle.wdl")?, b"shipped");
//!
//! let written = gateway.write(r"World\Isle.wdl", b"edited")?;
//! assert_eq!(written, project.join("world/isle.wdl"));
//! assert_eq!(gateway.read(r"World\Isle.wdl")?, b"edited");
//! # Ok::<(), worldcodec::Error>(())
//! ```

mod archive;
#[doc(hidden)]
pub mod casc;
mod client;
pub(crate) mod context;
mod decompress;
pub(crate) mod disk;
mod file;
mod folder;
mod gateway;
mod gateway_source;
pub(crate) mod key;
pub(crate) mod kind;
mod listing;
pub(crate) mod litter;
mod locale;
mod location;
pub(crate) mod members;
mod mpq;
mod names;
mod overlay;
mod overlay_ids;
mod pfs;
pub(crate) mod rules;
mod sharing;
mod source;
pub(crate) mod view;
mod windows_names;
pub(crate) mod write;

pub use crate::listfile::Listfile;
pub use crate::transaction::{Addition, Extracted, Extraction};
pub use archive::Archive;
pub use casc::Keyring;
pub use client::{Client, ClientOptions};
#[doc(hidden)]
pub use file::read_file;
pub use folder::Folder;
pub use gateway::Gateway;
pub use key::Key;
pub use listing::{Absence, Entry, Listing, Omission};
pub use locale::Locale;
pub use location::Location;
pub use members::{Editor, Packing, Selection};
pub use mpq::{Delta, Mpq, MpqWriter};
pub use overlay::Overlay;
pub use pfs::Pfs;
pub use source::Source;
pub use write::{Content, Notice, WriteOptions, Written, write_atomically};

pub(crate) const RULES: &[&crate::Rule] = rules::ALL;
pub(crate) use client::is_data_folder;
pub(crate) use file::are_alike;
