//! What all formats share, through the public API.
#![cfg(all(feature = "json", feature = "storage"))]

mod check;
mod corpus;
#[cfg(feature = "diff")]
mod diff;
mod errors;
mod explain;
mod json;
mod mix_ups;
#[cfg(feature = "render")]
mod render;
mod strings;
#[allow(dead_code, reason = "shared with other test binaries")]
mod support;
mod tree;
mod worlds;
