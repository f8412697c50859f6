//! Bytes to a map. The [survey](super::survey) has followed MAOF; this reads the chunks in order.
//!
//! ```text
//! map  = MVER | the lists, such as MWMO, MWID and MODF | MAOF | tile * | zeros | up to 7 other bytes
//! tile = MARE | its masks, if any: MAOC or MAOE, and MAHO
//!
//! MAOF = 64 * 64 offsets: u32, each of a MARE's header, or 0
//! MARE = outer: 17 * 17 heights: i16 | inner: 16 * 16 heights: i16
//! ```
//!
//! That is the usual order, and any other is read and kept. Each [`chunk`] has an id and a size.

use winnow::Parser;
use winnow::combinator::{cond, preceded};

use super::chunk::{Chunk, ChunkSet};
use super::framing::{chunk, peek_id, zero_headers};
use super::spelling::{HEADER_LEN, Piece};
use super::survey::{Owner, Survey, pair};
use super::tile::Slot;
use super::{Expansion, Tile, UnknownChunk, Wdl, WmoPlacement, rules, usual_tile};
use crate::Name;
use crate::core::byte_map::{Observer, Role};
use crate::core::error::{Error, Result, error};
use crate::core::input::{Input, field, layout, nested, offset, open_at, recast, rest, span, take};
use crate::core::path::{Step, path};
use crate::core::plain::{Plain, plain, trace_all};
use crate::core::plural::counted;
use crate::core::pool::Pool;
use crate::core::text::quoted;
use crate::core::wire::Wire;

pub(super) fn file<O: Observer>(
    file: &[u8],
    expansion: Option<Expansion>,
    observer: O,
) -> Result<Wdl> {
    let survey = Survey::of(file);
    let mut map = Wdl::new(expansion.unwrap_or_else(|| survey.earliest_expansion()));
    (map.spelling.paths, map.spelling.unterminated_path) = Pool::from_block(survey.paths.to_vec());
    let owners = pair(&survey, &mut map);
    map.tiles.values.reserve_exact(map.tiles.slots.len());
    map.spelling.order.reserve(2 * owners.len() + Chunk::ALL.len());

    let mut reader =
        Reader { map, owners: owners.into_iter(), open: None, singles: ChunkSet::default() };
    let input = &mut open_at(file, 0, observer);
    // A chunk that runs past the end is read like any other, to fail with its own name.
    while offset(input) < survey.content_end || survey.is_cut_short {
        if !reader.usual_tiles(input) {
            reader.next_chunk(input)?;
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
    (map.spelling.zero_tail, map.spelling.trailing) = tail(input, survey.end)?;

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

/// What follows the last chunk: how many zeros, and then any other bytes.
fn tail<O: Observer>(input: &mut Input<'_, O>, chunks_end: usize) -> Result<(u32, Vec<u8>)> {
    let zeros_len = chunks_end - offset(input);
    let ends_in_zeros = input[zeros_len..].iter().all(|&byte| byte == 0);
    let len = if ends_in_zeros { input.len() } else { zeros_len };
    let trailing = preceded(layout("tail", zeros(len)), layout("trailing", rest));
    trailing.map(|bytes| (len as u32, bytes.to_vec())).parse_next(input)
}

/// Puts each chunk into its place in the map.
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

    fn next_chunk<O: Observer>(&mut self, input: &mut Input<'_, O>) -> Result<()> {
        let zero_headers = zero_headers(input);
        let live = peek_id(input).and_then(|id| Chunk::live(id, self.map.expansion));
        if live == Some(Chunk::Mare) {
            self.open = self.owners.next().flatten();
            let needed = self.open.map_or(0, |(_, position)| position + 1);
            let tiles = &mut self.map.tiles.values;
            tiles.resize_with(tiles.len().max(needed), Tile::default);
        }
        let tiles = &mut self.map.tiles.values;
        let piece = match (live, self.open) {
            _ if zero_headers > 0 => {
                let place = path!["layout", "order", self.map.spelling.order.len()];
                nested(place, Role::Layout, zeros(zero_headers * HEADER_LEN)).parse_next(input)?;
                Piece::Zeros(zero_headers as u32)
            }
            (Some(Chunk::Mare), Some((slot, at))) => {
                let payload = heights(&mut tiles[at]);
                nested(path!["tiles", at], Role::Data, chunk(payload)).parse_next(input)?;
                Piece::Tile(Chunk::Mare, slot)
            }
            (Some(kind), Some((slot, at)))
                if kind.is_per_tile() && tiles[at].payload_len(kind).is_none() =>
            {
                let (place, payload) =
                    (path!["tiles", at, kind.field()], mask(kind, &mut tiles[at]));
                nested(place, Role::Data, chunk(payload)).parse_next(input)?;
                Piece::Tile(kind, slot)
            }
            (Some(kind), _) if !kind.is_per_tile() && self.singles.insert(kind) => {
                let place = [Step::from("layout"), kind.field().into()];
                let place = &place[usize::from(kind != Chunk::Mwmo)..];
                nested(place, Role::Data, chunk(single(kind, &mut self.map))).parse_next(input)?;
                Piece::Single(kind)
            }
            // Also a second copy, a MARE that no slot leads to, and a chunk of another expansion.
            _ => {
                let place = path!["unknown_chunks", self.map.unknown_chunks.len()];
                let payload = field("data", Role::Opaque, rest);
                let (id, data) = nested(place, Role::Data, chunk(payload)).parse_next(input)?;
                self.map.unknown_chunks.push(UnknownChunk { id, data: data.to_vec() });
                Piece::Unknown
            }
        };
        self.map.spelling.order.push(piece);
        Ok(())
    }
}

/// The payload of a chunk that a map has once.
fn single<'a, O: Observer>(kind: Chunk, map: &mut Wdl) -> impl Parser<Input<'a, O>, (), Error> {
    move |input: &mut Input<'a, O>| {
        match kind {
            Chunk::Mver => map.version = whole(input)?,
            // The survey has read the paths, since MWID may come ahead of them.
            Chunk::Mwmo => {
                let paths = span(take(input.len()), |paths| quoted(paths));
                recast(Role::Layout, paths).parse_next(input)?;
            }
            Chunk::Mwid => {
                let offsets: Vec<u32> = recast(Role::Reference, records).parse_next(input)?;
                let resolve = |at| Name::resolve(Some(&map.spelling.paths), at, at.into());
                map.wmo_paths = offsets.into_iter().map(resolve).collect();
            }
            // It has read the offsets too. This checks the size, and names the bytes if asked to.
            Chunk::Maof => {
                let is_wanted = input.state.observer.wants(offset(input), input.len());
                let offsets = (of_size(Slot::COUNT * 4), cond(is_wanted, records::<u32, O>));
                recast(Role::Count, offsets).parse_next(input)?;
            }
            list => map.parse_list(list, input)?,
        }
        Ok(())
    }
}

/// The payload of MARE.
fn heights<'a, O: Observer>(tile: &mut Tile) -> impl Parser<Input<'a, O>, (), Error> {
    let outer = field("outer", Role::Data, in_place(&mut tile.outer));
    let inner = field("inner", Role::Data, in_place(&mut tile.inner));
    (of_size(Tile::HEIGHTS_LEN), outer, inner).void()
}

/// The payload of MAHO, MAOE or MAOC.
fn mask<'a, O: Observer>(kind: Chunk, tile: &mut Tile) -> impl Parser<Input<'a, O>, (), Error> {
    move |input: &mut Input<'a, O>| {
        match kind {
            Chunk::Maho => tile.holes = Some(whole(input)?),
            Chunk::Maoe => tile.ocean = Some(whole(input)?),
            _ => {
                let even = of_size(input.len().next_multiple_of(2));
                let bytes = preceded(even, recast(Role::Opaque, rest)).parse_next(input)?;
                tile.occlusion = Some(bytes.into());
            }
        }
        Ok(())
    }
}

/// A whole payload as one value.
fn whole<T: Plain, O: Observer>(input: &mut Input<'_, O>) -> Result<T> {
    preceded(of_size(T::SIZE), plain).parse_next(input)
}

/// A whole payload as a list of records.
pub(super) fn records<T: Plain, O: Observer>(input: &mut Input<'_, O>) -> Result<Vec<T>> {
    let (len, size) = (input.len(), T::SIZE);
    if len % size != 0 {
        let error = error!(Malformed, "the chunk's size, {len}, is not a multiple of {size}");
        return Err(error.at(offset(input)));
    }
    T::parse_all(input, len / size, 0)
}

/// Reads nothing, and fails unless the payload has this size.
fn of_size<'a, O>(expected: usize) -> impl Parser<Input<'a, O>, (), Error> {
    move |input: &mut Input<'a, O>| match input.len() {
        size if size == expected => Ok(()),
        size => {
            Err(error!(Malformed, "the chunk's size is {size}, not {expected}").at(offset(input)))
        }
    }
}

/// Reads a large array into its place, so that it is copied only once.
fn in_place<'a, T: Plain, O: Observer>(items: &mut [T]) -> impl Parser<Input<'a, O>, (), Error> {
    move |input: &mut Input<'a, O>| {
        let start = offset(input);
        T::get_all(items, take(items.len() * T::SIZE).parse_next(input)?);
        trace_all(items, start, &mut input.state.observer);
        Ok(())
    }
}

fn zeros<'a, O: Observer>(len: usize) -> impl Parser<Input<'a, O>, &'a [u8], Error> {
    span(take(len), |zeros| counted(zeros.len(), "zero"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::input::open;

    /// The slow way gives the same map, so no other test sees whether the quick one is taken.
    #[test]
    fn a_run_of_usual_tiles_is_read_in_one_step() {
        let mut map = Wdl::new(Expansion::Wotlk);
        (0..3).for_each(|x| _ = map.insert_tile(x, 0, Tile::new(Expansion::Wotlk)));
        let bytes = map.encode().unwrap();

        let mut map = Wdl::new(Expansion::Wotlk);
        let owners = pair(&Survey::of(&bytes), &mut map).into_iter();
        let mut reader = Reader { map, owners, open: None, singles: ChunkSet::default() };
        assert!(reader.usual_tiles(&mut open(&bytes[bytes.len() - 3 * usual_tile::LEN..])));
        assert_eq!(reader.map.tiles.values.len(), 3);
    }
}
