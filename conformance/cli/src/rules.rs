//! `rules`.

use std::io;
use std::process::ExitCode;

use clap::Args;
use worldcodec::{Policy, Rule, rules};

use crate::failure::{Failure, Outcome};
use crate::output::Lines;

/// The width of a terminal, less a margin.
const LINE_WIDTH: usize = 78;

/// List the rules that `check` applies, or explain one
///
/// The list has each rule's id, its severity, what it rests on and what it reports. A rule that is
/// named by its id is explained: why it matters, what it rests on, and how to mend it.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec rules wdl.zero-tail
  worldcodec rules pfs mpq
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
            return Err(Failure::bad_call(no_such_rule(name)));
        }
        let is_wanted = |rule: &&Rule| {
            self.names.is_empty() || self.names.iter().any(|name| is_meant(rule, name))
        };
        let width = rules().filter(is_wanted).map(|rule| rule.id.len()).max().unwrap_or(0);
        let is_only_one = rules().filter(is_wanted).count() == 1;
        let mut lines = Lines::new();
        for rule @ Rule { id, severity, evidence, summary, .. } in rules().filter(is_wanted) {
            if self.json {
                lines.print_json(rule)?;
                continue;
            }
            let severity =
                rule.otherwise.map_or(severity.to_string(), |other| format!("{severity}/{other}"));
            lines.print(format_args!("{id:width$}  {severity:13}  {evidence:14}  {summary}"))?;
            if is_only_one || self.names.iter().any(|name| name.eq_ignore_ascii_case(id)) {
                explain(&mut lines, rule)?;
            }
        }
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn is_meant(rule: &Rule, name: &str) -> bool {
    rule.id.split('.').chain([rule.id]).any(|part| part.eq_ignore_ascii_case(name))
}

fn explain(lines: &mut Lines, rule: &Rule) -> io::Result<()> {
    for (heading, text) in [
        ("Why it matters", rule.why),
        ("What it rests on", rule.basis),
        ("How to mend it", rule.remedy),
    ] {
        lines.print(format_args!("  {heading}:"))?;
        let mut line = String::from("   ");
        for word in text.split(' ') {
            if line.len() + word.len() >= LINE_WIDTH {
                lines.print(std::mem::replace(&mut line, "   ".into()))?;
            }
            line.extend([" ", word]);
        }
        lines.print(line)?;
    }
    Ok(())
}

/// An argument of `--allow` or `--deny`.
pub fn parse_id(name: &str) -> Result<String, String> {
    Policy::new().allow(name).map(|_| name.into()).map_err(|_| no_such_rule(name))
}

fn no_such_rule(name: &str) -> String {
    let distance = |rule: &&Rule| (!is_meant(rule, name), strsim::osa_distance(rule.id, name));
    let is_near = |rule: &&Rule| distance(rule) <= (true, name.len() / 2);
    match rules().min_by_key(distance).filter(is_near) {
        Some(rule) => format!("there is no rule {name}; the nearest is {}", rule.id),
        None => format!("there is no rule {name}; `worldcodec rules` lists them"),
    }
}
