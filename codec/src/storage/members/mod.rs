//! Jobs on the members of archives and installs: choosing, extracting, packing and editing them.

mod disk_names;
mod editor;
mod extract;
mod pack;
mod patterns;
mod selection;

pub use editor::Editor;
pub use extract::{Extracted, Extraction};
pub use pack::Packing;
pub use selection::Selection;
