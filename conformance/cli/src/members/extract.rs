//! `extract`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Extracted, Extraction};

use super::choice::{Choice, Chosen};
use super::{progress, totals};
use crate::failure::{Failure, Outcome};
use crate::install::blame;
use crate::output::{Lines, say};

/// Copy files out of an archive or an install, into a folder
///
/// A name that would leave the folder, that Windows cannot hold, or that differs from another only
/// in letter case is changed, with a warning. A file that cannot be read stops no other.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec extract gfaydark.s3d -o gfaydark
  worldcodec extract wow World/Maps/Azeroth \"*.wdl\" -o maps")]
pub struct Extract {
    /// The folder, which is made if need be. Files in it that have the same names are replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    choice: Choice,
}

impl Extract {
    pub fn run(self) -> Outcome {
        let Chosen { path: origin, source, entries, options, mut failed, mut status } =
            self.choice.list()?;
        let extraction = Extraction::new(&source, entries, &self.output, &options)?;
        let progress = progress("extracting", extraction.len());
        let (mut files, mut bytes) = (0, 0);
        for Extracted { entry, path, is_renamed, size, .. } in progress.wrap_iter(extraction) {
            match size {
                Ok(size) => {
                    (files, bytes) = (files + 1, bytes + size);
                    if is_renamed {
                        let (name, path) = (&entry.name, path.display());
                        progress.suspend(|| say(format_args!("warning: {name} became {path}")));
                    }
                }
                Err(error) => {
                    let failure = blame(error.about(origin.display()));
                    (failed, status) = (failed + 1, status.max(failure.status()));
                    progress.suspend(|| failure.report());
                }
            }
        }
        progress.finish_and_clear();

        let failed = if failed > 0 { format!("; {failed} failed") } else { String::new() };
        let line = format!("{}: {}{failed}", self.output.display(), totals(files, bytes));
        let mut lines = Lines::new();
        let printed = lines.print(line).and_then(|()| lines.flush());
        printed.map_err(|error| Failure::from(error).at_least(status))?;
        Ok(ExitCode::from(status))
    }
}
