//! Schema 1 of the JSON form, whose canonical order was another: Tbc usually had the lists, they
//! stood ahead of MAOF in every expansion, and MAOC stood ahead of MAHO.

use super::spelling::Piece;
use super::{Chunk, Expansion, Wdl};

/// Spells out the order that a document of schema 1 left unsaid, so that it gives the same bytes.
pub(super) fn upgraded(mut map: Wdl) -> Wdl {
    if map.expansion == Expansion::Tbc {
        map.spelling.chunks.get_or_insert(Chunk::WMO_GROUP.into_iter().collect());
    }
    let (is_replayed, today) = (map.replayed().is_some(), map.plan().pieces);
    let mut order = today.clone();
    for list in Chunk::WMO_GROUP.map(Piece::Single) {
        let was_placed = is_replayed && map.spelling.order.contains(&list);
        if order.contains(&list) && !was_placed {
            order.retain(|piece| *piece != list);
            let later = order.iter().position(|piece| piece.single() > list.single());
            order.insert(later.unwrap_or(order.len()), list);
        }
    }
    for index in (1..order.len()).filter(|_| !is_replayed) {
        if let [Piece::Tile(Chunk::Maho, _), Piece::Tile(Chunk::Maoc, _)] = order[index - 1..=index]
        {
            order.swap(index - 1, index);
        }
    }
    // A rebuild that would hide dangling offsets is refused, and an order would let it pass.
    if order != today && (is_replayed || map.spelling.dangling.is_empty()) {
        if !is_replayed {
            map.spelling.forget_order();
        }
        map.spelling.order = order;
    }
    map
}
