//! The names that Windows does not take for those of files.

use std::path::{self, Component, Path, Prefix};

/// Why no file on Windows can have this name, which is in lower case.
pub(super) fn objection(name: &str) -> Option<String> {
    if is_device_name(name) {
        Some(format!("Windows takes `{name}` for a device"))
    } else if let Some(character) = name.chars().find(|&character| is_reserved(character)) {
        Some(format!("Windows allows no `{character}` in a name"))
    } else {
        name.ends_with(DROPPED_AT_END).then(|| format!("Windows drops the end of `{name}`"))
    }
}

pub(super) const DROPPED_AT_END: [char; 2] = ['.', ' '];

pub(super) fn is_reserved(character: char) -> bool {
    character.is_control() || r#"<>:"/\|?*"#.contains(character)
}

/// For a name in lower case, on any system.
pub(super) fn is_device_name(name: &str) -> bool {
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem).trim_end();
    let port = stem.strip_suffix(|digit| matches!(digit, '1'..='9' | '¹' | '²' | '³'));
    matches!(stem, "con" | "conin$" | "conout$" | "prn" | "aux" | "nul")
        || matches!(port, Some("com" | "lpt"))
}

/// Whether this is Windows, and the path leads to a device such as `NUL`, or to a named pipe.
/// Those have no metadata to tell by, and asking for it would use up a pipe's one connection.
pub(super) fn is_device(path: &Path) -> bool {
    cfg!(windows)
        && path::absolute(path).is_ok_and(|path| match path.components().next() {
            // `\\.\C:\a` is an ordinary file.
            Some(Component::Prefix(prefix)) => matches!(prefix.kind(),
                Prefix::DeviceNS(name) if name.eq_ignore_ascii_case("pipe") || path.file_name().is_none()),
            _ => false,
        })
}
