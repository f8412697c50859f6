//! Every rule fires at its path and offset, and stays quiet just inside its boundary.

use worldcodec::scn::Misc;
use worldcodec::{Format, ReadOptions, check};

use crate::builder::*;
use crate::spelt::Spelt;
use crate::support::Tally;

impl Tally {
    #[track_caller]
    fn bytes(&mut self, bytes: &[u8], expected: &[(&str, &str, Option<usize>)]) {
        self.expect(&check(bytes, &ReadOptions::new()).findings, expected);
    }

    /// Just these rules fire, each at its path, where that was spelt.
    #[track_caller]
    fn fires(&mut self, scene: &Spelt, expected: &[(&str, &str)]) {
        let expected = expected.iter().map(|&(rule, path)| (rule, path, Some(scene.place(path))));
        self.bytes(&scene.bytes, &expected.collect::<Vec<_>>());
    }

    /// In the scene that has everything, `good` at `path` passes and `bad` breaks `rule` there.
    #[track_caller]
    fn boundary<T: Into<Spelt>>(&mut self, rule: &str, path: &str, good: T, bad: T) {
        let (valid, path) = (full(), at(path));
        self.fires(&valid.with(&path, good), &[]);
        self.fires(&valid.with(&path, bad), &[(rule, &path)]);
    }
}

#[test]
fn every_rule_fires_where_it_should() {
    let mut tally = Tally::default();
    for group in [unreadable, sections, ids, values, objects, overworld, doorways] {
        group(&mut tally);
    }
    tally.finish(
        Format::Scn,
        "truncated unknown-section unsupported-section unknown-variant wrong-marker unencodable \
         duplicate-model-id multiple-behaviours fog-type duplicate-group-id crashing-section",
    );
}

#[test]
fn what_the_real_scene_does_is_not_reported() {
    let quirky = full()
        .with(&at("dataset.padding1"), [0xCDu8; 2])
        .with(&at("music.track"), 0xCDCD_CDCDu32)
        .with(&at("texture_properties.records[1].footstep"), 20)
        .with(&at("lights.records[1].id"), 400);
    assert_eq!(read(&quirky).validate(), []);
}

fn unreadable(t: &mut Tally) {
    let whole = scene([version()]).bytes;
    t.bytes(&whole[..whole.len() - 9], &[("scn.truncated", "sections", Some(whole.len() - 9))]);
    t.bytes(&whole[..34], &[("scn.truncated", "sections[0].author", Some(32))]);
    t.fires(&scene([list("[Weather]", "", [])]), &[("scn.unknown-section", "sections[0]")]);
    t.fires(&scene([list("[Models]", "", [])]), &[("scn.unsupported-section", "sections[0]")]);
    t.boundary("scn.unknown-variant", "triggers.records[2].shape", 2, 3);
    for kind in [0, 2, 3, 8, 9, 12, 14] {
        t.boundary("scn.unknown-variant", "effects.records[0].kind", 10, kind);
    }
    for size in [28, 34, 40] {
        t.boundary("scn.unknown-variant", "dataset.size", 36, size);
    }
    t.boundary("scn.wrong-marker", "waypoint_system.zero", 0, 1);
    t.boundary("scn.wrong-marker", "waypoint_system.end", 0xFFFF, u32::MAX);
    let mut edited = read(&full());
    edited.get_mut::<Misc>().unwrap().fog_distance = None;
    t.expect(&edited.validate(), &[("scn.unencodable", "sections[1].fog_distance", None)]);
}

fn sections(t: &mut Tally) {
    let needed = [version(), misc(0), dataset(32)];
    t.fires(&scene(needed.clone()), &[]);
    for missing in 0..3 {
        let others = [&needed[..missing], &needed[missing + 1..]].concat();
        t.fires(&scene(others), &[("scn.missing-section", "sections")]);
    }
    let repeated = scene([version(), misc(0), dataset(32), misc(0)]);
    t.fires(&repeated, &[("scn.repeated-section", "sections[3]")]);
    t.fires(&scene([misc(0), version(), dataset(32)]), &[("scn.section-order", "sections[1]")]);
    // One section that comes too early is one finding, and a sound provider may stand anywhere.
    t.fires(&scene([dataset(32), version(), misc(0)]), &[("scn.section-order", "sections[1]")]);
    t.fires(&scene([everything().remove(10), version(), misc(0), dataset(32)]), &[]);
    let american = everything_with([list("[Behaviors]", "behaviours", [])]);
    t.fires(&american, &[("scn.section-spelling", &at("behaviours"))]);
    for (name, rule) in
        [("[3DSamples_v3]", "scn.crashing-section"), ("[3DSamples]", "scn.section-spelling")]
    {
        t.fires(&everything_with([list(name, "samples_3d", [])]), &[(rule, &at("samples_3d"))]);
    }
    let bytes = full().bytes;
    let trailing = ("scn.trailing-bytes", "layout.trailing", Some(bytes.len()));
    t.bytes(&[&bytes[..], &[0]].concat(), &[trailing]);
}

fn ids(t: &mut Tally) {
    let lists = "lights dynamic_models samples_3d samples_2d effects effects_v2 vertex_modifiers";
    for list in lists.split(' ') {
        t.boundary("scn.duplicate-id", &format!("{list}.records[1].id"), 40, 41);
    }
    let twins = |name, record: Spelt, kind| {
        let list = list(name, "", [record.clone(), record]);
        scene([version(), misc(0), list, labels(&[(kind, 5)]), dataset(32)])
    };
    let second = "sections[2].records[1].id";
    t.fires(&twins("[FOModels_v4]", fo_model(5), 2), &[("scn.duplicate-id", second)]);
    t.fires(&twins("[Models_v3]", model(5), 3), &[("scn.duplicate-model-id", second)]);
    t.fires(&twins("[Triggers]", trigger(5, 2), 4), &[("scn.duplicate-id", second)]);

    let system = |path: &str| at(&format!("waypoint_system.{path}"));
    // Links to the second waypoint or group go to the first, which leaves it free to be renamed.
    let relinked = |links: &[&str], id: i32| {
        links.iter().fold(full(), |scene, link| scene.with(&system(link), id))
    };
    let (waypoint, group) = (system("waypoints[1].id"), system("groups[1].id"));
    let links = [
        "waypoints[0].walkable[1]",
        "waypoints[1].walkable[1]",
        "waypoints[1].jumpable[0]",
        "visible[0][0]",
        "visible[1][0]",
    ];
    t.fires(&relinked(&links, 41).with(&waypoint, 41), &[("scn.duplicate-id", &waypoint)]);
    let groups = relinked(&["groups[0].compatible[0]", "groups[1].compatible[0]"], 51);
    t.fires(&groups.with(&group, 51), &[("scn.duplicate-group-id", &group)]);
    // 1 would do as a position, 51 as a group and 41 as a waypoint.
    for link in links {
        t.boundary("scn.waypoint-link", &format!("waypoint_system.{link}"), 41, 1);
    }
    t.boundary("scn.waypoint-link", "waypoint_system.visible[1][1]", 42, 51);
    t.boundary("scn.group-link", "waypoint_system.groups[1].compatible[1]", 52, 41);
}

fn values(t: &mut Tally) {
    t.boundary("scn.fog-type", "misc.fog_type", 3u8, 4);
    t.boundary("scn.non-finite", "misc.fog_distance", f32::MAX.into(), f64::INFINITY);
    t.boundary("scn.non-finite", "dynamic_models.records[1].part3.parameters[6]", -0.0, f64::NAN);
    t.boundary("scn.boolean", "models.records[1].visual_only", 1u8, 2);
    t.boundary("scn.boolean", "dataset.unknown4", 0, 0x100);
    t.boundary("scn.nul-in-string", "version.author", "a\u{FF}\u{1}", "am\0");
    t.boundary("scn.unlisted-value", "triggers.records[1].kind", 55, 56);
    t.boundary("scn.unlisted-value", "behaviours.records[1].kind", 904, 905);
    t.boundary("scn.unlisted-value", "fo_models.records[1].render_type", 11, 12);
    t.boundary("scn.unlisted-value", "dataset.scene_type", 2, 3);
    t.boundary("scn.volume", "samples_3d.records[1].volume", 100, 101);
    t.boundary("scn.volume", "samples_2d.records[1].volume", 100, 101);
    for kind in [0, 2, 127, 130] {
        let lights = everything_with([list("[Lights]", "lights", [light(1, 1), light(2, kind)])]);
        t.fires(&lights, &[("scn.light-kind", &at("lights.records[1].kind"))]);
    }
}

fn objects(t: &mut Tally) {
    let second = at("behaviours.records[1].model_id");
    t.fires(&full().with(&second, 41), &[("scn.multiple-behaviours", &second)]);
    t.fires(&full().with(&second, 43), &[("scn.behaviour-model", &second)]);
    let wiggling = |wiggle: i32| full().with(&at("models.records[1].wiggle"), wiggle);
    t.fires(&wiggling(1), &[("scn.behaviour-wiggle", &second)]);
    t.fires(&wiggling(0), &[]);

    let extra = at("scene.records[7]");
    for label in [(2, 43), (3, 43), (4, 44), (3, 41)] {
        let labelled = everything_with([labels(&[&LABELS[..], &[label]].concat())]);
        t.fires(&labelled, &[("scn.stray-label", &extra)]);
        t.fires(&labelled.with(&format!("{extra}.kind"), 5), &[]);
    }
    for (kind, list) in [(2, "fo_models"), (3, "models"), (4, "triggers")] {
        let others: Vec<_> = LABELS.into_iter().filter(|&label| label != (kind, 42)).collect();
        let object = at(&format!("{list}.records[1]"));
        t.fires(&everything_with([labels(&others)]), &[("scn.missing-label", &object)]);
    }
    let unlabelled = scene([version(), misc(0), list("[Models_v3]", "", [model(1)]), dataset(32)]);
    t.fires(&unlabelled, &[("scn.missing-label", "sections[2].records[0]")]);
}

fn overworld(t: &mut Tally) {
    let (scene_type, waypoints) = (at("dataset.scene_type"), at("waypoint_system.waypoints"));
    let (outdoors, in_the_way) =
        (full().with(&scene_type, 0), ("scn.overworld-waypoints", &*waypoints));
    t.fires(&outdoors, &[("scn.missing-start", &scene_type), in_the_way]);
    t.fires(&outdoors.with(&at("triggers.records[2].kind"), 1), &[in_the_way]);
}

/// Scene `id`, whose second trigger is doorway 90, to `entry` in scene `target`.
fn with_doorway(id: i32, target: i32, entry: i32) -> Spelt {
    full()
        .with(&at("dataset.scene_id"), id)
        .with(&at("triggers.records[1].kind"), 0)
        .with(&at("triggers.records[1].params"), [90, entry, target])
}

fn doorways(t: &mut Tally) {
    let entry = at("triggers.records[1].params[1]");
    t.fires(&with_doorway(7, 7, 90), &[]);
    t.fires(&with_doorway(7, 7, 91), &[("scn.doorway-target", &entry)]);

    let own_entry = at("triggers.records[2].params[0]");
    let beside = |kind: i32, entry: i32| {
        with_doorway(7, 8, 1).with(&at("triggers.records[2].kind"), kind).with(&own_entry, entry)
    };
    t.fires(&beside(0, 90), &[("scn.duplicate-entry", &own_entry)]);
    t.fires(&beside(0, 91), &[]);
    t.fires(&beside(37, 90), &[]);

    let source = with_doorway(7, 8, 21);
    t.fires(&source, &[]);
    let broken = [("scn.doorway-target", &*entry, Some(source.place(&entry)))];
    // Each trigger of the target has 21 as its first parameter.
    let target = full().with(&at("dataset.scene_id"), 8);
    for (kind, is_entry) in [(0, true), (16, true), (37, true), (1, false), (18, false)] {
        let target = target.with(&at("triggers.records[2].kind"), kind);
        let findings = read(&source).validate_doorways(&read(&target));
        t.expect(&findings, if is_entry { &[] } else { &broken });
    }
    t.expect(&read(&source).validate_doorways(&read(&with_doorway(8, 7, 21))), &broken);
    for elsewhere in [full(), scene([])] {
        t.expect(&read(&source).validate_doorways(&read(&elsewhere)), &[]);
    }
}

#[test]
fn doorway_targets_are_the_other_scenes_once_each() {
    let leading_to = |targets: [i32; 3]| {
        let doorway = |scene: Spelt, (index, target): (usize, i32)| {
            let trigger = at(&format!("triggers.records[{index}]"));
            scene.with(&format!("{trigger}.kind"), 0).with(&format!("{trigger}.params[2]"), target)
        };
        read(&targets.into_iter().enumerate().fold(full(), doorway)).doorway_targets()
    };
    assert_eq!(leading_to([9, 8, 9]), [8, 9]);
    assert_eq!(leading_to([7, 8, 7]), [8]);
    assert!(read(&full()).doorway_targets().is_empty());
}
