//! Valid maps.

use worldcodec::tree::FromTree;
use worldcodec::wdl::coordinates::{TILE_SIZE, bounds_to_server};
use worldcodec::wdl::{Chunk, Expansion, Tile, Wdl};
use worldcodec::{Bounds, Listfile, Vec3};

use super::filler::Filler;
use super::undisputed;
use crate::entropy::Entropy;

/// The buildings that generated maps place, so that any of them can be converted.
pub(crate) const LISTFILE: &str =
    "5100101;world/wmo/keep.wmo\n5100102;world/wmo/tower.wmo\n5100103;world/wmo/mill.wmo\n";
/// Real ones are in the millions.
const FIRST_FILE_ID: u32 = 5_100_101;
const PATHS: [&str; 3] = [r"World\wmo\Keep.wmo", r"World\wmo\Tower.wmo", r"World\wmo\Mill.wmo"];

const USUAL_COORDINATES: [u8; 6] = [31, 32, 0, 63, 1, 62];
const MOST_TILES: u32 = 8;

pub(crate) fn listfile() -> Listfile {
    Listfile::parse(LISTFILE.as_bytes()).expect("the listfile above is well formed")
}

/// A tile whose edges agree with any neighbour made from the same `relief`. Its heights have the
/// range of real ones.
pub(crate) fn tile(expansion: Expansion, (x, y): (u8, u8), relief: u32) -> Tile {
    let height = |row: usize, column: usize, salt: u64| {
        let (north, west) = (usize::from(y) * 16 + row, usize::from(x) * 16 + column);
        let seed = u64::from(relief) << 32 | salt << 24 | (north * 1025 + west) as u64;
        Entropy::Seeded(seed).below(2700) as i16 - 700
    };
    let mut tile = Tile::new(expansion);
    tile.outer = std::array::from_fn(|row| std::array::from_fn(|column| height(row, column, 0)));
    tile.inner = std::array::from_fn(|row| std::array::from_fn(|column| height(row, column, 1)));
    if let Some(holes) = &mut tile.holes {
        holes[usize::from(x) % 16] = 0x0103 << (y % 7);
    }
    tile
}

/// Mostly a place beside others, or at an edge.
pub(crate) fn any_place(entropy: &mut Entropy<'_, '_>) -> (u8, u8) {
    let mut coordinate = || match entropy.below(8) {
        roll @ ..6 => USUAL_COORDINATES[roll],
        _ => entropy.below(64) as u8,
    };
    (coordinate(), coordinate())
}

pub(crate) fn map(filler: &mut Filler<'_, '_, '_>, expansion: Expansion) -> Wdl {
    let mut map = Wdl::new(expansion);
    terrain(filler, &mut map);
    if filler.script.tame || !filler.entropy.one_in(3) {
        buildings(filler, &mut map);
        doodads(filler, &mut map);
        sky(filler, &mut map);
    }
    if filler.script.tame {
        place_over_first_tile(&mut map);
    } else if filler.entropy.one_in(2) {
        place_beside_a_tile(&mut filler.entropy.fork(), &mut map);
    }
    if filler.script.is_ordinary { undisputed(map) } else { map }
}

/// Puts every building and doodad over the first tile of a tame map, (31, 40).
fn place_over_first_tile(map: &mut Wdl) {
    let old = map.wmo_placements.iter_mut().map(|it| &mut it.position);
    let new = map.lod_wmos.iter_mut().map(|it| &mut it.position);
    for [east, _, south] in old.chain(new).chain(map.doodads.iter_mut().map(|it| &mut it.position))
    {
        (*east, *south) = (16540.0 + east.abs() % 500.0, 21340.0 + south.abs() % 500.0);
    }
    // Cata finds a building by its box.
    for wmo in &mut map.wmo_placements {
        for axis in [0, 2] {
            wmo.extents.min[axis] = wmo.position[axis] - wmo.extents.min[axis].abs() % 500.0;
            wmo.extents.max[axis] = wmo.position[axis] + wmo.extents.max[axis].abs() % 500.0;
        }
    }
    for extent in map.lod_wmo_extents.iter_mut().chain(&mut map.doodad_extents) {
        extent.radius = extent.radius.abs();
    }
    map.lod_wmo_extents.sort_by(|a, b| b.radius.total_cmp(&a.radius));
}

/// Puts every building within a tile or two of the first, in a box that may or may not reach that.
fn place_beside_a_tile(entropy: &mut Entropy<'_, '_>, map: &mut Wdl) {
    let Some(((x, y), _)) = map.tiles().next() else { return };
    let mut place = |position: &mut Vec3| {
        let mut near =
            |tile: u8| (f32::from(tile) + entropy.below(12) as f32 / 4.0 - 1.0) * TILE_SIZE;
        (position[0], position[2]) = (near(x), near(y));
        let reach = [10.0, 200.0, 700.0][entropy.below(3)];
        Bounds { min: position.map(|it| it - reach), max: position.map(|it| it + reach) }
    };
    map.wmo_placements.iter_mut().for_each(|it| it.extents = place(&mut it.position));
    for (wmo, extent) in map.lod_wmos.iter_mut().zip(&mut map.lod_wmo_extents) {
        extent.bounds = bounds_to_server(place(&mut wmo.position));
    }
}

fn terrain(filler: &mut Filler<'_, '_, '_>, map: &mut Wdl) {
    let (expansion, tame, relief) = (map.expansion(), filler.script.tame, filler.entropy.bits());
    let has_holes = tame || !filler.entropy.one_in(5);
    for index in 0..filler.count().min(MOST_TILES) as u8 {
        let place = if tame { (31 + index, 40) } else { any_place(filler.entropy) };
        let mut tile = tile(expansion, place, relief);
        tile.holes = tile.holes.filter(|_| has_holes);
        if !tame && filler.entropy.one_in(3) {
            let mut noise = filler.entropy.fork();
            tile.outer.as_flattened_mut().fill_with(|| noise.bits() as i16);
            tile.holes.iter_mut().for_each(|holes| holes.fill_with(|| noise.bits() as u16));
        }
        if Chunk::Maoe.exists_in(expansion)
            && if tame { index == 0 } else { filler.entropy.one_in(2) }
        {
            tile.ocean = Some(std::array::from_fn(|byte| (relief >> (byte % 24)) as u8 | 1));
        }
        if Chunk::Maoc.exists_in(expansion) && !tame && filler.entropy.one_in(4) {
            tile.occlusion = Some(filler.make::<Vec<[u8; 2]>>().concat().into());
        }
        map.insert_tile(place.0, place.1, tile).expect("the tile was made for this expansion");
    }
}

/// A list of `count` records, or none if the expansion lacks the chunk.
fn list<T: FromTree>(
    filler: &mut Filler<'_, '_, '_>,
    map: &Wdl,
    chunk: Chunk,
    count: usize,
) -> Vec<T> {
    let count = if chunk.exists_in(map.expansion()) { count } else { 0 };
    (0..count).map(|_| filler.make()).collect()
}

/// The length of a list that is either empty or as long as its leader.
fn all_or_none(filler: &mut Filler<'_, '_, '_>, count: usize) -> usize {
    if filler.script.tame || filler.entropy.one_in(2) { count } else { 0 }
}

fn upright(bounds: &mut Bounds) {
    for (min, max) in bounds.min.iter_mut().zip(&mut bounds.max).filter(|(min, max)| min > max) {
        std::mem::swap(min, max);
    }
}

fn buildings(filler: &mut Filler<'_, '_, '_>, map: &mut Wdl) {
    let (count, tame) = (filler.count() as usize, filler.script.tame);
    let is_old = map.expansion() < Expansion::Legion;
    if is_old || (!tame && filler.entropy.one_in(2)) {
        map.wmo_paths = PATHS[..count.min(PATHS.len())].iter().map(|&path| path.into()).collect();
        map.wmo_placements = list(filler, map, Chunk::Modf, count);
        for (index, wmo) in (0..).zip(&mut map.wmo_placements) {
            let by_id = !is_old && wmo.flags & 0x8 != 0;
            wmo.name_id = index % 3 + if by_id { FIRST_FILE_ID } else { 0 };
            wmo.unique_id = 1000 + index;
            (wmo.flags, wmo.scale) = match (tame, by_id) {
                (true, _) => (index as u16 % 2, 0),
                (false, true) => (wmo.flags, wmo.scale),
                (false, false) => (wmo.flags & !0x8, wmo.scale),
            };
            upright(&mut wmo.extents);
        }
    }
    map.lod_wmos = list(filler, map, Chunk::Mlmd, count);
    for (index, wmo) in (0..).zip(&mut map.lod_wmos) {
        (wmo.name_id, wmo.unique_id) = (FIRST_FILE_ID + index % 3, 2000 + index);
        if tame {
            (wmo.flags, wmo.scale) = (0x8 | (index as u16 % 2), 1024);
        }
    }
    map.lod_wmo_extents = list(filler, map, Chunk::Mlmx, count);
    map.lod_wmo_extents.iter_mut().for_each(|extent| upright(&mut extent.bounds));
    map.lod_wmo_extents.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let count = all_or_none(filler, count);
    map.mlmb = list(filler, map, Chunk::Mlmb, count);
}

fn doodads(filler: &mut Filler<'_, '_, '_>, map: &mut Wdl) {
    let count = filler.count() as usize;
    map.doodads = list(filler, map, Chunk::Mldd, count);
    for (index, doodad) in (0..).zip(&mut map.doodads) {
        (doodad.unique_id, doodad.flags) = (3000 + index, doodad.flags | 0x40);
    }
    map.doodad_extents = list(filler, map, Chunk::Mldx, count);
    map.doodad_extents.iter_mut().for_each(|extent| upright(&mut extent.bounds));
    let counts = [(); 3].map(|()| all_or_none(filler, count));
    map.doodad_fades = list(filler, map, Chunk::Mldf, counts[0]);
    map.doodad_fades.iter_mut().for_each(|fade| fade.fade_end += fade.fade_start);
    map.mldl = list(filler, map, Chunk::Mldl, counts[1]);
    map.mldb = list(filler, map, Chunk::Mldb, counts[2]);
}

fn sky(filler: &mut Filler<'_, '_, '_>, map: &mut Wdl) {
    let [scenes, conditions, objects, parameters, schedules] =
        [(); 5].map(|()| filler.count() as usize);
    map.sky_scenes = list(filler, map, Chunk::Mssn, scenes);
    map.sky_conditions = list(filler, map, Chunk::Mssc, conditions);
    map.sky_objects = list(filler, map, Chunk::Msso, objects);
    map.sky_parameters = list(filler, map, Chunk::Mssf, parameters);
    map.sky_schedules = list(filler, map, Chunk::Msld, schedules);
    let indices = all_or_none(filler, objects);
    map.sky_schedule_indices = list(filler, map, Chunk::Msli, indices);
    link_sky(map);
}

/// The first item of a list has the first of what it indexes, and each other one of the last.
fn link_sky(map: &mut Wdl) {
    let (conditions, objects) = (map.sky_conditions.len(), map.sky_objects.len());
    for (index, scene) in map.sky_scenes.iter_mut().enumerate() {
        let range = |len: usize, most: usize| {
            let first = if index == 0 { 0 } else { len.saturating_sub(1).min(most) };
            (first, (len - first).min(i16::MAX as usize) as i16)
        };
        let (condition, object) =
            (range(conditions, i16::MAX as usize), range(objects, u16::MAX.into()));
        (scene.condition_index, scene.condition_count) = (condition.0 as i16, condition.1);
        (scene.object_index, scene.object_count) = (object.0 as u16, object.1);
    }
    let parameters = map.sky_parameters.len().min(1 << 16);
    for (index, object) in map.sky_objects.iter_mut().enumerate() {
        object.flags = object.flags & !1 | u32::from(index < parameters);
        object.params_index = if index == 0 { 0 } else { parameters.max(2) as u32 - 1 };
    }
    let schedules = map.sky_schedules.len() as i32;
    for (index, schedule) in map.sky_schedule_indices.iter_mut().enumerate() {
        *schedule = if index == 0 { -1 } else { schedules - 1 };
    }
}

/// Makes a map agree again, after one of its lists has been made long.
pub(super) fn link(map: &mut Wdl) {
    fn follow<T: Clone>(list: &mut Vec<T>, len: usize) {
        *list = list.iter().cycle().take(len).cloned().collect();
    }
    macro_rules! in_step {
        ($($list:ident),*) => {
            let len = [$(map.$list.len()),*].into_iter().max().unwrap_or(0);
            $(follow(&mut map.$list, len);)*
        };
    }
    in_step!(doodads, doodad_extents, doodad_fades, mldl, mldb);
    in_step!(lod_wmos, lod_wmo_extents, mlmb);
    in_step!(sky_objects, sky_schedule_indices);
    let old = map.wmo_placements.iter_mut().map(|it| &mut it.unique_id);
    let new = map.lod_wmos.iter_mut().map(|it| &mut it.unique_id);
    let ids = old.chain(new).chain(map.doodads.iter_mut().map(|it| &mut it.unique_id));
    ids.zip(1000..).for_each(|(id, number)| *id = number);
    if let Some(last) = map.wmo_placements.last_mut() {
        last.name_id = map.wmo_paths.len().saturating_sub(1) as u32;
    }
    map.lod_wmo_extents.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    link_sky(map);
}
