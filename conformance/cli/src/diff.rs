//! `diff`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use worldcodec::diff::{Change, Options, each_change};
use worldcodec::tree::Tree;

use crate::failure::{BAD_FILE, Failure, Outcome};
use crate::input::{Reading, check_one_standard_input};
use crate::output::Lines;

/// List the fields in which two files differ
///
/// Tiles are paired by coordinate, objects by id, and fragments by content, so one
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
        let (old, new) = (self.reading.read(&self.a)?, self.reading.read(&self.b)?);
        let old_document = self.reading.decode(&self.a, &old)?;
        if old == new {
            return Ok(ExitCode::SUCCESS);
        }
        let new_document = self.reading.decode(&self.b, &new)?;
        let (mut lines, mut printed, mut was_spelling) = (Lines::new(), Ok(()), None);
        let options = Options::new().unfolded(self.all);
        each_change(&old_document.tree(), &new_document.tree(), &options, |change| {
            if printed.is_ok() {
                printed = self.print(&mut lines, &change, was_spelling.replace(change.is_spelling));
            }
        })?;
        printed.and_then(|()| lines.flush()).map_err(|it| Failure::from(it).at_least(BAD_FILE))?;
        Ok(BAD_FILE.into())
    }

    /// `was_spelling` tells of the change before this one, if there was one.
    fn print(
        &self,
        lines: &mut Lines,
        change: &Change,
        was_spelling: Option<bool>,
    ) -> io::Result<()> {
        let Change { path, old, new, more, is_spelling, .. } = change;
        if self.json {
            let kind = if *is_spelling { "spelling" } else { "meaning" };
            return lines
                .print(json!({"kind": kind, "path": path, "old": old, "new": new, "more": more}));
        }
        match (was_spelling, is_spelling) {
            (None, true) => lines.print("The same meaning. Spelling:")?,
            (Some(false), true) => lines.print("Spelling:")?,
            _ => {}
        }
        lines.print(change)
    }
}
