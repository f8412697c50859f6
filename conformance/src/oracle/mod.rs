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
//! `judge.rs` shows how a check is made: the question, the verdict, and then its causes.

mod cause;
mod compare;
mod coverage;
mod crash;
mod diagnose;
mod dump;
mod hangs;
mod hunt;
mod implementation;
mod judge;
mod known;
mod leeway;
mod lift;
mod own_file;
#[cfg(feature = "process")]
mod process;
mod protocol;
mod reference;
mod report;
mod runner;
mod serve;
mod shell;
mod text;
mod verdict;

pub use self::cause::{Cause, Difference, Fault, FaultKind, Topic};
pub use self::dump::Learnt;
pub use self::hunt::{Find, Hunt, HuntSummary};
pub use self::implementation::{Answer, Breakdown, Implementation, Input, Op, Problem, Refusal};
pub use self::known::KnownFailures;
#[cfg(feature = "process")]
#[doc(hidden)]
pub use self::process::{Adapter, Limits, StartFailure, Template};
pub use self::report::{Check, Report};
pub use self::runner::Runner;
pub use self::serve::serve;
pub use self::verdict::Verdict;
#[doc(hidden)]
pub use {
    self::implementation::Retraction,
    self::own_file::case_from_file,
    self::protocol::fuzz_reply,
    self::reference::Reference,
    self::report::html,
    crate::case::manifest::{export, import},
};
