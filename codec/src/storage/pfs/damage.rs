//! Recognises an archive whose line endings were converted, as git and FTP do to text.

use super::{ENTRY_LEN, FOOTER_LEN, FOOTER_MAGIC, decode};
use crate::core::error::{Error, error};
use crate::core::plural::counted;

/// Explains a failed decode, if the index is whole but not where the header says.
pub(super) fn diagnose(bytes: &[u8]) -> Option<Error> {
    let (stated, _) = decode::header(&mut &*bytes).ok()?;
    let found = index_candidates(bytes).min_by_key(|offset| offset.abs_diff(stated))?;
    let shift = found.abs_diff(stated);
    // Each converted line ending moves the index by one byte, and leaves an LF behind.
    let line_feeds = bytes.iter().filter(|&&byte| byte == b'\n').count();
    if !(1..=line_feeds).contains(&shift) {
        return None;
    }
    let (way, change) =
        if stated > found { ("early", "CR LF into LF") } else { ("late", "LF into CR LF") };
    let error = error!(
        Malformed,
        "the index comes {} {way}: the archive was probably copied as text, which \
         turns {change}; fetch it again as binary (in git, mark it `binary` in .gitattributes)",
        counted(shift, "byte")
    );
    Some(error.at(found))
}

/// The offsets that hold the right count for an index that reaches to the footer or the end.
fn index_candidates(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let body = match bytes.split_last_chunk::<FOOTER_LEN>() {
        Some((body, footer)) if footer.starts_with(FOOTER_MAGIC) => body,
        _ => bytes,
    };
    let offsets = (0..=body.len()).rev().skip(size_of::<u32>()).step_by(ENTRY_LEN);
    let counted = offsets.zip(0..=u32::MAX).skip(1);
    counted.filter(|(at, count)| body[*at..].starts_with(&count.to_le_bytes())).map(|(at, _)| at)
}
