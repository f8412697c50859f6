//! Real maps and scenes. These run only when `WORLDCODEC_CORPUS` names a folder of them.

use serde_json::json;
use worldcodec::scn::{Scn, Triggers};
use worldcodec::wdl::{ConvertOptions, Expansion, Wdl};
use worldcodec::{Format, ReadOptions, Status, check};

use crate::support::*;

#[test]
fn real_files_are_valid_and_come_back_exactly() {
    for format in [Format::Wdl, Format::Scn] {
        for (name, bytes) in corpus(format, &format!("real {format} files")) {
            let report = check(&bytes, &ReadOptions::new());
            let verdict = (report.format, report.status, report.round_trip, report.opaque_bytes);
            assert_eq!(verdict, (Some(format), Status::Valid, true, 0), "{name}");
            assert_exact(&bytes, &ReadOptions::new(), name);
        }
    }
}

/// A real map taken apart without the codec. All have the usual shape of Tbc, and perhaps a zero tail.
struct Parts<'a> {
    head: &'a [u8],
    /// Each slot's MARE and MAHO, or nothing.
    tiles: Vec<&'a [u8]>,
    tail: &'a [u8],
}

impl<'a> Parts<'a> {
    fn of(bytes: &'a [u8]) -> Self {
        let offsets = bytes[44..16428].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let tile = |offset: u32| &bytes[offset as usize..][..if offset == 0 { 0 } else { 1138 }];
        let tiles: Vec<_> = offsets.map(tile).collect();
        Self { head: &bytes[..44], tail: &bytes[16428 + tiles.concat().len()..], tiles }
    }

    fn joined(&self) -> Vec<u8> {
        let (mut bytes, mut next) = (self.head.to_vec(), 16428u32);
        for tile in &self.tiles {
            bytes.extend(if tile.is_empty() { 0 } else { next }.to_le_bytes());
            next += tile.len() as u32;
        }
        [&bytes, &self.tiles.concat(), self.tail].concat()
    }
}

#[test]
fn a_real_zero_tail_is_one_warning() {
    for (name, bytes) in corpus(Format::Wdl, "zero tails of real maps") {
        let (tail, findings) =
            (Parts::of(&bytes).tail, check(&bytes, &ReadOptions::new()).findings);
        let others = findings.iter().filter(|finding| finding.rule != "wdl.edge-mismatch");
        let found: Vec<_> = others.map(|finding| (finding.rule, finding.offset)).collect();
        let expected = (!tail.is_empty())
            .then_some(("wdl.zero-tail", Some((bytes.len() - tail.len()) as u64)));
        assert_eq!(found, expected.as_slice(), "{name}");
    }
}

#[test]
fn a_tile_added_to_or_deleted_from_a_real_maps_json_rebuilds_it() {
    let flat = [&b"ERAM\x42\x04\0\0"[..], &[0; 1090], b"OHAM\x20\0\0\0", &[0; 32]].concat();
    for (name, bytes) in corpus(Format::Wdl, "edits to real maps") {
        let (mut parts, mut document) =
            (Parts::of(&bytes), tree(&Wdl::decode(&bytes).unwrap().to_json()));
        if let Some(first) = parts.tiles.iter_mut().find(|tile| !tile.is_empty()) {
            *first = &[];
            document["tiles"].as_array_mut().unwrap().remove(0);
            assert_bytes(&encode_tree(&document), &parts.joined(), (&name, "deleted"));
        }
        let free = parts.tiles.iter().position(|tile| tile.is_empty()).unwrap();
        parts.tiles[free] = &flat;
        let (outer, inner, holes) = ([[0; 17]; 17], [[0; 16]; 16], [0; 16]);
        let tile =
            json!({"x": free % 64, "y": free / 64, "outer": outer, "inner": inner, "holes": holes});
        // A map without tiles is taken for Vanilla, which has no hole masks.
        document["expansion"] = json!("wotlk");
        document["tiles"].as_array_mut().unwrap().push(tile);
        assert_bytes(&encode_tree(&document), &parts.joined(), (&name, "added"));
    }
}

#[test]
fn a_real_map_goes_to_the_newest_expansion_and_back_unchanged() {
    for (name, bytes) in corpus(Format::Wdl, "conversions of real maps") {
        let convert = |bytes: &[u8], from, to| {
            let source = Wdl::decode_as(bytes, from).unwrap();
            let conversion = source.convert(to, &ConvertOptions::new()).unwrap();
            assert_eq!(conversion.losses, [], "{name}");
            conversion.map.ensure_valid().unwrap();
            conversion.map.encode().unwrap()
        };
        let newest = convert(&bytes, Expansion::Wotlk, Expansion::TheWarWithin);
        assert_eq!(newest.len(), bytes.len() + 8, "{name}");
        assert_bytes(&convert(&newest, Expansion::TheWarWithin, Expansion::Wotlk), &bytes, &name);
    }
}

#[test]
fn moving_a_real_trigger_in_json_changes_only_its_position() {
    let (scenes, mut moved) = (corpus(Format::Scn, "edits to real scenes"), 0);
    for (name, bytes) in &scenes {
        let scene = Scn::decode(bytes).unwrap();
        let Some(section) = scene.sections.iter().position(|it| it.name() == "[Triggers]") else {
            continue;
        };
        for (index, trigger) in scene.get::<Triggers>().unwrap().records.iter().enumerate() {
            let mut document = tree(&scene.to_json());
            document["sections"][section]["records"][index]["position"] = json!([0.1, 0.2, 0.3]);
            let mut edited = encode_tree(&document);
            let [old, new] =
                [trigger.position, [0.1, 0.2, 0.3]].map(|it| it.map(f32::to_le_bytes).concat());
            let at = edited.windows(12).position(|window| window == new).unwrap();
            edited[at..at + 12].copy_from_slice(&old);
            assert_bytes(&edited, bytes, (name, index));
            moved += 1;
        }
    }
    assert!(scenes.is_empty() || moved > 0, "no real scene has a trigger");
}
