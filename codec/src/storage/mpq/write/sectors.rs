//! Packs a member into sectors.

use flate2::{Compress, Compression, FlushCompress, Status};

use crate::storage::mpq::sector::ZLIB;

/// The table of offsets, and the sectors. An empty member has neither.
pub(super) fn pack(content: &[u8], sector_size: usize) -> Vec<u8> {
    if content.is_empty() {
        return Vec::new();
    }
    let table_len = size_of::<u32>() * (content.len().div_ceil(sector_size) + 1);
    let mut stored = vec![0; table_len];
    let mut offsets = vec![table_len];
    let mut zlib = Compress::new(Compression::default(), true);
    let mut stream = vec![0; sector_size.min(content.len())];
    for plain in content.chunks(sector_size) {
        // A sector of full size is read as raw, so with its method byte a stream must be shorter.
        let room = &mut stream[..plain.len().saturating_sub(2)];
        zlib.reset();
        if let Ok(Status::StreamEnd) = zlib.compress(plain, room, FlushCompress::Finish) {
            stored.push(ZLIB);
            stored.extend(&room[..zlib.total_out() as usize]);
        } else {
            stored.extend(plain);
        }
        offsets.push(stored.len());
    }
    // The writer refuses what is too long for these words.
    stored.splice(..table_len, offsets.into_iter().flat_map(|at| (at as u32).to_le_bytes()));
    stored
}
