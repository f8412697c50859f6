//! The SCN cases.

use serde_json::json;
use worldcodec::scn::{Body, Models, Scn, Triggers};
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use super::{Group, slug};
use crate::generate::edits::record_json;
use crate::generate::entropy::Entropy;
use crate::generate::filler::{Filler, Script};
use crate::generate::scn::{scene, settle_disputes};
use crate::generate::specimen;
use crate::mutation::File;
use crate::{Case, Edit};

pub(super) fn add(cases: &mut Vec<Case>) {
    let mut group = Group { cases, format: Format::Scn, prefix: "scn".into() };
    let mut shortest = Scn::new();
    shortest.sections.clear();
    group.read("shortest", "A scene of no sections must not gain any.", shortest.clone());
    let mut editor = Scn::new();
    editor.get_or_insert::<worldcodec::scn::Dataset>().scene_type =
        worldcodec::scn::SceneType::ARENA;
    group.read(
        "editor-order",
        "The editor writes its empty sections, in this order.",
        editor.clone(),
    );

    for (index, &(_, name)) in Body::TYPES.iter().enumerate() {
        let alone = |filler: &mut Filler<'_, '_, '_>| scene(filler, |_, other| other == index);
        let fullest = group.shapes(name, |filler| {
            let mut scene = alone(filler);
            settle_disputes(&mut scene);
            scene.into()
        });
        let is_own = |path: &str| path.starts_with("sections[0].") && !path.contains("[1]");
        group.hostile_counts(&format!("{}/huge", slug(name)), &fullest, |path| {
            is_own(path) && !path.contains(".type")
        });
        group.cuts(&format!("{}/cut", slug(name)), &fullest, |path| {
            is_own(path) && !path.contains(".type") && !path.contains(".part")
        });
        if matches!(name, "lights" | "samples_3d") {
            let disputed = alone(&mut Filler::new(&mut Entropy::Seeded(1), Script::full()));
            group.read(
                &format!("{}/float-distances", slug(name)),
                "Some sources read these floats as integers; their bits have to come back.",
                disputed,
            );
        }
    }

    let document = specimen(Format::Scn, Expansion::Vanilla, 1);
    let everything = File::of(&document);
    group.read_file("everything", "Every section, with two records each.", everything.clone());
    group.mutations(&everything, &File::of(&editor.clone().into()));
    group.cuts("cut", &File::of(&shortest.into()), |_| true);
    edits(&mut group, &document, &everything, &File::of(&editor.into()));
}

fn edits(group: &mut Group<'_>, document: &Document, full: &File, empty: &File) {
    let Document::Scn(scene) = document else { return };
    let with_id = |mut record: serde_json::Value, id: u32| {
        record["id"] = id.into();
        record
    };
    let model = |id, behaviour| Edit::AddModel {
        model: with_id(record_json(scene.get::<Models>().cloned().unwrap_or_default()), id),
        label: "added".into(),
        behaviour,
    };
    let trigger = |id| Edit::AddTrigger {
        trigger: with_id(record_json(scene.get::<Triggers>().cloned().unwrap_or_default()), id),
        label: String::new(),
    };
    let triggers =
        scene.sections.iter().position(|it| matches!(it.body, Body::Triggers(_))).unwrap_or(0);
    let set = |field: &str, value| Edit::Set {
        path: format!("sections[{triggers}].records[0].{field}"),
        value,
    };
    group.edit(
        "move-trigger",
        "Moving a trigger changes only its position's bytes.",
        full,
        [set("position", json!([1.5, -2.0, 3.25]))],
    );
    group.edit(
        "longer-text",
        "A string's length follows its text.",
        full,
        [set("text", json!("a longer text"))],
    );
    group.edit("add-model", "A new model gets a label.", full, [model(20, None)]);
    group.edit(
        "add-model-with-behaviour",
        "A new model gets its behaviour.",
        full,
        [model(20, Some(900))],
    );
    group.edit(
        "add-first-model",
        "The counts of empty sections follow.",
        empty,
        [model(1, Some(1000))],
    );
    group.edit("add-model-id-taken", "Two models must not share an id.", full, [model(3, None)]);
    group.edit(
        "remove-model",
        "The model's label and behaviour go too, and no id changes.",
        full,
        [Edit::RemoveModel { id: 3 }],
    );
    group.edit(
        "remove-all-models",
        "An emptied section stays.",
        full,
        [Edit::RemoveModel { id: 3 }, Edit::RemoveModel { id: 7 }],
    );
    group.edit("add-trigger", "A new trigger gets a label.", full, [trigger(5)]);
    group.edit(
        "remove-trigger",
        "Only the trigger's label goes, not a model's with the same id.",
        full,
        [Edit::RemoveTrigger { id: 3 }],
    );
}
