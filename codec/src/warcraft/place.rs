//! Puts buildings of the full terrain into a WDL.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Building;
use crate::wdl::coordinates::{bounds_to_server, tile_at, to_server};
use crate::wdl::{Conversion, ConvertOptions, Expansion, Wdl, WmoPlacement};
use crate::{Name, Result, Vec3};

/// A map of just these buildings, placed as `expansion` places them.
pub(super) fn converted(
    buildings: impl Iterator<Item = Building>,
    expansion: Expansion,
    options: &ConvertOptions<'_>,
) -> Result<Conversion> {
    // From Legion on MODF can say all that an ADT's does.
    let mut map = Wdl::new(expansion.max(Expansion::Legion));
    let mut paths = Paths::of(&mut map.wmo_paths);
    for Building { mut placement, path } in buildings {
        placement.name_id = path.map_or(placement.name_id, |path| paths.index(&path));
        map.wmo_placements.push(placement);
    }
    if expansion < Expansion::Legion {
        map.convert(expansion, options)
    } else {
        map.with_only_lod_wmos(options)
    }
}

pub(super) fn unique_ids(map: &Wdl) -> HashSet<u32> {
    let (old, new) = (map.wmo_placements.iter(), map.lod_wmos.iter());
    old.map(|it| it.unique_id).chain(new.map(|it| it.unique_id)).collect()
}

/// Removes each building that stands on one of the `surveyed` tiles and no longer `exists`, with
/// whatever only it needed, and gives their `unique_id`s. One that stands where the map has no
/// tile goes by the corners of its box.
pub(super) fn demolish(
    map: &mut Wdl,
    surveyed: &BTreeSet<(u8, u8)>,
    exists: impl Fn(u32) -> bool,
) -> Vec<u32> {
    let is_gone = |id, position: Vec3, bounds: Option<crate::Bounds>| {
        let own = tile_at(to_server(position)).filter(|&(x, y)| map.tile(x, y).is_some());
        let corners = bounds.into_iter().flat_map(|it| [it.min, it.max]).filter_map(tile_at);
        let mut places = own.into_iter().chain(corners.filter(|_| own.is_none()));
        !exists(id) && places.any(|place| surveyed.contains(&place))
    };
    let old = map.wmo_placements.iter();
    let old: Vec<_> = old
        .map(|it| is_gone(it.unique_id, it.position, Some(bounds_to_server(it.extents))))
        .collect();
    let bounds = |index: usize| map.lod_wmo_extents.get(index).map(|it| it.bounds);
    let new = map.lod_wmos.iter().enumerate();
    let new: Vec<_> =
        new.map(|(index, it)| is_gone(it.unique_id, it.position, bounds(index))).collect();

    let (old, lod_wmos) =
        (take_marked(&mut map.wmo_placements, &old), take_marked(&mut map.lod_wmos, &new));
    take_marked(&mut map.lod_wmo_extents, &new);
    take_marked(&mut map.mlmb, &new);
    drop_paths_of(&old, map);
    old.iter().map(|it| it.unique_id).chain(lod_wmos.iter().map(|it| it.unique_id)).collect()
}

fn take_marked<T>(list: &mut Vec<T>, marks: &[bool]) -> Vec<T> {
    let mut marks = marks.iter();
    list.extract_if(.., |_| marks.next() == Some(&true)).collect()
}

/// Drops the paths that only the `removed` buildings had.
fn drop_paths_of(removed: &[WmoPlacement], map: &mut Wdl) {
    let has_path = |it: &WmoPlacement| it.flags & WmoPlacement::HAS_FILE_ID == 0;
    let paths_of = |all: &[WmoPlacement]| {
        BTreeSet::from_iter(all.iter().filter(|it| has_path(it)).map(|it| it.name_id))
    };
    let unused = Vec::from_iter(&paths_of(removed) - &paths_of(&map.wmo_placements));
    let marks =
        Vec::from_iter((0..map.wmo_paths.len() as u32).map(|it| unused.binary_search(&it).is_ok()));
    if take_marked(&mut map.wmo_paths, &marks).is_empty() {
        return;
    }
    for placement in map.wmo_placements.iter_mut().filter(|it| has_path(it)) {
        placement.name_id -= unused.partition_point(|&it| it < placement.name_id) as u32;
    }
    // The recorded block would keep their text.
    map.forget_path_block();
}

/// Gives `map` the buildings of `other` that it lacks, and its doodads if it has none.
pub(super) fn complete(mut other: Wdl, map: &mut Wdl) {
    let (known, paths) = (unique_ids(map), other.wmo_paths.len());
    let has_path = |it: &WmoPlacement| (it.name_id as usize) < paths;
    other.wmo_placements.retain(|it| !known.contains(&it.unique_id) && has_path(it));
    let is_known = Vec::from_iter(other.lod_wmos.iter().map(|it| known.contains(&it.unique_id)));
    take_marked(&mut other.lod_wmos, &is_known);
    take_marked(&mut other.lod_wmo_extents, &is_known);
    if map.doodads.is_empty() {
        map.doodads = std::mem::take(&mut other.doodads);
        map.doodad_extents = std::mem::take(&mut other.doodad_extents);
    }
    merge(other, map);
}

/// Adds the buildings of `taken` to `map`, each in the place of any that has its `unique_id`, and
/// counts them.
pub(super) fn merge(taken: Wdl, map: &mut Wdl) -> usize {
    let count = taken.wmo_placements.len() + taken.lod_wmos.len();

    let mut paths = Paths::of(&mut map.wmo_paths);
    let known: HashMap<_, _> = map.wmo_placements.iter().map(|it| it.unique_id).zip(0..).collect();
    for placement in taken.wmo_placements {
        let name_id = paths.index(&taken.wmo_paths[placement.name_id as usize]);
        let placement = WmoPlacement { name_id, ..placement };
        match known.get(&placement.unique_id) {
            Some(&index) => map.wmo_placements[index] = placement,
            None => map.wmo_placements.push(placement),
        }
    }

    let known: HashMap<_, usize> = map.lod_wmos.iter().map(|it| it.unique_id).zip(0..).collect();
    let (mut wmos, mut extents) = (Vec::new(), Vec::new());
    for (wmo, extent) in taken.lod_wmos.into_iter().zip(taken.lod_wmo_extents) {
        if let Some(&index) = known.get(&wmo.unique_id) {
            map.lod_wmos[index] = wmo;
            // It keeps its radius, and so its place in the order.
            map.lod_wmo_extents.get_mut(index).into_iter().for_each(|it| it.bounds = extent.bounds);
        } else {
            wmos.push(wmo);
            extents.push(extent);
        }
    }
    // The list is sorted by radius.
    let mut wmos = wmos.into_iter();
    for run in extents.chunk_by(|a, b| a.radius == b.radius) {
        let ahead = map.lod_wmo_extents.iter().take_while(|it| it.radius >= run[0].radius).count();
        if !map.mlmb.is_empty() {
            insert_all(&mut map.mlmb, ahead, vec![0; run.len()]);
        }
        insert_all(&mut map.lod_wmos, ahead, wmos.by_ref().take(run.len()).collect());
        insert_all(&mut map.lod_wmo_extents, ahead, run.into());
    }
    count
}

/// The lists of an invalid map may differ in length.
fn insert_all<T>(list: &mut Vec<T>, index: usize, items: Vec<T>) {
    let index = index.min(list.len());
    list.splice(index..index, items);
}

/// A map's paths, to which each is added once.
struct Paths<'a> {
    list: &'a mut Vec<Name>,
    indices: HashMap<Name, u32>,
}

impl<'a> Paths<'a> {
    fn of(list: &'a mut Vec<Name>) -> Self {
        Self { indices: list.iter().cloned().zip(0..).collect(), list }
    }

    fn index(&mut self, path: &Name) -> u32 {
        *self.indices.entry(path.clone()).or_insert_with(|| {
            // By its text, since where it stood in another file means nothing here.
            self.list.push(path.as_bytes().unwrap_or_default().into());
            self.list.len() as u32 - 1
        })
    }
}
