//! Changes to a WLD's fragments, links and pool. Sizes and counts follow them.

use super::Changer;
use crate::model::wld::graph::strings;
use crate::model::wld::layout::{Fields, Reader, fields};
use crate::model::wld::{RawWld, coded};
use crate::model::word;

impl Changer<'_, '_, '_> {
    pub(super) fn wld(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut raw = RawWld::parse(bytes)?;
        let link = self.any_link(&raw).to_le_bytes();
        let fragment = self.one_of(&mut raw.fragments);
        match self.below(26) {
            0..=4 => {
                let (_, body) = fragment?;
                self.scramble(body);
                // A flag or a count that asks for more finds it there.
                body.resize(body.len() + [0, 0, 16, 64][self.below(4)], 0);
            }
            5..=10 => {
                let (type_id, body) = fragment?;
                let at = self
                    .entropy
                    .pick(&fields(*type_id, body, raw.version, Reader::Manual).slots)?
                    .at;
                body[at..][..4].copy_from_slice(&link);
            }
            11 => self.resize(&mut fragment?.1),
            12 => fragment?.0 = self.below(0x39) as u32,
            13 | 14 => self.rearrange(&mut raw.fragments)?,
            15 => {
                // It has no known layout, and may hide a link anywhere.
                let body = [&[0; 7][..4 + self.below(4)], &link].concat();
                raw.fragments.push(([0x0E, 0x02, 0x99][self.below(3)], body));
            }
            16 => {
                let mut strings = coded(&raw.pool);
                match self.below(8) {
                    0 => drop(strings.splice(0..0, vec![b'N'; 1023 + self.below(3)])),
                    1 | 2 => *self.one_of(&mut strings)? = 0,
                    3 | 4 => self.scramble(&mut strings),
                    _ => self.resize(&mut strings),
                }
                raw.pool = coded(&strings);
            }
            19 | 20 => {
                // A copy at the end renumbers nothing. Its name and most of its links stay.
                let (type_id, mut body) = fragment?.clone();
                let mut fields = body.split_off(4.min(body.len()));
                self.scramble(&mut fields);
                raw.fragments.push((type_id, [body, fields].concat()));
            }
            21 | 22 => {
                // Any byte of a file name, and mostly its last, becomes a NUL or a letter.
                let mut named = Vec::from_iter(
                    raw.fragments.iter_mut().filter(|it| matches!(it.0, 0x01 | 0x03 | 0x1E)),
                );
                let (type_id, body) = self.one_of(&mut named)?;
                let Fields { len, lists, .. } = fields(*type_id, body, 0, Reader::Manual);
                let (back, name) = (self.below(2) * self.below(4), lists.last()?.1.len());
                let letter = coded(&vec![[0, b'A'][self.below(2)]; name.checked_sub(back)?]);
                body[len?.checked_sub(back + 1)?] = *letter.last()?;
            }
            23 => {
                // Padding is not coded, so it may look like any byte of a string that is.
                let (len, key) = (strings(&raw).len(), coded(&[0; 8]));
                raw.pool.truncate(len);
                raw.pool.extend((0..=self.below(4)).map(|_| key[self.below(8)]));
            }
            24 => {
                let name = word(&self.entropy.pick(&raw.fragments)?.1, 0)?;
                let (_, body) = self.one_of(&mut raw.fragments)?;
                *body.first_chunk_mut()? = name.to_le_bytes();
            }
            17 => self.resize(&mut raw.ending),
            18 => raw.version = [0x0001_5500, 0x1000_C800, 0x1000_0000, 0x1001_0000][self.below(4)],
            _ => {
                let count = self.one_of(&mut raw.loose_counts)?;
                *count = count.wrapping_add_signed([1, -1, 8][self.below(3)]);
                return Some(raw.bytes());
            }
        }
        if !self.entropy.one_in(4) {
            raw.loose_counts = raw.true_counts();
        }
        Some(raw.bytes())
    }

    /// A fragment by its name or number, or something just beside what there is.
    fn any_link(&mut self, raw: &RawWld) -> i32 {
        let (count, pool) = (raw.fragments.len() as i32, raw.pool.len() as i32);
        let other = self.entropy.pick(&raw.fragments).and_then(|(_, body)| word(body, 0));
        match (self.below(10), other) {
            (0..=3, Some(name)) => name as i32,
            (4, Some(name)) => (name as i32).wrapping_sub(1),
            (5, _) => count + self.below(3) as i32,
            (6, _) => 3 - pool - self.below(12) as i32,
            (7, _) => [0, -1, -2, -3, -4, i32::MIN, i32::MAX][self.below(7)],
            _ => 1 + self.below(count as usize) as i32,
        }
    }
}
