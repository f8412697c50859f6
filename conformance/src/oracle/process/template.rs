//! A tool that reads one file and writes another, run once for each case.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use worldcodec::{Error, ErrorKind};

use super::child::Child;
use super::patience::Patience;
use super::{Limits, most_output};
use crate::oracle::protocol::as_json;
use crate::oracle::shell::posix_line;
use crate::oracle::text::excerpt;
use crate::oracle::{Answer, Breakdown, FaultKind, Implementation, Input, Op, Refusal, crash};

const RUST_PANIC: i32 = 101;
/// How a shell, `env` or `timeout` ends if it cannot run a program, or cannot find it.
const NOT_RUN: [i32; 2] = [126, 127];

/// A command line with `{input}` in it, and perhaps `{output}`, `{format}` and `{expansion}`.
///
/// It answers one op: `roundtrip`, `dump` or `open`. Without `{output}`, the file or the dump is taken
/// from standard output. Exit codes from 1 to 125 reject the input, unless a panic or a sanitizer is
/// the reason; any other end is a crash.
#[derive(Clone, Debug)]
pub struct Template {
    command: Vec<OsString>,
    op: Op,
    limits: Limits,
    patience: Patience,
    /// Whether the tool is known to be there.
    has_run: bool,
    obstacle: Option<String>,
}

fn mentions(command: &[OsString], placeholder: &str) -> bool {
    command.iter().any(|word| word.to_str().is_some_and(|word| word.contains(placeholder)))
}

impl Template {
    /// Whether a command line is a template: whether it has `{input}`.
    pub fn recognizes(command: &[OsString]) -> bool {
        mentions(command, "{input}")
    }

    /// Fails if the command has no `{input}`, if its program cannot be found, or if `ops` has several
    /// that it might answer.
    pub fn new(command: &[OsString], ops: &[Op], limits: Limits) -> worldcodec::Result<Self> {
        let mut own = [Op::Roundtrip, Op::Dump, Op::Open].into_iter().filter(|op| ops.contains(op));
        let op = own.next().unwrap_or(Op::Roundtrip);
        if let Some(other) = own.next() {
            return Err(Error::new(
                ErrorKind::InvalidArgument,
                format!("one command cannot be judged as both {op} and {other}"),
            ));
        }
        if !Self::recognizes(command) {
            return Err(Error::new(ErrorKind::InvalidArgument, "the command has no {input}"));
        }
        if cfg!(unix) && !is_program(&command[0]) {
            let message = format!("{:?} is not a program that can be run", command[0]);
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        Ok(Self {
            command: command.to_vec(),
            op,
            limits,
            patience: Patience::new(limits.timeout),
            has_run: false,
            obstacle: None,
        })
    }

    /// An error is an obstacle, and no fault of the tool's.
    fn run(&mut self, input: Input<'_>) -> Result<Answer<Vec<u8>>, String> {
        let folder = tempfile::tempdir().map_err(no_room)?;
        let [source, target] =
            ["input", "output"].map(|stem| folder.path().join(format!("{stem}.{}", input.format)));
        fs::write(&source, input.data).map_err(no_room)?;
        let fill = |word: &OsString| match word.to_str() {
            None => word.clone(),
            Some(word) => word
                .replace("{format}", input.format.name())
                .replace("{expansion}", input.expansion.map_or("", |expansion| expansion.name()))
                .replace("{input}", &source.to_string_lossy())
                .replace("{output}", &target.to_string_lossy())
                .into(),
        };
        let words: Vec<_> = self.command.iter().map(fill).collect();
        let stdout = if self.op == Op::Open || mentions(&self.command, "{output}") {
            Stdio::null()
        } else {
            File::create(&target).map_err(no_room)?.into()
        };
        let mut child = Child::spawn(&words, self.limits, Stdio::null(), stdout)
            .map_err(|error| format!("{:?} could not be run: {error}", words[0]))?;
        let (size, start) = (input.data.len(), Instant::now());
        let ending = self.await_end(&mut child, &target, size);
        self.patience.note(size, ending.is_ok().then(|| start.elapsed()));
        let had_run = std::mem::replace(&mut self.has_run, true);
        let status = match ending {
            Ok(status) => status,
            Err(how) => return Ok(Err(Refusal::Broke(child.stop_for(how)))),
        };

        // The folder's name is random, and would make each message a cause of its own.
        let stderr = child.stop().replace(&*folder.path().to_string_lossy(), ".");
        if self.limits.allow_for_a_sanitizer(&stderr) {
            return self.run(input);
        }
        let last_line = || stderr.lines().last().map_or(status.to_string(), |it| excerpt(it, 4096));
        // A tool that found the disk full may have failed in any way, or have written too little.
        let room = if status.success() { &[0] } else { input.data };
        fs::write(folder.path().join("room"), room).map_err(no_room)?;
        Ok(match status.code().filter(|&code| code != RUST_PANIC && !crash::is_reported(&stderr)) {
            Some(0) if self.op == Op::Open => Ok(Vec::new()),
            Some(0) => fs::read(&target).map_err(|_| {
                let how =
                    Breakdown::new(FaultKind::Junk, "no file", "it succeeded and wrote no file");
                Refusal::Broke(Breakdown { stderr: crash::worth_showing(&stderr), ..how })
            }),
            Some(code) if NOT_RUN.contains(&code) && !had_run => {
                return Err(format!("the command could not be run: {}", last_line()));
            }
            Some(1..=125) => Err(Refusal::Rejected(last_line())),
            _ => {
                Err(Refusal::Broke(Breakdown::of_death(format!("it ended with {status}"), &stderr)))
            }
        })
    }

    /// Waits for the tool, which was given a file of `size` bytes and writes to `target`.
    fn await_end(
        &self,
        child: &mut Child,
        target: &Path,
        size: usize,
    ) -> Result<ExitStatus, Breakdown> {
        let (start, timeout, most) =
            (Instant::now(), self.patience.for_question(size), most_output(size));
        loop {
            let status = child.wait(Duration::from_millis(5));
            if fs::metadata(target).is_ok_and(|file| file.len() > most as u64) {
                let message = format!("it wrote over {most} bytes");
                return Err(Breakdown::new(FaultKind::Flooded, "a file without end", message));
            } else if let Some(status) = status {
                return Ok(status);
            } else if start.elapsed() >= timeout {
                let message = format!("it did not end in {timeout:.1?}");
                return Err(Breakdown::new(FaultKind::Hung, "no end", message));
            }
        }
    }
}

fn no_room(error: io::Error) -> String {
    let folder = std::env::temp_dir();
    format!("the temporary folder {} cannot be written to: {error}", folder.display())
}

fn is_program(word: &OsStr) -> bool {
    let is_executable = |path: &Path| {
        fs::metadata(path).is_ok_and(|file| {
            #[cfg(unix)]
            if std::os::unix::fs::MetadataExt::mode(&file) & 0o111 == 0 {
                return false;
            }
            file.is_file()
        })
    };
    if word.as_encoded_bytes().contains(&b'/') {
        return is_executable(word.as_ref());
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| is_executable(&folder.join(word)))
}

impl Implementation for Template {
    fn name(&self) -> String {
        let words: Vec<_> = self.command.iter().map(|word| word.to_string_lossy()).collect();
        excerpt(&posix_line(&Vec::from_iter(words.iter().map(AsRef::as_ref))), 80)
    }

    fn ops(&self) -> Vec<Op> {
        vec![self.op]
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        self.run(input)
            .unwrap_or_else(|why| Err(Refusal::Unsupported(self.obstacle.insert(why).clone())))
    }

    fn open(&mut self, input: Input<'_>) -> Answer<()> {
        self.roundtrip(input).map(drop)
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        self.roundtrip(input).map(|output| as_json(&output))
    }

    fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }
}
