//! Where another implementation's tree departs from ours, beyond its [`leeway`].

use worldcodec::diff::{Change, Options, each_change};
use worldcodec::tree::{Path, Step, Value};
use worldcodec::{Document, Finding, Severity};

use super::leeway;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Their tree is an account of the input, and may leave things out.
    Reading,
    /// Their tree is that of a file which they wrote.
    Writing,
}

/// A change, with its path in our tree if it has one there, and its two values.
pub(super) struct Discrepancy<'a> {
    pub change: Change,
    pub path: Path,
    pub old: Value<'a>,
    pub new: Value<'a>,
}

impl Discrepancy<'_> {
    /// The record that it is in, and the field of that. A key of `layout` counts as a field.
    pub fn place(&self) -> (&[Step], &'static str) {
        let fields = self.path.iter().enumerate().filter_map(|(at, step)| match step {
            Step::Field(name) => Some((at, *name)),
            _ => None,
        });
        let mut fields = fields.peekable();
        let mut place = (0, "");
        while let Some((at, name)) = fields.next() {
            place = (at, name);
            if name == "layout" {
                place.1 = fields.peek().map_or(name, |(_, key)| key);
                break;
            }
        }
        (&self.path[..place.0], place.1)
    }
}

pub(super) fn discrepancies<'a>(
    ours: &Value<'a>,
    theirs: &Value<'a>,
    purpose: Purpose,
) -> Vec<Discrepancy<'a>> {
    let (mut all, options) = (Vec::new(), Options::new().partial(purpose == Purpose::Reading));
    let _ = each_change(ours, theirs, &options, |change| {
        let at = |root: &Value<'a>, path: &Option<Path>| {
            path.as_ref().and_then(|it| root.get(it).ok()).unwrap_or_default()
        };
        let (old, new) = (at(ours, &change.old_path), at(theirs, &change.new_path));
        let path = change.old_path.clone().or(change.new_path.clone()).unwrap_or_default();
        all.extend(leeway::apply(Discrepancy { change, path, old, new }, [ours, theirs], purpose));
    });
    all
}

/// The findings of `theirs` under rules that `ours` does not break. A warning in the place of
/// one that `ours` has is no worse, and an earlier export may expect a file with one.
pub(super) fn new_findings(ours: &Document, theirs: &Document) -> Vec<Finding> {
    let (old, mut new) = (ours.validate(), theirs.validate());
    let mut flaws = old.iter().filter(|known| known.severity > Severity::Note);
    let is_a_trade = flaws.any(|known| new.iter().all(|it| it.rule != known.rule));
    new.retain(|finding| !is_a_trade || finding.severity == Severity::Error);
    new.retain(|finding| {
        old.iter().all(|known| known.rule != finding.rule || known.severity < finding.severity)
    });
    new
}
