//! The contracts on where buildings and doodads stand.

use crate::core::finding::{Findings, report};
use crate::core::path::{Step, path};
use crate::wdl::coordinates::{bounds_to_server, tile_at, tile_bounds, to_placement, to_server};
use crate::wdl::{Expansion, Wdl, rules};
use crate::{Bounds, Vec3};

const WIDEST_BOX: f32 = 10.0 * 34133.33;

pub(super) fn check(map: &Wdl, findings: &mut Findings) {
    for (index, wmo) in map.wmo_placements.iter().enumerate() {
        let place = path!["wmo_placements", index, "position"];
        let (bounds, of_box) =
            (bounds_to_server(wmo.extents), path!["wmo_placements", index, "extents"]);
        let is_astray = building(map, wmo.position, Some(bounds), &place, findings);
        if (0..2).any(|axis| bounds.max[axis] - bounds.min[axis] > WIDEST_BOX) {
            report!(findings, rules::HUGE_BOX, of_box, "is over ten times as wide as the map");
        } else if map.expansion == Expansion::Cata
            && !is_astray
            && map.tiles().len() > 0
            && !reaches_land(map, &bounds)
        {
            report!(
                findings,
                rules::OVER_NO_TILE,
                of_box,
                "overlaps no tile, so a cata client never draws the building"
            );
        }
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

/// Says whether it has reported the building. `bounds` are in server coordinates.
fn building(
    map: &Wdl,
    position: Vec3,
    bounds: Option<Bounds>,
    place: &[Step],
    findings: &mut Findings,
) -> bool {
    let Some((x, y)) = tile_under(map, position, place, findings) else { return true };
    // A large building may reach the land from where its origin is.
    let origin = Bounds { min: to_server(position), max: to_server(position) };
    let is_large = || bounds.is_some_and(|it| overlap(&it, &origin) && reaches_land(map, &it));
    // A map of one building has no tiles at all.
    let is_astray = map.tiles().len() > 0 && map.tile(x, y).is_none() && !is_large();
    if is_astray {
        report!(
            findings,
            rules::OVER_NO_TILE,
            place,
            "{position:?} is over tile ({x}, {y}), which the map lacks{}",
            likely_cause(map, position)
        );
    }
    is_astray
}

fn reaches_land(map: &Wdl, bounds: &Bounds) -> bool {
    map.tiles().any(|(tile, _)| overlap(bounds, &tile_bounds(tile, 0.0, 0.0)))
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
