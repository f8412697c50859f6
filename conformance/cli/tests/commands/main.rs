//! Runs the built binary as a user would.

mod build;
mod casc;
mod check;
mod convert;
mod copy;
mod corpus;
mod diff;
mod diff_members;
mod explain;
mod fix;
mod gateway;
mod json;
mod members;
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
