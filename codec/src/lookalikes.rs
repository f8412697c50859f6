//! Names the files that people hand over by mistake.

use std::borrow::Cow;

use self::Origin::{Foreign, Mishap, Unknown};
use crate::core::error::{Error, error};
use crate::core::text::quoted;

/// How a file that is none of ours came by one of our extensions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// Another program uses the extension, and nothing is wrong.
    Foreign,
    /// It stands where a file of ours was meant to be.
    Mishap,
    Unknown,
}

const GIT_LFS: &str = "a Git LFS pointer, not the file itself; run `git lfs pull`";
const MPQ: &str = "an MPQ archive; name a member, as in archive.mpq/World/Maps/Name/Name.wdl";
const TERRARIA: &str = "a Terraria world, which shares only the extension with EverQuest's WLD";

const SIGNATURES: &[(usize, &[u8], Origin, &str)] = &[
    (0, b"version https://git-lfs", Mishap, GIT_LFS),
    (0, b"MPQ\x1A", Mishap, MPQ),
    (4, b"PFS ", Mishap, "an EverQuest archive; name a member, as in archive.s3d/name.wld"),
    (4, b"relogic", Foreign, TERRARIA),
    (4, b"xindong", Foreign, TERRARIA),
    (12, b"DHPM", Mishap, "a World of Warcraft WDT (a map's tile list), not its WDL"),
    (12, b"RDHM", Mishap, "a World of Warcraft ADT (a terrain tile), not a WDL"),
    (12, b"DHOM", Mishap, "a World of Warcraft WMO (a building), not a WDL"),
    (12, b"PGOM", Mishap, "a World of Warcraft WMO (a building), not a WDL"),
    (0, b"BLTE", Mishap, "still BLTE-coded, as inside a CASC install; extract it first"),
    (0, b"PTCH", Mishap, "a patch delta from an MPQ, not the patched file"),
    (0, b"DynaDoc", Foreign, "a DynaDoc document, which shares only the extension with WDL"),
    (0, b"RSCC", Foreign, "a compressed Godot resource, not a ZanZarah scene"),
    (0, b"RSRC", Foreign, "a Godot resource, not a ZanZarah scene"),
    (0, b"bplist", Foreign, "an Apple property list, such as a SceneKit scene"),
    (0, b"PK\x03\x04", Mishap, "a ZIP archive; unpack it first"),
    (0, b"\x1F\x8B", Mishap, "gzip-compressed; unpack it first"),
    (0, b"\x00\x05\x16\x07", Foreign, "a macOS resource fork (AppleDouble), not the file itself"),
];

const WLD_SOURCE_WORDS: &[&str] = &[
    "SPRITEDEF",
    "MATERIALDEFINITION",
    "ACTORDEF",
    "ACTORINST",
    "LIGHTDEFINITION",
    "NUMREGIONS",
    "INCLUDE \"",
    "WORLDTREE",
    "TRACKDEFINITION",
];

/// Words by which a text file tells what it is.
const KEYWORDS: &[(&[&str], Origin, &str)] = &[
    (&["\"schema\""], Mishap, "JSON; `worldcodec encode` turns the JSON form into a file"),
    (&["<html", "<HTML", "<!DOCTYPE"], Mishap, "a web page, probably saved in place of a download"),
    (
        WLD_SOURCE_WORDS,
        Foreign,
        "the ASCII source form of an EverQuest WLD; only the compiled, binary form is read",
    ),
    (&["ZoneType", "SkyType"], Foreign, "an OpenZone scene, which is text, not a ZanZarah scene"),
    (&["[gd_scene"], Foreign, "a Godot scene, not a ZanZarah scene"),
    (
        &["workflow ", "task ", "version 1."],
        Foreign,
        "text in the Workflow Description Language, which shares only the extension with WDL",
    ),
];

fn describe(bytes: &[u8]) -> Option<(Origin, &'static str)> {
    let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
    if let Some(&(_, _, origin, what)) = SIGNATURES.iter().find(|(at, magic, ..)| has(*at, magic)) {
        return Some((origin, what));
    }
    if start_of(bytes).iter().all(|&byte| byte == 0) {
        return Some((Mishap, "blank: it starts with nothing but zeros"));
    }
    let text = as_text(bytes)?;
    let known = KEYWORDS.iter().find(|(words, ..)| words.iter().any(|word| text.contains(word)));
    Some(known.map_or((Unknown, "text, but these formats are binary"), |&(_, origin, what)| {
        (origin, what)
    }))
}

fn start_of(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(8192)]
}

fn as_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    #[cfg(feature = "text")]
    let text = crate::encoding::decode_text_lossily(start_of(bytes)).ok()?;
    #[cfg(not(feature = "text"))]
    let text = String::from_utf8_lossy(start_of(bytes));
    let is_binary = |it: char| it.is_ascii_control() && !it.is_ascii_whitespace();
    (!text.contains(is_binary)).then_some(text)
}

/// What a file is, if it is another program's and merely has our extension: that of `format`, or
/// else an archive's.
#[cfg(feature = "storage")]
pub(crate) fn other_program(bytes: &[u8], format: Option<crate::Format>) -> Option<&'static str> {
    match describe(bytes)? {
        (Foreign, what) => Some(what),
        // Many programs keep scenes as lines of text. A single line is rather a server's complaint.
        (Unknown, _) if format == Some(crate::Format::Scn) => {
            let has_lines = as_text(bytes)?.trim().lines().nth(1).is_some();
            has_lines.then_some("text, such as OpenZone's scenes are, not a ZanZarah scene")
        }
        (Mishap | Unknown, _) => None,
    }
}

/// The error for `bytes` that are not `wanted`, such as "a WDL".
pub(crate) fn not_a(wanted: &str, bytes: &[u8]) -> Error {
    if bytes.is_empty() {
        return error!(UnknownFormat, "the file is empty").at(0);
    }
    match describe(bytes) {
        Some((_, what)) => error!(UnknownFormat, "this is {what}"),
        None => {
            let start = quoted(&bytes[..bytes.len().min(16)]);
            error!(UnknownFormat, "this is not {wanted}: it starts with {start}")
        }
    }
    .at(0)
}
