//! `rm`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::Transaction;
use worldcodec::storage::Location;

use super::member_of;
use crate::change::Force;
use crate::failure::Outcome;
use crate::input::Limit;

/// Remove members from an MPQ or an EverQuest archive
///
/// All of them go, or none.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec rm gfaydark.s3d/grass.bmp gfaydark.s3d/moss.bmp
  worldcodec rm patch-4.MPQ/World/Maps/Azeroth/Azeroth.wdl")]
pub struct Rm {
    /// Each named as if its archive were a folder
    #[arg(required = true, value_name = "ARCHIVE/MEMBER")]
    members: Vec<PathBuf>,
    #[command(flatten)]
    forcing: Force,
    #[command(flatten)]
    limit: Limit,
}

impl Rm {
    pub fn run(self) -> Outcome {
        let members = self.members.iter().map(|path| member_of(path, ""));
        let members = members.collect::<Outcome<Vec<_>>>()?;
        let targets = Vec::from_iter(self.members.iter().map(Location::of));
        let options = self.limit.sparing([]).force(self.forcing.force);
        let mut change = Transaction::begin(&targets, &options)?;
        members.iter().try_for_each(|(archive, name)| change.remove(archive, name))?;
        change.commit()?;
        Ok(ExitCode::SUCCESS)
    }
}
