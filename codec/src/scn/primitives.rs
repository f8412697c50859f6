//! Booleans and padding, which keep the bytes that they were read from.

use std::fmt;

use crate::core::declared::*;
use crate::core::plural::counted;

/// A boolean that keeps its stored number. Any number but 0 is true.
#[derive(Clone, Copy, Default)]
pub struct Boolean<T>(pub T);

/// A boolean of one byte.
pub type Bool8 = Boolean<u8>;

/// A boolean of four bytes.
pub type Bool32 = Boolean<u32>;

impl<T: Copy + Into<u32>> Boolean<T> {
    /// Whether it is true.
    pub fn get(self) -> bool {
        self.0.into() != 0
    }
}

impl<T: From<bool>> From<bool> for Boolean<T> {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl<T: Copy + Into<u32>> PartialEq for Boolean<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Copy + Into<u32>> fmt::Debug for Boolean<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.into() {
            0 | 1 => self.get().fmt(f),
            stored => write!(f, "true ({stored})"),
        }
    }
}

impl<T: Plain + Into<u32>> Plain for Boolean<T> {
    const SIZE: usize = T::SIZE;

    #[inline]
    fn get(bytes: &[u8]) -> Self {
        Self(T::get(bytes))
    }

    #[inline]
    fn put(&self, bytes: &mut [u8]) {
        self.0.put(bytes);
    }
}

/// A boolean's number that is neither 0 nor 1, as a walk meets it.
pub(super) struct OddBoolean(pub(super) u32);

impl<T: Copy + Into<u32> + From<bool>> Walk for Boolean<T> {
    fn walk(&self, walker: &mut Walker<'_>) {
        if let stored @ 2.. = self.0.into() {
            walker.leaf(Leaf::Other(&OddBoolean(stored)));
        }
    }

    fn forget_spelling(&mut self) {
        *self = self.get().into();
    }
}

/// Bytes that a compiler left between fields. They mean nothing, so all padding compares equal.
#[derive(Clone, Copy, Debug)]
pub struct Padding<const N: usize>(pub [u8; N]);

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> Plain for Padding<N> {
    const SIZE: usize = N;

    fn get(bytes: &[u8]) -> Self {
        Self(Plain::get(bytes))
    }

    fn put(&self, bytes: &mut [u8]) {
        self.0.put(bytes);
    }

    fn trace(&self, offset: usize, observer: &mut impl Observer) {
        observer.recast(Role::Layout);
        observer.leaf(offset, N, || counted(N, "byte"));
    }
}

impl<const N: usize> Walk for Padding<N> {
    fn forget_spelling(&mut self) {
        *self = Self::default();
    }
}

#[cfg(feature = "unstable-internals")]
mod generate {
    use super::*;

    impl<T: From<bool>> Generate for Boolean<T> {
        fn generate(dice: &mut dyn Dice, _: u32) -> Self {
            (dice.bits() & 1 == 1).into()
        }
    }

    impl<const N: usize> Generate for Padding<N> {
        fn generate(_: &mut dyn Dice, _: u32) -> Self {
            Self::default()
        }
    }
}
