//! What a WDL means and how it is spelt, by the steps under "Reading" on its page.

use std::collections::BTreeMap;

use worldcodec::wdl::Expansion;

use super::records::{Id, Kind, Record};
use super::{RawTile, TILE_CHUNKS};
use crate::model::word;

pub(super) const WMO_GROUP: [&Id; 3] = [b"MWMO", b"MWID", b"MODF"];
pub(super) const LONGEST_PATH: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    Once(&'static Id),
    /// With its slot.
    Tile(&'static Id, usize),
    /// With its place among the unknown chunks.
    Unknown(usize),
    /// So many bytes.
    Zeros(usize),
}

#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) expansion: Expansion,
    /// The payload of each once-only chunk that the file has.
    pub(super) once: BTreeMap<&'static Id, Vec<u8>>,
    pub(crate) tiles: BTreeMap<usize, RawTile>,
    pub(crate) unknown: Vec<(Id, Vec<u8>)>,
    pub(super) order: Vec<Piece>,
    /// Each slot that shares a tile, with the owner.
    pub(super) shared: Vec<(usize, usize)>,
    pub(super) dangling: Vec<(usize, u32)>,
    pub(super) tail: usize,
    pub(super) trailing: Vec<u8>,
}

/// Where it starts, its id, its size, and its payload unless the file ends before that does.
type Header<'a> = (usize, Id, usize, Option<&'a [u8]>);

fn headers(bytes: &[u8]) -> Vec<Header<'_>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let (Some(id), Some(size)) = (word(bytes, at), word(bytes, at + 4)) {
        let size = size as usize;
        found.push((at, id.to_be_bytes(), size, bytes[at + 8..].get(..size)));
        at += 8 + size;
    }
    found
}

fn inferred(headers: &[Header<'_>]) -> Expansion {
    let first = |id: &Id| headers.iter().find(|it| it.1 == *id);
    let mut ahead = headers.iter().take_while(|it| it.1 != *b"MAOF");
    let has_early_lists = ahead.any(|it| WMO_GROUP.contains(&&it.1) && it.3.is_some());
    let mut placements = first(b"MODF").and_then(|it| it.3).unwrap_or_default().chunks_exact(64);
    let has_file_ids = placements.any(|it| it[56] & 0x8 != 0) && first(b"MAOC").is_none();
    let by_id = headers.iter().filter_map(|it| Some(Kind::of(&it.1)?.first()));
    (by_id.chain(has_early_lists.then_some(Expansion::Wotlk)))
        .chain(has_file_ids.then_some(Expansion::Legion))
        .fold(Expansion::Vanilla, Ord::max)
}

impl Map {
    /// Or each rule for which it may be refused.
    pub(crate) fn read(bytes: &[u8], named: Option<Expansion>) -> Result<Self, Vec<&'static str>> {
        let mut headers = headers(bytes);
        let expansion = named.unwrap_or_else(|| inferred(&headers));
        let end = headers.last().map_or(0, |it| it.0 + 8 + it.2).min(bytes.len());
        let (rest, mut tail) = (&bytes[end..], 0);
        while headers.pop_if(|it| (it.1, it.2) == ([0; 4], 0)).is_some() {
            tail += 8;
        }
        let is_blank = rest.iter().all(|&byte| byte == 0);
        let mut map = Self {
            expansion,
            tail: tail + if is_blank { rest.len() } else { 0 },
            trailing: if is_blank { Vec::new() } else { rest.to_vec() },
            once: BTreeMap::new(),
            tiles: BTreeMap::new(),
            unknown: Vec::new(),
            order: Vec::new(),
            shared: Vec::new(),
            dangling: Vec::new(),
        };
        let owners = map.follow_offsets(&headers);
        let (mut refusals, mut open) = (Vec::new(), None);
        for &(start, id, size, payload) in &headers {
            let (kind, data) = (Kind::of(&id), payload.unwrap_or_default().to_vec());
            if id == *b"MARE" {
                open = owners.get(&start).copied();
            }
            let is_read = match (kind.filter(|it| it.is_in(expansion)), open) {
                (Some(Kind { id, .. }), Some(slot)) if TILE_CHUNKS.contains(id) => {
                    let tile = map.tiles.entry(slot).or_default();
                    let is_first = !tile.contains_key(*id);
                    tile.entry(**id).or_insert(data.clone());
                    is_first.then_some(Piece::Tile(id, slot))
                }
                (Some(Kind { id, .. }), _) if !TILE_CHUNKS.contains(id) => {
                    let is_first = !map.once.contains_key(id);
                    map.once.entry(id).or_insert(data.clone());
                    is_first.then_some(Piece::Once(id))
                }
                _ => None,
            };
            let fits = |it: &Kind| if it.is_fixed { size == it.size } else { size % it.size == 0 };
            refusals.extend(payload.is_none().then_some("wdl.truncated"));
            refusals.extend(is_read.filter(|_| !kind.is_some_and(fits)).map(|_| "wdl.chunk-size"));
            match (is_read, map.order.last_mut(), (id, size) == ([0; 4], 0)) {
                (Some(piece), ..) => map.order.push(piece),
                (_, Some(Piece::Zeros(len)), true) => *len += 8,
                (.., true) => map.order.push(Piece::Zeros(8)),
                _ => {
                    map.order.push(Piece::Unknown(map.unknown.len()));
                    map.unknown.push((id, data));
                }
            }
        }
        refusals.extend((!map.once.contains_key(b"MAOF")).then_some("wdl.missing-table"));
        if !refusals.is_empty() {
            return Err(refusals);
        }
        for &(sharer, owner) in &map.shared {
            map.tiles.insert(sharer, map.tiles[&owner].clone());
        }
        Ok(map)
    }

    /// Gives the slot that owns each MARE, by the MARE's offset.
    fn follow_offsets(&mut self, headers: &[Header<'_>]) -> BTreeMap<usize, usize> {
        let table = headers.iter().find(|it| it.1 == *b"MAOF").and_then(|it| it.3);
        let mut owners = BTreeMap::new();
        // Nearly all rows are empty, and the fuzzers' speed depends on passing over them at once.
        let rows = table.unwrap_or_default().as_chunks::<256>().0.iter().take(64).enumerate();
        for (y, row) in rows.filter(|(_, row)| **row != [0; 256]) {
            for (slot, &raw) in (y * 64..).zip(row.as_chunks().0) {
                let offset @ 1.. = u32::from_le_bytes(raw) else { continue };
                let found = headers.binary_search_by_key(&(offset as usize), |it| it.0);
                if !found.is_ok_and(|index| headers[index].1 == *b"MARE") {
                    self.dangling.push((slot, offset));
                } else if let owner = *owners.entry(offset as usize).or_insert(slot)
                    && owner != slot
                {
                    self.shared.push((slot, owner));
                }
            }
        }
        owners
    }

    pub(crate) fn payload(&self, id: &Id) -> &[u8] {
        self.once.get(id).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn version(&self) -> u32 {
        word(self.payload(b"MVER"), 0).unwrap_or(18)
    }

    pub(crate) fn records(&self, id: &Id) -> Vec<Record<'_>> {
        let kind = Kind::of(id).expect("it is in the table");
        self.payload(id).chunks(kind.size).map(|bytes| Record(kind, bytes)).collect()
    }

    /// Each entry of MWID, and the path that it leads to.
    pub(crate) fn paths(&self) -> Vec<(u32, Option<&[u8]>)> {
        let offsets = self.payload(b"MWID").as_chunks().0.iter().map(|&it| u32::from_le_bytes(it));
        offsets.map(|offset| (offset, path_at(self.payload(b"MWMO"), offset))).collect()
    }
}

pub(super) fn path_at(block: &[u8], offset: u32) -> Option<&[u8]> {
    let text = block.get(offset as usize..)?;
    Some(&text[..text.iter().take(LONGEST_PATH + 1).position(|&byte| byte == 0)?])
}
