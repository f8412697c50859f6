//! Booleans and padding, which keep the bytes that they were read from.

use std::fmt;

use crate::core::declared::*;
use crate::core::plural::counted;
use crate::tree::implement::*;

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

/// Its spelling is its number, if that is neither 0 nor 1.
impl<T: Typed + Copy + Into<u32> + From<bool>> Node for Boolean<T> {
    fn view(&self) -> Value<'_> {
        self.get().into()
    }

    fn spelling(&self) -> Value<'_> {
        Some(self.0.into()).filter(|&stored: &u32| stored > 1).into()
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        let recorded = Self(T::build(spelling)?);
        // After the value is changed the number no longer applies.
        if recorded == *self {
            *self = recorded;
        }
        Ok(())
    }

    fn forget_spelling(&mut self) {
        *self = self.get().into();
    }
}

impl<T: Typed + Copy + Into<u32> + From<bool>> Typed for Boolean<T> {
    const TYPE: &'static Type = &Type::Bool;
    const SPELLING: &'static Type = T::TYPE;

    fn build(value: &Value<'_>) -> Result<Self> {
        bool::build(value).map(Self::from)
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

impl<const N: usize> Node for Padding<N> {
    fn view(&self) -> Value<'_> {
        Value::Absent
    }

    fn spelling(&self) -> Value<'_> {
        if self.0 == [0; N] { Value::Absent } else { self.0.view() }
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        Typed::build(spelling).map(|bytes| self.0 = bytes)
    }

    fn forget_spelling(&mut self) {
        *self = Self::default();
    }
}

impl<const N: usize> Typed for Padding<N> {
    const TYPE: &'static Type = &Type::Nothing;
    const SPELLING: &'static Type = <[u8; N]>::TYPE;

    fn build(_: &Value<'_>) -> Result<Self> {
        Ok(Self::default())
    }
}
