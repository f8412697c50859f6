//! `rules`.

use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use worldcodec::{Rule, rules};

use crate::failure::Outcome;
use crate::output::Lines;

/// List the rules that `check` applies: id, severity, what each rests on, and what it reports
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec rules | grep wdl.zero-tail
  worldcodec rules --json | jq -r 'select(.severity == \"error\") | .id'")]
pub struct Rules {
    /// Print one JSON object for each rule
    #[arg(long)]
    json: bool,
}

impl Rules {
    pub fn run(self) -> Outcome {
        let width = rules().map(|rule| rule.id.len()).max().unwrap_or(0);
        let mut lines = Lines::new();
        for Rule { id, severity, evidence, summary, .. } in rules() {
            if self.json {
                lines.print(json!({
                    "id": id,
                    "severity": severity.to_string(),
                    "evidence": evidence.to_string(),
                    "summary": summary,
                }))?;
            } else {
                lines.print(format_args!("{id:width$}  {severity:7}  {evidence:14}  {summary}"))?;
            }
        }
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
