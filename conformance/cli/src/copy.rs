//! `copy`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::Location;
use worldcodec::{Copied, CopyOptions, Text, copy_models};
use worldcodec_conformance::text::counted;

use crate::change::Force;
use crate::failure::{Failure, Outcome};
use crate::input::Limit;
use crate::output::Lines;

/// Copy EverQuest models, with all that they need, into another WLD or archive
///
/// A model brings its meshes, materials, skeleton, animations, other skins and heads, and its
/// textures, which go beside the target. References are renumbered. If a name clashes that cannot be
/// changed, or anything else fails, the target stays as it was.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec copy gfaydark_obj.s3d TREE1 CAMPFIRE --into myzone_obj.s3d
  worldcodec copy global_chr.s3d ELF --into elf_chr.s3d --create")]
pub struct Copy {
    /// A WLD, or an archive or a folder that has one
    from: PathBuf,
    /// A model, with or without _ACTORDEF, or the whole name of any other fragment
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// The WLD, archive or folder to change
    #[arg(long, value_name = "TARGET")]
    into: PathBuf,
    /// Make the target if there is none
    #[arg(long)]
    create: bool,
    /// First take out the target's models of these names, with the parts that only they use
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    forcing: Force,
    #[command(flatten)]
    limit: Limit,
}

impl Copy {
    pub fn run(self) -> Outcome {
        let names = self.names.iter().map(|name| Ok(Text::from_latin1(name)?.to_vec()));
        let names: Vec<_> = names.collect::<Outcome<_>>()?;
        let writing = self.limit.sparing([]).force(self.forcing.force);
        let options = CopyOptions::new().writing(writing).create(self.create).replace(self.replace);
        let into = Location::of(&self.into);
        if into == Location::Path(self.into.clone()) && !self.into.exists() && !self.create {
            return Err(Failure::bad_call(format!(
                "{into}: there is no such target; --create makes it"
            )));
        }
        let Copied { fragments, removed_fragments, added_textures, renamed, .. } =
            copy_models(&Location::of(&self.from), &names, &into, &options)?;
        let (fragments, textures) =
            (counted(fragments, "fragment"), counted(added_textures.len(), "texture"));
        let removed = match removed_fragments {
            0 => String::new(),
            count => format!("removed {}, ", counted(count, "fragment")),
        };
        let mut lines = Lines::new();
        lines.print(format_args!("{into}: {removed}added {fragments} and {textures}"))?;
        for (old, new) in renamed {
            lines.print(format_args!("  {old} is now {new}, since the zone has another"))?;
        }
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
