//! The WDL cases, for each expansion.

use worldcodec::wdl::{Chunk, ConvertOptions, Expansion, Tile, Wdl};
use worldcodec::{Document, Evidence, Format};

use super::Group;
use crate::generate::edits::tile_json;
use crate::generate::specimen;
use crate::generate::wdl::{LISTFILE, listfile, tile};
use crate::model::wdl::RawMap;
use crate::mutation::{self, File};
use crate::{Case, Edit, Task};

pub(super) fn add(cases: &mut Vec<Case>) {
    for &expansion in Expansion::ALL {
        let mut group = Group { cases, format: Format::Wdl, prefix: format!("wdl/{expansion}") };
        let Document::Wdl(full) = specimen(Format::Wdl, expansion, 1) else { continue };
        let terrain = File::of(&with_tiles(expansion, &[(31, 40), (32, 40)], |_| {}).into());
        let everything = File::of(&full.clone().into());
        tiles(&mut group, expansion);
        lists(&mut group, &everything);
        group.mutations(&everything, &terrain);
        edits(&mut group, expansion, &terrain, &everything);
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

fn with_tiles(expansion: Expansion, places: &[(u8, u8)], change: impl Fn(&mut Tile)) -> Wdl {
    let mut map = Wdl::new(expansion);
    for &(x, y) in places {
        let mut tile = tile(expansion, (x, y), 1);
        change(&mut tile);
        map.insert_tile(x, y, tile).expect("the tile was made for this expansion");
    }
    map
}

fn tiles(group: &mut Group<'_>, expansion: Expansion) {
    let plain = |places: &[(u8, u8)]| with_tiles(expansion, places, |_| {});
    let one = |change: fn(&mut Tile)| with_tiles(expansion, &[(20, 41)], change);
    group.read("tiles/none", "A map with no tiles keeps its empty chunks.", plain(&[]));
    group.read("tiles/one", "Slot y * 64 + x, and heights by row.", plain(&[(20, 41)]));
    group.read(
        "tiles/corners",
        "The first and last slot of the first and last row.",
        plain(&[(0, 0), (63, 0), (0, 63), (63, 63)]),
    );
    group.read(
        "tiles/block",
        "Neighbours in both directions, in slot order.",
        plain(&[(31, 31), (32, 31), (31, 32), (32, 32)]),
    );
    group.read(
        "tiles/flat",
        "A tile of zero heights is still a tile.",
        one(|tile| (tile.outer, tile.inner) = Default::default()),
    );
    group.read(
        "tiles/extreme-heights",
        "Heights span all of i16.",
        one(|tile| (tile.outer[8][8], tile.inner[15][0]) = (i16::MIN, i16::MAX)),
    );
    if Chunk::Maho.exists_in(expansion) {
        group.read(
            "holes/none",
            "A mask of zeros is solid ground, and has to be kept.",
            one(|tile| tile.holes = Some([0; 16])),
        );
        group.read(
            "holes/all",
            "A set bit is a hole.",
            one(|tile| tile.holes = Some([0xFFFF; 16])),
        );
        group.read(
            "holes/one",
            "The word is the row and the bit is the column.",
            one(|tile| tile.holes = Some(std::array::from_fn(|row| u16::from(row == 2) << 9))),
        );
    }
    if Chunk::Maoe.exists_in(expansion) {
        group.read(
            "ocean/all",
            "MAOE stands between MARE and MAHO.",
            one(|tile| tile.ocean = Some([0xFF; 32])),
        );
        group.read(
            "ocean/none",
            "A mask of zeros has to be kept.",
            one(|tile| tile.ocean = Some([0; 32])),
        );
        let mut map = plain(&[(1, 1), (2, 1), (3, 1)]);
        map.tile_mut(3, 1).into_iter().for_each(|tile| tile.ocean = Some([0x0F; 32]));
        group.read(
            "ocean/last-tile-only",
            "An ocean mask belongs to the tile before it, not to the first.",
            map,
        );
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

fn edits(group: &mut Group<'_>, expansion: Expansion, terrain: &File, everything: &File) {
    let insert = |x, y| Edit::InsertTile { tile: tile_json(expansion, (x, y), 2) };
    let height = || Edit::Set { path: "tiles[1].inner[3][4]".into(), value: (-321).into() };
    let (remove, first, last) = (|x, y| Edit::RemoveTile { x, y }, 31, 32);
    group.edit("set-height", "Changing a height changes two bytes.", terrain, [height()]);
    group.edit(
        "insert-first",
        "A tile ahead of the others moves every offset, and no mask.",
        everything,
        [insert(0, 0)],
    );
    group.edit(
        "insert-last",
        "A tile in the last slot goes to the end.",
        terrain,
        [insert(63, 63)],
    );
    group.edit(
        "insert-into-empty",
        "The first tile of an empty map.",
        &File::of(&Wdl::new(expansion).into()),
        [insert(7, 9)],
    );
    group.edit("replace", "Inserting over a tile replaces it.", terrain, [insert(last, 40)]);
    group.edit(
        "remove-first",
        "Removing a tile takes its masks with it, and restamps the rest.",
        everything,
        [remove(first, 40)],
    );
    group.edit(
        "remove-all",
        "Removing every tile leaves a table of zeros.",
        terrain,
        [remove(first, 40), remove(last, 40)],
    );
    group.edit(
        "move",
        "A moved tile takes its masks past its neighbour.",
        everything,
        [Edit::MoveTile { x: first, y: 40, to_x: 1, to_y: 50 }],
    );
    let mut short = tile_json(expansion, (0, 0), 2);
    short["inner"][15] = [0; 15].into();
    group.edit(
        "insert-malformed",
        "A tile with a short row must not be written.",
        terrain,
        [Edit::InsertTile { tile: short }],
    );
    if expansion < Expansion::Legion {
        let flags = Edit::Set { path: "wmo_placements[0].doodad_set".into(), value: 5.into() };
        group.edit(
            "set-building",
            "Changing a building's field changes only that field.",
            everything,
            [flags],
        );
    }
    for (oddity, name, purpose, edit) in [
        ("zero-tail", "insert-with-zero-tail", "The zero tail stays last.", insert(0, 0)),
        (
            "unknown-chunk-between-tiles",
            "insert-with-unknown-chunk",
            "A rebuild puts unknown chunks after the tiles.",
            insert(0, 0),
        ),
        (
            "offsets-out-of-order",
            "set-height-out-of-order",
            "A change of value alone keeps the order.",
            height(),
        ),
        (
            "offsets-out-of-order",
            "insert-out-of-order",
            "A rebuild puts the tiles in slot order.",
            insert(0, 0),
        ),
        (
            "offsets-out-of-order",
            "replace-out-of-order",
            "Replacing a tile is a change of value, and keeps the order.",
            insert(last, 40),
        ),
        (
            "no-lists",
            "insert-without-lists",
            "A rebuild does not make up absent chunks.",
            insert(0, 0),
        ),
    ] {
        let mutation = mutation::all(Format::Wdl).iter().find(|mutation| mutation.name == oddity);
        if let Some((file, _)) = mutation.and_then(|mutation| mutation.apply(terrain)) {
            group.edit(name, purpose, &file, [edit]);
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
