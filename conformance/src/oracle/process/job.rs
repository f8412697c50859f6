//! A program and all that it starts on Windows, which kills a job's processes however we end.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

/// As [`std::process::Child`], but to kill it is to kill its children too.
pub(super) struct Job {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    job: Box<dyn ChildWrapper>,
}

impl Job {
    /// The program is in the job before it runs, so no child of it can start outside.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut job = CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        let (stdin, stdout, stderr) =
            (job.stdin().take(), job.stdout().take(), job.stderr().take());
        Ok(Self { stdin, stdout, stderr, job })
    }

    /// How the program itself ended, though its children may go on.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.job.inner_mut().try_wait()
    }

    pub fn kill(&mut self) -> io::Result<()> {
        self.job.start_kill()
    }

    /// Waits for the children too, since no file that they hold open can be deleted.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.job.wait()
    }
}
