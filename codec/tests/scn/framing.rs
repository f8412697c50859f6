//! Section names, the end of the file, and what is spelling.

use serde_json::json;
use worldcodec::ErrorKind::*;
use worldcodec::ReadOptions;
use worldcodec::scn::{Lights, Scn};

use crate::builder::*;
use crate::spelt::{Spelt, record};
use crate::support::*;

#[test]
fn the_shortest_scene_has_24_bytes() {
    let bytes = b"\x0B\0\0\0[Scenefile]\x05\0\0\0[EOS]";
    assert_eq!(scene([]).bytes, bytes);
    assert!(Scn::decode(bytes).unwrap().sections.is_empty());
    assert_exact(bytes, &ReadOptions::new(), "the shortest scene");
}

#[test]
fn a_cut_scene_is_truncated_at_every_length() {
    let bytes = full().bytes;
    for len in 0..bytes.len() {
        let error = Scn::decode(&bytes[..len]).unwrap_err();
        assert_eq!(error.kind(), if len < 7 { UnknownFormat } else { Truncated }, "{len}: {error}");
        assert!(error.offset().unwrap() <= len as u64, "{len}: {error}");
    }
}

#[test]
fn a_known_name_without_a_layout_differs_from_an_unknown_one() {
    const WHY: &str = "sections have no length, so it cannot be skipped";
    let decode = |name| Scn::decode(&scene([list("[Lights]", "", []), list(name, "", [])]).bytes);
    let known = "[FOModels] [FOModels_v2] [FOModels_v3] [Models] [Models_v2] [Models_v4] [Samples]";
    for name in known.split(' ') {
        let text = format!(
            "offset 31, sections[1]: section {name} is a known name with no known layout; {WHY}"
        );
        assert_fails(decode(name), UnknownLayout, &text);
    }
    for name in ["[Weather]", "[lights]", "[Scenefile]", "[EOS] ", "[EOX]", ""] {
        let text = format!("offset 31, sections[1]: unknown section \"{name}\"; {WHY}");
        assert_fails(decode(name), Malformed, &text);
    }
    assert!(decode("\x1B[2J").unwrap_err().message().starts_with(r#"unknown section "\x1b[2J";"#));
}

#[test]
fn other_spellings_of_a_name_are_read_and_kept() {
    for (alias, usual, json_type, record) in [
        ("[Behaviors]", "[Behaviours]", "behaviours", behaviour(1)),
        ("[3DSamples_v3]", "[3DSamples_v2]", "samples_3d", sample_3d(1)),
        ("[3DSamples]", "[3DSamples_v2]", "samples_3d", sample_3d(1)),
    ] {
        let [odd, canonical] =
            [alias, usual].map(|name| scene([list(name, json_type, [record.clone()])]));
        assert_exact(&odd.bytes, &ReadOptions::new(), alias);
        let mut scene = read(&odd);
        assert_eq!((scene.sections[0].name(), scene.sections[0].body.tag()), (alias, usual));
        assert_eq!(tree(&scene.to_json())["sections"][0]["layout"], json!({"section_name": alias}));
        assert_bytes(&encode_tree(&meaning(&scene.to_json())), &canonical.bytes, alias);
        scene.sections[0].body = Lights::default().into();
        assert_eq!(scene.sections[0].name(), "[Lights]");
    }
}

/// Every kind of spelling, in the scene that has every section.
fn oddly_spelt() -> Spelt {
    let mut odd = everything_with([list("[Behaviors]", "behaviours", [41, 42].map(behaviour))])
        .with(&at("dataset.padding1"), [0xCDu8; 2])
        .with(&at("dataset.padding2"), [1u8, 2, 3])
        .with(&at("dataset.unknown4"), 256)
        .with(&at("models.records[1].visual_only"), 2u8);
    odd.bytes.extend(b"\x1A\0");
    odd
}

#[test]
fn spelling_stands_under_layout_and_nowhere_else() {
    assert_exact(&oddly_spelt().bytes, &ReadOptions::new(), "odd");
    let mut scene = read(&oddly_spelt());
    let document = tree(&scene.to_json());
    assert_eq!(document["layout"], json!({"trailing": [26, 0]}));
    assert_eq!(document["sections"][5]["records"][1]["layout"], json!({"visual_only": 2}));
    let dataset = json!({"padding1": [205, 205], "padding2": [1, 2, 3], "unknown4": 256});
    assert_eq!(document["sections"][18]["layout"], dataset);

    assert_eq!(meaning(&scene.to_json()), tree(&read(&full()).to_json()));
    assert_eq!(scene.opaque_bytes(), 0);
    scene.reset_layout();
    assert_bytes(&scene.encode().unwrap(), &full().bytes, "reset");
}

#[test]
fn a_layout_never_overrides_the_meaning() {
    let mut document = tree(&read(&oddly_spelt()).to_json());
    document["sections"][5]["records"][1]["visual_only"] = json!(false);
    document["sections"][5]["records"][0]["layout"] = json!({"visual_only": 0});
    document["sections"][3]["layout"] = json!({"section_name": "[Behaviors]"});
    let expected = oddly_spelt().with(&at("models.records[1].visual_only"), 0u8);
    assert_bytes(&encode_tree(&document), &expected.bytes, "edited");

    document["sections"][3]["layout"] = json!({"section_name": "[EOS]"});
    let text = r#"sections[3].layout.section_name: expected another spelling of a section's name, found "[EOS]""#;
    assert_fails(Scn::from_json(document.to_string()), Json, text);
}

#[test]
fn every_byte_may_stand_in_a_string() {
    let name: String = (0..=255u8).map(char::from).collect();
    let spelt = scene([section("[Backdrop]", "backdrop", record! { name: name.as_str() })]);
    assert_exact(&spelt.bytes, &ReadOptions::new(), "every byte");
    assert_eq!(tree(&read(&spelt).to_json())["sections"][0]["name"], name);
}
