//! The root, which turns a FileDataID or the hash of a path into a content key.

mod block;
mod table;

pub use self::block::{Block, blocks};
use self::table::Table;
use super::digest::{Digest, name_hash};
use crate::core::error::Result;
use crate::core::limits::check_ceiling;
use crate::storage::Locale;

/// A root as one locale sees it.
pub struct Root {
    bytes: Vec<u8>,
    /// Best first.
    blocks: Vec<Block>,
    /// How many of them this locale loads.
    loaded: usize,
    /// Where each FileDataID's content key is.
    keys: Table<u32>,
    ids: Table<u64>,
}

impl Root {
    pub fn parse(bytes: Vec<u8>, locale: Locale) -> Result<Self> {
        check_ceiling(bytes.len() as u64, u32::MAX.into())?;
        let mut blocks = blocks(&bytes)?;
        let wanted = [locale.flag, locale.fallback().flag];
        let rank = |block: &Block| wanted.iter().position(|&flag| block.is_for(flag));
        blocks.sort_by_key(|block| rank(block).unwrap_or(wanted.len()));
        let loaded = blocks.partition_point(|block| rank(block).is_some());
        Ok(Self { bytes, blocks, loaded, keys: Table::default(), ids: Table::default() })
    }

    /// The content key of the record that wins.
    pub fn find(&self, id: u32) -> Option<Digest> {
        self.keys.find(id, self.candidates()).map(|at| self.key_at(at))
    }

    /// The FileDataID of a path, if some record has its hash.
    pub fn id(&self, path: &str) -> Option<u32> {
        self.ids.find(name_hash(path), self.blocks.iter().flat_map(|it| it.names(&self.bytes)))
    }

    /// Every FileDataID that [`find`](Self::find) knows, ascending, with its content key.
    pub fn winners(&self) -> impl Iterator<Item = (u32, Digest)> {
        self.keys.sorted(self.candidates()).iter().map(|&(id, at)| (id, self.key_at(at)))
    }

    /// The locales that have a copy of a file, or `None` if the root does not mention it.
    pub(super) fn locales_of(&self, id: u32) -> Option<Vec<Locale>> {
        let has_it = |block: &&Block| block.records(&self.bytes).any(|(own, _)| own == id);
        let blocks: Vec<_> = self.blocks.iter().filter(has_it).collect();
        let has_copy = |locale: &Locale| blocks.iter().any(|block| block.is_for(locale.flag));
        (!blocks.is_empty()).then(|| Locale::ALL.into_iter().filter(has_copy).collect())
    }

    pub(super) fn has_nameless_files(&self) -> bool {
        !self.blocks.iter().all(Block::has_hashes)
    }

    fn candidates(&self) -> impl Iterator<Item = (u32, u32)> {
        let records = self.blocks[..self.loaded].iter().flat_map(|it| it.records(&self.bytes));
        records.map(|(id, at)| (id, at as u32))
    }

    fn key_at(&self, at: u32) -> Digest {
        std::array::from_fn(|byte| self.bytes[at as usize + byte])
    }
}
