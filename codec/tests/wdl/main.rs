//! WDL through the public API, against files that are spelled out without the encoder.
#![cfg(all(feature = "json", feature = "storage"))]

mod builder;
mod buildings;
mod convert;
mod coordinates;
mod edits;
mod expansion;
mod fix;
mod flags;
mod json;
mod layout;
mod records;
mod relocate;
mod rules;
mod snapshots;
#[path = "../common/spelt.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
mod spelt;
#[path = "../common/support.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
mod support;
mod terrain;
