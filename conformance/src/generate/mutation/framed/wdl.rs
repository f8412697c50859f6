//! Changes to a map's chunks. The table of offsets follows them, and gets no more than its share.

use super::Changer;
use crate::model::wdl::records::{KINDS, Kind};
use crate::model::wdl::{RawChunk, RawMap};

impl Changer<'_, '_, '_> {
    pub(super) fn map(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut raw = RawMap::parse(bytes)?;
        let index = self.below(raw.chunks.len());
        let chunk = Some(&mut raw.chunks[index]).filter(|chunk| chunk.id != *b"MAOF");
        let slot = [0, 1, 63, 64, 2015, 2016, 2080, 4095][self.below(8)];
        match self.below(20) {
            0..=4 => self.scramble(&mut chunk?.data),
            5 => self.resize(&mut chunk?.data),
            6 | 7 => self.recount(chunk?)?,
            8..=10 => self.rearrange(&mut raw.chunks)?,
            11 | 12 => {
                let (id, size) = match KINDS.get(self.below(KINDS.len() + 1)) {
                    Some(kind) if kind.id != b"MAOF" => (kind.id, kind.size),
                    Some(_) => (&[0; 4], 0),
                    None => (b"XTRA", 1),
                };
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
            16 => raw.chunks.insert(index, RawChunk::new(&[0; 4], &[])),
            17 => {
                let twin = self.twin(&mut raw.chunks).filter(|it| it.id != *b"MAOF")?;
                self.scramble(&mut twin.data);
            }
            18 => {
                // A chunk comes between a tile's.
                let (moved, last) = (raw.chunks.remove(index), raw.chunks.len());
                raw.chunks.insert(last.saturating_sub(self.below(4)), moved);
            }
            14 if self.entropy.one_in(16) => {
                // So many tiles that their offsets pass 16 bits.
                let tile = raw.chunks.iter().find(|chunk| chunk.id == *b"MARE")?.clone();
                raw.chunks
                    .extend((100..160).map(|slot| RawChunk { slots: vec![slot], ..tile.clone() }));
            }
            14 => self.resize(&mut raw.trailing),
            _ => return self.misdirect(&raw, index, slot),
        }
        Some(raw.bytes())
    }

    /// Repeats, drops or moves one of a chunk's records.
    fn recount(&mut self, chunk: &mut RawChunk) -> Option<()> {
        let mut records: Vec<_> = chunk.data.chunks(Kind::of(&chunk.id)?.size).collect();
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
