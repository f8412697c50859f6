//! Checks a map against its contracts.

mod companions;
mod framing;
mod objects;
mod places;
mod terrain;

use super::Wdl;
use crate::core::finding::Findings;

pub(super) use framing::{looks_wiped, suits_old_clients};

pub(super) fn file(map: &Wdl, findings: &mut Findings) {
    framing::check(map, findings);
    terrain::check(map, findings);
    objects::check(map, findings);
    places::check(map, findings);
}
