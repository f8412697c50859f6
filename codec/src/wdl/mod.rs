//! World of Warcraft's low-detail terrain.

mod expansion;

pub use expansion::Expansion;
