//! The work behind the command line's file commands. It is not part of the stable interface.

mod archive;
mod check;
mod location;
mod neighbours;
mod read;
mod walk;

pub use check::{Event, check_all};
pub use location::Location;
pub use read::read_all;
