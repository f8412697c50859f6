//! `render`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::read_zone;
use worldcodec::render::{render, render_zone};
use worldcodec::storage::{Location, Pfs};

use crate::failure::Outcome;
use crate::input::Reading;
use crate::output::{self, say};

/// Draw a file, to see at a glance that it was read right
///
/// A WDL is shaded relief, north up. A zone's archive or folder shows its floors, placements and
/// lights, with coordinates; one WLD shows what it has of those, or its models. A scene is a plan of its models, triggers, lights and waypoints. The legend goes to standard error.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec render Kalimdor.wdl -o kalimdor.png
  worldcodec render gfaydark.s3d -o gfaydark.png")]
pub struct Render {
    /// A file, a member of an archive, a zone's S3D or folder, or - for standard input
    file: PathBuf,
    /// Where to write the picture, or - for standard output
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Render {
    pub fn run(self) -> Outcome {
        let bytes = (!self.file.is_dir()).then(|| self.reading.read(&self.file)).transpose()?;
        let picture = match bytes.filter(|it| !(Pfs::is_pfs(it) && self.file.is_file())) {
            Some(bytes) => render(&self.reading.decode(&self.file, &bytes)?),
            None => {
                render_zone(&read_zone(&Location::of(&self.file), self.reading.limit.max_size)?)
            }
        };
        output::write(&self.output, &picture.to_png(), &self.reading.sparing(&self.file))?;
        let (width, height) = picture.size();
        let legend = match picture.legend.as_slice() {
            [] => "blank: the file has nothing to draw".into(),
            phrases => phrases.join("; "),
        };
        say(format_args!("{}: {width} by {height} pixels; {legend}", self.output.display()));
        Ok(ExitCode::SUCCESS)
    }
}
