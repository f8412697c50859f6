use serde_json::{Value, json};

use super::Flaw::*;
use super::{allocate, broken, find, forget, items, remove, set_word, word};

const TABLE_LEN: usize = 4 * 4096;

broken! { Wdl;
    drops_empty_chunks: Respelt = Rewrites(|map| map["layout"]["chunks"] = json!([]));
    makes_up_absent_chunks: Respelt = Rewrites(|map| forget(map, "chunks"));
    makes_up_hole_masks: Respelt = Rewrites(|map| {
        items(map, "tiles").filter(|tile| tile["holes"].is_null()).for_each(|tile| tile["holes"] = json!(vec![0; 16]));
    });
    loses_the_zero_tail: Respelt = Rewrites(|map| forget(map, "tail"));
    loses_trailing_bytes: Respelt = Rewrites(|map| forget(map, "trailing"));
    loses_path_padding: Respelt = Rewrites(|map| forget(map, "path_block"));
    loses_unknown_chunks: Damaged = Rewrites(|map| drop(remove(map, "unknown_chunks")));
    loses_ocean_masks: Damaged = Rewrites(|map| items(map, "tiles").for_each(|tile| drop(remove(tile, "ocean"))));
    sorts_chunks: Respelt = Rewrites(|map| forget(map, "order"));
    ignores_holes_in_tbc: Damaged = Rewrites(|map| if map["expansion"] == "tbc" {
        items(map, "tiles").for_each(|tile| drop(remove(tile, "holes")));
    });
    writes_ocean_after_holes: Damaged = Miswrites(|file| {
        if let Some(at) = find(file, b"EOAM").filter(|at| file[at + 40..].starts_with(b"OHAM")) {
            file[at..at + 80].rotate_left(40);
        }
    });
    writes_40_byte_doodads: Damaged = Miswrites(widen_doodads);
    converts_to_40_byte_doodads: Damaged = Misconverts(widen_doodads);
    inverts_hole_bits: Misread = Misreads(|map| {
        for row in items(map, "tiles").flat_map(|tile| items(tile, "holes")) {
            *row = (row.as_u64().unwrap() ^ 0xFFFF).into();
        }
    });
    loses_the_sign_of_heights: Misread = Misreads(|map| {
        for row in items(map, "tiles").flat_map(|tile| items(tile, "outer")) {
            row.as_array_mut().unwrap().iter_mut().for_each(|it| *it = it.as_i64().unwrap().abs().into());
        }
    });
    swaps_x_and_y: Misread = Misreads(|map| items(map, "tiles").for_each(transpose));
    encodes_x_for_y: Damaged = Misencodes(|map| items(map, "tiles").for_each(transpose));
    pairs_tiles_by_position: Damaged = Prepares(|file| {
        // The nth MARE in the file is taken for the nth used slot.
        let Some(table) = table(file) else { return };
        let slots = (table..table + TABLE_LEN).step_by(4).filter(|&at| word(file, at) != Some(0));
        let (slots, mut offsets): (Vec<_>, Vec<_>) = slots.map(|at| (at, word(file, at).unwrap())).unzip();
        offsets.sort_unstable();
        slots.into_iter().zip(offsets).for_each(|(at, offset)| set_word(file, at, offset));
    });
    slides_masks_when_a_tile_is_inserted: Damaged = Misedits(|before, after| {
        let masks = before["tiles"].as_array().unwrap().iter().map(|tile| &tile["holes"]);
        if items(after, "tiles").count() > masks.len() {
            items(after, "tiles").zip(masks).for_each(|(tile, holes)| tile["holes"] = holes.clone());
        }
    });
    does_not_restamp_offsets: Damaged = Misstamps(|before, after| {
        let (Some(old), Some(new)) = (table(before), table(after)) else { return };
        for at in (0..TABLE_LEN).step_by(4) {
            if let (Some(stale @ 1..), Some(1..)) = (word(before, old + at), word(after, new + at)) {
                set_word(after, new + at, stale);
            }
        }
    });
    stops_at_an_unknown_chunk: Refused = Refuses(|map| map.get("unknown_chunks").is_some());
    wants_utf8_paths: Refused = Refuses(|map| items(map, "wmo_paths").any(|path| !path.to_string().is_ascii()));
    reads_a_cut_table_as_empty: Accepted = Prepares(|file| {
        if let Some(at) = find(file, b"FOAM\0\x40\0\0").filter(|at| file.len() < at + 8 + TABLE_LEN) {
            file.truncate(at + 8);
            file.resize(at + 8 + TABLE_LEN, 0);
        }
    });
    reads_past_the_end_for_holes: Crashed = Panics(|map| {
        map["expansion"] != "vanilla" && items(map, "tiles").last().is_some_and(|tile| tile["holes"].is_null())
    });
    believes_a_chunk_size: Crashed = Prepares(|file| allocate(find(file, b"ERAM").and_then(|at| word(file, at + 4))));
    takes_a_zeroed_sector_for_padding: Accepted = Prepares(|file| {
        // What a failed archive sector leaves: the rest of the last tile is zeros.
        let last = file.windows(8).rposition(|header| header == b"ERAM\x42\x04\0\0");
        file.resize(file.len().max(last.map_or(0, |at| at + 8 + 0x442)), 0);
    });
    overlooks_dangling_offsets: Accepted = Overlooks("wdl.dangling-offset");
    calls_the_zero_tail_an_error: Refused = Overrates("wdl.zero-tail");
}

/// Where the offsets start, if they are all there.
fn table(file: &[u8]) -> Option<usize> {
    find(file, b"FOAM").map(|at| at + 8).filter(|at| at + TABLE_LEN <= file.len())
}

fn transpose(tile: &mut Value) {
    (tile["x"], tile["y"]) = (tile["y"].take(), tile["x"].take());
}

fn widen_doodads(file: &mut Vec<u8>) {
    let Some(at) = find(file, b"DDLM") else { return };
    let count = word(file, at + 4).unwrap() / 36;
    (1..=count)
        .rev()
        .map(|nth| at + 8 + 36 * nth)
        .for_each(|end| drop(file.splice(end..end, [0; 4])));
    set_word(file, at + 4, count * 40);
}
