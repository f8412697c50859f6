//! A program and all that it starts, to be killed together however we end.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use super::Limits;

/// Waits for a pipe from us to close, and then does as [`Group::kill`] does. The system closes that
/// pipe however we end, so Ctrl-C, SIGTERM and SIGKILL need no handler.
const GUARD: &str = r#"
trap '' HUP INT TERM
read line
while marked=$(grep -ls "^Max resident set  *$1 " /proc/[0-9]*/limits); [ "$marked" != "$killed" ]; do
    for path in $marked; do path=${path#/proc/}; kill -s KILL "${path%/limits}"; done
    killed=$marked
done
kill -s KILL 0
"#;

/// A process group that is led by a guard.
///
/// A process can leave its group, as `timeout` and `setsid` do, and lose its parent and its
/// environment. So on Linux each also inherits a mark: a random limit on resident memory, which the
/// kernel shows and does not enforce.
pub(super) struct Group {
    guard: Option<Child>,
    mark_kib: u64,
}

impl Group {
    pub fn new() -> io::Result<Self> {
        // Far above any limit that is meant as one.
        let mark_kib = 1 << 50 | RandomState::new().hash_one(()) >> 14;
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", &format!("killed=; {GUARD}"), "sh", &(mark_kib * 1024).to_string()]);
        guard.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { guard: Some(guard.spawn()?), mark_kib })
    }

    pub fn command(&self, words: &[OsString], limits: Limits) -> Command {
        // The data limit, unlike that on address space, spares runtimes that reserve terabytes.
        let cap = limits
            .memory_mib
            .filter(|_| !limits.is_sanitized)
            .map(|mib| format!("-d {}", mib.saturating_mul(1024)));
        let mark = cfg!(target_os = "linux").then(|| format!("-S -m {}", self.mark_kib));
        // Setting a limit fails only if a lower one is in force already.
        let settings = cap.into_iter().chain(mark).map(|it| format!("ulimit {it} 2>/dev/null; "));
        let script = format!("ulimit -c 0; {}exec \"$@\"", settings.collect::<String>());
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &script, "sh"]).args(words);
        command.process_group(self.guard.as_ref().map_or(0, |guard| guard.id().cast_signed()));
        command
    }

    pub fn kill(&mut self) {
        // Until the guard is waited for, no other group can have its number.
        if let Some(mut guard) = self.guard.take() {
            #[cfg(target_os = "linux")]
            kill_marked(self.mark_kib * 1024);
            let _ = kill_process_group(Pid::from_child(&guard), Signal::KILL);
            let _ = guard.wait();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Goes round until it finds no new process, since one may fork while the others are killed.
#[cfg(target_os = "linux")]
fn kill_marked(mark: u64) {
    use std::collections::HashSet;
    use std::fs;

    let mark = mark.to_string();
    let is_marked = |id: &i32| {
        let limits = fs::read_to_string(format!("/proc/{id}/limits")).unwrap_or_default();
        let limit = limits.lines().find_map(|line| line.strip_prefix("Max resident set"));
        limit.and_then(|limit| limit.split_whitespace().next()) == Some(&mark)
    };
    let mut killed = HashSet::new();
    loop {
        let before = killed.len();
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        for process in ids.filter(is_marked).filter_map(Pid::from_raw) {
            if killed.insert(process) {
                let _ = rustix::process::kill_process(process, Signal::KILL);
            }
        }
        if killed.len() == before {
            return;
        }
    }
}
