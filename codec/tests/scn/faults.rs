//! The ways in which zzio's writer (at commit fe39405) departs from its input. We have none of them.

use worldcodec::ErrorKind::Truncated;
use worldcodec::ReadOptions;
use worldcodec::scn::{Lights, Scn, SoundProvider};

use crate::builder::*;
use crate::spelt::{Spelt, record};
use crate::support::*;

#[track_caller]
fn assert_kept(scene: Spelt) {
    assert_exact(&scene.bytes, &ReadOptions::new(), "the scene");
}

#[test]
fn empty_sections_are_not_dropped() {
    let names = "[Lights] [FOModels_v4] [Models_v3] [DynamicModels] [Triggers] [3DSamples_v2] \
                 [2DSamples_v2] [Effects] [Effects_v2] [Scene] [VertexModifiers] [Behaviours] \
                 [TextureProperties]";
    assert_kept(scene(names.split(' ').map(|name| list(name, "", []))));
}

#[test]
fn sections_are_not_reordered() {
    assert_kept(full());
    assert_kept(scene(everything().into_iter().rev()));
}

#[test]
fn padding_is_not_zeroed() {
    assert_kept(full().with(&at("dataset.padding1"), [0xCDu8; 2]));
    assert_kept(full().with(&at("dataset.padding2"), [0xCDu8; 3]));
}

#[test]
fn absent_sections_are_not_made_up() {
    assert_kept(scene([]));
    assert_kept(scene([version(), labels(&[])]));
}

#[test]
fn effects_are_not_written_twice() {
    assert_kept(scene([effects(false)]));
    assert_kept(scene([effects(true)]));
}

#[test]
fn waypoint_groups_keep_their_counts() {
    (2..=6).for_each(|version| assert_kept(scene([waypoint_system(version)])));
}

#[test]
fn a_spot_radius_keeps_its_bits() {
    let spot = scene([list("[Lights]", "lights", [light(1, 129)])]);
    assert_eq!(read(&spot).get::<Lights>().unwrap().records[0].radius, Some(8.0));
    // The integer 8 is a tiny float.
    assert_kept(spot.with("sections[0].records[0].radius", 8));
    assert_kept(spot);
}

#[test]
fn unlisted_values_are_not_replaced() {
    for path in [
        "behaviours.records[0].kind",
        "triggers.records[0].kind",
        "fo_models.records[0].render_type",
        "dataset.scene_type",
        "effects_v2.records[0].render_order",
        "version.country",
        "version.build_type",
        "music.track",
        "scene.records[0].kind",
    ] {
        assert_kept(full().with(&at(path), 0xCDCD_CDCDu32));
    }
    assert_kept(scene([list("[Lights]", "lights", [light(1, 77)])]));
}

#[test]
fn a_short_dataset_stays_short() {
    assert_kept(scene([dataset(32)]));
}

#[test]
fn booleans_keep_their_numbers() {
    assert_kept(full().with(&at("triggers.records[0].flag"), -1));
    assert_kept(full().with(&at("dataset.can_change_deck"), 0xCDu8));
}

#[test]
fn unknown_light_flags_and_effect_bytes_are_not_zeroed() {
    assert_kept(full().with(&at("lights.records[0].flags"), -1));
    assert_kept(full().with(&at("effects_v2.records[0].unknown"), [-1; 4]));
}

#[test]
fn nuls_stay_in_strings_and_an_empty_backdrop_stays() {
    for name in ["a\0b\0", ""] {
        assert_kept(scene([section("[Backdrop]", "backdrop", record! { name: name })]));
    }
}

#[test]
fn earlier_repeats_are_not_lost() {
    assert_kept(scene([misc(0), version(), misc(1), misc(0)]));
}

#[test]
fn bytes_after_the_end_are_not_lost() {
    assert_kept(scene([]).and(version()).and(record! { end: "[EOS]" }));
}

#[test]
fn a_name_is_not_respelt() {
    assert_kept(scene([list("[3DSamples_v3]", "samples_3d", [sample_3d(1)])]));
}

#[test]
fn a_sound_provider_is_read() {
    assert_eq!(read(&full()).get::<SoundProvider>().unwrap().provider, 21);
}

#[test]
fn no_count_or_length_is_believed() {
    let spelt = full();
    for path in [
        "version.type",
        "version.author",
        "triggers.records",
        "effects.records",
        "behaviours.records",
        "waypoint_system.waypoint_count",
        "waypoint_system.waypoints[0].walkable",
        "waypoint_system.groups",
        "waypoint_system.visible[1]",
    ] {
        let error = Scn::decode(&spelt.with(&at(path), u32::MAX).bytes).unwrap_err();
        let after = spelt.place(&at(path)) as u64 + 4;
        assert_eq!((error.kind(), error.offset()), (Truncated, Some(after)), "{error}");
        assert!(error.message().contains("4294967295"), "{error}");
    }
}
