//! `pack`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Client, Packing, Written};
use worldcodec::wdl::Expansion;

use super::{progress, totals};
use crate::change::Force;
use crate::failure::Outcome;
use crate::input::Limit;
use crate::install::blame;
use crate::output::{Lines, say};

/// Make an MPQ or an EverQuest archive of a folder, such as an overlay
///
/// The same files always give the same archive. Hidden files, and links that lead out of the
/// folder, are left out and named.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec pack my-mod -o patch-4.MPQ
  worldcodec pack my-mod -o wow-update-base-20000.MPQ --expansion mop
  worldcodec pack gfaydark -o gfaydark.s3d")]
pub struct Pack {
    /// The folder whose files go in, under their paths below it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The archive: .mpq, or .s3d, .eqg, .pfs or .pak. One that is there is replaced, if no member is lost
    #[arg(short, long, value_name = "ARCHIVE")]
    output: PathBuf,
    /// The client that an MPQ is for: cata and mop get version 4 [default: 4 if it was, or else 1]
    #[arg(long, value_name = "E")]
    expansion: Option<Expansion>,
    #[command(flatten)]
    forcing: Force,
    #[command(flatten)]
    limit: Limit,
}

impl Pack {
    pub fn run(self) -> Outcome {
        let packing = Packing::new(&self.folder, &self.output).map_err(blame)?;
        let packing = packing.expansion(self.expansion);
        for path in packing.left_out() {
            say(format_args!("note: {}: left out", path.display()));
        }
        let (archive, files) = (self.output.display(), packing.files());
        let progress = progress("packing", files.len());
        let written = packing
            .write(&self.limit.sparing([]).force(self.forcing.force), |_| progress.inc(1))
            .map_err(blame)?;
        progress.finish_and_clear();
        if written == Written::Replaced {
            say(format_args!("note: {archive}: replaced"));
        }
        let is_data = |it: &&Path| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("data"));
        // Under a name that the client does not load, the archive would silently do nothing.
        let data = self.output.ancestors().skip(1).take(2).find(is_data);
        for finding in
            data.iter().flat_map(|data| Client::open(data, None)).flat_map(|it| it.findings())
        {
            say(format_args!("note: {}", finding.message));
        }
        let bytes = files.iter().filter_map(|file| file.size).sum();
        let mut lines = Lines::new();
        lines.print(format_args!("{archive}: {}", totals(files.len(), bytes)))?;
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
