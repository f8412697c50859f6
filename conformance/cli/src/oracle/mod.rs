//! The commands that concern other implementations.

mod cases;
mod census;
mod conform;
mod corpus;
mod filters;
mod hunt;
mod progress;
mod subject;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use worldcodec::{DEFAULT_MAX_SIZE, storage};
use worldcodec_conformance::oracle::{self, Reference, Report};

use crate::failure::{BAD_FILE, Failure, Outcome};
use crate::wildcards::expand;

#[derive(Subcommand)]
pub enum Command {
    Conform(Box<conform::Conform>),
    Hunt(Box<hunt::Hunt>),
    Compare(Compare),
    Census(census::Census),
    Export(cases::Export),
    Generate(cases::Generate),
    /// Be an adapter for our own codec: answer the protocol on standard input and output
    #[command(after_help = "\
Examples:
  worldcodec conform -- worldcodec adapter
  echo '{\"op\":\"hello\",\"protocol\":1}' | worldcodec adapter")]
    Adapter,
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Conform(command) => command.run(),
        Command::Hunt(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Census(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Adapter => {
            oracle::serve(&mut Reference, io::stdin().lock(), io::stdout().lock())?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Put the JSON reports of several implementations side by side on one HTML page
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec conform --json -- python adapter.py > mine.json
  worldcodec conform --json -- worldcodec adapter > reference.json
  worldcodec compare mine.json reference.json -o report.html")]
pub struct Compare {
    /// Reports from `conform --json`
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "HTML")]
    output: PathBuf,
}

impl Compare {
    fn run(self) -> Outcome {
        let read = |path: &PathBuf| {
            let json = storage::read_file(path, DEFAULT_MAX_SIZE).map_err(Failure::bad_call)?;
            Report::from_json(&json)
                .map_err(|error| Failure::bad_call(format!("{}: {error}", path.display())))
        };
        let paths: Vec<_> = self.reports.iter().flat_map(|path| expand(path)).collect();
        let reports = paths.iter().map(read).collect::<Outcome<Vec<_>>>()?;
        crate::output::write(
            &self.output,
            oracle::html(&reports).as_bytes(),
            &crate::output::sparing(&paths),
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Prints part of a verdict. If the reader has gone, the exit status still has to give the rest.
fn print(text: &str) -> Outcome<()> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// There is one suite, so `--suite` can only make sure of its version.
fn suite_version(text: &str) -> Result<u32, String> {
    let today = worldcodec_conformance::suite::VERSION;
    match text.parse() {
        Ok(version) if version == today => Ok(version),
        Ok(version) if (1..today).contains(&version) => Err(format!(
            "suite {version} is no longer built in, only suite {today}; to keep to an earlier one, \
             `export` it with the release that has it, and run that with --replay"
        )),
        _ => Err(format!("this release has suite {today}")),
    }
}

fn verdict(has_passed: bool) -> ExitCode {
    if has_passed { ExitCode::SUCCESS } else { BAD_FILE.into() }
}
