//! Holds a texture's content against its name.

use crate::Finding;
use crate::check::rules;

const IMPOSTORS: [(&[u8], &str); 5] = [
    (b"\x89PNG", "a PNG"),
    (b"\xFF\xD8\xFF", "a JPEG"),
    (b"GIF8", "a GIF"),
    (b"RIFF", "a WebP, or another RIFF file"),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull`"),
];

pub(crate) fn is_texture(name: &str) -> bool {
    let is_image =
        |(_, end): (_, &str)| ["bmp", "dds"].iter().any(|it| end.eq_ignore_ascii_case(it));
    name.rsplit_once('.').is_some_and(is_image)
}

/// Later clients' archives keep DDS files under the old `.bmp` names, so either will do.
pub(super) fn check(name: &str, start: &[u8]) -> Option<Finding> {
    // Such as the `._` file that macOS leaves beside each one.
    let is_hidden = name.rsplit('/').next().is_some_and(|it| it.starts_with('.'));
    if !is_texture(name) || is_hidden || start.starts_with(b"BM") || start.starts_with(b"DDS ") {
        return None;
    }
    let known = IMPOSTORS.iter().find(|(signature, _)| start.starts_with(signature));
    let unknown = if start.is_empty() { "empty" } else { "neither a BMP nor a DDS" };
    let what = known.map_or(unknown, |(_, what)| what);
    Some(Finding::of(rules::TEXTURE_FORMAT, format!("this is {what}")))
}
