//! Streams a value as JSON: compact, or laid out for people with one row of numbers to a line.

use std::io::{self, Write};

use crate::Name;
use crate::core::name::Repr;
use crate::core::plain::nan_text;
use crate::tree::node::Row;
use crate::tree::schema::Presence;
use crate::tree::{Field, List, Record, Reference, Value};

const FLUSH_AT: usize = 64 << 10;

const LINE_START: &[u8; 16] = b"\n               ";

/// The one float whose shortest decimal becomes its neighbour when it is read by way of an `f64`,
/// as most JSON parsers read it.
const DOUBLY_ROUNDED: u32 = 0x15AE_43FD;

pub(super) struct Writer<'a> {
    sink: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// The first failure of the sink. Nothing is sent after it.
    status: io::Result<()>,
    is_compact: bool,
    /// How many bytes start a line at this depth, or 0 within a value that stands on one line.
    line_start: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn for_people(sink: &'a mut dyn Write) -> Self {
        Self { is_compact: false, line_start: 1, ..Self::compact(sink) }
    }

    pub(super) fn compact(sink: &'a mut dyn Write) -> Self {
        Self { sink, buffer: Vec::new(), status: Ok(()), is_compact: true, line_start: 0 }
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.status
    }

    #[cold]
    fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.sink.write_all(&self.buffer);
        }
        self.buffer.clear();
    }

    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    /// Puts the first `len` bytes of `block`. A copy of fixed size needs no call and no branch.
    #[inline(always)]
    fn put_start<const N: usize>(&mut self, block: &[u8; N], len: usize) {
        let end = self.buffer.len() + len;
        self.buffer.extend_from_slice(block);
        self.buffer.truncate(end);
    }

    #[inline(always)]
    fn new_line(&mut self) {
        let end = self.buffer.len() + self.line_start;
        self.buffer.extend_from_slice(LINE_START);
        self.buffer.resize(end, b' ');
    }

    /// A root, with the keys of its envelope in front.
    pub(super) fn document(&mut self, envelope: &[(&str, Value<'_>)], root: &Value<'_>) {
        self.enclosed(*b"{}", false, |writer, is_first| {
            for (name, value) in envelope {
                writer.key(name, is_first);
                writer.value(value);
            }
            root.as_record().into_iter().for_each(|root| writer.fields(root, is_first));
        });
        self.put("\n");
    }

    #[inline(always)]
    pub(super) fn value(&mut self, value: &Value<'_>) {
        match value {
            Value::Integer(number) => self.integer(*number),
            Value::List(list) => self.list(list, false),
            _ => self.other(value),
        }
    }

    fn other(&mut self, value: &Value<'_>) {
        match value {
            Value::Integer(_) | Value::List(_) => self.value(value),
            Value::Absent | Value::Reference(Reference::None) => self.put("null"),
            Value::Bool(value) => self.put(if *value { "true" } else { "false" }),
            Value::Float(number) => self.float(*number),
            Value::Enum(number, names) => match names.name_of(*number) {
                Some(name) => self.string(name.as_bytes()),
                None => self.integer(*number),
            },
            Value::Text(text) => self.string(text),
            Value::Name(name) | Value::Reference(Reference::Name(name)) => self.name(name),
            Value::Reference(Reference::Id(id)) => self.integer((*id).into()),
            Value::Reference(Reference::Dangling(number)) => {
                self.pair("dangling", (*number).into())
            }
            Value::Reference(Reference::Marker(marker)) => self.pair("marker", (*marker).into()),
            Value::Record(record) => {
                let is_one_line = record.schema().is_one_line;
                self.enclosed(*b"{}", is_one_line, |writer, is_first| {
                    writer.fields(record, is_first)
                });
            }
        }
    }

    /// Most of a file is numbers of 16 bits, whose signs and lengths no branch could predict.
    #[inline(always)]
    fn integer(&mut self, number: i64) {
        let size @ ..100_000 = number.unsigned_abs() else { return self.long_integer(number) };
        let digit = |unit: u32| (size as u32 / unit % 10) as u8;
        let digits = [digit(10_000), digit(1000), digit(100), digit(10), digit(1), 0, 0, 0];
        let digits = u64::from_le_bytes(digits);
        let zeros = (digits.trailing_zeros() as usize / 8).min(4);
        let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
        self.put_start(b"-", usize::from(number < 0));
        self.put_start(&text.to_le_bytes(), 5 - zeros);
    }

    #[inline(never)]
    fn long_integer(&mut self, number: i64) {
        self.put(itoa::Buffer::new().format(number));
    }

    /// JSON has no number for an infinity or a NaN, so they are strings, a NaN with all its bits.
    fn float(&mut self, number: f32) {
        let whole = number as i32;
        if whole.unsigned_abs() < 1 << 23 && (whole as f32).to_bits() == number.to_bits() {
            // Most are whole, and the general way takes ten times as long.
            self.integer(whole.into());
            self.put(".0");
        } else if number.is_nan() {
            self.string(nan_text(number).as_bytes());
        } else if number.is_infinite() {
            self.put(if number > 0.0 { "\"Infinity\"" } else { "\"-Infinity\"" });
        } else if number.abs().to_bits() == DOUBLY_ROUNDED {
            let _ = write!(self.buffer, "{number:.7e}");
        } else {
            let _ = write!(self.buffer, "{number:?}");
        }
    }

    fn name(&mut self, name: &Name) {
        match &name.0 {
            Repr::None => self.put("null"),
            Repr::Pooled(pool, offset) => self.string(pool.string_at(*offset)),
            Repr::Unresolved(stored) => self.integer(*stored),
        }
    }

    /// Each byte is the character of the same number. A document is pure ASCII, so that no shell or
    /// editor can change it by taking it for another encoding.
    fn string(&mut self, bytes: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        self.put("\"");
        for run in bytes.split_inclusive(|byte| !is_plain(byte)) {
            match run.split_last() {
                Some((last, plain)) if !is_plain(last) => {
                    self.buffer.extend_from_slice(plain);
                    self.escape(*last);
                }
                _ => self.buffer.extend_from_slice(run),
            }
        }
        self.put("\"");
    }

    fn escape(&mut self, byte: u8) {
        match byte {
            b'"' => self.put("\\\""),
            b'\\' => self.put("\\\\"),
            b'\n' => self.put("\\n"),
            b'\r' => self.put("\\r"),
            b'\t' => self.put("\\t"),
            0x08 => self.put("\\b"),
            0x0C => self.put("\\f"),
            0xA0.. if self.is_compact => self.put(char::from(byte).encode_utf8(&mut [0; 2])),
            _ => _ = write!(self.buffer, "\\u{byte:04x}"),
        }
    }

    fn pair(&mut self, name: &str, value: Value<'_>) {
        self.enclosed(*b"{}", true, |writer, is_first| {
            writer.key(name, is_first);
            writer.value(&value);
        });
    }

    #[inline(always)]
    fn list(&mut self, list: &List<'_>, is_tall: bool) {
        let mut row = Row::default();
        let Some([first, rest @ ..]) = list.as_row(&mut row) else {
            return self.long_list(list, is_tall);
        };
        self.put("[");
        self.integer(*first);
        for &number in rest {
            self.put_start(b", ", 2 - usize::from(self.is_compact));
            self.integer(number);
        }
        self.put("]");
    }

    fn long_list(&mut self, list: &List<'_>, is_tall: bool) {
        let len = list.len();
        if len == 0 {
            return self.put("[]");
        }
        let first = list.item(0);
        let is_one_line = !is_tall && !matches!(first, Value::List(_) | Value::Record(_));
        self.enclosed(*b"[]", is_one_line, |writer, is_first| {
            writer.next(is_first);
            writer.value(&first);
            for index in 1..len {
                writer.next(&mut false);
                // Matching it by value spares a number the call that would drop it.
                match list.item(index) {
                    Value::Integer(number) => writer.integer(number),
                    item => writer.value(&item),
                }
            }
        });
    }

    fn fields(&mut self, record: &Record<'_>, is_first: &mut bool) {
        for (index, field) in record.schema().fields.iter().enumerate() {
            match record.field(index) {
                Value::Absent => {}
                Value::Integer(number) => {
                    self.key(field.name, is_first);
                    self.integer(number);
                }
                value if is_left_out(field, &value) => {}
                Value::List(list) => {
                    self.key(field.name, is_first);
                    self.list(&list, field.is_tall);
                }
                value => {
                    self.key(field.name, is_first);
                    self.other(&value);
                }
            }
        }
    }

    /// Keys are ours, and need no escaping.
    #[inline(always)]
    fn key(&mut self, name: &str, is_first: &mut bool) {
        self.next(is_first);
        self.put("\"");
        self.put(name);
        if self.is_compact { self.put("\":") } else { self.put("\": ") }
    }

    /// Starts the next item or member.
    #[inline(always)]
    fn next(&mut self, is_first: &mut bool) {
        if self.buffer.len() >= FLUSH_AT {
            self.flush();
        }
        let is_one_line = self.line_start == 0;
        if !std::mem::take(is_first) {
            if is_one_line && !self.is_compact { self.put(", ") } else { self.put(",") }
        }
        if !is_one_line {
            self.new_line();
        }
    }

    #[inline(always)]
    fn enclosed(
        &mut self,
        [open, close]: [u8; 2],
        is_one_line: bool,
        inside: impl FnOnce(&mut Self, &mut bool),
    ) {
        let (mut is_first, outer) = (true, self.line_start);
        let is_one_line = is_one_line || outer == 0;
        self.buffer.push(open);
        self.line_start = if is_one_line { 0 } else { outer + 2 };
        inside(self, &mut is_first);
        self.line_start = outer;
        if !is_one_line && !is_first {
            self.new_line();
        }
        self.buffer.push(close);
    }
}

#[inline]
fn is_left_out(field: &Field, value: &Value<'_>) -> bool {
    match value {
        Value::List(list) => field.presence == Presence::UnlessEmpty && list.is_empty(),
        Value::Bool(false) => field.presence == Presence::UnlessEmpty,
        _ => false,
    }
}
