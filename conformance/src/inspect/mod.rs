//! The work behind the command line's file commands. It is not part of the stable interface.

mod archive;
mod check;
mod diff;
mod hex;
mod location;
mod neighbours;
mod read;
mod render;
mod text;
mod walk;

pub use check::{Event, check_all};
pub use diff::{Change, diff};
pub use hex::{HexView, role_name};
pub use location::Location;
pub use read::read_all;
pub use render::{Picture, render};
pub use text::{counted, printable, steers_terminal};
