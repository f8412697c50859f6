//! `explain`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use worldcodec::{Detail, Document, Error, Format, Span, explain};
use worldcodec_conformance::text::counted;

use crate::failure::{About, BAD_FILE, Failure, Outcome};
use crate::hex::HexView;
use crate::input::Reading;
use crate::notes::Notes;
use crate::output::Lines;

/// Show what each byte of a file means: offset, length, field and value
///
/// A file that does not decode is shown up to the failure, which is marked with `!!`.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec explain sc_1243.scn | less
  worldcodec explain Azeroth.wdl --at 0x4040
  worldcodec explain gfaydark.s3d/lights.wld --json | jq 'select(.role == \"reference\")'")]
pub struct Explain {
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    /// Show only the field that holds this byte, with its description: decimal, or hexadecimal after 0x
    #[arg(long, value_name = "OFFSET", value_parser = parse_offset)]
    at: Option<usize>,
    /// Unfold arrays, and show every byte
    #[arg(long, conflicts_with = "at")]
    all: bool,
    /// Print one JSON object for each field
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

fn parse_offset(text: &str) -> Result<usize, &'static str> {
    match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => usize::from_str_radix(digits, 16),
        None => text.parse(),
    }
    .map_err(|_| "use a decimal number, or a hexadecimal one such as 0x4040")
}

impl Explain {
    pub fn run(self) -> Outcome {
        let bytes = self.reading.read(&self.file)?;
        if let Some(at) = self.at.filter(|&at| at >= bytes.len()) {
            let (file, size) = (self.file.display(), counted(bytes.len(), "byte"));
            return Err(Failure::bad_call(format!("{file}: offset {at} is past its {size}")));
        }
        let format = Format::detect(&bytes);
        let document = Document::decode_with(&bytes, &self.reading.options()).ok();
        let (notes, mut fragment) = (Notes::new(&bytes, document.as_ref()), None);
        let detail =
            self.at.map_or(if self.all { Detail::Full } else { Detail::Folded }, Detail::At);
        let (view, mut lines) = (HexView::new(&bytes), Lines::new());
        let has_heading = !self.json && format.is_some();
        let mut printed = if has_heading { lines.print(view.heading()) } else { Ok(()) };
        let mut end = 0;
        let decoded = explain(&bytes, &self.reading.options(), detail, |mut span| {
            end = span.offset + span.length;
            span.value = notes.value(&span).unwrap_or(span.value);
            let own = notes.fragment(&span).filter(|it| fragment.replace(it.id()) != Some(it.id()));
            if let (Some(own), Ok(()), false) = (own, &printed, self.json) {
                printed = lines.print(view.remark(&own.label()));
            }
            if printed.is_ok() {
                printed = self.print_span(
                    &mut lines,
                    &view,
                    &span,
                    self.at.and_then(|_| notes.description(&span)),
                );
            }
        });
        if let (Err(error), Ok(())) = (&decoded, &printed) {
            let offset = error.offset().map_or(end, |offset| offset as usize);
            printed = self.print_failure(&mut lines, &view, offset, error);
        }
        let status = if decoded.is_ok() { 0 } else { BAD_FILE };
        printed.and_then(|()| lines.flush()).map_err(|it| Failure::from(it).at_least(status))?;
        decoded.about(&self.file)?;
        Ok(ExitCode::SUCCESS)
    }

    fn print_span(
        &self,
        lines: &mut Lines,
        view: &HexView,
        span: &Span,
        description: Option<&str>,
    ) -> io::Result<()> {
        if self.json {
            return lines.print_json(span);
        }
        lines.print(view.row(span))?;
        description.iter().try_for_each(|text| lines.print(view.remark(text)))?;
        if self.all {
            view.further_rows(span).try_for_each(|row| lines.print(row))?;
        }
        Ok(())
    }

    fn print_failure(
        &self,
        lines: &mut Lines,
        view: &HexView,
        offset: usize,
        error: &Error,
    ) -> io::Result<()> {
        if self.json {
            lines.print(json!({"offset": offset, "path": error.path(), "error": error.message()}))
        } else {
            lines.print(view.failure_row(offset, error))
        }
    }
}
