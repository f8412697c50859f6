//! Edits of a map.

use worldcodec::wdl::{Chunk, Expansion, Tile, Wdl};

use super::super::Group;
use super::super::wdl::with_tiles;
use super::changed;
use crate::file::File;
use crate::generate::edits::tile_json;
use crate::{Case, Edit};

/// The tiles of the given files are at x = 31 and 32 of this row.
const ROW: u8 = 40;

fn insert(expansion: Expansion, x: u8, y: u8) -> Edit {
    Edit::InsertTile { tile: tile_json(expansion, (x, y), 2) }
}

fn remove(x: u8) -> Edit {
    Edit::RemoveTile { x, y: ROW }
}

fn height() -> Edit {
    Edit::Set { path: "tiles[1].inner[3][4]".into(), value: (-321).into() }
}

pub(in crate::suite) fn add(
    group: &mut Group,
    expansion: Expansion,
    terrain: &File,
    everything: &File,
) {
    tiles(group, expansion, terrain, everything);
    if Chunk::Maoe.exists_in(expansion) {
        masks(group, expansion, "ocean", |tile| tile.ocean = Some([0x0F; 32]));
    }
    if Chunk::Maoc.exists_in(expansion) {
        masks(group, expansion, "occlusion", |tile| {
            tile.occlusion = Some(vec![1, 0, 2, 0, 3, 0].into())
        });
    }
    // Sources disagree on whether a map of vanilla has buildings.
    if expansion >= Expansion::Wotlk {
        buildings(group, expansion, terrain, everything);
        rebuilds(group, expansion, everything);
    }
    let insert = |x, y| insert(expansion, x, y);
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
            insert(32, ROW),
        ),
        (
            "no-lists",
            "insert-without-lists",
            "A rebuild does not make up absent chunks.",
            insert(0, 0),
        ),
    ] {
        terrain
            .with(oddity)
            .into_iter()
            .for_each(|file| group.edit(name, purpose, &file, [edit.clone()]));
    }
}

pub(in crate::suite) fn of_a_large_map(
    group: &Group,
    expansion: Expansion,
    file: &File,
) -> [Case; 2] {
    let [x, y] =
        ["x", "y"].map(|key| file.json(&format!("tiles[0].{key}")).as_u64().unwrap_or(0) as u8);
    [
        group.editing(
            "remove",
            "Removing a tile restamps those after it.",
            file,
            [Edit::RemoveTile { x, y }],
        ),
        group.editing(
            "insert",
            "A tile in the first slot is put ahead of all others.",
            file,
            [insert(expansion, 0, 0)],
        ),
    ]
}

fn tiles(group: &mut Group, expansion: Expansion, terrain: &File, everything: &File) {
    let (insert, empty) = (|x, y| insert(expansion, x, y), File::of(&Wdl::new(expansion).into()));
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
    group.edit("insert-into-empty", "The first tile of an empty map.", &empty, [insert(7, 9)]);
    group.edit("replace", "Inserting over a tile replaces it.", terrain, [insert(32, ROW)]);
    group.edit(
        "remove-first",
        "Removing a tile takes its masks with it, and restamps the rest.",
        everything,
        [remove(31)],
    );
    group.edit(
        "remove-all",
        "Removing every tile leaves a table of zeros.",
        terrain,
        [remove(31), remove(32)],
    );
    let moved = Edit::MoveTile { x: 31, y: ROW, to_x: 1, to_y: 50 };
    group.edit("move", "A moved tile takes its masks past its neighbour.", everything, [moved]);
    let mut short = tile_json(expansion, (0, 0), 2);
    short["inner"][15] = [0; 15].into();
    group.edit(
        "insert-malformed",
        "A tile with a short row must not be written.",
        terrain,
        [Edit::InsertTile { tile: short }],
    );
}

/// Of three tiles, only the middle one has the mask.
fn masks(group: &mut Group, expansion: Expansion, mask: &str, put: fn(&mut Tile)) {
    let mut map = with_tiles(expansion, &[(31, ROW), (32, ROW), (33, ROW)], |_| {});
    map.tile_mut(32, ROW).into_iter().for_each(put);
    let (file, purpose) =
        (File::of(&map.into()), "A mask stays with its tile, and not at its rank.");
    for (name, edit) in [
        ("insert-ahead-of", insert(expansion, 0, 0)),
        ("remove-ahead-of", remove(31)),
        ("remove-behind", remove(33)),
        ("move-past", Edit::MoveTile { x: 31, y: ROW, to_x: 1, to_y: 50 }),
    ] {
        group.edit(&format!("{name}-{mask}"), purpose, &file, [edit]);
    }
}

fn buildings(group: &mut Group, expansion: Expansion, terrain: &File, everything: &File) {
    let is_old = expansion < Expansion::Legion;
    let lists =
        if is_old { ["wmo_paths", "wmo_placements"] } else { ["lod_wmo_extents", "lod_wmos"] };
    let item = |list: &str| everything.json(&format!("{list}[0]"));
    let first = lists.map(|list| terrain.insert(&format!("{list}[0]"), item(list)));
    group.edit(
        "first-building",
        "A map's first building moves every tile.",
        terrain,
        first.clone(),
    );
    if let Some(file) = terrain.with("no-lists") {
        group.edit(
            "first-building-without-lists",
            "The chunks of a map's first building go ahead of MAOF.",
            &file,
            first,
        );
    }
    let set = everything.set(&format!("{}[0].doodad_set", lists[1]), 5);
    group.edit(
        "set-building",
        "Changing a building's field changes only that field.",
        everything,
        [set],
    );
    if is_old {
        let another =
            everything.insert("wmo_placements[0]", changed(item(lists[1]), "unique_id", 77));
        group.edit("add-building", "A longer list moves every tile.", everything, [another]);
        group.edit(
            "remove-building",
            "A shorter list moves every tile.",
            everything,
            [everything.remove("wmo_placements[0]")],
        );
        let path = everything.set("wmo_paths[0]", r"World\wmo\A_Longer_Name.wmo");
        group.edit("longer-path", "MWID holds offsets, which follow.", everything, [path]);
    }
}

type Emptying = fn(&mut Wdl);

/// A rebuild with each list empty, and the others not.
fn rebuilds(group: &mut Group, expansion: Expansion, everything: &File) {
    let emptied: [(&str, Emptying); 5] = [
        ("placements", |map| map.wmo_placements.clear()),
        ("buildings", |map| (map.lod_wmos, map.lod_wmo_extents, map.mlmb) = Default::default()),
        ("doodads", |map| {
            (map.doodads, map.doodad_extents, map.doodad_fades, map.mldl, map.mldb) =
                Default::default()
        }),
        ("sky-scenes", |map| map.sky_scenes.clear()),
        ("fades", |map| map.doodad_fades.clear()),
    ];
    for (name, empty) in emptied {
        let Some(worldcodec::Document::Wdl(mut map)) = everything.decode() else { return };
        empty(&mut map);
        let file = File::of(&map.into());
        if file.bytes != everything.bytes {
            let purpose = "A rebuild keeps the chunk of an empty list.";
            group.edit(
                &format!("insert-with-no-{name}"),
                purpose,
                &file,
                [insert(expansion, 63, 63)],
            );
        }
    }
}
