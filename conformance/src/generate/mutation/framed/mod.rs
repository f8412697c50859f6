//! Random changes that keep a file's framing, so that they reach what lies behind it.

mod scn;
mod wdl;
mod wld;

use worldcodec::Format;

use crate::entropy::Entropy;
use crate::root::KnownFormat;

/// A fuzzer's own mutator. It may change the length of the bytes only if it is told so.
pub(crate) type Noise<'a> = &'a mut dyn FnMut(&mut Vec<u8>, bool);

/// `None` if the framing is broken already, or the chosen change has no place in the file.
pub(crate) fn mutated(
    format: Format,
    bytes: &[u8],
    entropy: &mut Entropy<'_, '_>,
    noise: Noise<'_>,
) -> Option<Vec<u8>> {
    let changer = &mut Changer { entropy, noise };
    match KnownFormat::of(format) {
        KnownFormat::Wdl => changer.map(bytes),
        KnownFormat::Wld => changer.wld(bytes),
        KnownFormat::Scn => changer.scene(bytes),
    }
}

struct Changer<'r, 'a, 'b> {
    entropy: &'r mut Entropy<'a, 'b>,
    noise: Noise<'r>,
}

impl Changer<'_, '_, '_> {
    fn below(&mut self, limit: usize) -> usize {
        self.entropy.below(limit)
    }

    fn one_of<'t, T>(&mut self, items: &'t mut [T]) -> Option<&'t mut T> {
        items.get_mut(self.below(items.len()))
    }

    /// Changes a few bytes and keeps the length. Flags and counts mostly stand near the start.
    fn scramble(&mut self, bytes: &mut Vec<u8>) {
        const WORDS: [u32; 13] =
            [0, 1, 2, 3, 4, 0x100, 0xFFFF, 0x1_0000, 0x7FC0_0000, 0x7FFF_FFFF, 1 << 31, !1, !0];
        let reach = if self.entropy.one_in(2) { bytes.len().min(48) } else { bytes.len() };
        let step = [4, 4, 2, 1][self.below(4)];
        let (at, choice) = (self.below(reach) / step * step, self.below(5));
        let Some(word) = bytes[at..].first_chunk_mut() else {
            return self.one_of(bytes).into_iter().for_each(|byte| *byte ^= 0x81);
        };
        let old = u32::from_le_bytes(*word);
        *word = u32::to_le_bytes(match choice {
            0 => WORDS[self.below(WORDS.len())],
            1 => old ^ 1 << self.below(18),
            2 => old.wrapping_add_signed([1, -1][self.below(2)]),
            _ => old ^ 1 << self.below(32),
        });
        if choice == 4 {
            (self.noise)(bytes, false);
        }
    }

    /// Gives the bytes another length.
    fn resize(&mut self, bytes: &mut Vec<u8>) {
        match self.below(4) {
            0 => bytes.truncate(bytes.len().saturating_sub(1 + self.below(8))),
            1 => bytes.resize(bytes.len() + 1 + self.below(8), 0),
            2 => bytes.extend((0..=self.below(4)).map(|_| self.entropy.bits() as u8)),
            _ => (self.noise)(bytes, true),
        }
    }

    /// Repeats one item, and gives the one of the two that is to differ.
    fn twin<'t, T: Clone>(&mut self, items: &'t mut Vec<T>) -> Option<&'t mut T> {
        let index = self.below(items.len());
        items.insert(index, items.get(index)?.clone());
        items.get_mut(index + self.below(2))
    }

    /// Repeats, drops or moves one item.
    fn rearrange<T: Clone>(&mut self, items: &mut Vec<T>) -> Option<()> {
        let (from, to) = (self.below(items.len()), self.below(items.len()));
        let item = items.get(from)?.clone();
        match self.below(4) {
            0 => items.insert(to, item),
            1 => items.push(item),
            2 => drop(items.remove(from)),
            _ => {
                items.remove(from);
                items.insert(to, item);
            }
        }
        Some(())
    }
}
