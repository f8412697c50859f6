//! A map to bytes: size the plan, write it, then stamp MAOF from where the tiles landed.

use super::chunk::{Chunk, ChunkSet, header};
use super::spelling::{HEADER_LEN, Piece, Plan};
use super::tile::Slot;
use super::{Tile, UnknownChunk, Wdl};
use crate::core::error::{Advice, Result, error};
use crate::core::name::Repr;
use crate::core::path::path;
use crate::core::plain::Plain;
use crate::core::plural::counted;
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

pub(super) fn file(map: &Wdl) -> Result<Written> {
    check_encodable(map)?;
    let (plan, paths) = (map.plan(), paths(map)?);
    if let (Some((first, _)), []) = (map.spelling.dangling.first(), plan.dangling) {
        let tiles = counted(map.spelling.dangling.len(), "tile");
        let why = format!(
            "the map is damaged, and this change leaves no trace of {tiles}, first {first}"
        );
        return Err(error!(Refused, "{why}").within("tile_offsets").advising(Advice::AcceptLosses));
    }
    let size = file_len(map, &plan, &paths);
    if size > u32::MAX.into() {
        return Err(error!(
            Unencodable,
            "the file would have {size} bytes, but offsets have 32 bits"
        ));
    }

    let mut writer = Writer {
        bytes: Vec::with_capacity(size as usize),
        tile_offsets: vec![0; Slot::COUNT],
        table_at: 0,
        stray_heights: Vec::new(),
    };
    writer
        .pieces(map, &plan.pieces, &paths)
        .ok_or_else(|| error!(Unencodable, "the layout names a chunk that the map lacks"))?;
    writer.zeros(plan.zero_tail as usize);
    let Writer { mut bytes, mut tile_offsets, table_at, stray_heights: mut heights_at } = writer;
    bytes.extend_from_slice(&map.spelling.trailing);
    debug_assert_eq!(bytes.len() as u64, size);

    if !plan.dangling.is_empty() {
        heights_at.extend(tile_offsets.iter().filter(|&&offset| offset != 0));
        heights_at.sort_unstable();
    }
    for &(sharer, owner) in plan.shared {
        tile_offsets[sharer.index()] = tile_offsets[owner.index()];
    }
    for &(slot, offset) in plan.dangling {
        // If chunks have moved, an offset that led nowhere must not start to lead to a tile.
        // Nor may it become 0, or the map would pass for whole.
        if tile_offsets[slot.index()] == 0 {
            let is_taken = heights_at.binary_search(&offset).is_ok();
            tile_offsets[slot.index()] = offset + u32::from(is_taken);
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
    let harmless: ChunkSet =
        [Chunk::Maoe, Chunk::Maho].into_iter().filter(|mask| mask.exists_in(expansion)).collect();
    for (index, tile) in map.tiles.values.iter().enumerate() {
        if !tile.mask_set().is_within(harmless) {
            tile.check_fits(expansion).map_err(|error| error.under(&path!["tiles", index]))?;
        }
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

fn file_len(map: &Wdl, plan: &Plan<'_>, paths: &Paths) -> u64 {
    let framed = |payload: usize| (HEADER_LEN + payload) as u64;
    let other_len = |piece: Piece| match piece {
        Piece::Tile(mask, slot) => {
            framed(map.tiles.get(slot).and_then(|tile| tile.payload_len(mask)).unwrap_or(0))
        }
        Piece::Single(chunk) => framed(single_len(map, chunk, paths)),
        // A plan has each unknown chunk once, so they are added up below.
        Piece::Unknown => 0,
        Piece::Zeros(headers) => u64::from(headers) * HEADER_LEN as u64,
    };
    let piece_len = |&piece: &Piece| match piece {
        Piece::Tile(Chunk::Mare, _) => framed(Tile::HEIGHTS_LEN),
        Piece::Tile(Chunk::Maoe | Chunk::Maho, _) => framed(Tile::MASK_LEN),
        _ => {
            std::hint::cold_path();
            other_len(piece)
        }
    };
    let unknown: u64 = map.unknown_chunks.iter().map(|chunk| framed(chunk.data.len())).sum();
    let tail = u64::from(plan.zero_tail) + map.spelling.trailing.len() as u64;
    plan.pieces.iter().map(piece_len).sum::<u64>() + unknown + tail
}

fn single_len(map: &Wdl, chunk: Chunk, paths: &Paths) -> usize {
    match chunk {
        Chunk::Mver => u32::SIZE,
        Chunk::Mwmo => paths.block.len(),
        Chunk::Mwid => paths.offsets.len() * u32::SIZE,
        Chunk::Maof => Slot::COUNT * u32::SIZE,
        list => map.list(list).map_or(0, |list| list.byte_len()),
    }
}

/// Appends chunks, and notes where the ones land that MAOF depends on.
struct Writer {
    bytes: Vec<u8>,
    tile_offsets: Vec<u32>,
    table_at: usize,
    /// The offsets of the MARE chunks that no slot points at.
    stray_heights: Vec<u32>,
}

impl Writer {
    /// `None` if a piece has no content, which planning rules out.
    fn pieces(&mut self, map: &Wdl, mut pieces: &[Piece], paths: &Paths) -> Option<()> {
        let mut unknown = map.unknown_chunks.iter();
        // A tile's masks follow its heights, so only the heights need a search.
        let (mut open, mut position) = (None, map.tiles.cursor());
        while let Some(&piece) = pieces.split_off_first() {
            match piece {
                Piece::Tile(Chunk::Mare, slot) => {
                    let tile = *open.insert(&map.tiles.values[position(slot)?]);
                    self.tile_offsets[slot.index()] = self.bytes.len() as u32;
                    put_heights(tile, &mut self.bytes);
                    // The usual next chunk, without another turn of the loop.
                    if let [Piece::Tile(Chunk::Maho, _), rest @ ..] = pieces {
                        self.holes(tile)?;
                        pieces = rest;
                    }
                }
                Piece::Tile(Chunk::Maho, _) => self.holes(open?)?,
                Piece::Tile(mask @ Chunk::Maoe, _) => {
                    self.chunk(mask.id_bytes(), open?.ocean.as_ref()?);
                }
                Piece::Tile(mesh, _) => self.chunk(mesh.id_bytes(), open?.occlusion.as_ref()?),
                Piece::Single(chunk) => self.single(map, chunk, paths)?,
                Piece::Unknown => {
                    let UnknownChunk { id, data } = unknown.next()?;
                    if *id == Chunk::Mare.id_bytes() {
                        self.stray_heights.push(self.bytes.len() as u32);
                    }
                    self.chunk(*id, data);
                }
                Piece::Zeros(headers) => _ = self.zeros(headers as usize * HEADER_LEN),
            }
        }
        Some(())
    }

    #[inline(always)]
    fn chunk(&mut self, id: [u8; 4], payload: &[u8]) {
        self.bytes.extend_from_slice(&header(id, payload.len()));
        self.bytes.extend_from_slice(payload);
    }

    fn zeros(&mut self, len: usize) -> &mut [u8] {
        let start = self.bytes.len();
        self.bytes.resize(start + len, 0);
        &mut self.bytes[start..]
    }

    #[inline(always)]
    fn holes(&mut self, tile: &Tile) -> Option<()> {
        let mut payload = [0; Tile::MASK_LEN];
        tile.holes.as_ref()?.put(&mut payload);
        self.chunk(Chunk::Maho.id_bytes(), &payload);
        Some(())
    }

    fn single(&mut self, map: &Wdl, chunk: Chunk, paths: &Paths) -> Option<()> {
        let len = single_len(map, chunk, paths);
        self.bytes.extend_from_slice(&chunk.header(len));
        let start = self.bytes.len();
        let payload = self.zeros(len);
        match chunk {
            Chunk::Mver => map.version.put(payload),
            Chunk::Mwmo => payload.copy_from_slice(&paths.block),
            Chunk::Mwid => u32::put_all(&paths.offsets, payload),
            Chunk::Maof => self.table_at = start,
            list => map.list(list)?.put_records(payload),
        }
        Some(())
    }
}

/// Out of line the compiler knows that the two do not overlap. Each grid then goes by way of its
/// array in one copy, into room that need not be zeroed first.
#[inline(never)]
fn put_heights(tile: &Tile, bytes: &mut Vec<u8>) {
    #[inline(always)]
    fn grid<const LEN: usize>(heights: &[i16]) -> [u8; LEN] {
        let mut bytes = [0; LEN];
        for (raw, height) in bytes.as_chunks_mut().0.iter_mut().zip(heights) {
            *raw = height.to_le_bytes();
        }
        bytes
    }
    bytes.extend_from_slice(&Chunk::Mare.header(Tile::HEIGHTS_LEN));
    bytes.extend_from_slice(&grid::<{ Tile::OUTER_LEN }>(tile.outer.as_flattened()));
    bytes.extend_from_slice(&grid::<{ Tile::INNER_LEN }>(tile.inner.as_flattened()));
}
