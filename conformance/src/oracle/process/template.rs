//! A tool that reads one file and writes another, run once for each case.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use worldcodec::{Error, ErrorKind};

use super::child::Child;
use super::{Limits, most_output};
use crate::oracle::text::{excerpt, shell_line};
use crate::oracle::{Answer, FaultKind, Implementation, Input, Op, Refusal};

const RUST_PANIC: i32 = 101;

/// A command line with `{input}` in it, and perhaps `{output}`, `{format}` and `{expansion}`.
///
/// It answers `roundtrip`. Without `{output}`, the file is taken from standard output. Exit codes
/// from 1 to 125 reject the input, except that of a Rust panic; any other end is a crash.
#[derive(Clone, Debug)]
pub struct Template {
    command: Vec<OsString>,
    limits: Limits,
}

fn mentions(command: &[OsString], placeholder: &str) -> bool {
    command.iter().any(|word| word.to_str().is_some_and(|word| word.contains(placeholder)))
}

impl Template {
    /// Whether a command line is a template: whether it has `{input}`.
    pub fn recognizes(command: &[OsString]) -> bool {
        mentions(command, "{input}")
    }

    /// Fails if the command has no `{input}`, or its program cannot be found.
    pub fn new(command: &[OsString], limits: Limits) -> worldcodec::Result<Self> {
        if !Self::recognizes(command) {
            return Err(Error::new(ErrorKind::InvalidArgument, "the command has no {input}"));
        }
        if cfg!(unix) && !is_program(&command[0]) {
            let message = format!("{:?} is not a program that can be run", command[0]);
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        Ok(Self { command: command.to_vec(), limits })
    }

    fn run(&self, input: Input<'_>) -> io::Result<Answer<Vec<u8>>> {
        let folder = tempfile::tempdir()?;
        let [source, target] =
            ["input", "output"].map(|stem| folder.path().join(format!("{stem}.{}", input.format)));
        fs::write(&source, input.data)?;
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
        let names_output = mentions(&self.command, "{output}");
        let stdout = if names_output { Stdio::null() } else { File::create(&target)?.into() };
        let mut child = Child::spawn(&words, self.limits, Stdio::null(), stdout)?;

        let (start, most, timeout) =
            (Instant::now(), most_output(input.data.len()), self.limits.timeout);
        let status = loop {
            let status = child.wait(Duration::from_millis(5));
            if fs::metadata(&target).is_ok_and(|file| file.len() > most as u64) {
                return Ok(Err(
                    child.broke(FaultKind::Flooded, format!("it wrote over {most} bytes"))
                ));
            } else if let Some(status) = status {
                break status;
            } else if start.elapsed() >= timeout {
                return Ok(Err(
                    child.broke(FaultKind::Hung, format!("it did not end in {timeout:?}"))
                ));
            }
        };
        Ok(match status.code() {
            Some(0) if target.is_file() => Ok(fs::read(&target)?),
            Some(0) => Err(child.broke(FaultKind::Junk, "it succeeded and wrote no file".into())),
            Some(code @ 1..=125) if code != RUST_PANIC => {
                // The folder's name is random, and would make each message a cause of its own.
                let stderr = child.stop().replace(&*folder.path().to_string_lossy(), ".");
                Err(Refusal::Rejected(stderr.lines().last().map_or(status.to_string(), Into::into)))
            }
            _ => Err(child.broke(FaultKind::Crashed, format!("it ended with {status}"))),
        })
    }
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
        excerpt(&shell_line(words.iter().map(AsRef::as_ref)), 80)
    }

    fn ops(&self) -> Vec<Op> {
        vec![Op::Roundtrip]
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        self.run(input).unwrap_or_else(|error| {
            Err(Refusal::broke(FaultKind::Crashed, format!("it could not be run: {error}")))
        })
    }
}
