//! Implementations that are other programs.

mod adapter;
mod child;
#[cfg(unix)]
mod group;
mod history;
#[cfg(windows)]
mod job;
mod session;
mod template;

use std::time::Duration;

pub use adapter::{Adapter, StartFailure};
pub use template::Template;

/// What a program under test may take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The time for one answer. The default is 10 seconds.
    pub timeout: Duration,
    /// Writable memory for each process, in MiB, enforced on Linux. The default is 2048.
    pub memory_mib: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10), memory_mib: Some(2048) }
    }
}

/// The bytes that any answer to a question of `asked` bytes may have: enough for indented JSON of
/// a dense file.
fn most_output(asked: usize) -> usize {
    asked.saturating_mul(64).saturating_add(16 << 20)
}
