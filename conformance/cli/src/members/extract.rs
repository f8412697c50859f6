//! `extract`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::Extraction;

use super::choice::{Choice, Chosen};
use super::{note, progress, totals};
use crate::change::Force;
use crate::failure::{Failure, Outcome};
use crate::install::blame;
use crate::output::Lines;

/// Copy files out of an archive or an install, into a folder
///
/// A name that would leave the folder, that Windows cannot hold, or that differs from another only
/// in letter case is changed, with a warning. A file that cannot be read, is hidden or has
/// no name is left behind: that is a failure, but stops no other.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec extract gfaydark.s3d -o gfaydark
  worldcodec extract wow World/Maps/Azeroth \"*.wdl\" -o maps")]
pub struct Extract {
    /// The folder, which is made if need be. A file in it that differs from its member needs --force
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    forcing: Force,
    #[command(flatten)]
    choice: Choice,
}

impl Extract {
    pub fn run(self) -> Outcome {
        let Chosen { path: origin, source, listing, options, .. } = self.choice.list()?;
        note(listing.findings.iter().filter(|finding| !finding.rule.starts_with("mpq.")));
        let (options, progress) =
            (options.force(self.forcing.force), progress("extracting", listing.entries.len()));
        let done = Extraction::run(&source, listing, &self.output, &options, |_| progress.inc(1));
        progress.finish_and_clear();
        let Extraction { files, left_behind, .. } = done.map_err(blame)?;

        let failures =
            Vec::from_iter(left_behind.into_iter().map(|it| blame(it.about(origin.display()))));
        let status = failures.iter().map(Failure::status).max().unwrap_or(0);
        let failed = match failures.into_iter().map(Failure::report).count() {
            0 => String::new(),
            count => format!("; {count} failed"),
        };
        let bytes = files.iter().map(|file| file.size).sum();
        let line = format!("{}: {}{failed}", self.output.display(), totals(files.len(), bytes));
        let mut lines = Lines::new();
        let printed = lines.print(line).and_then(|()| lines.flush());
        printed.map_err(|error| Failure::from(error).at_least(status))?;
        Ok(ExitCode::from(status))
    }
}
