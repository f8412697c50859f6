//! Recognises an archive whose line endings were converted, as git and FTP do to text.

use super::{ENTRY_LEN, FOOTER_LEN, FOOTER_MAGIC, MAGIC, Pfs, decode};
use crate::core::error::{Error, error};
use crate::core::plural::counted;

const REMEDY: &str = "fetch it again as binary (in git, mark it `binary` in .gitattributes)";

/// The directory's CRC, 0x61580AC9, with a CR in front of the LF that it holds.
const WIDENED_DIRECTORY_CRC: &[u8] = b"\xC9\r\nXa";

/// Explains a failed decode, if converted line endings do.
pub(super) fn diagnose(bytes: &[u8]) -> Option<Error> {
    // Each LF in the index's offset pushes the magic on by a byte.
    let has_magic = bytes.get(4..)?.windows(MAGIC.len()).take(5).any(|word| word == MAGIC);
    has_magic.then(|| widened(bytes).or_else(|| moved_index(bytes)))?
}

/// Every LF has become CR LF, which breaks the index too.
fn widened(bytes: &[u8]) -> Option<Error> {
    if bytes.array_windows().any(|&[before, byte]| byte == b'\n' && before != b'\r') {
        return None;
    }
    let first = bytes.array_windows().position(|pair| pair == b"\r\n")?;
    let is_mended_by_undoing = || {
        let lines = bytes.split(|&byte| byte == b'\n');
        let lines: Vec<_> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        let undone = lines.join(&b'\n');
        Pfs::is_pfs(&undone) && decode::archive(&undone).is_ok()
    };
    let has_widened_crc = bytes.windows(5).any(|window| window == WIDENED_DIRECTORY_CRC);
    (has_widened_crc || is_mended_by_undoing()).then(|| {
        let cause = "the archive was copied as text, which turns LF into CR LF";
        error!(Malformed, "every LF became CR LF: {cause}; {REMEDY}").at(first)
    })
}

/// The index is whole, but not where the header says.
fn moved_index(bytes: &[u8]) -> Option<Error> {
    let (stated, _) = decode::header(&mut crate::core::input::open(bytes)).ok()?;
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
         turns {change}; {REMEDY}",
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
