//! `check`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, Args};
use indicatif::{ProgressBar, ProgressStyle};
use worldcodec::wdl::Expansion;
use worldcodec::{Finding, Policy, Report, SetStatus, Severity, Status, Verdict};
use worldcodec_conformance::text::counted;

use crate::audit;
use crate::failure::{BAD_CALL, BAD_FILE, Failure, Outcome};
use crate::input::{Reading, check_one_standard_input};
use crate::output::{Lines, say};
use crate::rules::parse_id;

/// Decode, re-encode, compare and validate files, folders and archives
///
/// A file that is named is always checked. In a folder or an archive, so is whatever has one of the
/// formats' extensions or starts as one of them does. What is skipped is named. Warnings alone
/// leave the exit status 0, unless they are denied.
#[derive(Args)]
#[command(
    visible_alias = "validate",
    after_help = "\
Examples:
  worldcodec check Azeroth.wdl --expansion wotlk
  worldcodec check everquest patch-2.mpq gfaydark.s3d/objects.wld
  worldcodec check my-mod --quiet --deny warnings
  worldcodec check --client wow --overlay my-mod
  worldcodec check maps --json | jq -r 'select(.status != \"valid\") | .path'"
)]
pub struct Check {
    /// Files, folders, archives, members of archives, or - for standard input. With --client, paths
    /// and patterns in the install [default there: all that the game would load]
    #[arg(required_unless_present_any = ["client", "overlay"], value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each file, and the summary on standard error
    #[arg(long)]
    json: bool,
    /// Show notes, and list a rule's warnings one by one (up to 20) instead of once with a count
    #[arg(short, long)]
    verbose: bool,
    /// Leave out the files that have no warning or error; given twice, those that have no error
    #[arg(short, long, action = ArgAction::Count)]
    quiet: u8,
    /// Do not report this rule, or with `warnings`, any warning that is not denied
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parse_id)]
    allow: Vec<String>,
    /// Make an error of this rule, or with `warnings`, of every warning that is not allowed
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parse_id)]
    deny: Vec<String>,
    #[command(flatten)]
    reading: Reading,
}

impl Check {
    pub fn run(self) -> Outcome {
        let Reading { expansion, limit, install } = &self.reading;
        check_one_standard_input(
            install.opening.files().chain(self.paths.iter().map(PathBuf::as_path)),
        )?;
        let (files, expansion) = audit::files(&self.paths, install, *expansion, limit)?;
        let files = files.with_policy(self.policy()?).quiet(self.least_shown());
        let progress = if self.quiet > 0 { ProgressBar::hidden() } else { progress() };
        let mut lines = Lines::new();
        let finished = files.try_check(&self.reading.limit.options(expansion), |outcome| {
            progress.inc(matches!(outcome.verdict, Verdict::File(_)).into());
            progress.suspend(|| self.print(&mut lines, &outcome, expansion))
        });
        progress.finish_and_clear();
        // Files may be left unchecked, so a closed pipe cannot count as success.
        let summary = finished.map_err(|error| Failure::from(error).at_least(BAD_CALL))?;

        let status = match summary.status() {
            SetStatus::Passed => 0,
            SetStatus::Empty => {
                return Err(Failure::bad_call(
                    "nothing to check: found no WDL, WLD or SCN file; an install needs --client",
                ));
            }
            SetStatus::Incomplete if summary.files() == 0 => return Ok(BAD_CALL.into()),
            SetStatus::Incomplete => BAD_CALL,
            _ => BAD_FILE,
        };
        if self.json {
            summary.totals.iter().for_each(say);
            say(&summary);
        } else {
            let printed = summary.totals.iter().try_for_each(|total| lines.print(total));
            let printed = printed.and_then(|()| lines.print(&summary)).and_then(|()| lines.flush());
            printed.map_err(|error| Failure::from(error).at_least(status))?;
        }
        Ok(ExitCode::from(status))
    }

    fn policy(&self) -> worldcodec::Result<Policy> {
        let policy = self.allow.iter().try_fold(Policy::new(), |policy, id| policy.allow(id))?;
        self.deny.iter().try_fold(policy, |policy, id| policy.deny(id))
    }

    fn least_shown(&self) -> Option<Severity> {
        match self.quiet {
            0 => None,
            1 if self.verbose => Some(Severity::Note),
            1 => Some(Severity::Warning),
            _ => Some(Severity::Error),
        }
    }

    fn print(
        &self,
        lines: &mut Lines,
        outcome: &worldcodec::Outcome,
        expansion: Option<Expansion>,
    ) -> io::Result<()> {
        let (path, findings) = (&outcome.path, outcome.verdict.findings());
        let heading = match &outcome.verdict {
            Verdict::File(report) => Some(Self::verdict(report, expansion)),
            Verdict::Skipped(Finding { rule: "file.unreadable", message, .. }) => {
                say(format_args!("error: {path}: {message}"));
                None
            }
            Verdict::Skipped(Finding { severity, rule, message, .. }) => {
                say(format_args!("{severity}: {path}: not checked: {message} ({rule})"));
                None
            }
            Verdict::Texture(findings) => Some(format!("{} (texture)", Status::of(findings))),
            Verdict::Wdt(findings) => Some(format!("{} (wdt)", Status::of(findings))),
            verdict => {
                let has_news =
                    self.verbose || findings.iter().any(|it| it.severity > Severity::Note);
                let is_inexact =
                    matches!(verdict, Verdict::Container { round_trip: Some(false), .. });
                (has_news || is_inexact).then(|| "opened (archive)".into())
            }
        };
        if self.json {
            lines.print_json(outcome)?;
        } else if let Some(heading) = heading {
            lines.print(format_args!("{path}: {heading}"))?;
            let findings = if self.verbose { findings.to_vec() } else { folded(findings) };
            findings.iter().try_for_each(|finding| lines.print(format_args!("  {finding}")))?;
        }
        lines.flush()
    }

    fn verdict(report: &Report, expansion: Option<Expansion>) -> String {
        let mut facts: Vec<_> = report.format.iter().map(ToString::to_string).collect();
        let inferred = if expansion.is_none() { " inferred" } else { "" };
        facts.extend(report.expansion.map(|expansion| format!("{expansion}{inferred}")));
        if report.round_trip {
            facts.push("byte-exact".into());
        } else if report.status != Status::Undecodable {
            facts.push("NOT byte-exact, which is a bug in worldcodec".into());
        }
        if report.opaque_bytes > 0 {
            facts.push(counted(report.opaque_bytes as usize, "opaque byte"));
        }
        if facts.is_empty() {
            return report.status.to_string();
        }
        format!("{} ({})", report.status, facts.join(", "))
    }
}

/// Leaves notes out, and lets the first warning of each rule stand for the others.
fn folded(findings: &[Finding]) -> Vec<Finding> {
    let mut shown: Vec<Finding> = Vec::new();
    for finding in findings.iter().filter(|it| it.severity > Severity::Note) {
        let stands_for =
            |first: &&mut Finding| (first.rule, first.severity) == (finding.rule, finding.severity);
        let is_warning = finding.severity == Severity::Warning;
        match is_warning.then(|| shown.iter_mut().find(stands_for)).flatten() {
            Some(first) => first.count += finding.count,
            None => shown.push(finding.clone()),
        }
    }
    shown
}

/// A count on standard error, if that is a terminal.
fn progress() -> ProgressBar {
    let style = ProgressStyle::with_template("checking... {pos} done");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
    bar.tick();
    bar
}
