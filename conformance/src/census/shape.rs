//! One entry of a census.

use std::fmt;

use worldcodec::Format;

/// What an entry of a census is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The shape of a record, or of a whole file.
    Record,
    /// A kind of value that a field has.
    Value,
    /// A rule that a file breaks.
    Finding,
}

const SUBJECTS: [(Subject, &str); 3] =
    [(Subject::Record, "shape"), (Subject::Value, "value"), (Subject::Finding, "finding")];

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SUBJECTS[*self as usize].1)
    }
}

/// A record's type with its traits. It prints as `bitmap_info files=one%2 size%4=0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    format: Format,
    subject: Subject,
    record: String,
    traits: Vec<(String, String)>,
}

impl Shape {
    /// What the name of a trait starts with if it is a matter of spelling.
    pub(crate) const SPELLING: &str = "layout.";

    pub(crate) fn new(format: Format, subject: Subject, record: &str) -> Self {
        Self { format, subject, record: record.into(), traits: Vec::new() }
    }

    /// The format that it belongs to.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What it is about.
    pub fn subject(&self) -> Subject {
        self.subject
    }

    pub(crate) fn record(&self) -> &str {
        &self.record
    }

    pub(crate) fn note(&mut self, name: impl Into<String>, value: impl ToString) {
        self.traits.push((name.into(), value.to_string()));
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.traits.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// How a field is spelt, if oddly.
    pub(crate) fn spelling(&self, field: &str) -> Option<&str> {
        self.get(&format!("{}{field}", Self::SPELLING))
    }

    pub(crate) fn is_spelt_oddly(&self) -> bool {
        self.traits.iter().any(|(name, _)| name.starts_with(Self::SPELLING))
    }

    pub(super) fn is_of_the_same_record(&self, other: &Self) -> bool {
        (self.format, self.subject, &self.record) == (other.format, other.subject, &other.record)
    }

    /// Reads a format, a subject and a shape, with a tab between them.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let [format, subject, text] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let subject = SUBJECTS.iter().find(|(_, name)| *name == subject)?.0;
        let mut words = text.split(' ');
        let mut shape = Self::new(format.parse().ok()?, subject, words.next()?);
        words.try_for_each(|word| {
            word.split_once('=').map(|(name, value)| shape.note(name, value))
        })?;
        Some(shape)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.record)?;
        self.traits.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}
