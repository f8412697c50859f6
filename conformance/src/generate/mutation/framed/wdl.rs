//! Changes to a map's chunks. The table of offsets follows them, and gets no more than its share.

use super::Changer;
use crate::model::wdl::{RawChunk, RawMap};

/// Each chunk that can be added, with the size of one of its records.
const CHUNKS: [(&[u8; 4], usize); 24] = [
    (b"MVER", 4),
    (b"MWMO", 3),
    (b"MWID", 4),
    (b"MODF", 64),
    (b"MLDD", 36),
    (b"MLDX", 28),
    (b"MLDF", 8),
    (b"MLDL", 4),
    (b"MLDB", 1),
    (b"MLMD", 40),
    (b"MLMX", 28),
    (b"MLMB", 1),
    (b"MSSN", 32),
    (b"MSSC", 28),
    (b"MSSO", 48),
    (b"MSSF", 8),
    (b"MSLD", 32),
    (b"MSLI", 4),
    (b"MARE", 1090),
    (b"MAOC", 2),
    (b"MAOE", 32),
    (b"MAHO", 32),
    (b"XTRA", 1),
    (&[0; 4], 0),
];

impl Changer<'_, '_, '_> {
    pub(super) fn map(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut raw = RawMap::parse(bytes)?;
        let index = self.below(raw.chunks.len());
        let chunk = Some(&mut raw.chunks[index]).filter(|chunk| chunk.id != *b"MAOF");
        let slot = [0, 1, 63, 64, 2015, 2016, 2080, 4095][self.below(8)];
        match self.below(16) {
            0..=4 => self.scramble(&mut chunk?.data),
            5 => self.resize(&mut chunk?.data),
            6 | 7 => self.recount(chunk?)?,
            8..=10 => self.rearrange(&mut raw.chunks)?,
            11 | 12 => {
                let (id, size) = CHUNKS[self.below(CHUNKS.len())];
                let mut added = RawChunk::new(id, &vec![0; size]);
                added.slots.extend((id == b"MARE").then_some(slot));
                self.scramble(&mut added.data);
                raw.chunks.insert(index + self.below(2), added);
            }
            13 => {
                // A tile moves, is shared, or is left without a slot.
                let tiles = raw.chunks.iter_mut().filter(|chunk| chunk.id == *b"MARE");
                let mut tiles: Vec<_> = tiles.collect();
                let slots = &mut self.one_of(&mut tiles)?.slots;
                slots.truncate(self.below(slots.len() + 1));
                slots.extend((!self.entropy.one_in(4)).then_some(slot));
            }
            14 => self.resize(&mut raw.trailing),
            _ => return self.misdirect(&raw, index, slot),
        }
        Some(raw.bytes())
    }

    /// Repeats, drops or moves one of a chunk's records.
    fn recount(&mut self, chunk: &mut RawChunk) -> Option<()> {
        let &(_, size) = CHUNKS.iter().find(|&&(id, size)| *id == chunk.id && size > 0)?;
        let mut records: Vec<_> = chunk.data.chunks(size).collect();
        self.rearrange(&mut records)?;
        chunk.data = records.concat();
        Some(())
    }

    /// Points a slot at or near the chunk at `index`, which may be no tile, or not yet.
    fn misdirect(&mut self, raw: &RawMap, index: usize, slot: usize) -> Option<Vec<u8>> {
        let (table, mut bytes) = (raw.table_start()?, raw.bytes());
        let offset = raw.start_of(index) + [0, 0, 8, 40, 1098, 1138][self.below(6)];
        bytes[table + 4 * slot..][..4].copy_from_slice(&(offset as u32).to_le_bytes());
        Some(bytes)
    }
}
