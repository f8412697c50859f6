//! One chunk of a stored file: plain, deflated, or either of those encrypted.
//!
//! ```text
//! chunk = "N" | bytes
//!       / "Z" | zlib stream
//!       / "E" | length: u8 | the key's name | length: u8 | IV | cipher: u8 | an encrypted chunk
//! ```

use salsa20::cipher::StreamCipher;
use salsa20::{Salsa20, SalsaCore};
use winnow::binary::length_take;

use super::{Keyring, parse};
use crate::core::binary::{le_u64, u8};
use crate::core::error::{Advice, ErrorKind, Result, error};
use crate::core::input::{rest, take};
use crate::storage::decompress::Method;

pub(super) const PLAIN: u8 = b'N';
const DEFLATED: u8 = b'Z';
const ENCRYPTED: u8 = b'E';

/// How much of a chunk to decode.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// All of it, which must be this many bytes.
    Whole(u64),
    Start(u64),
}

/// Appends what the chunk at `position` in its file holds.
pub(super) fn decode(
    stored: &[u8],
    position: usize,
    extent: Extent,
    keys: &Keyring,
    out: &mut Vec<u8>,
) -> Result<()> {
    let [ENCRYPTED, stored @ ..] = stored else { return unpack(stored, extent, out) };
    let (name_len, stored) = parse(stored, (u8, rest))?;
    if name_len != 8 {
        return Err(error!(Unsupported, "a key's name of {name_len} bytes is not supported"));
    }
    let (name, iv, cipher, encrypted) = parse(stored, (le_u64, length_take(u8), u8, rest))?;
    if cipher != b'S' || !matches!(iv.len(), 4 | 8) {
        let cipher = if cipher == b'A' { "ARC4" } else { "this cipher" };
        return Err(error!(
            Unsupported,
            "{cipher} is not supported, only Salsa20 with an IV of 4 or 8 bytes"
        ));
    }
    let key = keys.get(name).ok_or_else(|| {
        error!(Encrypted, "it needs the key {name:016X}").advising(Advice::GiveKey)
    })?;
    let mut plain = encrypted.to_vec();
    crypt(&mut plain, key, iv, position);
    // The stored bytes have passed their checksum, so whatever fails now is the key's fault.
    unpack(&plain, extent, out).map_err(|cause| {
        error!(Encrypted, "what was given as the key {name:016X} does not decrypt it")
            .caused_by(cause)
    })
}

fn unpack(stored: &[u8], extent: Extent, out: &mut Vec<u8>) -> Result<()> {
    let (mode, body) = parse(stored, (u8, rest))?;
    let unpacked = match (mode, extent) {
        (PLAIN, Extent::Whole(len)) if body.len() as u64 != len => {
            return Err(error!(Damaged, "its size is {}, not {len}", body.len()));
        }
        (PLAIN, Extent::Whole(len) | Extent::Start(len)) => {
            parse(body, take(len as usize)).map(|bytes| out.extend_from_slice(bytes))
        }
        (DEFLATED, Extent::Whole(len)) => Method::Zlib.unpack(body, len, out),
        (DEFLATED, Extent::Start(len)) => Method::Zlib.unpack_prefix(body, len, out),
        (mode, _) => {
            return Err(error!(Unsupported, "the mode `{}` is not supported", mode.escape_ascii()));
        }
    };
    unpacked.map_err(|error| error.with_kind(ErrorKind::Damaged))
}

/// Encrypts or decrypts with Salsa20. The crate sets up only keys of 32 bytes, and ours have 16.
pub fn crypt(bytes: &mut [u8], key: [u8; 16], iv: &[u8], position: usize) {
    let iv = iv.iter().rev().fold(0, |iv, &byte| iv << 8 | u64::from(byte));
    let nonce = (iv ^ position as u64).to_le_bytes();
    let state = [&b"expa"[..], &key, b"nd 1", &nonce, &[0; 8], b"6-by", &key, b"te k"].concat();
    let state = std::array::from_fn(|word| u32::from_le_bytes(state.as_chunks().0[word]));
    Salsa20::from_core(SalsaCore::from_raw_state(state)).apply_keystream(bytes);
}
