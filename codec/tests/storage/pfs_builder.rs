//! Spells out PFS archives, odd ones included, without the crate's writer.

use crate::support::{words, zlib};

pub const DIRECTORY: u32 = 0x6158_0AC9;
/// With the time 1,000,000,000.
pub const FOOTER: &[u8] = b"STEVE\x3B\x9A\xCA\x00";

/// A CRC, an offset and a size.
pub type Entry = [u32; 3];

pub fn crc(name: impl AsRef<[u8]>) -> u32 {
    let mut crc = 0u32;
    for byte in name.as_ref().iter().chain(&[0]) {
        for bit in (0..8).rev() {
            let carry = (crc >> 31 == 1) != (byte >> bit & 1 == 1);
            crc = if carry { crc << 1 ^ 0x04C1_1DB7 } else { crc << 1 };
        }
    }
    crc
}

pub fn block(stream: &[u8], plain_size: usize) -> Vec<u8> {
    [&words([stream.len() as u32, plain_size as u32]), stream].concat()
}

/// Packs at level 0, which the crate's writer never does, so that any repacking shows.
pub fn blocks(content: &[u8]) -> Vec<u8> {
    content.chunks(8192).flat_map(|plain| block(&zlib(plain, 0), plain.len())).collect()
}

pub fn name_list(names: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut list = words([names.len() as u32]);
    for name in names.iter().map(AsRef::as_ref) {
        list.extend([&words([name.len() as u32 + 1]), name, &[0]].concat());
    }
    list
}

#[derive(Default)]
pub struct Builder {
    pub body: Vec<u8>,
    pub index: Vec<Entry>,
}

impl Builder {
    /// An archive like the game's, still open to changes.
    pub fn usual(members: &[(&str, &[u8])]) -> Self {
        let mut builder = Self::default();
        for (name, content) in members {
            builder.add(crc(name), content);
        }
        let names: Vec<_> = members.iter().map(|(name, _)| name).collect();
        builder.add(DIRECTORY, &name_list(&names));
        builder.index.sort();
        builder
    }

    pub fn add(&mut self, crc: u32, content: &[u8]) -> &mut Self {
        self.add_packed(crc, &blocks(content), content.len())
    }

    pub fn add_packed(&mut self, crc: u32, packed: &[u8], size: usize) -> &mut Self {
        self.index.push([crc, 12 + self.body.len() as u32, size as u32]);
        self.body.extend(packed);
        self
    }

    pub fn finish(&self, tail: &[u8]) -> Vec<u8> {
        let header = [&words([12 + self.body.len() as u32])[..], b"PFS \0\0\x02\0"].concat();
        let index = words([self.index.len() as u32].into_iter().chain(self.index.concat()));
        [&header, &self.body, &index, tail].concat()
    }
}

pub fn index_of(archive: &[u8]) -> Vec<Entry> {
    let word = |at: usize| u32::from_le_bytes(archive[at..at + 4].try_into().unwrap());
    let start = word(0) as usize;
    let entry = |number| [4, 8, 12].map(|field| word(start + 12 * number + field));
    (0..word(start) as usize).map(entry).collect()
}
