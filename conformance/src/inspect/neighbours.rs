//! The rules that need a second file. A neighbour that is absent or unreadable proves nothing,
//! so it gives no finding.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use worldcodec::scn::Scn;
use worldcodec::wld::Wld;
use worldcodec::{Finding, ReadOptions};

use super::archive::Archive;
use super::location::read_path;

/// Holds a scene's doorways against the `sc_NNNN.scn` files beside it.
pub(super) fn doorways(path: &Path, bytes: &[u8], max_size: u64) -> Vec<Finding> {
    let decode = |bytes: &[u8]| Scn::decode_with(bytes, &ReadOptions::new().max_size(max_size));
    let Ok(scene) = decode(bytes) else { return Vec::new() };
    let ids = scene.doorway_targets();
    if ids.is_empty() {
        return Vec::new();
    }
    let siblings = Siblings::of(path);
    let paths = ids.into_iter().filter_map(|id| siblings.file(&format!("sc_{id:04}.scn")));
    let targets = paths.filter_map(|path| decode(&read_path(path, max_size).ok()?).ok());
    targets.flat_map(|target| scene.validate_doorways(&target)).collect()
}

/// Holds the `objects.wld` of `zone.s3d` against the models in `zone_obj.s3d`, and in
/// `zone_2_obj.s3d` where a zone has that too.
pub(super) fn placements(archive: &Path, bytes: &[u8], max_size: u64) -> Vec<Finding> {
    let decode = |bytes: &[u8]| Wld::decode_with(bytes, &ReadOptions::new().max_size(max_size));
    let (Some(zone), Ok(objects)) = (archive.file_stem(), decode(bytes)) else { return Vec::new() };
    let (zone, siblings) = (zone.to_string_lossy(), Siblings::of(archive));
    let models = |suffix: &str| {
        let archive =
            Archive::open(siblings.file(&format!("{zone}{suffix}.s3d"))?, max_size).ok()?;
        let mut names = archive.names().ok()??.into_iter();
        let name = names.find(|name| name.to_ascii_lowercase().ends_with(".wld"))?;
        decode(&archive.read(&name, max_size).ok()?).ok()
    };
    let models = ["_obj", "_2_obj"].into_iter().filter_map(models);
    models.flat_map(|models| objects.validate_placements(&models)).collect()
}

/// A folder's entries by their names in lower case, as the games find them on Windows.
struct Siblings(HashMap<String, PathBuf>);

impl Siblings {
    fn of(path: &Path) -> Self {
        let entries = fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.map(|entry| (entry.file_name(), entry.path())).collect();
        entries.sort_unstable();
        let folded = |(name, path): (std::ffi::OsString, _)| {
            (name.to_string_lossy().to_ascii_lowercase(), path)
        };
        Self(entries.into_iter().map(folded).collect())
    }

    fn file(&self, name: &str) -> Option<&Path> {
        self.0.get(&name.to_ascii_lowercase()).map(PathBuf::as_path).filter(|path| path.is_file())
    }
}
