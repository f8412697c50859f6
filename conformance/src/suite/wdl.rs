//! The WDL cases, for each expansion.

use worldcodec::tree::{Tree, Value};
use worldcodec::wdl::Expansion::{Legion, TheWarWithin, Vanilla, Wotlk};
use worldcodec::wdl::{Chunk, Expansion, Tile, Wdl};
use worldcodec::{Document, Evidence, Format};

use super::bases::Bases;
use super::sizes::grown;
use super::{Group, edits, real, scripted};
use crate::census::Shape;
use crate::census::records::{Length, bytes_like};
use crate::file::File;
use crate::generate::filler::Script;
use crate::generate::mutation;
use crate::generate::specimen;
use crate::generate::wdl::{LISTFILE, map, tile};
use crate::model::wdl::{RawChunk, RawMap};
use crate::{Case, Task};

pub(super) fn add(group: &mut Group) {
    group.prefix = format!("wdl/{}", Expansion::Wotlk);
    real::shapes(Format::Wdl).for_each(|shape| group.real(shape, file_like(shape).into_iter()));
    for &expansion in Expansion::ALL {
        group.prefix = format!("wdl/{expansion}");
        let first = group.cases.len();
        let Document::Wdl(full) = specimen(Format::Wdl, expansion, 1) else { continue };
        let terrain = File::of(&with_tiles(expansion, &[(31, 40), (32, 40)], |_| {}).into());
        let everything = File::of(&full.clone().into());
        tiles(group, expansion);
        lists(group, &full);
        mutation::all(Format::Wdl)
            .iter()
            .for_each(|mutation| group.odd(mutation, &[&terrain, &everything]));
        edits::wdl::add(group, expansion, &terrain, &everything);
        conversions(group, expansion, &everything);
        many_tiles(group, expansion);
        // Framing is the same in every expansion, so one with each set of tile chunks is enough.
        if matches!(expansion, Vanilla | Wotlk | TheWarWithin) {
            let is_first = |path: &str| {
                !path.contains("[1]") && (!path.contains("[0].") || path.starts_with("tiles"))
            };
            group.cuts("cut", &everything, |path| {
                is_first(path) && !path.ends_with("chunk_id") && !path.ends_with("chunk_size")
            });
            group.hostile_counts("huge", &everything, is_first);
        }
        // A record is the same in every expansion that has it, so the first and the last will do.
        if group.is_complete && matches!(expansion, Vanilla | Wotlk | Legion | TheWarWithin) {
            let bases = Bases::of(&group.cases[first..]);
            group.values(&bases);
            if matches!(expansion, Wotlk | TheWarWithin) {
                for leader in ["doodads", "lod_wmos", "sky_objects", "sky_conditions"] {
                    group.leading_size(leader, &full.clone().into());
                }
                group.sizes(&bases);
            }
        }
    }
}

/// A map with the traits of `shape`. All the real ones are of Wotlk, or of expansions just like it.
fn file_like(shape: &Shape) -> Option<File> {
    let count = |list| shape.get(list).and_then(Length::parse).map_or(0, |length| length.count);
    let script = Script { count: Some(count("wmo_placements") as u32), ..Script::full() };
    let buildings = scripted(Format::Wdl, script, |filler| map(filler, Expansion::Wotlk));
    let has_holes = shape.get("holes").is_some();
    let places = [(31, 40), (32, 40)];
    let mut made = with_tiles(Expansion::Wotlk, &places[..count("tiles")], |tile| {
        tile.holes = tile.holes.filter(|_| has_holes)
    });
    made.wmo_paths = buildings.wmo_paths.into_iter().take(count("wmo_paths")).collect();
    made.wmo_placements = buildings.wmo_placements;
    made.wmo_placements.iter_mut().for_each(|it| it.name_id %= count("wmo_paths").max(1) as u32);
    let mut raw = RawMap::parse(&made.encode().ok()?)?;
    let chunks = shape.get("chunks").filter(|ids| !ids.is_empty());
    raw.chunks.retain(|RawChunk { id, data, .. }| {
        !data.is_empty() || chunks.is_none_or(|ids| ids.split(',').any(|it| it.as_bytes() == id))
    });
    let zeros =
        shape.spelling("tail").and_then(|tail| tail.strip_prefix("zeros%")?.parse::<usize>().ok());
    raw.trailing = zeros
        .map(|rest| vec![0; 64 + rest])
        .or(shape.spelling("trailing").and_then(|it| bytes_like(it, 7)))
        .unwrap_or_default();
    Some(File { bytes: raw.bytes(), expansion: Some(Expansion::Wotlk) })
}

pub(super) fn with_tiles(
    expansion: Expansion,
    places: &[(u8, u8)],
    change: impl Fn(&mut Tile),
) -> Wdl {
    let mut map = Wdl::new(expansion);
    for &(x, y) in places {
        let mut tile = tile(expansion, (x, y), 1);
        change(&mut tile);
        map.insert_tile(x, y, tile).expect("the tile was made for this expansion");
    }
    map
}

fn tiles(group: &mut Group, expansion: Expansion) {
    let at = |places: &[(u8, u8)]| with_tiles(expansion, places, |_| {});
    let one = |change: fn(&mut Tile)| with_tiles(expansion, &[(20, 41)], change);
    let corners = at(&[(0, 0), (63, 0), (0, 63), (63, 63)]);
    let block = at(&[(31, 31), (32, 31), (31, 32), (32, 32)]);
    let flat = one(|tile| (tile.outer, tile.inner) = Default::default());
    let extreme = one(|tile| (tile.outer[8][8], tile.inner[15][0]) = (i16::MIN, i16::MAX));
    group.read("tiles/none", "A map with no tiles keeps its empty chunks.", at(&[]));
    group.read("tiles/one", "Slot y * 64 + x, and heights by row.", at(&[(20, 41)]));
    group.read("tiles/corners", "The first and last slot of the first and last row.", corners);
    group.read("tiles/block", "Neighbours in both directions, in slot order.", block);
    group.read("tiles/flat", "A tile of zero heights is still a tile.", flat);
    group.read("tiles/extreme-heights", "Heights span all of i16.", extreme);
    if Chunk::Maho.exists_in(expansion) {
        let none = one(|tile| tile.holes = Some([0; 16]));
        let single = one(|it| it.holes = Some(std::array::from_fn(|row| u16::from(row == 2) << 9)));
        group.read("holes/none", "A mask of zeros is solid ground, and has to be kept.", none);
        group.read("holes/all", "A set bit is a hole.", one(|it| it.holes = Some([0xFFFF; 16])));
        group.read("holes/one", "The word is the row and the bit is the column.", single);
    }
    if Chunk::Maoe.exists_in(expansion) {
        let (all, none) =
            (one(|it| it.ocean = Some([0xFF; 32])), one(|it| it.ocean = Some([0; 32])));
        let mut last = at(&[(1, 1), (2, 1), (3, 1)]);
        last.tile_mut(3, 1).into_iter().for_each(|tile| tile.ocean = Some([0x0F; 32]));
        group.read("ocean/all", "MAOE stands between MARE and MAHO.", all);
        group.read("ocean/none", "A mask of zeros has to be kept.", none);
        let purpose = "An ocean mask belongs to the tile before it, not to the first.";
        group.read("ocean/last-tile-only", purpose, last);
    }
}

/// Everything at once, and then each list with only those that it goes with. The chunks of the others
/// are there and empty, as in real files.
fn lists(group: &mut Group, full: &Wdl) {
    group.read(
        "lists/all",
        "Every chunk that the expansion has, with two records each.",
        full.clone(),
    );
    let companions: [(&str, &[&str]); 11] = [
        ("modf", &["wmo_placements", "wmo_paths"]),
        ("mldd", &["doodads", "doodad_extents"]),
        ("mldf", &["doodad_fades", "doodads", "doodad_extents"]),
        ("mldl", &["mldl", "doodads", "doodad_extents"]),
        ("mldb", &["mldb", "doodads", "doodad_extents"]),
        ("mlmd", &["lod_wmos", "lod_wmo_extents"]),
        ("mlmb", &["mlmb", "lod_wmos", "lod_wmo_extents"]),
        ("mssn", &["sky_scenes", "sky_conditions", "sky_objects", "sky_parameters"]),
        ("mssc", &["sky_conditions"]),
        ("msso", &["sky_objects", "sky_parameters"]),
        ("msli", &["sky_schedule_indices", "sky_objects", "sky_parameters", "sky_schedules"]),
    ];
    let tree = full.tree();
    let list = |name: &str| tree.get(name).unwrap_or_default();
    for (id, lists) in
        companions.iter().filter(|it| list(it.1[0]).as_list().is_some_and(|it| !it.is_empty()))
    {
        let mut map = with_tiles(full.expansion(), &[(31, 40)], |_| {});
        lists.iter().for_each(|name| map.set_at(*name, list(name)).expect("it is from such a map"));
        let purpose =
            format!("The records of {} have their size and their fields.", id.to_uppercase());
        group.read(&format!("lists/{id}"), purpose, map);
    }
    if full.expansion() >= Legion {
        let (mut kept, one) =
            (Wdl::new(full.expansion()), Script { count: Some(1), ..Script::full() });
        let chunks = ["MVER", "MWMO", "MWID", "MODF", "MAOF"].into_iter().collect::<Value<'_>>();
        kept.set_at("layout.chunks", chunks).expect("these are chunks");
        let purpose =
            "A quarter of real maps from Legion on are one building, and have the old chunks.";
        group.read("lists/modf-empty", purpose, kept.clone());
        let wotlk = scripted(Format::Wdl, one, |it| map(it, Wotlk));
        (kept.wmo_paths, kept.wmo_placements) = (wotlk.wmo_paths, wotlk.wmo_placements);
        group.read("lists/modf", purpose, kept);
    }
}

/// An offset passes 16 bits at 45 tiles, and a tile's rank 8 bits at 257.
fn many_tiles(group: &mut Group, expansion: Expansion) {
    let terrain = &grown(Wdl::new(expansion).into(), 2);
    let base = terrain.decode().expect("it was written");
    let to = if expansion < Legion { Legion } else { Wotlk };
    let mut questions = Vec::from(edits::wdl::of_a_large_map(group, expansion, terrain));
    questions.push(conversion(
        group,
        "convert",
        &format!("It converts to {to}."),
        terrain,
        to,
        LISTFILE,
    ));
    group.sized("tiles", &base, ("50", 50), &questions);
    if matches!(expansion, Vanilla | Wotlk | TheWarWithin) {
        group.sized("tiles", &base, ("257", 257), &questions);
    }
    if expansion == Wotlk {
        // A full map has no room for another tile.
        questions.remove(1);
        group.sized("tiles", &base, ("giant", 4096), &questions);
    }
}

fn conversion(
    group: &Group,
    name: &str,
    purpose: &str,
    file: &File,
    to: Expansion,
    listfile: &str,
) -> Case {
    let task = Task::Convert { to, listfile: listfile.into(), expected: None };
    // No other implementation converts, so the steps are ours.
    Case { evidence: Evidence::Inference, ..group.case(name, purpose, file.clone()).asking(task) }
}

fn conversions(group: &mut Group, expansion: Expansion, file: &File) {
    for &to in Expansion::ALL {
        let purpose = format!("A map with objects converts to {to}.");
        group.cases.push(conversion(
            group,
            &format!("convert/to-{to}"),
            &purpose,
            file,
            to,
            LISTFILE,
        ));
    }
    let across = if expansion < Legion { Legion } else { Expansion::Wod };
    let purpose = "A building that the listfile lacks must not get a made-up id or path.";
    group.cases.push(conversion(group, "convert/unresolved", purpose, file, across, ""));
}
