//! Holds a scene's doorways against the `sc_NNNN.scn` files beside it.

use std::path::PathBuf;
use std::sync::Arc;

use super::file::{File, Place};
use super::neighbours::{Memo, Neighbours, folder_of};
use crate::Finding;
use crate::scn::{Entries, Scn};

/// The scenes that doorways have led to, by folder and id. Each is read once, however many lead there.
#[derive(Default)]
pub(super) struct Doorways(Memo<(PathBuf, u32), Target>);

type Target = Result<Option<Arc<Entries>>, Finding>;

impl Doorways {
    pub(super) fn check(&self, scene: &Scn, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
        let folder = match &file.place {
            Place::Disk(path) => path.with_file_name("."),
            Place::Member(container, entry) => {
                [&container.name, folder_of(&entry.name)].iter().collect()
            }
            Place::Piped(_) => return Vec::new(),
        };
        let (mut targets, mut findings) = (Vec::new(), Vec::new());
        for id in scene.doorway_targets() {
            let target = self.0.get((folder.clone(), id), || {
                let decode = |bytes: &[u8]| Scn::decode_with(bytes, &neighbours.options());
                let scene = neighbours.read(file, (&format!("sc_{id:04}.scn"), None), decode)?;
                Ok(scene.as_ref().and_then(Entries::of).map(Arc::new))
            });
            target.map_or_else(|finding| findings.push(finding), |target| targets.extend(target));
        }
        findings.extend(scene.validate_entries(targets.iter().map(Arc::as_ref)));
        findings
    }
}
