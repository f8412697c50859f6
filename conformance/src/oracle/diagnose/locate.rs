//! Says where a cause is: at which byte, and in which field.

use worldcodec::tree::Path;
use worldcodec::{Detail, Span, explain};

use crate::oracle::text::excerpt;
use crate::oracle::{Cause, Input};

/// In a larger file, an offset is that of the array and not of the number in it.
const MOST_BYTES_IN_FULL: usize = 256 << 10;
/// In a file that is larger than any real one, it would take too long to find at all.
const MOST_BYTES: usize = 7 << 20;

pub(super) fn locate(causes: &mut [Cause], file: Input<'_>) {
    for cause in causes.iter_mut() {
        cause.field = cause.field.take().or(cause.trace.path.as_ref().map(Path::to_string));
    }
    if file.data.len() > MOST_BYTES {
        return;
    }
    let detail = if file.data.len() > MOST_BYTES_IN_FULL { Detail::Folded } else { Detail::Full };
    let _ = explain(file.data, &file.read_options(), detail, |span| {
        let is_there =
            |field: &String| is_within(&span.path, field) || is_within(field, &span.path);
        for cause in causes.iter_mut().filter(|it| it.offset.is_none()) {
            cause.offset = cause.field.as_ref().is_some_and(is_there).then_some(span.offset as u64);
        }
    });
}

fn is_within(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The first byte from `start` on at which two files differ.
pub(super) fn parting(ours: &[u8], theirs: &[u8], start: usize) -> usize {
    let pairs = ours.iter().zip(theirs).skip(start);
    start.min(ours.len()).min(theirs.len())
        + pairs.take_while(|(ours, theirs)| ours == theirs).count()
}

/// Adds the byte at which `output` parts from `expected`, and the field that lives there.
pub(super) fn at_byte(cause: Cause, expected: Input<'_>, output: &[u8], offset: usize) -> Cause {
    let (ours, theirs) =
        (span_at(expected, offset), span_at(Input { data: output, ..expected }, offset));
    let field = ours.as_ref().or(theirs.as_ref()).map(|span| span.path.clone());
    let shown = |bytes, span| show(bytes, offset, span, field.as_deref());
    let mut cause = cause.showing(shown(expected.data, ours), shown(output, theirs));
    (cause.offset, cause.field) = (Some(offset as u64), field);
    cause
}

pub(super) fn span_at(file: Input<'_>, offset: usize) -> Option<Span> {
    let mut found = None;
    // A file that fails further on still has a map up to there.
    let _ = explain(file.data, &file.read_options(), Detail::At(offset), |span| found = Some(span));
    found
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// A few bytes from `offset` on, and what they say.
fn show(bytes: &[u8], offset: usize, span: Option<Span>, field: Option<&str>) -> String {
    let hex = hex(&bytes[offset..bytes.len().min(offset + 8)]);
    match span {
        _ if hex.is_empty() => "the end of the file".into(),
        Some(span) if Some(span.path.as_str()) == field => {
            format!("{hex:23}  {}", excerpt(&span.value, 60))
        }
        Some(span) => format!("{hex:23}  {} = {}", span.path, excerpt(&span.value, 60)),
        None => hex,
    }
}
