//! The contracts between sections. Of a repeated section, the last counts.

use std::collections::HashMap;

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
