//! The address of a value inside a document, such as `tiles[3].outer[0][16]`.

use std::fmt;

/// One step from a value to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// To a record's field.
    Field(&'static str),
    /// To a list's item, from 0.
    Index(usize),
}

impl From<&'static str> for Step {
    fn from(name: &'static str) -> Self {
        Self::Field(name)
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Prints steps as a path into the JSON form.
pub(crate) struct Path<'a>(pub(crate) &'a [Step]);

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Field(name) if position == 0 => f.write_str(name)?,
                Step::Field(name) => write!(f, ".{name}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// Joins two printed paths, either of which may be empty.
pub(crate) fn join(outer: &str, inner: &str) -> String {
    let needs_no_dot = outer.is_empty() || inner.is_empty() || inner.starts_with('[');
    format!("{outer}{}{inner}", if needs_no_dot { "" } else { "." })
}

/// Builds an array of steps from field names and indices.
macro_rules! steps {
    ($($step:expr),* $(,)?) => { [$($crate::core::path::Step::from($step)),*] };
}
pub(crate) use steps as path;
