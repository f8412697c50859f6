//! Ways to spoil a map.

use worldcodec::wdl::Expansion::{Cata, Legion, Vanilla, Wotlk};

use super::{Mutation, append, odd, spelt_anew};
use crate::model::wdl::{RawChunk, RawMap};

pub(super) fn all() -> Vec<Mutation> {
    [framing(), tiles(), sizes(), buildings(), doodads_and_sky()].into_iter().flatten().collect()
}

fn framing() -> Vec<Mutation> {
    vec![
        odd("zero-tail", "Noggit Red ends a map with 32 zero bytes for each tile.")
            .bytes(|it| append(it, &[0; 64]))
            .among("bytes after the last chunk")
            .fires("wdl.zero-tail", "layout.tail"),
        odd("zero-tail-unaligned", "The zeros at the end need not fill whole chunk headers.")
            .bytes(|it| append(it, &[0; 13]))
            .among("bytes after the last chunk")
            .fires("wdl.zero-tail", "layout.tail"),
        odd("trailing-byte", "One byte follows the last chunk.")
            .bytes(|it| append(it, &[7]))
            .among("bytes after the last chunk")
            .fires("wdl.trailing-bytes", "layout.trailing"),
        odd("trailing-seven-bytes", "Seven bytes, one short of a header, follow the last chunk.")
            .bytes(|it| append(it, b"garbage"))
            .among("bytes after the last chunk")
            .fires("wdl.trailing-bytes", "layout.trailing"),
        odd("zero-padding", "Zeros stand between two tiles.")
            .chunks(|it, _| insert(it, it.find_last(b"MARE")?, &[0; 4], &[]))
            .fires("wdl.zero-padding", "layout.order*"),
        odd("unknown-chunk-last", "An unknown chunk has to be kept.")
            .chunks(|it, _| insert(it, it.chunks.len(), b"XTRA", b"abc"))
            .among("unknown chunks")
            .fires("wdl.unknown-chunk", "unknown_chunks[0]"),
        odd(
            "unknown-chunk-between-tiles",
            "An unknown chunk of odd size stays in place, and leaves later ones unaligned.",
        )
        .chunks(|it, _| insert(it, it.find_last(b"MARE")?, b"XTRA", b"a"))
        .among("unknown chunks")
        .fires("wdl.unknown-chunk", "unknown_chunks[0]"),
        odd("unknown-chunk-empty", "An empty unknown chunk has to be kept.")
            .chunks(|it, _| insert(it, it.chunks.len(), b"XTRA", b""))
            .among("unknown chunks")
            .fires("wdl.unknown-chunk", "unknown_chunks[0]"),
        odd(
            "unknown-chunk-before-table",
            "Clients through Cata take the chunk after the header for MAOF, unchecked.",
        )
        .chunks(|it, e| (e < Legion).then(|| insert(it, it.find(b"MAOF")?, b"XTRA", b"abcd"))?)
        .fires("wdl.header-order", "tile_offsets"),
        odd("lone-path-block", "Clients through Cata expect MWMO, MWID and MODF together.")
            .chunks(|it, e| {
                it.find(b"MWMO")
                    .filter(|_| e < Legion)
                    .map(|_| it.chunks.retain(|c| c.id != *b"MWID" && c.id != *b"MODF"))
            })
            .fires("wdl.header-order", "tile_offsets"),
        odd("lists-after-tiles", "Chunks may come in any order, which has to be kept.")
            .chunks(|it, e| (e >= Legion).then(|| to_end(it, 1))),
        odd("buildings-after-tiles", "Clients through Cata look for buildings only ahead of MAOF.")
            .chunks(|it, e| {
                [b"MWMO", b"MWID", b"MODF"]
                    .into_iter()
                    .try_for_each(|id| it.find(id).filter(|_| e <= Cata).map(|at| to_end(it, at)))
            })
            .fires("wdl.late-buildings", "wmo_placements"),
        odd("no-lists", "Absent list chunks must not be made up.")
            .chunks(|it, e| (e >= Legion).then(|| drop_lists(it))?),
        odd("no-lists", "Absent list chunks must not be made up.")
            .chunks(|it, e| (Wotlk..Legion).contains(&e).then(|| drop_lists(it))?)
            .fires("wdl.unusual-lists", "tile_offsets"),
        odd("lists-before-table", "1.12 takes whatever follows MVER for MAOF.")
            .chunks(|it, e| {
                (e < Wotlk).then(|| {
                    [b"MODF", b"MWID", b"MWMO"]
                        .into_iter()
                        .try_for_each(|id| insert(it, 1, id, &[]))
                })?
            })
            .fires("wdl.early-lists", "tile_offsets"),
        odd("repeated-version", "A second MVER is kept, and only the first is read.")
            .chunks(|it, _| insert(it, it.chunks.len(), b"MVER", &[17, 0, 0, 0]))
            .fires("wdl.duplicate-chunk", "unknown_chunks[0]"),
        odd("repeated-holes", "A second MAHO belongs to no tile.")
            .chunks(|it, _| insert(it, it.find(b"MAHO")? + 1, b"MAHO", &[0xFF; 32]))
            .fires("wdl.duplicate-chunk", "unknown_chunks[0]"),
        odd("mask-before-tiles", "A MAHO ahead of every MARE belongs to no tile.")
            .chunks(|it, e| {
                (e > Vanilla).then(|| insert(it, it.find(b"MARE")?, b"MAHO", &[1; 32]))?
            })
            .fires("wdl.duplicate-chunk", "unknown_chunks[0]"),
        odd("foreign-chunk", "A chunk of another expansion is kept as bytes.")
            .chunks(|it, e| {
                insert(it, it.chunks.len(), if e < Legion { b"MLDD" } else { b"MAOC" }, &[])
            })
            .among("unknown chunks")
            .fires("wdl.foreign-chunk", "unknown_chunks[0]"),
        odd("holes-in-vanilla", "Vanilla has no MAHO, so it is kept as bytes.")
            .chunks(|it, e| {
                (e == Vanilla).then(|| insert(it, it.find(b"MARE")? + 1, b"MAHO", &[1; 32]))?
            })
            .among("unknown chunks")
            .fires("wdl.foreign-chunk", "unknown_chunks[0]"),
    ]
}

fn tiles() -> Vec<Mutation> {
    vec![
        odd("offsets-out-of-order", "Tiles are found by offset, not by position.")
            .chunks(|it, _| {
                let (first, last) = (it.find(b"MARE")?, it.find_last(b"MARE")?);
                it.chunks[first..].rotate_left(last - first);
                Some(())
            })
            .fires("wdl.offset-order", "tile_offsets[2591]"),
        odd("shared-offset", "Two slots may point at one tile.")
            .chunks(|it, _| it.find(b"MARE").map(|at| it.chunks[at].slots.push(4000)))
            .fires("wdl.shared-offset", "tile_offsets[4000]"),
        odd(
            "unreferenced-tile",
            "A MARE that no slot points at is not a tile, and has to be kept.",
        )
        .chunks(|it, _| insert(it, it.chunks.len(), b"MARE", &[7; 1090]))
        .fires("wdl.unreferenced-tile", "unknown_chunks[0]"),
        odd("offset-past-end", "An offset past the end of the file must not be followed.")
            .bytes(|it| point(it, 0x7FFF_FFF0))
            .fires("wdl.dangling-offset", "tile_offsets[5]"),
        odd("offset-inside-chunk", "An offset into the middle of a chunk is not a tile.")
            .bytes(|it| point(it, 100))
            .fires("wdl.dangling-offset", "tile_offsets[5]"),
        odd(
            "ocean-after-holes",
            "Warcraft.NET writes MAOE after MAHO; sources disagree on whether that matters.",
        )
        .chunks(|it, _| {
            it.find(b"MAOE").and_then(|at| it.chunks.get_mut(at..at + 2)).map(<[_]>::reverse)
        })
        .fires("wdl.mask-order", "tiles[0].ocean"),
        odd("occlusion-mesh", "MAOC belongs to the tile before it.").chunks(|it, e| {
            (e < Legion).then(|| insert(it, it.chunks.len(), b"MAOC", &[1, 0, 2, 0, 3, 0]))?
        }),
        odd(
            "occlusion-before-holes",
            "A MAOC may part MAHO from its MARE, though 3.3.5a and 4.3.4 then lose the holes.",
        )
        .chunks(|it, e| (e < Legion).then(|| insert(it, it.find(b"MAHO")?, b"MAOC", &[1, 0]))?)
        .fires("wdl.mask-order", "tiles[0].holes"),
        odd("no-holes", "Absent hole masks must not be made up, or looked for past the end.")
            .chunks(|it, _| it.find(b"MAHO").map(|_| it.chunks.retain(|c| c.id != *b"MAHO")))
            .fires("wdl.no-holes", "tiles[0].holes"),
        odd("last-tile-without-holes", "Only some tiles have a hole mask.")
            .chunks(|it, _| it.find_last(b"MAHO").map(|at| drop(it.chunks.remove(at))))
            .fires("wdl.partial-holes", "tiles[1].holes"),
    ]
}

fn sizes() -> Vec<Mutation> {
    vec![
        odd("no-version", "The 2.4.3 client ships a map with no MVER.")
            .chunks(|it, _| it.find(b"MVER").map(|at| drop(it.chunks.remove(at))))
            .fires("wdl.version-position", "version"),
        odd("version-last", "MVER has to come first.")
            .chunks(|it, _| it.find(b"MVER").map(|at| to_end(it, at)))
            .fires("wdl.version-position", "version"),
        odd("wrong-version", "Every client's MVER is 18.")
            .poke("version", 17)
            .fires("wdl.version", "version"),
        odd("no-table", "A file without MAOF is not a map with no tiles.")
            .chunks(|it, _| it.find(b"MAOF").map(|at| it.chunks.truncate(at)))
            .fires("wdl.missing-table", "tile_offsets"),
        odd("short-table", "MAOF has exactly 4096 slots.")
            .chunks(|it, _| resize(it, b"MAOF", -4))
            .fires("wdl.chunk-size", "tile_offsets"),
        odd("short-heights", "MARE has exactly 1090 bytes.")
            .chunks(|it, _| resize(it, b"MARE", -2))
            .fires("wdl.chunk-size", "tiles[0]"),
        odd("long-holes", "MAHO has exactly 32 bytes.")
            .chunks(|it, _| resize(it, b"MAHO", 2))
            .fires("wdl.chunk-size", "tiles[0].holes"),
        odd("partial-building", "MODF holds whole records of 64 bytes.")
            .chunks(|it, _| resize(it, b"MODF", 4))
            .fires("wdl.chunk-size", "wmo_placements"),
        odd("forty-byte-doodads", "A doodad has 36 bytes, not 40.")
            .chunks(|it, _| resize(it, b"MLDD", 8))
            .fires("wdl.chunk-size", "doodads"),
        odd("cut-in-last-tile", "A file that ends inside its last tile is damaged.")
            .chunks(|it, _| it.find_last(b"MARE").map(|at| it.chunks.truncate(at + 1)))
            .bytes(|it| it.pop().map(drop))
            .fires("wdl.truncated", "tiles[1]"),
        odd("cut-unknown-chunk", "The id of a chunk that is cut short need not be text.")
            .bytes(|it| append(it, b"\x80\x80\x80\x80\x01\0\0\0"))
            .fires("wdl.truncated", "*"),
        odd("size-minus-8", "A reader that adds a size of -8 to its place stays there for ever.")
            .bytes(|it| append(it, b"ARTX\xF8\xFF\xFF\xFF"))
            .fires("wdl.truncated", "*"),
        odd("huge-size", "A size of nearly 4 GiB must not be believed.")
            .bytes(|it| append(it, b"OMWM\xF0\xFF\xFF\xFF"))
            .fires("wdl.truncated", "*"),
    ]
}

fn buildings() -> Vec<Mutation> {
    vec![
        odd("edge-mismatch", "Noggit's tiles can disagree on a shared edge.")
            .set("tiles[0].outer[4][16]", "2500")
            .fires("wdl.edge-mismatch", "tiles[0].outer[4][16]"),
        odd("path-padding", "Extra NULs in MWMO have to be kept.")
            .chunks(|it, _| resize(it, b"MWMO", 3)),
        odd("path-not-utf8", "A path is bytes, not UTF-8.")
            .set("wmo_paths[0]", r#""World\\T\u00fcr.wmo""#)
            .value(spelt_anew),
        odd("path-outside", "A MWID entry points outside MWMO.")
            .poke("wmo_paths", 9999)
            .fires("wdl.path-offset", "wmo_paths[0]"),
        odd("path-without-nul", "The last path has no terminator.")
            .chunks(|it, _| resize(it, b"MWMO", -1))
            .fires("wdl.path-offset", "wmo_paths[1]"),
        odd("path-inside-string", "A MWID entry may point into the middle of a path.")
            .poke("wmo_paths", 6)
            .fires("wdl.path-inside-string", "wmo_paths[0]"),
        odd(
            "building-scale",
            "The last two bytes of a MODF record are its scale, which has to be kept.",
        )
        .set("wmo_placements[0].scale", "1024"),
        odd("name-index", "A building's name_id is past the last path.")
            .set("wmo_placements[1].name_id", "2")
            .fires("wdl.name-index", "wmo_placements[1].name_id"),
        odd("early-file-id", "FileDataIDs start with Legion.")
            .set("wmo_placements[0].flags", "8")
            .fires("wdl.early-file-id", "wmo_placements[0].flags"),
        odd(
            "file-id-for-an-index",
            "Before Legion, a FileDataID is taken for the index of a path.",
        )
        .set("wmo_placements[0].flags", "8")
        .set("wmo_placements[0].name_id", "5100101")
        .fires("wdl.early-file-id", "wmo_placements[0].flags"),
        odd("huge-box", "A building's box is far larger than the map.")
            .set("wmo_placements[0].extents.max[0]", "1e9")
            .fires("wdl.huge-box", "wmo_placements[0].extents"),
        odd("box-off-tiles", "4.3.4 draws a building only through the tiles under its box.")
            .chunks(|_, e| (e == Cata).then_some(()))
            .set("wmo_placements[0].extents", r#"{"min": [0, 0, 0], "max": [0, 0, 0]}"#)
            .fires("wdl.over-no-tile", "wmo_placements[0].extents"),
        odd("repeated-unique-id", "Two buildings share a unique_id.")
            .set("wmo_placements[1].unique_id", "1000")
            .fires("wdl.repeated-unique-id", "wmo_placements[1].unique_id"),
        odd("inverted-box", "A box's min is above its max.")
            .set("wmo_placements[0].extents.min[1]", "5000")
            .fires("wdl.inverted-box", "wmo_placements[0].extents"),
        odd("building-nan-payload", "A signalling NaN keeps its payload.")
            .set("wmo_placements[0].rotation[1]", r#""NaN:0x7FA01234""#)
            .fires("wdl.non-finite", "wmo_placements[0].rotation[1]"),
        odd("building-negative-zero", "-0 keeps its sign.")
            .set("wmo_placements[0].position[1]", "-0.0"),
        odd("building-off-map", "A building's position is in server coordinates.")
            .set("wmo_placements[0].position", "[-4500, 250, 40]")
            .fires("wdl.off-map", "wmo_placements[0].position"),
        odd("building-over-no-tile", "A building stands where the map has no tile.")
            .set("wmo_placements[0].position", "[4500, 40, 250]")
            .fires("wdl.over-no-tile", "wmo_placements[0].position"),
        odd("path-of-a-doodad", "A building's path is that of an M2.")
            .set("wmo_paths[0]", r#""World\\Tree.m2""#)
            .value(spelt_anew)
            .fires("wdl.wmo-path", "wmo_paths[0]"),
    ]
}

fn doodads_and_sky() -> Vec<Mutation> {
    vec![
        odd("doodad-nan-payload", "A negative NaN keeps its payload.")
            .set("doodads[0].rotation[2]", r#""NaN:0xFFC00001""#)
            .fires("wdl.non-finite", "doodads[0].rotation[2]"),
        odd("doodad-extents-missing", "Each doodad needs its extent.")
            .chunks(|it, _| resize(it, b"MLDX", -28))
            .fires("wdl.extent-count", "doodad_extents"),
        odd("building-extents-missing", "Each building needs its extent.")
            .chunks(|it, _| resize(it, b"MLMX", -28))
            .fires("wdl.extent-count", "lod_wmo_extents"),
        odd("fades-short", "MLDF is empty or has a record for each doodad.")
            .chunks(|it, _| resize(it, b"MLDF", -8))
            .fires("wdl.parallel-count", "doodad_fades"),
        odd("schedule-indices-short", "MSLI is empty or has a record for each sky object.")
            .chunks(|it, _| resize(it, b"MSLI", -4))
            .fires("wdl.parallel-count", "sky_schedule_indices"),
        odd("zero-file-id", "FileDataID 0 names no file.")
            .set("lod_wmos[0].name_id", "0")
            .fires("wdl.zero-file-id", "lod_wmos[0].name_id"),
        odd("radius-order", "Shipped maps sort their buildings by radius.")
            .set("lod_wmo_extents[1].radius", "5000")
            .fires("wdl.radius-order", "lod_wmo_extents[1].radius"),
        odd("negative-radius", "A visibility radius is negative.")
            .set("doodad_extents[0].radius", "-1")
            .fires("wdl.negative-radius", "doodad_extents[0].radius"),
        odd("doodad-flag", "Some viewers skip a doodad without flag 0x40.")
            .set("doodads[0].flags", "0")
            .fires("wdl.doodad-flag", "doodads[0].flags"),
        odd("fade-range", "A fade starts beyond its end.")
            .set("doodad_fades[0].fade_end", "0")
            .fires("wdl.fade-range", "doodad_fades[0]"),
        odd("scene-range", "A scene's objects run past MSSO.")
            .set("sky_scenes[0].object_count", "3")
            .fires("wdl.scene-range", "sky_scenes[0].object_index"),
        odd("scene-range-negative", "A scene's first condition is negative.")
            .set("sky_scenes[0].condition_index", "-1")
            .fires("wdl.scene-range", "sky_scenes[0].condition_index"),
        odd("parameter-index", "A sky object's parameters are past MSSF.")
            .set("sky_objects[0].params_index", "2")
            .fires("wdl.parameter-index", "sky_objects[0].params_index"),
        odd("schedule-index", "A schedule index is past MSLD.")
            .set("sky_schedule_indices[0]", "2")
            .fires("wdl.schedule-index", "sky_schedule_indices[0]"),
        odd("condition-type", "An unknown condition type has to be kept.")
            .set("sky_conditions[0].condition_type", "4")
            .among("unlisted values")
            .fires("wdl.condition-type", "sky_conditions[0].condition_type"),
    ]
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

/// Drops the chunks between MVER and MAOF.
fn drop_lists(map: &mut RawMap) -> Option<()> {
    let lists = 1..map.find(b"MAOF")?;
    map.chunks.get(lists.clone())?;
    map.chunks.drain(lists);
    Some(())
}

/// Writes `offset` into slot 5.
fn point(bytes: &mut [u8], offset: u32) -> Option<()> {
    let table = bytes.windows(4).position(|id| id == b"FOAM")? + 8;
    bytes.get_mut(table + 20..table + 24)?.copy_from_slice(&offset.to_le_bytes());
    Some(())
}
