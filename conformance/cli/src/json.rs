//! `decode` and `encode`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::Document;

use crate::failure::{About, Outcome};
use crate::input::{Limit, Reading};
use crate::output::{self, PrintableJson};

/// Print a file's JSON form
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec decode Azeroth.wdl --expansion wotlk > azeroth.json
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
        if self.output.as_os_str() == "-" {
            write_json(&document, io::stdout().lock())?;
        } else {
            let mut json = Vec::new();
            write_json(&document, &mut json)?;
            output::write(&self.output, &json, self.reading.limit.max_size)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_json(document: &Document, sink: impl Write) -> io::Result<()> {
    let mut sink = PrintableJson::new(sink);
    document.write_json(&mut sink)?;
    sink.flush()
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
    /// Renumber a WLD's fragments even if an opaque one may hide references to them
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    limit: Limit,
}

impl Encode {
    pub fn run(self) -> Outcome {
        let mut document =
            Document::from_json(self.limit.read_text(&self.json)?).about(&self.json)?;
        if let Document::Wld(wld) = &mut document {
            wld.allow_renumbering |= self.force;
        }
        let bytes = document.encode().about(&self.json)?;
        output::write(&self.output, &bytes, self.limit.max_size)?;
        output::warn_if_invalid(&self.output, document.ensure_valid());
        Ok(ExitCode::SUCCESS)
    }
}
