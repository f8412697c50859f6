//! A conformance [`suite`] for the formats of [`worldcodec`], a way to [`generate`] random files,
//! and the [`oracle`] that judges any implementation by them.
//!
//! The hidden modules serve our own tests, fuzz targets and command line, and may change.

mod case;
pub mod census;
mod edit;
mod entropy;
mod file;
#[doc(hidden)]
pub mod fuzz;
pub mod generate;
mod grade;
mod json_form;
#[doc(hidden)]
pub mod laws;
mod model;
mod mutation;
pub mod oracle;
mod root;
mod shrink;
pub mod suite;
#[doc(hidden)]
pub mod text;

pub use case::{Acceptance, Case, Task};
pub use edit::Edit;
