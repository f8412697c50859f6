//! `check`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use worldcodec::{Finding, Report, Severity, Status};
use worldcodec_conformance::inspect::{Event, check_all};
use worldcodec_conformance::text::counted;

use crate::failure::{BAD_CALL, BAD_FILE, Failure, Outcome};
use crate::input::{Reading, check_one_standard_input};
use crate::output::{Lines, say};

/// Decode, re-encode, compare and validate files, folders and archives
///
/// A file that is named is always checked. In a folder or an archive, so is whatever has one of the
/// formats' extensions or starts as one of them does. Warnings alone leave the exit status 0.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec check Azeroth.wdl --expansion wotlk
  worldcodec check ~/everquest patch-2.mpq gfaydark.s3d/objects.wld
  worldcodec check maps --json | jq -r 'select(.status != \"valid\") | .path'")]
pub struct Check {
    /// Files, folders, archives, members of archives, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each file, and the summary on standard error
    #[arg(long)]
    json: bool,
    /// List a rule's warnings one by one (up to 20), instead of once with a count, and archives' oddities
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Check {
    pub fn run(self) -> Outcome {
        check_one_standard_input(self.paths.iter().map(PathBuf::as_path))?;
        let (mut lines, mut tally, progress) = (Lines::new(), Tally::default(), Progress::new());
        let (options, max_size) = (self.reading.options(), self.reading.limit.max_size);
        progress.show(&tally);
        let finished = check_all(&self.paths, &options, max_size, |path, event| {
            progress.clear();
            match event {
                Event::Checked(report) => {
                    tally.add(&report);
                    self.print(&mut lines, path, &report)?;
                }
                Event::Missing(error) => {
                    tally.is_incomplete = true;
                    say(format_args!("error: {path}: {error}"));
                }
                Event::Archive(oddities) => {
                    tally.archives += 1;
                    for oddity in oddities.iter().filter(|_| self.verbose) {
                        say(format_args!("warning: {path}: {oddity}"));
                    }
                }
                Event::Unlisted => say(format_args!(
                    "warning: {path}: not checked: it has no (listfile), so name each member, \
                     as in {path}/World/Maps/Name/Name.wdl"
                )),
            }
            progress.show(&tally);
            Ok(())
        });
        progress.clear();
        // Files may be left unchecked, so a closed pipe cannot count as success.
        finished.map_err(|error: io::Error| Failure::from(error).at_least(BAD_CALL))?;

        if tally.files() + tally.archives == 0 {
            if tally.is_incomplete {
                return Ok(BAD_CALL.into());
            }
            return Err(Failure::bad_call("nothing to check: found no WDL, WLD or SCN file"));
        }
        if self.json {
            say(&tally);
        } else {
            let printed = lines.print(&tally).and_then(|()| lines.flush());
            printed.map_err(|error| Failure::from(error).at_least(tally.status()))?;
        }
        Ok(tally.status().into())
    }

    fn print(&self, lines: &mut Lines, path: &str, report: &Report) -> io::Result<()> {
        if self.json {
            lines.print(report_json(path, report))?;
        } else {
            lines.print(format_args!("{path}: {}", self.verdict(report)))?;
            let findings =
                if self.verbose { report.findings.clone() } else { folded(&report.findings) };
            findings.iter().try_for_each(|finding| lines.print(format_args!("  {finding}")))?;
        }
        lines.flush()
    }

    fn verdict(&self, report: &Report) -> String {
        let mut facts: Vec<_> = report.format.iter().map(ToString::to_string).collect();
        let inferred = if self.reading.expansion.is_none() { " inferred" } else { "" };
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

/// Lets the first warning of each rule stand for the others.
fn folded(findings: &[Finding]) -> Vec<Finding> {
    let mut shown: Vec<Finding> = Vec::new();
    for finding in findings {
        let stands_for = |first: &&mut Finding| first.rule == finding.rule;
        let is_warning = finding.severity == Severity::Warning;
        match is_warning.then(|| shown.iter_mut().find(stands_for)).flatten() {
            Some(first) => first.count += finding.count,
            None => shown.push(finding.clone()),
        }
    }
    shown
}

fn report_json(path: &str, report: &Report) -> Value {
    let mut line = json!({
        "path": path,
        "format": report.format.map(|format| format.name()),
        "status": report.status.to_string(),
        "round_trip": report.round_trip,
        "opaque_bytes": report.opaque_bytes,
        "findings": report.findings.iter().map(finding_json).collect::<Value>(),
    });
    if let Some(expansion) = report.expansion {
        line["expansion"] = expansion.name().into();
    }
    line
}

fn finding_json(finding: &Finding) -> Value {
    let mut object = json!({
        "severity": finding.severity.to_string(),
        "rule": finding.rule,
        "path": finding.path,
        "offset": finding.offset,
        "message": finding.message,
    });
    if finding.count > 1 {
        object["count"] = finding.count.into();
    }
    object
}

#[derive(Default)]
struct Tally {
    valid: usize,
    invalid: usize,
    undecodable: usize,
    byte_exact: usize,
    warnings: usize,
    archives: usize,
    /// Whether a path was missing, or the system would not let it be read.
    is_incomplete: bool,
}

impl Tally {
    fn add(&mut self, report: &Report) {
        *match report.status {
            Status::Valid => &mut self.valid,
            Status::Undecodable => &mut self.undecodable,
            _ => &mut self.invalid,
        } += 1;
        self.byte_exact += usize::from(report.round_trip);
        let warnings = report.findings.iter().filter(|it| it.severity == Severity::Warning);
        self.warnings += warnings.map(|warning| warning.count).sum::<usize>();
        self.is_incomplete |= report.findings.iter().any(|it| it.rule == "file.unreadable");
    }

    fn files(&self) -> usize {
        self.valid + self.invalid + self.undecodable
    }

    fn status(&self) -> u8 {
        if self.is_incomplete {
            BAD_CALL
        } else if self.valid.min(self.byte_exact) < self.files() {
            BAD_FILE
        } else {
            0
        }
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { valid, invalid, undecodable, byte_exact, .. } = self;
        let (files, warnings) = (counted(self.files(), "file"), counted(self.warnings, "warning"));
        write!(f, "{files}: {valid} valid, {invalid} invalid, {undecodable} undecodable; ")?;
        write!(f, "{byte_exact} byte-exact; {warnings}")
    }
}

/// A line on standard error that is rewritten in place, if that is a terminal.
struct Progress {
    is_shown: bool,
}

impl Progress {
    const WIDTH: usize = 32;

    fn new() -> Self {
        Self { is_shown: io::stderr().is_terminal() }
    }

    fn show(&self, tally: &Tally) {
        self.replace(&format!("checking... {} done", tally.files()));
    }

    fn clear(&self) {
        self.replace("");
    }

    fn replace(&self, text: &str) {
        if self.is_shown {
            let _ = io::stderr().write_all(format!("\r{text:0$}\r", Self::WIDTH).as_bytes());
        }
    }
}
