//! The ways in which an archive differs from the game's usual ones.

use super::blocks::BLOCK_SIZE;
use super::directory::{DIRECTORY_CRC, name_crc};
use super::{Pfs, VERSION};
use crate::Finding;
use crate::storage::rules;

pub(super) fn of(pfs: &Pfs) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut note = |rule, message: String| findings.push(Finding::of(rule, message));
    if pfs.version != VERSION {
        let version = pfs.version;
        note(rules::PFS_VERSION, format!("the version is {version:#010X}, not {VERSION:#010X}"));
    }
    if let Some(catalogue) = &pfs.catalogue {
        if !catalogue.index.is_sorted() {
            note(rules::PFS_UNSORTED_INDEX, "the index is not sorted by CRC".into());
        }
        if let Some((first, count)) = &catalogue.stray_names {
            let message = format!("listed names without an entry: {count}, first {first:?}");
            note(rules::PFS_MISSING_MEMBER, message);
        }
    }
    if pfs.directory_crc != DIRECTORY_CRC {
        let crc = pfs.directory_crc;
        let message = format!("the directory's CRC is {crc:#010X}, not {DIRECTORY_CRC:#010X}");
        note(rules::PFS_DIRECTORY_CRC, message);
    }
    match pfs.footer_time {
        None => note(rules::PFS_FOOTER, "there is no footer".into()),
        Some(time) if !is_plausible(time) && is_plausible(time.swap_bytes()) => {
            note(rules::PFS_FOOTER, "the footer's time is little-endian".into());
        }
        Some(_) => {}
    }

    let mixed = pfs.members.values().filter(|member| member.crc != name_crc(&member.name));
    if let Some(which) = some_of(mixed.map(|member| member.name.as_str())) {
        let message = format!("members that a name in lower case does not find: {which}");
        note(rules::PFS_MIXED_CASE, message);
    }
    let members = pfs.members.values().map(|member| (member.name.as_str(), &member.blocks));
    let directory = pfs.catalogue.iter().map(|it| ("the directory", &it.directory));
    let large = members.chain(directory).filter(|(_, blocks)| blocks.has_large_block());
    if let Some(which) = some_of(large.map(|(name, _)| name)) {
        let message = format!(
            "members with a block over {BLOCK_SIZE} bytes, which may crash the game: {which}"
        );
        note(rules::PFS_LARGE_BLOCK, message);
    }
    findings
}

/// From 1998 to 2038.
fn is_plausible(time: u32) -> bool {
    (883_612_800..=0x7FFF_FFFF).contains(&time)
}

fn some_of<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = names.next()?;
    Some(format!("{}, first {first:?}", 1 + names.count()))
}
