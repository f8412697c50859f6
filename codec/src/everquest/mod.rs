//! EverQuest's files as they ship: a WLD among its textures, and a zone among its archives.

mod bundle;
mod copy;
mod family;
mod models;
mod site;

pub(crate) use bundle::Bundle;
pub use copy::{Copied, CopyOptions, copy_models};
pub(crate) use family::{Part, companions, is_zone_file};
pub use models::{list_models, read_zone, remove_models};
