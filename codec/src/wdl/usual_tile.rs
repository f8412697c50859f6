//! The shape that nearly every tile has in a file: a MARE, and straight after it a MAHO.
//!
//! A run of these has a fixed stride, so reading one need not wait for the size of the one before.

use super::Tile;
use super::chunk::Chunk;
use super::spelling::HEADER_LEN;
use crate::core::plain::Plain;

const INNER_AT: usize = HEADER_LEN + Tile::OUTER_LEN;
const HOLES_HEADER_AT: usize = HEADER_LEN + Tile::HEIGHTS_LEN;
const HOLES_AT: usize = HOLES_HEADER_AT + HEADER_LEN;
pub(super) const LEN: usize = HOLES_AT + Tile::MASK_LEN;

/// The usual tiles that `bytes` start with.
pub(super) fn run(bytes: &[u8]) -> impl Iterator<Item = &[u8; LEN]> {
    bytes.as_chunks().0.iter().take_while(|raw| {
        raw[..HEADER_LEN] == Chunk::Mare.header(Tile::HEIGHTS_LEN)
            && raw[HOLES_HEADER_AT..HOLES_AT] == Chunk::Maho.header(Tile::MASK_LEN)
    })
}

#[inline(always)]
pub(super) fn read(raw: &[u8; LEN]) -> Tile {
    Tile {
        outer: grid(&raw[HEADER_LEN..INNER_AT]),
        inner: grid(&raw[INNER_AT..HOLES_HEADER_AT]),
        holes: Some(Plain::get(&raw[HOLES_AT..])),
        ocean: None,
        occlusion: None,
    }
}

/// One flat loop, which compiles to a copy.
#[inline(always)]
fn grid<const N: usize>(bytes: &[u8]) -> [[i16; N]; N] {
    let mut grid = [[0; N]; N];
    for (height, &raw) in grid.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0) {
        *height = i16::from_le_bytes(raw);
    }
    grid
}
