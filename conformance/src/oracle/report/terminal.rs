//! The report as text.

use std::fmt::{self, Formatter};

use super::{Check, Group, Report, Score, Verdict};
use crate::oracle::text::{counted, excerpt, printable};

const MOST_FAILURES: usize = 25;
const MOST_ADVICE: usize = 10;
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
        writeln!(f, "{label}[{}]: {}", fault.kind, printable(&fault.message))?;
        let mut row = |name: &str, text: Option<&str>| match text {
            Some(text) => writeln!(f, "{name:>10}  {}", printable(text)),
            None => Ok(()),
        };
        let size = counted(self.input_size, "byte");
        row("case", Some(&format!("{place} ({size}, evidence: {})", self.evidence)))?;
        row("purpose", self.purpose.as_deref())?;
        let offset = fault.offset.map(|offset| format!("offset {offset} ({offset:#x})"));
        let at: Vec<_> = offset.iter().chain(&fault.field).map(String::as_str).collect();
        row("at", Some(at.join(", ").as_str()).filter(|at| !at.is_empty()))?;
        row("expected", fault.expected.as_deref())?;
        row("got", fault.got.as_deref())?;
        row("note", fault.note.as_deref())?;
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

impl Group<'_> {
    /// `wdl, respelt: layout.tail (12 checks)`.
    pub(super) fn title(&self) -> String {
        let (format, size) = (&self.checks[0].format, counted(self.checks.len(), "check"));
        printable(&format!("{format}, {}: {} ({size})", self.kind, self.cause)).into()
    }
}

impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.checks[0])?;
        let others = &self.checks[1..];
        if let Some(next) = others.first() {
            let (count, cause) = (counted(others.len(), "more check"), self.cause);
            let text =
                format!("{count} with the cause {cause:?}, such as {} {}", next.op, next.case);
            writeln!(f, "{:>10}  {}", "also", printable(&text))?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (failures, advice) = (self.groups(Verdict::Failed), self.groups(Verdict::Advice));
        if f.alternate() {
            failures.iter().chain(&advice).try_for_each(|group| write!(f, "{group}"))?;
        } else {
            let (shown, rest) = failures.split_at(failures.len().min(MOST_FAILURES));
            shown.iter().try_for_each(|group| write!(f, "{group}"))?;
            list(f, "More failures (--verbose shows them):", rest, usize::MAX)?;
            // Someone who reruns one check wants to see it.
            match advice.as_slice() {
                [only] if failures.is_empty() => write!(f, "{only}")?,
                _ => list(
                    f,
                    "Advice (--verbose shows it, --strict counts it):",
                    &advice,
                    MOST_ADVICE,
                )?,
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
        if let Some(fields) = self.fields_line() {
            writeln!(f, "{fields}")?;
        }
        writeln!(f, "{}", self.conclusion())
    }
}

fn list(f: &mut Formatter<'_>, heading: &str, groups: &[Group<'_>], most: usize) -> fmt::Result {
    if groups.is_empty() {
        return Ok(());
    }
    writeln!(f, "{heading}")?;
    groups.iter().take(most).try_for_each(|group| writeln!(f, "  {}", group.title()))?;
    if groups.len() > most {
        writeln!(f, "  and {}", counted(groups.len() - most, "more cause"))?;
    }
    writeln!(f)
}

impl Report {
    pub(super) fn fields_line(&self) -> Option<String> {
        let (compared, total) = (self.fields_compared, self.fields_total);
        (total > 0).then(|| {
            format!(
                "decode gave {compared} of the {total} fields in the files that it read rightly"
            )
        })
    }

    pub(super) fn conclusion(&self) -> String {
        let (failed, passed) = (self.count(Verdict::Failed), self.count(Verdict::Passed));
        let answered = self.checks.len() - self.count(Verdict::Unsupported);
        let conclusion = if failed > 0 {
            let causes = counted(self.groups(Verdict::Failed).len(), "cause");
            format!("FAILED: {failed} of {}, from {causes}", counted(answered, "check"))
        } else if answered == 0 {
            "FAILED: no check was answered".into()
        } else if !self.stale.is_empty() {
            format!("FAILED: {} out of date", counted(self.stale.len(), "known failure"))
        } else {
            let word = if self.passed() { "PASSED" } else { "FAILED" };
            format!("{word}: {passed} of {} right", counted(answered, "check"))
        };
        self.stopped
            .iter()
            .fold(conclusion, |text, why| format!("{text}; stopped {}", printable(why)))
    }
}
