//! Fragments to bytes. The header and the pool depend on the fragments, so they are finished last.

use super::coded::toggle;
use super::numbering::Numbering;
use super::spelling::{FRAME_LEN, HEADER_LEN, Miscount, aligning_zeros, count_strings};
use super::{Body, Fragment, Links, MAGIC, TRAILER, Wld};
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::path::path;
use crate::core::pool::PoolWriter;

pub(super) fn file(wld: &Wld) -> Result<Vec<u8>> {
    file_with(wld, |_, body, output| body.write(output, wld.version))
}

/// `write_body` is also given the index of the fragment.
#[inline]
pub(super) fn file_with(
    wld: &Wld,
    write_body: impl Fn(usize, &Body, &mut Output<Links>) -> Result<()>,
) -> Result<Vec<u8>> {
    let spelling = &wld.spelling;
    let mut output = Output::<Links>::with_capacity(spelling.size_hint);
    output.scope.pool = PoolWriter::extending(&spelling.strings);
    output.scope.numbering = wld.numbering()?;
    wld.check_numbers_are_kept()?;
    wld.check_pool_is_kept()?;

    // Most writes add no name, so the recorded pool's room is left ahead of the fragments.
    let recorded = spelling.strings.bytes();
    let recorded_padding =
        spelling.string_padding.as_deref().unwrap_or(aligning_zeros(recorded.len()));
    let room = recorded.len() + recorded_padding.len();
    output.grow(HEADER_LEN + room);

    let mut largest = 0;
    for (index, fragment) in wld.fragments.iter().enumerate() {
        output.scope.pool.record = index;
        let size = write_fragment(fragment, &mut output, |output| {
            write_body(index, &fragment.body, output)
        });
        largest = largest.max(size.map_err(|error| error.under(&path!["fragments", index]))?);
    }
    if spelling.has_trailer {
        output.put(&TRAILER);
    }
    output.bytes.extend_from_slice(&spelling.trailing);

    let (mut bytes, pool) = (output.bytes, output.scope.pool);
    if let Some((offset, holder)) = pool.captured() {
        let error = error!(
            Unencodable,
            "the unresolved name -{offset} would now name a string; \
             give it a text or none, or reset the layout to rebuild the pool"
        );
        return Err(error.under(&path!["fragments", holder]));
    }
    let strings_len = recorded.len() + pool.added().len();
    let padding =
        if pool.added().is_empty() { recorded_padding } else { aligning_zeros(strings_len) };
    let pool_len = strings_len + padding.len();
    if pool_len != room {
        bytes.splice(HEADER_LEN..HEADER_LEN + room, std::iter::repeat_n(0, pool_len));
    }
    let (strings, after) = bytes[HEADER_LEN..].split_at_mut(strings_len);
    strings[..recorded.len()].copy_from_slice(recorded);
    strings[recorded.len()..].copy_from_slice(pool.added());
    toggle(strings);
    after[..padding.len()].copy_from_slice(padding);

    let header = [
        MAGIC,
        wld.version,
        narrow_count(wld.fragments.len())?,
        Miscount::apply(spelling.region_count, wld.region_count()),
        Miscount::apply(spelling.max_fragment_size, largest),
        narrow_count(pool_len)?,
        Miscount::apply(spelling.string_count, count_strings([recorded, pool.added()])),
    ];
    header.put(&mut bytes);
    Ok(bytes)
}

/// Gives the fragment's size.
#[inline]
fn write_fragment(
    fragment: &Fragment,
    output: &mut Output<Links>,
    write_body: impl FnOnce(&mut Output<Links>) -> Result<()>,
) -> Result<u32> {
    let start = output.bytes.len();
    output.put(&[0, fragment.body.tag()]);
    write_body(output)?;
    if !matches!(fragment.body, Body::Opaque(_)) {
        let padding = fragment.padding.after(output.bytes.len() - start - FRAME_LEN);
        output.bytes.extend_from_slice(padding);
    }
    let size = narrow_count(output.bytes.len() - start - FRAME_LEN)?;
    output.patch(start, size);
    Ok(size)
}

impl Wld {
    pub(super) fn numbering(&self) -> Result<Numbering> {
        Numbering::of(self.fragments.iter().map(|fragment| fragment.id.0)).map_err(|index| {
            let id = self.fragments[index].id;
            error!(Unencodable, "an earlier fragment also has id {id}").under(&path![
                "fragments",
                index,
                "id"
            ])
        })
    }

    fn check_numbers_are_kept(&self) -> Result<()> {
        let was_read =
            |fragment: &Fragment| self.read_count.is_none_or(|count| fragment.id.0 <= count);
        let mut numbered = self.fragments.iter().zip(1..);
        match numbered.find(|&(fragment, number)| fragment.id.0 != number && was_read(fragment)) {
            Some((fragment, _)) => self.check_may_renumber(fragment),
            None => Ok(()),
        }
    }
}
