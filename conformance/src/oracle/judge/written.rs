//! Explains how a file that was written differs from the one that was expected.

use worldcodec::{Detail, Document, Evidence, Finding, Severity, Span, explain};

use super::{Fault, FaultKind, evidence_of, values};
use crate::oracle::Input;
use crate::oracle::text::{counted, excerpt, without_indices};
use crate::tree;

/// The fault of writing `output` in the place of `expected`, from which it differs.
pub(super) fn difference(expected: Input<'_>, output: &[u8]) -> Fault {
    let offset =
        expected.data.iter().zip(output).take_while(|(ours, theirs)| ours == theirs).count();
    let got = Input { data: output, ..expected };
    let (our_span, their_span) = (span_at(expected, offset), span_at(got, offset));
    let field = our_span.as_ref().or(their_span.as_ref()).map(|span| span.path.clone());
    let fault = damage(expected, got).unwrap_or_else(|| {
        let cause = field.as_deref().map_or("the end of the file".into(), without_indices);
        Fault::new(FaultKind::Respelt, cause, "the output means the same, in other bytes")
    });
    let (before, after) = (expected.data.len(), output.len());
    Fault {
        offset: Some(offset as u64),
        expected: Some(show(expected.data, offset, our_span, field.as_deref())),
        got: Some(show(output, offset, their_span, field.as_deref())),
        note: (before != after)
            .then(|| format!("expected {}, got {after}", counted(before, "byte"))),
        field,
        ..fault
    }
}

/// What keeps `got` from being another spelling of `expected`.
fn damage(expected: Input<'_>, got: Input<'_>) -> Option<Fault> {
    let damaged =
        |cause: String, message: String| Some(Fault::new(FaultKind::Damaged, cause, message));
    let options = expected.read_options();
    let theirs = match Document::decode_with(got.data, &options) {
        Ok(document) => document,
        Err(error) => {
            let cause = format!("unreadable output at {}", without_indices(error.path()));
            let cause = cause.trim_end_matches(" at ").into();
            return damaged(cause, format!("the output cannot be read: {error}"));
        }
    };
    let Ok(ours) = Document::decode_with(expected.data, &options) else {
        return damaged("a bad file".into(), "a file that cannot be read was changed".into());
    };
    if let Err(values::Difference { path, expected, got }) =
        values::compare_whole(&tree::of(&ours), &tree::of(&theirs))
    {
        return damaged(
            without_indices(&path),
            format!("{path} should be {expected}, and is {got}"),
        );
    }
    // Spelling can be wrong too, as a stale count in a header is.
    let old = ours.validate();
    let is_new_error = |finding: &Finding| {
        finding.severity == Severity::Error
            && evidence_of(finding.rule) != Some(Evidence::Inference)
            && old.iter().all(|known| known.rule != finding.rule)
    };
    let error = theirs.validate().into_iter().find(is_new_error)?;
    damaged(error.rule.into(), format!("the output is invalid: {error}"))
}

fn span_at(file: Input<'_>, offset: usize) -> Option<Span> {
    let mut found = None;
    // A file that fails further on still has a map up to there.
    let _ = explain(file.data, &file.read_options(), Detail::At(offset), |span| found = Some(span));
    found
}

/// Where the field at `path` starts, if it has bytes of its own.
pub(super) fn offset_of(file: Input<'_>, path: &str) -> Option<u64> {
    let is_within = |inner: &str, outer: &str| {
        inner
            .strip_prefix(outer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let mut found = None;
    let _ = explain(file.data, &file.read_options(), Detail::Full, |span| {
        if found.is_none() && (is_within(&span.path, path) || is_within(path, &span.path)) {
            found = Some(span.offset as u64);
        }
    });
    found
}

/// A few bytes from `offset` on, and what they say.
fn show(bytes: &[u8], offset: usize, span: Option<Span>, field: Option<&str>) -> String {
    let hex: Vec<_> = bytes[offset..].iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    let hex = hex.join(" ");
    match span {
        _ if hex.is_empty() => "the end of the file".into(),
        Some(span) if Some(span.path.as_str()) == field => {
            format!("{hex:23}  {}", excerpt(&span.value, 60))
        }
        Some(span) => format!("{hex:23}  {} = {}", span.path, excerpt(&span.value, 60)),
        None => hex,
    }
}
