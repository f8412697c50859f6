//! Runs the built binary as a user would.

mod build;
mod casc;
mod check;
mod convert;
mod copy;
mod corpus;
mod damage;
mod diff;
mod diff_members;
mod explain;
mod fix;
mod gateway;
#[cfg(unix)]
mod jobs;
mod json;
mod law;
mod losses;
mod members;
#[path = "../../../../codec/tests/storage/mpq_builder.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
mod mpq_builder;
mod pictures;
mod policy;
mod relocate;
mod render;
mod samples;
mod support;
mod usage;
mod wildcards;
mod writes;
mod zones;
