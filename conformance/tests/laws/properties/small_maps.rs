//! Every small map is restamped rightly after every single edit.

use serde_json::{Value, json};
use worldcodec::wdl::{Chunk, Expansion, Wdl};
use worldcodec_conformance::{Edit, laws};

const MOST_CHUNKS: u32 = 3;
const SLOTS: [u8; 3] = [1, 2, 3];
const TABLE_LEN: usize = 4 * 4096;

/// Each list of `len` of the `choices`.
fn lists<T: Copy>(choices: &[T], len: u32) -> impl Iterator<Item = Vec<T>> {
    let count = choices.len();
    (0..count.pow(len))
        .map(move |it| (0..len).map(|at| choices[it / count.pow(at) % count]).collect())
}

/// After the table come some chunks. Each slot is empty, points at any MARE, or is stale: it points
/// where the first chunk lands once the map has a building.
fn maps(expansion: Expansion) -> Vec<Vec<u8>> {
    let masks = [(Chunk::Maoe, 32), (Chunk::Maho, 32), (Chunk::Maoc, 2)]
        .into_iter()
        .filter(|it| it.0.exists_in(expansion));
    let kinds = Vec::from_iter(
        masks.map(|(mask, len)| (mask.id(), len)).chain([("MARE", 1090), ("XTRA", 1)]),
    );
    let (empty, mut maps) = (Wdl::new(expansion).encode().unwrap(), Vec::new());
    for chunks in (0..=MOST_CHUNKS).flat_map(|len| lists(&kinds, len)) {
        let (mut bytes, mut targets) = (empty.clone(), vec![0, empty.len() as u32 + 64]);
        for ((id, len), content) in chunks.into_iter().zip(1..) {
            targets.extend((id == "MARE").then_some(bytes.len() as u32));
            bytes.extend(
                id.bytes().rev().chain(u32::to_le_bytes(len)).chain(vec![content; len as usize]),
            );
        }
        for offsets in lists(&targets, SLOTS.len() as u32) {
            let table = offsets.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>();
            bytes[empty.len() - TABLE_LEN + 4 * usize::from(SLOTS[0])..][..table.len()]
                .copy_from_slice(&table);
            maps.push(bytes.clone());
        }
    }
    maps
}

fn edits(expansion: Expansion) -> Vec<Edit> {
    let set = |path: String, value: Value| Edit::Set { path, value };
    let building = json!({"name_id": 0, "unique_id": 1, "position": [1, 2, 3], "rotation": [0, 0, 0],
        "extents": {"min": [0, 0, 0], "max": [4, 5, 6]}, "flags": 0, "doodad_set": 0, "name_set": 0, "scale": 0});
    let mut edits = vec![
        Edit::MoveMap { east: 1, south: 1 },
        Edit::Insert { path: "wmo_placements[0]".into(), value: building },
        Edit::Insert { path: "wmo_paths[0]".into(), value: "a.wmo".into() },
    ];
    let second = if expansion < Expansion::Legion { ("occlusion", 4) } else { ("ocean", 32) };
    for (index, x) in SLOTS.into_iter().enumerate() {
        let tile = json!({"x": x, "y": 0, "outer": vec![[9; 17]; 17], "inner": vec![[9; 16]; 16]});
        edits.extend([Edit::InsertTile { tile }, Edit::RemoveTile { x, y: 0 }]);
        edits.push(Edit::MoveTile { x, y: 0, to_x: 2 * (x % 3), to_y: 0 });
        edits.push(set(format!("tiles[{index}].inner[0][0]"), 9.into()));
        for (mask, len) in [("holes", 16), second] {
            edits.extend(
                [vec![9; len].into(), Value::Null]
                    .map(|it| set(format!("tiles[{index}].{mask}"), it)),
            );
        }
    }
    edits
}

fn assert_restamped(expansion: Expansion) {
    let edits = edits(expansion);
    for bytes in maps(expansion) {
        let map = Wdl::decode_as(&bytes, expansion).unwrap();
        let is_of_no_tile = |edit: &&Edit| matches!(edit, Edit::Set { path, .. } if path[6..7].parse::<usize>().unwrap() >= map.tiles().len());
        let map = map.clone().into();
        edits
            .iter()
            .filter(|it| !is_of_no_tile(it))
            .for_each(|edit| _ = laws::restamp(&map, std::slice::from_ref(edit)));
    }
}

#[test]
fn of_vanilla() {
    assert_restamped(Expansion::Vanilla);
}

#[test]
fn of_tbc() {
    assert_restamped(Expansion::Tbc);
}

#[test]
fn of_wotlk() {
    assert_restamped(Expansion::Wotlk);
}

#[test]
fn of_legion() {
    assert_restamped(Expansion::Legion);
}
