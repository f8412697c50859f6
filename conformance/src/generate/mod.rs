//! Random files.
