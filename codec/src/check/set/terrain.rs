//! Holds `<Name>.wdl` against the `<Name>.wdt` and `<Name>_<x>_<y>.adt` beside it, and against its install.

use std::path;

use super::file::{File, Place};
use super::names::MapFile;
use super::neighbours::{Neighbours, unreadable};
use crate::Finding;
use crate::storage::{Folder, Source};
use crate::warcraft::tile_of_adt;
use crate::wdl::Wdl;
use crate::wdl::terrain::{Adt, Wdt};

pub(super) fn check(map: &Wdl, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
    let Some(place @ MapFile { folder, name, .. }) = &MapFile::of(file) else { return Vec::new() };
    let wdt_of = |map: &str| neighbours.read(file, (&format!("{map}.wdt"), None), Wdt::decode);
    let wdt = wdt_of(name);
    let mut findings = match &wdt {
        Ok(Some(wdt)) => map.validate_tiles(wdt),
        Err(unreadable) => vec![unreadable.clone()],
        Ok(None) => {
            let adts = neighbours.adts_beside(file, &format!("{name}_"));
            let mut findings =
                map.validate_has_tiles(adts.iter().filter_map(|it| tile_of_adt(it, name)));
            // In the folder of a map that has no WDL, it can only be meant as that map's.
            if place.lacks("wdl", file, neighbours) {
                let of_folder = wdt_of(folder).map(|wdt| wdt.map(|it| map.validate_tiles(&it)));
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
    findings.extend(unreadable.into_iter().chain(place.misnamed(["wdl", "wdt"], file, neighbours)));
    findings
}

/// A mod that is checked beside the install may bring its own buildings.
pub(super) fn check_buildings(
    map: &Wdl,
    file: &File,
    install: Option<&dyn Source>,
) -> Vec<Finding> {
    let (own, folder): (Option<&dyn Source>, _);
    match &file.place {
        Place::Member(container, _) => own = Some(&*container.source),
        Place::Disk(path) if install.is_some() => {
            // That of World/Maps/Name/Name.wdl.
            folder =
                path::absolute(path).ok().and_then(|it| Folder::open(it.ancestors().nth(4)?).ok());
            own = folder.as_ref().map(|it| it as _);
        }
        _ => own = None,
    }
    let Some(install) = install.or(own.filter(|it| it.expansion().is_some())) else {
        return Vec::new();
    };
    let mut obstacle = None;
    let mut findings = map.validate_buildings(|path| {
        let found =
            install.exists(&path.into()).map_err(|it| obstacle = Some(unreadable(path, &it)));
        found != Ok(false) || own.is_some_and(|own| matches!(own.exists(&path.into()), Ok(true)))
    });
    findings.extend(obstacle);
    findings
}
