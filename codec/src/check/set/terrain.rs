//! Holds `<Name>.wdl` against the `<Name>.wdt` and `<Name>_<x>_<y>.adt` beside it.

use std::path::{self, Path};

use super::file::{File, Place};
use super::neighbours::Neighbours;
use crate::Finding;
use crate::warcraft::tile_of_adt;
use crate::wdl::Wdl;
use crate::wdl::terrain::{Adt, Wdt};

pub(super) fn check(map: &Wdl, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
    let Some((folder, name)) = names(file) else { return Vec::new() };
    let wdt_of = |map: &str| neighbours.read(file, (&format!("{map}.wdt"), None), Wdt::decode);
    let wdt = wdt_of(&name);
    let mut findings = match &wdt {
        Ok(Some(wdt)) => map.validate_tiles(wdt),
        Err(unreadable) => vec![unreadable.clone()],
        Ok(None) => {
            let adts = neighbours.adts_beside(file, &format!("{name}_"));
            let mut findings =
                map.validate_has_tiles(adts.iter().filter_map(|it| tile_of_adt(it, &name)));
            // In the folder of a map that has no WDL, it can only be meant as that map's.
            if neighbours.read(file, (&format!("{folder}.wdl"), None), |_| Ok(())) == Ok(None) {
                let of_folder = wdt_of(&folder).map(|wdt| wdt.map(|it| map.validate_tiles(&it)));
                for mut finding in of_folder.map_or_else(|it| vec![it], Option::unwrap_or_default) {
                    finding.message +=
                        &format!("; that is {folder}.wdt, whose WDL must be {folder}.wdl");
                    findings.push(finding);
                }
            }
            findings
        }
    };
    let (wdt, mut unreadable) = (wdt.ok().flatten(), None::<Finding>);
    findings.extend(map.validate_terrain(|x, y| {
        // The game loads no ADT that the WDT lacks, so one that lies here proves nothing.
        wdt.as_ref().is_none_or(|wdt| wdt.has_tile(x, y)).then_some(())?;
        let id = wdt.as_ref().and_then(|wdt| wdt.file_ids(x, y)[0]);
        let adt = neighbours.read(file, (&format!("{name}_{x}_{y}.adt"), id), Adt::decode);
        adt.map_err(|it| unreadable.get_or_insert(Finding { count: 0, ..it }).count += 1).ok()?
    }));
    findings.extend(unreadable);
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
