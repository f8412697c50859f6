//! Bytes to fragments.
//!
//! ```text
//! file     = header | string pool | fragment * fragment_count | 0xFFFFFFFF, if any | anything
//! fragment = size: u32 | type: u32 | body: `size` bytes
//! body     = the record of that type | padding
//! ```

use winnow::combinator::seq;

use super::coded::toggled;
use super::opaque::is_tanarus_vertices;
use super::spelling::{FRAME_LEN, Miscount, Padding, Spelling, aligning_zeros, count_strings};
use super::{
    Body, Fragment, FragmentId, GlobalAmbient, Links, Opaque, Region, TRAILER, Target, Wld,
};
use crate::core::binary::le_u32;
use crate::core::byte_map::Silent;
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::input::{self, confined, layout, number, open_at, remaining, rest, span, take};
use crate::core::plain::plain;
use crate::core::plural::counted;
use crate::core::pool::Pool;
use crate::core::text::quoted;

type Input<'a, O> = input::Input<'a, O, Links>;

pub(super) fn file<O: Observer>(file: &[u8], observer: O) -> Result<Wld> {
    let input = &mut open_at(file, 0, observer);
    let Header {
        version,
        fragment_count,
        region_count,
        max_fragment_size,
        pool_size,
        string_count,
    } = header(input)?;
    let mut spelling = Spelling { size_hint: file.len(), ..Spelling::default() };
    string_pool(input, pool_size, &mut spelling)?;
    input.state.scope = Links { pool: Some(spelling.strings.clone()), fragment_count };

    let (fragments, largest, regions) =
        field("fragments", Role::Data, fragments(fragment_count, version)).parse_next(input)?;

    spelling.has_trailer = input.starts_with(&TRAILER.to_le_bytes());
    let trailer = cond(spelling.has_trailer, layout("trailer", plain::<u32, _, _>));
    let (_, trailing) = (trailer, layout("trailing", rest)).parse_next(input)?;
    spelling.trailing = trailing.to_vec();
    spelling.region_count = Miscount::of(region_count, regions);
    spelling.max_fragment_size = Miscount::of(max_fragment_size, largest);
    spelling.string_count =
        Miscount::of(string_count, count_strings([spelling.strings.bytes(), &[]]));
    Ok(Wld {
        version,
        allow_renumbering: false,
        fragments: fragments.into(),
        last_id: fragment_count,
        read_count: Some(fragment_count),
        spelling,
    })
}

struct Header {
    version: u32,
    fragment_count: u32,
    region_count: u32,
    max_fragment_size: u32,
    pool_size: u32,
    string_count: u32,
}

fn header<O: Observer>(input: &mut Input<'_, O>) -> Result<Header> {
    // Reading does not depend on these, and some writers get them wrong.
    let loose_count = |name| field("layout", Role::Count, number(name, Role::Count, le_u32));
    seq!(Header {
        _: number("magic", Role::Selector, le_u32),
        version: number("version", Role::Selector, le_u32),
        fragment_count: number("fragment_count", Role::Count, le_u32),
        region_count: loose_count("region_count"),
        max_fragment_size: loose_count("max_fragment_size"),
        pool_size: number("string_pool_size", Role::Count, le_u32),
        string_count: loose_count("string_count"),
    })
    .parse_next(input)
}

/// ```text
/// string pool = (text | NUL) *, coded as one | padding, which is not coded
/// ```
fn string_pool<O: Observer>(
    input: &mut Input<'_, O>,
    size: u32,
    spelling: &mut Spelling,
) -> Result<()> {
    let strings = |input: &mut Input<'_, O>| {
        let (start, whole) = (offset(input), input.input);
        let (pool, _) = Pool::from_block(toggled(take(size as usize).parse_next(input)?));
        trace_strings(&pool, start, &mut input.state.observer);
        input.input = &whole[pool.bytes().len()..];
        Ok(pool)
    };
    spelling.strings = layout("strings", strings).parse_next(input)?;
    let len = spelling.strings.bytes().len();
    let padding =
        layout("string_padding", confined(size as usize - len, rest)).parse_next(input)?;
    spelling.string_padding = (padding != aligning_zeros(len)).then(|| padding.to_vec());
    Ok(())
}

fn trace_strings(pool: &Pool, mut offset: usize, observer: &mut impl Observer) {
    let len = pool.bytes().len();
    if observer.folds() {
        observer.leaf(offset, len, || counted(pool.strings().count(), "coded string"));
    } else if observer.wants(offset, len) {
        for (index, string) in pool.strings().enumerate() {
            observer.enter(index.into(), Role::Layout, offset);
            observer.leaf(offset, string.len() + 1, || quoted(string));
            observer.leave();
            offset += string.len() + 1;
        }
    }
}

/// Gives the fragments, the size of the largest, and how many are regions.
fn fragments<'a, O: Observer>(
    count: u32,
    version: u32,
) -> impl Parser<Input<'a, O>, (Vec<Fragment>, u32, u32), Error> {
    move |input: &mut Input<'a, O>| {
        // The count is only held against the input as it is used up, so that the error for a
        // file that is cut short names the fragment where it ends.
        let mut fragments = Vec::with_capacity((count as usize).min(input.len() / FRAME_LEN));
        let (mut largest, mut regions) = (0, 0);
        for index in 0..count {
            let fragment = |input: &mut Input<'a, O>| {
                let frame @ Frame { size, type_id } = frame(input)?;
                if size as usize > input.len() {
                    let left = remaining(input);
                    let error = error!(Truncated, "has a size of {size}, but only {left}");
                    return Err(error.at(offset(input)));
                }
                let body = body(FragmentId(index + 1), type_id, version, &mut fragments);
                confined(size as usize, body).parse_next(input).map(|()| frame)
            };
            let frame = field(index as usize, Role::Data, fragment).parse_next(input)?;
            largest = largest.max(frame.size);
            regions += u32::from(Region::TYPE_IDS.contains(&frame.type_id));
        }
        Ok((fragments, largest, regions))
    }
}

/// What stands ahead of a fragment's body.
struct Frame {
    size: u32,
    type_id: u32,
}

#[inline(always)]
fn frame<O: Observer>(input: &mut Input<'_, O>) -> Result<Frame> {
    seq!(Frame {
        size: number("size", Role::Count, le_u32),
        type_id: field("type", Role::Selector, span(le_u32, describe_type)),
    })
    .parse_next(input)
}

fn describe_type(type_id: &u32) -> String {
    let known = Body::TYPES.iter().find(|(tag, _)| tag == type_id);
    format!("{type_id:#04x} {}", known.map_or("(no known layout)", |(_, name)| name))
}

/// Reads a fragment's body onto the end of `fragments`, unless no one wants it.
#[inline(always)]
fn body<'a, O: Observer>(
    id: FragmentId,
    type_id: u32,
    version: u32,
    fragments: &mut Vec<Fragment>,
) -> impl Parser<Input<'a, O>, (), Error> {
    move |input: &mut Input<'a, O>| {
        if !O::NEEDS_VALUE && !input.state.observer.wants(offset(input), input.len()) {
            return Ok(());
        }
        // Reading a record straight into its place spares two copies of it. `push` would build
        // even the stand-in on the stack first.
        let (index, whole) = (fragments.len(), input.input);
        fragments.extend(std::iter::once_with(|| Fragment {
            id,
            body: GlobalAmbient::default().into(),
            padding: Padding::default(),
        }));
        let Fragment { body, padding, .. } = &mut fragments[index];
        // An observer must not hear of fields that turn out not to be there, so it gets a dry run.
        let mut dry_run = || Body::parse(type_id, &mut open_at(whole, 0, Silent), version, body);
        let may_fit = !is_tanarus_vertices(type_id, whole)
            && (O::NEEDS_VALUE || matches!(dry_run(), Some(Ok(()))));
        if may_fit && let Some(Ok(())) = Body::parse(type_id, input, version, body) {
            let bytes = layout("padding", rest).parse_next(input)?;
            *padding = Padding::of(bytes, whole.len() - bytes.len());
        } else {
            input.input = whole;
            *body = Opaque::parse(type_id, input)?.into();
        }
        Ok(())
    }
}
