//! Bytes to fragments.

use super::coded::toggled;
use super::opaque::is_tanarus_vertices;
use super::spelling::{FRAME_LEN, Miscount, Padding, Spelling, aligning_zeros, count_strings};
use super::{Body, Fragment, FragmentId, GlobalAmbient, Opaque, Region, TRAILER, Target, Wld};
use crate::core::byte_map::Silent;
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::input::{self, bytes, confined, nested, number, rest};
use crate::core::path::path;
use crate::core::plural::{counted, counted_as};
use crate::core::pool::Pool;
use crate::core::text::quoted;

pub(super) fn file<O: Observer>(file: &[u8], observer: O) -> Result<Wld> {
    let input = &mut input::open(file, 0, observer);
    number::<u32, O>(input, "magic", Role::Selector)?;
    let version = number(input, "version", Role::Selector)?;
    let fragment_count: u32 = number(input, "fragment_count", Role::Count)?;
    let region_count = loose_count(input, "region_count")?;
    let max_fragment_size = loose_count(input, "max_fragment_size")?;
    let pool_size = number(input, "string_pool_size", Role::Count)?;
    let string_count = loose_count(input, "string_count")?;

    let mut spelling = Spelling { size_hint: file.len(), ..Spelling::default() };
    string_pool(input, pool_size, &mut spelling)?;
    input.state.pool = Some(spelling.strings.clone());
    input.state.numbered_records = fragment_count;

    let (mut largest, mut regions) = (0, 0);
    let fragments = field(input, "fragments", Role::Data, |input| {
        // The count is only held against the input as it is used up, so that the error for a
        // file that is cut short names the fragment where it ends.
        let mut fragments =
            Vec::with_capacity((fragment_count as usize).min(input.len() / FRAME_LEN));
        for index in 0..fragment_count {
            let id = FragmentId(index + 1);
            let (size, type_id) = field(input, index as usize, Role::Data, |input| {
                fragment(input, id, version, &mut fragments)
            })?;
            largest = largest.max(size);
            regions += u32::from(Region::TYPE_IDS.contains(&type_id));
        }
        Ok(fragments)
    })?;

    spelling.has_trailer = input.starts_with(&TRAILER.to_le_bytes());
    if spelling.has_trailer {
        nested(input, &path!["layout", "trailer"], Role::Layout, |input| u32::parse(input, 0))?;
    }
    spelling.trailing = nested(input, &path!["layout", "trailing"], Role::Layout, rest)?.to_vec();

    let mut wld = Wld {
        version,
        allow_renumbering: false,
        fragments: fragments.into(),
        last_id: fragment_count,
        read_count: Some(fragment_count),
        spelling,
    };
    wld.spelling.region_count = Miscount::of(region_count, regions);
    wld.spelling.max_fragment_size = Miscount::of(max_fragment_size, largest);
    wld.spelling.string_count =
        Miscount::of(string_count, count_strings([wld.spelling.strings.bytes(), &[]]));
    Ok(wld)
}

/// A header field that reading does not depend on, and that some writers get wrong.
fn loose_count<O: Observer>(input: &mut Input<'_, O>, name: &'static str) -> Result<u32> {
    nested(input, &path!["layout", name], Role::Count, |input| u32::parse(input, 0))
}

fn string_pool<O: Observer>(
    input: &mut Input<'_, O>,
    size: u32,
    spelling: &mut Spelling,
) -> Result<()> {
    let start = offset(input);
    let padding = nested(input, &path!["layout", "strings"], Role::Layout, |input| {
        let coded = bytes(input, size.into())?;
        spelling.strings = Pool::from_block(toggled(coded)).0;
        trace_strings(&spelling.strings, start, &mut input.state.observer);
        Ok(&coded[spelling.strings.bytes().len()..])
    })?;
    let (observer, end) = (&mut input.state.observer, start + spelling.strings.bytes().len());
    path!["layout", "string_padding"]
        .into_iter()
        .for_each(|step| observer.enter(step, Role::Layout, end));
    observer.leaf(end, padding.len(), || counted(padding.len(), "byte"));
    (0..2).for_each(|_| observer.leave());
    spelling.string_padding = (padding != aligning_zeros(end - start)).then(|| padding.to_vec());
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

/// Reads a fragment onto the end of `fragments`, and gives its size and type.
#[inline]
fn fragment<O: Observer>(
    input: &mut Input<'_, O>,
    id: FragmentId,
    version: u32,
    fragments: &mut Vec<Fragment>,
) -> Result<(u32, u32)> {
    let size: u32 = number(input, "size", Role::Count)?;
    let type_id = field(input, "type", Role::Selector, |input| {
        input::span(input, 4, |raw| describe_type(u32::get(raw))).map(u32::get)
    })?;
    if size as usize > input.len() {
        let error = error!(
            Truncated,
            "has a size of {size}, but only {}",
            counted_as(input.len(), "byte remains", "bytes remain")
        );
        return Err(error.at(offset(input)));
    }
    confined(input, size.into(), |input| {
        if O::NEEDS_VALUE || input.state.observer.wants(offset(input), input.len()) {
            // Reading a record straight into its place spares two copies of it. `push` would build
            // even the stand-in on the stack first.
            let index = fragments.len();
            fragments.resize_with(index + 1, || Fragment {
                id,
                body: GlobalAmbient::default().into(),
                padding: Padding::default(),
            });
            body(input, type_id, version, &mut fragments[index])?;
        }
        Ok((size, type_id))
    })
}

fn describe_type(type_id: u32) -> String {
    let known = Body::TYPES.iter().find(|(tag, _)| *tag == type_id);
    format!("{type_id:#04x} {}", known.map_or("(no known layout)", |(_, name)| name))
}

#[inline(always)]
fn body<O: Observer>(
    input: &mut Input<'_, O>,
    type_id: u32,
    version: u32,
    fragment: &mut Fragment,
) -> Result<()> {
    let whole = input.input;
    let mut dry_run =
        || Body::parse(type_id, &mut input::open(whole, 0, Silent), version, &mut fragment.body);
    // An observer must not hear of fields that turn out not to be there, so it gets a dry run.
    let may_fit = !is_tanarus_vertices(type_id, whole)
        && (O::NEEDS_VALUE || matches!(dry_run(), Some(Ok(()))));
    if may_fit && let Some(Ok(())) = Body::parse(type_id, input, version, &mut fragment.body) {
        let padding = nested(input, &path!["layout", "padding"], Role::Layout, rest)?;
        fragment.padding = Padding::of(padding, whole.len() - padding.len());
        return Ok(());
    }
    input.input = whole;
    fragment.body = Opaque::parse(type_id, input)?.into();
    Ok(())
}
