//! A process that cannot outlive us, nor leave children behind.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::Limits;
use crate::oracle::{Breakdown, FaultKind, Refusal};

const STDERR_TAIL: usize = 4096;
/// How long a process that is on its way out is given to get there.
pub(super) const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Child {
    process: process::Child,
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
        let mut process = group
            .command(words, limits)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(Stdio::piped())
            .spawn()?;
        let mut pipe = process.stderr.take().expect("it was piped");
        let (open, stderr_open) = mpsc::channel();
        let child = Self { process, group, stderr: Arc::default(), stderr_open };
        let tail = Arc::clone(&child.stderr);
        std::thread::Builder::new().spawn(move || {
            let (_open, mut block) = (open, [0; 8192]);
            while let Ok(len @ 1..) = pipe.read(&mut block) {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend_from_slice(&block[..len]);
                let excess = tail.len().saturating_sub(STDERR_TAIL);
                tail.drain(..excess);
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

    /// The end of what was written to standard error since the last call.
    pub fn take_stderr(&self) -> String {
        let tail = std::mem::take(&mut *self.stderr.lock().unwrap_or_else(PoisonError::into_inner));
        String::from_utf8_lossy(&tail).trim().to_owned()
    }

    /// Kills the process and its children, and gives the end of their standard error.
    pub fn stop(&mut self) -> String {
        self.kill();
        let _ = self.stderr_open.recv_timeout(GRACE);
        self.take_stderr()
    }

    /// Stops the process for what it did.
    pub fn broke(&mut self, kind: FaultKind, message: String) -> Refusal {
        Refusal::Broke(Breakdown { kind, message, stderr: self.stop() })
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

/// A process group, led by a shell that kills it as soon as a pipe from us closes. The system
/// closes that pipe however we end, so Ctrl-C, SIGTERM and SIGKILL need no handler.
#[cfg(unix)]
struct Group(Option<process::Child>);

#[cfg(unix)]
impl Group {
    fn new() -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        leader.spawn().map(|leader| Self(Some(leader)))
    }

    fn command(&self, words: &[OsString], limits: Limits) -> Command {
        use std::os::unix::process::CommandExt;

        // The data limit, unlike that on address space, spares runtimes that reserve terabytes.
        // Setting it fails only if a lower one is in force already.
        let cap = limits.memory_mib.map_or(String::new(), |mib| {
            format!("ulimit -d {} 2>/dev/null; ", mib.saturating_mul(1024))
        });
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(format!("ulimit -c 0; {cap}exec \"$@\"")).arg("sh").args(words);
        command.process_group(self.0.as_ref().map_or(0, |leader| leader.id().cast_signed()));
        command
    }

    fn kill(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};

        // Until the leader is waited for, no other group can have its number.
        if let Some(mut leader) = self.0.take() {
            let _ = kill_process_group(Pid::from_child(&leader), Signal::KILL);
            let _ = leader.wait();
        }
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Elsewhere only the process itself is killed, and memory is not capped.
#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn new() -> io::Result<Self> {
        Ok(Self)
    }

    fn command(&self, words: &[OsString], _: Limits) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
    }

    fn kill(&mut self) {}
}
