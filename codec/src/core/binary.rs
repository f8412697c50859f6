//! winnow's numbers, with their error type fixed as ours.
//!
//! Our `Error` can also be made from an `io::Error`, so `?` could not infer that type.

use super::error::Result;
use super::input::Input;

macro_rules! numbers {
    ($($name:ident: $number:ty),*) => {$(
        #[inline(always)]
        pub(crate) fn $name<O, S>(input: &mut Input<'_, O, S>) -> Result<$number> {
            winnow::binary::$name(input)
        }
    )*};
}

numbers!(le_u16: u16, le_u32: u32, le_i32: i32, le_f32: f32);
#[cfg(feature = "storage")]
numbers!(u8: u8, le_u64: u64, be_u16: u16, be_u24: u32, be_u32: u32);
