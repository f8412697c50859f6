//! What a writer writes to.

use super::plain::Plain;
use super::wire::Scope;

#[derive(Default)]
pub(crate) struct Output<S: Scope = ()> {
    pub(crate) bytes: Vec<u8>,
    pub(crate) scope: S::Writer,
}

impl<S: Scope> Output<S> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { bytes: Vec::with_capacity(capacity), scope: S::Writer::default() }
    }

    /// Appends `len` zeros for the caller to fill in.
    #[inline]
    pub(crate) fn grow(&mut self, len: usize) -> &mut [u8] {
        let start = self.bytes.len();
        self.bytes.resize(start + len, 0);
        &mut self.bytes[start..]
    }

    #[inline]
    pub(crate) fn put<T: Plain>(&mut self, value: &T) {
        value.put(self.grow(T::SIZE));
    }

    /// Overwrites a number that was not known when its place was written.
    #[inline]
    pub(crate) fn patch(&mut self, offset: usize, value: u32) {
        value.put(&mut self.bytes[offset..][..4]);
    }
}
