//! Holds `<Name>.wdl` against the `<Name>.wdt` and `<Name>_<x>_<y>.adt` beside it.

use std::path::{self, Path};

use super::file::{File, Place};
use super::neighbours::Neighbours;
use crate::Finding;
use crate::wdl::Wdl;
use crate::wdl::terrain::{Adt, Wdt, tile_of_adt};

pub(super) fn check(map: &Wdl, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
    let Some((folder, name)) = names(file) else { return Vec::new() };
    let read = |name: &str| neighbours.read(&neighbours.beside(file, name)?);
    let wdt_of = |map: &str| Wdt::decode(&read(&format!("{map}.wdt"))?).ok();
    let wdt = wdt_of(&name);
    let mut findings = wdt.as_ref().map(|wdt| map.validate_tiles(wdt)).unwrap_or_default();
    if wdt.is_none() {
        let adts = neighbours.adts_beside(file, &format!("{name}_"));
        let tiles = adts.iter().filter_map(|adt| tile_of_adt(adt, &name));
        findings.extend(map.validate_has_tiles(tiles));

        // In the folder of a map that has no WDL, it can only be meant as that map's.
        let stands_in = |_: &Wdt| read(&format!("{folder}.wdl")).is_none();
        for mut finding in
            wdt_of(&folder).filter(stands_in).iter().flat_map(|it| map.validate_tiles(it))
        {
            finding.message += &format!("; that is {folder}.wdt, whose WDL must be {folder}.wdl");
            findings.push(finding);
        }
    }
    findings.extend(map.validate_terrain(|x, y| {
        // The game loads no ADT that the WDT lacks, so one that lies here proves nothing.
        let is_loaded = wdt.as_ref().is_none_or(|wdt| wdt.has_tile(x, y));
        Adt::decode(&is_loaded.then(|| read(&format!("{name}_{x}_{y}.adt")))??).ok()
    }));
    findings
}

/// The name of its folder, and its own without the extension.
fn names(file: &File) -> Option<(String, String)> {
    let path = match &file.place {
        Place::Disk(path) => path::absolute(path).ok()?,
        Place::Member(_, entry) if !entry.is_nameless() => entry.name.clone().into(),
        Place::Member(..) | Place::Piped(_) => return None,
    };
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    Some((folder.to_string_lossy().into(), path.file_stem()?.to_string_lossy().into()))
}
