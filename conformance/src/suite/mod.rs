//! The conformance suite: named, deterministic cases of our own making.

use crate::Case;

/// Goes up whenever a case is added or changed.
pub const VERSION: u32 = 1;

/// Every case, in a stable order.
pub fn cases() -> Vec<Case> {
    Vec::new()
}
