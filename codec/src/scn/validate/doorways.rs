//! The contracts between doorways and the entries that they lead to.

use std::collections::{HashMap, HashSet};

use crate::Finding;
use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::root::validate_with;
use crate::scn::{Dataset, Scn, Trigger, TriggerKind, Triggers, rules};

/// Where a player can arrive in a scene: as much of it as another scene's doorways depend on.
pub(crate) struct Entries {
    scene_id: u32,
    ids: HashSet<u32>,
}

impl Entries {
    /// `None` if the scene has no id, so that nothing leads to it.
    pub(crate) fn of(scene: &Scn) -> Option<Self> {
        const KINDS: [TriggerKind; 3] =
            [TriggerKind::DOORWAY, TriggerKind::ELEVATOR, TriggerKind::RUNE_TARGET];
        let entries = scene.objects::<Trigger>().iter().filter(|it| KINDS.contains(&it.kind));
        Some(Self { scene_id: scene_id(scene)?, ids: entries.map(|it| it.params[0]).collect() })
    }
}

struct Doorway {
    index: usize,
    own_entry: u32,
    target_entry: u32,
    target_scene: u32,
}

fn doorways(scene: &Scn) -> impl Iterator<Item = Doorway> {
    let triggers = scene.objects::<Trigger>().iter().enumerate();
    triggers.filter(|(_, trigger)| trigger.kind == TriggerKind::DOORWAY).map(|(index, trigger)| {
        let [own_entry, target_entry, target_scene, _] = trigger.params;
        Doorway { index, own_entry, target_entry, target_scene }
    })
}

fn scene_id(scene: &Scn) -> Option<u32> {
    scene.get::<Dataset>().map(|dataset| dataset.scene_id)
}

pub(super) fn check(scene: &Scn, findings: &mut Findings) {
    let Some(section) = scene.position::<Triggers>() else { return };
    let mut firsts = HashMap::new();
    for Doorway { index, own_entry, .. } in doorways(scene) {
        let first = *firsts.entry(own_entry).or_insert(index);
        if first != index {
            report!(
                findings,
                rules::DUPLICATE_ENTRY,
                path!["sections", section, "records", index, "params", 0],
                "{own_entry} is also the entry id of the doorway records[{first}]"
            );
        }
    }
    targets(scene, &Entries::of(scene), findings);
}

/// Holds the doorways that lead from `scene` to any of `targets` against the entries there.
fn targets<'a>(
    scene: &Scn,
    targets: impl IntoIterator<Item = &'a Entries>,
    findings: &mut Findings,
) {
    let Some(section) = scene.position::<Triggers>() else { return };
    let targets: HashMap<_, _> = targets.into_iter().map(|it| (it.scene_id, &it.ids)).collect();
    for Doorway { index, target_entry, target_scene, .. } in doorways(scene) {
        if targets.get(&target_scene).is_some_and(|entries| !entries.contains(&target_entry)) {
            report!(
                findings,
                rules::DOORWAY_TARGET,
                path!["sections", section, "records", index, "params", 1],
                "scene {target_scene} has no entry {target_entry}"
            );
        }
    }
}

impl Scn {
    /// The ids of the other scenes that this one's doorways lead to, ascending.
    pub fn doorway_targets(&self) -> Vec<u32> {
        let own = scene_id(self);
        let mut targets: Vec<_> = doorways(self).map(|doorway| doorway.target_scene).collect();
        targets.retain(|&target| Some(target) != own);
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// Checks that each doorway to `target` finds its entry there. [`validate`](Self::validate)
    /// sees only the doorways that stay in this scene.
    pub fn validate_doorways(&self, target: &Self) -> Vec<Finding> {
        self.validate_entries(&Entries::of(target))
    }

    pub(crate) fn validate_entries<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entries>,
    ) -> Vec<Finding> {
        validate_with(self, |findings| targets(self, entries, findings))
    }
}
