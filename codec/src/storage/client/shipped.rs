//! Tells the archives that came with a client from those that a mod has added.

use std::path::{self, Path};

use super::is_data_folder;
use super::load_order::{build, is_base_archive, is_update};
use crate::storage::disk;

/// The last builds of Cataclysm and of Mists. A mod's update has a higher number.
const LAST_CATA_BUILD: u32 = 15595;
const LAST_MOP_BUILD: u32 = 18414;

/// Whether this file has the name and the place of one of Blizzard's archives in an install, by
/// the path given or by the one that its links lead to.
pub(crate) fn is_shipped_archive(file: &Path) -> bool {
    [path::absolute(file), file.canonicalize()].iter().flatten().any(|file| is_shipped(file))
}

fn is_shipped(file: &Path) -> bool {
    let lower = |name: Option<&std::ffi::OsStr>| Some(name?.to_str()?.to_ascii_lowercase());
    let name = lower(file.file_name());
    let Some(name) = name.as_ref().and_then(|name| name.strip_suffix(".mpq")) else { return false };
    let Some(data) = file.ancestors().skip(1).take(2).find(|it| is_data_folder(it)) else {
        return false;
    };
    let has = |archive: &str| disk::locate(data, archive).is_ok_and(|path| path.exists());
    let folder = lower(file.parent().and_then(Path::file_name));
    let words =
        name.split('-').map(|word| if Some(word) == folder.as_deref() { "L" } else { word });
    match words.collect::<Vec<_>>().join("-").as_str() {
        "patch" | "patch-2" | "patch-L" | "patch-L-2" => true,
        "patch-3" | "patch-L-3" => has("lichking.mpq"),
        _ if is_update(name) => {
            let last = if has("expansion4.mpq") { LAST_MOP_BUILD } else { LAST_CATA_BUILD };
            build(name).is_some_and(|build| build <= last)
        }
        pattern => is_base_archive(pattern),
    }
}
