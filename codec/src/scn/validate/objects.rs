//! The contracts between sections. Of a repeated section, the last counts.

use std::collections::{HashMap, HashSet};

use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::counted;
use crate::scn::edit::Object;
use crate::scn::records::*;
use crate::scn::{Body, Scn, rules};

pub(super) fn check(scene: &Scn, findings: &mut Findings) {
    labels::<FoModel>(scene, findings);
    labels::<Model>(scene, findings);
    labels::<Trigger>(scene, findings);
    behaviours(scene, findings);
    overworld(scene, findings);
    entries(scene, scene, findings);
}

fn find<T: Into<Body> + 'static>(scene: &Scn) -> Option<(usize, &T)> {
    scene.position::<T>().zip(scene.get())
}

fn labels<T: Object>(scene: &Scn, findings: &mut Findings) {
    let (objects, kind) = (scene.objects::<T>(), T::KIND);
    let mut is_labelled: HashMap<_, _> =
        objects.iter().map(|object| (object.id(), false)).collect();
    if let Some((section, labels)) = find::<Labels>(scene) {
        for (index, Label { id, .. }) in
            labels.records.iter().enumerate().filter(|(_, label)| label.kind == kind)
        {
            let problem = match is_labelled.get_mut(id).map(|is| std::mem::replace(is, true)) {
                None => "does not exist",
                Some(true) => "already has a label",
                Some(false) => continue,
            };
            report!(
                findings,
                rules::STRAY_LABEL,
                path!["sections", section, "records", index],
                "{kind:?} {id} {problem}"
            );
        }
    }
    let Some(section) = scene.position::<T::Section>() else { return };
    for (index, object) in
        objects.iter().enumerate().filter(|(_, object)| !is_labelled[&object.id()])
    {
        report!(
            findings,
            rules::MISSING_LABEL,
            path!["sections", section, "records", index],
            "{kind:?} {} has no entry in [Scene]",
            object.id()
        );
    }
}

fn behaviours(scene: &Scn, findings: &mut Findings) {
    let Some((section, behaviours)) = find::<Behaviours>(scene) else { return };
    let wiggles: HashMap<_, _> =
        scene.objects::<Model>().iter().map(|model| (model.id, model.wiggle)).collect();
    for (index, Behaviour { model_id, .. }) in behaviours.records.iter().enumerate() {
        let place = path!["sections", section, "records", index, "model_id"];
        match wiggles.get(model_id) {
            None => {
                report!(findings, rules::BEHAVIOUR_MODEL, place, "there is no model {model_id}")
            }
            Some(wiggle @ 1..) => report!(
                findings,
                rules::BEHAVIOUR_WIGGLE,
                place,
                "model {model_id} also has a wiggle of {wiggle}"
            ),
            Some(_) => {}
        }
    }
}

fn overworld(scene: &Scn, findings: &mut Findings) {
    let Some((section, Dataset { scene_type: SceneType::OVERWORLD, .. })) = find(scene) else {
        return;
    };
    if !scene.objects::<Trigger>().iter().any(|it| it.kind == TriggerKind::SINGLEPLAYER_STARTPOINT)
    {
        report!(
            findings,
            rules::MISSING_START,
            path!["sections", section, "scene_type"],
            "an overworld scene has no singleplayer_startpoint trigger"
        );
    }
    if let Some((section, system)) =
        find::<WaypointSystem>(scene).filter(|(_, it)| !it.waypoints.is_empty())
    {
        report!(
            findings,
            rules::OVERWORLD_WAYPOINTS,
            path!["sections", section, "waypoints"],
            "an overworld scene has {}",
            counted(system.waypoints.len(), "waypoint")
        );
    }
}

pub(super) struct Doorway {
    index: usize,
    entry: u32,
    pub(super) scene: u32,
}

pub(super) fn doorways(scene: &Scn) -> impl Iterator<Item = Doorway> {
    let triggers = scene.objects::<Trigger>().iter().enumerate();
    triggers.filter(|(_, trigger)| trigger.kind == TriggerKind::DOORWAY).map(
        |(index, &Trigger { params: [_, entry, scene, _], .. })| Doorway { index, entry, scene },
    )
}

pub(super) fn scene_id(scene: &Scn) -> Option<u32> {
    scene.get::<Dataset>().map(|dataset| dataset.scene_id)
}

/// Holds the doorways that lead from `scene` to `target` against the entries there.
pub(super) fn entries(scene: &Scn, target: &Scn, findings: &mut Findings) {
    let (Some(section), Some(target_id)) = (scene.position::<Triggers>(), scene_id(target)) else {
        return;
    };
    let is_entry = |it: &&Trigger| {
        matches!(it.kind, TriggerKind::DOORWAY | TriggerKind::ELEVATOR | TriggerKind::RUNE_TARGET)
    };
    let entries: HashSet<_> =
        target.objects::<Trigger>().iter().filter(is_entry).map(|it| it.params[0]).collect();
    for Doorway { index, entry, .. } in
        doorways(scene).filter(|it| it.scene == target_id && !entries.contains(&it.entry))
    {
        report!(
            findings,
            rules::DOORWAY_TARGET,
            path!["sections", section, "records", index, "params", 1],
            "scene {target_id} has no entry {entry}"
        );
    }
}
