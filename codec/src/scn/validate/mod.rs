//! Checks a scene against its contracts.

mod framing;
mod objects;
mod records;

use super::Scn;
use crate::Finding;
use crate::core::finding::Findings;
use crate::root::validate_with;

pub(super) fn file(scene: &Scn, findings: &mut Findings) {
    framing::check(scene, findings);
    records::check(scene, findings);
    objects::check(scene, findings);
}

impl Scn {
    /// The ids of the other scenes that this one's doorways lead to, ascending.
    pub fn doorway_targets(&self) -> Vec<u32> {
        let mut targets: Vec<_> = objects::doorways(self).map(|doorway| doorway.scene).collect();
        targets.retain(|&target| Some(target) != objects::scene_id(self));
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// Checks that each doorway to `target` finds its entry there. [`validate`](Self::validate)
    /// sees only the doorways that stay in this scene.
    pub fn validate_doorways(&self, target: &Self) -> Vec<Finding> {
        validate_with(self, |findings| objects::entries(self, target, findings))
    }
}
