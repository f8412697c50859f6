//! Checks a scene against its contracts.

pub(super) mod doorways;
mod framing;
mod objects;
mod records;

use super::Scn;
use crate::core::finding::Findings;

pub(super) fn file(scene: &Scn, findings: &mut Findings) {
    framing::check(scene, findings);
    records::check(scene, findings);
    objects::check(scene, findings);
    doorways::check(scene, findings);
}
