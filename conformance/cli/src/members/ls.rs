//! `ls`.

use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use worldcodec::storage::{Absence, Listing};
use worldcodec_conformance::text::counted;

use super::choice::{Choice, Chosen};
use super::{note, totals};
use crate::failure::Outcome;
use crate::install::blame;
use crate::output::{Lines, say};

/// List the files in an archive, or the copies that win in an install
///
/// Each line has a size in bytes and a name. The totals go to standard error.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec ls gfaydark.s3d
  worldcodec ls gfaydark_obj.s3d --models
  worldcodec ls wow \"*.wdl\"
  worldcodec ls --client wow --overlay my-mod World/Maps/Azeroth --json | jq -r .name")]
pub struct Ls {
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
    /// List the models of a WLD, or of an archive or a folder that has one, as copy and rm name them
    #[arg(long, conflicts_with_all = ["json", "patterns", "client", "overlay"])]
    models: bool,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Serialize)]
struct Line<'a> {
    name: &'a str,
    size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fdid: Option<u32>,
}

impl Ls {
    pub fn run(self) -> Outcome {
        if self.models {
            let (models, mut lines) = (self.choice.models()?, Lines::new());
            models.iter().try_for_each(|name| lines.print(name))?;
            lines.flush()?;
            say(counted(models.len(), "model"));
            return Ok(ExitCode::SUCCESS);
        }
        let Chosen { listing, has_patterns, .. } = self.choice.list()?;
        let (Listing { entries, omissions, findings, .. }, mut status) = (listing, 0);
        note(findings.iter().chain(entries.iter().flat_map(|entry| &entry.findings)));
        for omission in omissions {
            match omission.cause {
                Absence::Unreadable(error) => {
                    let failure = blame(error);
                    status = status.max(failure.status());
                    failure.report();
                }
                Absence::NotOnDisk if has_patterns => {
                    say(format_args!("note: {}: not on disk", omission.name))
                }
                _ => {}
            }
        }
        let mut lines = Lines::new();
        for entry in &entries {
            let (name, size) = (entry.name.as_str(), entry.size);
            match size {
                _ if self.json => lines.print_json(&Line { name, size, fdid: entry.fdid() }),
                Some(size) => lines.print(format_args!("{size:>10}  {name}")),
                None => lines.print(format_args!("{:>10}  {name}", "?")),
            }?;
        }
        lines.flush()?;
        say(totals(entries.len(), entries.iter().filter_map(|entry| entry.size).sum()));
        Ok(ExitCode::from(status))
    }
}
