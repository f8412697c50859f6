//! Holds a file's name against the name that the game asks for.

use std::path::{self, Path};

use super::file::{File, Place};
use super::neighbours::Neighbours;
use crate::storage::Entry;
use crate::wdl::Expansion;
use crate::{Finding, wdl, wld};

/// The game's other WDTs, which lie beside a map's own.
const WDT_SUFFIXES: [&str; 6] = ["_occ", "_lgt", "_fogs", "_mpv", "_wmo", "_preload"];

/// Where a WDL or a WDT lies.
pub(super) struct MapFile {
    pub(super) folder: String,
    /// Without the extension.
    pub(super) name: String,
    is_below_maps: bool,
}

impl MapFile {
    pub(super) fn of(file: &File) -> Option<Self> {
        let path = match &file.place {
            Place::Disk(path) => path::absolute(path).ok()?,
            Place::Member(_, entry) if !entry.is_nameless() => entry.name.clone().into(),
            Place::Member(..) | Place::Piped(_) => return None,
        };
        let above =
            |steps| path.ancestors().nth(steps).and_then(Path::file_name).unwrap_or_default();
        Some(Self {
            folder: above(1).to_string_lossy().into(),
            name: path.file_stem()?.to_string_lossy().into(),
            is_below_maps: above(2).eq_ignore_ascii_case("maps"),
        })
    }

    /// Whether no file beside it is named as the folder, with this extension.
    pub(super) fn lacks(&self, extension: &str, file: &File, neighbours: &Neighbours) -> bool {
        neighbours.read(file, (&format!("{}.{extension}", self.folder), None), |_| Ok(()))
            == Ok(None)
    }

    /// A folder is a map's if it is in `Maps`, or if its WDT or WDL has its name.
    pub(super) fn misnamed(
        &self,
        [own, other]: [&str; 2],
        file: &File,
        neighbours: &Neighbours,
    ) -> Option<Finding> {
        let Self { folder, name, is_below_maps } = self;
        let is_misnamed = !name.eq_ignore_ascii_case(folder)
            && self.lacks(own, file, neighbours)
            && (*is_below_maps || !self.lacks(other, file, neighbours));
        is_misnamed
            .then(|| Finding::of(wdl::rules::MISNAMED, format!("the game asks for {folder}.{own}")))
    }
}

pub(super) fn is_wdt(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let is_own =
        |stem: &str| !stem.starts_with('.') && !WDT_SUFFIXES.iter().any(|it| stem.ends_with(it));
    name.strip_suffix(".wdt").is_some_and(is_own)
}

pub(super) fn check_wdt(file: &File, neighbours: &Neighbours) -> Option<Finding> {
    let wdt = MapFile::of(file)?;
    let is_loaded = wdt.is_below_maps && wdt.name.eq_ignore_ascii_case(&wdt.folder);
    if is_loaded && file.expansion() == Some(Expansion::Cata) && wdt.lacks("wdl", file, neighbours)
    {
        return Some(Finding::of(
            wdl::rules::MISSING_FILE,
            format!("there is no {}.wdl", wdt.folder),
        ));
    }
    wdt.misnamed(["wdt", "wdl"], file, neighbours)
}

/// The game opens no name with a second dot, so `arena.old.s3d` is taken for a copy of `arena.s3d`.
pub(super) fn check_archive(path: &Path, members: &[Entry]) -> Option<Finding> {
    path.extension().filter(|it| it.eq_ignore_ascii_case("s3d"))?;
    let wanted = format!("{}.wld", path.file_prefix()?.to_string_lossy());
    let wlds =
        || members.iter().map(|it| &it.name).filter(|it| it.to_ascii_lowercase().ends_with(".wld"));
    let has = wlds().next().filter(|_| !wlds().any(|it| it.eq_ignore_ascii_case(&wanted)))?;
    Some(Finding::of(
        wld::rules::MISNAMED,
        format!("the game asks for {wanted}, and the archive has {has}"),
    ))
}
