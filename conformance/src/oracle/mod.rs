//! Judges an implementation.
