//! Writes MPQ archives for the tests. It shares no code with the reader.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub const IMPLODED: u32 = 0x100;
pub const COMPRESSED: u32 = 0x200;
pub const ENCRYPTED: u32 = 0x1_0000;
pub const ADJUSTED_KEY: u32 = 0x2_0000;
pub const PATCH_DELTA: u32 = 0x10_0000;
pub const SINGLE_UNIT: u32 = 0x100_0000;
pub const DELETION_MARKER: u32 = 0x200_0000;
pub const CHECKSUMS: u32 = 0x400_0000;
pub const EXISTS: u32 = 0x8000_0000;

pub const FREE: Slot = [u32::MAX; 4];
pub const VACATED: u32 = u32::MAX - 1;

/// [`pkware_text`], as StormLib compresses it.
pub const PKWARE_STREAM: &[u8] = &[
    0x00, 0x06, 0xE6, 0x84, 0x71, 0x43, 0x06, 0x64, 0x1E, 0xCC, 0x29, 0x13, 0x86, 0x05, 0x48, 0x00,
    0xFF, 0x4D, 0x00, 0xBF, 0x57, 0x04, 0xF0, 0x6B, 0x4B, 0x00, 0x3F, 0x3F, 0x0A, 0xE0, 0xA7, 0x5F,
    0x01, 0xFC, 0xF8, 0x2E, 0x80, 0x1F, 0x7E, 0x0C, 0xE0, 0x87, 0x88, 0x03, 0xF8, 0x01, 0xEE, 0x00,
    0x7E, 0x80, 0x3B, 0x40, 0xF4, 0x26, 0xE0, 0x1F,
];

pub fn zlib(plain: &[u8], level: u32) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(level));
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

pub fn words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn pkware_text() -> Vec<u8> {
    b"sand and sea, ".repeat(400)
}

/// Two hashes, the locale and platform, and a block index.
pub type Slot = [u32; 4];

static CIPHER: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut state = 0x10_0001;
    let mut table = vec![0; 1280];
    for index in (0..256).flat_map(|column| (0..5).map(move |row| 256 * row + column)) {
        for _ in 0..2 {
            state = (125 * state + 3) % 0x2A_AAAB;
            table[index] = table[index] << 16 | state & 0xFFFF;
        }
    }
    table
});

pub fn hash(name: &[u8], row: usize) -> u32 {
    let (mut a, mut b) = (0x7FED_7FED_u64, 0xEEEE_EEEE_u64);
    for byte in name.to_ascii_uppercase() {
        a = (u64::from(CIPHER[256 * row + byte as usize]) ^ (a + b)) & 0xFFFF_FFFF;
        b = (u64::from(byte) + a + 33 * b + 3) & 0xFFFF_FFFF;
    }
    a as u32
}

fn encrypt(mut bytes: Vec<u8>, mut key: u32) -> Vec<u8> {
    let mut b = 0xEEEE_EEEE_u32;
    for word in bytes.as_chunks_mut().0 {
        let plain = u32::from_le_bytes(*word);
        b = b.wrapping_add(CIPHER[1024 + key as usize % 256]);
        *word = (plain ^ key.wrapping_add(b)).to_le_bytes();
        key = (!key << 21).wrapping_add(0x1111_1111) | key >> 11;
        b = plain.wrapping_add(b.wrapping_mul(33)).wrapping_add(3);
    }
    bytes
}

fn checksum(bytes: &[u8]) -> u32 {
    let sum = |weight: &dyn Fn(usize) -> usize| {
        let terms = bytes.iter().enumerate().map(|(at, &byte)| (weight(at) * byte as usize) as u64);
        (terms.sum::<u64>() % 65521) as u32
    };
    sum(&|at| bytes.len() - at) << 16 | sum(&|_| 1)
}

pub fn with_zlib(plain: &[u8]) -> Vec<u8> {
    [vec![0x02], zlib(plain, 6)].concat()
}

pub fn with_bzip2(plain: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(vec![0x10], bzip2::Compression::fast());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

fn smaller(plain: &[u8], compress: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    Some(compress(plain)).filter(|packed| packed.len() < plain.len()).unwrap_or(plain.to_vec())
}

#[derive(Clone)]
pub struct Member {
    pub name: Vec<u8>,
    pub content: Vec<u8>,
    pub flags: u32,
    pub locale: u16,
    pub compress: fn(&[u8]) -> Vec<u8>,
    /// Stands in for every sector's checksum.
    pub checksum: Option<u32>,
    /// Stands in for all the stored bytes.
    pub stored: Option<Vec<u8>>,
    /// Stands in for the position that its block gives.
    pub position: Option<u64>,
}

impl Member {
    pub fn new(name: impl AsRef<[u8]>, content: impl AsRef<[u8]>, flags: u32) -> Self {
        Self {
            name: name.as_ref().to_vec(),
            content: content.as_ref().to_vec(),
            flags: flags | EXISTS,
            locale: 0,
            compress: with_zlib,
            checksum: None,
            stored: None,
            position: None,
        }
    }

    pub fn store(&self, position: u64, sector_size: usize) -> Vec<u8> {
        let has = |flags: u32| self.flags & flags != 0;
        let mut key = hash(self.name.rsplit(|&byte| byte == b'\\').next().unwrap(), 3);
        if has(ADJUSTED_KEY) {
            key = key.wrapping_add(position as u32) ^ self.content.len() as u32;
        }
        let seal = |bytes, number: i32| match has(ENCRYPTED) {
            true => encrypt(bytes, key.wrapping_add_signed(number)),
            false => bytes,
        };
        let is_packed = has(COMPRESSED | IMPLODED);
        let plain = self.content.chunks(if has(SINGLE_UNIT) { usize::MAX } else { sector_size });
        let pack = |plain| if is_packed { smaller(plain, self.compress) } else { plain.to_vec() };
        let packed: Vec<_> = plain.map(pack).collect();
        let mut parts: Vec<_> = packed.iter().cloned().zip(0..).map(|(s, n)| seal(s, n)).collect();
        if !is_packed || has(SINGLE_UNIT) || parts.is_empty() {
            return parts.concat();
        }
        if has(CHECKSUMS) {
            let sums = packed.iter().map(|sector| self.checksum.unwrap_or(checksum(sector)));
            parts.push(smaller(&words(sums), with_zlib));
        }
        let mut offsets = vec![4 * (parts.len() as u32 + 1)];
        for part in &parts {
            offsets.push(offsets.last().unwrap() + part.len() as u32);
        }
        [seal(words(offsets), -1), parts.concat()].concat()
    }
}

#[derive(Clone)]
pub struct Builder {
    pub members: Vec<Member>,
    /// From 1 to 4.
    pub version: usize,
    pub sector_shift: u16,
    /// Unused bytes between the header and everything else.
    pub hole: u64,
    pub compress_tables: bool,
    /// The hash table before the members go in.
    pub slots: Vec<Slot>,
    /// Leaves the members out of the hash table.
    pub keep_slots: bool,
}

impl Builder {
    pub fn new(members: impl IntoIterator<Item = Member>) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        let slots = vec![FREE; (2 * members.len()).next_power_of_two()];
        Self {
            members,
            version: 1,
            sector_shift: 0,
            hole: 0,
            compress_tables: false,
            slots,
            keep_slots: false,
        }
    }

    /// As [`new`](Self::new), with a `(listfile)` after the members that names them all.
    pub fn listing(members: impl IntoIterator<Item = Member>) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        let names: Vec<_> = members.iter().map(|member| member.name.clone()).collect();
        let list = Member::new("(listfile)", names.join(&b'\n'), COMPRESSED);
        Self::new(members.into_iter().chain([list]))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.sparse().read_to_end(&mut bytes).unwrap();
        bytes
    }

    pub fn sparse(&self) -> Sparse {
        let header_len = [32, 44, 68, 208][self.version - 1];
        let mut body = Vec::new();
        let mut end = header_len + self.hole;
        let mut append = |make: &dyn Fn(u64) -> Vec<u8>| {
            let (position, bytes) = (end, make(end));
            end += bytes.len() as u64;
            body.extend(bytes);
            (position, end - position)
        };

        let (mut slots, mut blocks, mut highs) = (self.slots.clone(), Vec::new(), Vec::new());
        for (member, index) in self.members.iter().zip(0..) {
            let store = |position| member.store(position, 512 << self.sector_shift);
            let (at, len) = append(&|at| member.stored.clone().unwrap_or_else(|| store(at)));
            let at = member.position.unwrap_or(at);
            blocks.extend([at as u32, len as u32, member.content.len() as u32, member.flags]);
            highs.extend(((at >> 32) as u16).to_le_bytes());
            let [home, a, b] = [0, 1, 2].map(|row| hash(&member.name, row));
            let mut probe = (0..slots.len()).map(|step| (home as usize + step) % slots.len());
            if !self.keep_slots {
                let free = probe.find(|&number| slots[number] == FREE).unwrap();
                slots[free] = [a, b, member.locale.into(), index];
            }
        }

        let pack = |table: Vec<u8>| match self.compress_tables {
            true => smaller(&table, with_zlib),
            false => table,
        };
        let seal = |table: &[u32], name| encrypt(pack(words(table.to_vec())), hash(name, 3));
        let hash_table = append(&|_| seal(&slots.concat(), b"(hash table)"));
        let block_table = append(&|_| seal(&blocks, b"(block table)"));
        let high_table = if self.hole > 0 { append(&|_| pack(highs.clone())) } else { (0, 0) };

        let mut header = b"MPQ\x1A".to_vec();
        let mut field = |value: u64, len| header.extend(&value.to_le_bytes()[..len]);
        field(header_len, 4);
        field(end, 4);
        field(self.version as u64 - 1, 2);
        field(self.sector_shift.into(), 2);
        field(hash_table.0, 4);
        field(block_table.0, 4);
        field(slots.len() as u64, 4);
        field(self.members.len() as u64, 4);
        field(high_table.0, 8);
        field(hash_table.0 >> 32, 2);
        field(block_table.0 >> 32, 2);
        for value in [end, 0, 0, hash_table.1, block_table.1, high_table.1] {
            field(value, 8);
        }
        header.resize(header_len as usize, 0);
        Sparse { head: header, hole: self.hole, body, position: 0, bytes_read: 0 }
    }
}

/// A file with a run of zeros in it that takes no memory.
#[derive(Default)]
pub struct Sparse {
    pub head: Vec<u8>,
    pub hole: u64,
    pub body: Vec<u8>,
    pub position: u64,
    pub bytes_read: u64,
}

impl Read for Sparse {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let body_start = self.head.len() as u64 + self.hole;
        let len = if self.position < self.head.len() as u64 {
            (&self.head[self.position as usize..]).read(buffer)?
        } else if self.position < body_start {
            io::repeat(0).take(body_start - self.position).read(buffer)?
        } else {
            let rest = self.body.get((self.position - body_start) as usize..);
            rest.unwrap_or_default().read(buffer)?
        };
        self.position += len as u64;
        self.bytes_read += len as u64;
        Ok(len)
    }
}

impl Seek for Sparse {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let len = (self.head.len() + self.body.len()) as u64 + self.hole;
        self.position = match target {
            SeekFrom::Start(position) => position,
            SeekFrom::End(offset) => len.strict_add_signed(offset),
            SeekFrom::Current(offset) => self.position.strict_add_signed(offset),
        };
        Ok(self.position)
    }
}
