//! What `fix` mends in a map. All of it is spelling.

use super::spelling::Piece;
use super::{Chunk, Wdl, rules};
use crate::Rule;
use crate::fix::Repair;

pub(super) const REPAIRS: &[Repair<Wdl>] = &[
    by_reordering(rules::VERSION_POSITION, "wrote MVER first"),
    by_reordering(rules::HEADER_ORDER, "put the chunks ahead of MAOF in order"),
    by_reordering(rules::LATE_BUILDINGS, "moved the buildings ahead of MAOF"),
    by_reordering(rules::OFFSET_ORDER, "stored the tiles in slot order"),
    by_reordering(rules::SHARED_OFFSET, "gave each slot its own copy of its tile"),
    by_reordering(rules::MASK_ORDER, "put each tile's masks in order"),
    Repair {
        rule: rules::ZERO_PADDING,
        action: "removed the zeros between chunks",
        is_safe: has_no_dangling_offset,
        apply: |map| map.spelling.order.retain(|piece| !matches!(piece, Piece::Zeros(_))),
    },
    Repair {
        rule: rules::ZERO_TAIL,
        action: "removed the zeros at the end",
        // Without a tile, they are all that shows that the table and the tiles were wiped.
        is_safe: |map| {
            map.tiles().len() > 0 || map.spelling.zero_tail < 8 + 2 * (17 * 17 + 16 * 16)
        },
        apply: |map| {
            settle_order(map);
            map.spelling.zero_tail = 0;
        },
    },
    Repair {
        rule: rules::TRAILING_BYTES,
        action: "removed the bytes after the last chunk",
        is_safe: |_| true,
        apply: |map| map.spelling.trailing.clear(),
    },
];

const fn by_reordering(rule: &'static Rule, action: &'static str) -> Repair<Wdl> {
    Repair { rule, action, is_safe: may_reorder, apply: reorder }
}

/// Where such an offset points is the only clue to the tile that was meant.
fn has_no_dangling_offset(map: &Wdl) -> bool {
    map.plan().dangling.is_empty()
}

fn may_reorder(map: &Wdl) -> bool {
    let plan = map.plan();
    let is_tile = |piece: &Piece| matches!(piece, Piece::Tile(..));
    let among_tiles = match plan.pieces.iter().position(is_tile) {
        Some(first) => &plan.pieces[first..=plan.pieces.iter().rposition(is_tile).unwrap_or(first)],
        None => &[],
    };
    // Such a chunk may belong to the tile before it, and a shared mesh could grow 4,096-fold.
    let shares_mesh = |&(slot, _): &_| map.tiles.get(slot).is_some_and(|it| it.occlusion.is_some());
    plan.dangling.is_empty()
        && !among_tiles.contains(&Piece::Unknown)
        && !plan.shared.iter().any(shares_mesh)
}

/// Gives up a recorded order that an edit has outdated, whose padding a write adds to the tail.
fn settle_order(map: &mut Wdl) {
    if map.plan().zero_tail != map.spelling.zero_tail {
        map.spelling.forget_order();
    }
}

/// Takes the canonical order, except that MAHO goes ahead of MAOC, where the client looks for it.
fn reorder(map: &mut Wdl) {
    let mut order = map.rebuilt();
    for index in 1..order.len() {
        if let [Piece::Tile(Chunk::Maoc, _), Piece::Tile(Chunk::Maho, _)] = order[index - 1..=index]
        {
            order.swap(index - 1, index);
        }
    }
    map.spelling.order = order;
    map.spelling.shared.clear();
    map.spelling.dangling.clear();
}
