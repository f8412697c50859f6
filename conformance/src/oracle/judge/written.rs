//! Explains how a file that was written differs from the one that was expected.

use worldcodec::{Detail, Document, Evidence, Finding, Severity, Span, explain};

use super::values::{Mode, compare};
use super::{Fault, FaultKind, Outcome, evidence_of};
use crate::oracle::Input;
use crate::oracle::text::{counted, excerpt, without_indices};
use crate::tree;

/// Judges `output`, which differs from `expected`. That it should not differ rests on `evidence`.
pub(super) fn judge(expected: Input<'_>, output: &[u8], evidence: Evidence) -> Outcome {
    let options = expected.read_options();
    let (fault, is_invalid) =
        match [expected.data, output].map(|data| Document::decode_with(data, &options)) {
            [_, Err(error)] => {
                let cause = format!("unreadable output at {}", without_indices(error.path()));
                let message = format!("the output cannot be read: {error}");
                (Fault::new(FaultKind::Damaged, cause.trim_end_matches(" at "), message), true)
            }
            [Err(_), _] => {
                (Fault::new(FaultKind::Damaged, "a bad file", "a bad file was changed"), false)
            }
            [Ok(ours), Ok(theirs)] => {
                let error = new_error(&ours, &theirs);
                (difference(&ours, &theirs, error.as_ref()), error.is_some())
            }
        };
    let fault = locate(fault, expected, output);
    // Whatever the right output is, an invalid file is not it.
    if is_invalid { Outcome::Wrong(fault) } else { Outcome::resting_on(evidence, fault) }
}

fn new_error(ours: &Document, theirs: &Document) -> Option<Finding> {
    let old = ours.validate();
    theirs.validate().into_iter().find(|finding| {
        finding.severity == Severity::Error
            && evidence_of(finding.rule) != Some(Evidence::Inference)
            && old.iter().all(|known| known.rule != finding.rule)
    })
}

fn difference(ours: &Document, theirs: &Document, new_error: Option<&Finding>) -> Fault {
    const SAME: &str = "the output means the same, in other bytes";
    let (ours, theirs) = (tree::of(ours), tree::of(theirs));
    if let Err(differences) = compare(Mode::Meaning, &ours, &theirs) {
        let each =
            differences.iter().map(|at| format!("{} is {}, not {}", at.place, at.got, at.expected));
        let message = format!("in the output, {}", each.collect::<Vec<_>>().join("; "));
        Fault::of_fields(FaultKind::Damaged, &differences, message)
    } else if let Some(error) = new_error {
        // Spelling can be wrong too, as a stale count in a header is.
        Fault::new(FaultKind::Damaged, error.rule, format!("the output is invalid: {error}"))
    } else if let Err(differences) = compare(Mode::Spelling, &ours, &theirs) {
        let paths: Vec<_> = differences.iter().map(|at| at.path.as_str()).collect();
        Fault::of_fields(FaultKind::Respelt, &differences, format!("{SAME}: {}", paths.join(", ")))
    } else {
        Fault::new(FaultKind::Respelt, "spelling", SAME)
    }
}

/// Adds the first byte that differs, and the field that lives there.
fn locate(fault: Fault, expected: Input<'_>, output: &[u8]) -> Fault {
    let offset =
        expected.data.iter().zip(output).take_while(|(ours, theirs)| ours == theirs).count();
    let ours = span_at(expected, offset);
    let theirs = span_at(Input { data: output, ..expected }, offset);
    let field = ours.as_ref().or(theirs.as_ref()).map(|span| span.path.clone());
    let (before, after) = (expected.data.len(), output.len());
    Fault {
        offset: Some(offset as u64),
        expected: Some(show(expected.data, offset, ours, field.as_deref())),
        got: Some(show(output, offset, theirs, field.as_deref())),
        note: (before != after)
            .then(|| format!("expected {}, got {after}", counted(before, "byte"))),
        field,
        ..fault
    }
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
