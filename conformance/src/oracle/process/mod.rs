//! Implementations that are other programs.

mod adapter;
mod child;
#[cfg(unix)]
mod group;
mod history;
#[cfg(windows)]
mod job;
mod patience;
mod session;
mod template;

use std::time::Duration;

pub use adapter::{Adapter, StartFailure};
pub use template::Template;

/// What a program under test may take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The time for one answer. The default is 10 seconds, and less once the program has hung.
    pub timeout: Option<Duration>,
    /// Writable memory for each process, in MiB, enforced on Linux. The default is 2048.
    pub memory_mib: Option<u64>,
    /// Whether the program has a sanitizer, which cannot start under that limit and keeps it itself.
    is_sanitized: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: None, memory_mib: Some(2048), is_sanitized: false }
    }
}

impl Limits {
    /// Whether it is worth starting a program again that has ended with these words.
    fn allow_for_a_sanitizer(&mut self, stderr: &str) -> bool {
        super::crash::lacks_shadow_memory(stderr)
            && !std::mem::replace(&mut self.is_sanitized, true)
    }
}

/// The bytes that any answer to a question of `asked` bytes may have: enough for indented JSON of
/// a dense file.
fn most_output(asked: usize) -> usize {
    asked.saturating_mul(64).saturating_add(16 << 20)
}
