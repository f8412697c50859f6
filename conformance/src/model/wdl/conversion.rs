//! What one step of a conversion should do to a map, by "Conversion" on its page.

use worldcodec::Listfile;
use worldcodec::wdl::Expansion::{self, Bfa, Legion, Mop, Shadowlands, Tbc, Vanilla, Wod, Wotlk};

use super::edits::{Entry, WdlModel};
use super::reading::{Piece, WMO_GROUP};
use super::records::{Id, KINDS, Kind, Record};
use super::writing::LOD_GROUP;

const ANYWHERE: f32 = 34132.0;
const HALF_MAP: f32 = 17066.666;
const HAS_SCALE: u16 = 0x4;
const HAS_FILE_ID: u16 = 0x8;

/// A step that drops the buildings which cannot be resolved.
struct Step<'a> {
    model: &'a mut WdlModel,
    listfile: &'a Listfile,
    losses: Vec<String>,
}

impl WdlModel {
    /// Gives the path of each loss.
    pub(crate) fn convert(&mut self, to: Expansion, listfile: &Listfile) -> Vec<String> {
        let (from, mut step) =
            (self.map.expansion, Step { model: self, listfile, losses: Vec::new() });
        step.rebuild_if_needed(to);
        match (from, to) {
            (Vanilla, Tbc) => step
                .model
                .map
                .tiles
                .values_mut()
                .for_each(|it| _ = it.insert(*b"MAHO", vec![0; 32])),
            (Wotlk, Tbc) | (Tbc, Vanilla) => {
                step.drop_list(b"MODF");
                step.drop_paths(|_| false);
            }
            (Wod, Mop) => step.clear_flag(0x2),
            (Shadowlands, Bfa) => step.clear_flag(0x80),
            (Wod, Legion) => step.place_by_file_ids(),
            (Legion, Wod) => step.place_by_paths(),
            _ => {}
        }
        KINDS.iter().filter(|it| !it.is_in(to)).for_each(|kind| step.drop_chunk(kind));
        let Step { model: Self { map, .. }, mut losses, .. } = step;
        let is_woken = |id: &Id| Kind::of(id).is_some_and(|it| it.is_in(to) && !it.is_in(from));
        let woken = map.unknown.iter().enumerate().filter(|(_, it)| is_woken(&it.0));
        losses.extend(woken.map(|(index, _)| format!("unknown_chunks[{index}]")));
        map.unknown.retain(|it| !is_woken(&it.0));
        if from.max(to) <= Wotlk || [from.min(to), from.max(to)] == [Wod, Legion] {
            let usual: &[_] = if to >= Legion {
                &LOD_GROUP
            } else {
                &WMO_GROUP[..if to >= Wotlk { 3 } else { 0 }]
            };
            map.order.retain(|it| !matches!(it, Piece::Once(id) if *id != b"MAOF"));
            map.order.extend(usual.iter().copied().map(Piece::Once));
        }
        map.expansion = to;
        losses
    }
}

impl Step<'_> {
    fn lose_if(&mut self, is_lost: bool, path: impl ToString) {
        self.losses.extend(is_lost.then(|| path.to_string()));
    }

    fn rebuild_if_needed(&mut self, to: Expansion) {
        let map = &self.model.map;
        let table = map.order.iter().position(|it| *it == Piece::Once(b"MAOF")).unwrap_or(0);
        let ahead = Vec::from_iter(
            map.order[..table].iter().copied().filter(|it| *it != Piece::Once(b"MVER")),
        );
        let is_missed = !ahead.is_empty() && ahead != WMO_GROUP.map(Piece::Once)
            || map.order[table..].contains(&Piece::Once(b"MODF"))
            || map.order.windows(2).any(|it| {
                matches!(it, [Piece::Zeros(_) | Piece::Once(_), Piece::Tile(b"MAHO", _)])
            });
        let has_other_chunks = KINDS.iter().any(|it| it.is_in(to) != it.is_in(map.expansion));
        let is_in_the_way = !map.unknown.is_empty() || to < Legion && is_missed;
        if has_other_chunks || to.max(map.expansion) == Wotlk || to < map.expansion && is_in_the_way
        {
            self.losses.extend(map.dangling.iter().map(|_| "tile_offsets".into()));
            self.model.must_be_rebuilt = true;
        }
    }

    fn take(&mut self, id: &Id) -> Vec<Vec<u8>> {
        let records = self.model.map.records(id).iter().map(|it| it.1.to_vec()).collect();
        self.model.map.once.remove(id);
        records
    }

    fn drop_list(&mut self, id: &Id) {
        let has_any = !self.take(id).is_empty();
        self.lose_if(has_any, Kind::of(id).map_or("", |it| it.key));
    }

    fn drop_paths(&mut self, is_used: impl Fn(usize) -> bool) {
        self.lose_if(!(0..self.model.paths.len()).all(is_used), "wmo_paths");
        self.model.paths.clear();
        self.take(b"MWMO");
    }

    fn drop_chunk(&mut self, kind: &Kind) {
        self.drop_list(kind.id);
        self.model.map.order.retain(|it| *it != Piece::Once(kind.id));
        let masks = self.model.map.tiles.values_mut().filter_map(|tile| tile.remove(kind.id));
        let lost = masks.filter(|mask| kind.id != b"MAHO" || *mask != [0; 32]).count();
        self.lose_if(lost > 0, "tiles");
    }

    fn clear_flag(&mut self, flag: u8) {
        for (id, key, size, at) in
            [(b"MODF", "wmo_placements", 64, 56), (b"MLMD", "lod_wmos", 40, 32)]
        {
            let records =
                self.model.map.once.get_mut(id).into_iter().flat_map(|it| it.chunks_mut(size));
            let cleared = records.filter(|it| it[at] & flag != 0).map(|it| it[at] &= !flag).count();
            self.lose_if(cleared > 0, key);
        }
    }

    fn push(&mut self, id: &'static Id, parts: &[&[u8]]) {
        self.model.map.once.entry(id).or_default().extend(parts.concat());
    }

    fn place_by_file_ids(&mut self) {
        let (old, paths) = (self.take(b"MODF"), self.model.paths.len());
        for (index, wmo) in old.iter().enumerate() {
            let (place, (name_id, flags, scale)) =
                (format!("wmo_placements[{index}]"), numbers(b"MODF", wmo));
            let is_an_id = flags & HAS_FILE_ID != 0 && name_id as usize >= paths;
            let listed = self.model.path(name_id as usize).and_then(|it| self.listfile.id(it));
            let Some(id) = listed.or(is_an_id.then_some(name_id)) else {
                self.losses.push(place);
                continue;
            };
            self.lose_if(is_an_id, format!("{place}.name_id"));
            self.lose_if(
                flags & HAS_SCALE == 0 && ![0, 1024].contains(&scale),
                format!("{place}.scale"),
            );
            let scale = if flags & HAS_SCALE == 0 { 1024 } else { scale };
            let bounds =
                self.moved(&wmo[32..56], [TO_SERVER, TO_PLACEMENT], format!("{place}.extents"));
            let flags = (flags | HAS_FILE_ID).to_le_bytes();
            self.push(
                b"MLMD",
                &[&id.to_le_bytes(), &wmo[4..32], &flags, &wmo[58..62], &scale.to_le_bytes()],
            );
            self.push(b"MLMX", &[&bounds, &ANYWHERE.to_le_bytes()]);
        }
        self.drop_paths(|index| old.iter().any(|wmo| numbers(b"MODF", wmo).0 as usize == index));
    }

    fn place_by_paths(&mut self) {
        let ([old, new, extents], paths) =
            ([b"MODF", b"MLMD", b"MLMX"].map(|id| self.take(id)), self.model.paths.len());
        for (index, wmo) in old.iter().enumerate() {
            let (place, (name_id, flags, _)) =
                (format!("wmo_placements[{index}]"), numbers(b"MODF", wmo));
            let own = (flags & HAS_FILE_ID == 0)
                .then_some(Some(name_id).filter(|&it| (it as usize) < paths));
            match own.unwrap_or_else(|| self.index_of(name_id, &place)) {
                Some(name_id) => self.place(&place, name_id, (b"MODF", wmo), &wmo[32..56]),
                None => self.losses.push(place),
            }
        }
        let mut has_radius = false;
        for (index, wmo) in new.iter().enumerate() {
            let place = format!("lod_wmos[{index}]");
            let resolved = extents
                .get(index)
                .and_then(|it| Some((it, self.index_of(numbers(b"MLMD", wmo).0, &place)?)));
            let Some((extent, name_id)) = resolved else {
                self.losses.push(place);
                continue;
            };
            let bounds = self.moved(
                &extent[..24],
                [TO_PLACEMENT, TO_SERVER],
                format!("lod_wmo_extents[{index}].bounds"),
            );
            self.place(&place, name_id, (b"MLMD", wmo), &bounds);
            has_radius |= extent[24..] != ANYWHERE.to_le_bytes();
        }
        self.lose_if(has_radius, "lod_wmo_extents");
        self.lose_if(extents.len() > new.len(), format!("lod_wmo_extents[{}]", new.len()));
        // An offset that led to no path must not come to.
        if self.model.with_paths().is_none() {
            let lost = Vec::from_iter((0..paths).filter(|&it| self.model.path(it).is_none()));
            lost.into_iter().for_each(|it| self.model.paths[it] = Entry::Offset(u32::MAX));
        }
    }

    /// The index of a FileDataID's path, which is added if it is new.
    fn index_of(&mut self, id: u32, place: &str) -> Option<u32> {
        let path = self.listfile.path(id)?.replace('/', "\\").into_bytes();
        self.lose_if(self.listfile.id(&path) != Some(id), format!("{place}.name_id"));
        let index = (0..self.model.paths.len()).rfind(|&it| self.model.path(it) == Some(&path));
        self.model.paths.extend(index.is_none().then_some(Entry::New(path)));
        Some(index.unwrap_or(self.model.paths.len() - 1) as u32)
    }

    fn place(&mut self, place: &str, name_id: u32, (id, wmo): (&Id, &[u8]), bounds: &[u8]) {
        let (_, flags, scale) = numbers(id, wmo);
        self.lose_if(
            scale != 1024 && (scale != 0 || flags & HAS_SCALE != 0),
            format!("{place}.scale"),
        );
        let (flags, sets) =
            ((flags & !(HAS_SCALE | HAS_FILE_ID)).to_le_bytes(), &wmo[wmo.len() - 6..][..4]);
        self.push(b"MODF", &[&name_id.to_le_bytes(), &wmo[4..32], bounds, &flags, sets, &[0; 2]]);
    }

    fn moved(&mut self, bounds: &[u8], [there, back]: [Axes; 2], path: String) -> Vec<u8> {
        let was: [f32; 6] = std::array::from_fn(|at| f32::from_le_bytes(bounds.as_chunks().0[at]));
        let turned = |from: [f32; 6], axes: Axes| {
            axes.map(|(at, flips)| if flips { HALF_MAP - from[at] } else { from[at] })
        };
        let is = turned(was, there);
        self.lose_if(turned(is, back).iter().zip(was).any(|(a, b)| (a - b).abs() > 0.004), path);
        is.into_iter().flat_map(f32::to_le_bytes).collect()
    }
}

/// For each number of a box, the one that it comes from, and whether its axis flips.
type Axes = [(usize, bool); 6];
const TO_SERVER: Axes = [(5, true), (3, true), (1, false), (2, true), (0, true), (4, false)];
const TO_PLACEMENT: Axes = [(4, true), (2, false), (3, true), (1, true), (5, false), (0, true)];

/// A building's `name_id`, flags and scale.
fn numbers(id: &Id, bytes: &[u8]) -> (u32, u16, u16) {
    let record = Record(Kind::of(id).expect("it is in the table"), bytes);
    (
        record.integer(".name_id") as u32,
        record.integer(".flags") as u16,
        record.integer(".scale") as u16,
    )
}
