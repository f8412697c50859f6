//! Writes a WLD and its new textures, all or nothing.

use std::fs;
use std::path::Path;

use super::CopyOptions;
use super::site::Site;
use crate::core::error::{Result, error};
use crate::everquest::Bundle;
use crate::everquest::family::stem;
use crate::storage::kind::Kind;
use crate::storage::{Archive, Location, Pfs, WriteOptions, write_atomically};

pub(super) struct Output {
    pub(super) wld: Vec<u8>,
    /// None of them is in the target yet.
    pub(super) textures: Vec<(String, Vec<u8>)>,
}

/// The target's own texture of some name, if it has one.
type ReadOwn<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<u8>>>;

/// Writes what `make` makes of the target's WLD, which is `None` if it is to be created.
pub(super) fn change<T>(
    into: &Location,
    options: &CopyOptions,
    make: impl FnOnce(Option<&[u8]>, ReadOwn<'_>) -> Result<(Output, T)>,
) -> Result<T> {
    let max_size = options.max_size;
    if let Location::Path(path) = into
        && options.creates
        && Kind::of_path(path) == Some(Kind::Pfs)
        && !path.exists()
    {
        let (output, result) = make(None, &|_| Ok(None))?;
        return new_archive(path, &output).map(|()| result);
    }
    let site = Site::open(into, max_size)?;
    match (&site.wld, &site.home) {
        // It is read anew once it is our turn, so that no other writer's change is undone.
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
            let is_new = options.creates && !path.exists();
            let old = (!is_new).then(|| site.read_wld(max_size)).transpose()?;
            let bundle = &site.bundle;
            let read =
                |name: &str| bundle.has(name).then(|| bundle.read(name, max_size)).transpose();
            let (output, result) = make(old.as_deref(), &read).map_err(|it| it.about(&site.wld))?;
            loose(path, folder, &output).map(|()| result)
        }
        _ => Err(error!(InvalidArgument, "the target must be a file, a folder or an archive")
            .about(into)),
    }
}

fn new_archive(path: &Path, output: &Output) -> Result<()> {
    let mut archive = Pfs::new();
    output.textures.iter().try_for_each(|(name, bytes)| archive.insert(name, bytes))?;
    archive.insert(&format!("{}.wld", stem(&Bundle::name_of(path))), &output.wld)?;
    write_atomically(path, &archive.encode()?)
}

/// The WLD comes last, so that even an interrupted run leaves it without a missing texture.
fn loose(wld: &Path, folder: &Path, output: &Output) -> Result<()> {
    let mut written = Vec::new();
    let textures = output.textures.iter().try_for_each(|(name, bytes)| {
        if name.contains(['/', '\\', ':']) {
            return Err(error!(
                Refused,
                "the texture {name:?} would be written outside the folder"
            ));
        }
        let path = folder.join(name);
        write_atomically(&path, bytes).map(|()| written.push(path))
    });
    let result = textures.and_then(|()| write_atomically(wld, &output.wld));
    if result.is_err() {
        // The first error is the one to report.
        written.iter().for_each(|path| _ = fs::remove_file(path));
    }
    result
}
