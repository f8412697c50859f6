//! Bounds what the entries of an archive repeat.
//!
//! An entry costs a few bytes, yet can claim all the data of another.

use crate::core::error::{Result, error};

pub(super) struct Sharing {
    allowance: u64,
    repeated: u64,
    claimed_end: u64,
}

impl Sharing {
    /// The allowance is ample for an archive that stores equal files once.
    pub(super) fn new(archive_len: u64) -> Self {
        let allowance = archive_len.saturating_mul(8).saturating_add(16 << 20);
        Self { allowance, repeated: 0, claimed_end: 0 }
    }

    /// Counts an entry, packed and unpacked. Entries must come in the order of their positions.
    pub(super) fn claim(&mut self, position: u64, stored_size: u64, size: u64) -> Result<()> {
        if position < self.claimed_end {
            self.repeated += stored_size + size;
        }
        self.claimed_end = self.claimed_end.max(position + stored_size);
        if self.repeated > self.allowance {
            let allowance = self.allowance;
            return Err(error!(
                TooLarge,
                "entries that share blocks repeat over {allowance} bytes"
            ));
        }
        Ok(())
    }
}
