//! The models of a WLD, of an archive or of a folder, and a zone's files.

use super::site::Site;
use crate::core::error::{Result, error};
use crate::core::text::quoted;
use crate::storage::context::Context;
use crate::storage::{Location, WriteOptions};
use crate::wld::{ActorDef, FragmentId, Wld};
use crate::{ReadOptions, Transaction};

pub(super) fn read(location: &Location, max_size: u64) -> Result<Wld> {
    let options = ReadOptions::new().max_size(max_size);
    Wld::decode_with(&location.read(max_size)?, &options).about(location)
}

/// The names of the models, without `_ACTORDEF`, in a WLD or in an archive or a folder that has one
/// WLD of models.
///
/// # Errors
///
/// Those of reading.
pub fn list_models(from: &Location, max_size: u64) -> Result<Vec<String>> {
    Ok(tags(&read(&Site::open(from, false, max_size)?.wld, max_size)?).collect())
}

/// Takes out the models called `names` [with their parts](Wld::remove_with_parts), and counts the
/// fragments that went. Textures stay, since any of the zone's files may name them.
///
/// # Errors
///
/// Those of reading, of that call and of [`Transaction::commit`], or if there is no such name.
pub fn remove_models(
    from: &Location,
    names: &[impl AsRef<[u8]>],
    options: &WriteOptions,
) -> Result<usize> {
    let target = Site::open(from, false, options.max_size)?.wld;
    let mut change = Transaction::begin([&target], options)?;
    let mut wld = read(&target, options.max_size)?;
    change.admit(&target, &wld.validate())?;
    let ids = names.iter().map(|name| find(&wld, name.as_ref())).collect::<Result<Vec<_>>>();
    let removed = ids.and_then(|ids| wld.remove_with_parts(ids)).about(&target)?.len();
    change.save(&target, wld)?;
    change.commit().map(|()| removed)
}

/// The main WLD of a zone's archive or folder, and then its `objects.wld` and `lights.wld` if it
/// has them.
///
/// # Errors
///
/// Those of reading.
pub fn read_zone(from: &Location, max_size: u64) -> Result<Vec<Wld>> {
    let site = Site::open(from, false, max_size)?;
    let others = ["objects.wld", "lights.wld"].into_iter().filter(|name| site.bundle.has(name));
    let all = [Ok(site.wld.clone())].into_iter().chain(others.map(|name| site.beside(name)));
    all.map(|location| read(&location?, max_size)).collect()
}

fn tag(name: &str) -> String {
    name.strip_suffix("_ACTORDEF").unwrap_or(name).into()
}

fn tags(wld: &Wld) -> impl Iterator<Item = String> {
    wld.all::<ActorDef>().map(|model| tag(&model.name.to_string()))
}

/// A model, or else any fragment by its whole name.
pub(super) fn find(wld: &Wld, name: &[u8]) -> Result<FragmentId> {
    if let Some(found) = wld.find_model(name).or_else(|| wld.find(name)) {
        return Ok(found.id());
    }
    let typed = tag(&String::from_utf8_lossy(name).to_ascii_uppercase());
    let nearest = tags(wld).min_by_key(|known| strsim::osa_distance(known, &typed));
    let error = error!(NotFound, "there is no model {}", quoted(name));
    Err(error
        .adding(nearest.map_or("the file has none".into(), |it| format!("the nearest is {it}"))))
}
