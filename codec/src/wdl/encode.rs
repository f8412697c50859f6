//! A map to bytes: size the plan, write it, then stamp MAOF from where the tiles landed.

use super::chunk::Chunk;
use super::spelling::{HEADER_LEN, Piece};
use super::tile::Slot;
use super::{Tile, Wdl};
use crate::core::error::{Result, error};
use crate::core::name::Repr;
use crate::core::path::path;
use crate::core::plain::Plain;
use crate::core::pool::PoolWriter;

pub(super) struct Written {
    pub(super) bytes: Vec<u8>,
    pub(super) tile_offsets: Vec<u32>,
}

/// MWMO and MWID.
struct Paths {
    block: Vec<u8>,
    offsets: Vec<u32>,
}

/// A chunk's content, looked up once for both passes.
enum Payload<'a> {
    Bytes([u8; 4], &'a [u8]),
    Words(Chunk, &'a [u32]),
    List(Chunk, &'a dyn super::chunk::List),
    Tile(Chunk, Slot, &'a Tile),
    /// MAOF, which is stamped last.
    Table,
    Zeros(u32),
}

pub(super) fn file(map: &Wdl) -> Result<Written> {
    check_encodable(map)?;
    let (plan, paths) = (map.plan(), paths(map)?);
    let payloads = payloads(map, &plan.pieces, &paths)
        .ok_or_else(|| error!(Unencodable, "the layout names a chunk that the map lacks"))?;
    let tail = u64::from(plan.zero_tail) + map.spelling.trailing.len() as u64;
    let size = payloads.iter().map(Payload::chunk_len).sum::<u64>() + tail;
    if size > u32::MAX.into() {
        return Err(error!(
            Unencodable,
            "the file would have {size} bytes, but offsets have 32 bits"
        ));
    }

    let mut bytes = vec![0; size as usize];
    let mut tile_offsets = vec![0; Slot::COUNT];
    let (mut start, mut table_at, mut heights_at) = (0, 0, Vec::new());
    for payload in &payloads {
        match *payload {
            Payload::Table => table_at = start + HEADER_LEN,
            Payload::Tile(Chunk::Mare, slot, _) => tile_offsets[slot.index()] = start as u32,
            _ => {}
        }
        if !plan.dangling.is_empty() && payload.id() == Chunk::Mare.id_bytes() {
            heights_at.push(start as u32);
        }
        let len = payload.chunk_len() as usize;
        payload.put(&mut bytes[start..][..len]);
        start += len;
    }
    bytes[start + plan.zero_tail as usize..].copy_from_slice(&map.spelling.trailing);

    for &(sharer, owner) in plan.shared {
        tile_offsets[sharer.index()] = tile_offsets[owner.index()];
    }
    for &(slot, offset) in plan.dangling {
        // If chunks have moved, an offset that led nowhere must not start to lead to a tile.
        if tile_offsets[slot.index()] == 0 && heights_at.binary_search(&offset).is_err() {
            tile_offsets[slot.index()] = offset;
        }
    }
    u32::put_all(&tile_offsets, &mut bytes[table_at..]);
    Ok(Written { bytes, tile_offsets })
}

fn check_encodable(map: &Wdl) -> Result<()> {
    let expansion = map.expansion;
    let is_filled = |chunk: &Chunk| map.list(*chunk).is_some_and(|list| list.count() > 0);
    if let Some(chunk) =
        Chunk::singles().filter(is_filled).find(|chunk| !chunk.exists_in(expansion))
    {
        return Err(chunk.missing_in(expansion));
    }
    for (index, tile) in map.tiles.values.iter().enumerate() {
        tile.check_fits(expansion).map_err(|error| error.under(&path!["tiles", index]))?;
    }
    if let Some(index) =
        map.unknown_chunks.iter().position(|chunk| chunk.id == [0; 4] && chunk.data.is_empty())
    {
        let error = error!(Unencodable, "an empty chunk with id 0 is padding, not a chunk");
        return Err(error.under(&path!["unknown_chunks", index]));
    }
    let (zeros, trailing) = (map.spelling.zero_tail as usize, map.spelling.trailing.len());
    if zeros % HEADER_LEN + trailing >= HEADER_LEN {
        let error = error!(Unencodable, "these bytes would be read as a chunk header");
        return Err(error.under(&path!["layout", "trailing"]));
    }
    Ok(())
}

fn paths(map: &Wdl) -> Result<Paths> {
    let mut pool = PoolWriter::extending(&map.spelling.paths);
    let offsets = map.wmo_paths.iter().enumerate().map(|(index, name)| {
        pool.record = index;
        match &name.0 {
            Repr::Pooled(source, offset) => pool.place(source, *offset, &[]),
            Repr::Unresolved(stored) => u32::try_from(*stored)
                .inspect(|&offset| pool.note_unresolved(offset))
                .map_err(|_| error!(Unencodable, "{stored} is not an offset")),
            Repr::None => Err(error!(Unencodable, "MWID has no way to say \"no path\"")),
        }
        .map_err(|error| error.under(&path!["wmo_paths", index]))
    });
    let offsets: Vec<u32> = offsets.collect::<Result<_>>()?;
    if let Some((offset, index)) = pool.captured() {
        let error = error!(Unencodable, "the unresolved offset {offset} would now name a path");
        return Err(error.under(&path!["wmo_paths", index]));
    }
    let block =
        [map.spelling.paths.bytes(), pool.added(), &map.spelling.unterminated_path].concat();
    Ok(Paths { block, offsets })
}

/// `None` if a piece has no content, which planning rules out.
fn payloads<'a>(map: &'a Wdl, pieces: &[Piece], paths: &'a Paths) -> Option<Vec<Payload<'a>>> {
    let mut unknown = map.unknown_chunks.iter();
    // A tile's masks follow its heights, so only the heights need a search.
    let (mut tile, mut position) = (None, map.tiles.cursor());
    let mut payloads = Vec::with_capacity(pieces.len());
    for piece in pieces {
        payloads.push(match *piece {
            Piece::Single(chunk @ Chunk::Mver) => {
                Payload::Words(chunk, std::slice::from_ref(&map.version))
            }
            Piece::Single(chunk @ Chunk::Mwmo) => Payload::Bytes(chunk.id_bytes(), &paths.block),
            Piece::Single(chunk @ Chunk::Mwid) => Payload::Words(chunk, &paths.offsets),
            Piece::Single(Chunk::Maof) => Payload::Table,
            Piece::Single(chunk) => Payload::List(chunk, map.list(chunk)?),
            Piece::Tile(chunk, slot) => {
                if chunk == Chunk::Mare {
                    tile = position(slot).map(|index| &map.tiles.values[index]);
                }
                Payload::Tile(chunk, slot, tile?)
            }
            Piece::Unknown => unknown.next().map(|chunk| Payload::Bytes(chunk.id, &chunk.data))?,
            Piece::Zeros(headers) => Payload::Zeros(headers),
        });
    }
    Some(payloads)
}

impl Payload<'_> {
    fn id(&self) -> [u8; 4] {
        match *self {
            Self::Bytes(id, _) => id,
            Self::Words(chunk, _) | Self::List(chunk, _) | Self::Tile(chunk, ..) => {
                chunk.id_bytes()
            }
            Self::Table => Chunk::Maof.id_bytes(),
            Self::Zeros(_) => [0; 4],
        }
    }

    /// The size in the file, header included.
    fn chunk_len(&self) -> u64 {
        let payload = match *self {
            Self::Bytes(_, bytes) => bytes.len(),
            Self::Words(_, words) => words.len() * 4,
            Self::List(_, list) => list.byte_len(),
            Self::Tile(chunk, _, tile) => tile.payload_len(chunk).unwrap_or(0),
            Self::Table => Slot::COUNT * 4,
            Self::Zeros(headers) => return u64::from(headers) * HEADER_LEN as u64,
        };
        (HEADER_LEN + payload) as u64
    }

    /// Fills in the chunk's place, which holds zeros.
    #[inline]
    fn put(&self, place: &mut [u8]) {
        let Some((header, payload)) = place.split_first_chunk_mut::<HEADER_LEN>() else { return };
        match *self {
            Self::Bytes(_, bytes) => payload.copy_from_slice(bytes),
            Self::Words(_, words) => u32::put_all(words, payload),
            Self::List(_, list) => list.put_records(payload),
            Self::Tile(Chunk::Maho, _, tile) => {
                tile.holes.iter().for_each(|mask| mask.put(payload))
            }
            Self::Tile(Chunk::Maoe, _, tile) => {
                tile.ocean.iter().for_each(|mask| mask.put(payload))
            }
            Self::Tile(Chunk::Maoc, _, tile) => {
                tile.occlusion.iter().for_each(|mesh| payload.copy_from_slice(mesh))
            }
            Self::Tile(_, _, tile) => {
                let (outer, inner) = payload.split_at_mut(size_of_val(&tile.outer));
                Plain::put_all(&tile.outer, outer);
                Plain::put_all(&tile.inner, inner);
            }
            Self::Table => {}
            Self::Zeros(_) => return,
        }
        [u32::from_be_bytes(self.id()), payload.len() as u32].put(header);
    }
}
