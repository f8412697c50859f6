//! What each edit should do to a map, down to its bytes.

use serde_json::Value;
use worldcodec::wdl::Expansion;

use super::RawTile;
use super::reading::{LONGEST_PATH, Map, path_at};
use super::records::{Id, Kind};
use crate::Edit;
use crate::model::{Model, PathEdit, Prediction, Witness, latin1, numbers};

/// Each mask's key in the JSON form, and how many bytes each of its numbers takes.
const MASKS: [(&str, Id, usize); 3] =
    [("occlusion", *b"MAOC", 1), ("ocean", *b"MAOE", 1), ("holes", *b"MAHO", 2)];

/// An entry of MWID.
#[derive(Clone)]
pub(super) enum Entry {
    Offset(u32),
    New(Vec<u8>),
}

pub(crate) struct WdlModel {
    pub(super) map: Map,
    pub(super) paths: Vec<Entry>,
    /// Whether a slot was filled or emptied, or a conversion has given up the order.
    pub(super) must_be_rebuilt: bool,
}

impl Model for WdlModel {
    fn edit(&mut self, edit: &Edit, _: Witness<'_>) -> Prediction {
        let made = match (edit, PathEdit::of(edit)) {
            (Edit::InsertTile { tile }, _) => self.insert(tile),
            (&Edit::RemoveTile { x, y }, _) => self.take(slot(x, y)).map(drop),
            (&Edit::MoveTile { x, y, to_x, to_y }, _) => self.shift(slot(x, y), slot(to_x, to_y)),
            (&Edit::MoveMap { east, south }, _) => self.move_by(east, south),
            (_, Some(edit)) => match (&edit.steps[..], edit.value) {
                (["version"], Some(version)) => {
                    self.map.once.insert(b"MVER", bytes(version, 4)).map(drop).or(Some(()))
                }
                (["tiles", index], None) => {
                    let place = self.map.tiles.keys().nth(index.parse().unwrap_or(usize::MAX));
                    self.take(place.copied()).map(drop)
                }
                (["tiles", index, field, cell @ ..], Some(value)) if !edit.resizes => {
                    self.set_in_tile(index, field, cell, value)
                }
                (["wmo_paths", _], _) => self.edit_paths(&edit),
                ([key, ..], _) if let Some(kind) = Kind::lists().find(|it| it.key == *key) => {
                    self.edit_list(kind, &edit)
                }
                _ => return Prediction::Unknown,
            },
            _ => return Prediction::Unknown,
        };
        if self.is_rebuilt() || !self.has_its_lists() {
            self.map.dangling.clear();
        }
        made.into()
    }

    fn is_writable(&self) -> bool {
        self.map.tiles.values().all(|tile| self.fits(tile))
            && self.has_its_lists()
            && self.with_paths().is_some()
    }

    fn assert_is(&self, written: &[u8]) {
        let map = self.with_paths().expect("it is writable");
        let expected = if self.is_rebuilt() { map.rebuilt() } else { map.replayed() };
        let first = written.iter().zip(&expected).position(|(a, b)| a != b);
        let order = |bytes| Map::read(bytes, Some(self.map.expansion)).map(|it| it.order);
        assert!(
            written == expected,
            "the map differs from byte {first:?} on: it has {:?} for {:?}",
            order(written),
            order(&expected)
        );
    }
}

impl WdlModel {
    pub(crate) fn read(bytes: &[u8], expansion: Expansion) -> Option<Self> {
        let map = Map::read(bytes, Some(expansion)).ok()?;
        let paths = map.paths().iter().map(|it| Entry::Offset(it.0)).collect();
        Some(Self { map, paths, must_be_rebuilt: false })
    }

    fn is_rebuilt(&self) -> bool {
        self.must_be_rebuilt || !self.map.fits_its_order()
    }

    fn has(&self, id: &Id) -> bool {
        Kind::of(id).is_some_and(|kind| kind.is_in(self.map.expansion))
    }

    fn has_its_lists(&self) -> bool {
        self.map.once.iter().all(|(id, data)| data.is_empty() || self.has(id))
    }

    fn fits(&self, tile: &RawTile) -> bool {
        tile.keys().all(|id| self.has(id))
    }

    /// The map with the MWMO and the MWID that its paths need, if they can be written.
    pub(super) fn with_paths(&self) -> Option<Map> {
        let old = self.map.payload(b"MWMO");
        let end = old.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1);
        let (mut block, mut offsets) = (old[..end].to_vec(), Vec::new());
        for entry in &self.paths {
            offsets.push(match entry {
                Entry::Offset(offset) => *offset,
                Entry::New(path) if path.contains(&0) || path.len() > LONGEST_PATH => return None,
                Entry::New(path) => first_whole(&block, path).unwrap_or_else(|| {
                    block.extend(path.iter().chain(&[0]));
                    block.len() - path.len() - 1
                }) as u32,
            });
        }
        block.extend(&old[end..]);
        let is_woken = |it: &Entry| matches!(*it, Entry::Offset(at) if path_at(old, at) != path_at(&block, at));
        let mut map = self.paths.iter().all(|it| !is_woken(it)).then(|| self.map.clone())?;
        map.once.insert(b"MWID", offsets.into_iter().flat_map(u32::to_le_bytes).collect());
        map.once.insert(b"MWMO", block);
        Some(map)
    }

    pub(super) fn path(&self, index: usize) -> Option<&[u8]> {
        match self.paths.get(index)? {
            Entry::Offset(offset) => path_at(self.map.payload(b"MWMO"), *offset),
            Entry::New(path) => Some(path),
        }
    }

    /// An odd offset also goes to a path of its text that comes to its index, and has none.
    fn edit_paths(&mut self, edit: &PathEdit<'_>) -> Option<()> {
        let old = self.paths.clone();
        edit.on_list(&mut self.paths, |json| latin1(json.as_str()?).map(Entry::New))?;
        let block = self.map.payload(b"MWMO");
        let odd = |entry: &Entry| match *entry {
            Entry::Offset(at) => {
                path_at(block, at).filter(|it| first_whole(block, it) != Some(at as usize))
            }
            Entry::New(_) => None,
        };
        for (index, entry) in old.into_iter().enumerate() {
            if odd(&entry).is_some_and(|it| self.path(index) == Some(it))
                && odd(&self.paths[index]).is_none()
            {
                self.paths[index] = entry;
            }
        }
        Some(())
    }

    fn edit_list(&mut self, kind: &'static Kind, edit: &PathEdit<'_>) -> Option<()> {
        let mut records = Vec::from_iter(self.map.records(kind.id).iter().map(|it| it.1.to_vec()));
        // Writes the numbers of `json`, which is the part of a record at `steps`.
        let written = |mut record: Vec<u8>, steps: &[&str], json: &Value| {
            let mut count = 0;
            for (path, at, number) in kind.leaves() {
                let Some(rest) = PathEdit::steps(&path).strip_prefix(steps).map(<[_]>::to_vec)
                else {
                    continue;
                };
                let pointer: String = rest.iter().map(|step| format!("/{step}")).collect();
                number.write(json.pointer(&pointer)?, &mut record[at..])?;
                count += 1;
            }
            (count > 0).then_some(record)
        };
        match edit.steps[..] {
            [_, _] => edit.on_list(&mut records, |json| written(vec![0; kind.size], &[], json))?,
            [_, index, ref steps @ ..] if !edit.resizes => {
                let record = records.get_mut(index.parse::<usize>().ok()?)?;
                *record = written(record.clone(), steps, edit.value?)?;
            }
            _ => return None,
        }
        self.map.once.insert(kind.id, records.concat());
        Some(())
    }

    fn move_by(&mut self, east: i8, south: i8) -> Option<()> {
        let moved = self.map.tiles.iter().map(|(&place, tile)| {
            let step = |from: usize, by: i8| u64::try_from(from as i64 + i64::from(by)).ok();
            Some((slot(step(place % 64, east)?, step(place / 64, south)?)?, tile.clone()))
        });
        self.map.tiles = moved.collect::<Option<_>>()?;
        self.must_be_rebuilt |= (east, south) != (0, 0) && !self.map.tiles.is_empty();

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
        for (id, size, points, tiles) in lists {
            for record in self.map.once.get_mut(id).into_iter().flat_map(|it| it.chunks_mut(size)) {
                points.iter().for_each(|&at| move_point(&mut record[at..], tiles));
            }
        }
        Some(())
    }

    fn insert(&mut self, json: &Value) -> Option<()> {
        let place = slot(json["x"].as_u64()?, json["y"].as_u64()?)?;
        let heights = [bytes(&json["outer"], 2), bytes(&json["inner"], 2)].concat();
        let mut tile = RawTile::from([(*b"MARE", heights)]);
        for (key, id, width) in MASKS {
            tile.extend(json.get(key).map(|mask| (id, bytes(mask, width))));
        }
        let is_whole = |(id, data): (&Id, &Vec<u8>)| match id {
            b"MARE" => data.len() == 1090,
            b"MAOC" => data.len() % 2 == 0,
            _ => data.len() == 32,
        };
        (self.fits(&tile) && tile.iter().all(is_whole))
            .then(|| self.must_be_rebuilt |= self.map.tiles.insert(place, tile).is_none())
    }

    fn take(&mut self, place: Option<usize>) -> Option<RawTile> {
        self.map.tiles.remove(&place?).inspect(|_| self.must_be_rebuilt = true)
    }

    fn shift(&mut self, from: Option<usize>, to: Option<usize>) -> Option<()> {
        let to = to.filter(|to| !self.map.tiles.contains_key(to))?;
        self.fits(self.map.tiles.get(&from?)?).then_some(())?;
        self.take(from).map(|tile| drop(self.map.tiles.insert(to, tile)))
    }

    /// One height, or one whole mask.
    fn set_in_tile(
        &mut self,
        index: &str,
        field: &str,
        cell: &[&str],
        value: &Value,
    ) -> Option<()> {
        let tile = self.map.tiles.values_mut().nth(index.parse().ok()?)?;
        if let ("outer" | "inner", [row, column]) = (field, cell) {
            let (start, side) = if field == "outer" { (0, 17) } else { (17 * 17, 16) };
            let [row, column] = [row.parse::<usize>().ok()?, column.parse().ok()?];
            let height = i16::try_from(value.as_i64()?).ok().filter(|_| row.max(column) < side)?;
            let at = 2 * (start + row * side + column);
            tile.get_mut(b"MARE")?[at..][..2].copy_from_slice(&height.to_le_bytes());
            return Some(());
        }
        let (_, id, width) = MASKS.into_iter().find(|&(key, ..)| key == field)?;
        match value {
            Value::Null => tile.remove(&id),
            mask => tile.insert(id, bytes(mask, width)),
        };
        Some(())
    }
}

/// The offset of the first whole string that equals `path`.
fn first_whole(block: &[u8], path: &[u8]) -> Option<usize> {
    let whole = [&[0], path, &[0]].concat();
    [&[0], block].concat().windows(whole.len()).position(|it| it == whole)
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
