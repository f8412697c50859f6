//! `hunt`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use worldcodec_conformance::oracle;
use worldcodec_conformance::text::{counted, printable};

use super::subject::{Subject, path_argument, seconds};
use crate::failure::{Failure, Outcome};

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Fuzz an implementation against our codec, and save a shrunk file for each disagreement
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec hunt --seconds 30 --out found -- python adapter.py
  worldcodec hunt --cases 500 --seed 7 --format scn --out found -- ./adapter
  worldcodec conform --replay found -- ./adapter")]
pub struct Hunt {
    /// The folder for the files, their notes and a manifest; an earlier hunt's is added to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// How long to search [default: 30, or with --cases no limit]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<Duration>,
    /// How many cases to try; without --seconds, the result does not depend on the machine's speed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Picks the series of cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    subject: Subject,
}

impl Hunt {
    pub fn run(self) -> Outcome {
        let mut implementation = self.subject.start()?;
        let hunt =
            oracle::Hunt::new(self.subject.runner(path_argument("--replay", &self.out).into()))
                .seed(self.seed)
                .cases(self.cases.unwrap_or(u64::MAX))
                .time(self.seconds.or(self.cases.is_none().then_some(DEFAULT_TIME)));
        let (mut finds, mut printed) = (0, Ok(()));
        let summary = hunt.run(implementation.as_mut(), &self.out, |find| {
            finds += 1;
            let (label, path) =
                (if find.is_new { "saved" } else { "same as" }, find.path.to_string_lossy());
            if printed.is_ok() {
                printed =
                    super::print(&format!("{}{label:>10}  {}\n\n", find.check, printable(&path)));
            }
        });
        let oracle::HuntSummary { answered, stopped, .. } = summary.map_err(Failure::bad_call)?;
        printed?;
        let (cases, faults) = (counted(answered as usize, "case"), counted(finds, "disagreement"));
        let stopped = stopped.map_or(String::new(), |why| format!("; stopped {why}"));
        super::print(&format!("{}: {cases} answered, {faults}{stopped}\n", implementation.name()))?;
        if answered == 0 {
            super::print("FAILED: every answer was `unsupported`\n")?;
        }
        Ok(super::verdict(finds == 0 && answered > 0))
    }
}
