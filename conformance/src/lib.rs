//! The laws, generators and conformance suite of [`worldcodec`], and the oracle that judges other
//! implementations by them.

mod case;
mod edit;
#[doc(hidden)]
pub mod fuzz;
pub mod generate;
mod grade;
#[doc(hidden)]
pub mod inspect;
pub mod laws;
mod model;
mod mutation;
pub mod oracle;
pub mod suite;
mod tree;

pub use case::{Acceptance, Case, Task};
pub use edit::Edit;
