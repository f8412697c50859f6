//! Values of a fixed size in which every bit pattern is allowed. They convert in bulk.

use std::fmt::Debug;

use winnow::Parser;

use super::byte_map::{Observer, Role};
use super::error::Result;
use super::input::{Input, offset, take};
use super::path::Step;

pub(crate) trait Plain: Copy + Debug {
    const SIZE: usize;
    const IS_NUMBER: bool = false;

    /// Reads from exactly `SIZE` bytes.
    fn get(bytes: &[u8]) -> Self;

    /// Writes to exactly `SIZE` bytes.
    fn put(&self, bytes: &mut [u8]);

    /// Reads a whole slice. Out of line the compiler knows that the two do not overlap, and for
    /// numbers makes this a plain copy.
    #[inline(never)]
    fn get_all(items: &mut [Self], bytes: &[u8]) {
        for (item, raw) in items.iter_mut().zip(bytes.chunks_exact(Self::SIZE)) {
            *item = Self::get(raw);
        }
    }

    /// Reads `count` items into a new list.
    #[inline]
    fn get_list(bytes: &[u8], count: usize) -> Vec<Self> {
        // Only a stride that is a constant lets the loop go without bounds checks, and `SIZE`
        // cannot be a generic argument. These are the sizes that files have in bulk.
        match Self::SIZE {
            1 => get_strided::<Self, 1>(bytes, count),
            2 => get_strided::<Self, 2>(bytes, count),
            4 => get_strided::<Self, 4>(bytes, count),
            6 => get_strided::<Self, 6>(bytes, count),
            8 => get_strided::<Self, 8>(bytes, count),
            16 => get_strided::<Self, 16>(bytes, count),
            size => bytes.chunks_exact(size).take(count).map(Self::get).collect(),
        }
    }

    #[inline(never)]
    fn put_all(items: &[Self], bytes: &mut [u8]) {
        for (item, place) in items.iter().zip(bytes.chunks_exact_mut(Self::SIZE)) {
            item.put(place);
        }
    }

    /// Names the bytes that this value was read from.
    fn trace(&self, offset: usize, observer: &mut impl Observer) {
        observer.leaf(offset, Self::SIZE, || format!("{self:?}"));
    }
}

/// Parses any plain value: `le_u32` for a `u32`, and likewise an array or a whole record.
#[inline(always)]
pub(crate) fn plain<T: Plain, O: Observer, S>(input: &mut Input<'_, O, S>) -> Result<T> {
    let start = offset(input);
    let value = T::get(take(T::SIZE).parse_next(input)?);
    if input.state.observer.wants(start, T::SIZE) {
        value.trace(start, &mut input.state.observer);
    }
    Ok(value)
}

#[inline]
fn get_strided<T: Plain, const SIZE: usize>(bytes: &[u8], count: usize) -> Vec<T> {
    bytes.as_chunks::<SIZE>().0[..count].iter().map(|raw| T::get(raw)).collect()
}

macro_rules! plain_numbers {
    ($($number:ty $({ $extra:item })?),*) => {$(
        impl Plain for $number {
            const SIZE: usize = size_of::<Self>();
            const IS_NUMBER: bool = true;

            #[inline(always)]
            fn get(bytes: &[u8]) -> Self {
                let mut raw = [0; Self::SIZE];
                raw.copy_from_slice(bytes);
                Self::from_le_bytes(raw)
            }

            #[inline(always)]
            fn put(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }

            $($extra)?
        }
    )*};
}
plain_numbers!(u8, i8, u16, i16, u32, i32, f32 {
    fn trace(&self, offset: usize, observer: &mut impl Observer) {
        observer.leaf(offset, Self::SIZE, || match self.is_nan() {
            true => nan_text(*self),
            false => format!("{self:?}"),
        });
    }
});

/// A NaN with all its bits, so that two that differ do not look alike.
pub(crate) fn nan_text(nan: f32) -> String {
    format!("NaN:{:#010X}", nan.to_bits())
}

impl<T: Plain + Default, const N: usize> Plain for [T; N] {
    const SIZE: usize = N * T::SIZE;

    #[inline(always)]
    fn get(bytes: &[u8]) -> Self {
        let bytes = &bytes[..Self::SIZE];
        std::array::from_fn(|index| T::get(&bytes[index * T::SIZE..][..T::SIZE]))
    }

    #[inline(always)]
    fn put(&self, bytes: &mut [u8]) {
        for (item, place) in self.iter().zip(bytes[..Self::SIZE].chunks_exact_mut(T::SIZE)) {
            item.put(place);
        }
    }

    #[inline]
    fn get_all(items: &mut [Self], bytes: &[u8]) {
        T::get_all(items.as_flattened_mut(), bytes);
    }

    /// Zeroing and then one copy beats filling triples one by one.
    #[inline]
    #[allow(clippy::slow_vector_initialization, reason = "calloc is slower for small blocks")]
    fn get_list(bytes: &[u8], count: usize) -> Vec<Self> {
        let mut items = Vec::with_capacity(count);
        items.resize(count, [T::default(); N]);
        Self::get_all(&mut items, bytes);
        items
    }

    #[inline]
    fn put_all(items: &[Self], bytes: &mut [u8]) {
        T::put_all(items.as_flattened(), bytes);
    }

    fn trace(&self, offset: usize, observer: &mut impl Observer) {
        trace_all(self, offset, observer);
    }
}

pub(crate) fn trace_part(
    step: Step,
    part: &impl Plain,
    offset: usize,
    observer: &mut impl Observer,
) {
    observer.enter(step, Role::Data, offset);
    part.trace(offset, observer);
    observer.leave();
}

/// How many items a folded byte map still shows one by one.
const SHORT_LIST: usize = 4;

#[inline]
pub(crate) fn trace_all<T: Plain>(items: &[T], offset: usize, observer: &mut impl Observer) {
    let len = items.len() * T::SIZE;
    if !observer.wants(offset, len) {
        return;
    }
    if observer.folds() && (T::IS_NUMBER || items.len() > SHORT_LIST) {
        return observer.leaf(offset, len, || match items.len() {
            count if !T::IS_NUMBER => format!("{count} items"),
            ..=SHORT_LIST => format!("{items:?}"),
            count => format!("{count} items, the first {:?}", items[0]),
        });
    }
    for (index, item) in items.iter().enumerate() {
        trace_part(index.into(), item, offset + index * T::SIZE, observer);
    }
}
