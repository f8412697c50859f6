//! The byte map. The parsers themselves draw it, so it cannot disagree with them.

use std::collections::BTreeMap;

use super::path::{Path, Step};

/// A run of bytes and what it means.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Where the bytes start in the file.
    pub offset: usize,
    /// How many there are; never 0.
    pub length: usize,
    /// The field, as a path into the JSON form. Counts, sizes and tags, which the JSON form
    /// leaves out, are named in the same style.
    pub path: String,
    /// The value, for people to read. Its wording may change.
    pub value: String,
    /// What the bytes are for.
    pub role: Role,
}

/// What a [`Span`]'s bytes are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A value that no layout depends on.
    Data,
    /// A count, size or offset, which the writer derives.
    Count,
    /// A tag, version or flag word that selects a layout.
    Selector,
    /// A reference to a name or to another record.
    Reference,
    /// Padding, a pool or another matter of spelling.
    Layout,
    /// Bytes that are kept without a known layout.
    Opaque,
}

/// How much of the byte map to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Every byte, with each array as one span.
    Folded,
    /// Every byte, with a span for each number.
    Full,
    /// Only the span that holds the byte at this offset.
    At(usize),
}

/// Listens to a parser. Every method of [`Silent`] is empty, so plain decoding pays nothing.
pub(crate) trait Observer {
    fn enter(&mut self, _step: Step, _role: Role, _offset: usize) {}

    fn leave(&mut self) {}

    /// Gives the current field another role: its type knows better than its declaration.
    fn recast(&mut self, _role: Role) {}

    fn leaf(&mut self, _offset: usize, _len: usize, _value: impl FnOnce() -> String) {}

    /// Whether anything inside the current field and these bytes is of interest.
    fn wants(&self, _offset: usize, _len: usize) -> bool {
        false
    }

    fn folds(&self) -> bool {
        false
    }

    /// Whether the parser's result is used. If not, it may skip whatever is not wanted.
    const NEEDS_VALUE: bool = false;
}

pub(crate) struct Silent;

impl Observer for Silent {
    const NEEDS_VALUE: bool = true;
}

/// The offsets at which paths start, to be filled in.
pub(crate) type Places = BTreeMap<Vec<Step>, Option<usize>>;

pub(crate) enum Goal<'a> {
    Map(Detail, &'a mut dyn FnMut(Span)),
    /// Every prefix of a path is a key too, so that all other fields can be skipped.
    Locate(&'a mut Places),
}

pub(crate) struct Tracer<'a> {
    goal: Goal<'a>,
    path: Vec<Step>,
    roles: Vec<Role>,
    /// How many levels deep the parser is in a field that is of no interest.
    muted: usize,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(goal: Goal<'a>) -> Self {
        Self { goal, path: Vec::new(), roles: Vec::new(), muted: 0 }
    }
}

impl Observer for Tracer<'_> {
    fn enter(&mut self, step: Step, role: Role, offset: usize) {
        if self.muted > 0 {
            self.muted += 1;
            return;
        }
        self.path.push(step);
        if let Goal::Locate(places) = &mut self.goal {
            let Some(place) = places.get_mut(&self.path) else {
                self.path.pop();
                self.muted = 1;
                return;
            };
            place.get_or_insert(offset);
        }
        // The parts of a count or of padding are no more data than the whole.
        let inherited = self.roles.last().copied().filter(|_| role == Role::Data);
        self.roles.push(inherited.unwrap_or(role));
    }

    fn leave(&mut self) {
        if self.muted > 0 {
            self.muted -= 1;
        } else {
            self.path.pop();
            self.roles.pop();
        }
    }

    fn recast(&mut self, role: Role) {
        if let (0, Some(current)) = (self.muted, self.roles.last_mut()) {
            *current = role;
        }
    }

    fn leaf(&mut self, offset: usize, length: usize, value: impl FnOnce() -> String) {
        if length > 0
            && self.wants(offset, length)
            && let Goal::Map(_, sink) = &mut self.goal
        {
            let role = self.roles.last().copied().unwrap_or(Role::Data);
            let path = Path(&self.path).to_string();
            sink(Span { offset, length, path, value: value(), role });
        }
    }

    fn wants(&self, offset: usize, len: usize) -> bool {
        match self.goal {
            Goal::Map(Detail::At(wanted), _) => (offset..offset + len).contains(&wanted),
            _ => self.muted == 0,
        }
    }

    fn folds(&self) -> bool {
        matches!(self.goal, Goal::Map(Detail::Folded, _))
    }
}
