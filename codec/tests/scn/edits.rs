//! Edits change what they should, keep labels and behaviours in step, and renumber nothing.

use serde_json::json;
use worldcodec::ErrorKind::*;
use worldcodec::scn::*;

use crate::builder::*;
use crate::spelt::Spelt;
use crate::support::*;

#[track_caller]
fn assert_writes(scene: &Scn, expected: &Spelt) {
    assert_bytes(&scene.encode().unwrap(), &expected.bytes, "the edited scene");
}

fn names(scene: &Scn) -> String {
    scene.sections.iter().map(Section::name).collect()
}

fn decoded_model(id: i32) -> Model {
    read(&scene([models(&[id])])).get::<Models>().unwrap().records[0].clone()
}

fn models(ids: &[i32]) -> Spelt {
    list("[Models_v3]", "models", ids.iter().copied().map(model))
}

fn behaviours(ids: &[i32]) -> Spelt {
    list("[Behaviours]", "behaviours", ids.iter().copied().map(behaviour))
}

#[test]
fn a_new_scene_has_the_editors_sections() {
    let scene = Scn::decode(&Scn::default().encode().unwrap()).unwrap();
    assert_eq!(
        names(&scene),
        "[Version][Misc][Backdrop][Lights][FOModels_v4][Models_v3][DynamicModels][Triggers]\
         [3DSamples_v2][2DSamples_v2][AmbientSound][Music][Effects_v2][Scene][VertexModifiers]\
         [Behaviours][Dataset][SceneOrigin][TextureProperties][WaypointSystem]"
    );
    let misc = scene.get::<Misc>().unwrap();
    assert_eq!(misc.world_dir, r"..\Resources\Worlds\");
    assert_eq!(misc.texture_dir, r"..\Resources\Textures\Worlds\");
    assert_eq!(scene.get::<Dataset>().unwrap().unknown4, Some(false.into()));
    assert_eq!(scene.get::<WaypointSystem>().unwrap().version, 6);
    assert_eq!(
        scene.validate().iter().map(|it| it.rule).collect::<Vec<_>>(),
        ["scn.missing-start"]
    );
}

#[test]
fn moving_a_trigger_changes_only_its_position() {
    let expected = full().with(&at("triggers.records[1].position"), [-1.0, 0.25, 9.0]);
    let mut scene = read(&full());
    let mut document = tree(&scene.to_json());
    document["sections"][7]["records"][1]["position"] = json!([-1, 0.25, 9]);
    assert_bytes(&encode_tree(&document), &expected.bytes, "in JSON");
    scene.get_mut::<Triggers>().unwrap().records[1].position = [-1.0, 0.25, 9.0];
    assert_writes(&scene, &expected);
}

#[test]
fn a_model_comes_and_goes_with_its_label_and_behaviour() {
    let mut scene = read(&full());
    scene.add_model(decoded_model(7), "label", Some(BehaviourKind::SWING)).unwrap();
    scene.add_model(decoded_model(43), "label", None).unwrap();
    let mut labelled = [&LABELS[..], &[(3, 7), (3, 43)]].concat();
    let added = [models(&[41, 42, 7, 43]), labels(&labelled), behaviours(&[41, 42, 7])];
    assert_writes(&scene, &everything_with(added));

    assert_eq!(scene.remove_model(41), Some(decoded_model(41)));
    assert_eq!(scene.remove_model(41), None);
    labelled.retain(|&label| label != (3, 41));
    let removed = [models(&[42, 7, 43]), labels(&labelled), behaviours(&[42, 7])];
    assert_writes(&scene, &everything_with(removed));
    assert_eq!(scene.validate(), []);
}

#[test]
fn triggers_and_decorations_come_and_go_with_their_labels() {
    let mut scene = read(&full());
    let (sphere, fern) = (scene.remove_trigger(42).unwrap(), scene.remove_fo_model(41).unwrap());
    let left = [(4, 41), (3, 42), (3, 41), (4, 43), (2, 42)];
    let expected = |triggers: &[Spelt], decorations: &[i32], labelled: &[(usize, i32)]| {
        everything_with([
            list("[Triggers]", "triggers", triggers.to_vec()),
            list("[FOModels_v4]", "fo_models", decorations.iter().copied().map(fo_model)),
            labels(labelled),
        ])
    };
    let triggers = [trigger(41, 0), trigger(43, 2), trigger(42, 1)];
    assert_writes(&scene, &expected(&triggers[..2], &[42], &left));

    scene.add_trigger(sphere, "label").unwrap();
    scene.add_fo_model(fern, "label").unwrap();
    assert_writes(
        &scene,
        &expected(&triggers, &[42, 41], &[&left[..], &[(4, 42), (2, 41)]].concat()),
    );
}

#[test]
fn a_taken_id_is_refused_and_changes_nothing() {
    let mut scene = read(&full());
    let text = "there is already a model with id 42";
    assert_fails(scene.add_model(decoded_model(42), "", None), Refused, text);
    let point = Trigger::point(43, TriggerKind::SIGN, [0.0; 3]);
    assert_fails(scene.add_trigger(point, ""), Refused, "there is already a trigger with id 43");
    assert_writes(&scene, &full());
}

#[test]
fn a_new_object_does_not_inherit_what_was_left_behind() {
    let mut edited = read(&scene([models(&[]), labels(&[(3, 5), (4, 5)]), behaviours(&[5, 6])]));
    edited.add_model(decoded_model(5), "label", None).unwrap();
    assert_writes(&edited, &scene([models(&[5]), labels(&[(4, 5), (3, 5)]), behaviours(&[6])]));
}

#[test]
fn a_label_and_behaviour_stay_while_a_twin_has_their_id() {
    let mut edited = read(&scene([models(&[5, 5]), labels(&[(3, 5)]), behaviours(&[5])]));
    edited.remove_model(5).unwrap();
    assert_writes(&edited, &scene([models(&[5]), labels(&[(3, 5)]), behaviours(&[5])]));
}

#[test]
fn missing_sections_are_added_in_the_editors_order_but_not_by_a_removal() {
    let mut edited = read(&scene([misc(0), dataset(32)]));
    assert_eq!(edited.remove_model(1), None);
    edited.add_model(decoded_model(1), "", Some(BehaviourKind::SWING)).unwrap();
    edited.get_or_insert::<Version>().year = 2002;
    edited.get_or_insert::<SceneOrigin>();
    assert_eq!(edited.get_or_insert::<Version>().year, 2002);
    assert_eq!(
        names(&edited),
        "[Version][Misc][Models_v3][Scene][Behaviours][Dataset][SceneOrigin]"
    );

    let mut edited = read(&scene([models(&[5])]));
    edited.remove_model(5).unwrap();
    assert_writes(&edited, &scene([models(&[])]));
}

#[test]
fn of_repeated_sections_the_last_counts() {
    let mut edited = read(&scene([models(&[1]), version(), models(&[2, 3])]));
    assert_eq!(edited.get::<Models>().unwrap().records.len(), 2);
    assert_eq!((edited.remove_model(1), edited.get::<Misc>()), (None, None));
    edited.remove_model(2).unwrap();
    assert_writes(&edited, &scene([models(&[1]), version(), models(&[3])]));
}

#[test]
fn the_next_id_is_above_everything_that_names_one() {
    let next = |sections: &[Spelt]| {
        let scene = read(&scene(sections.to_vec()));
        [LabelKind::FO_MODEL, LabelKind::MODEL, LabelKind::TRIGGER].map(|kind| scene.next_id(kind))
    };
    assert_eq!(next(&[]), [Some(1); 3]);
    let decorations = list("[FOModels_v4]", "", [fo_model(4)]);
    let triggers = list("[Triggers]", "", [trigger(6, 2)]);
    assert_eq!(next(&[decorations, models(&[9, 2]), triggers]), [5, 10, 7].map(Some));
    assert_eq!(next(&[labels(&[(2, 20), (4, 30)]), behaviours(&[40])]), [21, 41, 31].map(Some));
    assert_eq!(next(&[models(&[-1])]), [Some(1), None, Some(1)]);
}

#[test]
fn a_point_trigger_faces_along_z() {
    let point = Trigger::point(3, TriggerKind::ITEM, [1.0, 2.0, 3.0]);
    assert_eq!((point.id, point.kind, point.shape), (3, TriggerKind(30), TriggerShape(2)));
    assert_eq!((point.position, point.direction), ([1.0, 2.0, 3.0], [0.0, 0.0, 1.0]));
}

#[test]
fn the_datasets_size_follows_its_last_flag() {
    let mut edited = read(&scene([dataset(36)]));
    edited.get_mut::<Dataset>().unwrap().unknown4 = None;
    assert_writes(&edited, &scene([dataset(32)]));
}

#[test]
fn a_field_that_disagrees_with_its_selector_has_no_encoding() {
    fn assert_refused<T: Into<Body> + 'static>(edit: fn(&mut T), text: &str) {
        let mut scene = read(&full());
        edit(scene.get_mut().unwrap());
        assert_fails(scene.encode(), Unencodable, text);
    }
    assert_refused::<Triggers>(
        |it| it.records[1].radius = None,
        "sections[7].records[1].radius: is missing, but needed when shape is sphere",
    );
    assert_refused::<Triggers>(
        |it| it.records[2].shape = TriggerShape(3),
        "sections[7].records[2].shape: 3 has no known layout; only [box, sphere, point] do",
    );
    assert_refused::<Misc>(
        |it| it.fog_type = FogType::NONE,
        "sections[1].fog_color: has no place unless fog_type is not none",
    );
    assert_refused::<Effects>(
        |it| it.records[0].unknown = Some([0; 4]),
        "sections[13].records[0].unknown: has no place unless version is 2",
    );
    assert_refused::<WaypointSystem>(
        |it| it.visible.clear(),
        "sections[21].visible: has 0 items, but needs 2 to match the record's other fields",
    );
    assert_refused::<WaypointSystem>(
        |it| (it.version, it.unknown, it.waypoints, it.visible) = (1, None, vec![], vec![]),
        "sections[21].groups: has no place unless version >= 2",
    );
}
