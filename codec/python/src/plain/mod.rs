//! The plain form, in which a value of the typed tree crosses to Python and back.
//!
//! | Value | Plain form |
//! |---|---|
//! | Text, a name | A `str` in Latin-1. A name may also be `None`, or its unresolved offset |
//! | A reference | An id, a name, `None`, or a tuple of `"dangling"` or `"marker"` and which |
//! | A list | A `list`, or if it is [packed](Schemas::is_packed), its items' bytes |
//! | A record | A tuple: its schema's position, its `layout` as JSON or `None`, and its other fields |
//!
//! An optional name or reference that is there, but leads nowhere, is 0, as in the file.

mod number;
mod read;
mod write;

pub use number::Number;

#[cfg(doc)]
use crate::schemas::Schemas;
