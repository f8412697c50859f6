//! One life of an adapter: lines in, lines out.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::child::{Child, GRACE};
use super::{Limits, most_output};
use crate::oracle::{Breakdown, FaultKind, Reference, serve};

/// How often to look for a process that died while a child of its own holds its output open.
const PULSE: Duration = Duration::from_millis(100);
const PIECE_SIZE: usize = 64 << 10;
/// How many times as long as ours a reply may be, with its spaces, escapes and longer floats.
const WORDINESS: usize = 8;

/// A thread serves each pipe, so that no read or write can block us.
pub(super) struct Session {
    pub child: Child,
    /// `None` once the adapter's input is closed.
    requests: Option<mpsc::Sender<Vec<u8>>>,
    /// Lines, the long ones in several pieces.
    pieces: mpsc::Receiver<Vec<u8>>,
}

impl Session {
    pub fn spawn(command: &[OsString], limits: Limits) -> io::Result<Self> {
        let mut child = Child::spawn(command, limits, Stdio::piped(), Stdio::piped())?;
        let (mut stdin, stdout) = child.take_pipes().expect("they were piped");
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(&line)))?;

        let (read, pieces) = mpsc::sync_channel(16);
        thread::Builder::new().spawn(move || {
            let (mut stdout, mut piece) =
                (BufReader::with_capacity(PIECE_SIZE, stdout), Vec::new());
            while let Ok(1..) =
                stdout.by_ref().take(PIECE_SIZE as u64).read_until(b'\n', &mut piece)
                && read.send(std::mem::take(&mut piece)).is_ok()
            {}
        })?;
        Ok(Self { child, requests: Some(requests), pieces })
    }

    /// Sends a line, and gives the next that comes.
    pub fn exchange(&mut self, request: &[u8], timeout: Duration) -> Result<Vec<u8>, Breakdown> {
        if let Some(requests) = &self.requests {
            // If nobody takes it, the process has ended, and the wait below says how.
            let _ = requests.send(request.to_vec());
        }
        let (mut start, mut was_dead, mut line) = (Instant::now(), false, Vec::new());
        let (mut longest, mut is_measured) = (most_output(request.len()), false);
        loop {
            match self.pieces.recv_timeout(PULSE) {
                Ok(piece) => line.extend(piece),
                Err(RecvTimeoutError::Timeout) if !was_dead => {
                    was_dead = self.child.wait(Duration::ZERO).is_some();
                }
                Err(_) => return Err(self.child.died()),
            }
            // A small file can have a huge JSON form, as when all its slots share one tile.
            if line.len() > longest && !is_measured {
                let measuring = Instant::now();
                longest = longest.saturating_add(own_reply_size(request).saturating_mul(WORDINESS));
                (start, is_measured) = (start + measuring.elapsed(), true);
            }
            let (kind, cause, message) = if line.len() > longest {
                let message = format!("it printed a line of over {longest} bytes");
                (FaultKind::Flooded, "a line without end", message)
            } else if line.ends_with(b"\n") {
                return Ok(line);
            } else if !was_dead && start.elapsed() >= timeout {
                let hint = "a reply must end with a line break and be flushed";
                (FaultKind::Hung, "no reply", format!("no reply in {timeout:.1?} ({hint})"))
            } else {
                continue;
            };
            return Err(self.child.stop_for(Breakdown::new(kind, cause, message)));
        }
    }

    /// What the adapter prints unasked within `patience`: a line, or the start of a long one.
    pub fn overhear(&mut self, patience: Duration) -> Option<Vec<u8>> {
        let mut line = self.pieces.recv_timeout(patience).ok()?;
        while !line.ends_with(b"\n")
            && line.len() < most_output(0)
            && let Ok(piece) = self.pieces.recv_timeout(PULSE)
        {
            line.extend(piece);
        }
        Some(line)
    }

    /// Closes the adapter's input and lets it finish, so that it can write a profile, say. Gives the
    /// first line that it still prints.
    pub fn close(&mut self) -> Option<Vec<u8>> {
        self.requests = None;
        let start = Instant::now();
        let line = self.overhear(GRACE);
        self.child.wait(GRACE.saturating_sub(start.elapsed()));
        line
    }
}

fn own_reply_size(request: &[u8]) -> usize {
    let mut reply = Vec::new();
    serve(&mut Reference, request, &mut reply).map_or(0, |()| reply.len())
}
