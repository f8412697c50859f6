//! A WDL as a list of chunks, each knowing which slots point at it.

mod conversion;
mod edits;
pub(crate) mod loader;
mod reading;
pub(crate) mod records;
mod rules;
mod writing;

use std::collections::BTreeMap;

use super::word;
pub(crate) use edits::WdlModel;
pub(crate) use reading::Map;

/// In canonical order.
const TILE_CHUNKS: [&[u8; 4]; 4] = [b"MARE", b"MAOE", b"MAHO", b"MAOC"];
const TABLE_LEN: usize = 4096 * 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RawChunk {
    pub(crate) id: [u8; 4],
    pub(crate) data: Vec<u8>,
    pub(crate) slots: Vec<usize>,
}

impl RawChunk {
    pub(crate) fn new(id: &[u8; 4], data: &[u8]) -> Self {
        Self { id: *id, data: data.to_vec(), slots: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RawMap {
    pub(crate) chunks: Vec<RawChunk>,
    pub(crate) trailing: Vec<u8>,
}

/// The payloads of a tile's chunks, by id.
pub(crate) type RawTile = BTreeMap<[u8; 4], Vec<u8>>;

impl RawMap {
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let (mut chunks, mut starts, mut at) = (Vec::new(), Vec::new(), 0);
        while let (Some(id), Some(size)) = (word(bytes, at), word(bytes, at + 4)) {
            chunks.push(RawChunk::new(&id.to_be_bytes(), bytes[at + 8..].get(..size as usize)?));
            starts.push(at);
            at += 8 + size as usize;
        }
        let mut map = Self { chunks, trailing: bytes[at..].to_vec() };
        let table = map.find(b"MAOF")?;
        let rows = bytes[starts[table] + 8..][..map.chunks[table].data.len()].get(..TABLE_LEN)?;
        // Nearly all rows are empty, and the fuzzers' speed depends on passing over them at once.
        let rows =
            rows.as_chunks::<256>().0.iter().enumerate().filter(|(_, row)| **row != [0; 256]);
        for (y, row) in rows {
            for (x, &offset) in row.as_chunks().0.iter().enumerate() {
                if let offset @ 1.. = u32::from_le_bytes(offset)
                    && let Ok(index) = starts.binary_search(&(offset as usize))
                    && map.chunks[index].id == *b"MARE"
                {
                    map.chunks[index].slots.push(y * 64 + x);
                }
            }
        }
        Some(map)
    }

    /// Where the chunk at `index` starts in the file.
    pub(crate) fn start_of(&self, index: usize) -> usize {
        self.chunks[..index].iter().map(|chunk| 8 + chunk.data.len()).sum()
    }

    /// Where the offset of the first slot stands.
    pub(crate) fn table_start(&self) -> Option<usize> {
        Some(self.start_of(self.find(b"MAOF")?) + 8)
    }

    pub(crate) fn find(&self, id: &[u8; 4]) -> Option<usize> {
        self.chunks.iter().position(|chunk| chunk.id == *id)
    }

    pub(crate) fn find_last(&self, id: &[u8; 4]) -> Option<usize> {
        self.chunks.iter().rposition(|chunk| chunk.id == *id)
    }

    /// Writes the chunks as they stand, with the first MAOF made from their slots.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let (mut bytes, mut table, mut table_at) = (Vec::new(), vec![0; TABLE_LEN], None);
        for chunk in &self.chunks {
            for slot in &chunk.slots {
                table[slot * 4..][..4].copy_from_slice(&(bytes.len() as u32).to_le_bytes());
            }
            bytes.extend(chunk.id.iter().rev());
            bytes.extend((chunk.data.len() as u32).to_le_bytes());
            if chunk.id == *b"MAOF" && chunk.data.len() == table.len() {
                table_at.get_or_insert(bytes.len());
            }
            bytes.extend(&chunk.data);
        }
        if let Some(at) = table_at {
            bytes[at..][..table.len()].copy_from_slice(&table);
        }
        bytes.extend(&self.trailing);
        bytes
    }
}
