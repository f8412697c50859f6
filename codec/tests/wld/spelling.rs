//! How a file says what it means: each oddity comes back exactly, and can be forgotten.

use serde_json::json;
use worldcodec::wld::{Actor, BitmapInfo, Light, Link, Sphere, Volume, Wld, Zone};
use worldcodec::{ErrorKind, Name};

use crate::builder::{File, file_name, instance, le, region, sphere, user_data, with_word};
use crate::support::*;

/// `odd` comes back exactly, and both ways of forgetting its spelling give `canonical`.
#[track_caller]
fn assert_respelt(odd: &[u8], canonical: &File) -> Wld {
    assert_ne!(odd, canonical.bytes());
    let wld = round_trip(odd);
    let (mut reset, mut json) = (wld.clone(), to_value(&wld));
    reset.reset_layout();
    assert_encodes(&reset, &canonical.bytes());
    delete_layout_keys(&mut json);
    assert_encodes(&from_value(&json).unwrap(), &canonical.bytes());
    assert_eq!(to_value(&reset)["fragments"], json["fragments"]);
    wld
}

fn spheres(pool: &[u8], names: &[i32]) -> File {
    names.iter().fold(File::with_pool(pool), |file, &name| file.with(0x16, sphere(name)))
}

fn names(wld: &Wld) -> Vec<String> {
    wld.all::<Sphere>().map(|sphere| sphere.name.to_string()).collect()
}

#[test]
fn the_builder_agrees_with_bytes_coded_by_arithmetic() {
    let expected = le![
        [0x5450_3D02, 0x0001_5500, 1, 0, 8, 12, 1],
        [0x95_u8, 0x7B, 0x87, 0x69, 0xD1, 0x3F, 0xD3, 0x2D, 0xDD, 0x3A, 0, 0],
        [8, 0x16, -1, 0x3F00_0000, -1],
    ];
    assert_eq!(spheres(b"\0ABCDEFGH\0", &[-1]).bytes(), expected);
    assert_eq!(names(&round_trip(&expected)), ["ABCDEFGH"]);
}

#[test]
fn pool_order_and_unused_strings() {
    let odd = spheres(b"\0B\0UNUSED\0\0A\0", &[-11, -1]);
    let wld = assert_respelt(&odd.bytes(), &spheres(b"\0A\0B\0", &[-1, -3]));
    assert_eq!(names(&wld), ["A", "B"]);
    assert_eq!(to_value(&wld)["layout"], json!({"strings": ["", "B", "UNUSED", "", "A"]}));
}

#[test]
fn a_string_that_occurs_twice() {
    let odd = spheres(b"\0A\0A\0", &[-3, -1]);
    let json = to_value(&assert_respelt(&odd.bytes(), &spheres(b"\0A\0", &[-1, -1])));
    assert_eq!(json["fragments"][0]["layout"], json!({"name": 3}));
    assert_eq!(json["fragments"][1].get("layout"), None);
}

#[test]
fn a_name_inside_a_string() {
    let odd = spheres(b"\0PALMTREE\0", &[-5, -1]);
    let wld = assert_respelt(&odd.bytes(), &spheres(b"\0TREE\0PALMTREE\0", &[-1, -6]));
    assert_eq!(names(&wld), ["TREE", "PALMTREE"]);
}

#[test]
fn a_reset_leaves_no_names_offset_in_the_json() {
    for offset in [-5, -10] {
        let mut wld = Wld::decode(&spheres(b"\0PALMTREE\0PALMTREE\0", &[offset]).bytes()).unwrap();
        let layout = |wld: &Wld| {
            let mut json: serde_json::Value = serde_json::from_str(&wld.to_json()).unwrap();
            json["fragments"][0]["layout"].take()
        };
        assert_eq!(layout(&wld)["name"], -offset);
        wld.reset_layout();
        assert!(layout(&wld).is_null());
    }
}

#[test]
fn an_empty_name_is_not_the_same_as_none() {
    let odd = spheres(b"\0A\0", &[-2, 0]);
    let wld = assert_respelt(&odd.bytes(), &spheres(b"\0\0", &[-1, 0]));
    assert_eq!(record::<Sphere>(&wld, 0).name.as_bytes(), Some(&b""[..]));
    assert!(!record::<Sphere>(&wld, 0).name.is_none());
    assert!(record::<Sphere>(&wld, 1).name.is_none());
}

#[test]
fn references_by_name_keep_their_offsets_in_lists_options_and_volumes() {
    let file = |pool: &[u8], [first, second]: [i32; 2]| {
        File::with_pool(pool)
            .with(0x31, le![0, 0, 3, first, 0, second])
            .with(0x15, le![0, second, 0x100, second, second, 0])
    };
    let odd = file(b"\0PALMTREE\0", [-1, -5]).bytes();
    let json = to_value(&assert_respelt(&odd, &file(b"\0PALMTREE\0TREE\0", [-1, -10])));
    assert_eq!(json["fragments"][0]["materials"], json!(["PALMTREE", null, "TREE"]));
    assert_eq!(json["fragments"][0]["layout"], json!({"materials": [null, null, 5]}));
    let offsets = json!({"definition": 5, "volume": 5, "colors": 5});
    assert_eq!(json["fragments"][1]["layout"], offsets);
}

#[test]
fn names_are_bytes() {
    let wld = read(&spheres(b"\0T\xFCr\x1B\"\0", &[-1]));
    assert_eq!(record::<Sphere>(&wld, 0).name, Name::from(&b"T\xFCr\x1B\""[..]));
    assert_eq!(to_value(&wld)["fragments"][0]["name"], "T\u{FC}r\u{1B}\"");
    assert_eq!(wld.fragments()[0].to_string(), r#"fragment 1 (sphere "T\xfcr\x1b\"")"#);
}

#[test]
fn pool_padding() {
    let canonical = spheres(b"\0ABC\0", &[-1]);
    for padding in [&[][..], &[0], &[1, 2, 3], &[0, 0, 9], &[0; 7]] {
        let wld = assert_respelt(&canonical.clone().string_padding(padding).bytes(), &canonical);
        assert_eq!(to_value(&wld)["layout"]["string_padding"], json!(padding));
    }
}

#[test]
fn a_pool_of_no_bytes() {
    assert_respelt(&spheres(b"", &[0]).bytes(), &spheres(b"\0", &[0]));
}

#[test]
fn fragment_tails() {
    // The fields take 13 bytes.
    let file = |tail: &[u8]| {
        File::new().unpadded(0x03, le![0, 0, file_name(b"AB\0"), tail]).with(0x16, sphere(0))
    };
    for tail in [&[][..], &[0], &[0; 2], &[0; 4], &[0; 7], &[0, 0, 1], &[0xAB; 11]] {
        let wld = assert_respelt(&file(tail).bytes(), &file(&[0; 3]));
        let padding = json!({"bytes": tail, "size_mod_4": (13 + tail.len()) % 4});
        assert_eq!(to_value(&wld)["fragments"][0]["layout"], json!({"padding": padding}));
        assert_eq!(wld.opaque_bytes(), 0);
    }
}

#[test]
fn the_endings_of_file_names() {
    let file = |text: &[u8]| File::new().with(0x03, le![0, 0, file_name(text)]);
    for text in [&b"A.BMP\0\0"[..], b"A.BMP", b"A.BMP\0junk"] {
        let wld = assert_respelt(&file(text).bytes(), &file(b"A.BMP\0"));
        assert_eq!(record::<BitmapInfo>(&wld, 0).files, ["A.BMP".into()]);
        assert_ne!(record::<BitmapInfo>(&wld, 0).files, ["B.BMP".into()]);
        assert_eq!(to_value(&wld)["fragments"][0]["layout"], json!({"files": [text[5..]]}));
    }
    assert_respelt(&file(b"").bytes(), &file(b"\0"));
}

#[test]
fn the_endings_of_user_data() {
    let file = |text: &[u8]| File::new().with(0x29, le![0, 0, 0, user_data(text)]);
    let wld = assert_respelt(&file(b"\0").bytes(), &file(b""));
    assert_eq!(record::<Zone>(&wld, 0).user_data.text, "");
    for len in [22, 23] {
        let text = vec![b'W'; len];
        let wld = assert_respelt(&file(&text).bytes(), &file(&le![text, 0_u8]));
        assert_eq!(record::<Zone>(&wld, 0).user_data.text.as_bytes(), text);
    }
}

#[test]
fn the_end_of_the_file() {
    let canonical = spheres(b"\0", &[0]);
    for ending in [&[][..], &[0xFF; 3], &[0xFF; 5], &[0xFF; 8], &[0xFF, 0xFF, 0xFF, 0xFE]] {
        assert_respelt(&canonical.clone().ending(ending).bytes(), &canonical);
    }
}

#[test]
fn wrong_header_counts() {
    let canonical = spheres(b"\0A\0B\0", &[-1, -3]).with(0x22, region());
    for (offset, key, actual) in
        [(12, "region_count", 1), (16, "max_fragment_size", 48), (24, "string_count", 2)]
    {
        for stored in [0, 0x680D4, 0xFFFF_FFFB] {
            let wld = assert_respelt(&with_word(&canonical.bytes(), offset, stored), &canonical);
            assert_eq!(to_value(&wld)["layout"][key], json!({"stored": stored, "actual": actual}));
        }
    }
}

#[test]
fn the_string_count_of_a_pool_of_many_empty_strings() {
    assert_clean(&spheres(&[0; 1000], &[0]));
}

#[test]
fn names_that_lead_to_no_string_stay_numbers() {
    // Offset 3 is the pool's padding.
    for stored in [-3, -4, -1000, i32::MIN, 1, i32::MAX] {
        let file = spheres(b"\0A\0", &[-1, stored]);
        let mut wld = read(&file);
        assert_eq!(record::<Sphere>(&wld, 1).name.as_unresolved(), Some(stored.into()));
        assert_eq!(to_value(&wld)["fragments"][1]["name"], stored);
        wld.reset_layout();
        assert_encodes(&wld, &file.bytes());
    }
}

#[test]
fn a_name_may_have_1024_bytes() {
    for ahead in [0, 510, 511, 512] {
        let pool = le![0_u8, vec![b'a'; ahead], 0_u8, [b'x'; 1025], 0_u8];
        let start = -(ahead as i32 + 2);
        let odd = spheres(&pool, &[start, start - 1]);
        let wld = read(&odd);
        assert_eq!(record::<Sphere>(&wld, 0).name, Name::unresolved(start.into()));
        assert_eq!(record::<Sphere>(&wld, 1).name.as_bytes(), Some(&[b'x'; 1024][..]));
    }
}

#[test]
fn a_reference_dangles_from_one_past_the_last_fragment() {
    let file =
        |number| File::with_pool(b"\0A\0").with(0x16, sphere(-1)).with(0x1C, instance(number));
    for (number, link, json) in [
        (0, Link::None, json!(null)),
        (2, Link::Id(worldcodec::wld::FragmentId(2)), json!(2)),
        (3, Link::Dangling(3), json!({"dangling": 3})),
        (i32::MAX, Link::Dangling(0x7FFF_FFFF), json!({"dangling": i32::MAX})),
        (-1, Link::Name("A".into()), json!("A")),
        (-9, Link::Name(Name::unresolved(-9)), json!(-9)),
    ] {
        let mut wld = read(&file(number));
        assert_eq!(record::<Light>(&wld, 1).definition.link, link);
        assert_eq!(to_value(&wld)["fragments"][1]["definition"], json);
        wld.reset_layout();
        assert_encodes(&wld, &file(number).bytes());
    }
}

#[test]
fn a_volume_has_two_markers_that_are_not_names() {
    let by_name = |name: &str| Volume::Ref(Name::from(name).into());
    for (stored, volume, json) in [
        (0, Volume::default(), json!(null)),
        (-1, by_name("ABCD"), json!("ABCD")),
        (-2, Volume::OwnMesh, json!({"marker": "own_mesh"})),
        (-3, Volume::BoneMeshes, json!({"marker": "bone_meshes"})),
        (-4, by_name("D"), json!("D")),
        (2, Volume::Ref(Link::Dangling(2).into()), json!({"dangling": 2})),
    ] {
        let wld = read(&File::with_pool(b"\0ABCD\0").with(0x15, le![0, 0, 0, stored, 0]));
        assert_eq!(record::<Actor>(&wld, 0).volume, volume);
        assert_ne!(volume, by_name("OTHER"));
        assert_eq!(to_value(&wld)["fragments"][0]["volume"], json);
    }
}

#[test]
fn a_gated_reference_may_be_present_and_name_nothing() {
    let wld = read(&File::new().with(0x15, le![0, 0, 0x100, 0, 0, 0]));
    let actor = record::<Actor>(&wld, 0);
    assert_eq!(actor.colors, Some(Link::None.into()));
}

#[test]
fn floats_keep_their_bits() {
    for (bits, json) in [
        (0x8000_0000_u32, "-0.0"),
        (0x0000_0001, "1e-45"),
        (0x7F80_0000, "\"Infinity\""),
        (0xFF80_0000, "\"-Infinity\""),
        (0xFFA0_0001, "\"NaN:0xFFA00001\""),
    ] {
        let wld = read(&File::new().with(0x16, le![0, bits]));
        assert_eq!(record::<Sphere>(&wld, 0).radius.to_bits(), bits);
        assert!(wld.to_json().contains(&format!("\"radius\": {json}\n")), "{json}");
    }
}

#[test]
fn a_file_cut_at_any_length_fails_cleanly_or_only_lacks_its_trailer() {
    let file = spheres(b"\0ABC\0", &[-1]).with(0x03, le![0, 0, file_name(b"AB\0")]);
    let bytes = file.bytes();
    let parts = [
        (4, "version"),
        (8, "fragment_count"),
        (12, "layout.region_count"),
        (16, "layout.max_fragment_size"),
        (20, "string_pool_size"),
        (24, "layout.string_count"),
        (28, "layout.strings"),
        (36, "fragments[0].size"),
        (40, "fragments[0].type"),
        (44, "fragments[0]"),
        (52, "fragments[1].size"),
        (56, "fragments[1].type"),
        (60, "fragments[1]"),
    ];
    for len in 0..bytes.len() {
        let decoded = Wld::decode(&bytes[..len]);
        match parts.iter().rfind(|(start, _)| *start <= len) {
            _ if len >= 76 => assert_encodes(&decoded.unwrap(), &bytes[..len]),
            Some(&(start, path)) => {
                let remain = format!("only {}", len - start);
                let error = assert_fails(decoded, ErrorKind::Truncated, path, &remain);
                assert_eq!(error.offset(), Some(start as u64));
            }
            None => assert_eq!(decoded.unwrap_err().kind(), ErrorKind::UnknownFormat),
        }
    }
}

#[test]
fn other_files_with_the_extension_are_named() {
    for (bytes, words) in [
        (&b"SIMPLESPRITEDEF\r\n\tNUMFRAMES 1\r\n"[..], "ASCII source form"),
        (b"\x17\x01\0\0relogic\x02", "Terraria"),
        (b"\x0C\0\0\0PFS \0\0\x02\0", "EverQuest archive"),
        (b"\x02\x3D\x50\x55", "not a WLD file"),
    ] {
        assert_fails(Wld::decode(bytes), ErrorKind::UnknownFormat, "", words);
    }
}
