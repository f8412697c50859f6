//! The oracle's end of the protocol.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use worldcodec::wdl::Expansion;
use worldcodec::{Error, ErrorKind, Format};

use super::child::{Child, GRACE};
use super::{Limits, most_output};
use crate::Edit;
use crate::oracle::protocol::{Hello, Reply, Request, from_line, raw_json, to_line};
use crate::oracle::text::{excerpt, printable};
use crate::oracle::{Answer, FaultKind, Implementation, Input, Op, Problem, Refusal};

/// Starting may mean loading a runtime or compiling.
const LEAST_TIME_TO_START: Duration = Duration::from_secs(30);
/// How often to look for a process that died while a child of its own holds its output open.
const PULSE: Duration = Duration::from_millis(100);

/// A program that speaks the adapter protocol. It is started again after it breaks down.
pub struct Adapter {
    command: Vec<OsString>,
    limits: Limits,
    hello: Hello,
    session: Option<Session>,
}

impl Adapter {
    /// Runs `command`, a program and its arguments, and greets it.
    pub fn start(command: &[OsString], limits: Limits) -> worldcodec::Result<Self> {
        let fail = |why: String| {
            let program = command.first().map(|word| word.to_string_lossy()).unwrap_or_default();
            Error::new(ErrorKind::Io, format!("the adapter {program:?} did not start: {why}"))
        };
        let (session, hello) = Session::start(command, limits).map_err(|refusal| {
            fail(match refusal {
                Refusal::Rejected(why) | Refusal::Unsupported(why) => printable(&why).into(),
                Refusal::Broke(how) => {
                    how.stderr.lines().fold(printable(&how.message).into(), |text, line| {
                        format!("{text}\n  stderr | {}", printable(line))
                    })
                }
            })
        })?;
        let adapter = Self { command: command.to_vec(), limits, hello, session: Some(session) };
        if adapter.formats().is_empty() || adapter.ops().is_empty() {
            let Hello { formats, ops, .. } = &adapter.hello;
            return Err(fail(format!(
                "it needs a known format and a known op, and lists {formats:?} and {ops:?}"
            )));
        }
        Ok(adapter)
    }

    fn ask<T>(&mut self, request: Request<'_>, take: fn(Reply) -> Answer<T>) -> Answer<T> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => Session::start(&self.command, self.limits)?.0,
        };
        let line = session.exchange(&request, self.limits.timeout)?;
        match Reply::parse(&line).and_then(take) {
            // After junk, nobody knows which request the next line answers.
            Err(Refusal::Broke(how)) => Err(session.child.broke(how.kind, how.message)),
            answer => {
                self.session = Some(session);
                answer
            }
        }
    }
}

impl Drop for Adapter {
    /// Closes the adapter's input and lets it finish, so that it can write a profile, say.
    fn drop(&mut self) {
        if let Some(Session { mut child, requests, .. }) = self.session.take() {
            drop(requests);
            child.wait(GRACE);
        }
    }
}

impl Implementation for Adapter {
    fn name(&self) -> String {
        excerpt(&self.hello.name, 80)
    }

    fn formats(&self) -> Vec<Format> {
        let is_listed =
            |format: &Format| self.hello.formats.iter().any(|name| name == format.name());
        Format::ALL.iter().copied().filter(is_listed).collect()
    }

    fn ops(&self) -> Vec<Op> {
        let is_listed = |op: &Op| self.hello.ops.iter().any(|name| name == op.name());
        Op::ALL.iter().copied().filter(is_listed).collect()
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        self.ask(Request::on(Op::Roundtrip, input), Reply::into_data)
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        self.ask(Request::on(Op::Decode, input), Reply::into_json)
    }

    fn encode(
        &mut self,
        format: Format,
        expansion: Option<Expansion>,
        json: &str,
    ) -> Answer<Vec<u8>> {
        let request = Request::about(Op::Encode, format, expansion);
        self.ask(Request { json: Some(raw_json(json)?), ..request }, Reply::into_data)
    }

    fn validate(&mut self, input: Input<'_>) -> Answer<Vec<Problem>> {
        self.ask(Request::on(Op::Validate, input), Reply::into_problems)
    }

    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        let request = Request { edits: Some(edits.into()), ..Request::on(Op::Edit, input) };
        self.ask(request, Reply::into_data)
    }

    fn convert(&mut self, input: Input<'_>, to: Expansion, listfile: &str) -> Answer<Vec<u8>> {
        let (to, listfile) = (Some(to.name().into()), Some(listfile.into()));
        self.ask(Request { to, listfile, ..Request::on(Op::Convert, input) }, Reply::into_data)
    }
}

/// One life of the program. A thread serves each pipe, so that no read or write can block us.
struct Session {
    child: Child,
    requests: mpsc::Sender<Vec<u8>>,
    /// A line, or `None` for one that is too long.
    replies: mpsc::Receiver<Option<Vec<u8>>>,
    longest_line: Arc<AtomicUsize>,
}

impl Session {
    fn start(command: &[OsString], limits: Limits) -> Answer<(Self, Hello)> {
        let mut session = Self::spawn(command, limits)
            .map_err(|error| Refusal::broke(FaultKind::Crashed, error.to_string()))?;
        let line = session.exchange(&Request::hello(), limits.timeout.max(LEAST_TIME_TO_START))?;
        match from_line(&line) {
            Err(Refusal::Broke(how)) => Err(session.child.broke(how.kind, how.message)),
            hello => Ok((session, hello?)),
        }
    }

    fn spawn(command: &[OsString], limits: Limits) -> io::Result<Self> {
        let mut child = Child::spawn(command, limits, Stdio::piped(), Stdio::piped())?;
        let (mut stdin, stdout) = child.take_pipes().expect("they were piped");
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(&line)))?;

        let (read, replies) = mpsc::sync_channel(1);
        let longest_line = Arc::new(AtomicUsize::new(most_output(0)));
        let longest = Arc::clone(&longest_line);
        thread::Builder::new().spawn(move || {
            let (mut stdout, mut line) = (BufReader::with_capacity(1 << 16, stdout), Vec::new());
            while let Ok(1..) = stdout.by_ref().take(1 << 16).read_until(b'\n', &mut line) {
                if line.len() > longest.load(Ordering::Relaxed) {
                    return read.send(None);
                } else if line.ends_with(b"\n") {
                    read.send(Some(std::mem::take(&mut line)))?;
                }
            }
            Ok(())
        })?;
        Ok(Self { child, requests, replies, longest_line })
    }

    fn exchange(&mut self, request: &Request<'_>, timeout: Duration) -> Answer<Vec<u8>> {
        if request.op != "hello" {
            if self.replies.try_recv().is_ok() {
                let message = "it printed more than one line for the previous request";
                return Err(self.child.broke(FaultKind::Junk, message.into()));
            }
            self.child.take_stderr();
        }
        let line = to_line(request);
        let longest = most_output(line.len());
        self.longest_line.store(longest, Ordering::Relaxed);
        // If nobody takes it, the process has ended, and the wait below says how.
        let _ = self.requests.send(line);

        let (start, mut was_dead) = (Instant::now(), false);
        let (kind, message) = loop {
            match self.replies.recv_timeout(PULSE) {
                Ok(Some(line)) => return Ok(line),
                Ok(None) => {
                    break (
                        FaultKind::Flooded,
                        format!("it printed a line of over {longest} bytes"),
                    );
                }
                Err(mpsc::RecvTimeoutError::Timeout) if !was_dead => {
                    was_dead = self.child.wait(Duration::ZERO).is_some();
                    if !was_dead && start.elapsed() >= timeout {
                        let hint = "a reply must end with a line break and be flushed";
                        break (FaultKind::Hung, format!("no reply in {timeout:?} ({hint})"));
                    }
                }
                Err(_) => match self.child.wait(GRACE) {
                    Some(status) => break (FaultKind::Crashed, format!("it ended with {status}")),
                    None => break (FaultKind::Crashed, "it closed its standard output".into()),
                },
            }
        };
        Err(self.child.broke(kind, message))
    }
}
