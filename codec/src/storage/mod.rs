//! Archives, the gateway and the project overlay.

mod context;
mod decompress;
mod file;
mod pfs;

pub use crate::listfile::Listfile;
pub use file::{read_file, write_atomically};
pub use pfs::Pfs;
