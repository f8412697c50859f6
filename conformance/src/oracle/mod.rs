//! Judges any implementation of the formats by the [suite](crate::suite) or by fuzzing.
//!
//! A Rust library implements [`Implementation`] and runs the suite in its own `cargo test`:
//!
//! ```
//! use worldcodec_conformance::oracle::{Answer, Implementation, Input, Runner};
//! # use worldcodec::scn::Scn as MyScene;
//!
//! struct MyLibrary;
//!
//! impl Implementation for MyLibrary {
//!     fn name(&self) -> String {
//!         "mylib".into()
//!     }
//!
//!     fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
//!         Ok(MyScene::decode(input.data)?.encode()?)
//!     }
//! }
//!
//! let report = Runner::new().named("scn/*").run(&mut MyLibrary);
//! assert!(report.passed(), "{report}");
//! ```
//!
//! A program in any other language is reached through an [`Adapter`] or a [`Template`].

mod crash;

mod hunt;
mod implementation;
mod judge;
mod known;
pub(crate) mod manifest;
mod own_file;
mod process;
mod protocol;
mod reference;
mod report;
mod runner;
mod serve;
mod shell;
mod text;

pub use hunt::{Find, Hunt, HuntSummary};
#[doc(hidden)]
pub use implementation::Retraction;
pub use implementation::{Answer, Breakdown, Implementation, Input, Op, Problem, Refusal};
pub use judge::{Cause, Fault, FaultKind};
pub use known::KnownFailures;
pub use manifest::{export, import};
pub use own_file::case_from_file;
pub use process::{Adapter, Limits, StartFailure, Template};
#[doc(hidden)]
pub use protocol::fuzz_reply;
pub use reference::Reference;
pub use report::{Check, Report, Verdict, html};
pub use runner::Runner;
pub use serve::serve;
