//! A byte-exact codec for three game world formats.

mod core;
mod encoding;
mod listfile;
#[cfg(feature = "storage")]
pub mod storage;
pub mod wdl;

pub use crate::core::error::{Error, ErrorKind, Result};
pub use crate::core::limits::DEFAULT_MAX_SIZE;
