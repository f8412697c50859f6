//! Jobs on the members of archives and installs: choosing, packing and editing them.

pub(crate) mod disk_names;
mod editor;
mod pack;
mod patterns;
mod selection;

pub use editor::Editor;
pub use pack::Packing;
pub use selection::Selection;
