//! Just enough of an MPQ writer to give one block many names.

use std::num::Wrapping;

/// It is stored as it is.
pub struct Block {
    pub names: Vec<String>,
    pub content: Vec<u8>,
}

const HEADER_LEN: u32 = 32;
const EXISTS: u32 = 0x8000_0000;
const FREE: [u32; 4] = [u32::MAX; 4];

pub fn write(blocks: &[Block]) -> Vec<u8> {
    let cipher = Cipher::new();
    let names: usize = blocks.iter().map(|block| block.names.len()).sum();
    let mut slots = vec![FREE; (2 * names).next_power_of_two()];
    let (mut body, mut table) = (Vec::new(), Vec::new());
    for (Block { names, content }, index) in blocks.iter().zip(0..) {
        let size = content.len() as u32;
        table.push([HEADER_LEN + body.len() as u32, size, size, EXISTS]);
        body.extend(content);
        for name in names {
            let [home, a, b] = [0, 1, 2].map(|row| cipher.hash(name, row));
            let mut probe = (0..slots.len()).map(|step| (home as usize + step) % slots.len());
            let free = probe.find(|&slot| slots[slot] == FREE).unwrap();
            slots[free] = [a, b, 0, index];
        }
    }
    let [slot_count, block_count] = [slots.len(), table.len()].map(|len| len as u32);
    let hash_at = HEADER_LEN + body.len() as u32;
    let block_at = hash_at + 16 * slot_count;
    let (magic, end) = (u32::from_le_bytes(*b"MPQ\x1A"), block_at + 16 * block_count);
    let header = [magic, HEADER_LEN, end, 3 << 16, hash_at, block_at, slot_count, block_count];
    let header = header.map(u32::to_le_bytes).concat();
    let (slots, table) =
        (cipher.seal(&slots, "(hash table)"), cipher.seal(&table, "(block table)"));
    [header, body, slots, table].concat()
}

/// `docs/formats/mpq.md` describes it.
struct Cipher([[Wrapping<u32>; 256]; 5]);

impl Cipher {
    fn new() -> Self {
        let mut state = 0x10_0001;
        let mut draw = || {
            state = (125 * state + 3) % 0x2A_AAAB;
            state & 0xFFFF
        };
        let mut rows = [[Wrapping(0); 256]; 5];
        (0..5 * 256).for_each(|cell| rows[cell % 5][cell / 5].0 = draw() << 16 | draw());
        Self(rows)
    }

    fn hash(&self, name: &str, row: usize) -> u32 {
        let (mut a, mut b) = (Wrapping(0x7FED_7FED), Wrapping(0xEEEE_EEEE));
        for byte in name.to_ascii_uppercase().bytes() {
            a = self.0[row][usize::from(byte)] ^ (a + b);
            b = Wrapping(u32::from(byte) + 3) + a + Wrapping(33) * b;
        }
        a.0
    }

    fn seal(&self, table: &[[u32; 4]], name: &str) -> Vec<u8> {
        let (mut key, mut b) = (Wrapping(self.hash(name, 3)), Wrapping(0xEEEE_EEEE));
        let sealed = table.as_flattened().iter().flat_map(|&plain| {
            b += self.0[4][key.0 as usize % 256];
            let word = Wrapping(plain) ^ (key + b);
            key = ((!key << 21) + Wrapping(0x1111_1111)) | key >> 11;
            b = Wrapping(plain) + Wrapping(33) * b + Wrapping(3);
            word.0.to_le_bytes()
        });
        sealed.collect()
    }
}
