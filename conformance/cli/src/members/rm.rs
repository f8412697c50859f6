//! `rm`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::Location;
use worldcodec::{Text, Transaction, remove_models};
use worldcodec_conformance::text::counted;

use super::member_of;
use crate::change::Force;
use crate::failure::{Failure, Outcome};
use crate::input::Limit;
use crate::output::say;

/// Remove members from an MPQ or an EverQuest archive, or models from a WLD
///
/// All of them go, or none.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec rm gfaydark.s3d/grass.bmp gfaydark.s3d/moss.bmp
  worldcodec rm gfaydark_obj.s3d --model TREE1
  worldcodec rm patch-4.MPQ/World/Maps/Azeroth/Azeroth.wdl")]
pub struct Rm {
    /// Each named as if its archive were a folder. With --model, one WLD, or an archive or a folder
    /// that has one
    #[arg(required = true, value_name = "ARCHIVE/MEMBER")]
    members: Vec<PathBuf>,
    /// Remove this model, with the parts that only it uses; its textures stay. Can be repeated
    #[arg(long = "model", value_name = "NAME")]
    models: Vec<String>,
    #[command(flatten)]
    forcing: Force,
    #[command(flatten)]
    limit: Limit,
}

impl Rm {
    pub fn run(self) -> Outcome {
        let options = self.limit.sparing([]).force(self.forcing.force);
        if !self.models.is_empty() {
            let [from] = &self.members[..] else {
                return Err(Failure::bad_call(
                    "--model takes one file, and is repeated for each name",
                ));
            };
            let names = self.models.iter().map(|name| Ok(Text::from_latin1(name)?.to_vec()));
            let count =
                remove_models(&Location::of(from), &names.collect::<Outcome<Vec<_>>>()?, &options)?;
            say(format_args!("{}: removed {}", from.display(), counted(count, "fragment")));
            return Ok(ExitCode::SUCCESS);
        }
        let members = self.members.iter().map(|path| member_of(path, ""));
        let members = members.collect::<Outcome<Vec<_>>>()?;
        let targets = Vec::from_iter(self.members.iter().map(Location::of));
        let mut change = Transaction::begin(&targets, &options)?;
        members.iter().try_for_each(|(archive, name)| change.remove(archive, name))?;
        change.commit()?;
        Ok(ExitCode::SUCCESS)
    }
}
