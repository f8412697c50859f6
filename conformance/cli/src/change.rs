//! What the commands that change files have in common. The rules are [`Transaction`]'s.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Location, WriteOptions};
use worldcodec::{Document, Transaction};

use crate::failure::Outcome;
use crate::output::{check_not_terminal, note_member};

#[derive(Args)]
pub struct Force {
    /// Go on even if an input is damaged, something would be lost, or the result has a new error.
    /// Each is then listed
    #[arg(long)]
    pub force: bool,
}

/// Where a command's one result goes.
#[derive(Args)]
pub struct Output {
    /// Where to write it, which may be the same place, or - for standard output
    #[arg(id = "output", short, long, value_name = "FILE")]
    pub path: PathBuf,
    #[command(flatten)]
    forcing: Force,
}

impl Output {
    /// As [`begin`], forced if the flag says so.
    pub fn begin<T>(
        &self,
        options: WriteOptions,
        input: &Path,
        read: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<(Transaction, T)> {
        begin(&self.path, &options.force(self.forcing.force), input, read)
    }
}

/// Locks `output`, and then has `read` read `input`.
pub fn begin<T>(
    output: &Path,
    options: &WriteOptions,
    input: &Path,
    read: impl FnOnce() -> Outcome<T>,
) -> Outcome<(Transaction, T)> {
    let lock = || Transaction::begin([&Location::of(output)], options);
    // Whoever feeds a stream may need the lock first.
    if input == Path::new("-") || input.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        let read = read()?;
        return Ok((lock()?, read));
    }
    Ok((lock()?, read()?))
}

/// Makes `document` the change's one result.
pub fn commit(mut change: Transaction, output: &Path, document: impl Into<Document>) -> Outcome {
    let output = Location::of(output);
    if output == Location::Standard {
        check_not_terminal()?;
    }
    let written = change.save(&output, document)?;
    change.commit()?;
    note_member(&output, written);
    Ok(ExitCode::SUCCESS)
}
