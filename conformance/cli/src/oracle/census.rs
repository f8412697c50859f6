//! `census`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use worldcodec::{FileSet, Format};
use worldcodec_conformance::census::{self, Shape, Subject};
use worldcodec_conformance::text::{counted, printable};

use super::progress;
use crate::audit;
use crate::failure::{Failure, Outcome};
use crate::input::Limit;
use crate::install::Install;
use crate::output::{Lines, say};

/// List the shapes in some files, and those that the built-in census lacks
///
/// A shape is a record's type and flags, which of its parts are present, how long its lists are,
/// and its padding. The output has no name, text or number from the files, so it can be shared.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec census everquest
  worldcodec census World/Maps --json > census.jsonl")]
pub struct Census {
    /// Files, folders, archives, members of archives, or - for standard input
    #[arg(required_unless_present_any = ["client", "overlay"], value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each shape, kind of value and warning
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    install: Install,
}

impl Census {
    pub fn run(self) -> Outcome {
        let (set, _) = audit::files(&self.paths, &self.install, None, &self.limit)?;
        let (census, unread) = self.count(set);
        let files: Vec<_> =
            Format::ALL.iter().map(|&format| (format, census.files(format))).collect();
        if files.iter().all(|&(_, count)| count == 0) {
            return Err(Failure::bad_call("found no WDL, WLD or SCN file that can be read"));
        }
        let is_new = |shape: &Shape| !census::Census::built_in().has(shape);
        let (mut lines, new) = (Lines::new(), census.entries().filter(|it| is_new(it.0)).count());
        for (shape, count) in census.entries() {
            let (format, subject) = (shape.format(), shape.subject());
            if self.json {
                lines.print(json!({
                    "format": format.name(),
                    "subject": subject.to_string(),
                    "shape": shape.to_string(),
                    "files": count,
                    "of": census.files(format),
                    "new": is_new(shape),
                }))?;
            } else if subject == Subject::Record || is_new(shape) {
                let mark = if is_new(shape) { "new" } else { "" };
                lines.print(format_args!("{mark:3} {count:5}  {format} {subject:7} {shape}"))?;
            }
        }
        lines.flush()?;
        let files: Vec<_> =
            files.iter().map(|(format, count)| format!("{count} {format}")).collect();
        let shapes = census.entries().filter(|(it, _)| it.subject() == Subject::Record).count();
        let shapes = counted(shapes, "shape");
        say(format_args!(
            "{shapes} in {}; new to the built-in census: {new}, counting kinds of value and findings",
            files.join(", ")
        ));
        Ok(super::verdict(unread == 0))
    }

    /// Also gives how many files could not be read.
    fn count(&self, set: FileSet) -> (census::Census, usize) {
        let (mut census, mut unread, progress) = (census::Census::new(), 0, progress::start());
        for (name, bytes) in set.into_files(self.limit.max_size) {
            progress.set_message(printable(&name).into_owned());
            progress.inc(1);
            if let Err(error) = bytes.and_then(|bytes| census.add(&bytes)) {
                progress.suspend(|| {
                    say(format_args!("warning: {name}: not counted: {}", error.reason()))
                });
                unread += 1;
            }
        }
        (census, unread)
    }
}
