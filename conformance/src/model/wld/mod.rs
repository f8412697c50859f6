//! A WLD as a header, a coded pool and a list of bodies.

mod edits;
pub(crate) mod graph;
pub(crate) mod layout;
mod likeness;
pub(crate) mod loader;
mod needs;
mod rules;
mod types;

use super::word;
pub(crate) use edits::WldModel;

const MAGIC: u32 = 0x5450_3D02;
const KEY: [u8; 8] = [0x95, 0x3A, 0xC5, 0x2A, 0x95, 0x7A, 0x95, 0x6A];

pub(crate) fn coded(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().zip(KEY.iter().cycle()).map(|(byte, key)| byte ^ key).collect()
}

#[derive(Clone, Debug)]
pub(crate) struct RawWld {
    pub(crate) version: u32,
    /// The header's region count, largest size and string count.
    pub(crate) loose_counts: [u32; 3],
    pub(crate) pool: Vec<u8>,
    pub(crate) fragments: Vec<(u32, Vec<u8>)>,
    pub(crate) ending: Vec<u8>,
}

impl RawWld {
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let header = |index: usize| word(bytes, index * 4);
        (header(0)? == MAGIC).then_some(())?;
        let pool = bytes.get(28..)?.get(..header(5)? as usize)?.to_vec();
        let (mut at, mut fragments) = (28 + pool.len(), Vec::new());
        for _ in 0..header(2)? {
            let (size, type_id) = (word(bytes, at)? as usize, word(bytes, at + 4)?);
            fragments.push((type_id, bytes[at + 8..].get(..size)?.to_vec()));
            at += 8 + size;
        }
        let loose_counts = [header(3)?, header(4)?, header(6)?];
        Some(Self {
            version: header(1)?,
            loose_counts,
            pool,
            fragments,
            ending: bytes[at..].to_vec(),
        })
    }

    /// What `loose_counts` should be.
    pub(crate) fn true_counts(&self) -> [u32; 3] {
        let regions = self.fragments.iter().filter(|(type_id, _)| *type_id == 0x22).count();
        let largest = self.fragments.iter().map(|(_, body)| body.len()).max().unwrap_or(0);
        let strings = coded(&self.pool).iter().filter(|&&byte| byte == 0).count().saturating_sub(1);
        [regions, largest, strings].map(|count| count as u32)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let [regions, largest, strings] = self.loose_counts;
        let header = [
            MAGIC,
            self.version,
            self.fragments.len() as u32,
            regions,
            largest,
            self.pool.len() as u32,
            strings,
        ];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        bytes.extend(&self.pool);
        for (type_id, body) in &self.fragments {
            bytes.extend([body.len() as u32, *type_id].map(u32::to_le_bytes).concat());
            bytes.extend(body);
        }
        bytes.extend(&self.ending);
        bytes
    }

    pub(crate) fn body_mut(&mut self, type_id: u32) -> Option<&mut Vec<u8>> {
        self.fragments.iter_mut().find(|(other, _)| *other == type_id).map(|(_, body)| body)
    }
}
