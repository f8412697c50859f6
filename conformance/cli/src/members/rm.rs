//! `rm`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::Archive;

use super::member_of;
use crate::failure::Outcome;
use crate::input::Limit;

/// Remove members from an MPQ or an EverQuest archive
///
/// Each archive is changed in one step, or not at all.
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
    limit: Limit,
}

impl Rm {
    pub fn run(self) -> Outcome {
        let mut names_by_archive = BTreeMap::<_, Vec<_>>::new();
        for path in &self.members {
            let (archive, name) = member_of(path, "")?;
            names_by_archive.entry(archive).or_default().push(name);
        }
        for (archive, names) in names_by_archive {
            Archive::edit(archive, &self.limit.sparing([]), |members| {
                names.iter().try_for_each(|name| members.remove(name))
            })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
