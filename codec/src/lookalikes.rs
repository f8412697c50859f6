//! Names the files that people hand over by mistake.

use crate::core::error::{Error, error};
use crate::core::text::quoted;

const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"version https://git-lfs", "a Git LFS pointer, not the file itself; run `git lfs pull`"),
    (0, b"MPQ\x1A", "an MPQ archive; name a member, as in archive.mpq/World/Maps/Name/Name.wdl"),
    (4, b"PFS ", "an EverQuest archive; name a member, as in archive.s3d/name.wld"),
    (4, b"relogic", "a Terraria world, which shares only the extension with EverQuest's WLD"),
    (4, b"xindong", "a Terraria world, which shares only the extension with EverQuest's WLD"),
    (12, b"DHPM", "a World of Warcraft WDT (a map's tile list), not its WDL"),
    (12, b"RDHM", "a World of Warcraft ADT (a terrain tile), not a WDL"),
    (12, b"DHOM", "a World of Warcraft WMO (a building), not a WDL"),
    (12, b"PGOM", "a World of Warcraft WMO (a building), not a WDL"),
    (0, b"BLTE", "still BLTE-coded, as inside a CASC install; extract it first"),
    (0, b"PTCH", "a patch delta from an MPQ, not the patched file"),
    (0, b"DynaDoc", "a DynaDoc document, which shares only the extension with WDL"),
    (0, b"RSCC", "a compressed Godot resource, not a ZanZarah scene"),
    (0, b"RSRC", "a Godot resource, not a ZanZarah scene"),
    (0, b"bplist", "an Apple property list, such as a SceneKit scene"),
    (0, b"PK\x03\x04", "a ZIP archive; unpack it first"),
    (0, b"\x1F\x8B", "gzip-compressed; unpack it first"),
    (0, b"\x00\x05\x16\x07", "a macOS resource fork (AppleDouble), not the file itself"),
];

/// Words by which a text file tells what it is.
const KEYWORDS: &[(&[&str], &str)] = &[
    (&["\"schema\""], "JSON; `worldcodec encode` turns the JSON form into a file"),
    (&["<html", "<HTML", "<!DOCTYPE"], "a web page, probably saved in place of a download"),
    (
        &[
            "SPRITEDEF",
            "MATERIALDEFINITION",
            "ACTORDEF",
            "ACTORINST",
            "LIGHTDEFINITION",
            "NUMREGIONS",
            "INCLUDE \"",
            "WORLDTREE",
            "TRACKDEFINITION",
        ],
        "the ASCII source form of an EverQuest WLD; only the compiled, binary form is read",
    ),
    (
        &["workflow ", "task ", "version 1."],
        "text in the Workflow Description Language, which shares only the extension with WDL",
    ),
];

fn describe(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
    if let Some((_, _, what)) = SIGNATURES.iter().find(|(at, magic, _)| has(*at, magic)) {
        return Some(what);
    }
    let start = &bytes[..bytes.len().min(8192)];
    if start.iter().all(|&byte| byte == 0) {
        return Some("blank: it starts with nothing but zeros");
    }
    if start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        return None;
    }
    let text = String::from_utf8_lossy(start);
    let known = KEYWORDS.iter().find(|(words, _)| words.iter().any(|word| text.contains(word)));
    Some(known.map_or("text, but these formats are binary", |(_, what)| what))
}

/// The error for `bytes` that are not `wanted`, such as "a WDL".
pub(crate) fn not_a(wanted: &str, bytes: &[u8]) -> Error {
    if bytes.is_empty() {
        return error!(UnknownFormat, "the file is empty").at(0);
    }
    match describe(bytes) {
        Some(what) => error!(UnknownFormat, "this is {what}"),
        None => {
            let start = quoted(&bytes[..bytes.len().min(16)]);
            error!(UnknownFormat, "this is not {wanted}: it starts with {start}")
        }
    }
    .at(0)
}
