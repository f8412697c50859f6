//! A conformance [`suite`] for the formats of [`worldcodec`], a way to [`generate`] random files,
//! and the [`oracle`] that judges any implementation by them.
//!
//! The hidden modules serve our own tests, fuzz targets and command line, and may change.

mod case;
mod edit;
#[doc(hidden)]
pub mod fuzz;
pub mod generate;
mod grade;
#[doc(hidden)]
pub mod laws;
mod model;
mod mutation;
pub mod oracle;
pub mod suite;
#[doc(hidden)]
pub mod text;
mod tree;

pub use case::{Acceptance, Case, Task};
pub use edit::Edit;
