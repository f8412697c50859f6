//! Runs the built binary as a user would.

mod check;
mod convert;
mod corpus;
mod diff;
mod explain;
mod gateway;
mod json;
mod members;
mod policy;
mod relocate;
mod render;
mod samples;
mod support;
mod usage;
mod writes;
