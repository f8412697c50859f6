//! What the JSON form is like in every format. A small scene stands in for them all.

use std::io;

use worldcodec::ErrorKind::Json;
use worldcodec::scn::{AmbientSound, Backdrop, Music, MusicTrack, SceneOrigin, Scn, Section};
use worldcodec::tree::{Reference, Tree, Value};
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::{Document, Result};

use crate::support::*;

fn document(section: &str) -> String {
    format!(r#"{{"format": "scn", "schema": 1, "sections": [{{{section}}}]}}"#)
}

fn read(section: &str) -> Result<Scn> {
    Scn::from_json(document(section))
}

#[test]
fn it_is_laid_out_for_people() {
    let scene = read(
        r#""origin": [1, 2.5, -3e0], "type": "scene_origin"}, {"type": "lights", "records": []"#,
    );
    let expected = r#"{
  "format": "scn",
  "schema": 2,
  "sections": [
    {
      "type": "scene_origin",
      "origin": [1.0, 2.5, -3.0]
    },
    {
      "type": "lights",
      "records": []
    }
  ]
}
"#;
    assert_eq!(scene.unwrap().to_json(), expected);
}

#[test]
fn a_wrong_key_is_an_error_with_its_path() {
    let near = r#"unknown key; did you mean "sound"?"#;
    let far = "unknown key; the keys here are type, sound, layout";
    for typo in ["suond", "Sound", "sond", "sounds", "saund", "xound", "sounx", "ound", "soudn"] {
        for right in ["", r#", "sound": 1"#] {
            let section = format!(r#""type": "ambient_sound", "{typo}": 1{right}"#);
            assert_fails(read(&section), Json, &format!("sections[0].{typo}: {near}"));
        }
    }
    for (members, text) in [
        ("", "sound: this key is missing"),
        (r#", "noise": 1"#, "sound: this key is missing"),
        (r#", "sound": 1, "sound": 1"#, "sound: this key occurs twice"),
        (r#", "sound": 1, "sabnd": 1"#, &format!("sabnd: {far}")),
        (r#", "sound": 1, "soundly": 1"#, &format!("soundly: {far}")),
        (r#", "sound": 1, "\u001b[2J": 1"#, &format!(r"\u{{1b}}[2J: {far}")),
        (
            r#", "sound": 1, "layout": {"sound": 1}"#,
            "layout.sound: this field has only one spelling",
        ),
    ] {
        let section = format!(r#""type": "ambient_sound"{members}"#);
        assert_fails(read(&section), Json, &format!("sections[0].{text}"));
    }
}

#[test]
fn a_sibling_key_is_not_taken_for_a_misspelling() {
    let tile = r#"{"format": "wdl", "schema": 1, "expansion": "tbc", "tiles": [{"y": 0}]}"#;
    assert_fails(
        Wdl::from_json(tile),
        Json,
        "tiles[0].x: this key is missing; so are outer, inner",
    );
    let version =
        r#""type": "version", "author": "", "country": 0, "build_type": 0, "unknown2": 0"#;
    assert_fails(
        read(version),
        Json,
        "sections[0].unknown1: this key is missing; so are build_version, date, time, year",
    );
}

#[test]
fn the_envelope_is_checked() {
    for (json, text) in [
        (" \r\n", "the document is empty"),
        ("[]", "expected an object, found a list"),
        ("{}", "format: this key is missing"),
        (r#"{"format": 1}"#, "format: expected a string, found 1"),
        (r#"{"format": "scn"}"#, "schema: this key is missing"),
        (r#"{"format": "scn", "schema": 3}"#, "schema: this version reads schemas 1 to 2, not 3"),
        (
            r#"{"format": "adt", "schema": 1}"#,
            r#"format: "adt" is not a format; use one of wdl, wld, scn"#,
        ),
        (
            r#"{"format": "scn", "schema": 1, "sections": {}}"#,
            "sections: expected a list, found an object",
        ),
        (
            r#"{"format": "scn", "schema": 1, "sections": [], "tiles": []}"#,
            "tiles: unknown key; the keys here are format, schema, sections, layout",
        ),
    ] {
        assert_fails(Document::from_json(json), Json, text);
    }
    assert_fails(Wdl::from_json(Scn::new().to_json()), Json, r#"format: is "scn", not "wdl""#);
    let syntax = Document::from_json("{\n\"format\" 1}").unwrap_err().to_string();
    assert!(syntax.starts_with("this is not valid JSON") && syntax.contains("line 2"), "{syntax}");
    let unknown = read(r#""type": "weather""#).unwrap_err().to_string();
    assert!(unknown.starts_with("sections[0].type: expected one of version, misc,"), "{unknown}");
}

#[test]
fn the_envelope_may_come_last_and_in_either_order() {
    let json = r#"{"sections": [], "layout": {}, "schema": 1, "format": "scn"}"#;
    assert_eq!(Scn::from_json(json).unwrap().sections.len(), 0);
}

#[test]
fn deep_nesting_is_an_error_and_not_a_crash() {
    let deep = format!(
        r#""type": "ambient_sound", "sound": {}{}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    assert_eq!(read(&deep).unwrap_err().kind(), Json);
}

#[test]
fn an_integer_must_be_whole_and_in_range() {
    let sound = |text: &str| {
        let scene = read(&format!(r#""type": "ambient_sound", "sound": {text}"#))?;
        Ok(scene.get::<AmbientSound>().unwrap().sound)
    };
    for (text, value) in [("0", 0), ("4294967295", u32::MAX), ("5.0", 5), ("2e3", 2000)] {
        assert_eq!(sound(text).unwrap(), value);
    }
    for text in ["-1", "4294967296", "5.5", "1e300", "\"5\"", "null", "true"] {
        let message = format!(
            "sections[0].sound: expected a whole number from 0 to 4294967295, found {text}"
        );
        assert_fails(sound(text), Json, &message);
    }
    let shown = sound(&"9".repeat(100)).unwrap_err().to_string();
    assert!(shown.ends_with(&format!("found {}", "9".repeat(40))), "{shown}");
}

#[test]
fn an_integer_of_any_length_is_written_in_full() {
    for number in (-100_100..=100_100).chain([i64::MIN, i64::MAX]) {
        assert_eq!(Value::Integer(number).to_string(), number.to_string());
    }
}

#[test]
fn a_boolean_is_not_a_number() {
    let trigger = r#""type": "triggers", "records": [{"id": 1, "shape": "point", "flag": 1}]"#;
    assert_fails(
        read(trigger),
        Json,
        "sections[0].records[0].flag: expected true or false, found 1",
    );
}

#[test]
fn an_enumeration_takes_a_name_in_any_case_or_a_number() {
    let track = |text: &str| {
        let scene = read(&format!(r#""type": "music", "track": {text}"#))?;
        Ok(scene.get::<Music>().unwrap().track)
    };
    for (text, value) in [("\"main_menu\"", 0), ("\"Battle\"", 5), ("5", 5), ("99", 99)] {
        assert_eq!(track(text).unwrap(), MusicTrack(value));
    }
    let text = "sections[0].track: expected a number or one of main_menu, endeva, tiralin, dunmore, \
                monagham, battle, victory, death, found \"jazz\"";
    assert_fails(track("\"jazz\""), Json, text);
    let text = "sections[0].track: expected a whole number from 0 to 4294967295, found true";
    assert_fails(track("true"), Json, text);
}

fn float_bits(text: &str) -> Result<u32> {
    let scene = read(&format!(r#""type": "scene_origin", "origin": [{text}, 0, 0]"#))?;
    Ok(scene.get::<SceneOrigin>().unwrap().origin[0].to_bits())
}

#[test]
fn a_float_keeps_every_bit() {
    for (bits, text) in [
        (0x8000_0000, "-0.0"),
        (0x3DCC_CCCD, "0.1"),
        (0x0000_0001, "1e-45"),
        (0x15AE_43FD, "7.0385307e-26"),
        (0x95AE_43FD, "-7.0385307e-26"),
        (0x7F7F_FFFF, "3.4028235e38"),
        (0x7F80_0000, r#""Infinity""#),
        (0xFF80_0000, r#""-Infinity""#),
        (0x7F80_0001, r#""NaN:0x7F800001""#),
        (0xFFC1_2345, r#""NaN:0xFFC12345""#),
    ] {
        let (mut scene, mut origin) = (Scn::new(), SceneOrigin::default());
        origin.origin[0] = f32::from_bits(bits);
        scene.sections = vec![Section::new(origin)];
        assert_eq!(scene.encode().unwrap()[32..36], bits.to_le_bytes());
        assert!(scene.to_json().contains(&format!("[{text}, 0.0, 0.0]")), "{}", scene.to_json());
        assert_eq!(float_bits(text).unwrap(), bits, "{text}");
    }
}

#[test]
fn a_float_is_rounded_once_and_never_to_infinity() {
    // Just above the midpoint of two floats. By way of an f64 it would round down.
    assert_eq!(float_bits("1.00000005960464477539062500001").unwrap(), 0x3F80_0001);
    assert_eq!(float_bits("-0").unwrap(), 0x8000_0000);
    assert_eq!(float_bits(r#""NaN""#).unwrap(), 0x7FC0_0000);
    for text in ["1e39", r#""NaN:0x3F800000""#, r#""NaN:0xZ""#, r#""1.5""#, "null"] {
        let message = format!(
            r#"sections[0].origin[0]: expected a 32-bit float, "Infinity", "-Infinity" or "NaN:0x7FC00000", found {text}"#
        );
        assert_fails(float_bits(text), Json, &message);
    }
    assert_fails(float_bits("0, 0"), Json, "sections[0].origin: expected 3 items, found 4");
}

#[test]
fn a_string_is_latin_1() {
    let scene = read(r#""type": "backdrop", "name": "ÿ\u0000\u00e4""#).unwrap();
    assert_eq!(scene.get::<Backdrop>().unwrap().name.as_bytes(), b"\xFF\0\xE4");
    let text = "sections[0].name: 'Ā' is not Latin-1; each character stands for one byte, 0 to 255";
    assert_fails(read(r#""type": "backdrop", "name": "Ā""#), Json, text);
}

#[test]
fn a_document_is_ascii_whatever_its_strings_hold() {
    let (mut scene, mut backdrop) = (Scn::new(), Backdrop::default());
    backdrop.name = Vec::from_iter(0..=255_u8)[..].into();
    scene.sections = vec![Section::new(backdrop)];
    let json = scene.to_json();
    assert!(json.is_ascii() && json.contains(r"\u00db\u00dc"), "{json}");
    assert_eq!(Scn::from_json(json).unwrap().encode().unwrap(), scene.encode().unwrap());
}

#[test]
fn it_is_read_as_windows_saves_it() {
    let scene = read(r#""type": "backdrop", "name": "Tür""#).unwrap();
    for mark in ["", "\u{FEFF}"] {
        let text = format!("{mark}{}", scene.to_json().replace('\n', "\r\n"));
        let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let all = [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
        for bytes in &all[..if mark.is_empty() { 1 } else { 3 }] {
            assert_eq!(
                Document::from_json(bytes).unwrap().encode().unwrap(),
                scene.encode().unwrap()
            );
        }
    }
    let nul = "line 1: there is a NUL, as in UTF-32, or UTF-16 without its byte order mark";
    let cases: [(&[u8], &str); 6] = [
        (b"{\n\"T\xFCr\"", "line 2: the text is not valid UTF-8"),
        (b"\xFF\xFE{\0\n\0\n\0\0\xD8", "line 3: the text is not valid UTF-16LE"),
        (b"\xFF\xFE{\0}", "line 1: the text is not valid UTF-16LE"),
        (b"{\0}\0", nul),
        (b"\xFF\xFE\0\0{\0\0\0", nul),
        (b"\0\0\xFE\xFF\0\0\0{", nul),
    ];
    for (bytes, why) in cases {
        let text = format!("this is not JSON: {why}; save it as UTF-8");
        assert_fails(Document::from_json(bytes), Json, &text);
    }
}

/// Records the size of each write, and fails from write number `fails_from` on.
struct Sink {
    writes: Vec<usize>,
    fails_from: usize,
}

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writes.push(bytes.len());
        if self.writes.len() >= self.fails_from {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn it_streams_in_pieces_and_stops_at_the_first_failure() {
    let mut map = Wdl::new(Expansion::Vanilla);
    for index in 0..128 {
        map.insert_tile(index % 64, index / 64, Tile::default()).unwrap();
    }
    let (document, mut bytes) = (Document::from(map), Vec::new());
    document.write_json(&mut bytes).unwrap();
    assert_bytes(&bytes, document.to_json().as_bytes(), "streamed");

    let mut sink = Sink { writes: Vec::new(), fails_from: usize::MAX };
    document.write_json(&mut sink).unwrap();
    assert!((3..10).contains(&sink.writes.len()), "{:?}", sink.writes);
    let mut sink = Sink { writes: Vec::new(), fails_from: 2 };
    assert_eq!(document.write_json(&mut sink).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    assert_eq!(sink.writes.len(), 2);
}

#[test]
fn only_a_record_of_fixed_size_stands_on_one_line() {
    let tree = r#"{"format": "wld", "schema": 1, "fragments": [
        {"type": "world_tree", "name": null, "nodes": [{"plane": [0, 0, 0, 0], "region": 0, "front": 0, "back": 0}]}]}"#;
    let mut file = worldcodec::wld::Wld::from_json(tree).unwrap();
    let mut skeleton = worldcodec::wld::Skeleton::default();
    skeleton.bones.push(Default::default());
    file.push(skeleton);
    let json = file.to_json();
    let has_line = |line: &str| json.lines().any(|own| own.trim() == line);
    assert!(
        has_line(r#"{"plane": [0.0, 0.0, 0.0, 0.0], "region": 0, "front": 0, "back": 0}"#),
        "{json}"
    );
    assert!(has_line(r#""children": []"#), "{json}");
}

#[test]
fn a_control_character_has_its_short_escape() {
    let text = r#""\t\n\r\b\f\"\\\u0001\u00e9""#;
    let json = read(&format!(r#""type": "backdrop", "name": {text}"#)).unwrap().to_json();
    assert!(json.contains(text), "{json}");
}

#[test]
fn a_leaf_in_place_of_a_list_is_named() {
    for leaf in ["null", "true", "-1", "1", "1.5", r#""a""#] {
        let section = format!(r#""type": "lights", "records": {leaf}"#);
        assert_fails(
            read(&section),
            Json,
            &format!("sections[0].records: expected a list, found {leaf}"),
        );
    }
}

#[test]
fn a_reference_is_null_or_an_id_that_a_file_can_hold() {
    let ty = crate::worlds::palette("A").tree().type_at("fragments[2].materials[0]").unwrap();
    assert!(matches!(ty.read_json("null").unwrap(), Value::Reference(Reference::None)));
    assert_eq!(ty.read_json("3221225469").unwrap(), Reference::Id(3_221_225_469).into());
    assert!(ty.read_json("3221225470").unwrap_err().to_string().contains("found 3221225470"));
}
