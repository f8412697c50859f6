//! What all formats share, through the public API.
#![cfg(all(feature = "json", feature = "storage"))]

mod check;
mod corpus;
mod errors;
mod explain;
mod json;
mod mix_ups;
mod strings;
#[allow(dead_code, reason = "shared with other test binaries")]
mod support;
