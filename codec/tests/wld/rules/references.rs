//! Names and references.

use worldcodec::wld::{Body, Wld};

use super::track;
use crate::builder::{File, MeshBytes, instance, le, light_def, region, sphere, with_word};
use crate::support::{assert_clean, assert_finds_in};

fn named(name: i32) -> File {
    File::with_pool(b"\0AB\0C\0").with(0x16, sphere(name))
}

fn bone_named(name: i32) -> File {
    File::with_pool(b"\0AB\0C\0").with(0x10, le![0, 0, 1, 0, [name, 0, 0, 0, 0]])
}

#[test]
fn own_names() {
    for name in [0, -1, -4] {
        assert_clean(&named(name));
    }
    assert_finds_in(&named(1), "wld.positive-name", 0, "name", 0);
    assert_finds_in(&named(-6), "wld.own-name", 0, "name", 0);
    for name in [-2, -3, -5] {
        assert_finds_in(&named(name), "wld.name-inside-string", 0, "name", 0);
    }
}

#[test]
fn other_names() {
    assert_clean(&bone_named(-4));
    assert_finds_in(&bone_named(1), "wld.positive-name", 0, "bones[0].name", 16);
    assert_finds_in(&bone_named(-6), "wld.unresolved-name", 0, "bones[0].name", 16);
    assert_finds_in(&bone_named(-2), "wld.name-inside-string", 0, "bones[0].name", 16);
    let by_name = |name| named(0).with(0x1C, instance(name));
    assert_clean(&by_name(-4));
    assert_finds_in(&by_name(-6), "wld.unresolved-name", 1, "definition", 4);
    assert_finds_in(&by_name(-2), "wld.name-inside-string", 1, "definition", 4);
}

#[test]
fn an_own_name_that_is_inside_the_pool_but_too_long_is_only_a_warning() {
    let file = |len| File::with_pool(&le![0_u8, vec![b'x'; len], 0_u8]).with(0x16, sphere(-1));
    assert_clean(&file(1024));
    assert_finds_in(&file(1025), "wld.unresolved-name", 0, "name", 0);
}

#[test]
fn a_name_may_repeat_unless_it_is_how_a_thing_is_found() {
    let tracks =
        |name| named(0).with(0x13, track(-1)).with(0x16, sphere(-1)).with(0x13, track(name));
    assert_clean(&tracks(-4));
    let message = assert_finds_in(&tracks(-1), "wld.duplicate-name", 3, "name", 0);
    assert_eq!(message, "is also the name of fragments[1] (#2 track AB)");

    let model = || le![-1_i32, [0_u32; 6]];
    let models = named(0).with(0x14, model()).with(0x14, model());
    assert_finds_in(&models, "wld.duplicate-name", 2, "name", 0);

    let lights = |sought| named(0).repeat(2, 0x1B, light_def(-1)).with(0x1C, instance(sought));
    assert_clean(&lights(-4));
    assert_finds_in(&lights(-1), "wld.duplicate-name", 2, "name", 0);
}

#[test]
fn a_reference_leads_to_an_earlier_fragment_of_the_right_type() {
    let file = |number| {
        let file = File::new().with(0x16, sphere(0)).with(0x1B, light_def(0));
        file.with(0x1C, instance(number)).with(0x1B, light_def(0))
    };
    assert_clean(&file(0));
    assert_clean(&file(2));
    for (number, rule, message) in [
        (1, "wld.reference-type", "refers to fragments[0] (#1 sphere), but needs type 0x1b"),
        (3, "wld.reference-type", "refers to fragments[2] (#3 light), but needs type 0x1b"),
        (
            4,
            "wld.forward-reference",
            "refers to fragments[3] (#4 light_def), which does not come earlier",
        ),
        (5, "wld.dangling-reference", "is 5, but there are 4 fragments"),
    ] {
        assert_eq!(assert_finds_in(&file(number), rule, 2, "definition", 4), message);
    }
}

#[test]
fn only_a_mesh_may_have_a_wrong_volume() {
    let earlier = File::new().with(0x35, le![0]).with(0x18, instance(0));
    let mesh = |mesh: MeshBytes| earlier.clone().with(0x36, mesh.body());
    for volume in [0, -2, 2] {
        assert_clean(&mesh(MeshBytes { volume, ..MeshBytes::default() }));
    }
    for (volume, flags, rule) in [
        (1, 0, "wld.mesh-volume"),
        (3, 0, "wld.mesh-volume"),
        (4, 0, "wld.dangling-reference"),
        (4, 0x1_0000, "wld.mesh-volume"),
    ] {
        let body = with_word(&MeshBytes { volume, ..MeshBytes::default() }.body(), 4, flags);
        assert_finds_in(&earlier.clone().with(0x36, body), rule, 2, "volume", 20);
    }
    let file = mesh(MeshBytes { palette: 1, ..MeshBytes::default() });
    assert_finds_in(&file, "wld.reference-type", 2, "palette", 8);
    let actor = earlier.with(0x15, le![0, 0, 0, 1, 0]);
    let message = assert_finds_in(&actor, "wld.reference-type", 2, "volume", 12);
    assert!(message.ends_with("needs type 0x18 or 0x16 or 0x1a"), "{message}");
}

/// The types that the one reference in `body`, which is to fragment 1, may lead to.
fn allowed_targets(type_id: u32, body: &[u8]) -> Vec<u32> {
    let is_allowed = |&target: &u32| {
        let file = File::new().with(target, vec![0; 100]).with(type_id, body.to_vec());
        let wld = Wld::decode(&file.bytes()).unwrap();
        assert!(!matches!(wld.fragments()[1].body, Body::Opaque(_)), "{type_id:#x}");
        wld.validate().iter().all(|finding| finding.rule != "wld.reference-type")
    };
    (1..=0x37).filter(is_allowed).collect()
}

#[test]
fn the_types_that_each_reference_allows() {
    let mesh = |offset| with_word(&[0; 96], offset, 1);
    let region = |flags| le![with_word(&region(), 4, flags), 1];
    let cases: &[(u32, Vec<u8>, &[u32])] = &[
        (0x04, le![0, 0, 1, 1], &[0x03]),
        (0x05, instance(1), &[0x04]),
        (0x06, le![0, 0, 1, 1, 0, 0, 0, [0, 1, 0, 1], 0, 0], &[0x03]),
        (0x07, instance(1), &[0x06]),
        (0x09, instance(1), &[0x08]),
        (0x0B, instance(1), &[0x0A]),
        (0x0D, instance(1), &[0x0C]),
        (0x0F, instance(1), &[0x0E]),
        (0x10, le![0, 0, 0, 1], &[0x16, 0x18, 0x1A]),
        (0x10, le![0, 0, 1, 0, [0, 0, 1, 0, 0]], &[0x13]),
        (0x10, le![0, 0, 1, 0, [0, 0, 0, 1, 0]], &[0x11, 0x2D, 0x34]),
        (0x10, le![0, 0x200, 0, 0, [1, 1, 0]], &[0x2D]),
        (0x11, instance(1), &[0x10]),
        (0x13, instance(1), &[0x12]),
        (0x14, le![0, 0, 0, 0, 1, 0, 1, 0], &[0x07, 0x09, 0x11, 0x27, 0x2D]),
        (0x15, le![0, 1, 0, 0, 0], &[0x14]),
        (0x15, le![0, 0, 0x100, 0, 1, 0], &[0x33]),
        (0x18, instance(1), &[0x17]),
        (0x1A, instance(1), &[0x19]),
        (0x1C, instance(1), &[0x1B]),
        (0x22, region(0x40), &[0x2D]),
        (0x22, region(0x100), &[0x36]),
        (0x26, le![0, 0, 1, 0], &[0x05]),
        (0x27, instance(1), &[0x26]),
        (0x28, le![instance(1), [0; 4]], &[0x1C]),
        (0x2A, le![instance(1), 0], &[0x1C]),
        (0x2B, le![instance(1), [0; 4]], &[0x1C]),
        (0x2C, mesh(36), &[0x31]),
        (0x2D, instance(1), &[0x2C, 0x36]),
        (0x2F, instance(1), &[0x2E, 0x37]),
        (0x30, le![[0; 6], 1], &[0x05]),
        (0x31, le![0, 0, 1, 1], &[0x30]),
        (0x33, instance(1), &[0x32]),
        (0x34, le![0, 0x4, [0; 19], 1], &[0x26]),
        (0x36, mesh(8), &[0x31]),
        (0x36, mesh(12), &[0x2F]),
        (0x36, mesh(16), &[0x33]),
    ];
    for (type_id, body, expected) in cases {
        assert_eq!(allowed_targets(*type_id, body), *expected, "{type_id:#x}");
    }
    assert_eq!(allowed_targets(0x0A, &le![0, 0x10, 1, 0, 1]).len(), 0x37);
}
