//! The oracle's end of the protocol.

use std::ffi::OsString;
use std::fmt;
use std::time::{Duration, Instant};

use worldcodec::wdl::Expansion;
use worldcodec::{Error, ErrorKind, Format};

use super::Limits;
use super::history::{History, Origin};
use super::patience::Patience;
use super::session::Session;
use crate::Edit;
use crate::oracle::protocol::{Hello, Reply, Request, as_json, from_line, raw_json, to_line};
use crate::oracle::text::{excerpt, printable};
use crate::oracle::{
    Answer, Breakdown, FaultKind, Implementation, Input, Op, Problem, Refusal, Retraction,
};

/// Starting may mean loading a runtime or compiling.
const LEAST_TIME_TO_START: Duration = Duration::from_secs(30);
/// How long to listen for the true reply, after a line that may be a repeat.
const TIME_FOR_TRUE_REPLY: Duration = Duration::from_millis(100);

/// A program that speaks the adapter protocol. It is started again after it dies, hangs or
/// prints junk.
pub struct Adapter {
    command: Vec<OsString>,
    limits: Limits,
    patience: Patience,
    hello: Hello,
    life: Option<Life>,
    /// How many questions there have been, and so the id of the last.
    asked: u64,
    lookalikes: u64,
    has_repeated: bool,
    /// The question that was last found to have two replies, and how.
    repeated: Option<(u64, Breakdown)>,
    obstacle: Option<String>,
}

struct Life {
    session: Session,
    history: History,
}

/// The [source](std::error::Error::source) of an error from [`Adapter::start`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartFailure {
    /// What happened, in one line.
    pub summary: String,
    /// What the program wrote to standard error, as in a [`Breakdown`].
    pub stderr: String,
}

impl fmt::Display for StartFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

impl std::error::Error for StartFailure {}

impl Adapter {
    /// Runs `command`, a program and its arguments, and greets it.
    pub fn start(command: &[OsString], mut limits: Limits) -> worldcodec::Result<Self> {
        let fail = |why: &str, stderr: String| {
            let program = command.first().map(|word| word.to_string_lossy()).unwrap_or_default();
            let summary = format!("the adapter {program:?} did not start: {}", printable(why));
            let quoted = stderr.lines().map(|line| format!("\n  stderr | {}", printable(line)));
            Error::new(ErrorKind::Io, summary.clone() + &quoted.collect::<String>())
                .caused_by(StartFailure { summary, stderr })
        };
        let (life, hello) = loop {
            let session = Session::spawn(command, limits);
            let session = session.map_err(|error| fail(&error.to_string(), String::new()))?;
            match greet(session, limits, 1) {
                Err(how) if limits.allow_for_a_sanitizer(&how.stderr) => {}
                greeted => break greeted.map_err(|how| fail(&how.message, how.stderr))?,
            }
        };
        let adapter = Self {
            command: command.to_vec(),
            limits,
            patience: Patience::new(limits.timeout),
            hello,
            life: Some(life),
            asked: 0,
            lookalikes: 0,
            has_repeated: false,
            repeated: None,
            obstacle: None,
        };
        if adapter.formats().is_empty() || adapter.ops().is_empty() {
            let Hello { formats, ops, .. } = &adapter.hello;
            let why = format!(
                "it needs a known format and a known op, and lists {formats:?} and {ops:?}"
            );
            return Err(fail(&why, String::new()));
        }
        Ok(adapter)
    }

    fn ask<T>(&mut self, mut request: Request<'_>, take: fn(Reply) -> Answer<T>) -> Answer<T> {
        self.asked += 1;
        // A new life has no earlier question to repeat the answer to, so this goes round twice at most.
        let (mut life, line) = loop {
            let mut life = match self.life.take() {
                Some(life) => life,
                None => self.restart()?,
            };
            if let Some(line) = self.exchange(&mut life, &mut request)? {
                break (life, line);
            }
        };
        let line = if request.op == Op::Dump.name() { as_json(&line).into() } else { line };
        match Reply::parse(&line).and_then(take) {
            Err(Refusal::Broke(how)) if how.kind == FaultKind::Crashed => {
                Err(Refusal::Broke(self.life.insert(life).session.child.explain(how)))
            }
            // After junk, nobody knows which request the next line answers.
            Err(Refusal::Broke(how)) => Err(Refusal::Broke(life.session.child.stop_for(how))),
            answer => {
                self.life = Some(life);
                answer
            }
        }
    }

    fn restart(&mut self) -> Answer<Life> {
        let session = Session::spawn(&self.command, self.limits).map_err(|error| {
            let obstacle = format!("the adapter could not be started again: {error}");
            Refusal::Unsupported(self.obstacle.insert(obstacle).clone())
        })?;
        Ok(greet(session, self.limits, self.asked).map_err(Refusal::Broke)?.0)
    }

    /// The reply, or `None` if an earlier question got another, which ends this life.
    fn exchange(&mut self, life: &mut Life, request: &mut Request<'_>) -> Answer<Option<Vec<u8>>> {
        let Life { session, history } = life;
        if history.before(self.asked).is_some()
            && let Some(line) = session.overhear(Duration::ZERO)
            && let Some(question) = history.culprit(&line, self.asked)
        {
            self.blame(question, session);
            return Ok(None);
        }
        session.child.take_stderr();
        request.id = history.has_ids().then(|| self.asked.into());
        let (request, start) = (to_line(request), Instant::now());
        let line = session.exchange(&request, self.patience.for_question(request.len()));
        let has_hung = line.as_ref().is_err_and(|how| how.kind == FaultKind::Hung);
        self.patience.note(request.len(), (!has_hung).then(|| start.elapsed()));
        let line = line.map_err(Refusal::Broke)?;
        let question = match history.place(&line, self.asked) {
            Origin::Repeat(question) => question,
            Origin::Lookalike(question) if self.is_followed(session) => question,
            Origin::Reply | Origin::Lookalike(_) => return Ok(Some(line)),
            Origin::Stranger => {
                let message = format!("the reply's \"id\" is not the request's, {}", self.asked);
                let how = Breakdown::new(FaultKind::Junk, "a wrong id", message);
                return Err(Refusal::Broke(session.child.stop_for(how)));
            }
        };
        self.blame(question, session);
        Ok(None)
    }

    /// Whether another line follows one that may be a repeat. Equal replies are common, so an
    /// adapter that has never repeated itself is waited for less and less often.
    fn is_followed(&mut self, session: &mut Session) -> bool {
        self.lookalikes += 1;
        let waits = self.has_repeated || self.lookalikes.is_power_of_two();
        session.overhear(if waits { TIME_FOR_TRUE_REPLY } else { Duration::ZERO }).is_some()
    }

    fn blame(&mut self, question: u64, session: &mut Session) {
        let message = "it printed more than one line for the request";
        let how = Breakdown::new(FaultKind::Junk, "more than one line", message);
        self.repeated = Some((question, session.child.stop_for(how)));
        self.has_repeated = true;
    }
}

/// Says hello to a new process, whose first question will have the id `first`.
fn greet(mut session: Session, limits: Limits, first: u64) -> Result<(Life, Hello), Breakdown> {
    let timeout = limits.timeout.unwrap_or_default().max(LEAST_TIME_TO_START);
    let line = session.exchange(&to_line(&Request::hello()), timeout)?;
    let hello: Hello = from_line(&line).map_err(|how| session.child.stop_for(how))?;
    Ok((Life { session, history: History::new(hello.echoes_id, first) }, hello))
}

impl Drop for Adapter {
    fn drop(&mut self) {
        self.finish();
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

    fn open(&mut self, input: Input<'_>) -> Answer<()> {
        self.ask(Request::on(Op::Open, input), Reply::into_opened)
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        self.ask(Request::on(Op::Dump, input), Reply::into_json)
    }

    fn encode(
        &mut self,
        format: Format,
        expansion: Option<Expansion>,
        json: &str,
    ) -> Answer<Vec<u8>> {
        let request = Request::about(Op::Encode, format, expansion);
        let json = raw_json(json).inspect_err(|_| self.asked += 1)?;
        self.ask(Request { json: Some(json), ..request }, Reply::into_data)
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

    fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }

    fn take_retraction(&mut self) -> Option<Retraction> {
        let (question, breakdown) = self.repeated.take()?;
        Some(Retraction { questions_ago: usize::try_from(self.asked - question).ok()?, breakdown })
    }

    fn finish(&mut self) {
        // A farewell is harmless, since no reply can be mistaken for it.
        if let Some(Life { mut session, mut history }) = self.life.take()
            && let Some(line) = session.close().filter(|line| Reply::is_one(line))
            && let Some(question) = history.culprit(&line, self.asked + 1)
        {
            self.blame(question, &mut session);
        }
    }
}
