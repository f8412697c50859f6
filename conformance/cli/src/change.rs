//! What the commands that change files have in common. The rules are [`Transaction`]'s.

use std::path::Path;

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
pub fn commit(
    mut change: Transaction,
    output: &Path,
    document: impl Into<Document>,
) -> Outcome<()> {
    let output = Location::of(output);
    if output == Location::Standard {
        check_not_terminal()?;
    }
    let written = change.save(&output, document)?;
    change.commit()?;
    note_member(&output, written);
    Ok(())
}
