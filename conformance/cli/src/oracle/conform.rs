//! `conform`.

use std::path::{Path, PathBuf};

use clap::Args;
use worldcodec::{DEFAULT_MAX_SIZE, storage};
use worldcodec_conformance::oracle::{self, FaultKind, KnownFailures, Report};
use worldcodec_conformance::text::printable;

use super::filters::Names;
use super::subject::{Subject, path_argument};
use super::{corpus, progress};
use crate::failure::{Failure, Outcome};
use crate::output::{self, say};

/// Run the conformance suite against an implementation
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec conform -- python adapter.py
  worldcodec conform --format scn -- mytool resave \"{input}\" \"{output}\"
  worldcodec conform --case \"wdl/wotlk/*\" --op decode --html report.html -- ./adapter
  worldcodec conform --skip \"wdl/legion/*\" --skip \"*/cut/*\" -- ./adapter
  worldcodec conform --known-failures known.txt --junit junit.xml -- ./adapter
  worldcodec conform --corpus maps/ --corpus zones/ --case \"corpus/*\" -- ./adapter")]
pub struct Conform {
    #[command(flatten)]
    names: Names,
    /// Fail unless the suite is of this version
    #[arg(long, value_name = "N", value_parser = super::suite_version, conflicts_with = "replay")]
    suite: Option<u32>,
    /// Also read your own files below this folder, archives too, as cases named corpus/...; can be
    /// repeated
    #[arg(long, value_name = "DIR")]
    corpus: Vec<PathBuf>,
    /// In place of the suite, run the cases that `hunt` or `export` saved
    #[arg(long, value_name = "DIR")]
    replay: Option<PathBuf>,
    /// Excuse the failures in this file; a new cause, or an entry that no longer fails, is an error
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Write every failure of this run to a file for --known-failures
    #[arg(long, value_name = "FILE", conflicts_with = "fail_fast")]
    write_known_failures: Option<PathBuf>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Show every cause of failure and of advice in full
    #[arg(short, long, conflicts_with = "json")]
    verbose: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the report as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
}

impl Conform {
    pub fn run(self) -> Outcome {
        // The comments of a list that is renewed are the user's own, so it is read first.
        let renewed = self.write_known_failures.as_ref().filter(|path| path.is_file());
        let old = renewed.and_then(|path| read_known(path).ok());
        let report = self.report()?;
        if report.checks.is_empty() {
            return Err(Failure::bad_call(format!(
                "no case fits both the filters and the formats and ops of {}",
                report.implementation
            )));
        }
        super::print(&match (self.json, self.verbose) {
            (true, _) => report.to_json(),
            (_, true) => format!("{report:#}"),
            _ => report.to_string(),
        })?;
        let faults = report.checks.iter().filter_map(|it| it.fault.as_ref());
        let is_mostly_wrong = 2 * faults.filter(|it| it.first().kind == FaultKind::Damaged).count()
            > report.checks.len();
        if is_mostly_wrong && self.subject.is_taken_to_print_files() {
            say(
                "note: what the tool prints was judged as the file written again; if it only reads, pass --op open, or --op dump if it prints JSON",
            );
        }
        let inputs = Vec::from_iter(self.known_failures.clone());
        save(&self.junit, &inputs, || report.to_junit())?;
        save(&self.html, &inputs, || oracle::html(std::slice::from_ref(&report)))?;
        // A list may be renewed in place.
        save(&self.write_known_failures, &[], || {
            old.unwrap_or_default().renewed(&report).to_string()
        })?;
        Ok(super::verdict(report.passed()))
    }

    fn report(&self) -> Outcome<Report> {
        let expansion = match self.subject.kinds.expansions[..] {
            [only] => Some(only),
            _ => None,
        };
        let mut source: Vec<_> =
            self.replay.iter().flat_map(|dir| path_argument("--replay", dir)).collect();
        source.extend(self.corpus.iter().flat_map(|path| path_argument("--corpus", path)));
        if let Some(only) = expansion.filter(|_| !self.corpus.is_empty()) {
            source.extend(["--expansion".into(), only.to_string()]);
        }
        let known = self.known_failures.as_deref().map(read_known).transpose()?;
        let runner = self.subject.runner(source).fail_fast(self.fail_fast).renew_with(renewal());
        let runner = self.names.narrow(runner.known_failures(known.unwrap_or_default()));
        let saved =
            self.replay.as_deref().map(oracle::import).transpose().map_err(Failure::bad_call)?;
        let mut implementation = self.subject.start()?;
        let progress = progress::start();
        let own_files = corpus::cases(&self.corpus, expansion, &progress)?;
        let built_in = saved.is_none().then(|| runner.cases_for(implementation.as_ref()));
        let cases =
            saved.into_iter().flatten().chain(built_in.into_iter().flatten()).chain(own_files);
        let cases = cases.inspect(|case| {
            if runner.selects(case) {
                progress.inc(1);
                progress.set_message(printable(&case.name).into_owned());
            }
        });
        let report = runner.run_cases(implementation.as_mut(), cases);
        implementation.obstacle().map_or(Ok(report), |obstacle| Err(Failure::bad_call(obstacle)))
    }
}

/// This call, with the list of known failures written in place of being read.
fn renewal() -> Vec<String> {
    let mut words = Vec::from_iter(std::env::args_os().map(|it| it.to_string_lossy().into_owned()));
    let command = words.split_off(words.iter().position(|it| it == "--").unwrap_or(words.len()));
    words.retain(|word| word != "--fail-fast");
    let renewing = |word: String| match word.strip_prefix("--known-failures") {
        Some(value) => format!("--write-known-failures{value}"),
        None => word,
    };
    words.into_iter().map(renewing).chain(command).collect()
}

fn read_known(path: &Path) -> Outcome<KnownFailures> {
    let bytes = storage::read_file(path, DEFAULT_MAX_SIZE).map_err(Failure::bad_call)?;
    let known = match worldcodec::decode_text(&bytes) {
        Ok(text) => text.parse(),
        // A comment may be in any code page.
        Err(error) => String::from_utf8_lossy(&bytes).parse().or(Err(error)),
    };
    known.map_err(|error| Failure::bad_call(format!("{}: {error}", path.display())))
}

fn save(path: &Option<PathBuf>, inputs: &[PathBuf], text: impl FnOnce() -> String) -> Outcome<()> {
    let Some(path) = path else { return Ok(()) };
    output::write(path, text().as_bytes(), &output::sparing(inputs)).map(drop)
}
