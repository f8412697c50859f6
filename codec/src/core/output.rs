//! What a writer writes to.

use std::collections::HashMap;

use super::plain::Plain;
use super::pool::PoolWriter;

#[derive(Default)]
pub(crate) struct Output<'a> {
    pub(crate) bytes: Vec<u8>,
    /// Gives names their offsets.
    pub(crate) pool: PoolWriter<'a>,
    /// Gives references their numbers.
    pub(crate) numbering: Numbering,
}

impl Output<'_> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { bytes: Vec::with_capacity(capacity), ..Self::default() }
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

/// Maps the stable ids of a list's records to their positions, counted from 1.
#[derive(Default)]
pub(crate) struct Numbering {
    len: u32,
    /// Absent while every id equals its position, as in a file that was just read.
    moved: Option<HashMap<u32, u32>>,
}

impl Numbering {
    /// Fails with the index of the first id that repeats.
    pub(crate) fn of(ids: impl ExactSizeIterator<Item = u32> + Clone) -> Result<Self, usize> {
        let len = ids.len() as u32;
        if ids.clone().eq(1..=len) {
            return Ok(Self { len, moved: None });
        }
        let mut moved = HashMap::with_capacity(ids.len());
        for (id, number) in ids.zip(1..) {
            if moved.insert(id, number).is_some() {
                return Err(number as usize - 1);
            }
        }
        Ok(Self { len, moved: Some(moved) })
    }

    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub(crate) fn number(&self, id: u32) -> Option<u32> {
        match &self.moved {
            None => (1..=self.len).contains(&id).then_some(id),
            Some(moved) => moved.get(&id).copied(),
        }
    }
}
