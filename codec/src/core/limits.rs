//! The ceilings that keep hostile input cheap.

use super::error::{Advice, Result, error};
use super::plural::counted;

/// The largest file or archive member that is read unless the caller allows more: 128 MiB.
///
/// The largest real file seen has 6.5 MB.
pub const DEFAULT_MAX_SIZE: u64 = 128 << 20;

/// The longest pooled name that is resolved. Without a ceiling, many references to one long
/// string would make the JSON form quadratic in the size of the file.
pub(crate) const MAX_NAME_LEN: usize = 1024;

/// Refuses `size` bytes if that is more than the caller's `max_size`.
pub(crate) fn check_size(size: u64, max_size: u64) -> Result<()> {
    check_ceiling(size, max_size).map_err(|error| error.advising(Advice::RaiseMaxSize))
}

/// Refuses `size` bytes if that is more than a limit which no caller can raise.
pub(crate) fn check_ceiling(size: u64, ceiling: u64) -> Result<()> {
    if size > ceiling {
        let (size, ceiling) = (counted(size, "byte"), counted(ceiling, "byte"));
        return Err(error!(TooLarge, "{size} is over the size limit of {ceiling}"));
    }
    Ok(())
}
