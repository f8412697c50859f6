//! Archives, the listfile, the gateway and the overlay, through the public API.
#![cfg(feature = "storage")]

mod client;
mod corpus;
mod file;
mod gateway;
mod listfile;
mod mpq;
mod mpq_builder;
mod overlay;
mod pfs;
mod pfs_builder;
mod support;
