//! The contracts on buildings, doodads and sky scenes.

use crate::Bounds;
use crate::core::finding::{Findings, report};
use crate::core::path::{Step, path};
use crate::core::plural::{counted, there_are};
use crate::core::repeats::{Repeat, repeats};
use crate::tree::{Tree, Type, Value};
use crate::wdl::{Chunk, Doodad, Expansion, SkyObject, Wdl, WmoPlacement, rules};

pub(super) fn check(map: &Wdl, findings: &mut Findings) {
    paths(map, findings);
    wmo_placements(map, findings);
    lod_placements(map, findings);
    parallel_lists(map, findings);
    sky(map, findings);
    leaves(map, findings);
}

/// Whether MWID looks like the work of a writer that counted MWMO's strings instead of its bytes:
/// each entry is a different index of one.
fn holds_indices(map: &Wdl) -> bool {
    let pool = &map.spelling.paths;
    let mut is_taken = vec![false; pool.strings().filter(|path| !path.is_empty()).count()];
    map.wmo_paths.iter().all(|name| {
        let entry = name.offset_in(pool).and_then(|entry| is_taken.get_mut(entry as usize));
        entry.is_some_and(|is_taken| !std::mem::replace(is_taken, true))
    })
}

fn paths(map: &Wdl, findings: &mut Findings) {
    let cause = if holds_indices(map) { "; MWID holds indices where offsets belong" } else { "" };
    for ((index, name), is_used) in map.wmo_paths.iter().enumerate().zip(map.used_paths()) {
        let (place, is_fatal) =
            (path!["wmo_paths", index], is_used && map.expansion == Expansion::Wotlk);
        if let Some(offset) = name.as_unresolved() {
            report!(
                findings,
                rules::PATH_OFFSET.unless(!is_used),
                place,
                "no path that ends in NUL starts at offset {offset} of MWMO"
            );
        } else if name.starts_inside_a_string_of(&map.spelling.paths) {
            report!(
                findings,
                rules::PATH_INSIDE_STRING.unless(!is_fatal),
                place,
                "{name:?} is the end of a longer string{cause}"
            );
        } else if let Some(path) = name.as_bytes().filter(|path| !is_wmo(path)) {
            let fault = if path.is_empty() { "is empty" } else { "does not end in .wmo" };
            report!(
                findings,
                rules::WMO_PATH.unless(!is_fatal),
                place,
                "the path {name:?} {fault}"
            );
        }
    }
}

impl Wdl {
    /// The index of the path that a client loads for a building. Before Legion none knows flag 0x8.
    pub(in crate::wdl) fn path_index(&self, wmo: &WmoPlacement) -> Option<usize> {
        let is_by_path =
            self.expansion < Expansion::Legion || wmo.flags & WmoPlacement::HAS_FILE_ID == 0;
        Some(wmo.name_id as usize).filter(|&index| is_by_path && index < self.wmo_paths.len())
    }

    /// For each path, whether a building has it.
    pub(super) fn used_paths(&self) -> Vec<bool> {
        let mut are_used = vec![false; self.wmo_paths.len()];
        self.wmo_placements
            .iter()
            .filter_map(|it| self.path_index(it))
            .for_each(|it| are_used[it] = true);
        are_used
    }
}

pub(super) fn is_wmo(path: &[u8]) -> bool {
    path.last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".wmo"))
}

fn wmo_placements(map: &Wdl, findings: &mut Findings) {
    for (index, placement) in map.wmo_placements.iter().enumerate() {
        let place = |field: &'static str| path!["wmo_placements", index, field];
        let (name_id, paths) = (placement.name_id, map.wmo_paths.len());
        if placement.flags & WmoPlacement::HAS_FILE_ID == 0 {
            if name_id as usize >= paths {
                report!(
                    findings,
                    rules::NAME_INDEX,
                    place("name_id"),
                    "is {name_id}, but {}",
                    there_are(paths, "path")
                );
            }
        } else if map.expansion < Expansion::Legion {
            report!(
                findings,
                rules::EARLY_FILE_ID.unless(map.path_index(placement).is_some()),
                place("flags"),
                "flag 0x8 names a FileDataID, which {} lacks",
                map.expansion
            );
        } else {
            file_id(name_id, &place("name_id"), findings);
        }
        bounds(&placement.extents, &place("extents"), findings);
    }
    unique_ids("wmo_placements", map.wmo_placements.iter().map(|wmo| wmo.unique_id), findings);
}

fn lod_placements(map: &Wdl, findings: &mut Findings) {
    for (index, doodad) in map.doodads.iter().enumerate() {
        file_id(doodad.name_id, &path!["doodads", index, "name_id"], findings);
        if doodad.flags & Doodad::HAS_FILE_ID == 0 {
            report!(
                findings,
                rules::DOODAD_FLAG,
                path!["doodads", index, "flags"],
                "flag 0x40 is not set"
            );
        }
    }
    for (index, wmo) in map.lod_wmos.iter().enumerate() {
        file_id(wmo.name_id, &path!["lod_wmos", index, "name_id"], findings);
    }
    unique_ids("doodads", map.doodads.iter().map(|doodad| doodad.unique_id), findings);
    unique_ids("lod_wmos", map.lod_wmos.iter().map(|wmo| wmo.unique_id), findings);
    for (list, extents) in
        [("doodad_extents", &map.doodad_extents), ("lod_wmo_extents", &map.lod_wmo_extents)]
    {
        for (index, extent) in extents.iter().enumerate() {
            bounds(&extent.bounds, &path![list, index, "bounds"], findings);
            if extent.radius < 0.0 {
                let place = path![list, index, "radius"];
                report!(findings, rules::NEGATIVE_RADIUS, place, "is {}", extent.radius);
            }
        }
    }
    for (index, pair) in map.lod_wmo_extents.windows(2).enumerate() {
        if pair[1].radius > pair[0].radius {
            report!(
                findings,
                rules::RADIUS_ORDER,
                path!["lod_wmo_extents", index + 1, "radius"],
                "{} follows the smaller {}",
                pair[1].radius,
                pair[0].radius
            );
        }
    }
    for (index, fade) in map.doodad_fades.iter().enumerate() {
        if fade.fade_start > fade.fade_end {
            report!(
                findings,
                rules::FADE_RANGE,
                path!["doodad_fades", index],
                "starts at {}, beyond its end at {}",
                fade.fade_start,
                fade.fade_end
            );
        }
    }
}

fn parallel_lists(map: &Wdl, findings: &mut Findings) {
    use Chunk::*;
    let count = |chunk| map.list(chunk).map_or(0, |list| list.count());
    for (list, leader) in
        [(Mldx, Mldd), (Mlmx, Mlmd), (Mldf, Mldd), (Mldl, Mldd), (Mlmb, Mlmd), (Msli, Msso)]
    {
        let (ours, theirs, is_required) = (count(list), count(leader), matches!(list, Mldx | Mlmx));
        if ours != theirs && (is_required || ours > 0) {
            let rule = if is_required { rules::EXTENT_COUNT } else { rules::PARALLEL_COUNT };
            report!(
                findings,
                rule,
                path![list.field()],
                "{list} has {}, but {leader} has {theirs}",
                counted(ours, "record")
            );
        }
    }
}

fn sky(map: &Wdl, findings: &mut Findings) {
    for (index, scene) in map.sky_scenes.iter().enumerate() {
        let conditions =
            (i64::from(scene.condition_index), scene.condition_count, map.sky_conditions.len());
        let objects = (i64::from(scene.object_index), scene.object_count, map.sky_objects.len());
        for (field, (first, count, len)) in
            [("condition_index", conditions), ("object_index", objects)]
        {
            if first < 0 || count < 0 || first + i64::from(count) > len as i64 {
                report!(
                    findings,
                    rules::SCENE_RANGE,
                    path!["sky_scenes", index, field],
                    "a run of {} from {first} on does not lie within a list of {len}",
                    counted(count, "record")
                );
            }
        }
    }
    for (index, object) in map.sky_objects.iter().enumerate() {
        file_id(object.file_id, &path!["sky_objects", index, "file_id"], findings);
        let (wanted, len) = (object.params_index as u16, map.sky_parameters.len());
        if object.flags & SkyObject::HAS_PARAMETERS != 0 && usize::from(wanted) >= len {
            report!(
                findings,
                rules::PARAMETER_INDEX,
                path!["sky_objects", index, "params_index"],
                "is {wanted}, but MSSF has {}",
                counted(len, "record")
            );
        }
    }
    for (index, &schedule) in map.sky_schedule_indices.iter().enumerate() {
        let len = map.sky_schedules.len();
        if !(-1..len as i64).contains(&schedule.into()) {
            report!(
                findings,
                rules::SCHEDULE_INDEX,
                path!["sky_schedule_indices", index],
                "is {schedule}, but MSLD has {}",
                counted(len, "record")
            );
        }
    }
}

fn leaves(map: &Wdl, findings: &mut Findings) {
    map.tree().walk_where(Type::may_be_odd, |place, _, value| match *value {
        Value::Float(value) if !value.is_finite() => {
            report!(findings, rules::NON_FINITE, place, "is {value}")
        }
        Value::Enum(value, names) if !names.lists(value) => {
            report!(findings, rules::CONDITION_TYPE, place, "{value} is not a known type")
        }
        _ => {}
    });
}

fn file_id(id: u32, place: &[Step], findings: &mut Findings) {
    if id == 0 {
        report!(findings, rules::ZERO_FILE_ID, place, "FileDataID 0 names no file");
    }
}

fn bounds(bounds: &Bounds, place: &[Step], findings: &mut Findings) {
    if bounds.min.iter().zip(&bounds.max).any(|(min, max)| min > max) {
        report!(
            findings,
            rules::INVERTED_BOX,
            place,
            "min {:?} is above max {:?}",
            bounds.min,
            bounds.max
        );
    }
}

fn unique_ids(list: &'static str, ids: impl Iterator<Item = u32>, findings: &mut Findings) {
    let is_from_legion = list != Chunk::Modf.field();
    for Repeat { index, first, key } in repeats(ids) {
        report!(
            findings,
            rules::REPEATED_UNIQUE_ID.unless(is_from_legion),
            path![list, index, "unique_id"],
            "{key} is also the id of {list}[{first}]"
        );
    }
}
