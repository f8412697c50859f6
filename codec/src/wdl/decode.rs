//! Bytes to a map. A first pass finds the chunks and follows MAOF; a second reads them in order.

use winnow::Parser;
use winnow::binary::{le_u32, length_take};
use winnow::error::EmptyError;

use super::chunk::{Chunk, ChunkSet, records};
use super::spelling::{HEADER_LEN, Piece};
use super::tile::Slot;
use super::{Expansion, Tile, UnknownChunk, Wdl, WmoPlacement, rules, usual_tile};
use crate::Name;
use crate::core::byte_map::{Observer, Role};
use crate::core::error::{Result, error};
use crate::core::input::{self, Input, confined, field, fill, nested, number, offset, rest, span};
use crate::core::path::{Step, path};
use crate::core::plain::Plain;
use crate::core::plural::{counted, counted_as};
use crate::core::pool::Pool;
use crate::core::text::quoted;
use crate::core::wire::Wire;

/// How many headers of zeros `bytes` start with. Noggit's maps end in thousands.
fn zero_headers(bytes: &[u8]) -> usize {
    fn zero_blocks<const LEN: usize>(bytes: &[u8]) -> usize {
        bytes.as_chunks().0.iter().take_while(|&&block| block == [0; LEN]).count() * LEN
    }
    let roughly = zero_blocks::<{ 4 * HEADER_LEN }>(bytes);
    (roughly + zero_blocks::<HEADER_LEN>(&bytes[roughly..])) / HEADER_LEN
}

/// The id and payload of the chunk that `bytes` start with, if it is whole.
pub(super) fn frame(mut bytes: &[u8]) -> Option<([u8; 4], &[u8])> {
    (le_u32::<_, EmptyError>.map(u32::to_be_bytes), length_take(le_u32)).parse_next(&mut bytes).ok()
}

/// The ids of the whole chunks at the start of `bytes`.
fn ids(mut bytes: &[u8]) -> impl Iterator<Item = [u8; 4]> {
    std::iter::from_fn(move || {
        let (id, payload) = frame(bytes)?;
        bytes = &bytes[HEADER_LEN + payload.len()..];
        Some(id)
    })
}

fn id_at(bytes: &[u8], offset: usize) -> Option<[u8; 4]> {
    Some(u32::get(bytes.get(offset..)?.get(..4)?).to_be_bytes())
}

/// There is no magic number, and the game's other files start with MVER too.
pub(super) fn recognizes(bytes: &[u8]) -> bool {
    let is_ours = |id| Chunk::from_id(id).is_some();
    let first_len = bytes.get(4..HEADER_LEN).map(|size| u32::get(size) as usize);
    let second = first_len.and_then(|len| id_at(bytes, len.checked_add(HEADER_LEN)?));
    let has_table = ids(bytes).any(|id| id == Chunk::Maof.id_bytes());
    // An ADT that lacks MHDR, as a split one does, may start with the chunks that the two share.
    let is_terrain = || ids(bytes).any(|id| matches!(&id, b"MCNK" | b"MDDF"));
    let starts_so = id_at(bytes, 0).is_some_and(is_ours) && second.is_none_or(is_ours);
    has_table || (starts_so && !is_terrain())
}

/// What the first pass learns.
#[derive(Default)]
struct Survey<'a> {
    present: ChunkSet,
    /// The offset of each MARE header, ascending.
    heights: Vec<u32>,
    /// The first MAOF and the first MWMO.
    table: &'a [u8],
    paths: &'a [u8],
    /// Where the last chunk that is not all zeros ends.
    content_end: usize,
    /// Where the last whole chunk ends.
    end: usize,
    /// Whether another chunk starts at `end`, and runs past the end of the file.
    is_cut_short: bool,
}

impl<'a> Survey<'a> {
    fn of(bytes: &'a [u8]) -> Self {
        let mut survey = Self::default();
        loop {
            survey.usual_tiles(bytes);
            let zeros = zero_headers(&bytes[survey.content_end..]) * HEADER_LEN;
            survey.end = survey.content_end + zeros;
            let Some((id, payload)) = frame(&bytes[survey.end..]) else { break };
            survey.content_end = survey.end + HEADER_LEN + payload.len();
            let Some(chunk) = Chunk::from_id(id) else { continue };
            match (chunk, survey.present.insert(chunk)) {
                (Chunk::Mare, _) => survey.heights.push(survey.end as u32),
                (Chunk::Maof, true) => survey.table = payload,
                (Chunk::Mwmo, true) => survey.paths = payload,
                _ => {}
            }
        }
        survey.is_cut_short = bytes.len() - survey.end >= HEADER_LEN;
        // A tile that the file is cut inside is still that tile, and the error should say so.
        if survey.is_cut_short && id_at(bytes, survey.end) == Some(Chunk::Mare.id_bytes()) {
            survey.heights.push(survey.end as u32);
        }
        survey
    }

    fn usual_tiles(&mut self, bytes: &[u8]) {
        let (start, count) =
            (self.content_end, usual_tile::run(&bytes[self.content_end..]).count());
        self.heights.extend((0..count).map(|index| (start + index * usual_tile::LEN) as u32));
        // Every expansion has MARE, so only MAHO tells anything.
        self.present = self.present.with(Chunk::Maho, count > 0);
        self.content_end += count * usual_tile::LEN;
    }

    /// The first expansion that has every chunk, leaving aside any that later ones dropped.
    fn earliest_expansion(&self) -> Expansion {
        let first_with =
            |chunk: Chunk| Expansion::ALL.iter().copied().find(|&e| chunk.exists_in(e));
        self.present.iter().filter_map(first_with).max().unwrap_or(Expansion::Vanilla)
    }
}

/// The slot that a MARE belongs to, and that tile's index in slot order.
type Owner = Option<(Slot, usize)>;

/// Follows each offset as the game does. Gives the owner of each MARE.
fn pair(survey: &Survey<'_>, map: &mut Wdl) -> Vec<Owner> {
    let mut owners = vec![None; survey.heights.len()];
    let mut expected = 0;
    map.tiles.slots.reserve(survey.heights.len().min(Slot::COUNT));
    for (slot, &raw) in Slot::all().zip(survey.table.as_chunks().0) {
        let offset @ 1.. = u32::from_le_bytes(raw) else { continue };
        let is_next = survey.heights.get(expected) == Some(&offset);
        let Ok(index) =
            (if is_next { Ok(expected) } else { survey.heights.binary_search(&offset) })
        else {
            map.spelling.dangling.push((slot, offset));
            continue;
        };
        match owners[index] {
            Some((owner, _)) => map.spelling.shared.push((slot, owner)),
            None => owners[index] = Some((slot, map.tiles.slots.len())),
        }
        map.tiles.slots.push(slot);
        expected = index + 1;
    }
    owners
}

pub(super) fn file<O: Observer>(
    bytes: &[u8],
    expansion: Option<Expansion>,
    observer: O,
) -> Result<Wdl> {
    let survey = Survey::of(bytes);
    let mut map = Wdl::new(expansion.unwrap_or_else(|| survey.earliest_expansion()));
    (map.spelling.paths, map.spelling.unterminated_path) = Pool::from_block(survey.paths.to_vec());
    let owners = pair(&survey, &mut map);
    map.tiles.values.reserve_exact(map.tiles.slots.len());
    map.spelling.order.reserve(2 * owners.len() + Chunk::ALL.len());

    let mut reader =
        Reader { map, owners: owners.into_iter(), open: None, singles: ChunkSet::default() };
    let input = &mut input::open(bytes, 0, observer);
    // A chunk that runs past the end is read like any other, to fail with its own name.
    while offset(input) < survey.content_end || survey.is_cut_short {
        if !reader.usual_tiles(input) {
            reader.chunk(input)?;
        }
    }
    let Reader { mut map, singles, .. } = reader;
    if !singles.contains(Chunk::Maof) {
        let error = error!(
            Malformed,
            "the file ends without a MAOF chunk, so it is cut short or not a WDL"
        );
        return Err(error
            .at(offset(input))
            .within("tile_offsets")
            .breaking(rules::MISSING_TABLE.id));
    }
    tail(input, survey.end, &mut map)?;

    map.spelling.chunks = Some(singles);
    map.tiles.values.resize_with(map.tiles.slots.len(), Tile::default);
    for &(sharer, owner) in &map.spelling.shared {
        if let (Some(sharer), Some(owner)) = (map.tiles.position(sharer), map.tiles.position(owner))
        {
            map.tiles.values[sharer] = map.tiles.values[owner].clone();
        }
    }
    if expansion.is_none() && places_by_file_id(&map) && !survey.present.contains(Chunk::Maoc) {
        map.expansion = map.expansion.max(Expansion::Legion);
    }
    Ok(map)
}

/// A map of one building keeps the old chunks from Legion on, and only this flag tells.
fn places_by_file_id(map: &Wdl) -> bool {
    map.wmo_placements.iter().any(|placement| placement.flags & WmoPlacement::HAS_FILE_ID != 0)
}

fn tail<O: Observer>(input: &mut Input<'_, O>, chunks_end: usize, map: &mut Wdl) -> Result<()> {
    let zero_headers = chunks_end - offset(input);
    let ends_in_zeros = input.input[zero_headers..].iter().all(|&byte| byte == 0);
    let zeros = if ends_in_zeros { input.input.len() } else { zero_headers };
    map.spelling.zero_tail = zeros as u32;
    nested(input, &path!["layout", "tail"], Role::Layout, |input| zero_span(input, zeros))?;
    map.spelling.trailing =
        nested(input, &path!["layout", "trailing"], Role::Layout, rest)?.to_vec();
    Ok(())
}

fn zero_span<O: Observer>(input: &mut Input<'_, O>, len: usize) -> Result<()> {
    span(input, len as u64, |zeros| counted(zeros.len(), "zero")).map(drop)
}

struct Reader {
    map: Wdl,
    owners: std::vec::IntoIter<Owner>,
    /// The tile that a mask belongs to here: that of the last MARE.
    open: Owner,
    singles: ChunkSet,
}

impl Reader {
    /// Reads the usual tiles that come next in slot order, each in one step, unless the observer
    /// wants to hear of their fields. Says whether there was one.
    fn usual_tiles<O: Observer>(&mut self, input: &mut Input<'_, O>) -> bool {
        let Wdl { tiles, spelling, expansion, .. } = &mut self.map;
        if !Chunk::Maho.exists_in(*expansion)
            || input.state.observer.wants(offset(input), input.input.len())
        {
            return false;
        }
        let first = tiles.values.len();
        let owners = self.owners.as_slice().iter().zip(first..);
        let in_order = owners.take_while(|&(owner, next)| owner.is_some_and(|(_, at)| at == next));
        let count = usual_tile::run(input.input).zip(in_order).count();
        let Some(last) = count.checked_sub(1) else { return false };

        let (run, after) = input.input.split_at(count * usual_tile::LEN);
        tiles.values.extend(run.as_chunks().0.iter().map(usual_tile::read));
        let pieces = |&slot| [Piece::Tile(Chunk::Mare, slot), Piece::Tile(Chunk::Maho, slot)];
        spelling.order.extend(tiles.slots[first..][..count].iter().flat_map(pieces));
        (input.input, self.open) = (after, self.owners.nth(last).flatten());
        true
    }

    fn chunk<O: Observer>(&mut self, input: &mut Input<'_, O>) -> Result<()> {
        let zero_headers = zero_headers(input.input);
        let live = id_at(input.input, 0).and_then(|id| Chunk::live(id, self.map.expansion));
        if live == Some(Chunk::Mare) {
            self.open = self.owners.next().flatten();
            let needed = self.open.map_or(0, |(_, position)| position + 1);
            let tiles = &mut self.map.tiles.values;
            tiles.resize_with(tiles.len().max(needed), Tile::default);
        }
        let has =
            |position: usize, mask| self.map.tiles.values[position].payload_len(mask).is_some();
        let index = self.map.spelling.order.len();
        let piece = match (live, self.open) {
            _ if zero_headers > 0 => {
                let zeros = |input: &mut Input<'_, O>| zero_span(input, zero_headers * HEADER_LEN);
                nested(input, &path!["layout", "order", index], Role::Layout, zeros)?;
                Piece::Zeros(zero_headers as u32)
            }
            (Some(Chunk::Mare), Some((slot, position))) => {
                framed(input, &path!["tiles", position], |input| {
                    heights(input, &mut self.map.tiles.values[position])
                })?;
                Piece::Tile(Chunk::Mare, slot)
            }
            (Some(mask), Some((slot, position))) if mask.is_per_tile() && !has(position, mask) => {
                framed(input, &path!["tiles", position, mask.field()], |input| {
                    tile_mask(input, mask, &mut self.map.tiles.values[position])
                })?;
                Piece::Tile(mask, slot)
            }
            (Some(single), _) if !single.is_per_tile() && self.singles.insert(single) => {
                let place = [Step::from("layout"), single.field().into()];
                let place = &place[usize::from(single != Chunk::Mwmo)..];
                framed(input, place, |input| self.single(input, single))?;
                Piece::Single(single)
            }
            _ => {
                self.unknown(input)?;
                Piece::Unknown
            }
        };
        self.map.spelling.order.push(piece);
        Ok(())
    }

    fn single<O: Observer>(&mut self, input: &mut Input<'_, O>, chunk: Chunk) -> Result<()> {
        match chunk {
            Chunk::Mver => self.map.version = whole(input)?,
            Chunk::Mwmo => {
                input.state.observer.recast(Role::Layout);
                span(input, input.input.len() as u64, quoted)?;
            }
            Chunk::Mwid => {
                input.state.observer.recast(Role::Reference);
                let resolve =
                    |at: u32| Name::resolve(Some(&self.map.spelling.paths), at, at.into());
                self.map.wmo_paths = records(input)?.into_iter().map(resolve).collect();
            }
            Chunk::Maof => {
                // The first pass has read the offsets; this checks the size and names the bytes.
                input.state.observer.recast(Role::Count);
                expect_size(input, Slot::COUNT * 4)?;
                if input.state.observer.wants(offset(input), input.input.len()) {
                    records::<u32, O>(input)?;
                }
            }
            list => self.map.parse_list(list, input)?,
        }
        Ok(())
    }

    fn unknown<O: Observer>(&mut self, input: &mut Input<'_, O>) -> Result<()> {
        let id = id_at(input.input, 0).unwrap_or_default();
        let place = path!["unknown_chunks", self.map.unknown_chunks.len()];
        let data = framed(input, &place, |input| field(input, "data", Role::Opaque, rest))?;
        self.map.unknown_chunks.push(UnknownChunk { id, data: data.to_vec() });
        Ok(())
    }
}

fn heights<O: Observer>(input: &mut Input<'_, O>, tile: &mut Tile) -> Result<()> {
    expect_size(input, Tile::HEIGHTS_LEN)?;
    fill(input, "outer", &mut tile.outer)?;
    fill(input, "inner", &mut tile.inner)
}

fn tile_mask<O: Observer>(input: &mut Input<'_, O>, mask: Chunk, tile: &mut Tile) -> Result<()> {
    match mask {
        Chunk::Maho => tile.holes = Some(whole(input)?),
        Chunk::Maoe => tile.ocean = Some(whole(input)?),
        _ => {
            expect_size(input, input.input.len().next_multiple_of(2))?;
            input.state.observer.recast(Role::Opaque);
            tile.occlusion = Some(rest(input)?.into());
        }
    }
    Ok(())
}

/// Reads a chunk's header, and runs `payload` on what it frames.
#[inline(always)]
fn framed<'a, O: Observer, T>(
    input: &mut Input<'a, O>,
    place: &[Step],
    payload: impl FnOnce(&mut Input<'a, O>) -> Result<T>,
) -> Result<T> {
    let show = |reversed: &[u8]| quoted(&u32::get(reversed).to_be_bytes());
    nested(input, place, Role::Data, |input| {
        let id = field(input, "chunk_id", Role::Selector, |input| span(input, 4, show))?;
        let size: u32 = number(input, "chunk_size", Role::Count)?;
        let left = input.input.len();
        if size as usize > left {
            let error = error!(
                Truncated,
                "chunk {} has a size of {size}, but only {}",
                show(id),
                counted_as(left, "byte remains", "bytes remain")
            );
            return Err(error.at(offset(input)));
        }
        confined(input, size.into(), payload)
    })
}

/// Parses a whole payload as one value.
fn whole<T: Plain, O: Observer>(input: &mut Input<'_, O>) -> Result<T> {
    expect_size(input, T::SIZE)?;
    T::parse(input, 0)
}

fn expect_size<O>(input: &Input<'_, O>, expected: usize) -> Result<()> {
    match input.input.len() {
        size if size == expected => Ok(()),
        size => {
            Err(error!(Malformed, "the chunk's size is {size}, not {expected}").at(offset(input)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::byte_map::Silent;

    /// The slow way gives the same map, so no other test sees whether the quick one is taken.
    #[test]
    fn a_run_of_usual_tiles_is_surveyed_and_read_in_one_step() {
        let mut map = Wdl::new(Expansion::Wotlk);
        (0..3).for_each(|x| _ = map.insert_tile(x, 0, Tile::new(Expansion::Wotlk)));
        let bytes = map.encode().unwrap();
        let start = bytes.len() - 3 * usual_tile::LEN;
        let mut survey = Survey { content_end: start, ..Survey::default() };
        survey.usual_tiles(&bytes);
        assert_eq!((survey.heights.len(), survey.content_end), (3, bytes.len()));

        let mut map = Wdl::new(Expansion::Wotlk);
        let owners = pair(&Survey::of(&bytes), &mut map).into_iter();
        let mut reader = Reader { map, owners, open: None, singles: ChunkSet::default() };
        assert!(reader.usual_tiles(&mut input::open(&bytes[start..], 0, Silent)));
        assert_eq!(reader.map.tiles.values.len(), 3);
    }
}
