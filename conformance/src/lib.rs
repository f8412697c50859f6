//! A conformance [`suite`] for the formats of [`worldcodec`], a way to [`generate`] random files,
//! and the [`oracle`] that judges any implementation by them.
//!
//! The hidden modules serve our own tests, fuzz targets and command line, and may change.

// Each module imports only those above it. A test holds them to that.
mod entropy;

mod file;

mod json_form;

mod panics;

mod root;

#[doc(hidden)]
pub mod site;

#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub mod census;

mod case;

mod model;

pub mod generate;

#[doc(hidden)]
pub mod laws;

pub mod suite;

pub mod oracle;

#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub mod fuzz;

pub use case::{Acceptance, Case, Edit, Task};
