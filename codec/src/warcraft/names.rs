//! What a file is to its map, by its name.

use crate::wdl::tile::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// The WDT.
    Table,
    /// The WDL.
    Horizon,
    Terrain(Slot),
    /// From Cataclysm on.
    Objects(Slot),
}

impl Part {
    /// What follows the map's name in the file's.
    pub(super) fn suffix(self) -> String {
        let numbers = |slot: Slot| format!("_{}_{}", slot.xy().0, slot.xy().1);
        match self {
            Self::Table => ".wdt".into(),
            Self::Horizon => ".wdl".into(),
            Self::Terrain(slot) => numbers(slot) + ".adt",
            Self::Objects(slot) => numbers(slot) + "_obj0.adt",
        }
    }

    /// The map, in lower case, and the part of it that the game finds under a file's name.
    pub(super) fn of(name: &str) -> Option<(String, Self)> {
        let slot = |stem: &str| {
            let mut numbers = stem.rsplit('_').map(str::parse);
            let (y, x) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
            Slot::new(x, y).ok()
        };
        let name = name.to_ascii_lowercase();
        let part = match name.strip_suffix(".adt") {
            // Such as the `._` file that macOS leaves beside each one.
            _ if name.starts_with('.') => return None,
            None if name.ends_with(".wdl") => Self::Horizon,
            None => Self::Table,
            Some(stem) => match stem.strip_suffix("_obj0") {
                Some(stem) => Self::Objects(slot(stem)?),
                None => Self::Terrain(slot(stem)?),
            },
        };
        Some((name.strip_suffix(&part.suffix())?.into(), part))
    }

    pub(super) fn slot(self) -> Option<Slot> {
        match self {
            Self::Terrain(slot) | Self::Objects(slot) => Some(slot),
            Self::Table | Self::Horizon => None,
        }
    }
}

/// The map, in lower case, that a file of this name belongs to.
pub(crate) fn map_of_file(file: &str) -> Option<String> {
    Part::of(file).map(|(map, _)| map)
}

/// The tile whose terrain a file has, if it is an ADT of this map.
pub(crate) fn tile_of_adt(file: &str, map: &str) -> Option<(u8, u8)> {
    match Part::of(file)? {
        (own, Part::Terrain(slot)) if own.eq_ignore_ascii_case(map) => Some(slot.xy()),
        _ => None,
    }
}
