//! The contracts on which chunks a file has, and in what order.

use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::{counted, counted_as};
use crate::core::text::quoted;
use crate::wdl::framing::peek_id;
use crate::wdl::spelling::{HEADER_LEN, Piece, Plan};
use crate::wdl::{Chunk, Expansion, Tile, VERSION, Wdl, rules};

pub(super) fn check(map: &Wdl, findings: &mut Findings) {
    let plan = map.plan();
    header(map, &plan.pieces, findings);
    offsets(&plan, findings);
    mask_order(map, &plan.pieces, findings);
    unknown_chunks(map, findings);
    padding(map, &plan, findings);
}

fn header(map: &Wdl, pieces: &[Piece], findings: &mut Findings) {
    match pieces.iter().position(|&piece| piece == Piece::Single(Chunk::Mver)) {
        Some(0) => {}
        Some(_) => report!(
            findings,
            rules::VERSION_POSITION,
            path!["version"],
            "MVER is not the first chunk"
        ),
        None => {
            report!(findings, rules::VERSION_POSITION, path!["version"], "there is no MVER chunk")
        }
    }
    if map.version != VERSION {
        report!(findings, rules::VERSION, path!["version"], "is {}, not {VERSION}", map.version);
    }
    if map.expansion < Expansion::Legion {
        lists(map, pieces, findings);
    }
}

fn lists(map: &Wdl, pieces: &[Piece], findings: &mut Findings) {
    let (expansion, table) = (map.expansion, path!["tile_offsets"]);
    let is_list = |chunk: Option<Chunk>| chunk.is_some_and(|it| Chunk::WMO_GROUP.contains(&it));
    let are_early = ahead_of_table(pieces).any(is_list);
    if !has_plain_header(pieces) {
        let rule = rules::HEADER_ORDER.unless(expansion > Expansion::Cata);
        let lists = if expansion < Expansion::Wotlk { "" } else { ", or after MWMO MWID MODF" };
        report!(
            findings,
            rule,
            table,
            "a {expansion} client finds MAOF only straight after MVER{lists}"
        );
    } else if expansion < Expansion::Wotlk && are_early {
        let rule = rules::EARLY_LISTS.unless(expansion == Expansion::Tbc);
        report!(findings, rule, table, "MWMO, MWID and MODF stand where {expansion} has MAOF");
    }
    if expansion <= Expansion::Cata && !map.wmo_placements.is_empty() && has_late_buildings(pieces)
    {
        let place = path!["wmo_placements"];
        report!(
            findings,
            rules::LATE_BUILDINGS,
            place,
            "a {expansion} client does not read a MODF that follows MAOF"
        );
    } else if expansion >= Expansion::Wotlk && ahead_of_table(pieces).next().is_none() {
        report!(
            findings,
            rules::UNUSUAL_LISTS,
            table,
            "stock {expansion} maps have MWMO MWID MODF ahead of MAOF"
        );
    } else if !are_early && pieces.iter().map(Piece::single).any(is_list) {
        report!(
            findings,
            rules::UNUSUAL_LISTS,
            table,
            "stock {expansion} maps have no MWMO, MWID or MODF after MAOF"
        );
    }
}

/// Without a tile, zeros at the end are all that shows that the table and the tiles were wiped.
pub(in crate::wdl) fn looks_wiped(map: &Wdl, zeros: u32) -> bool {
    map.tiles().len() == 0 && zeros as usize >= HEADER_LEN + Tile::HEIGHTS_LEN
}

/// Whether old clients, which look for each chunk in one place only, find them all.
pub(in crate::wdl) fn suits_old_clients(pieces: &[Piece]) -> bool {
    let parts_holes = |pair: &[Piece]| {
        matches!(pair, [Piece::Zeros(_) | Piece::Single(_), Piece::Tile(Chunk::Maho, _)])
    };
    has_plain_header(pieces) && !has_late_buildings(pieces) && !pieces.windows(2).any(parts_holes)
}

fn has_late_buildings(pieces: &[Piece]) -> bool {
    let mut behind = pieces.iter().filter_map(Piece::single).skip_while(|&it| it != Chunk::Maof);
    behind.any(|chunk| chunk == Chunk::Modf)
}

/// Whether the chunks ahead of MAOF are what old clients assume without looking.
fn has_plain_header(pieces: &[Piece]) -> bool {
    ahead_of_table(pieces).next().is_none() || ahead_of_table(pieces).eq(Chunk::WMO_GROUP.map(Some))
}

/// But for MVER. `None` stands for any piece that is not a once-only chunk.
fn ahead_of_table(pieces: &[Piece]) -> impl Iterator<Item = Option<Chunk>> {
    let ahead = pieces.iter().map(Piece::single).take_while(|&chunk| chunk != Some(Chunk::Maof));
    ahead.filter(|&chunk| chunk != Some(Chunk::Mver))
}

fn offsets(plan: &Plan<'_>, findings: &mut Findings) {
    for &(slot, offset) in plan.dangling {
        report!(
            findings,
            rules::DANGLING_OFFSET,
            path!["tile_offsets", slot.index()],
            "tile {slot} points at offset {offset}, where no MARE chunk starts"
        );
    }
    for &(slot, owner) in plan.shared {
        report!(
            findings,
            rules::SHARED_OFFSET,
            path!["tile_offsets", slot.index()],
            "tile {slot} shares its bytes with {owner}"
        );
    }
    let mut previous = None;
    for piece in &plan.pieces {
        if let Piece::Tile(Chunk::Mare, slot) = *piece
            && let Some(earlier) = previous.replace(slot).filter(|&earlier| earlier > slot)
        {
            report!(
                findings,
                rules::OFFSET_ORDER,
                path!["tile_offsets", slot.index()],
                "tile {slot} is stored after {earlier}; readers that pair by position swap them"
            );
        }
    }
}

fn mask_order(map: &Wdl, pieces: &[Piece], findings: &mut Findings) {
    let mut last_holes = None;
    for (before, &piece) in pieces.iter().zip(pieces.iter().skip(1)) {
        let Piece::Tile(mask, slot) = piece else { continue };
        let place = || path!["tiles", map.tiles.position(slot).unwrap_or(0), mask.field()];
        if mask == Chunk::Maoe && last_holes == Some(slot) {
            report!(
                findings,
                rules::MASK_ORDER,
                place(),
                "MAOE follows MAHO; sources disagree on whether the client reads it there"
            );
        }
        if mask == Chunk::Maho {
            last_holes = Some(slot);
            if map.expansion < Expansion::Legion && *before != Piece::Tile(Chunk::Mare, slot) {
                report!(
                    findings,
                    rules::MASK_ORDER,
                    place(),
                    "the client ignores a MAHO that does not directly follow MARE"
                );
            }
        }
    }
}

fn unknown_chunks(map: &Wdl, findings: &mut Findings) {
    for (index, chunk) in map.unknown_chunks.iter().enumerate() {
        let (place, expansion) = (path!["unknown_chunks", index], map.expansion);
        match Chunk::from_id(chunk.id) {
            None => report!(
                findings,
                rules::UNKNOWN_CHUNK,
                place,
                "chunk {} is unknown",
                quoted(&chunk.id)
            ),
            Some(known) if !known.exists_in(expansion) => report!(
                findings,
                rules::FOREIGN_CHUNK,
                place,
                "{expansion} has no {known}; it is kept as bytes, and a rebuild moves it to the end"
            ),
            Some(Chunk::Mare) => {
                report!(findings, rules::UNREFERENCED_TILE, place, "no slot points at this MARE")
            }
            Some(mask) if mask.is_per_tile() => {
                report!(findings, rules::DUPLICATE_CHUNK, place, "this {mask} belongs to no tile")
            }
            Some(single) => {
                report!(findings, rules::DUPLICATE_CHUNK, place, "only the first {single} is read")
            }
        }
    }
}

fn padding(map: &Wdl, plan: &Plan<'_>, findings: &mut Findings) {
    for (index, piece) in plan.pieces.iter().enumerate() {
        if let Piece::Zeros(headers) = *piece {
            let len = u64::from(headers) * HEADER_LEN as u64;
            report!(
                findings,
                rules::ZERO_PADDING,
                path!["layout", "order", index],
                "{} between two chunks",
                counted_as(len, "zero byte stands", "zero bytes stand")
            );
        }
    }
    if plan.zero_tail > 0 {
        report!(
            findings,
            rules::ZERO_TAIL.unless(looks_wiped(map, plan.zero_tail)),
            path!["layout", "tail"],
            "the file ends in {}",
            counted(plan.zero_tail, "zero byte")
        );
    }
    if let Some(chunk) = peek_id(&map.spelling.trailing).and_then(Chunk::from_id) {
        report!(
            findings,
            rules::TRUNCATED,
            path!["layout", "trailing"],
            "the file ends inside the header of a {chunk}"
        );
    } else if let len @ 1.. = map.spelling.trailing.len() {
        report!(
            findings,
            rules::TRAILING_BYTES,
            path!["layout", "trailing"],
            "{} the last chunk",
            counted_as(len, "byte follows", "bytes follow")
        );
    }
}
