//! Archives, the listfile, the gateway and the overlay, through the public API.
#![cfg(feature = "storage")]

mod casc;
mod client;
mod corpus;
mod debug;
mod deltas;
mod file;
mod file_set;
mod gateway;
mod listfile;
mod member_changes;
mod members;
mod mpq;
mod mpq_builder;
mod mpq_variants;
mod mpq_writing;
mod overlay;
mod pfs;
mod pfs_builder;
mod pfs_variants;
mod sources;
mod support;
mod terrain;
