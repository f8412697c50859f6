//! What a gateway reads from.

use std::path::Path;

use super::Key;
use crate::core::error::Result;

/// A place that holds game files. Implement it to read from your own, such as a CASC library.
///
/// ```
/// use worldcodec::Result;
/// use worldcodec::storage::{Gateway, Key, Source};
///
/// struct OneFile;
///
/// impl Source for OneFile {
///     fn read(&self, key: &Key, _max_size: u64) -> Result<Option<Vec<u8>>> {
///         Ok((key.fdid() == Some(775970)).then(|| b"REVM".to_vec()))
///     }
/// }
///
/// assert_eq!(Gateway::new().with_source(OneFile).read(775970)?, b"REVM");
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub trait Source: Send + Sync {
    /// The file's bytes, or `None` if this source does not have it.
    ///
    /// # Errors
    ///
    /// If the file is there but cannot be read, or is larger than `max_size`. The gateway then
    /// stops: it never falls back on an older copy.
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>>;

    /// The folder that holds this source's data. A gateway refuses an overlay that overlaps it.
    fn folder(&self) -> Option<&Path> {
        None
    }
}
