//! The rules of a WDL, held against its bytes.

use std::collections::HashSet;

use worldcodec::Severity::{Error, Note, Warning};
use worldcodec::wdl::Expansion::{Cata, Legion, Tbc, Vanilla, Wotlk};

use super::TILE_CHUNKS;
use super::reading::{Map, Piece, WMO_GROUP};
use super::records::{CONDITION_TYPES, Kind, Number, Record};
use crate::model::{Breaches, breach, word};

impl Map {
    pub(crate) fn breaches(&self) -> Breaches {
        let mut found = Breaches::default();
        self.head(&mut found);
        self.chunks(&mut found);
        self.terrain(&mut found);
        self.buildings(&mut found);
        self.lists(&mut found);
        self.sky(&mut found);
        self.places(&mut found);
        found.fixable = self.fixable();
        found
    }

    fn head(&self, found: &mut Breaches) {
        let expansion = self.expansion;
        breach!(
            found,
            self.order[0] != Piece::Once(b"MVER"),
            Error,
            "wdl.version-position",
            "version"
        );
        breach!(found, self.version() != 18, Error, "wdl.version", "version");
        if expansion >= Legion {
            return;
        }
        let mut sides = self.order.split(|it| *it == Piece::Once(b"MAOF")).map(<[_]>::to_vec);
        let [mut ahead, behind] = [(); 2].map(|()| sides.next().unwrap_or_default());
        ahead.retain(|it| *it != Piece::Once(b"MVER"));
        let lists = WMO_GROUP.map(Piece::Once);
        let has_lists = |side: &[Piece]| side.iter().any(|it| lists.contains(it));
        let is_misplaced = !ahead.is_empty() && ahead != lists;
        let gravity = if expansion <= Cata { Error } else { Warning };
        breach!(found, is_misplaced, gravity, "wdl.header-order", "tile_offsets");
        let gravity = if expansion == Vanilla { Error } else { Warning };
        breach!(
            found,
            ahead == lists && expansion <= Tbc,
            gravity,
            "wdl.early-lists",
            "tile_offsets"
        );
        let are_late =
            expansion <= Cata && behind.contains(&lists[2]) && !self.payload(b"MODF").is_empty();
        breach!(found, are_late, Warning, "wdl.late-buildings", "wmo_placements");
        let is_unusual =
            expansion >= Wotlk && ahead.is_empty() || has_lists(&behind) && !has_lists(&ahead);
        breach!(found, is_unusual && !are_late, Note, "wdl.unusual-lists", "tile_offsets");
    }

    fn looks_wiped(&self) -> bool {
        self.tiles.is_empty() && self.tail >= 8 + 1090
    }

    fn chunks(&self, found: &mut Breaches) {
        for (slot, _) in &self.dangling {
            breach!(found, true, Error, "wdl.dangling-offset", "tile_offsets[{slot}]");
        }
        for (slot, _) in &self.shared {
            breach!(found, true, Note, "wdl.shared-offset", "tile_offsets[{slot}]");
        }
        let (slots, mut last_tile) = (Vec::from_iter(self.tiles.keys()), 0);
        let tile = |slot| slots.partition_point(|&&it| it < slot);
        for (index, &piece) in self.order.iter().enumerate() {
            match piece {
                Piece::Tile(b"MARE", slot) => {
                    breach!(
                        found,
                        last_tile > slot,
                        Note,
                        "wdl.offset-order",
                        "tile_offsets[{slot}]"
                    );
                    last_tile = slot;
                }
                Piece::Tile(b"MAHO", slot) => {
                    let is_lost = self.expansion < Legion
                        && self.order[index - 1] != Piece::Tile(b"MARE", slot);
                    breach!(
                        found,
                        is_lost,
                        Warning,
                        "wdl.mask-order",
                        "tiles[{}].holes",
                        tile(slot)
                    );
                }
                Piece::Tile(b"MAOE", slot) => {
                    let mut own = self.order[..index]
                        .iter()
                        .rev()
                        .take_while(|it| **it != Piece::Tile(b"MARE", slot));
                    let is_late = own.any(|it| *it == Piece::Tile(b"MAHO", slot));
                    breach!(
                        found,
                        is_late,
                        Warning,
                        "wdl.mask-order",
                        "tiles[{}].ocean",
                        tile(slot)
                    );
                }
                Piece::Zeros(_) => {
                    breach!(found, true, Note, "wdl.zero-padding", "layout.order[{index}]")
                }
                _ => {}
            }
        }
        for (index, (id, _)) in self.unknown.iter().enumerate() {
            let rule = match Kind::of(id) {
                None => "wdl.unknown-chunk",
                Some(kind) if !kind.is_in(self.expansion) => "wdl.foreign-chunk",
                _ if id == b"MARE" => "wdl.unreferenced-tile",
                _ => "wdl.duplicate-chunk",
            };
            breach!(found, true, Note, rule, "unknown_chunks[{index}]");
        }
        let gravity = if self.looks_wiped() { Warning } else { Note };
        breach!(found, self.tail > 0, gravity, "wdl.zero-tail", "layout.tail");
        let is_cut =
            word(&self.trailing, 0).is_some_and(|id| Kind::of(&id.to_be_bytes()).is_some());
        let (gravity, rule) =
            if is_cut { (Error, "wdl.truncated") } else { (Note, "wdl.trailing-bytes") };
        breach!(found, !self.trailing.is_empty(), gravity, rule, "layout.trailing");
    }

    fn terrain(&self, found: &mut Breaches) {
        let has_holes = self.tiles.values().any(|tile| tile.contains_key(b"MAHO"));
        let has_none = !has_holes && !self.tiles.is_empty() && self.expansion > Vanilla;
        breach!(found, has_none, Note, "wdl.no-holes", "tiles[0].holes");
        for (index, (slot, tile)) in self.tiles.iter().enumerate() {
            let lacks_them = has_holes && !tile.contains_key(b"MAHO");
            breach!(found, lacks_them, Error, "wdl.partial-holes", "tiles[{index}].holes");
            // The neighbour, the first point of the shared edge, and the step to the next.
            for (other, first, step) in [(slot + 1, 16_usize, 17_usize), (slot + 64, 16 * 17, 1)] {
                let Some(other) = self.tiles.get(&other).filter(|_| step == 1 || slot % 64 < 63)
                else {
                    continue;
                };
                let (ours, theirs) = (&tile[b"MARE"], &other[b"MARE"]);
                let height = |heights: &[u8], point: usize| Number::I16.read(&heights[2 * point..]);
                let gap = |along: usize| {
                    (height(ours, first + along * step) - height(theirs, along * step)).abs()
                };
                let Some(point) = (0..17).find(|&it| gap(it) > 0).map(|it| first + it * step)
                else {
                    continue;
                };
                let gravity = if (0..17).any(|it| gap(it) > 1) { Warning } else { Note };
                let (row, column) = (point / 17, point % 17);
                breach!(
                    found,
                    true,
                    gravity,
                    "wdl.edge-mismatch",
                    "tiles[{index}].outer[{row}][{column}]"
                );
            }
        }
    }

    fn buildings(&self, found: &mut Breaches) {
        let (paths, mut used) = (self.paths(), HashSet::new());
        for (index, wmo) in self.records(b"MODF").into_iter().enumerate() {
            let (name_id, has_flag) =
                (wmo.integer(".name_id") as usize, wmo.integer(".flags") & 0x8 != 0);
            let (is_index, is_id) = (name_id < paths.len(), has_flag && self.expansion >= Legion);
            breach!(
                found,
                !has_flag && !is_index,
                Error,
                "wdl.name-index",
                "wmo_placements[{index}].name_id"
            );
            let gravity = if is_index { Warning } else { Error };
            breach!(
                found,
                has_flag && !is_id,
                gravity,
                "wdl.early-file-id",
                "wmo_placements[{index}].flags"
            );
            breach!(
                found,
                is_id && name_id == 0,
                Warning,
                "wdl.zero-file-id",
                "wmo_placements[{index}].name_id"
            );
            used.extend((!is_id).then_some(name_id));
        }
        for (index, &(offset, path)) in paths.iter().enumerate() {
            let (rule, is_fatal) = match path {
                None => ("wdl.path-offset", true),
                Some(_) if offset > 0 && self.payload(b"MWMO")[offset as usize - 1] != 0 => {
                    ("wdl.path-inside-string", self.expansion == Wotlk)
                }
                Some(path) if path.to_ascii_lowercase().ends_with(b".wmo") => continue,
                Some(_) => ("wdl.wmo-path", self.expansion == Wotlk),
            };
            let gravity = if is_fatal && used.contains(&index) { Error } else { Warning };
            breach!(found, true, gravity, rule, "wmo_paths[{index}]");
        }
    }

    fn lists(&self, found: &mut Breaches) {
        for kind in Kind::lists() {
            let (key, records, mut ids) = (kind.key, self.records(kind.id), HashSet::new());
            for (path, at, _) in
                kind.leaves().take_while(|_| !records.is_empty()).filter(|it| it.2 == Number::F32)
            {
                for (index, record) in records.iter().enumerate() {
                    let is_odd = word(record.1, at).is_some_and(|bits| bits >> 23 & 0xFF == 0xFF);
                    breach!(found, is_odd, Warning, "wdl.non-finite", "{key}[{index}]{path}");
                }
            }
            for (index, &record) in records.iter().enumerate() {
                let mut when = |is: bool, gravity, rule, path: &str| {
                    breach!(found, is, gravity, rule, "{key}[{index}]{path}")
                };
                let is_inverted =
                    |[min, max]: [[f32; 3]; 2]| (0..3).any(|axis| min[axis] > max[axis]);
                if let b"MODF" | b"MLDD" | b"MLMD" = kind.id {
                    let (is_repeat, is_old) =
                        (!ids.insert(record.integer(".unique_id")), kind.id == b"MODF");
                    when(
                        is_repeat,
                        if is_old { Note } else { Warning },
                        "wdl.repeated-unique-id",
                        ".unique_id",
                    );
                    when(
                        !is_old && record.integer(".name_id") == 0,
                        Warning,
                        "wdl.zero-file-id",
                        ".name_id",
                    );
                }
                match kind.id {
                    b"MODF" => {
                        when(is_inverted(extents(record)), Warning, "wdl.inverted-box", ".extents")
                    }
                    b"MLDD" => when(
                        record.integer(".flags") & 0x40 == 0,
                        Warning,
                        "wdl.doodad-flag",
                        ".flags",
                    ),
                    b"MLDF" => {
                        let [start, end] = record.floats(".fade_start");
                        when(start > end, Warning, "wdl.fade-range", "");
                    }
                    b"MLDX" | b"MLMX" => {
                        let radius = |index: usize| records[index].floats::<1>(".radius")[0];
                        when(is_inverted(bounds(record)), Warning, "wdl.inverted-box", ".bounds");
                        when(radius(index) < 0.0, Warning, "wdl.negative-radius", ".radius");
                        let has_grown =
                            kind.id == b"MLMX" && index > 0 && radius(index) > radius(index - 1);
                        when(has_grown, Warning, "wdl.radius-order", ".radius");
                    }
                    _ => {}
                }
            }
            let (leader, rule) = match kind.id {
                b"MLDX" => (b"MLDD", "wdl.extent-count"),
                b"MLMX" => (b"MLMD", "wdl.extent-count"),
                _ if records.is_empty() => continue,
                b"MLDF" | b"MLDL" => (b"MLDD", "wdl.parallel-count"),
                b"MLMB" => (b"MLMD", "wdl.parallel-count"),
                b"MSLI" => (b"MSSO", "wdl.parallel-count"),
                _ => continue,
            };
            breach!(found, records.len() != self.records(leader).len(), Error, rule, "{key}");
        }
    }

    fn sky(&self, found: &mut Breaches) {
        let count = |id| self.records(id).len() as i64;
        for (index, scene) in self.records(b"MSSN").into_iter().enumerate() {
            for (list, id) in [("condition", b"MSSC"), ("object", b"MSSO")] {
                let [first, len] =
                    ["index", "count"].map(|it| scene.integer(&format!(".{list}_{it}")));
                let is_outside = first.min(len) < 0 || first + len > count(id);
                breach!(
                    found,
                    is_outside,
                    Error,
                    "wdl.scene-range",
                    "sky_scenes[{index}].{list}_index"
                );
            }
        }
        for (index, condition) in self.records(b"MSSC").into_iter().enumerate() {
            let is_known =
                CONDITION_TYPES.iter().any(|it| it.0 == condition.integer(".condition_type"));
            breach!(
                found,
                !is_known,
                Warning,
                "wdl.condition-type",
                "sky_conditions[{index}].condition_type"
            );
        }
        for (index, object) in self.records(b"MSSO").into_iter().enumerate() {
            breach!(
                found,
                object.integer(".file_id") == 0,
                Warning,
                "wdl.zero-file-id",
                "sky_objects[{index}].file_id"
            );
            let is_past = object.integer(".flags") & 1 != 0
                && object.integer(".params_index") & 0xFFFF >= count(b"MSSF");
            breach!(
                found,
                is_past,
                Error,
                "wdl.parameter-index",
                "sky_objects[{index}].params_index"
            );
        }
        for (index, schedule) in
            self.records(b"MSLI").into_iter().map(|it| it.integer("")).enumerate()
        {
            let is_outside = schedule < -1 || schedule >= count(b"MSLD");
            breach!(
                found,
                is_outside,
                Error,
                "wdl.schedule-index",
                "sky_schedule_indices[{index}]"
            );
        }
    }

    fn places(&self, found: &mut Breaches) {
        let tile_box =
            |slot: usize| [1, 0].map(|far| [edge(slot / 64 + far), edge(slot % 64 + far)]);
        let reaches_land = |area| self.tiles.keys().any(|&slot| overlap(area, tile_box(slot)));
        let boxes = self.records(b"MLMX");
        for kind in [b"MODF", b"MLMD", b"MLDD"].map(Kind::of).into_iter().flatten() {
            for (index, record) in self.records(kind.id).into_iter().enumerate() {
                let (key, position) = (kind.key, record.floats(".position"));
                let area = match kind.id {
                    b"MODF" => Some([1, 0].map(|corner| from_above(extents(record)[corner]))),
                    _ => {
                        boxes.get(index).map(|&it| bounds(it).map(|[north, west, _]| [north, west]))
                    }
                };
                let point = from_above(position);
                let [y, x] =
                    point.map(|at| (0..64).find(|&it| edge(it) >= at && at > edge(it + 1)));
                let slot = y.zip(x).map(|(y, x)| y * 64 + x);
                let is_off = slot.is_none() && position.iter().all(|it| it.is_finite());
                breach!(found, is_off, Warning, "wdl.off-map", "{key}[{index}].position");
                let Some(slot) = slot
                    .or((kind.id == b"MODF").then_some(usize::MAX))
                    .filter(|_| kind.id != b"MLDD")
                else {
                    continue;
                };
                let is_held = area.is_some_and(|it| overlap(it, [point; 2]) && reaches_land(it));
                let is_astray =
                    !self.tiles.is_empty() && !self.tiles.contains_key(&slot) && !is_held;
                breach!(
                    found,
                    is_astray && slot != usize::MAX,
                    Warning,
                    "wdl.over-no-tile",
                    "{key}[{index}].position"
                );
                let Some(area @ [min, max]) = area.filter(|_| kind.id == b"MODF") else { continue };
                let is_huge = (0..2).any(|axis| max[axis] - min[axis] > 10.0 * 34133.33);
                breach!(found, is_huge, Warning, "wdl.huge-box", "{key}[{index}].extents");
                let is_placed = slot != usize::MAX && !is_astray && !self.tiles.is_empty();
                let is_unseen =
                    self.expansion == Cata && is_placed && !is_huge && !reaches_land(area);
                breach!(found, is_unseen, Warning, "wdl.over-no-tile", "{key}[{index}].extents");
            }
        }
    }

    fn fixable(&self) -> Vec<&'static str> {
        let is_other =
            |piece: &&Piece| !matches!(piece, Piece::Tile(id, _) if TILE_CHUNKS.contains(id));
        let from_first = Vec::from_iter(self.order.iter().skip_while(is_other));
        let mut among_tiles = from_first.into_iter().rev().skip_while(is_other);
        let may_reorder = self.dangling.is_empty()
            && !among_tiles.any(|it| matches!(it, Piece::Unknown(_)))
            && !self.shared.iter().any(|(slot, _)| self.tiles[slot].contains_key(b"MAOC"));
        let by_order = [
            "wdl.version-position",
            "wdl.header-order",
            "wdl.early-lists",
            "wdl.offset-order",
            "wdl.shared-offset",
            "wdl.mask-order",
        ];
        let others = [
            ("wdl.late-buildings", may_reorder && self.expansion >= Wotlk),
            ("wdl.zero-padding", self.dangling.is_empty()),
            ("wdl.zero-tail", !self.looks_wiped()),
            ("wdl.trailing-bytes", true),
        ];
        let all = by_order.map(|rule| (rule, may_reorder)).into_iter().chain(others);
        all.filter_map(|(rule, is_safe)| is_safe.then_some(rule)).collect()
    }
}

fn extents(record: Record<'_>) -> [[f32; 3]; 2] {
    [".extents.min", ".extents.max"].map(|path| record.floats(path))
}

fn bounds(record: Record<'_>) -> [[f32; 3]; 2] {
    [".bounds.min", ".bounds.max"].map(|path| record.floats(path))
}

/// How far north or west of the map's centre the tiles of this row or column start.
fn edge(tiles: usize) -> f32 {
    ((32.0 - tiles as f64) * 1600.0 / 3.0) as f32
}

/// How far north and west of the map's centre a point in placement coordinates is.
fn from_above([east, _, south]: [f32; 3]) -> [f32; 2] {
    [edge(0) - south, edge(0) - east]
}

fn overlap(a: [[f32; 2]; 2], b: [[f32; 2]; 2]) -> bool {
    (0..2).all(|axis| a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis])
}
