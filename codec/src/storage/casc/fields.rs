//! Takes fields from the front of some bytes. CASC mixes byte orders, even within a record.

use crate::core::error::{Result, error};

pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl<'a> Fields<'a> {
    pub(super) fn take(&mut self, len: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(len).ok().and_then(|len| self.0.split_off(..len));
        taken.ok_or_else(|| error!(Damaged, "it ends early"))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N as u64)?);
        Ok(array)
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn little(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A big-endian number of up to 8 bytes.
    pub(super) fn big(&mut self, len: u64) -> Result<u64> {
        Ok(self.take(len)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }
}
