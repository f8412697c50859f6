//! The winnow stream, and the combinators that all our parsers are made of.
//!
//! A parser names what it reads with [`field`]. That one name gives an error its path and the byte
//! map its spans. Our errors allocate, so no parser tries alternatives: it looks ahead and chooses.

use std::fmt;

use winnow::error::{AddContext, ParserError};
use winnow::stream::Stream;
use winnow::{Parser, Stateful};

use super::byte_map::{Observer, Role, Silent};
use super::error::{Error, Result, error};
use super::path::{Step, path};
use super::plural::{counted, counted_as};

/// The bytes still to read. `O` is told what each of them means, and `S` is the format's
/// [`Scope`](super::wire::Scope).
pub(crate) type Input<'a, O = Silent, S = ()> = Stateful<&'a [u8], State<O, S>>;

pub(crate) struct State<O, S> {
    /// The file offset at which the remaining bytes end.
    end: usize,
    pub(crate) observer: O,
    pub(crate) scope: S,
}

impl<O, S> fmt::Debug for State<O, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("end", &self.end).finish_non_exhaustive()
    }
}

impl<'a, O, S> ParserError<Input<'a, O, S>> for Error {
    type Inner = Self;

    /// A parser that can fail otherwise than by running out, as a literal can, words that itself.
    #[cold]
    fn from_input(input: &Input<'a, O, S>) -> Self {
        error!(Truncated, "is cut short: only {}", remaining(input)).at(offset(input))
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

impl<I: Stream> AddContext<I, Step> for Error {
    #[inline(always)]
    fn add_context(self, _: &I, _: &I::Checkpoint, step: Step) -> Self {
        self.within(step)
    }
}

/// A parser made of a closure that is always inlined. Without that, scenes decode three times slower.
macro_rules! inlined {
    ($name:literal, |$input:ident| $body:expr) => {
        winnow::combinator::trace(
            $name,
            #[inline(always)]
            move |$input: &mut Input<'a, O, S>| $body,
        )
    };
}
pub(crate) use inlined;

/// Starts reading `bytes`, with no one listening.
pub(crate) fn open(bytes: &[u8]) -> Input<'_> {
    open_at(bytes, 0, Silent)
}

/// Starts reading `bytes`, which begin at file offset `start`.
pub(crate) fn open_at<O, S: Default>(bytes: &[u8], start: usize, observer: O) -> Input<'_, O, S> {
    let state = State { end: start + bytes.len(), observer, scope: S::default() };
    Stateful { input: bytes, state }
}

/// The file offset of the next byte.
#[inline]
pub(crate) fn offset<O, S>(input: &Input<'_, O, S>) -> usize {
    input.state.end - input.len()
}

/// `3 bytes remain`.
pub(crate) fn remaining<O, S>(input: &Input<'_, O, S>) -> impl fmt::Display + use<O, S> {
    counted_as(input.len(), "byte remains", "bytes remain")
}

/// winnow's `take`, with an error that also says how many bytes were wanted.
#[inline(always)]
pub(crate) fn take<'a, O, S>(len: usize) -> impl Parser<Input<'a, O, S>, &'a [u8], Error> {
    #[cold]
    fn too_few(len: usize, left: usize) -> Error {
        let left = counted_as(left, "remains", "remain");
        error!(Truncated, "needs {}, but only {left}", counted(len, "byte"))
    }
    inlined!("take", |input| match input.len() {
        left if left < len => Err(too_few(len, left).at(offset(input))),
        _ => Ok(input.next_slice(len)),
    })
}

/// winnow's `literal`, for a magic number.
#[cfg(feature = "storage")]
pub(crate) fn literal<'a>(magic: &'static [u8]) -> impl Parser<Input<'a>, &'a [u8], Error> {
    winnow::token::literal(magic)
}

/// Runs `parser` as the named part of a value, for the byte map and for errors.
#[inline(always)]
pub(crate) fn field<'a, O: Observer, S, T>(
    step: impl Into<Step>,
    role: Role,
    parser: impl Parser<Input<'a, O, S>, T, Error>,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    nested([step.into()], role, parser)
}

/// As [`field`], for a part that is several steps down.
#[inline(always)]
pub(crate) fn nested<'a, O: Observer, S, T>(
    steps: impl AsRef<[Step]>,
    role: Role,
    mut parser: impl Parser<Input<'a, O, S>, T, Error>,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    inlined!("nested", |input| {
        let (steps, start, checkpoint) = (steps.as_ref(), offset(input), input.checkpoint());
        steps.iter().for_each(|&step| input.state.observer.enter(step, role, start));
        let parsed = parser.parse_next(input);
        steps.iter().for_each(|_| input.state.observer.leave());
        // `Parser::context` does the same, but is not inlined.
        let within = |error: Error, &step| error.add_context(input, &checkpoint, step);
        parsed.map_err(|error| steps.iter().rfold(error, within))
    })
}

/// A field that is a matter of spelling, and so stands under `layout`.
#[inline(always)]
pub(crate) fn layout<'a, O: Observer, S, T>(
    name: &'static str,
    parser: impl Parser<Input<'a, O, S>, T, Error>,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    nested(path!["layout", name], Role::Layout, parser)
}

/// Makes what `parser` reads one span of the byte map, which `show` puts into words.
#[inline(always)]
pub(crate) fn span<'a, O: Observer, S, T>(
    mut parser: impl Parser<Input<'a, O, S>, T, Error>,
    show: impl Fn(&T) -> String,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    inlined!("span", |input| {
        let start = offset(input);
        let value = parser.parse_next(input)?;
        let len = offset(input) - start;
        input.state.observer.leaf(start, len, || show(&value));
        Ok(value)
    })
}

/// A field that is one number: `number("version", Role::Selector, le_u32)`.
#[inline(always)]
pub(crate) fn number<'a, O: Observer, S, T: ToString>(
    name: &'static str,
    role: Role,
    parser: impl Parser<Input<'a, O, S>, T, Error>,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    field(name, role, span(parser, T::to_string))
}

/// Whatever remains, as one span.
#[inline]
pub(crate) fn rest<'a, O: Observer, S>(input: &mut Input<'a, O, S>) -> Result<&'a [u8]> {
    span(winnow::token::rest, |rest: &&[u8]| counted(rest.len(), "byte")).parse_next(input)
}

/// Gives the current field another role, where only `parser` knows what it holds.
#[inline(always)]
pub(crate) fn recast<'a, O: Observer, S, T>(
    role: Role,
    mut parser: impl Parser<Input<'a, O, S>, T, Error>,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    inlined!("recast", |input| {
        input.state.observer.recast(role);
        parser.parse_next(input)
    })
}

/// Runs `parser` on the next `len` bytes alone, and then steps over all of them.
#[inline(always)]
pub(crate) fn confined<'a, O, S, T>(
    len: usize,
    mut parser: impl Parser<Input<'a, O, S>, T, Error>,
) -> impl Parser<Input<'a, O, S>, T, Error> {
    inlined!("confined", |input| {
        let inside = take(len).parse_next(input)?;
        let (after, end) = (input.input, input.state.end);
        (input.input, input.state.end) = (inside, end - after.len());
        let parsed = parser.parse_next(input);
        (input.input, input.state.end) = (after, end);
        parsed
    })
}
