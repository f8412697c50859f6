//! Edits of a scene.

use serde_json::json;

use super::super::Group;
use super::super::scn::with;
use super::changed;
use crate::Edit;
use crate::file::File;

/// Generated records have the ids 3 and 7, in every list.
const FIRST: u32 = 3;
const LAST: u32 = 7;

pub(in crate::suite) fn add(group: &mut Group) {
    let objects = with(&["models", "triggers", "behaviours", "scene"]);
    labelled(group, &objects);
    values(group, &objects);
    lists(group);
    let purpose = "An edit leaves the odd spelling of the rest as it was.";
    for oddity in [
        "bytes-after-end",
        "cd-padding",
        "boolean-205",
        "backdrop-last",
        "unlisted-trigger",
        "non-ascii-string",
    ] {
        if let Some(file) = objects.with(oddity) {
            group.edit(
                &format!("remove-model-with-{oddity}"),
                purpose,
                &file,
                [Edit::RemoveModel { id: FIRST }],
            );
        }
    }
}

fn labelled(group: &mut Group, full: &File) {
    let record = |list: &str, id: u32| {
        changed(full.json(&format!("sections[@{list}].records[0]")), "id", id)
    };
    let model = |id, behaviour| Edit::AddModel {
        model: record("models", id),
        label: "added".into(),
        behaviour,
    };
    let trigger =
        |id, label: &str| Edit::AddTrigger { trigger: record("triggers", id), label: label.into() };
    let (remove, empty) = (|id| Edit::RemoveModel { id }, with(&[]));
    group.edit("add-model", "A new model gets a label.", full, [model(20, None)]);
    group.edit(
        "add-model-with-behaviour",
        "A new model gets its behaviour.",
        full,
        [model(20, Some(900))],
    );
    group.edit(
        "add-model-with-low-id",
        "A new model goes last, whatever its id.",
        full,
        [model(1, Some(900))],
    );
    group.edit(
        "add-first-model",
        "The counts of empty sections follow.",
        &empty,
        [model(1, Some(1000))],
    );
    group.edit(
        "add-model-id-taken",
        "Two models must not share an id.",
        full,
        [model(FIRST, None)],
    );
    group.edit(
        "remove-model",
        "The model's label and behaviour go too, and no id changes.",
        full,
        [remove(FIRST)],
    );
    group.edit(
        "remove-last-model",
        "A model is found by its id, and not by its place.",
        full,
        [remove(LAST)],
    );
    group.edit(
        "remove-missing-model",
        "Id 1 is no model's, though one stands at index 1.",
        full,
        [remove(1)],
    );
    group.edit(
        "remove-all-models",
        "An emptied section stays.",
        full,
        [remove(FIRST), remove(LAST)],
    );
    group.edit(
        "replace-model",
        "An id is free again, and the old behaviour is gone.",
        full,
        [remove(FIRST), model(FIRST, None)],
    );
    group.edit("add-trigger", "A new trigger gets a label.", full, [trigger(5, "")]);
    group.edit(
        "add-first-trigger",
        "The counts of empty sections follow.",
        &empty,
        [trigger(5, "door")],
    );
    group.edit(
        "add-trigger-id-taken",
        "Two triggers must not share an id.",
        full,
        [trigger(LAST, "door")],
    );
    group.edit(
        "add-trigger-non-ascii",
        "Each character of a label is one byte.",
        full,
        [trigger(5, "T\u{FC}r")],
    );
    let purpose = "Only the trigger's label goes, not a model's with the same id.";
    group.edit("remove-trigger", purpose, full, [Edit::RemoveTrigger { id: FIRST }]);
    group.edit("remove-last-trigger", purpose, full, [Edit::RemoveTrigger { id: LAST }]);
}

fn values(group: &mut Group, full: &File) {
    let trigger =
        |field: &str, value| full.set(&format!("sections[@triggers].records[0].{field}"), value);
    group.edit(
        "move-trigger",
        "Moving a trigger changes only its position's bytes.",
        full,
        [trigger("position", json!([1.5, -2.0, 3.25]))],
    );
    group.edit(
        "longer-text",
        "A string's length follows its text.",
        full,
        [trigger("text", json!("a longer text"))],
    );
    group.edit(
        "empty-text",
        "An empty string keeps its length of 0.",
        full,
        [trigger("text", json!(""))],
    );
    group.edit(
        "rename-backdrop",
        "The backdrop stays where it is.",
        full,
        [full.set("sections[@backdrop].name", "night")],
    );
    group.edit(
        "set-author",
        "Every later section moves with the first one's size.",
        full,
        [full.set("sections[@version].author", "someone else")],
    );
}

fn lists(group: &mut Group) {
    for list in ["lights", "fo_models", "samples_3d", "effects_v2", "texture_properties"] {
        let (file, name) = (with(&[list]), super::super::slug(list));
        let place = format!("sections[@{list}].records[0]");
        let mut record = file.json(&place);
        record.get_mut("id").into_iter().for_each(|id| *id = 20.into());
        group.edit(
            &format!("insert-into-{name}"),
            "The section's count follows, and no id changes.",
            &file,
            [file.insert(&place, record)],
        );
        group.edit(
            &format!("remove-from-{name}"),
            "The section's count follows, and no id changes.",
            &file,
            [file.remove(&place)],
        );
    }
    let file = with(&["waypoint_system"]);
    let link = file.insert("sections[@waypoint_system].waypoints[0].walkable[0]", LAST);
    group.edit("link-waypoints", "A list within a record has a count of its own.", &file, [link]);
    group.edit(
        "remove-section",
        "An absent section must not be made up again.",
        &file,
        [file.remove("sections[@music]")],
    );
}
