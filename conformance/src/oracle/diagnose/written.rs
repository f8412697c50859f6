//! Explains how a file that was written differs from the one that was expected.

use worldcodec::tree::{Path, Tree};
use worldcodec::{Document, Error, Evidence, Finding, Severity};

use super::fields::Comparison;
use super::locate::{at_byte, locate, parting, span_at};
use super::{Salvage, scn, wdl, wld};
use crate::oracle::compare::{Purpose, new_findings};
use crate::oracle::text::{counted, without_indices};
use crate::oracle::verdict::rests_on;
use crate::oracle::{Cause, Difference, FaultKind, Input, Topic, leeway};
use crate::root::Root;
use crate::{Case, Task};

/// Gives one at least. If the output `is_damaged`, so does one of them say.
pub(super) fn causes(
    case: &Case,
    expected: Input<'_>,
    output: &[u8],
    is_damaged: bool,
) -> Vec<Cause> {
    let Ok(ours) = expected.decode() else {
        return vec![Cause::new(
            FaultKind::Damaged,
            Topic::of("a bad file"),
            "a bad file was changed",
        )];
    };
    let theirs = Input { data: output, ..expected }.decode();
    let salvage = match (Root::of(&ours), &theirs) {
        (Root::Wld(_), _) => wld::salvage(expected.data, output, theirs.as_ref().err()),
        (Root::Scn(scene), Err(_)) => scn::salvage(scene, output),
        (Root::Scn(_), Ok(_)) => None,
        (Root::Wdl(_), _) => wdl::salvage(expected, output),
    };
    let right = Expected { case, file: expected, document: &ours };
    let mut causes = match (salvage.and_then(|it| right.beyond(it)), theirs) {
        (Some(causes), _) => causes,
        (None, Ok(theirs)) => right.readable(theirs, output),
        (None, Err(error)) => vec![unreadable(expected, output, &error)],
    };
    if causes.is_empty() {
        let message = "the output means the same, in other bytes";
        let cause = Cause::new(FaultKind::Respelt, Topic::of("spelling"), message);
        causes.push(at_byte(cause, expected, output, parting(expected.data, output, 0)));
    }
    if is_damaged && causes.iter().all(Cause::is_respelling) {
        for cause in &mut causes {
            cause.kind = FaultKind::Damaged;
            cause.note = Some(
                "our codec reads the same from it, but it is not a file that the game reads alike"
                    .into(),
            );
        }
    }
    locate(&mut causes, expected);
    if let ([only], true) = (&mut causes[..], output.len() != expected.data.len()) {
        let len = counted(expected.data.len(), "byte");
        only.note.get_or_insert_with(|| format!("expected {len}, got {}", output.len()));
    }
    causes
}

struct Expected<'a> {
    case: &'a Case,
    file: Input<'a>,
    document: &'a Document,
}

impl Expected<'_> {
    /// A fault in the framing spoils all that follows it. Once it is mended, the rest is compared
    /// too, so that it hides no other.
    fn beyond(&self, Salvage { mut causes, mended }: Salvage) -> Option<Vec<Cause>> {
        let theirs = Input { data: &mended, ..self.file }.decode().ok()?;
        let mut others = self.readable(theirs, &mended);
        let is_same = |a: &Cause, b: &Cause| {
            a.trace.path.is_some() && a.trace.path == b.trace.path || a.topic == b.topic
        };
        others.retain(|other| !causes.iter().any(|cause| is_same(cause, other)));
        causes.extend(others);
        Some(causes)
    }

    fn in_fields(&self, mut theirs: Document, output: &[u8]) -> Vec<Cause> {
        let mut causes = match (self.document, &mut theirs) {
            (Document::Wld(ours), Document::Wld(theirs)) => {
                wld::reconcile(ours, self.file.data, theirs, output)
            }
            _ => Vec::new(),
        };
        if let Some(difference) = leeway::level(self.document, &mut theirs) {
            let message = format!(
                "the output means the same, with {} hole masks of zeros",
                if difference == Difference::Added { "more" } else { "fewer" }
            );
            causes.push(
                Cause::new(
                    FaultKind::Respelt,
                    Topic::new("a hole mask of zeros", difference),
                    message,
                )
                .at(Path::default().join("tiles")),
            );
        }
        let (ours, theirs) = (&self.document.tree(), &theirs.tree());
        let sides = Comparison { ours, theirs, purpose: Purpose::Writing, case: self.case };
        causes.extend(sides.causes(!causes.is_empty()));
        causes
    }

    /// A rule that the output newly breaks is a cause only if no difference explains it.
    fn readable(&self, theirs: Document, output: &[u8]) -> Vec<Cause> {
        let gained = new_findings(self.document, &theirs);
        let is_founded = |finding: &Finding| rests_on(finding) != Evidence::Inference;
        let errors = || gained.iter().filter(|it| it.severity == Severity::Error && is_founded(it));
        let mut causes = self.in_fields(theirs, output);
        for cause in causes.iter_mut().filter(|it| it.is_respelling()) {
            let place = cause.trace.path.as_ref().map(|it| it.to_string().replace(".layout", ""));
            if let Some(error) = errors().find(|it| {
                place
                    .as_ref()
                    .is_some_and(|place| place.contains('.') && it.path.starts_with(place))
            }) {
                (cause.kind, cause.message) = (
                    FaultKind::Damaged,
                    format!("the output breaks a rule that it should not: {error}"),
                );
            }
        }
        let (error, is_damaged) =
            (errors().next(), causes.iter().any(|cause| !cause.is_respelling()));
        let of_rule = |kind, finding: &Finding| {
            let message = format!("the output breaks a rule that it should not: {finding}");
            Cause::new(kind, Topic::of(finding.rule), message).at_finding(finding)
        };
        match error {
            Some(error) if is_damaged => {
                for cause in causes.iter_mut().filter(|cause| !cause.is_respelling()) {
                    cause.note.get_or_insert_with(|| format!("check says of the output: {error}"));
                }
            }
            Some(error) => {
                let is_there = |path: &Path| path.to_string() == error.path;
                causes.retain(|it| {
                    it.field.is_some() || !it.trace.path.as_ref().is_some_and(is_there)
                });
                causes.push(of_rule(FaultKind::Damaged, error));
            }
            None if !is_damaged && !matches!(self.case.task, Task::Convert { .. }) => {
                let has_lost_a_chunk = matches!(self.case.task, Task::Edit { .. })
                    && causes.iter().any(wdl::is_a_lost_chunk);
                for warning in gained.iter().filter(|it| leeway::shows_harm(it)) {
                    if is_founded(warning) {
                        causes.push(of_rule(FaultKind::Damaged, warning));
                    } else if has_lost_a_chunk {
                        causes.push(of_rule(FaultKind::Respelt, warning).at(Path::default()));
                    }
                }
            }
            None => {}
        }
        causes
    }
}

/// Whatever the right output is, an unreadable file is not it. The place where reading fails is a
/// matter of chance, and a table of offsets a symptom, so the first other byte that differs is blamed.
fn unreadable(expected: Input<'_>, output: &[u8], error: &Error) -> Cause {
    let first = parting(expected.data, output, 0);
    let table = span_at(expected, first).filter(|span| span.path.starts_with("tile_offsets["));
    let later = table
        .map(|slot| parting(expected.data, output, slot.offset + wdl::rest_of_table(&slot.path)));
    let offset = later.filter(|&later| later < expected.data.len()).unwrap_or(first);
    let field =
        span_at(expected, offset).map_or("the end".into(), |span| without_indices(&span.path));
    let message = format!("the output cannot be read: {error}");
    let cause = Cause::new(FaultKind::Damaged, Topic::of("unreadable output"), message);
    at_byte(cause.narrowed_to(format!("unreadable output from {field}")), expected, output, offset)
        .fatal()
}
