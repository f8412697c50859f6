//! The contracts on where buildings and doodads stand.

use crate::core::finding::{Findings, report};
use crate::core::path::{Step, path};
use crate::wdl::coordinates::{bounds_to_server, tile_at, tile_bounds, to_placement, to_server};
use crate::wdl::{Wdl, rules};
use crate::{Bounds, Vec3};

pub(super) fn check(map: &Wdl, findings: &mut Findings) {
    for (index, wmo) in map.wmo_placements.iter().enumerate() {
        let place = path!["wmo_placements", index, "position"];
        building(map, wmo.position, Some(bounds_to_server(wmo.extents)), &place, findings);
    }
    for (index, wmo) in map.lod_wmos.iter().enumerate() {
        let bounds = map.lod_wmo_extents.get(index).map(|extent| extent.bounds);
        building(map, wmo.position, bounds, &path!["lod_wmos", index, "position"], findings);
    }
    // A doodad beyond the last tile may well be a backdrop.
    for (index, doodad) in map.doodads.iter().enumerate() {
        tile_under(map, doodad.position, &path!["doodads", index, "position"], findings);
    }
}

/// `bounds` are in server coordinates.
fn building(
    map: &Wdl,
    position: Vec3,
    bounds: Option<Bounds>,
    place: &[Step],
    findings: &mut Findings,
) {
    let Some((x, y)) = tile_under(map, position, place, findings) else { return };
    // A map of one building has no tiles at all.
    if map.tiles().len() == 0 || map.tile(x, y).is_some() {
        return;
    }
    // A large building may reach the land from where its origin is.
    let origin = Bounds { min: to_server(position), max: to_server(position) };
    let reaches_land = |bounds: Bounds| {
        let is_under = |tile| overlap(&bounds, &tile_bounds(tile, 0.0, 0.0));
        overlap(&bounds, &origin) && map.tiles().any(|(tile, _)| is_under(tile))
    };
    if !bounds.is_some_and(reaches_land) {
        report!(
            findings,
            rules::OVER_NO_TILE,
            place,
            "{position:?} is over tile ({x}, {y}), which the map lacks{}",
            likely_cause(map, position)
        );
    }
}

/// Reports a position that is off the map. One that is not finite has a rule of its own.
fn tile_under(
    map: &Wdl,
    position: Vec3,
    place: &[Step],
    findings: &mut Findings,
) -> Option<(u8, u8)> {
    let tile = tile_at(to_server(position));
    if tile.is_none() && position.iter().all(|coordinate| coordinate.is_finite()) {
        report!(
            findings,
            rules::OFF_MAP,
            place,
            "{position:?} is off the map, where x and z run from 0 to 34133{}",
            likely_cause(map, position)
        );
    }
    tile
}

fn likely_cause(map: &Wdl, position: Vec3) -> String {
    match tile_at(position).filter(|&(x, y)| map.tile(x, y).is_some()) {
        Some((x, y)) => format!(
            "; if these are server coordinates, of a point over tile ({x}, {y}), write {:?}",
            to_placement(position)
        ),
        None => String::new(),
    }
}

/// Seen from above.
fn overlap(a: &Bounds, b: &Bounds) -> bool {
    (0..2).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
}
