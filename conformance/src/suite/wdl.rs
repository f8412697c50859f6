//! The WDL cases, for each expansion.

use worldcodec::wdl::{Chunk, ConvertOptions, Expansion, Tile, Wdl};
use worldcodec::{Document, Evidence, Format};

use super::{Group, edits, real, scripted};
use crate::census::Shape;
use crate::census::records::{Length, bytes_like};
use crate::file::File;
use crate::generate::filler::Script;
use crate::generate::mutation;
use crate::generate::specimen;
use crate::generate::wdl::{LISTFILE, listfile, map, tile};
use crate::model::wdl::{RawChunk, RawMap};
use crate::{Case, Task};

pub(super) fn add(cases: &mut Vec<Case>) {
    let mut group =
        Group { cases, format: Format::Wdl, prefix: format!("wdl/{}", Expansion::Wotlk) };
    real::shapes(Format::Wdl).for_each(|shape| group.real(shape, file_like(shape).into_iter()));
    for &expansion in Expansion::ALL {
        group.prefix = format!("wdl/{expansion}");
        let Document::Wdl(full) = specimen(Format::Wdl, expansion, 1) else { continue };
        let terrain = File::of(&with_tiles(expansion, &[(31, 40), (32, 40)], |_| {}).into());
        let everything = File::of(&full.clone().into());
        tiles(&mut group, expansion);
        lists(&mut group, &everything);
        let large = Script { is_large: true, ..Script::full() };
        if expansion >= Expansion::Wotlk {
            let large = scripted(Format::Wdl, large, |filler| map(filler, expansion));
            let case = group.case(
                "lists/large",
                "Numbers near the ends of their range.",
                File::of(&large.into()),
            );
            group.cases.push(case.about("large numbers"));
        }
        mutation::all(Format::Wdl)
            .iter()
            .for_each(|mutation| group.odd(mutation, &[&terrain, &everything]));
        edits::wdl::add(&mut group, expansion, &terrain, &everything);
        conversions(&mut group, &full, &everything);
        // Framing is the same in every expansion, so one with each set of tile chunks is enough.
        if matches!(expansion, Expansion::Vanilla | Expansion::Wotlk | Expansion::TheWarWithin) {
            let is_first = |path: &str| {
                !path.contains("[1]") && (!path.contains("[0].") || path.starts_with("tiles"))
            };
            group.cuts("cut", &everything, |path| {
                is_first(path) && !path.ends_with("chunk_id") && !path.ends_with("chunk_size")
            });
            group.hostile_counts("huge", &everything, is_first);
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

fn tiles(group: &mut Group<'_>, expansion: Expansion) {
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

/// Everything at once, and then each list's chunk with only what it cannot do without.
fn lists(group: &mut Group<'_>, everything: &File) {
    group.read_file(
        "lists/all",
        "Every chunk that the expansion has, with two records each.",
        everything.clone(),
    );
    let companions: [(&str, &[&str]); 11] = [
        ("MODF", &["MWMO", "MWID"]),
        ("MLDD", &["MLDX"]),
        ("MLDF", &["MLDD", "MLDX"]),
        ("MLDL", &["MLDD", "MLDX"]),
        ("MLDB", &["MLDD", "MLDX"]),
        ("MLMD", &["MLMX"]),
        ("MLMB", &["MLMD", "MLMX"]),
        ("MSSN", &["MSSC", "MSSO", "MSSF"]),
        ("MSSC", &[]),
        ("MSSO", &["MSSF"]),
        ("MSLI", &["MSSO", "MSSF", "MSLD"]),
    ];
    for (id, needed) in companions {
        let Some(mut raw) = RawMap::parse(&everything.bytes) else { continue };
        if raw.chunks.iter().any(|chunk| chunk.id == id.as_bytes()) {
            let is_among =
                |ids: &[&str], chunk: &[u8; 4]| ids.iter().any(|id| id.as_bytes() == chunk);
            raw.chunks.retain(|chunk| {
                is_among(&[id, "MVER", "MAOF"], &chunk.id) || is_among(needed, &chunk.id)
            });
            let purpose = format!("The records of {id} have their size and their fields.");
            group.read_file(
                &format!("lists/{}", id.to_lowercase()),
                purpose,
                File { bytes: raw.bytes(), ..*everything },
            );
        }
    }
}

fn conversions(group: &mut Group<'_>, map: &Wdl, file: &File) {
    let known = listfile();
    let mut add = |name: String, purpose: String, to, has_listfile: bool| {
        let options = ConvertOptions::new().listfile(has_listfile.then_some(&known));
        let expected = map.convert(to, &options).and_then(|converted| converted.map.encode()).ok();
        let task = Task::Convert {
            to,
            listfile: if has_listfile { LISTFILE.into() } else { String::new() },
            expected,
        };
        // No other implementation converts, so the steps are ours.
        let case =
            Case::reading(group.name(&name), purpose, Format::Wdl, file.clone()).asking(task);
        group.cases.push(Case { evidence: Evidence::Inference, ..case });
    };
    for &to in Expansion::ALL {
        add(format!("convert/to-{to}"), format!("A map with objects converts to {to}."), to, true);
    }
    let across =
        if map.expansion() < Expansion::Legion { Expansion::Legion } else { Expansion::Wod };
    add(
        "convert/unresolved".into(),
        "A building that the listfile lacks must not get a made-up id or path.".into(),
        across,
        false,
    );
}
