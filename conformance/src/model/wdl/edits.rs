//! What adding, removing, moving and changing tiles should do to a map.

use std::collections::BTreeMap;

use serde_json::Value;
use worldcodec::wdl::Expansion;

use super::{RawMap, RawTile, TILE_CHUNKS, masks_of};
use crate::Edit;
use crate::model::{Model, Prediction, numbers};

/// Each mask's key in the JSON form, and how many bytes each of its numbers takes.
const MASKS: [(&str, [u8; 4], usize); 3] =
    [("occlusion", *b"MAOC", 1), ("ocean", *b"MAOE", 1), ("holes", *b"MAHO", 2)];

pub(crate) struct WdlModel {
    read: RawMap,
    /// Those that the expansion has.
    masks: Vec<[u8; 4]>,
    tiles: BTreeMap<usize, RawTile>,
    /// Whether a slot was filled or emptied, after which the tiles are written in canonical order.
    is_rebuilt: bool,
}

impl Model for WdlModel {
    fn edit(&mut self, edit: &Edit) -> Prediction {
        match *edit {
            Edit::InsertTile { ref tile } => self.insert(tile).into(),
            Edit::RemoveTile { x, y } => self.take(slot(x, y)).map(drop).into(),
            Edit::MoveTile { x, y, to_x, to_y } => self.shift(slot(x, y), slot(to_x, to_y)).into(),
            Edit::Set { ref path, ref value } => {
                self.set(path, value).unwrap_or(Prediction::Unknown)
            }
            _ => Prediction::Unknown,
        }
    }

    fn is_writable(&self) -> bool {
        self.tiles.values().all(|tile| self.fits(tile))
    }

    fn assert_is(&self, written: &[u8]) {
        let found = RawMap::parse(written).expect("the map is well framed");
        let is_same = found.tiles(&self.masks) == self.tiles;
        assert!(is_same, "following the offsets finds other tiles than were put there");
        assert!(others(&found) == others(&self.read), "a chunk that is no tile's has changed");
        if self.is_rebuilt {
            assert!(found.bytes() == written, "an offset leads to no tile");
            let slots = found.chunks.iter().flat_map(|chunk| &chunk.slots);
            let of_tile =
                |tile: &RawTile| TILE_CHUNKS.map(|id| tile.contains_key(&id).then_some(id));
            let stream: Vec<_> = self.tiles.values().flat_map(of_tile).flatten().collect();
            let from_first_tile = found.chunks.iter().skip_while(|chunk| chunk.slots.is_empty());
            let ids = from_first_tile.map(|chunk| chunk.id).take(stream.len());
            assert!(slots.is_sorted() && ids.eq(stream), "the tiles are not in canonical order");
        }
    }
}

impl WdlModel {
    pub(crate) fn read(bytes: &[u8], expansion: Expansion) -> Option<Self> {
        let (read, masks) = (RawMap::parse(bytes)?, masks_of(expansion));
        Some(Self { tiles: read.tiles(&masks), read, masks, is_rebuilt: false })
    }

    pub(crate) fn move_by(&mut self, east: i8, south: i8) -> Option<()> {
        let moved = self.tiles.iter().map(|(&place, tile)| {
            let step = |from: usize, by: i8| u64::try_from(from as i64 + i64::from(by)).ok();
            Some((slot(step(place % 64, east)?, step(place / 64, south)?)?, tile.clone()))
        });
        self.tiles = moved.collect::<Option<_>>()?;
        self.is_rebuilt |= (east, south) != (0, 0) && !self.tiles.is_empty();

        // Placements have x east and z south. The boxes of later expansions have x north and y west.
        let [east, south] = [east, south].map(f64::from);
        let (placed, boxed) = ([east, 0.0, south], [-south, -east, 0.0]);
        let lists: [(_, _, &[usize], _); 5] = [
            (b"MODF", 64, &[8, 32, 44], placed),
            (b"MLDD", 36, &[8], placed),
            (b"MLMD", 40, &[8], placed),
            (b"MLDX", 28, &[0, 12], boxed),
            (b"MLMX", 28, &[0, 12], boxed),
        ];
        let known = if self.masks.contains(b"MAOE") { lists.len() } else { 1 };
        for (id, size, points, tiles) in lists.into_iter().take(known) {
            let Some(index) = self.read.find(id) else { continue };
            for record in self.read.chunks[index].data.chunks_mut(size) {
                points.iter().for_each(|&at| move_point(&mut record[at..], tiles));
            }
        }
        Some(())
    }

    fn fits(&self, tile: &RawTile) -> bool {
        tile.keys().all(|id| id == b"MARE" || self.masks.contains(id))
    }

    fn insert(&mut self, json: &Value) -> Option<()> {
        let place = slot(json["x"].as_u64()?, json["y"].as_u64()?)?;
        let heights = [bytes(&json["outer"], 2), bytes(&json["inner"], 2)].concat();
        let mut tile = RawTile::from([(*b"MARE", heights)]);
        for (key, id, width) in MASKS {
            tile.extend(json.get(key).map(|mask| (id, bytes(mask, width))));
        }
        let is_whole = |(id, data): (&[u8; 4], &Vec<u8>)| match id {
            b"MARE" => data.len() == 1090,
            b"MAOC" => data.len() % 2 == 0,
            _ => data.len() == 32,
        };
        (self.fits(&tile) && tile.iter().all(is_whole))
            .then(|| self.is_rebuilt |= self.tiles.insert(place, tile).is_none())
    }

    fn take(&mut self, place: Option<usize>) -> Option<RawTile> {
        self.tiles.remove(&place?).inspect(|_| self.is_rebuilt = true)
    }

    fn shift(&mut self, from: Option<usize>, to: Option<usize>) -> Option<()> {
        let to = to.filter(|to| !self.tiles.contains_key(to))?;
        self.fits(self.tiles.get(&from?)?).then_some(())?;
        self.take(from).map(|tile| drop(self.tiles.insert(to, tile)))
    }

    /// `None` unless the path is that of one height or one whole mask.
    fn set(&mut self, path: &str, value: &Value) -> Option<Prediction> {
        let steps: Vec<_> = path.split(['[', ']', '.']).filter(|step| !step.is_empty()).collect();
        let ["tiles", index, field, ref cell @ ..] = steps[..] else { return None };
        let Some(tile) = self.tiles.values_mut().nth(index.parse().ok()?) else {
            return Some(Prediction::Refused);
        };
        match (field, cell) {
            ("outer" | "inner", [row, column]) => {
                let (start, side) = if field == "outer" { (0, 17) } else { (17 * 17, 16) };
                let [row, column] = [row.parse::<usize>().ok()?, column.parse().ok()?];
                let height = i16::try_from(value.as_i64()?).ok();
                let Some(height) = height.filter(|_| row.max(column) < side) else {
                    return Some(Prediction::Refused);
                };
                let at = 2 * (start + row * side + column);
                tile.get_mut(b"MARE")?[at..][..2].copy_from_slice(&height.to_le_bytes());
            }
            (_, []) => {
                let (_, id, width) = MASKS.into_iter().find(|&(key, ..)| key == field)?;
                tile.insert(id, bytes(Some(value).filter(|it| it.is_array())?, width));
            }
            _ => return None,
        }
        Some(Prediction::Made)
    }
}

fn move_point(point: &mut [u8], tiles: [f64; 3]) {
    for (raw, tiles) in point.as_chunks_mut().0.iter_mut().zip(tiles) {
        let yards = f32::from_le_bytes(*raw);
        if tiles != 0.0 && yards.is_finite() {
            *raw = ((f64::from(yards) + tiles * 1600.0 / 3.0) as f32).to_le_bytes();
        }
    }
}

fn slot<N: Into<u64>>(x: N, y: N) -> Option<usize> {
    let (x, y) = (x.into(), y.into());
    (x < 64 && y < 64).then(|| (y * 64 + x) as usize)
}

fn bytes(json: &Value, width: usize) -> Vec<u8> {
    numbers(json).into_iter().flat_map(|it| it.to_le_bytes().into_iter().take(width)).collect()
}

/// The chunks that no edit of a tile may touch. A rebuild may move them, and may add empty ones
/// and the usual MVER.
fn others(map: &RawMap) -> Vec<([u8; 4], &[u8])> {
    let all = map.chunks.iter().map(|chunk| (chunk.id, &chunk.data[..]));
    let mut others: Vec<_> = all
        .filter(|&(id, data)| !data.is_empty() && (&id, data) != (b"MVER", &[18, 0, 0, 0]))
        .filter(|(id, _)| id != b"MAOF" && !TILE_CHUNKS.contains(id))
        .collect();
    others.sort_unstable();
    others
}
