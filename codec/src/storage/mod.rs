//! Archives, the gateway and the project overlay.
//!
//! [`Pfs`] and [`Mpq`] open one archive. A [`Gateway`] reads by [`Key`] from any number of
//! [`Source`]s, such as an installed [`Client`] or a [`Folder`] of extracted files, and writes to
//! an [`Overlay`], so that the game's own files are never changed.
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

mod client;
mod context;
mod decompress;
mod disk;
mod file;
mod folder;
mod gateway;
mod key;
mod mpq;
mod overlay;
mod pfs;
mod source;

pub use crate::listfile::Listfile;
pub use client::Client;
pub use file::{read_file, write_atomically};
pub use folder::Folder;
pub use gateway::Gateway;
pub use key::Key;
pub use mpq::Mpq;
pub use overlay::Overlay;
pub use pfs::Pfs;
pub use source::Source;
