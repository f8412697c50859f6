//! Each record's layout in all its variants, checked by field name.

use std::collections::BTreeMap;

use worldcodec::scn::*;
use worldcodec::{Detail, Format, ReadOptions, Role};

use crate::builder::*;
use crate::spelt::Spelt;
use crate::support::*;

fn variants() -> impl Iterator<Item = Spelt> {
    let tailless = list("[Lights]", "lights", [light(41, 2), light(42, 130)]);
    let others = [misc(0), misc(2), misc(3), tailless, dataset(32)];
    everything().into_iter().chain(others).chain((1..6).map(waypoint_system))
}

#[test]
fn every_section_reads_as_it_was_spelt() {
    for section in variants() {
        let spelt = scene([section]);
        assert_eq!(tree(&read(&spelt).to_json())["sections"], spelt.json["sections"]);
        assert_exact(&spelt.bytes, &ReadOptions::new(), &spelt.json);
        for span in spans(&spelt.bytes, &ReadOptions::new(), Detail::Full) {
            let path = span.path.trim_end_matches(".length").trim_end_matches(".count");
            // A string's bytes follow its length.
            let is_text = span.value.starts_with('"') && path != "magic";
            assert_eq!(span.offset, spelt.place(path) + 4 * usize::from(is_text), "{span:?}");
        }
    }
}

#[test]
fn the_table_of_types_is_in_the_editors_order() {
    let scene = read(&full());
    let found = scene.sections.iter().map(|section| (section.name(), section.body.type_name()));
    assert_eq!(found.collect::<Vec<_>>(), Body::TYPES);
}

/// The JSON form of a scene's sections, with each of their records on one line.
fn folded(json: &str) -> String {
    let line = |line: &str| match (line.len() - line.trim_start().len(), line.trim_start()) {
        (..6, _) => String::new(),
        (8, text) if text.starts_with('}') => format!(" {text}"),
        (6..=8, _) => format!("\n{}", &line[6..]),
        (_, text) => format!(" {text}"),
    };
    json.lines().map(line).collect::<String>() + "\n"
}

#[test]
fn each_section_has_a_snapshot() {
    let mut texts = BTreeMap::<_, String>::new();
    for section in variants() {
        let scene = read(&scene([section]));
        *texts.entry(scene.sections[0].body.type_name()).or_default() += &folded(&scene.to_json());
    }
    for (name, text) in texts {
        snapshot(Format::Scn, name, text.trim_start());
    }
}

#[test]
fn the_byte_map_says_what_bytes_are_for() {
    let spelt = full();
    for (path, role) in [
        ("triggers.type", Role::Count),
        ("triggers.records", Role::Count),
        ("triggers.records[0].shape", Role::Selector),
        ("triggers.records[0].kind", Role::Data),
        ("misc.fog_type", Role::Selector),
        ("dataset.padding2", Role::Layout),
        ("waypoint_system.waypoint_count", Role::Count),
    ] {
        let found = spans(&spelt.bytes, &ReadOptions::new(), Detail::At(spelt.place(&at(path))));
        assert_eq!(found.iter().map(|span| span.role).collect::<Vec<_>>(), [role], "{path}");
    }
}

/// A count is held against the smallest record, so a file of the smallest ones must pass.
#[test]
fn a_count_may_be_as_large_as_the_smallest_records_allow() {
    for (name, size) in [
        ("[Lights]", 28),
        ("[FOModels_v4]", 67),
        ("[Models_v3]", 54),
        ("[DynamicModels]", 199),
        ("[3DSamples_v2]", 64),
        ("[2DSamples_v2]", 17),
        ("[Scene]", 12),
        ("[VertexModifiers]", 29),
        ("[Behaviours]", 8),
        ("[TextureProperties]", 8),
    ] {
        let zeros = Spelt { bytes: vec![0; size], ..Spelt::default() };
        let spelt = scene([list(name, "", vec![zeros; 20])]);
        assert_exact(&spelt.bytes, &ReadOptions::new(), name);
        let error = Scn::decode(&spelt.with("sections[0].records", 22).bytes).unwrap_err();
        let text = format!("a count of 22 does not fit the {} bytes that remain", 20 * size + 9);
        assert_eq!((error.path(), error.message()), ("sections[0].records", &*text));
    }
}

#[test]
fn enumerations_list_the_published_values() {
    fn listed(name: impl Fn(u32) -> Option<&'static str>) -> Vec<u32> {
        (0..3000).filter(|&number| name(number).is_some()).collect()
    }
    let behaviours = [800..=800, 900..=904, 910..=923, 1000..=1002, 1010..=1012, 1100..=1100]
        .into_iter()
        .chain([1500..=1506, 2000..=2021, 2100..=2102]);
    assert_eq!(listed(|it| BehaviourKind(it).name()), Vec::from_iter(behaviours.flatten()));
    assert_eq!(listed(|it| TriggerKind(it).name()), Vec::from_iter(0..=55));
    assert_eq!(listed(|it| RenderType(it).name()), Vec::from_iter(0..=11));
    assert_eq!(listed(|it| Footstep(it as i32).name()), Vec::from_iter(0..=19));
    assert_eq!(listed(|it| MusicTrack(it).name()), Vec::from_iter(0..=7));
    assert_eq!(listed(|it| Country(it).name()), [0, 1, 2, 3, 4, 5, 6, 8]);
    let disputed = [34, 35, 36, 56].map(TriggerKind);
    assert_eq!(format!("{disputed:?}"), "[unused_camera_trigger, lens_flare, fog_modifier, 56]");
}

#[test]
fn booleans_and_padding_compare_by_meaning() {
    let booleans = [0u32, 1, 2, 256].map(Boolean);
    assert_eq!(booleans.map(Bool32::get), [false, true, true, true]);
    assert_eq!(booleans.map(|it| it == true.into()), [false, true, true, true]);
    assert_eq!(format!("{booleans:?}"), "[false, true, true (2), true (256)]");
    assert_eq!((Bool8::from(true).0, Bool8::from(false).0), (1, 0));
    assert_eq!(Padding([0xCD; 2]), Padding::default());
}

#[test]
fn a_lights_flag_bits_have_their_documented_values() {
    use worldcodec::scn::Light;
    assert_eq!([Light::LIGHTS_MODELS, Light::LIGHTS_WORLD], [0x1, 0x2]);
}
