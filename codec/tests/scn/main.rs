//! SCN through the public API, against scenes that are spelled out without the encoder.
#![cfg(all(feature = "json", feature = "storage"))]

mod builder;
mod edits;
mod faults;
mod framing;
mod records;
mod rules;
#[path = "../common/spelt.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
mod spelt;
#[path = "../common/support.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
mod support;
