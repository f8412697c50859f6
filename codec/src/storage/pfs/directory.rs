//! The member that lists the names, and the CRC that pairs a name with its entry.

use winnow::Parser;
use winnow::binary::length_take;

use super::blocks::Blocks;
use crate::core::binary::le_u32;
use crate::core::error::{Error, Result, error};
use crate::core::input::open;
use crate::core::limits::check_ceiling;

/// The CRC of the reserved name `__pfsfilenames__`.
pub(super) const DIRECTORY_CRC: u32 = 0x6158_0AC9;
/// Some third-party archives use the second.
pub(super) const DIRECTORY_CRCS: [u32; 2] = [DIRECTORY_CRC, u32::MAX];

/// Room for some 200,000 names. The directory is inflated unasked, so it has a limit of its own.
const MAX_SIZE: u64 = 4 << 20;

const POLYNOMIAL: u32 = 0x04C1_1DB7;

/// The CRC by which the game looks for a name.
pub(super) fn name_crc(name: &str) -> u32 {
    exact_crc(&name.to_ascii_lowercase())
}

/// The CRC of a name as it is spelt, which is what some tools store.
pub(super) fn exact_crc(name: &str) -> u32 {
    latin1_with_nul(name).fold(0, |crc, byte| {
        let crc = crc ^ (u32::from(byte) << 24);
        (0..8).fold(crc, |crc, _| (crc << 1) ^ ((crc >> 31) * POLYNOMIAL))
    })
}

/// No member's name has a character beyond Latin-1, so what those turn into does not matter.
fn latin1_with_nul(name: &str) -> impl Iterator<Item = u8> {
    name.chars().map(|character| character as u8).chain([0])
}

/// Hands each listed name to `visit`, in order.
///
/// ```text
/// directory = count: u32 | (length: u32 | name | NUL) * count
/// ```
pub(super) fn for_each_name(directory: &Blocks, mut visit: impl FnMut(String)) -> Result<()> {
    check_ceiling(directory.size().into(), MAX_SIZE)?;
    let plain = directory.unpack()?;
    let mut input = open(&plain);
    let count = le_u32(&mut input).map_err(|_: Error| error!(Truncated, "it has no count"))?;
    for number in 0..count {
        let name = length_take(le_u32).parse_next(&mut input);
        match name.map_err(|_: Error| error!(Truncated, "it ends at name {number} of {count}"))? {
            [name @ .., 0] => visit(name.iter().copied().map(char::from).collect()),
            _ => return Err(error!(Malformed, "name {number} does not end in a NUL")),
        }
    }
    Ok(())
}

pub(super) fn pack<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Result<Blocks> {
    // The size check below also rules out that one of these counts was cut short.
    let mut plain = (names.len() as u32).to_le_bytes().to_vec();
    for name in names {
        plain.extend((latin1_with_nul(name).count() as u32).to_le_bytes());
        plain.extend(latin1_with_nul(name));
    }
    check_ceiling(plain.len() as u64, MAX_SIZE)?;
    Blocks::pack(&plain)
}
