//! A process that cannot outlive us, nor leave children behind.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{self, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::Limits;
#[cfg(unix)]
use super::group::Group;
#[cfg(windows)]
use super::job::Job;
use crate::oracle::{Breakdown, crash};

/// Standard error is condensed whenever it has grown to this many bytes.
const MOST_STDERR: usize = 1 << 20;
/// How long a process that is on its way out is given to get there.
pub(super) const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Child {
    #[cfg(not(windows))]
    process: process::Child,
    #[cfg(windows)]
    process: Job,
    group: Group,
    stderr: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when standard error has been read to its end.
    stderr_open: mpsc::Receiver<()>,
}

impl Child {
    pub fn spawn(
        words: &[OsString],
        limits: Limits,
        stdin: Stdio,
        stdout: Stdio,
    ) -> io::Result<Self> {
        if words.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the command is empty"));
        }
        let group = Group::new()?;
        let mut command = group.command(words, limits);
        if let Some(mib) = limits.memory_mib.filter(|_| limits.is_sanitized) {
            // The user's own options come last, and so win.
            let own = std::env::var("ASAN_OPTIONS").unwrap_or_default();
            command.env(
                "ASAN_OPTIONS",
                format!("max_allocation_size_mb={mib}:hard_rss_limit_mb={mib}:{own}"),
            );
        }
        command.stdin(stdin).stdout(stdout).stderr(Stdio::piped());
        #[cfg(not(windows))]
        let mut process = command.spawn()?;
        #[cfg(windows)]
        let mut process = Job::spawn(command)?;
        let mut pipe = process.stderr.take().expect("it was piped");
        let (open, stderr_open) = mpsc::channel();
        let child = Self { process, group, stderr: Arc::default(), stderr_open };
        let stderr = Arc::clone(&child.stderr);
        std::thread::Builder::new().spawn(move || {
            let (_open, mut block) = (open, [0; 8192]);
            while let Ok(len @ 1..) = pipe.read(&mut block) {
                let mut stderr = stderr.lock().unwrap_or_else(PoisonError::into_inner);
                stderr.extend_from_slice(&block[..len]);
                if stderr.len() >= MOST_STDERR {
                    crash::condense(&mut stderr);
                }
            }
        })?;
        Ok(child)
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.process.stdin.take().zip(self.process.stdout.take())
    }

    /// How the process ended, if it does within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.process.try_wait().ok().flatten();
            if status.is_some() || start.elapsed() >= patience {
                return status;
            }
            std::thread::sleep(Duration::from_micros(500));
        }
    }

    /// What was written to standard error since the last call.
    pub fn take_stderr(&self) -> String {
        let bytes =
            std::mem::take(&mut *self.stderr.lock().unwrap_or_else(PoisonError::into_inner));
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }

    /// Kills the process and its children, and gives their standard error.
    pub fn stop(&mut self) -> String {
        self.kill();
        let _ = self.stderr_open.recv_timeout(GRACE);
        self.take_stderr()
    }

    /// Stops the process for what it did.
    pub fn stop_for(&mut self, breakdown: Breakdown) -> Breakdown {
        Breakdown { stderr: crash::worth_showing(&self.stop()), ..breakdown }
    }

    /// Adds what a process that goes on has logged to an error that it reported.
    pub fn explain(&self, error: Breakdown) -> Breakdown {
        // Its log comes through another pipe than its reply.
        std::thread::sleep(Duration::from_millis(2));
        match self.take_stderr() {
            log if log.is_empty() || !error.stderr.is_empty() => error,
            log => Breakdown {
                cause: crash::cause(&log).unwrap_or(error.cause),
                stderr: crash::worth_showing(&log),
                ..error
            },
        }
    }

    /// Says how a process ended that should have gone on.
    pub fn died(&mut self) -> Breakdown {
        let message = match self.wait(GRACE) {
            Some(status) => format!("it ended with {status}"),
            None => "it closed its standard output".into(),
        };
        Breakdown::of_death(message, &self.stop())
    }

    fn kill(&mut self) {
        self.group.kill();
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Elsewhere there are no process groups, and memory is not capped.
#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn new() -> io::Result<Self> {
        Ok(Self)
    }

    fn command(&self, words: &[OsString], _: Limits) -> process::Command {
        let mut command = process::Command::new(&words[0]);
        command.args(&words[1..]);
        command
    }

    fn kill(&mut self) {}
}
