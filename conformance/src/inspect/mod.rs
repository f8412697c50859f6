//! The work behind the command line's file commands. It is not part of the stable interface.

mod archive;
mod check;
mod location;
mod neighbours;
mod text;
mod walk;

pub use check::{Event, check_all};
pub use location::Location;
pub use text::{counted, printable, steers_terminal};
