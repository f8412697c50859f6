//! Holds a scene's doorways against the `sc_NNNN.scn` files beside it.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::file::File;
use super::neighbours::{Memo, Neighbours};
use crate::Finding;
use crate::core::finding::MAX_LISTED_WARNINGS;
use crate::scn::{Dataset, Scn, Trigger, TriggerKind, Triggers};
use crate::storage::Key;

/// The scenes that doorways have led to. Each is read once, however many lead there.
#[derive(Default)]
pub(super) struct Doorways(Memo<(PathBuf, Option<Key>), Option<Arc<Target>>>);

/// As much of a scene as a doorway depends on.
struct Target {
    scene_id: u32,
    entries: HashSet<u32>,
}

impl Doorways {
    pub(super) fn check(&self, scene: &Scn, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
        let mut wanted = BTreeMap::<u32, Vec<u32>>::new();
        for doorway in triggers(scene).filter(|trigger| trigger.kind == TriggerKind::DOORWAY) {
            let [_, entry, scene_id, _] = doorway.params;
            wanted.entry(scene_id).or_default().push(entry);
        }
        let targets = scene.doorway_targets().into_iter().filter_map(|id| {
            let neighbour = neighbours.beside(file, &format!("sc_{id:04}.scn"))?;
            self.0.get(neighbour.id(), || {
                let scene = Scn::decode_with(&neighbours.read(&neighbour)?, &neighbours.options());
                Target::of(&scene.ok()?).map(Arc::new)
            })
        });
        let wanted_of =
            |target: &Target| wanted.get(&target.scene_id).map_or(&[][..], Vec::as_slice);
        let lacking = |target: &Target| target.count_lacking(wanted_of(target));
        let broken: Vec<_> = targets.filter(|target| lacking(target) > 0).collect();
        let count = broken.iter().map(|target| lacking(target)).sum();

        // Validation goes through both scenes, so it is asked only for what will be listed.
        let stand_ins = broken.iter().map(|target| target.stand_in(wanted_of(target)));
        let findings = stand_ins.flat_map(|target| scene.validate_doorways(&target));
        if count > MAX_LISTED_WARNINGS {
            return findings.take(1).map(|first| Finding { count, ..first }).collect();
        }
        findings.collect()
    }
}

impl Target {
    fn of(scene: &Scn) -> Option<Self> {
        const ENTRIES: [TriggerKind; 3] =
            [TriggerKind::DOORWAY, TriggerKind::ELEVATOR, TriggerKind::RUNE_TARGET];
        let entries = triggers(scene).filter(|trigger| ENTRIES.contains(&trigger.kind));
        let entries = entries.map(|trigger| trigger.params[0]).collect();
        Some(Self { scene_id: scene.get::<Dataset>()?.scene_id, entries })
    }

    fn count_lacking(&self, wanted: &[u32]) -> usize {
        wanted.iter().filter(|entry| !self.entries.contains(entry)).count()
    }

    /// A scene with the same id, and just those of the `wanted` entries that this one has.
    fn stand_in(&self, wanted: &[u32]) -> Scn {
        let present = wanted.iter().filter(|entry| self.entries.contains(entry)).map(|&entry| {
            let mut trigger = Trigger::point(0, TriggerKind::DOORWAY, [0.0; 3]);
            trigger.params[0] = entry;
            trigger
        });
        let mut scene = Scn::new();
        scene.get_or_insert::<Dataset>().scene_id = self.scene_id;
        scene.get_or_insert::<Triggers>().records = present.collect();
        scene
    }
}

fn triggers(scene: &Scn) -> impl Iterator<Item = &Trigger> {
    scene.get::<Triggers>().into_iter().flat_map(|triggers| &triggers.records)
}
