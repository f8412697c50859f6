//! Holds `<Name>.wdl` against the `<Name>.wdt` and `<Name>_<x>_<y>.adt` beside it.

use std::path::Path;

use super::file::{File, Place};
use super::neighbours::Neighbours;
use crate::Finding;
use crate::wdl::Wdl;
use crate::wdl::terrain::{Adt, Wdt};

pub(super) fn check(map: &Wdl, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
    let Some(name) = map_name(file) else { return Vec::new() };
    let read =
        |suffix: &str| neighbours.read(&neighbours.beside(file, &format!("{name}{suffix}"))?);
    let wdt = read(".wdt").and_then(|bytes| Wdt::decode(&bytes).ok());
    let mut findings = wdt.as_ref().map(|wdt| map.validate_tiles(wdt)).unwrap_or_default();
    findings.extend(map.validate_terrain(|x, y| {
        // The game loads no ADT that the WDT lacks, so one that lies here proves nothing.
        let is_loaded = wdt.as_ref().is_none_or(|wdt| wdt.has_tile(x, y));
        Adt::decode(&is_loaded.then(|| read(&format!("_{x}_{y}.adt")))??).ok()
    }));
    findings
}

fn map_name(file: &File) -> Option<String> {
    let path = match &file.place {
        Place::Disk(path) => path,
        Place::Member(_, entry) => Path::new(&entry.name),
        Place::Piped(_) => return None,
    };
    Some(path.file_stem()?.to_string_lossy().into())
}
