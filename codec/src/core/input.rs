//! The winnow stream, and the one place where a length from a file is distrusted.

use std::fmt;
use std::sync::Arc;

use winnow::error::EmptyError;
use winnow::token::take;
use winnow::{Parser, Stateful};

use super::byte_map::{Observer, Role};
use super::error::{Error, Result, error};
use super::path::Step;
use super::plain::{Plain, trace_all};
use super::plural::{counted, counted_as};
use super::pool::Pool;
use super::wire::Wire;

/// The bytes still to read. `O` is told what each of them means.
pub(crate) type Input<'a, O> = Stateful<&'a [u8], State<O>>;

pub(crate) struct State<O> {
    /// The file offset at which the remaining bytes end.
    end: usize,
    pub(crate) observer: O,
    /// What names resolve against.
    pub(crate) pool: Option<Arc<Pool>>,
    /// How many records a numbered reference can reach.
    pub(crate) numbered_records: u32,
}

impl<O> fmt::Debug for State<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("end", &self.end).finish_non_exhaustive()
    }
}

/// Starts reading `bytes`, which begin at file offset `start`.
pub(crate) fn open<O>(bytes: &[u8], start: usize, observer: O) -> Input<'_, O> {
    let state = State { end: start + bytes.len(), observer, pool: None, numbered_records: 0 };
    Stateful { input: bytes, state }
}

/// The file offset of the next byte.
#[inline]
pub(crate) fn offset<O>(input: &Input<'_, O>) -> usize {
    input.state.end - input.input.len()
}

/// Takes `len` bytes, or fails if fewer remain.
#[inline]
pub(crate) fn bytes<'a, O>(input: &mut Input<'a, O>, len: u64) -> Result<&'a [u8]> {
    take(usize::try_from(len).unwrap_or(usize::MAX))
        .parse_next(input)
        .map_err(|EmptyError| truncated(input, len))
}

#[cold]
pub(crate) fn truncated<O>(input: &Input<'_, O>, wanted: u64) -> Error {
    let left = input.input.len();
    error!(
        Truncated,
        "needs {}, but only {}",
        counted(wanted, "byte"),
        counted_as(left, "remains", "remain")
    )
    .at(offset(input))
}

/// Takes `len` bytes that the byte map shows as one span.
#[inline]
pub(crate) fn span<'a, O: Observer>(
    input: &mut Input<'a, O>,
    len: u64,
    show: impl FnOnce(&[u8]) -> String,
) -> Result<&'a [u8]> {
    let start = offset(input);
    let taken = bytes(input, len)?;
    input.state.observer.leaf(start, taken.len(), || show(taken));
    Ok(taken)
}

/// Takes whatever remains as one span.
pub(crate) fn rest<'a, O: Observer>(input: &mut Input<'a, O>) -> Result<&'a [u8]> {
    span(input, input.input.len() as u64, |bytes| counted(bytes.len(), "byte"))
}

/// Runs `parser` as the named part of a value, for the byte map and for errors.
#[inline(always)]
pub(crate) fn field<'a, O: Observer, T>(
    input: &mut Input<'a, O>,
    step: impl Into<Step>,
    role: Role,
    parser: impl FnOnce(&mut Input<'a, O>) -> Result<T>,
) -> Result<T> {
    let (step, start) = (step.into(), offset(input));
    input.state.observer.enter(step, role, start);
    let parsed = parser(input);
    input.state.observer.leave();
    parsed.map_err(|error| error.within(step))
}

/// Runs `parser` as a part several steps down.
#[inline(always)]
pub(crate) fn nested<'a, O: Observer, T>(
    input: &mut Input<'a, O>,
    steps: &[Step],
    role: Role,
    parser: impl FnOnce(&mut Input<'a, O>) -> Result<T>,
) -> Result<T> {
    let start = offset(input);
    steps.iter().for_each(|&step| input.state.observer.enter(step, role, start));
    let parsed = parser(input);
    steps.iter().for_each(|_| input.state.observer.leave());
    parsed.map_err(|error| error.under(steps))
}

/// Reads one named number.
#[inline(always)]
pub(crate) fn number<T: Plain, O: Observer>(
    input: &mut Input<'_, O>,
    name: &'static str,
    role: Role,
) -> Result<T> {
    field(input, name, role, |input| T::parse(input, 0))
}

/// Reads a large named array into its place, so that it is copied only once.
#[inline]
pub(crate) fn fill<T: Plain, O: Observer>(
    input: &mut Input<'_, O>,
    name: &'static str,
    items: &mut [T],
) -> Result<()> {
    field(input, name, Role::Data, |input| {
        let start = offset(input);
        T::get_all(items, bytes(input, (items.len() * T::SIZE) as u64)?);
        trace_all(items, start, &mut input.state.observer);
        Ok(())
    })
}

/// Runs `parser` on the next `len` bytes alone, and then steps over all of them.
#[inline]
pub(crate) fn confined<'a, O, T>(
    input: &mut Input<'a, O>,
    len: u64,
    parser: impl FnOnce(&mut Input<'a, O>) -> Result<T>,
) -> Result<T> {
    let inside = bytes(input, len)?;
    let (after, end) = (input.input, input.state.end);
    (input.input, input.state.end) = (inside, end - after.len());
    let parsed = parser(input);
    (input.input, input.state.end) = (after, end);
    parsed
}
