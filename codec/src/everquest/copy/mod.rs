//! Copies models between files, folders and archives, with their textures.

mod site;
mod target;

use std::collections::BTreeSet;

use self::site::Site;
use self::target::Output;
use super::Bundle;
use crate::core::error::{Advice, Result, error};
use crate::core::text::quoted;
use crate::storage::Location;
use crate::wld::{ActorDef, BitmapInfo, Fragment, FragmentId, Wld};
use crate::{DEFAULT_MAX_SIZE, ReadOptions};

/// How [`copy_models`] goes about it.
#[derive(Clone, Debug)]
pub struct CopyOptions {
    max_size: u64,
    creates: bool,
    forces: bool,
    replaces: bool,
}

impl CopyOptions {
    /// Into a target that exists, with nothing forced, and a limit of [`DEFAULT_MAX_SIZE`].
    pub fn new() -> Self {
        Self { max_size: DEFAULT_MAX_SIZE, creates: false, forces: false, replaces: false }
    }

    /// Refuses a file, member or archive of more than this many bytes.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Self { max_size, ..self }
    }

    /// Makes the target if there is none: an archive if it is named as one, a folder if its name has
    /// no extension, or else a WLD.
    #[must_use]
    pub fn create(self, creates: bool) -> Self {
        Self { creates, ..self }
    }

    /// Goes on when a texture is missing; when the target has another of its name, which then
    /// stays; and when the models have errors.
    #[must_use]
    pub fn force(self, forces: bool) -> Self {
        Self { forces, ..self }
    }

    /// First takes out the target's models of the same names, [with their
    /// parts](Wld::remove_with_parts). A texture that only they named gives way to the source's.
    #[must_use]
    pub fn replace(self, replaces: bool) -> Self {
        Self { replaces, ..self }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Wld> {
        Wld::decode_with(bytes, &ReadOptions::new().max_size(self.max_size))
    }

    fn unless_forced(&self, refusal: crate::Error) -> Result<()> {
        if self.forces { Ok(()) } else { Err(refusal.advising(Advice::ForceCopy)) }
    }
}

impl Default for CopyOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// What [`copy_models`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Copied {
    /// How many fragments were added.
    pub fragments: usize,
    /// How many were [taken out](CopyOptions::replace).
    pub removed_fragments: usize,
    /// The textures that were added or replaced.
    pub added_textures: Vec<String>,
    /// Those that the target had, with other content, and kept.
    pub kept_textures: Vec<String>,
    /// Those that neither side has.
    pub missing_textures: Vec<String>,
    /// How many of the target's own names pointed outside its pool, and are now none. The new names
    /// would have landed where they point.
    pub cleared_names: usize,
}

/// Copies the models called `names`, as [`Wld::copy_from`] does, and the textures that they name.
///
/// Either side is a WLD, loose or in an archive, or an archive or a folder that has one WLD of
/// models. A name is a [model's](Wld::find_model), or else any fragment's in full. Textures come
/// from beside the source or from its zone's other archives, and go beside the target.
///
/// # Errors
///
/// Those of reading, writing and [`Wld::copy_from`]; and if there is no such name. Unless
/// [forced](CopyOptions::force), also if the target has another texture of the same name, if the
/// source keeps textures and lacks one, or if a valid target would become invalid. After any error
/// the target is as it was.
///
/// ```
/// use worldcodec::storage::Location;
/// use worldcodec::{CopyOptions, copy_models};
///
/// # let from = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/samples/valley_obj.s3d");
/// # let folder = tempfile::tempdir()?;
/// let (from, into) = (Location::of(from), Location::of(folder.path().join("camp_obj.s3d")));
/// let copied = copy_models(&from, &["TENT"], &into, &CopyOptions::new().create(true))?;
/// assert_eq!((copied.fragments, copied.added_textures), (8, vec!["canvas.bmp".into()]));
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub fn copy_models(
    from: &Location,
    names: &[impl AsRef<[u8]>],
    into: &Location,
    options: &CopyOptions,
) -> Result<Copied> {
    let site = Site::open(from, false, options.max_size)?;
    let source = options.decode(&site.read_wld(options.max_size)?);
    let source = source.map_err(|error| error.about(from))?;
    let ids = names.iter().map(|name| find(&source, name.as_ref()));
    let ids = ids.collect::<Result<Vec<_>>>().map_err(|error| error.about(from))?;

    target::change(into, options, |old, read_own| {
        let mut wld = old.map(|bytes| options.decode(bytes)).transpose()?.unwrap_or_else(|| {
            let mut new = Wld::new();
            new.version = source.version;
            new
        });
        let was_valid = wld.ensure_valid().is_ok();
        let removed =
            if options.replaces { remove_namesakes(&mut wld, &source, &ids)? } else { Vec::new() };
        let (first, given_up) =
            (wld.fragments().len(), &textures(&removed) - &textures(wld.fragments()));
        let cleared_names = wld.clear_unresolved_names()?;
        let fragments = wld.copy_from(&source, ids)?.len();
        let mut output = Output { wld: wld.encode()?, textures: Vec::new() };
        if let (true, Err(error)) = (was_valid, wld.ensure_valid()) {
            options.unless_forced(error.adding("the copy would bring this error along"))?;
        }
        let removed_fragments = removed.len();
        let mut copied =
            Copied { fragments, removed_fragments, cleared_names, ..Copied::default() };
        for name in textures(&wld.fragments()[first..]) {
            match (site.texture(&name, options.max_size)?, read_own(&name)?) {
                (Some(theirs), Some(own)) if theirs == own => {}
                (Some(theirs), own) if own.is_none() || given_up.contains(&name) => {
                    copied.added_textures.push(name.clone());
                    output.textures.push((name, theirs));
                }
                (Some(_), _) => copied.kept_textures.push(name),
                (None, None) => copied.missing_textures.push(name),
                (None, Some(_)) => {}
            }
        }
        check_textures(&copied, &site.bundle, options)?;
        Ok((output, copied))
    })
}

fn remove_namesakes(wld: &mut Wld, source: &Wld, ids: &[FragmentId]) -> Result<Vec<Fragment>> {
    let names =
        ids.iter().filter_map(|&id| source.get(id)?.body.get::<ActorDef>()?.name.as_bytes());
    let namesakes = Vec::from_iter(names.filter_map(|name| Some(wld.find_model(name)?.id())));
    wld.remove_with_parts(namesakes)
}

fn textures(fragments: &[Fragment]) -> BTreeSet<String> {
    let bitmaps = fragments.iter().filter_map(|it| it.body.get::<BitmapInfo>());
    bitmaps.flat_map(BitmapInfo::textures).filter(|name| !name.is_empty()).collect()
}

fn check_textures(copied: &Copied, source: &Bundle, options: &CopyOptions) -> Result<()> {
    if !copied.kept_textures.is_empty() {
        let names = copied.kept_textures.join(", ");
        options.unless_forced(error!(Refused, "the target already has a different {names}"))?;
    }
    if !copied.missing_textures.is_empty() && source.keeps_textures() {
        let names = copied.missing_textures.join(", ");
        options.unless_forced(error!(Refused, "neither the source nor the target has {names}"))?;
    }
    Ok(())
}

fn find(source: &Wld, name: &[u8]) -> Result<FragmentId> {
    if let Some(found) = source.find_model(name).or_else(|| source.find(name)) {
        return Ok(found.id());
    }
    let typed = String::from_utf8_lossy(name).to_ascii_uppercase();
    let tag = |name: &str| name.strip_suffix("_ACTORDEF").unwrap_or(name).to_owned();
    let tags = source.all::<ActorDef>().map(|model| tag(&model.name.to_string()));
    let nearest = tags.min_by_key(|known| strsim::osa_distance(known, &tag(&typed)));
    let error = error!(NotFound, "there is no model {}", quoted(name));
    Err(error
        .adding(nearest.map_or("the file has none".into(), |it| format!("the nearest is {it}"))))
}
