//! The report as text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Formatter};

use super::groups::Group;
use super::{Check, Report, Score, Verdict};
use crate::oracle::text::{counted, excerpt, printable, without_numbers};
use crate::oracle::{Learnt, Op};

const MOST_FAILURES: usize = 25;
const MOST_LEFT_OUT: usize = 12;
/// A backtrace has its message at the top in some languages, and at the bottom in others.
const STDERR_LINES_AT_EACH_END: usize = 4;

/// A fault, in the manner of a compiler's error.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let label = match self.verdict {
            Verdict::Passed => "passed",
            Verdict::Failed => "error",
            Verdict::Known => "known",
            Verdict::Advice => "advice",
            Verdict::Unsupported => "unsupported",
        };
        let place = format!("{} {}", self.op, self.case);
        let Some(fault) = &self.fault else { return writeln!(f, "{label}: {}", printable(&place)) };
        let cause = fault.first();
        writeln!(f, "{label}[{}]: {}", cause.kind, printable(&cause.message))?;
        let mut row = |name: &str, text: Option<&str>| match text {
            Some(text) => writeln!(f, "{name:>10}  {}", printable(text)),
            None => Ok(()),
        };
        let size = counted(self.input_size, "byte");
        row("case", Some(&format!("{place} ({size}, evidence: {})", self.evidence)))?;
        row("purpose", self.purpose.as_deref())?;
        row("edits", self.edits.as_deref())?;
        let offset = cause.offset.map(|offset| format!("offset {offset} ({offset:#x})"));
        let at: Vec<_> = offset.iter().chain(&cause.field).map(String::as_str).collect();
        row("at", Some(at.join(", ").as_str()).filter(|at| !at.is_empty()))?;
        row("expected", cause.expected.as_deref())?;
        row("got", cause.got.as_deref())?;
        row("note", cause.note.as_deref())?;
        let others = Vec::from_iter(fault.causes[1..].iter().map(|other| other.topic.to_string()));
        row("beside", (!others.is_empty()).then(|| excerpt(&others.join("; "), 200)).as_deref())?;
        let mut stderr: Vec<_> = fault.stderr.iter().flat_map(|text| text.lines()).collect();
        let middle =
            STDERR_LINES_AT_EACH_END..stderr.len().saturating_sub(STDERR_LINES_AT_EACH_END);
        if middle.len() > 1 {
            stderr.splice(middle, ["..."]);
        }
        stderr.iter().try_for_each(|line| row("stderr", Some(&excerpt(line, 300))))?;
        // These are the user's own words, and the shell needs them as they are.
        self.rerun.iter().try_for_each(|command| writeln!(f, "{:>10}  {command}", "rerun"))
    }
}

impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{:>10}  {}", self.example(), "cause", self.title())?;
        let covered = Vec::from_iter(self.covered().iter().map(ToString::to_string));
        if !covered.is_empty() {
            writeln!(f, "{:>10}  {}", "covers", printable(&covered.join("; ")))?;
        }
        if let Some((next, _)) = self.members.get(1) {
            writeln!(f, "{:>10}  {} {}", "also", next.op, printable(&next.case))?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (failures, advice) = (self.groups(Verdict::Failed), self.groups(Verdict::Advice));
        self.mapping().iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        if f.alternate() {
            failures.iter().chain(&advice).try_for_each(|group| write!(f, "{group}"))?;
        } else {
            let (shown, rest) = failures.split_at(failures.len().min(MOST_FAILURES));
            shown.iter().try_for_each(|group| write!(f, "{group}"))?;
            list(f, "More failures (--verbose shows them):", rest)?;
            // Someone who reruns one check wants to see it.
            match advice.as_slice() {
                [only] if failures.is_empty() => write!(f, "{only}")?,
                _ => list(f, "Advice (--verbose shows it, --strict counts it):", &advice)?,
            }
        }
        for entry in &self.stale {
            writeln!(f, "error[stale]: the known failure {}", printable(entry))?;
        }

        writeln!(f, "{}, suite {}", printable(&self.implementation), self.suite)?;
        writeln!(f, "format  op         passed  failed   known  advice  unsupported")?;
        for Score { format, op, passed, failed, known, advice, unsupported } in self.scores() {
            let format = printable(format);
            writeln!(f, "{format:8}{op:9}{passed:8}{failed:8}{known:8}{advice:8}{unsupported:13}")?;
        }
        let most = if f.alternate() { usize::MAX } else { MOST_LEFT_OUT };
        self.remarks(most).iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        writeln!(f, "{}", self.conclusion())
    }
}

fn list(f: &mut Formatter<'_>, heading: &str, groups: &[Group<'_>]) -> fmt::Result {
    if groups.is_empty() {
        return Ok(());
    }
    writeln!(f, "{heading}")?;
    groups.iter().try_for_each(|group| writeln!(f, "  {}", group.title()))?;
    writeln!(f)
}

impl Report {
    fn has_dumps(&self) -> bool {
        self.checks.iter().any(|it| it.op == Op::Dump && it.verdict != Verdict::Unsupported)
    }

    /// What was learnt of the dumps and what was not, if there were any.
    pub(super) fn mapping(&self) -> Vec<String> {
        if !self.has_dumps() {
            return Vec::new();
        }
        let mut views = BTreeMap::<_, Vec<_>>::new();
        for Learnt { field, view, path, scale } in &self.learnt {
            views.entry((field, path, scale)).or_default().push(view.as_str());
        }
        let learnt = views.into_iter().map(|((field, path, scale), views)| {
            let scale = if scale == "1" { String::new() } else { format!(", times {scale}") };
            format!("  {:58}  {path}{scale}", format!("{field} {}", views.join(", ")))
        });
        let mut missing = Vec::from_iter(&self.left_out);
        missing.sort_by_key(|field| !self.near.contains_key(*field));
        let missing = missing.into_iter().map(|field| match self.near.get(field) {
            Some(path) => format!("  {field:58}  but see {path}"),
            None => format!("  {field}"),
        });
        let heading =
            "Not found, and so not compared. A field that is always misread shows only here:";
        let missing =
            (!self.left_out.is_empty()).then(|| [heading.into()].into_iter().chain(missing));
        let lines =
            ["Learnt from the dump: our field, and your path.".into()].into_iter().chain(learnt);
        lines.chain(missing.into_iter().flatten()).chain([String::new()]).collect()
    }

    /// What was not judged: the fields left out, and the questions not taken. `most` of each are named.
    pub(super) fn remarks(&self, most: usize) -> Vec<String> {
        let (compared, total, mut lines) = (self.fields_compared, self.fields_total, Vec::new());
        let more = |count: usize| {
            count.checked_sub(most).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more"))
        };
        if self.has_dumps() {
            let learnt = BTreeSet::from_iter(self.learnt.iter().map(|it| &it.field)).len();
            lines.push(format!(
                "{} learnt from the dump, and {} not found, of which {} may be misread",
                counted(learnt, "field"),
                self.left_out.len(),
                self.near.len()
            ));
        } else if total > 0 {
            lines.push(format!(
                "decode gave {compared} of the {total} fields in the files that it read rightly"
            ));
        }
        if !self.left_out.is_empty() && !self.has_dumps() {
            let names = self.left_out.iter().take(most).cloned().chain(more(self.left_out.len()));
            lines.push(format!("left out: {}", names.collect::<Vec<_>>().join(", ")));
        }
        let mut reasons = BTreeMap::<_, (usize, &str)>::new();
        for (check, reason) in
            self.checks.iter().filter_map(|check| Some((check, check.reason.as_deref()?)))
        {
            reasons.entry((check.op, without_numbers(reason))).or_insert((0, reason)).0 += 1;
        }
        let mut reasons: Vec<_> = reasons.into_iter().collect();
        reasons.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        let each = reasons.iter().take(most).map(|((op, _), (count, reason))| {
            format!("{op}, {}: {reason}", counted(*count, "check"))
        });
        lines.extend(each.chain(more(reasons.len())).map(|line| format!("unsupported: {line}")));
        let not_run = self
            .not_run
            .iter()
            .take(most)
            .map(|(family, count)| format!("{}, {family}", counted(*count, "check")));
        lines.extend(
            not_run
                .chain(more(self.not_run.len()))
                .map(|line| format!("not run after hangs: {line}")),
        );
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines
    }

    pub(super) fn conclusion(&self) -> String {
        let (failed, passed) = (self.count(Verdict::Failed), self.count(Verdict::Passed));
        let answered = self.checks.len() - self.count(Verdict::Unsupported);
        let conclusion = if failed > 0 {
            let causes = counted(self.groups(Verdict::Failed).len(), "cause");
            format!("FAILED: {failed} of {}, from {causes}", counted(answered, "check"))
        } else if answered == 0 {
            "FAILED: no check was answered".into()
        } else if self.only_refuses() {
            "FAILED: no check of a good file was answered".into()
        } else if !self.stale.is_empty() {
            format!("FAILED: {} out of date", counted(self.stale.len(), "known failure"))
        } else {
            let word = if self.passed() { "PASSED" } else { "FAILED" };
            format!("{word}: {passed} of {} right", counted(answered, "check"))
        };
        let not_run = Some(self.not_run.values().sum::<usize>()).filter(|&it| it > 0);
        let not_run =
            not_run.map(|count| format!("; {count} more not run, since others like them hung"));
        let stopped = self.stopped.as_ref().map(|why| format!("; stopped {}", printable(why)));
        [conclusion].into_iter().chain(not_run).chain(stopped).collect()
    }
}
