//! Where a generator's choices come from.

use arbitrary::Unstructured;

/// A stream of choices. Choice 0 is always the simplest, so less input gives a smaller value.
#[derive(Debug)]
pub(crate) enum Entropy<'a, 'b> {
    /// SplitMix64. It is ours so that a seed gives the same file in every build.
    Seeded(u64),
    /// A fuzzer's bytes.
    Bytes(&'a mut Unstructured<'b>),
}

const ODD_FLOATS: [u32; 9] = [
    0x8000_0000,
    0x7F80_0000,
    0xFF80_0000,
    0x7FC0_0001,
    0xFFA0_1234,
    0x7F7F_FFFF,
    0x0000_0001,
    0x15AE_43FD,
    0x4B80_0001,
];

impl Entropy<'_, '_> {
    pub(crate) fn bits(&mut self) -> u32 {
        match self {
            Self::Bytes(bytes) => bytes.arbitrary().unwrap_or(0),
            Self::Seeded(state) => {
                *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
                let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
                let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
                ((mixed ^ mixed >> 31) >> 32) as u32
            }
        }
    }

    /// A number below `limit`, or 0 if there is none.
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.choose_index(limit).unwrap_or(0),
            Self::Seeded(_) => self.bits() as usize % limit.max(1),
        }
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub(crate) fn pick<'t, T>(&mut self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.below(items.len()))
    }

    /// A seed for a stream of its own, so that a large array does not use up a fuzzer's bytes.
    pub(crate) fn fork(&mut self) -> Entropy<'static, 'static> {
        Entropy::Seeded(self.bits().into())
    }

    /// Runs `make` with two streams. The first has up to `len` of a fuzzer's bytes to itself.
    pub(crate) fn split<T>(
        &mut self,
        len: usize,
        make: impl FnOnce(&mut Entropy<'_, '_>, &mut Entropy<'_, '_>) -> T,
    ) -> T {
        let Self::Bytes(bytes) = self else { return make(&mut self.fork(), self) };
        let first = &mut Unstructured::new(bytes.bytes(len.min(bytes.len())).unwrap_or_default());
        make(&mut Entropy::Bytes(first), self)
    }

    /// A float that every language prints and parses exactly.
    pub(crate) fn tame_float(&mut self) -> f32 {
        (1 + self.below(4000)) as f32 / 4.0
    }

    /// Any float, with the awkward ones common.
    pub(crate) fn wild_float(&mut self) -> f32 {
        match self.below(4) {
            0 | 1 => -self.tame_float(),
            2 => f32::from_bits(ODD_FLOATS[self.below(ODD_FLOATS.len())]),
            _ => f32::from_bits(self.bits()),
        }
    }
}
