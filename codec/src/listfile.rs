//! The table between paths and FileDataIDs.
