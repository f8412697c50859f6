//! What a caller says about a write, and what it hears back.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::storage::Location;
use crate::{DEFAULT_MAX_SIZE, Finding};

/// What a write has to spare, what it may override, and who hears of it.
#[derive(Clone)]
pub struct WriteOptions {
    pub(crate) inputs: Vec<Location>,
    pub(crate) max_size: u64,
    pub(crate) forces: bool,
    listener: Option<Arc<Listener>>,
}

type Listener = dyn Fn(&Notice) + Send + Sync;

impl WriteOptions {
    /// No inputs, nothing forced, no listener, and a limit of [`DEFAULT_MAX_SIZE`].
    pub fn new() -> Self {
        Self { inputs: Vec::new(), max_size: DEFAULT_MAX_SIZE, forces: false, listener: None }
    }

    /// Names a file that the content was made from. It is replaced only with its own kind of
    /// world file or archive, by whatever name or link the write reaches it.
    #[must_use]
    pub fn input(mut self, input: Location) -> Self {
        self.inputs.push(input);
        self
    }

    /// Sets the size of the largest member, file or PFS archive that a write has to hold.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Self { max_size, ..self }
    }

    /// Lets a [`Transaction`](crate::Transaction) go on past damage, a loss or a new error. Each
    /// is then a [`Notice`].
    #[must_use]
    pub fn force(self, forces: bool) -> Self {
        Self { forces, ..self }
    }

    /// Has `listener` hear of each [`Notice`].
    #[must_use]
    pub fn notify(self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    pub(crate) fn tell(&self, notice: &Notice) {
        self.listener.iter().for_each(|listener| listener(notice));
    }
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for WriteOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WriteOptions")
            .field("inputs", &self.inputs)
            .field("max_size", &self.max_size)
            .field("forces", &self.forces)
            .finish_non_exhaustive()
    }
}

/// Something that whoever makes a change should hear. It prints as one line.
///
/// A wait is told as it starts, and what a change did once it has been committed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Another writer is at work in this folder.
    Waiting(PathBuf),
    /// Something that was there is gone, beyond what was asked.
    Loss(String),
    /// The file at this path has an error, or a warning that it did not have before.
    Finding(String, Finding),
    /// The result may not be what was meant.
    Warning(String),
    /// What was done, where nothing else shows it.
    Note(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting(folder) => {
                write!(f, "note: waiting for another writer in {}", folder.display())
            }
            Self::Loss(what) => write!(f, "loss: {what}"),
            Self::Finding(file, Finding { severity, rule, path, message, count, .. }) => {
                let is_error = *severity == crate::Severity::Error;
                let verdict = if is_error { "written, but invalid: " } else { "" };
                let colon = if path.is_empty() { "" } else { ": " };
                write!(f, "warning: {file}: {verdict}{path}{colon}{message} ({rule})")?;
                if *count > 1 { write!(f, " ({count} times)") } else { Ok(()) }
            }
            Self::Warning(what) => write!(f, "warning: {what}"),
            Self::Note(what) => write!(f, "note: {what}"),
        }
    }
}
