//! Printing. Names and strings come from files, so every line is made printable on its way out.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use serde::Serialize;
use worldcodec::storage::{Content, Location, WriteOptions, Written};
use worldcodec_conformance::text::{printable, steers_terminal};

use crate::failure::{Failure, Outcome};

/// Standard output, by lines of text or of compact JSON.
pub struct Lines(BufWriter<StdoutLock<'static>>);

impl Lines {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout().lock()))
    }

    pub fn print(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.0, "{}", printable(&line.to_string()))
    }

    pub fn print_json(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.print(serde_json::to_string(value)?)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// The options for a write whose content was made from `inputs`.
pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> WriteOptions {
    let options = WriteOptions::new().notify(|notice| say(notice));
    inputs.into_iter().map(Location::of).fold(options, WriteOptions::input)
}

/// Writes a file, a member of an archive, or for `-` standard output.
pub fn write<'a>(
    path: &Path,
    content: impl Into<Content<'a>>,
    options: &WriteOptions,
) -> Outcome<()> {
    let location = Location::of(path);
    let written = match (&location, content.into()) {
        (Location::Standard, Content::Bytes(bytes)) => return print_bytes(bytes),
        (Location::Standard, Content::Text(write)) => {
            let mut output = io::stdout().lock();
            return Ok(write(&mut output).and_then(|()| output.flush())?);
        }
        (_, content) => location.write(content, options)?,
    };
    note_member(&location, written);
    Ok(())
}

/// Nothing else shows that a mistyped name has made a new member.
pub fn note_member(member: &Location, written: Written) {
    match written {
        _ if !matches!(member, Location::Member { .. }) => {}
        Written::Added { nearest: Some(nearest), .. } => {
            say(format_args!("note: {member}: added as a new member, beside {nearest}"));
        }
        Written::Added { .. } => say(format_args!("note: {member}: added as a new member")),
        _ => say(format_args!("note: {member}: replaced")),
    }
}

pub fn check_not_terminal() -> Outcome<()> {
    if io::stdout().is_terminal() {
        return Err(Failure::bad_call("the output is binary; send it to a file or a pipe"));
    }
    Ok(())
}

pub fn print_bytes(bytes: &[u8]) -> Outcome<()> {
    check_not_terminal().or_else(|binary| is_plain_text(bytes).then_some(()).ok_or(binary))?;
    let mut output = io::stdout().lock();
    Ok(output.write_all(bytes).and_then(|()| output.flush())?)
}

fn is_plain_text(bytes: &[u8]) -> bool {
    let is_plain = |line: &str| !line.contains(|it| it != '\t' && steers_terminal(it));
    str::from_utf8(bytes).is_ok_and(|text| text.lines().all(is_plain))
}
