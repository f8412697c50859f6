//! `diff`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use worldcodec_conformance::inspect::{Change, diff};

use crate::failure::{BAD_FILE, Failure, Outcome};
use crate::input::{Reading, check_one_standard_input};
use crate::output::Lines;

/// List the fields in which two files differ
///
/// Tiles are paired by coordinate, a scene's objects by id, and fragments by content, so one
/// insertion is one line. Differences of spelling, such as padding, are listed apart. The exit
/// status is 1 if any byte differs.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec diff old/Azeroth.wdl new/Azeroth.wdl
  worldcodec diff gfaydark.s3d/objects.wld my-mod/gfaydark.s3d/objects.wld
  git show HEAD:sc_1243.scn | worldcodec diff - sc_1243.scn")]
pub struct Diff {
    /// The old file, a member of an archive, or - for standard input
    a: PathBuf,
    /// The new one
    b: PathBuf,
    /// List every change in an array, even if there are many
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each difference
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Diff {
    pub fn run(self) -> Outcome {
        check_one_standard_input([self.a.as_path(), self.b.as_path()])?;
        let (old, new) = (self.reading.limit.read(&self.a)?, self.reading.limit.read(&self.b)?);
        let old_document = self.reading.decode(&self.a, &old)?;
        if old == new {
            return Ok(ExitCode::SUCCESS);
        }
        let changes = diff(&old_document, &self.reading.decode(&self.b, &new)?, !self.all)?;
        self.print(&changes).map_err(|error| Failure::from(error).at_least(BAD_FILE))?;
        Ok(BAD_FILE.into())
    }

    fn print(&self, changes: &[Change]) -> io::Result<()> {
        let mut lines = Lines::new();
        let first_spelling = changes.iter().position(|change| change.is_spelling);
        for (index, change) in changes.iter().enumerate() {
            if self.json {
                let Change { path, old, new, more, is_spelling } = change;
                let kind = if *is_spelling { "spelling" } else { "meaning" };
                lines.print(
                    json!({"kind": kind, "path": path, "old": old, "new": new, "more": more}),
                )?;
                continue;
            }
            if first_spelling == Some(index) {
                lines.print(if index == 0 {
                    "The same meaning. Spelling:"
                } else {
                    "Spelling:"
                })?;
            }
            lines.print(change)?;
        }
        lines.flush()
    }
}
