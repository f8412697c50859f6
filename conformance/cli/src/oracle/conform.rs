//! `conform`.

use std::path::{Path, PathBuf};

use clap::Args;
use worldcodec::{DEFAULT_MAX_SIZE, storage};
use worldcodec_conformance::oracle::{self, KnownFailures, Report};
use worldcodec_conformance::suite;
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
    /// Which version of the suite; without it, that of the known failures, or else the latest
    #[arg(long, value_name = "N", value_parser = super::suite_versions(), conflicts_with = "replay")]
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
        let inputs = Vec::from_iter(self.known_failures.clone());
        save(&self.junit, &inputs, || report.to_junit())?;
        save(&self.html, &inputs, || oracle::html(std::slice::from_ref(&report)))?;
        // A list may be renewed in place.
        save(&self.write_known_failures, &[], || KnownFailures::of(&report).to_string())?;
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
        let version = self.suite_version(known.as_ref());
        if self.replay.is_none() && version != suite::VERSION {
            source.extend(["--suite".into(), version.to_string()]);
        }
        let runner = self.subject.runner(source).suite(version).fail_fast(self.fail_fast);
        let runner = self.names.narrow(runner.known_failures(known.unwrap_or_default()));
        let saved =
            self.replay.as_deref().map(oracle::import).transpose().map_err(Failure::bad_call)?;
        let mut implementation = self.subject.start()?;
        let progress = progress::start();
        let own_files = corpus::cases(&self.corpus, expansion, &progress)?;
        let cases = saved
            .or_else(|| runner.cases_for(implementation.as_ref()))
            .into_iter()
            .flatten()
            .chain(own_files);
        let cases = cases.inspect(|case| {
            if runner.selects(case) {
                progress.inc(1);
                progress.set_message(printable(&case.name).into_owned());
            }
        });
        let report = runner.run_cases(implementation.as_mut(), cases);
        implementation.obstacle().map_or(Ok(report), |obstacle| Err(Failure::bad_call(obstacle)))
    }

    fn suite_version(&self, known: Option<&KnownFailures>) -> u32 {
        let (listed, latest) = (known.and_then(KnownFailures::suite), suite::VERSION);
        if let Some(old) =
            listed.filter(|&old| old < latest && self.suite.is_none() && self.replay.is_none())
        {
            say(format_args!(
                "note: the known failures are for suite {old}, so that is what runs. To move up, run once with \
                 `--suite {latest} --write-known-failures FILE` in place of --known-failures; to stay, add `--suite {old}`"
            ));
        }
        self.suite.or(listed).unwrap_or(latest)
    }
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
