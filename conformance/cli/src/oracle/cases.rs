//! `export` and `generate`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::wdl::Expansion;
use worldcodec::{Format, storage};
use worldcodec_conformance::text::counted;
use worldcodec_conformance::{generate, oracle, suite};

use super::filters::{Kinds, Names};
use crate::failure::{Failure, Outcome};
use crate::output::say;

/// Write the conformance suite as plain files, with a manifest
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec export tests/worldcodec
  worldcodec export one --case wdl/wotlk/odd/zero-tail
  jq -r '.cases[] | select(.acceptance == \"reject\") | .input' tests/worldcodec/manifest.json")]
pub struct Export {
    /// A folder that is empty or does not exist yet
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    kinds: Kinds,
    /// Fail unless the suite is of this version
    #[arg(long, value_name = "N", value_parser = super::suite_version)]
    suite: Option<u32>,
}

impl Export {
    pub fn run(self) -> Outcome {
        let filters = self.names.narrow(self.kinds.narrow(oracle::Runner::new()));
        let cases = suite::cases_where(|case| filters.selects(case));
        if cases.is_empty() {
            return Err(Failure::bad_call("no case fits the filters"));
        }
        oracle::export(&self.folder, &cases).map_err(Failure::bad_call)?;
        let count = counted(cases.len(), "case");
        say(format_args!("wrote {count} of suite {} to {}", suite::VERSION, self.folder.display()));
        Ok(ExitCode::SUCCESS)
    }
}

/// Write random valid files; in one release, a seed always gives the same file
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec generate --format scn --count 100 --out scenes
  worldcodec generate --expansion legion --seed 7 --out maps")]
pub struct Generate {
    /// The folder, in which each file is named by its seed
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Only these formats: wdl, wld, scn
    #[arg(long = "format", value_name = "FORMAT", value_delimiter = ',')]
    formats: Vec<Format>,
    /// Write WDLs of this expansion; without it, the seed picks one
    #[arg(long)]
    expansion: Option<Expansion>,
    /// The first file's seed; each next file has the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many files of each format
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let formats = match (&self.formats[..], self.expansion) {
            ([], None) => Format::ALL,
            ([], Some(_)) => &[Format::Wdl],
            (formats, Some(_)) if !formats.contains(&Format::Wdl) => {
                return Err(Failure::bad_call("--expansion applies only to the format wdl"));
            }
            (formats, _) => formats,
        };
        std::fs::create_dir_all(&self.out)
            .map_err(|error| Failure::bad_call(format!("{}: {error}", self.out.display())))?;
        for &format in formats {
            for seed in (0..self.count as u64).map(|index| self.seed.wrapping_add(index)) {
                let expansion = self.expansion.filter(|_| format == Format::Wdl);
                let (stem, bytes) = match generate::valid(format, expansion, seed) {
                    // A WDL does not say which expansion it is for, so its name has to.
                    worldcodec::Document::Wdl(map) => {
                        (format!("{seed}-{}", map.expansion()), map.encode()?)
                    }
                    document => (seed.to_string(), document.encode()?),
                };
                storage::write_atomically(self.out.join(format!("{stem}.{format}")), &bytes)?;
            }
        }
        let count = counted(self.count.saturating_mul(formats.len()), "file");
        say(format_args!("wrote {count} to {}", self.out.display()));
        Ok(ExitCode::SUCCESS)
    }
}
