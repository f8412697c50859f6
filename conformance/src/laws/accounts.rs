//! What one step of a conversion changed, worked out without the converter's code.

use std::collections::BTreeSet;

use worldcodec::wdl::{Expansion, Loss, Tile, Wdl};
use worldcodec::{Bounds, Listfile, Vec3};

const HAS_SCALE: u16 = 0x4;
const HAS_FILE_ID: u16 = 0x8;
/// A building of MODF has no radius: it shows from anywhere.
const ANYWHERE: f32 = 34132.0;
/// From the map's edge to its centre.
const HALF_MAP: f32 = 17066.666;
const ROUNDING: f32 = 0.004;

/// The paths of what differs between a map and its conversion to an adjacent expansion, and is
/// covered by none of that step's `losses`. A loss covers only the member that its path names.
///
/// These are other ways to say the same, and no change:
///
/// - whatever is under `layout`, except an offset that leads to no tile;
/// - no hole mask, and one without holes;
/// - a building in MODF, and in MLMD with a radius of 34132 and its box moved by at most 0.004;
/// - a path in any letter case, at any index and however often, and its FileDataID with flag 0x8;
/// - an offset of MWID that leads to no path, and any other such offset;
/// - a scale of 1024 with or without flag 0x4, and one of 0 without it.
pub fn unreported(before: &Wdl, after: &Wdl, losses: &[Loss], listfile: &Listfile) -> Vec<String> {
    let reported = losses.iter().map(|loss| loss.path.as_str()).collect();
    let mut audit = Audit { reported, unreported: Vec::new() };
    audit.forbid(before.version != after.version, "version");
    audit.terrain(before, after);
    audit.lists(before, after);
    audit.unknown_chunks(before, after);
    audit.buildings(before, after, listfile);
    audit.unreported
}

struct Audit<'a> {
    reported: BTreeSet<&'a str>,
    unreported: Vec<String>,
}

impl Audit<'_> {
    /// A change that needs a loss at `path`.
    fn need_loss(&mut self, has_changed: bool, path: &str) {
        self.forbid(has_changed && !self.reported.contains(path), path);
    }

    /// A change that no loss excuses.
    fn forbid(&mut self, has_changed: bool, path: &str) {
        self.unreported.extend(has_changed.then(|| path.to_owned()));
    }

    /// A part that stays as it was, or else is dropped with a loss. Nothing may be made up.
    fn kept_or_dropped<T: PartialEq + Default>(&mut self, was: T, is: T, path: &str) {
        self.forbid(was != is && is != T::default(), path);
        self.need_loss(was != is && is == T::default(), path);
    }

    fn terrain(&mut self, before: &Wdl, after: &Wdl) {
        let places = |map: &Wdl| map.tiles().map(|(place, _)| place).collect::<Vec<_>>();
        let is_same = places(before) == places(after) && before.heightmaps().eq(after.heightmaps());
        self.forbid(!is_same, "heights");
        for ((_, was), (_, is)) in before.tiles().zip(after.tiles()) {
            let holes = |tile: &Tile| tile.holes.unwrap_or_default();
            self.kept_or_dropped(holes(was), holes(is), "tiles");
            self.kept_or_dropped(was.ocean, is.ocean, "tiles");
            self.kept_or_dropped(was.occlusion.as_deref(), is.occlusion.as_deref(), "tiles");
        }
        let slots_in_use = |map: &Wdl| Some(map.tile_offsets().ok()?.into_iter().map(|at| at != 0));
        if let Some((was, is)) = slots_in_use(before).zip(slots_in_use(after)) {
            self.need_loss(was.ne(is), "tile_offsets");
        }
    }

    fn lists(&mut self, before: &Wdl, after: &Wdl) {
        // As text, so that a NaN equals itself.
        macro_rules! lists {
            ($($list:ident)*) => {$(
                let items = |map: &Wdl| map.$list.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>();
                self.kept_or_dropped(items(before), items(after), stringify!($list));
            )*};
        }
        lists!(doodads doodad_extents doodad_fades mldl mldb mlmb sky_scenes sky_conditions);
        lists!(sky_objects sky_parameters sky_schedules sky_schedule_indices);
    }

    fn unknown_chunks(&mut self, before: &Wdl, after: &Wdl) {
        let is_kept = |index| !self.reported.contains(&*format!("unknown_chunks[{index}]"));
        let chunks = before.unknown_chunks.iter().enumerate();
        let kept = chunks.filter(|&(index, _)| is_kept(index)).map(|(_, chunk)| chunk);
        self.forbid(kept.ne(&after.unknown_chunks), "unknown_chunks");
    }

    fn buildings(&mut self, before: &Wdl, after: &Wdl, listfile: &Listfile) {
        let (mut was, is) = (buildings(before, listfile), buildings(after, listfile));
        let files = |map: &Wdl, placed: &[Building]| -> BTreeSet<File> {
            let listed = (0..map.wmo_paths.len()).map(|index| File::at(map, index, listfile));
            listed.chain(placed.iter().map(|building| building.file.clone())).collect()
        };
        let placed: BTreeSet<_> = was.iter().map(|building| building.file.clone()).collect();
        let mut unplaced = files(before, &[]).into_iter().filter(|file| !placed.contains(file));
        let still_named = files(after, &is);
        self.need_loss(unplaced.any(|file| !still_named.contains(&file)), "wmo_paths");

        // A loss at a whole list says that it was dropped, if none of it is left, or else its flags.
        let is_gone = |list| match list {
            "lod_wmos" => before.expansion() < Expansion::Legion,
            _ => after.expansion() < Expansion::Wotlk || is.is_empty(),
        };
        was.retain(|building| {
            let with_its_list = is_gone(building.list) && self.reported.contains(building.list);
            !with_its_list && !self.reported.contains(&*building.path(""))
        });
        self.forbid(was.len() != is.len(), "buildings");
        was.iter().zip(&is).for_each(|(was, is)| self.building(was, is));

        let surplus = |map: &Wdl| {
            let extents = map.lod_wmo_extents.iter().skip(map.lod_wmos.len());
            extents.map(|extent| format!("{extent:?}")).collect::<Vec<_>>()
        };
        let path = match before.expansion() {
            Expansion::Legion => format!("lod_wmo_extents[{}]", before.lod_wmos.len()),
            _ => "lod_wmo_extents".into(),
        };
        self.kept_or_dropped(surplus(before), surplus(after), &path);
    }

    fn building(&mut self, was: &Building, is: &Building) {
        self.forbid(was.copied != is.copied || is.flags & !was.flags != 0, &was.path(""));
        self.need_loss(was.flags != is.flags, was.list);
        self.need_loss(was.file != is.file, &was.path(".name_id"));
        self.kept_or_dropped(was.scale, is.scale, &was.path(".scale"));

        let Some((old, new)) = was.extent.zip(is.extent) else {
            return self.forbid(was.extent.is_some() != is.extent.is_some(), &was.path(""));
        };
        let radius = |radius: f32| (radius != ANYWHERE).then_some(radius.to_bits());
        self.kept_or_dropped(radius(old.radius), radius(new.radius), "lod_wmo_extents");
        let path = match was.list {
            "lod_wmos" => format!("lod_wmo_extents[{}].bounds", was.index),
            _ => was.path(".extents"),
        };
        let back = if was.list == is.list { new.bounds } else { in_other_system(new, is.list) };
        let corners = |bounds: Bounds| bounds.min.into_iter().chain(bounds.max);
        let differs = |(a, b): (f32, f32)| (a - b).abs() > ROUNDING || a.is_nan() != b.is_nan();
        self.need_loss(corners(old.bounds).zip(corners(back)).any(differs), &path);
    }
}

/// A building, whichever list holds it.
struct Building {
    list: &'static str,
    index: usize,
    file: File,
    /// The fields that no step has a reason to touch.
    copied: (u32, [[u32; 3]; 2], [u16; 2]),
    /// Without the two that say how to read other fields.
    flags: u16,
    /// Unless it is 1.0: the number, and whether its flag is set.
    scale: Option<(u16, bool)>,
    extent: Option<Extent>,
}

#[derive(Clone, Copy)]
struct Extent {
    bounds: Bounds,
    radius: f32,
}

impl Building {
    fn path(&self, field: &str) -> String {
        format!("{}[{}]{field}", self.list, self.index)
    }
}

fn buildings(map: &Wdl, listfile: &Listfile) -> Vec<Building> {
    macro_rules! building {
        ($list:literal, $index:ident, $it:ident, $file:expr, $extent:expr) => {{
            let has_scale = $it.flags & HAS_SCALE != 0;
            let placed = [$it.position, $it.rotation].map(|it| it.map(f32::to_bits));
            Building {
                list: $list,
                index: $index,
                file: $file,
                copied: ($it.unique_id, placed, [$it.doodad_set, $it.name_set]),
                flags: $it.flags & !(HAS_SCALE | HAS_FILE_ID),
                scale: Some(($it.scale, has_scale))
                    .filter(|scale| !matches!(scale, (1024, _) | (0, false))),
                extent: $extent,
            }
        }};
    }
    let old = map.wmo_placements.iter().enumerate().map(|(index, it)| {
        let file = match it.flags & HAS_FILE_ID != 0 && map.expansion() >= Expansion::Legion {
            true => File::Id(it.name_id),
            false => File::at(map, it.name_id as usize, listfile),
        };
        let extent = Some(Extent { bounds: it.extents, radius: ANYWHERE });
        building!("wmo_placements", index, it, file, extent)
    });
    let new = map.lod_wmos.iter().enumerate().map(|(index, it)| {
        let extent = map.lod_wmo_extents.get(index);
        let extent = extent.map(|extent| Extent { bounds: extent.bounds, radius: extent.radius });
        building!("lod_wmos", index, it, File::Id(it.name_id), extent)
    });
    old.chain(new).collect()
}

/// Which model a building is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum File {
    Id(u32),
    /// A path that the listfile lacks. `None` for an offset that leads to no path.
    Unlisted(Option<Vec<u8>>),
    /// An index past the last path.
    Missing(usize),
}

impl File {
    fn at(map: &Wdl, index: usize, listfile: &Listfile) -> Self {
        let Some(path) = map.wmo_paths.get(index) else { return Self::Missing(index) };
        let id = path.as_bytes().and_then(|path| listfile.id(path));
        id.map_or_else(|| Self::Unlisted(path.as_bytes().map(Vec::from)), Self::Id)
    }
}

/// The box of a building of `list`, in the coordinates of the other list.
fn in_other_system(Extent { bounds, .. }: Extent, list: &str) -> Bounds {
    // For each axis, the one that it comes from, and whether it flips.
    let axes = match list {
        "lod_wmos" => [(1, true), (2, false), (0, true)],
        _ => [(2, true), (0, true), (1, false)],
    };
    let corner = |same: Vec3, opposite: Vec3| {
        axes.map(|(axis, flips)| if flips { HALF_MAP - opposite[axis] } else { same[axis] })
    };
    Bounds { min: corner(bounds.min, bounds.max), max: corner(bounds.max, bounds.min) }
}
