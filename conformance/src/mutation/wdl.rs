//! Ways to spoil a map.

use worldcodec::wdl::Expansion::{Legion, Vanilla, Wotlk};

use super::Change::*;
use super::mutations;
use crate::model::wdl::{RawChunk, RawMap};

mutations! {
    "zero-tail", "Noggit Red ends a map with 32 zero bytes for each tile.": [Bytes(|it| append(it, &[0; 64]))] => "wdl.zero-tail" at "layout.tail";
    "zero-tail-unaligned", "The zeros at the end need not fill whole chunk headers.": [Bytes(|it| append(it, &[0; 13]))] => "wdl.zero-tail" at "layout.tail";
    "trailing-byte", "One byte follows the last chunk.": [Bytes(|it| append(it, &[7]))] => "wdl.trailing-bytes" at "layout.trailing";
    "trailing-seven-bytes", "Seven bytes, one short of a header, follow the last chunk.": [Bytes(|it| append(it, b"garbage"))] => "wdl.trailing-bytes" at "layout.trailing";
    "zero-padding", "Zeros stand between two tiles.": [Chunks(|it, _| insert(it, it.find_last(b"MARE")?, &[0; 4], &[]))] => "wdl.zero-padding" at "layout.order*";
    "unknown-chunk-last", "An unknown chunk has to be kept.": [Chunks(|it, _| insert(it, it.chunks.len(), b"XTRA", b"abc"))] => "wdl.unknown-chunk" at "unknown_chunks[0]";
    "unknown-chunk-between-tiles", "An unknown chunk of odd size has to stay in place, and leaves later chunks unaligned.": [Chunks(|it, _| insert(it, it.find_last(b"MARE")?, b"XTRA", b"a"))] => "wdl.unknown-chunk" at "unknown_chunks[0]";
    "unknown-chunk-empty", "An empty unknown chunk has to be kept.": [Chunks(|it, _| insert(it, it.chunks.len(), b"XTRA", b""))] => "wdl.unknown-chunk" at "unknown_chunks[0]";
    "unknown-chunk-before-table", "Clients through Wotlk take the chunk after the header for MAOF, unchecked.": [Chunks(|it, e| (e <= Wotlk).then(|| insert(it, it.find(b"MAOF")?, b"XTRA", b"abcd"))?)] => "wdl.header-order" at "tile_offsets";
    "lone-path-block", "Clients through Wotlk expect MWMO, MWID and MODF together.": [Chunks(|it, e| (e <= Wotlk).then(|| it.chunks.retain(|c| c.id != *b"MWID" && c.id != *b"MODF")))] => "wdl.header-order" at "tile_offsets";
    "lists-after-tiles", "Chunks may come in any order, which has to be kept.": [Chunks(|it, e| (e > Wotlk).then(|| to_end(it, 1)))];
    "buildings-after-tiles", "Clients through Wotlk look for buildings only ahead of MAOF.": [Chunks(|it, e| [b"MWMO", b"MWID", b"MODF"].into_iter().try_for_each(|id| it.find(id).filter(|_| e <= Wotlk).map(|at| to_end(it, at))))] => "wdl.late-buildings" at "wmo_placements";
    "no-lists", "Absent list chunks must not be made up.": [Chunks(|it, _| keep_lists(it, false))];
    "empty-lists", "Empty list chunks must not be dropped.": [Chunks(|it, _| keep_lists(it, true))];
    "repeated-version", "A second MVER is kept, and only the first is read.": [Chunks(|it, _| insert(it, it.chunks.len(), b"MVER", &[17, 0, 0, 0]))] => "wdl.duplicate-chunk" at "unknown_chunks[0]";
    "repeated-holes", "A second MAHO belongs to no tile.": [Chunks(|it, _| insert(it, it.find(b"MAHO")? + 1, b"MAHO", &[0xFF; 32]))] => "wdl.duplicate-chunk" at "unknown_chunks[0]";
    "mask-before-tiles", "A MAHO ahead of every MARE belongs to no tile.": [Chunks(|it, e| (e > Vanilla).then(|| insert(it, it.find(b"MARE")?, b"MAHO", &[1; 32]))?)] => "wdl.duplicate-chunk" at "unknown_chunks[0]";
    "foreign-chunk", "A chunk of another expansion is kept as bytes.": [Chunks(|it, e| insert(it, it.chunks.len(), if e < Legion { b"MLDD" } else { b"MAOC" }, &[]))] => "wdl.foreign-chunk" at "unknown_chunks[0]";
    "holes-in-vanilla", "Vanilla has no MAHO, so it is kept as bytes.": [Chunks(|it, e| (e == Vanilla).then(|| insert(it, it.find(b"MARE")? + 1, b"MAHO", &[1; 32]))?)] => "wdl.foreign-chunk" at "unknown_chunks[0]";
    "offsets-out-of-order", "Tiles are found by offset, not by position.": [Chunks(|it, _| reslot(it, std::mem::swap))] => "wdl.offset-order" at "tile_offsets[2591]";
    "shared-offset", "Two slots may point at one tile.": [Chunks(|it, _| reslot(it, |first, _| first.push(4000)))] => "wdl.shared-offset" at "tile_offsets[4000]";
    "unreferenced-tile", "A MARE that no slot points at is not a tile, and has to be kept.": [Chunks(|it, _| reslot(it, |first, _| first.clear()))] => "wdl.unreferenced-tile" at "unknown_chunks[0]";
    "offset-past-end", "An offset past the end of the file must not be followed.": [Bytes(|it| point(it, 0x7FFF_FFF0))] => "wdl.dangling-offset" at "tile_offsets[5]";
    "offset-inside-chunk", "An offset into the middle of a chunk is not a tile.": [Bytes(|it| point(it, 100))] => "wdl.dangling-offset" at "tile_offsets[5]";
    "ocean-after-holes", "Warcraft.NET writes MAOE after MAHO, where the client may ignore it.": [Chunks(|it, _| it.find(b"MAOE").and_then(|at| it.chunks.get_mut(at..at + 2)).map(<[_]>::reverse))] => "wdl.mask-order" at "tiles[0].ocean";
    "occlusion-mesh", "MAOC belongs to the tile before it.": [Chunks(|it, e| (e < Legion).then(|| insert(it, it.chunks.len(), b"MAOC", &[1, 0, 2, 0, 3, 0]))?)];
    "occlusion-before-holes", "A MAOC may part MAHO from its MARE, though by accounts of the 3.3.5 client it then ignores the holes.": [Chunks(|it, e| (e < Legion).then(|| insert(it, it.find(b"MAHO")?, b"MAOC", &[1, 0]))?)] => "wdl.mask-order" at "tiles[0].holes";
    "no-holes", "Hole masks are all or nothing, and none must not be made up or looked for past the end.": [Chunks(|it, _| it.find(b"MAHO").map(|_| it.chunks.retain(|c| c.id != *b"MAHO")))];
    "last-tile-without-holes", "Only some tiles have a hole mask.": [Chunks(|it, _| it.find_last(b"MAHO").map(|at| drop(it.chunks.remove(at))))] => "wdl.partial-holes" at "tiles[1].holes";
    "no-version", "The 2.4.3 client ships a map with no MVER.": [Chunks(|it, _| it.find(b"MVER").map(|at| drop(it.chunks.remove(at))))] => "wdl.version-position" at "version";
    "version-last", "MVER has to come first.": [Chunks(|it, _| it.find(b"MVER").map(|at| to_end(it, at)))] => "wdl.version-position" at "version";
    "wrong-version", "Every client's MVER is 18.": [Poke("version", 17)] => "wdl.version" at "version";
    "no-table", "A file without MAOF is not a map with no tiles.": [Chunks(|it, _| it.find(b"MAOF").map(|at| it.chunks.truncate(at)))] => "wdl.missing-table" at "tile_offsets";
    "short-table", "MAOF has exactly 4096 slots.": [Chunks(|it, _| resize(it, b"MAOF", -4))] => "wdl.chunk-size" at "tile_offsets";
    "short-heights", "MARE has exactly 1090 bytes.": [Chunks(|it, _| resize(it, b"MARE", -2))] => "wdl.chunk-size" at "tiles[0]";
    "long-holes", "MAHO has exactly 32 bytes.": [Chunks(|it, _| resize(it, b"MAHO", 2))] => "wdl.chunk-size" at "tiles[0].holes";
    "partial-building", "MODF holds whole records of 64 bytes.": [Chunks(|it, _| resize(it, b"MODF", 4))] => "wdl.chunk-size" at "wmo_placements";
    "forty-byte-doodads", "A doodad has 36 bytes, not 40.": [Chunks(|it, _| resize(it, b"MLDD", 8))] => "wdl.chunk-size" at "doodads";
    "cut-in-last-tile", "A file that ends inside its last tile is damaged.": [Chunks(|it, _| it.find_last(b"MARE").map(|at| it.chunks.truncate(at + 1))), Bytes(|it| it.pop().map(drop))] => "wdl.truncated" at "tiles[1]";
    "huge-size", "A size of nearly 4 GiB must not be believed.": [Bytes(|it| append(it, b"OMWM\xF0\xFF\xFF\xFF"))] => "wdl.truncated" at "*";
    "edge-mismatch", "Noggit's tiles can disagree on a shared edge.": [Set("tiles[0].outer[4][16]", "1500")] => "wdl.edge-mismatch" at "tiles[0].outer[4][16]";
    "path-padding", "Extra NULs in MWMO have to be kept.": [Chunks(|it, _| resize(it, b"MWMO", 3))];
    "path-not-utf8", "A path is bytes, not UTF-8.": [Set("wmo_paths[0]", r#""World\\T\u00fcr.wmo""#)];
    "path-outside", "A MWID entry points outside MWMO.": [Poke("wmo_paths", 9999)] => "wdl.path-offset" at "wmo_paths[0]";
    "path-without-nul", "The last path has no terminator.": [Chunks(|it, _| resize(it, b"MWMO", -1))] => "wdl.path-offset" at "wmo_paths[1]";
    "path-inside-string", "A MWID entry may point into the middle of a path.": [Poke("wmo_paths", 6)] => "wdl.path-inside-string" at "wmo_paths[0]";
    "building-scale", "The last two bytes of a MODF record are its scale, which has to be kept.": [Set("wmo_placements[0].scale", "1024")];
    "name-index", "A building's name_id is past the last path.": [Set("wmo_placements[1].name_id", "2")] => "wdl.name-index" at "wmo_placements[1].name_id";
    "early-file-id", "FileDataIDs start with Legion.": [Set("wmo_placements[0].flags", "8")] => "wdl.early-file-id" at "wmo_placements[0].flags";
    "repeated-unique-id", "Two buildings share a unique_id.": [Set("wmo_placements[1].unique_id", "1000")] => "wdl.repeated-unique-id" at "wmo_placements[1].unique_id";
    "inverted-box", "A box's min is above its max.": [Set("wmo_placements[0].extents.min[1]", "5000")] => "wdl.inverted-box" at "wmo_placements[0].extents";
    "building-nan-payload", "A signalling NaN keeps its payload.": [Set("wmo_placements[0].rotation[1]", r#""NaN:0x7FA01234""#)] => "wdl.non-finite" at "wmo_placements[0].rotation[1]";
    "building-negative-zero", "-0 keeps its sign.": [Set("wmo_placements[0].position[0]", "-0.0")];
    "doodad-nan-payload", "A negative NaN keeps its payload.": [Set("doodads[0].rotation[2]", r#""NaN:0xFFC00001""#)] => "wdl.non-finite" at "doodads[0].rotation[2]";
    "doodad-extents-missing", "Each doodad needs its extent.": [Chunks(|it, _| resize(it, b"MLDX", -28))] => "wdl.extent-count" at "doodad_extents";
    "building-extents-missing", "Each building needs its extent.": [Chunks(|it, _| resize(it, b"MLMX", -28))] => "wdl.extent-count" at "lod_wmo_extents";
    "fades-short", "MLDF is empty or has a record for each doodad.": [Chunks(|it, _| resize(it, b"MLDF", -8))] => "wdl.parallel-count" at "doodad_fades";
    "schedule-indices-short", "MSLI is empty or has a record for each sky object.": [Chunks(|it, _| resize(it, b"MSLI", -4))] => "wdl.parallel-count" at "sky_schedule_indices";
    "zero-file-id", "FileDataID 0 names no file.": [Set("lod_wmos[0].name_id", "0")] => "wdl.zero-file-id" at "lod_wmos[0].name_id";
    "radius-order", "Shipped maps sort their buildings by radius.": [Set("lod_wmo_extents[1].radius", "5000")] => "wdl.radius-order" at "lod_wmo_extents[1].radius";
    "doodad-flag", "Some viewers skip a doodad without flag 0x40.": [Set("doodads[0].flags", "0")] => "wdl.doodad-flag" at "doodads[0].flags";
    "fade-range", "A fade starts beyond its end.": [Set("doodad_fades[0].fade_end", "0")] => "wdl.fade-range" at "doodad_fades[0]";
    "scene-range", "A scene's objects run past MSSO.": [Set("sky_scenes[0].object_count", "3")] => "wdl.scene-range" at "sky_scenes[0].object_index";
    "scene-range-negative", "A scene's first condition is negative.": [Set("sky_scenes[0].condition_index", "-1")] => "wdl.scene-range" at "sky_scenes[0].condition_index";
    "parameter-index", "A sky object's parameters are past MSSF.": [Set("sky_objects[0].params_index", "2")] => "wdl.parameter-index" at "sky_objects[0].params_index";
    "schedule-index", "A schedule index is past MSLD.": [Set("sky_schedule_indices[0]", "2")] => "wdl.schedule-index" at "sky_schedule_indices[0]";
    "condition-type", "An unknown condition type has to be kept.": [Set("sky_conditions[0].condition_type", "4")] => "wdl.condition-type" at "sky_conditions[0].condition_type";
}

pub(super) fn append(bytes: &mut Vec<u8>, more: &[u8]) -> Option<()> {
    bytes.extend(more);
    Some(())
}

fn insert(map: &mut RawMap, at: usize, id: &[u8; 4], data: &[u8]) -> Option<()> {
    map.chunks.insert(at, RawChunk::new(id, data));
    Some(())
}

fn to_end(map: &mut RawMap, at: usize) {
    map.chunks[at..].rotate_left(1);
}

fn resize(map: &mut RawMap, id: &[u8; 4], by: isize) -> Option<()> {
    let at = map.find(id)?;
    let data = &mut map.chunks[at].data;
    data.resize(data.len().checked_add_signed(by)?, 0);
    Some(())
}

/// Empties the chunks between MVER and MAOF, or drops them.
fn keep_lists(map: &mut RawMap, as_empty: bool) -> Option<()> {
    let lists = 1..map.find(b"MAOF")?;
    map.chunks.get_mut(lists.clone())?.iter_mut().for_each(|chunk| chunk.data.clear());
    if !as_empty {
        map.chunks.drain(lists);
    }
    Some(())
}

/// Changes which slots point at the first and the last tile.
fn reslot(map: &mut RawMap, change: fn(&mut Vec<usize>, &mut Vec<usize>)) -> Option<()> {
    let indices = [map.find(b"MARE")?, map.find_last(b"MARE")?];
    let [first, last] = map.chunks.get_disjoint_mut(indices).ok()?;
    change(&mut first.slots, &mut last.slots);
    Some(())
}

/// Writes `offset` into slot 5.
fn point(bytes: &mut [u8], offset: u32) -> Option<()> {
    let table = bytes.windows(4).position(|id| id == b"FOAM")? + 8;
    bytes.get_mut(table + 20..table + 24)?.copy_from_slice(&offset.to_le_bytes());
    Some(())
}
