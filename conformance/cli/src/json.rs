//! `decode` and `encode`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Content, Location, Mpq, Pfs};
use worldcodec::{Document, Format, Transaction};

use crate::change;
use crate::failure::{About, Failure, Outcome};
use crate::input::{Limit, Reading};
use crate::output;

/// Print a file's JSON form
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec decode Azeroth.wdl --expansion wotlk -o azeroth.json
  worldcodec decode gfaydark.s3d/lights.wld | jq '.fragments | length'")]
pub struct Decode {
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    /// Write here, atomically
    #[arg(short, long, value_name = "JSON", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Decode {
    pub fn run(self) -> Outcome {
        let document = self.reading.document(&self.file)?;
        let json = Content::Text(&|sink| document.write_json(sink));
        output::write(&self.output, json, &self.reading.sparing(&self.file))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Turn the JSON form back into a file
///
/// Counts, sizes and offsets are derived. A document that breaks a rule is still written, with a
/// warning. On failure an existing output stays as it was.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec encode azeroth.json -o Azeroth.wdl
  worldcodec encode lights.json -o gfaydark.s3d/lights.wld
  worldcodec decode a.wdl | jq 'del(.tiles[0])' | worldcodec encode - -o b.wdl")]
pub struct Encode {
    /// The JSON form, in UTF-8 or UTF-16, or - for standard input
    json: PathBuf,
    /// A file, a member of an .s3d to replace or add, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Renumber a WLD's fragments, or rebuild its pool of names when "layout" is gone, even if an
    /// opaque fragment may hide references to them
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    limit: Limit,
}

impl Encode {
    pub fn run(self) -> Outcome {
        let mut document = self.read()?;
        if let Document::Wld(wld) = &mut document {
            wld.allow_renumbering |= self.force;
        }
        let options = self.limit.sparing([self.json.as_path()]).force(true);
        let change = Transaction::begin([&Location::of(&self.output)], &options)?;
        change::commit(change, &self.output, document)
    }

    fn read(&self) -> Outcome<Document> {
        let text = self.limit.read_text(&self.json)?;
        Document::from_json(&text).about(&self.json).map_err(|failure| {
            let path = self.json.display();
            let (what, command) = match Format::detect(&text) {
                Some(format) => (format!("a {} file", format.name().to_uppercase()), format!("{path}")),
                None if Pfs::is_pfs(&text) => ("an archive".into(), format!("{path}/name.wld")),
                None if Mpq::is_mpq(&text) => ("an archive".into(), format!("{path}/dir/name.wdl")),
                None => return failure,
            };
            Failure::bad_file(format!(
                "{path}: this is {what}, not JSON; `worldcodec decode {command}` gives the JSON form"
            ))
        })
    }
}
