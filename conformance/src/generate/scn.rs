//! Valid scenes.

use worldcodec::Format;
use worldcodec::scn::{
    Behaviours, Body, Dataset, Label, LabelKind, Labels, Models, SceneType, Scn, Section,
    WaypointSystem,
};

use super::filler::Filler;
use super::shaped::Choice;
use super::undisputed;
use crate::census::Census;
use crate::census::disputes::is_disputed_type;

/// A scene with a random third of the sections, in the editor's order.
pub(crate) fn scene(filler: &mut Filler<'_, '_, '_>) -> Scn {
    let maybe = |index| filler.entropy.one_in(3).then(|| filler.make_type(index));
    of_sections((0..Body::TYPES.len()).filter_map(maybe).collect())
}

pub(crate) fn undisputed_types() -> Vec<&'static str> {
    Body::TYPES.iter().map(|&(_, name)| name).filter(|name| !is_disputed_type(name)).collect()
}

/// A scene with the editor's sections. Those of the given types are filled, and other lists empty.
pub(crate) fn with_types(filler: &mut Filler<'_, '_, '_>, types: &[&str]) -> Scn {
    let editor = Scn::new();
    let is_about_models = types.iter().any(|name| matches!(*name, "behaviours" | "scene"));
    let mut sections = Vec::new();
    for (index, &(_, name)) in Body::TYPES.iter().enumerate() {
        let usual = editor.sections.iter().find(|section| section.body.type_name() == name);
        sections.extend(match usual {
            _ if types.contains(&name) || (name == "models" && is_about_models) => {
                Some(filler.make_type(index))
            }
            Some(_) if matches!(name, "version" | "misc" | "backdrop" | "dataset") => {
                let shape = Census::built_in().plainest_first(Format::Scn, name).into_iter().next();
                shape.and_then(|shape| filler.shaped(shape, Choice::default()))
            }
            usual => usual.cloned(),
        });
    }
    let mut scene = of_sections(sections);
    scene.reset_layout();
    scene
}

/// As [`with_types`], without a finding or an open question.
pub(crate) fn specimen(filler: &mut Filler<'_, '_, '_>, types: &[&str]) -> Scn {
    filler.script.variant = Some(("Light.kind".into(), 2));
    undisputed(with_types(filler, types))
}

/// A scene whose sections have been made to agree with each other.
pub(crate) fn of_sections(mut sections: Vec<Section>) -> Scn {
    sections.iter_mut().for_each(|section| settle(&mut section.body));
    let mut scene = Scn::new();
    scene.sections = sections;
    link(&mut scene);
    scene
}

/// The same for a scene one of whose lists has been made long.
pub(super) fn grown(mut scene: Scn) -> Scn {
    let behaviours = scene.get::<Behaviours>().map_or(0, |list| list.records.len());
    if let Some(Models { records, .. }) =
        scene.get_mut::<Models>().filter(|it| it.records.len() < behaviours)
    {
        *records = records.iter().cycle().take(behaviours).cloned().collect();
    }
    let labels = scene.get::<Labels>().cloned();
    let mut scene = of_sections(scene.sections);
    // Labels are made anew for the objects, which would undo a long one.
    let old = labels.iter().flat_map(|it| &it.records).take(1);
    let new = scene.get_mut::<Labels>().into_iter().flat_map(|it| &mut it.records);
    new.zip(old).for_each(|(new, old)| new.label = old.label.clone());
    scene
}

/// Ids have gaps and do not start at 0, as in the real scene.
fn id_of(index: usize) -> u32 {
    3 + 4 * index as u32
}

fn settle(body: &mut Body) {
    macro_rules! number {
        ($list:expr) => {
            $list.records.iter_mut().enumerate().for_each(|(index, it)| it.id = id_of(index))
        };
    }
    match body {
        Body::Lights(list) => number!(list),
        Body::FoModels(list) => number!(list),
        Body::Models(list) => number!(list),
        Body::DynamicModels(list) => number!(list),
        Body::Triggers(list) => {
            number!(list);
            // No doorway leads back into this scene.
            list.records.iter_mut().for_each(|trigger| trigger.params[2] |= 0x1000);
        }
        Body::Samples3d(list) => number!(list),
        Body::Samples2d(list) => number!(list),
        Body::Effects(list) => number!(list),
        Body::EffectsV2(list) => number!(list),
        Body::VertexModifiers(list) => number!(list),
        Body::Behaviours(list) => {
            list.records.iter_mut().enumerate().for_each(|(index, it)| it.model_id = id_of(index))
        }
        Body::WaypointSystem(system) => settle_waypoints(system),
        _ => {}
    }
}

fn settle_waypoints(system: &mut WaypointSystem) {
    let within = |ids: &mut Vec<u32>, count: usize| {
        ids.iter_mut().for_each(|id| *id = id_of(count - 1 - *id as usize % count))
    };
    let (waypoints, groups) = (system.waypoints.len(), system.groups.len());
    for (index, waypoint) in system.waypoints.iter_mut().enumerate() {
        waypoint.id = id_of(index);
        waypoint.group = waypoint.group.map(|group| id_of(group as usize % groups.max(1)));
        within(&mut waypoint.walkable, waypoints);
        within(&mut waypoint.jumpable, waypoints);
    }
    system.visible.iter_mut().for_each(|ids| within(ids, waypoints));
    for (index, group) in system.groups.iter_mut().enumerate() {
        group.id = id_of(index);
        within(&mut group.compatible, groups);
    }
}

/// Makes the sections agree with each other, where the scene has them.
fn link(scene: &mut Scn) {
    let behaviours = scene.get::<Behaviours>().map_or(0, |list| list.records.len());
    if let Some(models) = scene.get_mut::<Models>() {
        let count = models.records.len();
        models.records.iter_mut().take(behaviours).for_each(|model| model.wiggle = -1);
        scene.get_mut::<Behaviours>().into_iter().for_each(|list| list.records.truncate(count));
    }
    let objects = scene.sections.iter().flat_map(|section| {
        let (kind, count) = match &section.body {
            Body::FoModels(list) => (LabelKind::FO_MODEL, list.records.len()),
            Body::Models(list) => (LabelKind::MODEL, list.records.len()),
            Body::Triggers(list) => (LabelKind::TRIGGER, list.records.len()),
            _ => (LabelKind::MODEL, 0),
        };
        (0..count).map(move |index| {
            let mut label = Label::default();
            (label.label, label.id, label.kind) =
                (format!("object{index}").as_str().into(), id_of(index), kind);
            label
        })
    });
    let objects: Vec<_> = objects.collect();
    if let Some(labels) = scene.get_mut::<Labels>().filter(|_| !objects.is_empty()) {
        labels.records = objects;
    }
    if let Some(dataset) =
        scene.get_mut::<Dataset>().filter(|it| it.scene_type == SceneType::OVERWORLD)
    {
        dataset.scene_type = SceneType::ARENA;
    }
}
