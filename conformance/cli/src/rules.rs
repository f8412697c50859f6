//! `rules`.

use std::process::ExitCode;

use clap::Args;
use worldcodec::{Rule, rules};

use crate::failure::{Failure, Outcome};
use crate::output::Lines;

/// List the rules that `check` applies: id, severity, what each rests on, and what it reports
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec rules wdl.zero-tail pfs
  worldcodec rules --json | jq -r 'select(.severity == \"error\") | .id'")]
pub struct Rules {
    /// Only these: an id such as wdl.zero-tail, or either half of one
    #[arg(value_name = "RULE")]
    names: Vec<String>,
    /// Print one JSON object for each rule
    #[arg(long)]
    json: bool,
}

impl Rules {
    pub fn run(self) -> Outcome {
        if let Some(name) = self.names.iter().find(|name| !rules().any(|it| is_meant(it, name))) {
            let distance = |id: &&str| strsim::osa_distance(id, name);
            let nearest = rules().map(|rule| rule.id).min_by_key(distance).unwrap_or_default();
            return Err(Failure::bad_call(format!(
                "there is no rule {name}; the nearest is {nearest}"
            )));
        }
        let is_wanted = |rule: &&Rule| {
            self.names.is_empty() || self.names.iter().any(|name| is_meant(rule, name))
        };
        let width = rules().filter(is_wanted).map(|rule| rule.id.len()).max().unwrap_or(0);
        let mut lines = Lines::new();
        for rule @ Rule { id, severity, evidence, summary, .. } in rules().filter(is_wanted) {
            if self.json {
                lines.print_json(rule)?;
            } else {
                lines.print(format_args!("{id:width$}  {severity:7}  {evidence:14}  {summary}"))?;
            }
        }
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn is_meant(rule: &Rule, name: &str) -> bool {
    rule.id.split('.').chain([rule.id]).any(|part| part.eq_ignore_ascii_case(name))
}
