//! The commands that judge other implementations.
