//! Builds files from a line of words, one for each chunk.
//!
//! | Word | Gives |
//! |---|---|
//! | `MVER`, `MAOF` | Version 18; the table, of which the first is filled in |
//! | `MARE:1@3,4@5,6` | Heights number 1, with slots (3, 4) and (5, 6) pointing at them |
//! | `MAHO:1`, `MAOE:1`, `MAOC:1` | Mask number 1; `MAHO:0` is all zeros |
//! | `MLDD`, `MLDD:2` | An empty list; one of two sample records |
//! | `XTRA` | An unknown chunk of three bytes |
//! | `MWMO=0` | A chunk with the caller's payload number 0 |
//! | `zeros:16`, `junk:3` | Bare bytes |
//! | `dangle:99@3,4` | No bytes, but 99 in slot (3, 4) |

use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::{Tile, Wdl};
use worldcodec::{Listfile, ReadOptions};

use crate::spelt::{Spelt, items, record, shown};
use crate::support::assert_bytes;

pub const PATHS: [&str; 2] = [r"World\Keep.wmo", r"World\Tower.wmo"];

pub fn listfile() -> Listfile {
    Listfile::parse(b"7000;World/Keep.wmo\n7001;World/Tower.wmo\n").unwrap()
}

/// A list's key in JSON, and its sample record `i`, which is valid and has no value twice.
pub fn sample(id: &str, i: i32) -> Option<(&'static str, Spelt)> {
    let step = f64::from(i) * 100.0;
    let (position, rotation) = ([1601.5, 2.5, 2203.5], [4.5, 5.5, 6.5]);
    let extent = record! {
        bounds: record! { min: [1000.0, 2000.0, 30.0], max: [1200.0 - step, 2050.0, 70.0] },
        radius: 200.0 - step,
    };
    Some(match id {
        "MWID" => ("wmo_paths", shown([0, 15][i as usize], PATHS[i as usize])),
        "MODF" => (
            "wmo_placements",
            record! {
                name_id: i, unique_id: 100 + i, position: position, rotation: rotation,
                extents: record! { min: [100.0, 20.0, 300.0], max: [150.0, 90.0 + step, 340.0] },
                flags: 0x101u16, doodad_set: 7u16, name_set: 8u16, scale: 1024u16,
            },
        ),
        "MLDD" => (
            "doodads",
            record! {
                name_id: 6000 + i, unique_id: 200 + i, position: position, rotation: rotation,
                scale: 512u16, flags: 0x1041u16,
            },
        ),
        "MLDX" => ("doodad_extents", extent),
        "MLDF" => ("doodad_fades", record! { fade_start: 500.0 + step, fade_end: 3500.0 }),
        "MLDL" => ("mldl", (0xF000_0000 + i as u32).into()),
        "MLDB" => ("mldb", (0xB0 + i as u8).into()),
        "MLMD" => (
            "lod_wmos",
            record! {
                name_id: 7000 + i, unique_id: 300 + i, position: position, rotation: rotation,
                flags: 0xDu16, doodad_set: 7u16, name_set: 8u16, scale: 1024u16,
            },
        ),
        "MLMX" => ("lod_wmo_extents", extent),
        "MLMB" => ("mlmb", (0x80 + i as u8).into()),
        "MSSN" => (
            "sky_scenes",
            record! {
                sky_scene_id: 40 + i, unknown1: 50, condition_index: 1i16, condition_count: 2i16,
                object_index: 0u16, object_count: 3i16, unknown2: [51, 52, 53, 54],
            },
        ),
        "MSSC" => (
            "sky_conditions",
            record! {
                unknown1: [61, 62],
                condition_type: shown(i + 1, ["area_table", "light_params", "light_skybox"][i as usize]),
                unknown2: [63, 64, 65], condition_value: 66,
            },
        ),
        "MSSO" => (
            "sky_objects",
            record! {
                unknown1: 71, flags: 5, file_id: 8000 + i, translation: position, rotation: rotation,
                scale: 7.5, params_index: 1, unknown2: 72,
            },
        ),
        "MSSF" => ("sky_parameters", record! { unknown1: 8.5 + step, unknown2: 9.5 }),
        "MSLD" => (
            "sky_schedules",
            record! {
                unknown: [81, 82, 83, 84], time_start: [85, 86], time_end: [87, 88 + i],
            },
        ),
        "MSLI" => ("sky_schedule_indices", (i - 1).into()),
        _ => return None,
    })
}

/// The 545 heights of a tile, in file order.
fn heights(number: i32) -> impl Iterator<Item = i16> {
    (0..545).map(move |index| (number * 1000 - 1200 + index) as i16)
}

fn mask(number: i32, len: i32) -> Vec<u8> {
    (1..=len).map(|index| (number * index) as u8).collect()
}

/// The tile that `MARE:number MAHO:number` spells.
pub fn tile(number: i32) -> Tile {
    let (mut tile, holes) = (Tile::default(), mask(number, 32));
    let grids = tile.outer.as_flattened_mut().iter_mut().chain(tile.inner.as_flattened_mut());
    grids.zip(heights(number)).for_each(|(place, height)| *place = height);
    let word = |row: usize| u16::from_le_bytes([holes[2 * row], holes[2 * row + 1]]);
    tile.holes = Some(std::array::from_fn(word));
    tile
}

fn payload(id: &str, number: i32) -> Vec<u8> {
    match id {
        "MVER" => vec![18, 0, 0, 0],
        "MAOF" => vec![0; 16384],
        "MWMO" => PATHS[..number as usize].iter().flat_map(|p| p.bytes().chain([0])).collect(),
        "MARE" => heights(number).flat_map(i16::to_le_bytes).collect(),
        "MAHO" => mask(number, 32),
        "MAOE" => mask(-number, 32),
        "MAOC" => mask(number, 6),
        _ => b"abc".to_vec(),
    }
}

pub fn file(words: &str) -> Spelt {
    file_with(words, &[])
}

pub fn file_with(words: &str, payloads: &[&[u8]]) -> Spelt {
    let (mut file, mut table, mut slots) = (Spelt::default(), None, Vec::new());
    for word in words.split_whitespace() {
        let mut parts = word.split('@');
        let head = parts.next().unwrap();
        let (id, number) = head.split_once([':', '=']).unwrap_or((head, "0"));
        let (number, start): (i32, _) = (number.parse().unwrap(), file.bytes.len());
        for (x, y) in parts.map(|slot| slot.split_once(',').unwrap()) {
            let slot = y.parse::<usize>().unwrap() * 64 + x.parse::<usize>().unwrap();
            slots.push((slot, if id == "dangle" { number as u32 } else { start as u32 }));
        }
        let header = |len: usize| id.bytes().rev().chain((len as u32).to_le_bytes());
        match (id, sample(id, 0)) {
            ("dangle", _) => {}
            ("zeros", _) => file.bytes.extend(vec![0; number as usize]),
            ("junk", _) => file.bytes.extend(vec![0xEE; number as usize]),
            (_, Some((key, _))) if !head.contains('=') => {
                let list = items((0..number).map(|i| sample(id, i).unwrap().1));
                file.places.insert(key.into(), start);
                file.bytes.extend(header(list.bytes.len()));
                file = file.field(key, list);
            }
            _ => {
                let own = head.contains('=').then(|| payloads[number as usize].to_vec());
                let payload = own.unwrap_or_else(|| payload(id, number));
                file.bytes.extend(header(payload.len()).chain(payload));
                table = table.or((id == "MAOF").then_some(start + 8));
            }
        }
    }
    for (slot, offset) in slots {
        file.bytes[table.unwrap() + 4 * slot..][..4].copy_from_slice(&offset.to_le_bytes());
    }
    file
}

/// Each chunk in canonical order, with the first and last expansion that has it.
pub const CHUNKS: [(&str, Expansion, Expansion); 23] = [
    ("MVER", Vanilla, TheWarWithin),
    ("MWMO:2", Vanilla, TheWarWithin),
    ("MWID:2", Vanilla, TheWarWithin),
    ("MODF:2", Vanilla, TheWarWithin),
    ("MLDD:2", Legion, TheWarWithin),
    ("MLDX:2", Legion, TheWarWithin),
    ("MLDF:2", Bfa, TheWarWithin),
    ("MLDL:2", Shadowlands, TheWarWithin),
    ("MLDB:2", Shadowlands, TheWarWithin),
    ("MLMD:2", Legion, TheWarWithin),
    ("MLMX:2", Legion, TheWarWithin),
    ("MLMB:2", Bfa, TheWarWithin),
    ("MSSN:1", Shadowlands, TheWarWithin),
    ("MSSC:3", Shadowlands, TheWarWithin),
    ("MSSO:3", Shadowlands, TheWarWithin),
    ("MSSF:2", Shadowlands, TheWarWithin),
    ("MSLD:2", TheWarWithin, TheWarWithin),
    ("MSLI:3", TheWarWithin, TheWarWithin),
    ("MAOF", Vanilla, TheWarWithin),
    ("MARE:1@3,4", Vanilla, TheWarWithin),
    ("MAOE:1", Legion, TheWarWithin),
    ("MAHO:1", Tbc, TheWarWithin),
    ("MAOC:1", Vanilla, Wod),
];

/// The words for a valid file with something in every chunk that `expansion` has.
pub fn everything(expansion: Expansion) -> String {
    let had = CHUNKS.iter().filter(|(_, first, last)| (first..=last).contains(&&expansion));
    let mut words: Vec<_> = had.map(|(word, ..)| *word).collect();
    if expansion < Wotlk {
        words[1..].rotate_left(3);
    }
    words.join(" ")
}

/// Everything ahead of the tiles in an era's usual shape: 16428 and 16436 bytes.
pub const OLD: &str = "MVER MWMO MWID MODF MAOF";
pub const NEW: &str = "MVER MLDD MLDX MLMD MLMX MAOF";

pub fn options(expansion: impl Into<Option<Expansion>>) -> ReadOptions {
    ReadOptions::new().expansion(expansion)
}

pub fn read(expansion: Expansion, words: &str) -> Wdl {
    Wdl::decode_as(&file(words).bytes, expansion).unwrap()
}

/// The map encodes to `words`, also by way of its JSON form.
#[track_caller]
pub fn assert_writes(map: &Wdl, words: &str) {
    let expected = file(words).bytes;
    assert_bytes(&map.encode().unwrap(), &expected, words);
    let reread = Wdl::from_json(map.to_json()).unwrap();
    assert_bytes(&reread.encode().unwrap(), &expected, (words, "through JSON"));
}
