//! Holds a scene's doorways against the `sc_NNNN.scn` files beside it.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::file::File;
use super::neighbours::{Memo, Neighbours};
use crate::Finding;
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
        // Validation goes through both scenes, so it is asked only to word what is known to be wrong.
        let broken = targets.filter_map(|target| target.if_lacking(wanted.get(&target.scene_id)?));
        broken.flat_map(|target| scene.validate_doorways(&target)).collect()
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

    /// If some of `wanted` is not here, a scene that has just those of them that are.
    fn if_lacking(&self, wanted: &[u32]) -> Option<Scn> {
        if wanted.iter().all(|entry| self.entries.contains(entry)) {
            return None;
        }
        let present = wanted.iter().filter(|entry| self.entries.contains(entry)).map(|&entry| {
            let mut trigger = Trigger::point(0, TriggerKind::DOORWAY, [0.0; 3]);
            trigger.params[0] = entry;
            trigger
        });
        let mut scene = Scn::new();
        scene.get_or_insert::<Dataset>().scene_id = self.scene_id;
        scene.get_or_insert::<Triggers>().records = present.collect();
        Some(scene)
    }
}

fn triggers(scene: &Scn) -> impl Iterator<Item = &Trigger> {
    scene.get::<Triggers>().into_iter().flat_map(|triggers| &triggers.records)
}
