//! Streams JSON, laid out for people: one row of numbers to a line.

use std::fmt::Display;
use std::io::{self, Write};

use super::JsonValue;

const FLUSH_AT: usize = 64 << 10;

pub(crate) struct Writer<'a> {
    sink: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// The first failure of the sink. Nothing is sent after it.
    status: io::Result<()>,
    depth: usize,
    on_one_line: bool,
    is_first: bool,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(sink: &'a mut dyn Write) -> Self {
        let buffer = Vec::new();
        Self { sink, buffer, status: Ok(()), depth: 0, on_one_line: false, is_first: true }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.buffer.push(b'\n');
        self.flush();
        self.status
    }

    fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.sink.write_all(&self.buffer);
        }
        self.buffer.clear();
    }

    /// Writes a number, a boolean or `null`.
    pub(crate) fn literal(&mut self, value: impl Display) {
        // Appending to a `Vec` cannot fail.
        let _ = write!(self.buffer, "{value}");
    }

    pub(crate) fn string(&mut self, text: &str) {
        let _ = serde_json::to_writer(&mut self.buffer, text);
    }

    pub(crate) fn latin1(&mut self, bytes: &[u8]) {
        self.string(&bytes.iter().copied().map(char::from).collect::<String>());
    }

    pub(crate) fn object(&mut self, on_one_line: bool, keys: impl FnOnce(&mut Self)) {
        self.enclosed(*b"{}", on_one_line, keys);
    }

    pub(crate) fn list(&mut self, on_one_line: bool, items: impl FnOnce(&mut Self)) {
        self.enclosed(*b"[]", on_one_line, items);
    }

    /// Starts the next item of a list.
    pub(crate) fn item(&mut self) -> &mut Self {
        if self.buffer.len() >= FLUSH_AT {
            self.flush();
        }
        match (std::mem::replace(&mut self.is_first, false), self.on_one_line) {
            (true, true) => {}
            (true, false) => self.new_line(),
            (false, true) => self.buffer.extend_from_slice(b", "),
            (false, false) => {
                self.buffer.push(b',');
                self.new_line();
            }
        }
        self
    }

    /// Starts the next member of an object.
    pub(crate) fn key(&mut self, name: &str) -> &mut Self {
        self.item().string(name);
        self.buffer.extend_from_slice(b": ");
        self
    }

    pub(crate) fn value(&mut self, value: &(impl JsonValue + ?Sized)) {
        value.write_json(self);
    }

    fn enclosed(
        &mut self,
        [open, close]: [u8; 2],
        on_one_line: bool,
        inside: impl FnOnce(&mut Self),
    ) {
        let outer = self.on_one_line;
        self.buffer.push(open);
        (self.on_one_line, self.is_first) = (outer || on_one_line, true);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        if !self.on_one_line && !self.is_first {
            self.new_line();
        }
        self.buffer.push(close);
        (self.on_one_line, self.is_first) = (outer, false);
    }

    fn new_line(&mut self) {
        self.buffer.push(b'\n');
        self.buffer.resize(self.buffer.len() + 2 * self.depth, b' ');
    }
}
