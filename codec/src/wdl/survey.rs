//! The first pass over a map: which chunks it has, and which slot each MARE belongs to.

use super::chunk::{Chunk, ChunkSet};
use super::framing::{peek_id, whole_chunks, zero_headers};
use super::spelling::HEADER_LEN;
use super::tile::Slot;
use super::{Expansion, Wdl, usual_tile};
use crate::core::plain::Plain;

/// There is no magic number, and the game's other files start with MVER too.
pub(super) fn recognizes(bytes: &[u8]) -> bool {
    let is_ours = |id| Chunk::from_id(id).is_some();
    let ids = || whole_chunks(bytes).map(|(id, _)| id);
    let first_len = bytes.get(4..HEADER_LEN).map(|size| u32::get(size) as usize);
    let second = first_len.and_then(|len| peek_id(bytes.get(len.checked_add(HEADER_LEN)?..)?));
    let has_table = ids().any(|id| id == Chunk::Maof.id_bytes());
    // An ADT that lacks MHDR, as a split one does, may start with the chunks that the two share.
    let is_terrain = || ids().any(|id| matches!(&id, b"MCNK" | b"MDDF"));
    let starts_so = peek_id(bytes).is_some_and(is_ours) && second.is_none_or(is_ours);
    has_table || (starts_so && !is_terrain())
}

/// What the first pass learns.
#[derive(Default)]
pub(super) struct Survey<'a> {
    pub(super) present: ChunkSet,
    /// Whether MWMO, MWID or MODF stands ahead of MAOF.
    has_early_lists: bool,
    /// The offset of each MARE header, ascending.
    heights: Vec<u32>,
    /// The first MAOF and the first MWMO.
    table: &'a [u8],
    pub(super) paths: &'a [u8],
    /// Where the last chunk that is not all zeros ends.
    pub(super) content_end: usize,
    /// Where the last whole chunk ends.
    pub(super) end: usize,
    /// Whether another chunk starts at `end`, and runs past the end of the file.
    pub(super) is_cut_short: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Self {
        let mut survey = Self::default();
        loop {
            survey.usual_tiles(bytes);
            let zeros = zero_headers(&bytes[survey.content_end..]) * HEADER_LEN;
            survey.end = survey.content_end + zeros;
            let Some((id, payload)) = whole_chunks(&bytes[survey.end..]).next() else { break };
            survey.content_end = survey.end + HEADER_LEN + payload.len();
            let Some(chunk) = Chunk::from_id(id) else { continue };
            survey.has_early_lists |=
                Chunk::WMO_GROUP.contains(&chunk) && !survey.present.contains(Chunk::Maof);
            match (chunk, survey.present.insert(chunk)) {
                (Chunk::Mare, _) => survey.heights.push(survey.end as u32),
                (Chunk::Maof, true) => survey.table = payload,
                (Chunk::Mwmo, true) => survey.paths = payload,
                _ => {}
            }
        }
        survey.is_cut_short = bytes.len() - survey.end >= HEADER_LEN;
        // A chunk that the file is cut inside is still that chunk, and the error should say so.
        let cut = peek_id(&bytes[survey.end..]).filter(|_| survey.is_cut_short);
        if let Some(chunk) = cut.and_then(Chunk::from_id) {
            survey.present.insert(chunk);
            survey.heights.extend((chunk == Chunk::Mare).then_some(survey.end as u32));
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

    /// The first expansion that has every chunk in its place, leaving aside any that later ones dropped.
    pub(super) fn earliest_expansion(&self) -> Expansion {
        let first_with =
            |chunk: Chunk| Expansion::ALL.iter().copied().find(|&e| chunk.exists_in(e));
        let by_order = if self.has_early_lists { Expansion::Wotlk } else { Expansion::Vanilla };
        self.present.iter().filter_map(first_with).fold(by_order, Ord::max)
    }
}

/// The slot that a MARE belongs to, and that tile's index in slot order.
pub(super) type Owner = Option<(Slot, usize)>;

/// Follows each offset as the game does. Gives the owner of each MARE.
pub(super) fn pair(survey: &Survey<'_>, map: &mut Wdl) -> Vec<Owner> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wdl::Tile;

    /// The slow way finds the same, so no other test sees whether the quick one is taken.
    #[test]
    fn a_run_of_usual_tiles_is_surveyed_in_one_step() {
        let mut map = Wdl::new(Expansion::Wotlk);
        (0..3).for_each(|x| _ = map.insert_tile(x, 0, Tile::new(Expansion::Wotlk)));
        let bytes = map.encode().unwrap();
        let start = bytes.len() - 3 * usual_tile::LEN;
        let mut survey = Survey { content_end: start, ..Survey::default() };
        survey.usual_tiles(&bytes);
        assert_eq!((survey.heights.len(), survey.content_end), (3, bytes.len()));
    }
}
