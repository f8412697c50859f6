//! How a value is parsed and written. `#[record]` implements this for declared records.

use std::fmt::Debug;

use winnow::Parser;

use super::binary::le_u32;
use super::byte_map::{Observer, Role};
use super::error::{Error, Result, error};
use super::input::{Input, field, inlined, number, offset, take};
use super::output::Output;
use super::plain::{Plain, plain, trace_all};
use super::plural::{counted, counted_as};

/// What a format's values need to know of the whole file while they are read, such as the strings
/// that names point into. A format that needs nothing has `()`.
pub(crate) trait Scope: Default {
    /// The same, while they are written.
    type Writer: Default;
}

impl Scope for () {
    type Writer = ();
}

/// `arg` is what the enclosing record hands down: a version, flags or a count.
pub(crate) trait Wire<S: Scope = ()>: Sized {
    /// The fewest bytes that a value takes. It bounds a count before anything is allocated.
    const MIN_SIZE: usize;

    fn parser<'a, O: Observer>(arg: u32) -> impl Parser<Input<'a, O, S>, Self, Error>;

    fn write(&self, output: &mut Output<S>, arg: u32) -> Result<()>;

    /// Parses `count` values. [`list`] has held the count against the input.
    #[inline]
    fn parse_all<O: Observer>(
        input: &mut Input<'_, O, S>,
        count: usize,
        arg: u32,
    ) -> Result<Vec<Self>> {
        let mut items = Vec::with_capacity(count);
        for index in 0..count {
            items.push(field(index, Role::Data, Self::parser(arg)).parse_next(input)?);
        }
        Ok(items)
    }

    fn write_all(items: &[Self], output: &mut Output<S>, arg: u32) -> Result<()> {
        for (index, item) in items.iter().enumerate() {
            item.write(output, arg).map_err(|error| error.within(index))?;
        }
        Ok(())
    }
}

impl<T: Plain, S: Scope> Wire<S> for T {
    const MIN_SIZE: usize = T::SIZE;

    #[inline(always)]
    fn parser<'a, O: Observer>(_: u32) -> impl Parser<Input<'a, O, S>, Self, Error> {
        inlined!("plain", |input| plain(input))
    }

    #[inline(always)]
    fn write(&self, output: &mut Output<S>, _: u32) -> Result<()> {
        output.put(self);
        Ok(())
    }

    /// One `take` and a bulk conversion, with no parser for each item.
    #[inline]
    fn parse_all<O: Observer>(
        input: &mut Input<'_, O, S>,
        count: usize,
        _: u32,
    ) -> Result<Vec<Self>> {
        let start = offset(input);
        let raw = take(count * T::SIZE).parse_next(input)?;
        let items = if count == 0 { Vec::new() } else { T::get_list(raw, count) };
        trace_all(&items, start, &mut input.state.observer);
        Ok(items)
    }

    #[inline]
    fn write_all(items: &[Self], output: &mut Output<S>, _: u32) -> Result<()> {
        T::put_all(items, output.grow(items.len() * T::SIZE));
        Ok(())
    }
}

/// A `u32` count, and then the items.
impl<T: Wire<S>, S: Scope> Wire<S> for Vec<T> {
    const MIN_SIZE: usize = 4;

    #[inline]
    fn parser<'a, O: Observer>(arg: u32) -> impl Parser<Input<'a, O, S>, Self, Error> {
        inlined!("counted", |input| {
            let count = number("count", Role::Count, le_u32).parse_next(input)?;
            list(count.into(), arg).parse_next(input)
        })
    }

    fn write(&self, output: &mut Output<S>, arg: u32) -> Result<()> {
        output.put(&narrow_count::<u32>(self.len())?);
        T::write_all(self, output, arg)
    }
}

/// How long a list may be whose items take no bytes. A declaration that allows such items must
/// hold its count to this, so that a few bytes cannot ask for billions of them.
pub(crate) const MAX_EMPTY_ITEMS: u32 = 16;

/// A list whose count came from the file. This is the one place where such a count is distrusted.
#[inline]
pub(crate) fn list<'a, T: Wire<S>, O: Observer, S: Scope>(
    count: u64,
    arg: u32,
) -> impl Parser<Input<'a, O, S>, Vec<T>, Error> {
    inlined!("list", |input| {
        let left = input.len();
        let most = left.checked_div(T::MIN_SIZE).unwrap_or(left + MAX_EMPTY_ITEMS as usize);
        if count > most as u64 {
            return Err(count_too_large(count, left).at(offset(input)));
        }
        T::parse_all(input, count as usize, arg)
    })
}

#[cold]
pub(crate) fn count_too_large(count: u64, left: usize) -> Error {
    error!(
        Truncated,
        "a count of {count} does not fit the {}",
        counted_as(left, "byte that remains", "bytes that remain")
    )
}

/// Writes a list whose count has been written elsewhere.
#[inline]
pub(crate) fn write_list<T: Wire<S>, S: Scope>(
    output: &mut Output<S>,
    items: &[T],
    count: u64,
    arg: u32,
) -> Result<()> {
    if items.len() as u64 != count {
        let len = items.len();
        return Err(error!(
            Unencodable,
            "has {}, but needs {count} to match the record's other fields",
            counted(len, "item")
        ));
    }
    T::write_all(items, output, arg)
}

#[inline]
pub(crate) fn narrow_count<T: TryFrom<usize>>(count: usize) -> Result<T> {
    let bits = size_of::<T>() * 8;
    T::try_from(count).map_err(|_| error!(Unencodable, "{count} does not fit in {bits} bits"))
}

#[inline]
pub(crate) fn with_flag(flags: u32, mask: u32, set: bool) -> u32 {
    if set { flags | mask } else { flags & !mask }
}

#[cold]
pub(crate) fn presence_mismatch(needed: bool, condition: &str) -> Error {
    let demand = if needed { "is missing, but needed when" } else { "has no place unless" };
    error!(Unencodable, "{demand} {condition}")
}

#[cold]
pub(crate) fn not_one_of<T: Debug>(found: &T, allowed: &[T]) -> Error {
    match allowed {
        [only] => error!(Malformed, "is {found:?}, but must be {only:?}"),
        _ => error!(UnknownLayout, "{found:?} has no known layout; only {allowed:?} do"),
    }
}
