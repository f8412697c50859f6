//! The name hash and the stream cipher, which share one table.

use std::num::Wrapping;

/// Each selects a row of the table.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Slot,
    NameA,
    NameB,
    Key,
}

const CIPHER_ROW: usize = 4;

static TABLE: [[u32; 256]; 5] = {
    const fn draw(state: &mut u32) -> u32 {
        *state = (*state * 125 + 3) % 0x2A_AAAB;
        *state & 0xFFFF
    }
    let mut table = [[0; 256]; 5];
    let mut state = 0x10_0001;
    let mut cell = 0;
    while cell < 5 * 256 {
        table[cell % 5][cell / 5] = (draw(&mut state) << 16) + draw(&mut state);
        cell += 1;
    }
    table
};

pub(super) fn hash(name: &[u8], purpose: Purpose) -> u32 {
    let (mut a, mut b) = (Wrapping(0x7FED_7FED), Wrapping(0xEEEE_EEEE));
    for &byte in name {
        let byte = byte.to_ascii_uppercase();
        a = Wrapping(TABLE[purpose as usize][usize::from(byte)]) ^ (a + b);
        b = mix(b, a + Wrapping(byte.into()));
    }
    a.0
}

/// Decrypts whole words. Up to three bytes after them are stored in the clear.
pub(super) fn decrypt(bytes: &mut [u8], key: u32) {
    run(bytes, key, |_, output| output);
}

pub(super) fn encrypt(bytes: &mut [u8], key: u32) {
    run(bytes, key, |input, _| input);
}

/// `plain` picks the plain one of the word that goes in and the word that comes out.
fn run(bytes: &mut [u8], key: u32, plain: impl Fn(u32, u32) -> u32) {
    let (mut key, mut b) = (Wrapping(key), Wrapping(0xEEEE_EEEE));
    for word in bytes.as_chunks_mut().0 {
        b += TABLE[CIPHER_ROW][usize::from(key.0 as u8)];
        let input = u32::from_le_bytes(*word);
        let output = input ^ (key + b).0;
        key = ((!key << 21) + Wrapping(0x1111_1111)) | (key >> 11);
        b = mix(b, Wrapping(plain(input, output)));
        *word = output.to_le_bytes();
    }
}

fn mix(state: Wrapping<u32>, input: Wrapping<u32>) -> Wrapping<u32> {
    input + Wrapping(33) * state + Wrapping(3)
}
