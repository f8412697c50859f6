//! The flags that choose cases.

use clap::Args;
use worldcodec::Format;
use worldcodec::wdl::Expansion;
use worldcodec_conformance::oracle::{Op, Runner};

/// Chooses by what a case is.
#[derive(Args)]
pub struct Kinds {
    /// Only these formats: wdl, wld, scn
    #[arg(long = "format", value_name = "FORMAT", value_delimiter = ',')]
    formats: Vec<Format>,
    /// Only WDL cases, of these expansions
    #[arg(long = "expansion", value_name = "EXPANSION", value_delimiter = ',')]
    pub expansions: Vec<Expansion>,
    /// Only these ops: roundtrip, decode, encode, validate, edit, convert, open, dump
    #[arg(long = "op", value_name = "OP", value_delimiter = ',')]
    pub ops: Vec<Op>,
}

impl Kinds {
    pub fn narrow(&self, runner: Runner) -> Runner {
        runner
            .formats(self.formats.iter().copied())
            .expansions(self.expansions.iter().copied())
            .ops(self.ops.iter().copied())
    }
}

/// Chooses by what a case is called.
#[derive(Args)]
pub struct Names {
    /// Only the cases with such a name, in which * stands for anything; can be repeated
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Leave out the cases with such a name; can be repeated
    #[arg(long = "skip", value_name = "PATTERN")]
    skipped: Vec<String>,
}

impl Names {
    pub fn narrow(&self, runner: Runner) -> Runner {
        self.skipped.iter().fold(self.patterns.iter().fold(runner, Runner::named), Runner::skip)
    }
}
