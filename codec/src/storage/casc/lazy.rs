//! A part of an install that is loaded when first needed.

use std::sync::OnceLock;

use crate::core::error::Result;

/// A failure is kept too, so that a damaged part is not read again for each of a million files.
pub(super) struct Lazy<T>(OnceLock<Result<T>>);

impl<T> Lazy<T> {
    pub(super) fn get(&self, load: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.0.get_or_init(load).as_ref().map_err(crate::Error::duplicate)
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}
