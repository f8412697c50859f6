//! `fix`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use worldcodec::{Finding, Mend};
use worldcodec_conformance::text::counted;

use crate::change::{self, Output};
use crate::failure::{Failure, Outcome};
use crate::input::Reading;
use crate::install::Install;
use crate::output::{Lines, say};

/// Mend what needs no guess, such as padding, order and header counts
///
/// It mends the findings that `check` marks as fixable, and says what it did. No value is changed or
/// removed: `diff` shows only spelling, and for a scene the order of its sections and the empty
/// labels that were added. Other errors stay as they are, with a warning.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec fix Azeroth.wdl -o Azeroth.wdl
  worldcodec fix gfaydark.s3d/objects.wld -o gfaydark.s3d/objects.wld")]
pub struct Fix {
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    output: Output,
    /// Print one JSON object, with what was mended and the findings that are left
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Account {
    path: String,
    mended: Vec<Mend>,
    findings: Vec<Finding>,
}

impl Fix {
    pub fn run(self) -> Outcome {
        let (file, is_piped) = (self.file.as_path(), self.output.path == Path::new("-"));
        if self.json && is_piped {
            return Err(Failure::bad_call("--json needs standard output; give -o a file"));
        }
        let read = || self.reading.document(file);
        let (mut change, mut document) =
            self.output.begin(self.reading.sparing(file), file, read)?;
        change.admit_damaged(&document.validate());
        let (path, mended) = (file.display().to_string(), document.fix());
        let account = Account { path, mended, findings: document.validate() };
        let Install { client, overlay, .. } = &self.reading.install;
        let is_in_place =
            self.output.path == file && !is_piped && client.is_none() && overlay.is_none();
        if !(is_in_place && account.mended.is_empty()) {
            change::commit(change, &self.output.path, document)?;
        }

        let mut lines = Lines::new();
        match (self.json, is_piped) {
            (true, _) => lines.print_json(&account)?,
            (false, true) => account.lines().for_each(say),
            (false, false) => account.lines().try_for_each(|line| lines.print(line))?,
        }
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Account {
    fn lines(&self) -> impl Iterator<Item = String> {
        let mended = match self.mended.iter().map(|mend| mend.count).sum() {
            0 => "nothing to mend".into(),
            count => format!("mended {}", counted(count, "finding")),
        };
        let left = match self.findings.iter().map(|finding| finding.count).sum() {
            0 => String::new(),
            count => format!("; {} left, which `check --verbose` lists", counted(count, "finding")),
        };
        let mends = self.mended.iter().map(|mend| format!("  {mend}"));
        [format!("{}: {mended}{left}", self.path)].into_iter().chain(mends)
    }
}
