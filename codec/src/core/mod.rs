//! What the formats share.

pub(crate) mod error;
pub(crate) mod limits;
pub(crate) mod path;
