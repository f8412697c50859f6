//! `convert`.

use std::path::PathBuf;

use clap::Args;
use worldcodec::wdl::{ConvertOptions, Expansion};

use crate::change::{self, Output};
use crate::failure::{About, Failure, Outcome};
use crate::input::{self, Limit};
use crate::install::Install;
use crate::output::say;

/// Convert a WDL from one expansion to another
///
/// Whatever the target cannot hold is dropped, and listed on standard error. An expansion is one of
/// vanilla, tbc, wotlk, cata, mop, wod, legion, bfa, shadowlands, dragonflight and tww, or a client
/// version such as 3.3.5a. Buildings need a --listfile to cross between wod and legion.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec convert Azeroth.wdl --from wotlk --to cata -o out.wdl --strict
  worldcodec convert Azeroth.wdl --from 3.3.5a --to legion -o out.wdl --listfile listfile.csv")]
pub struct Convert {
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    /// The expansion that it is for [default: the client's, or the earliest that fits]
    #[arg(long, value_name = "E", visible_alias = "expansion")]
    from: Option<Expansion>,
    /// The expansion to convert it to
    #[arg(long, value_name = "E")]
    to: Expansion,
    #[command(flatten)]
    output: Output,
    /// Write nothing if anything would be lost
    #[arg(long)]
    strict: bool,
    /// Drop the buildings that the listfile does not know, instead of failing
    #[arg(long)]
    drop_unresolved: bool,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    install: Install,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let (file, opening) = (self.file.as_path(), &self.install.opening);
        let options = self.limit.sparing(opening.files().chain([file]));
        let read = || input::read(file, &self.install, self.from, &self.limit);
        let (mut change, bytes) = self.output.begin(options, file, read)?;
        let from = self.from.or_else(|| self.install.expansion());
        let map = self.limit.decode_map(file, &bytes, from, "converts")?;
        change.admit(file.display(), &map.validate())?;
        let options = ConvertOptions::new().listfile(opening.read_listfile(&self.limit)?);
        let options = options.drop_unresolved(self.drop_unresolved);
        if from.is_none() {
            input::note_inferred(file, &map, "--from", |it| {
                it.convert(self.to, &options).and_then(|it| it.map.encode()).ok()
            });
        }
        let conversion = map.convert(self.to, &options).about(file)?;
        conversion.losses.iter().for_each(|loss| say(format_args!("loss: {loss}")));
        if self.strict && !(conversion.losses.is_empty() && map.damaged_tiles().len() == 0) {
            let why = "nothing was written, because --strict refuses any loss";
            return Err(Failure::bad_file(format!("{}: {why}", file.display())));
        }
        change::commit(change, &self.output.path, conversion.map)
    }
}
