//! Tells the files that came with a client from those that a mod has added.

use std::path::Component::ParentDir;
use std::path::{self, Path, PathBuf};

use super::is_data_folder;
use super::load_order::{
    MOP_ARCHIVE, build, is_base_archive, is_update, last_shipped_build, pattern_of,
};
use crate::storage::{casc, disk};

/// Whether this file has the name and the place of one of Blizzard's archives in an install.
pub(crate) fn is_shipped_archive(file: &Path) -> bool {
    spellings(file).any(|file| is_shipped(&file))
}

/// Whether this file, which need not exist, lies in CASC storage or says which build that holds.
pub(crate) fn is_part_of_casc(file: &Path) -> bool {
    let is_casc =
        |data: &Path| disk::is_named(data, "data") && casc::is_data(data).unwrap_or(false);
    spellings(file).any(|file| {
        let says_the_build =
            [".build.info", ".flavor.info"].iter().any(|it| disk::is_named(&file, it));
        let has_casc = |top: &Path| disk::locate(top, "data").is_ok_and(|data| is_casc(&data));
        let mut folders = file.ancestors().skip(1);
        (says_the_build && folders.clone().take(2).any(has_casc)) || folders.any(is_casc)
    })
}

/// The path as given, and the one that its links lead to.
fn spellings(file: &Path) -> impl Iterator<Item = PathBuf> {
    let given = path::absolute(file).ok().filter(|it| !it.components().any(|it| it == ParentDir));
    given.into_iter().chain(disk::resolve(file).ok())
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
    match pattern_of(name, folder.as_deref()).as_str() {
        "patch" | "patch-2" | "patch-L" | "patch-L-2" => true,
        "patch-3" | "patch-L-3" => has("lichking.mpq"),
        _ if is_update(name) => {
            let last = last_shipped_build(has(&format!("{MOP_ARCHIVE}.mpq")));
            build(name).is_some_and(|build| build <= last)
        }
        pattern => is_base_archive(pattern),
    }
}
