//! CASC, in which World of Warcraft keeps its files from Warlords of Draenor on.

mod digest;
mod keyring;

pub use self::keyring::Keyring;
