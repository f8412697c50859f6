//! Printing. Names and strings come from files, so every line is made printable on its way out.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use worldcodec_conformance::inspect::{Location, printable, steers_terminal};

use crate::failure::{About, Failure, Outcome};

/// Standard output, by lines of text or of compact JSON.
pub struct Lines(BufWriter<StdoutLock<'static>>);

impl Lines {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout().lock()))
    }

    pub fn print(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.0, "{}", printable(&line.to_string()))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Writes a file, a member of an archive, or for `-` standard output.
pub fn write(path: &Path, bytes: &[u8], max_size: u64) -> Outcome<()> {
    match Location::of(path) {
        Location::Standard => print_bytes(bytes),
        location => location.write(bytes, max_size).about(path),
    }
}

pub fn print_bytes(bytes: &[u8]) -> Outcome<()> {
    let mut output = io::stdout().lock();
    if output.is_terminal() && !is_plain_text(bytes) {
        return Err(Failure::bad_call("the output is binary; send it to a file or a pipe"));
    }
    Ok(output.write_all(bytes).and_then(|()| output.flush())?)
}

fn is_plain_text(bytes: &[u8]) -> bool {
    let is_plain = |line: &str| !line.contains(|it| it != '\t' && steers_terminal(it));
    str::from_utf8(bytes).is_ok_and(|text| text.lines().all(is_plain))
}
