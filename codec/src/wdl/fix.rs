//! What `fix` mends in a map. All of it is spelling.

use super::spelling::Piece;
use super::validate::looks_wiped;
use super::{Expansion, Wdl, rules};
use crate::Rule;
use crate::fix::Repair;

pub(super) const REPAIRS: &[Repair<Wdl>] = &[
    by_reordering(rules::VERSION_POSITION, "wrote MVER first"),
    by_reordering(rules::HEADER_ORDER, "put the chunks ahead of MAOF in order"),
    Repair {
        rule: rules::EARLY_LISTS,
        action: "put MAOF straight after MVER",
        is_safe: may_reorder,
        apply: |map| {
            map.spelling.chunks = None;
            reorder(map);
        },
    },
    Repair {
        rule: rules::LATE_BUILDINGS,
        action: "moved the buildings ahead of MAOF",
        is_safe: |map| map.expansion >= Expansion::Wotlk && may_reorder(map),
        apply: reorder,
    },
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
        is_safe: |map| !looks_wiped(map, map.spelling.zero_tail),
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

fn reorder(map: &mut Wdl) {
    map.spelling.order = map.rebuilt();
    map.spelling.shared.clear();
    map.spelling.dangling.clear();
}
