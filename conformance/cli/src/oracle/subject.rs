//! The arguments that `conform` and `hunt` share: what to run, and how to judge it.

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use clap::Args;
use worldcodec_conformance::oracle::{
    Adapter, Implementation, Limits, Runner, StartFailure, Template,
};

use super::filters::Kinds;
use crate::failure::{Failure, Outcome};
use crate::output::say;

#[derive(Args)]
pub struct Subject {
    #[command(flatten)]
    pub kinds: Kinds,
    /// Pass output that means the same in other bytes
    #[arg(long)]
    allow_respelling: bool,
    /// Count advice, which rests on our inference alone, as failure
    #[arg(long)]
    strict: bool,
    /// Leave out of the judgement the fields with such a name, as in "fragments[mesh].uvs"; * stands
    /// for anything; can be repeated
    #[arg(long = "ignore-field", value_name = "PATTERN")]
    ignored: Vec<String>,
    /// The time allowed for one answer [default: 10, and less once the program has hung]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The memory allowed to the program on Linux, or 0 for any amount [default: 2048]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<u64>,
    /// An adapter; or a tool to run once for each file, with {input} and perhaps {output},
    /// {format} and {expansion} among its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}

impl Subject {
    pub fn start(&self) -> Outcome<Box<dyn Implementation>> {
        let mut limits = Limits::default();
        limits.timeout = self.timeout;
        limits.memory_mib = self.max_memory.or(limits.memory_mib).filter(|&mib| mib > 0);
        if Template::recognizes(&self.command) {
            return Ok(Box::new(
                Template::new(&self.command, &self.kinds.ops, limits).map_err(Failure::bad_call)?,
            ));
        }
        let adapter = Adapter::start(&self.command, limits).map_err(|error| {
            let Some(failure) = error.source().and_then(<dyn Error>::downcast_ref::<StartFailure>)
            else {
                return Failure::bad_call(error);
            };
            // A failure is one line, so what the program said goes ahead of it.
            failure.stderr.lines().for_each(|line| say(format_args!("  stderr | {line}")));
            Failure::bad_call(failure)
        })?;
        Ok(Box::new(adapter))
    }

    /// Whether it is taken to print the file again, though nobody has said that it does.
    pub fn is_taken_to_print_files(&self) -> bool {
        let has_output = self.command.iter().any(|it| it.to_string_lossy().contains("{output}"));
        Template::recognizes(&self.command) && self.kinds.ops.is_empty() && !has_output
    }

    /// `source` is the arguments that make `conform` find the same cases again.
    pub fn runner(&self, source: Vec<String>) -> Runner {
        let program = std::env::args_os().next().unwrap_or_else(|| "worldcodec".into());
        let mut before = vec![program.to_string_lossy().into(), "conform".into()];
        before.extend(source);
        before.extend(self.allow_respelling.then(|| "--allow-respelling".into()));
        before.extend(self.strict.then(|| "--strict".into()));
        before.extend(self.ignored.iter().flat_map(|it| ["--ignore-field".into(), it.clone()]));
        for (flag, value) in [
            ("--timeout", self.timeout.map(|time| time.as_secs_f64().to_string())),
            ("--max-memory", self.max_memory.map(|mib| mib.to_string())),
        ] {
            before.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        }
        let command = self.command.iter().map(|word| word.to_string_lossy().into());
        self.kinds
            .narrow(self.ignored.iter().fold(Runner::new(), Runner::ignore_field))
            .allow_respelling(self.allow_respelling)
            .strict(self.strict)
            .rerun_with(before, ["--".into()].into_iter().chain(command).collect())
    }
}

/// A flag and its path, as words that parse back even if the path starts with a dash.
pub fn path_argument(flag: &str, path: &Path) -> [String; 2] {
    let path = path.to_string_lossy();
    [flag.into(), if path.starts_with('-') { format!("./{path}") } else { path.into() }]
}
