//! Printing. Names and strings come from files, so every line is made printable on its way out.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use worldcodec_conformance::inspect::Location;
use worldcodec_conformance::text::{printable, steers_terminal};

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

/// Passes a stream of JSON on, with the controls that JSON lets through (DEL and C1) escaped.
pub struct PrintableJson<W> {
    sink: W,
    /// The start of a line whose end has not come yet.
    pending: Vec<u8>,
}

impl<W: Write> PrintableJson<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, pending: Vec::new() }
    }

    fn pass_on(&mut self, len: usize) -> io::Result<()> {
        let text = String::from_utf8_lossy(&self.pending[..len]);
        if text.is_ascii() && !text.contains('\x7F') {
            self.sink.write_all(text.as_bytes())?;
        } else {
            let lines: Vec<_> = text.split('\n').map(printable).collect();
            self.sink.write_all(lines.join("\n").as_bytes())?;
        }
        self.pending.drain(..len);
        Ok(())
    }
}

impl<W: Write> Write for PrintableJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = self.pending.len();
        self.pending.extend_from_slice(bytes);
        if let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') {
            self.pass_on(start + last + 1)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on(self.pending.len())?;
        self.sink.flush()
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

/// Writing never validates, so whoever wrote a file that breaks a rule is told afterwards.
pub fn warn_if_invalid(path: &Path, validity: worldcodec::Result<()>) {
    if let Err(error) = validity {
        say(format_args!("warning: {}: written, but invalid: {error}", path.display()));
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
