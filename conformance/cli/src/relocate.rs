//! `move`.

use std::path::PathBuf;

use clap::Args;

use crate::change::{self, Output};
use crate::failure::{About, Outcome};
use crate::input::{Reading, note_inferred};

/// Move a whole WDL by some tiles, with its buildings and doodads
///
/// Nothing is written if a tile would leave the map. The map's WDT and ADTs are not touched.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec move Isle.wdl --east 3 --south -2 -o Isle.wdl")]
pub struct Move {
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    by: Distance,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
#[group(required = true)]
struct Distance {
    /// What to add to each tile's x; negative is west
    #[arg(long, value_name = "TILES", allow_negative_numbers = true)]
    east: Option<i8>,
    /// What to add to each tile's y; negative is north
    #[arg(long, value_name = "TILES", allow_negative_numbers = true)]
    south: Option<i8>,
}

impl Move {
    pub fn run(self) -> Outcome {
        let (file, read) = (&*self.file, || self.reading.map(&self.file, "moves"));
        let (mut change, mut map) = self.output.begin(self.reading.sparing(file), file, read)?;
        change.admit(file.display(), &map.validate())?;
        let [east, south] = [self.by.east, self.by.south].map(Option::unwrap_or_default);
        if self.reading.known_expansion().is_none() {
            note_inferred(file, &map, "--expansion", |mut it| {
                it.move_by(east, south).and_then(|()| it.encode()).ok()
            });
        }
        map.move_by(east, south).about(file)?;
        change::commit(change, &self.output.path, map)
    }
}
