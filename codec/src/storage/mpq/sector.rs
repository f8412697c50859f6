//! One decrypted sector: its compression and its checksum.

use crate::core::error::{Result, error};
use crate::storage::decompress::Method;

pub(super) const ZLIB: u8 = 0x02;

/// Appends a sector that is raw if it has its full `size`, and otherwise starts with its method.
pub(super) fn unpack(stored: &[u8], size: usize, out: &mut Vec<u8>) -> Result<()> {
    let (method, packed) = match stored {
        _ if stored.len() == size => {
            out.extend_from_slice(stored);
            return Ok(());
        }
        [ZLIB, packed @ ..] => (Method::Zlib, packed),
        [0x08, packed @ ..] => (Method::Pkware, packed),
        [0x10, packed @ ..] => (Method::Bzip2, packed),
        [method, ..] => {
            return Err(error!(
                Unsupported,
                "compression method {method:#04X} is not zlib, bzip2 or PKWARE; unless the archive \
                 is damaged, extract it to a folder with an MPQ tool, and use that folder"
            ));
        }
        [] => return Err(error!(Malformed, "no bytes are stored for {size}")),
    };
    method.unpack(packed, size as u64, out)
}

pub(super) fn verify(stored: &[u8], checksum: u32) -> Result<()> {
    if matches!(checksum, 0 | u32::MAX) {
        return Ok(());
    }
    let found = adler32_from_zero(stored);
    if found != checksum {
        return Err(error!(Malformed, "the checksum is {found:#010X}, not {checksum:#010X}"));
    }
    Ok(())
}

fn adler32_from_zero(bytes: &[u8]) -> u32 {
    const MODULUS: u32 = 65521;
    let (low, high) = bytes.iter().fold((0, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % MODULUS;
        (low, (high + low) % MODULUS)
    });
    (high << 16) + low
}
