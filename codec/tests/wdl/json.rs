//! The JSON form, as people and scripts edit it.

use serde_json::{Value, json};
use worldcodec::ErrorKind::*;
use worldcodec::wdl::Expansion::*;
use worldcodec::wdl::Wdl;

use crate::builder::*;
use crate::layout::{ODD, with_paths};
use crate::support::*;

fn document(words: &str) -> Value {
    tree(&read(Wotlk, words).to_json())
}

#[test]
fn the_layout_has_only_what_is_odd() {
    let usual = json!({"chunks": ["MVER", "MWMO", "MWID", "MODF", "MAOF"]});
    assert_eq!(document(&format!("{OLD} MARE:1@0,0 MAHO:1 XTRA"))["layout"], usual);
    assert_eq!(
        tree(&Wdl::new(Cata).to_json()),
        json!({"format": "wdl", "schema": 2, "expansion": "cata", "version": 18, "tiles": [], "layout": {}})
    );
    let odd =
        document("MAOF XTRA zeros:16 MARE:1@1,2@3,4 MAHO:1 MVER dangle:99@5,6 zeros:8 junk:1");
    assert_eq!(odd["unknown_chunks"], json!([{"id": "XTRA", "data": [97, 98, 99]}]));
    let expected = json!({
        "chunks": ["MVER", "MAOF"],
        "order": ["MAOF", "unknown", "zeros 16", "MARE 1 2", "MAHO 1 2", "MVER"],
        "shared": [{"x": 3, "y": 4, "with": {"x": 1, "y": 2}}],
        "dangling": [{"x": 5, "y": 6, "offset": 99}],
        "tail": 8,
        "trailing": [0xEE],
    });
    assert_eq!(odd["layout"], expected);
}

#[test]
fn a_renamed_path_leaves_its_recorded_offset_behind() {
    let mut edited = tree(&Wdl::decode(&with_paths(b"ab\0\0ab\0c", &[0, 4, 1])).unwrap().to_json());
    let layout = &edited["layout"];
    assert_eq!(layout["path_block"], json!(["ab", "", "ab"]));
    assert_eq!(layout["unterminated_path"], json!([99]));
    assert_eq!(layout["wmo_paths"], json!([null, 4, 1]));
    edited["wmo_paths"][1] = json!("new");
    assert_bytes(&encode_tree(&edited), &with_paths(b"ab\0\0ab\0new\0c", &[0, 7, 1]), "renamed");
}

#[test]
fn editing_the_tiles_rebuilds_and_reordering_them_does_not() {
    let words = "MVER XTRA MAOF MARE:3@0,2 MAHO:3 zeros:8 MARE:1@2,0 MAHO:1 dangle:7@6,0 zeros:32";
    let edited = |edit: &dyn Fn(&mut Vec<Value>), tiles: &str| {
        let mut document = document(words);
        edit(document["tiles"].as_array_mut().unwrap());
        let expected = file(&format!("MVER MAOF {tiles} XTRA zeros:40")).bytes;
        assert_bytes(&encode_tree(&document), &expected, tiles);
    };
    let added = document("MAOF MARE:2@6,0 MAHO:2")["tiles"][0].take();
    edited(&|tiles| drop(tiles.remove(0)), "MARE:3@0,2 MAHO:3");
    edited(&|tiles| tiles[0]["y"] = json!(9), "MARE:3@0,2 MAHO:3 MARE:1@2,9 MAHO:1");
    edited(
        &|tiles| tiles.push(added.clone()),
        "MARE:1@2,0 MAHO:1 MARE:2@6,0 MAHO:2 MARE:3@0,2 MAHO:3",
    );
    let mut reordered = document(words);
    reordered["tiles"].as_array_mut().unwrap().reverse();
    assert_bytes(&encode_tree(&reordered), &file(words).bytes, "reordered");
}

#[track_caller]
fn assert_keeps_its_meaning(document: &Value) {
    let expansion = document["expansion"].as_str().unwrap().parse().unwrap();
    let reread = Wdl::decode_as(&encode_tree(document), expansion).unwrap();
    let is_same = meaning(&reread.to_json()) == meaning(&document.to_string());
    assert!(is_same, "the meaning changed with {}", document["layout"]);
}

#[test]
fn another_files_layout_never_changes_the_meaning() {
    let documents: Vec<_> =
        ODD.iter().map(|&(expansion, words, _)| tree(&read(expansion, words).to_json())).collect();
    for mut document in documents.clone() {
        for other in &documents {
            document["layout"] = other["layout"].clone();
            assert_keeps_its_meaning(&document);
        }
    }
}

#[test]
fn a_scrambled_order_never_changes_the_meaning() {
    let words = "MVER MWMO:1 MWID:1 MAOF MARE:2@2,0 MAHO:2 MAHO:3 MARE:1@0,0@4,0 MARE:3 MVER";
    let mut document = document(words);
    let order = document["layout"]["order"].as_array().unwrap().clone();
    for (from, piece) in order.iter().enumerate() {
        let without = [&order[..from], &order[from + 1..]].concat();
        let put =
            |into: &[Value], at| [&into[..at], std::slice::from_ref(piece), &into[at..]].concat();
        let moved = (0..order.len()).flat_map(|to| [put(&without, to), put(&order, to)]);
        for scrambled in moved.chain([without.clone()]) {
            document["layout"]["order"] = scrambled.into();
            assert_keeps_its_meaning(&document);
        }
    }
}

#[test]
fn false_claims_in_a_layout_never_change_the_meaning() {
    let share = |x: u8, owner: u8| json!({"x": x, "y": 0, "with": {"x": owner, "y": 0}});
    for (key, claim) in [
        ("shared", json!([share(4, 2)])),
        ("shared", json!([share(4, 4)])),
        ("shared", json!([share(4, 0), share(0, 4)])),
        ("shared", json!([share(4, 0), share(4, 0)])),
        ("shared", json!([share(4, 0), share(8, 0)])),
        ("shared", json!([share(4, 8)])),
        ("shared", json!([])),
        ("dangling", json!([{"x": 0, "y": 0, "offset": 5}, {"x": 4, "y": 0, "offset": 5}])),
        ("dangling", json!([{"x": 9, "y": 9, "offset": 16435}])),
        ("order", json!(["MVER", "MLDD", "MAOF", "MARE 0 0", "MARE 2 0", "zeros 8"])),
        ("order", json!(["MVER", "MAOF", "MARE 0 0", "MAOE 0 0", "MARE 2 0"])),
        ("order", json!(["MARE 0 0", "MVER", "MAOF", "MARE 2 0"])),
        ("chunks", json!(["MARE", "MSLI", "MAHO"])),
        ("path_block", json!(["other"])),
        ("wmo_paths", json!([3, 99])),
    ] {
        let mut document = document("MVER MWMO:1 MWID:1 MAOF MARE:1@0,0@4,0 MARE:2@2,0");
        document["layout"][key] = claim;
        assert_keeps_its_meaning(&document);
    }
}

#[test]
fn a_damaged_slot_that_is_given_a_tile_is_no_loss() {
    let mut damaged = document("MVER MAOF MARE:1@0,0 dangle:7@2,0");
    damaged["tiles"] = document("MVER MAOF MARE:1@0,0 MARE:2@2,0")["tiles"].take();
    let map = Wdl::from_json(damaged.to_string()).unwrap();
    assert_eq!(map.damaged_tiles().len(), 0);
    assert_eq!(Wdl::decode(&map.encode().unwrap()).unwrap().tiles().len(), 2);
}

#[test]
fn nonsense_is_refused_with_its_path() {
    let refusal = |key: &str, value: Value| {
        let mut document = document(OLD);
        document[key] = value;
        Wdl::from_json(document.to_string())
    };
    let piece = r#"a chunk such as "MVER", "MARE 32 48", "unknown" or "zeros 16""#;
    for text in
        ["MARE", "MVER 1 1", "MARE 64 0", "MARE a 0", "XTRA", "zeros 12", "zeros 0", "MARE 1", ""]
    {
        let message = format!("layout.order[0]: expected {piece}, found {text:?}");
        assert_fails(refusal("layout", json!({"order": [text]})), Json, &message);
    }
    let tile = document("MAOF MARE:1@63,2")["tiles"][0].take();
    for (key, value, text) in [
        ("tiles", json!([tile, tile]), "tiles[1]: there is already a tile at (63, 2)"),
        ("tiles", json!([{"x": 64}]), "tiles[0].x: expected a whole number from 0 to 63, found 64"),
        (
            "tiles",
            json!([{"x": 0, "y": 0, "outer": [[1]]}]),
            "tiles[0].outer[0]: expected 17 items, found 1",
        ),
        (
            "unknown_chunks",
            json!([{"id": "ABC", "data": []}]),
            r#"unknown_chunks[0].id: expected four characters, found "ABC""#,
        ),
        (
            "layout",
            json!({"chunks": ["XTRA"]}),
            r#"layout.chunks[0]: expected a chunk id, found "XTRA""#,
        ),
        (
            "layout",
            json!({"unterminated_path": [1, 0]}),
            "layout.unterminated_path[1]: this byte would end a string",
        ),
    ] {
        assert_fails(refusal(key, value), Json, text);
    }
    let error = refusal("expansion", json!("wrat")).unwrap_err();
    assert_eq!((error.kind(), error.path()), (Json, "expansion"));

    assert!(refusal("layout", json!({"tail": (128 << 20) - 8, "order": ["zeros 8"]})).is_ok());
    assert_fails(
        refusal("layout", json!({"tail": (128 << 20) - 7, "order": ["zeros 8"]})),
        TooLarge,
        "layout: 134217729 bytes of zeros is over the size limit of 134217728 bytes",
    );
    let ending = |tail: u32| refusal("layout", json!({"tail": tail, "trailing": [1, 2]})).unwrap();
    assert!(ending(13).encode().unwrap().ends_with(&[0, 0, 1, 2]));
    let text = "layout.trailing: these bytes would be read as a chunk header";
    assert_fails(ending(14).encode(), Unencodable, text);
}

#[test]
fn a_stored_document_of_schema_1_gives_the_bytes_that_it_gave() {
    let buildings = "MWMO:1 MWID:1 MODF:1";
    for (expansion, layout, words) in [
        (Tbc, json!({}), format!("{OLD} MARE:1@0,0 MAHO:1")),
        (Vanilla, json!({}), format!("MVER {buildings} MAOF MARE:1@0,0")),
        (Vanilla, json!({"chunks": ["MVER", "MWMO", "MWID", "MODF", "MAOF"]}), OLD.into()),
        (
            Vanilla,
            json!({"order": ["MVER", "MAOF", "zeros 8", "MARE 0 0"]}),
            format!("MVER {buildings} MAOF zeros:8 MARE:1@0,0"),
        ),
        (Wotlk, json!({}), format!("{OLD} MARE:1@0,0 MAOC:1 MAHO:1")),
    ] {
        let mut stored = tree(&read(expansion, &words).to_json());
        (stored["schema"], stored["layout"]) = (1.into(), layout);
        assert_writes(&Wdl::from_json(stored.to_string()).unwrap(), &words);
    }
}
