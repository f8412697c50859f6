//! The FileDataID that a map's WDT gives for its WDL.

use super::fields::Fields;

/// That of 8.1. Before it the word is unused.
pub(super) const FIRST_BUILD: u32 = 28294;

/// The word at offset 24 of MPHD, unless it is 0.
pub fn wdl_id(wdt: &[u8]) -> Option<u32> {
    let mut chunks = Fields(wdt);
    loop {
        let (id, len) = (chunks.take(4).ok()?, chunks.little().ok()?);
        let payload = chunks.take(len.into()).ok()?;
        if id == b"DHPM" {
            return Fields(payload.get(24..)?).little().ok().filter(|&id| id != 0);
        }
    }
}
