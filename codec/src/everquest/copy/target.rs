//! Writes a WLD and its textures, all or nothing.

use std::fs;
use std::path::{Path, PathBuf};

use super::CopyOptions;
use super::site::{Site, own_wld};
use crate::core::error::{Error, Result, error};
use crate::everquest::Bundle;
use crate::storage::kind::Kind;
use crate::storage::{
    Archive, Location, Pfs, WriteOptions, wait_for_turn_beside, write_atomically,
};

pub(super) struct Output {
    pub(super) wld: Vec<u8>,
    pub(super) textures: Vec<(String, Vec<u8>)>,
}

/// The target's own texture of some name, if it has one.
type ReadOwn<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<u8>>>;

/// Writes what `make` makes of the target's WLD, which is `None` if it is to be created.
///
/// The target is read once it is our turn, so that no other writer's change is undone.
pub(super) fn change<T>(
    into: &Location,
    options: &CopyOptions,
    make: impl FnOnce(Option<&[u8]>, ReadOwn<'_>) -> Result<(Output, T)>,
) -> Result<T> {
    let (mut into, max_size) = (into.clone(), options.max_size);
    let absent = match &into {
        Location::Path(path) if options.creates && !path.exists() => Some(path.clone()),
        _ => None,
    };
    if let Some((archive, name)) = absent.as_deref().and_then(archive_to_create) {
        let _turn = wait_for_turn_beside(&archive)?;
        if !archive.exists() {
            let (output, result) = make(None, &|_| Ok(None))?;
            return new_archive(&archive, &name, &output).map(|()| result);
        }
        into = Location::Member { archive, name };
    } else if let Some(folder) = absent.filter(|path| path.extension().is_none()) {
        fs::create_dir_all(&folder).map_err(|error| Error::from(error).about(folder.display()))?;
        // Only an empty folder can be removed, so another writer's files are safe.
        return change(&into, options, make).inspect_err(|_| _ = fs::remove_dir(folder));
    }
    let site = Site::open(&into, options.creates, max_size)?;
    match (&site.wld, &site.home) {
        (Location::Member { archive, name }, _) => {
            Archive::edit(archive, &WriteOptions::new().max_size(max_size), |members| {
                let is_new = options.creates && !members.contains(name);
                let old = (!is_new).then(|| members.read(name)).transpose()?;
                let read =
                    |name: &str| members.contains(name).then(|| members.read(name)).transpose();
                let (output, result) = make(old.as_deref(), &read)?;
                for (texture, bytes) in &output.textures {
                    members.put(texture, bytes)?;
                }
                members.put(name, &output.wld).map(|_| result)
            })
        }
        (Location::Path(path), Some(folder)) => {
            let _turn = wait_for_turn_beside(path)?;
            let is_new = options.creates && !path.exists();
            let old = (!is_new).then(|| site.read_wld(max_size)).transpose()?;
            let bundle = Bundle::open(folder, max_size)?;
            let read =
                |name: &str| bundle.has(name).then(|| bundle.read(name, max_size)).transpose();
            let (output, result) = make(old.as_deref(), &read).map_err(|it| it.about(&site.wld))?;
            let place =
                |name: &str| bundle.path(name).map_or_else(|| folder.join(name), Into::into);
            loose(path, &output, &read, place).map(|()| result)
        }
        _ => Err(error!(InvalidArgument, "the target must be a file, a folder or an archive")
            .about(into)),
    }
}

/// For `new.s3d` or `new.s3d/models.wld`: the archive, and the name of its WLD.
fn archive_to_create(path: &Path) -> Option<(PathBuf, String)> {
    let is_archive = |path: &&Path| Kind::of_path(path) == Some(Kind::Pfs) && !path.is_dir();
    match Some(path).filter(is_archive) {
        Some(archive) => Some((archive.into(), own_wld(archive))),
        None => Some((path.parent().filter(is_archive)?.into(), Bundle::name_of(path))),
    }
}

fn new_archive(path: &Path, wld: &str, output: &Output) -> Result<()> {
    let mut archive = Pfs::new();
    output.textures.iter().try_for_each(|(name, bytes)| archive.insert(name, bytes))?;
    archive.insert(wld, &output.wld)?;
    write_atomically(path, &archive.encode()?)
}

/// The WLD comes last, so that even an interrupted run leaves it without a missing texture.
fn loose(
    wld: &Path,
    output: &Output,
    read_own: ReadOwn<'_>,
    place: impl Fn(&str) -> PathBuf,
) -> Result<()> {
    let mut written = Vec::new();
    let textures = output.textures.iter().try_for_each(|(name, bytes)| {
        if name.contains(['/', '\\', ':']) {
            return Err(error!(
                Refused,
                "the texture {name:?} would be written outside the folder"
            ));
        }
        let (path, old) = (place(name), read_own(name)?);
        write_atomically(&path, bytes).map(|()| written.push((path, old)))
    });
    let result = textures.and_then(|()| write_atomically(wld, &output.wld));
    // The first error is the one to report.
    for (path, old) in written.iter().filter(|_| result.is_err()) {
        match old {
            Some(old) => _ = write_atomically(path, old),
            None => _ = fs::remove_file(path),
        }
    }
    result
}
