//! Holds a scene's doorways against the `sc_NNNN.scn` files beside it.

use std::path::PathBuf;
use std::sync::Arc;

use super::file::File;
use super::neighbours::{Memo, Neighbours};
use crate::Finding;
use crate::scn::{Entries, Scn};
use crate::storage::Key;

/// The scenes that doorways have led to. Each is read once, however many lead there.
#[derive(Default)]
pub(super) struct Doorways(Memo<(PathBuf, Option<Key>), Option<Arc<Entries>>>);

impl Doorways {
    pub(super) fn check(&self, scene: &Scn, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
        let targets = scene.doorway_targets().into_iter().filter_map(|id| {
            let neighbour = neighbours.beside(file, &format!("sc_{id:04}.scn"))?;
            self.0.get(neighbour.id(), || {
                let scene = Scn::decode_with(&neighbours.read(&neighbour)?, &neighbours.options());
                Entries::of(&scene.ok()?).map(Arc::new)
            })
        });
        let targets: Vec<_> = targets.collect();
        scene.validate_entries(targets.iter().map(Arc::as_ref))
    }
}
