//! Copies models between files, folders and archives, with their textures.

mod sharing;

use std::collections::BTreeMap;

use self::sharing::textures;
use super::models::{self, find};
use super::site::{Site, home_of};
use crate::core::error::{Result, error};
use crate::core::plural::counted;
use crate::storage::context::Context;
use crate::storage::kind::FileKind;
use crate::storage::write::folder_of;
use crate::storage::{Location, Notice, WriteOptions, disk};
use crate::wld::Wld;
use crate::{Name, Transaction};

/// How [`copy_models`] goes about it.
#[derive(Clone, Debug, Default)]
pub struct CopyOptions {
    writing: WriteOptions,
    creates: bool,
    replaces: bool,
}

impl CopyOptions {
    /// Into a target that exists, and with [`WriteOptions::new`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the size limit, the listener and whether to force from these.
    #[must_use]
    pub fn writing(self, writing: WriteOptions) -> Self {
        Self { writing, ..self }
    }

    /// Refuses a file, member or archive of more than this many bytes.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Self { writing: self.writing.max_size(max_size), ..self }
    }

    /// Makes the target if there is none: an archive if it is named as one, a folder if its name has
    /// no extension, or else a WLD.
    #[must_use]
    pub fn create(self, creates: bool) -> Self {
        Self { creates, ..self }
    }

    /// Goes on when a texture is missing; when the target's zone has another of its name, which
    /// then stays; when it has a model or a skin of the same name; and when either side has errors.
    #[must_use]
    pub fn force(self, forces: bool) -> Self {
        Self { writing: self.writing.force(forces), ..self }
    }

    /// First takes out the target's models of the same names, [with their
    /// parts](Wld::remove_with_parts). A texture that nothing else in the zone names gives way to
    /// the source's.
    #[must_use]
    pub fn replace(self, replaces: bool) -> Self {
        Self { replaces, ..self }
    }

    fn read(&self, location: &Location) -> Result<Wld> {
        models::read(location, self.writing.max_size)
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
    /// The old and the new name of each copy whose name the zone had for something else.
    pub renamed: BTreeMap<String, String>,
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
/// Those of reading, [`Wld::copy_from`] and [`Transaction::commit`]; if there is no such name; and
/// what has to be [forced](CopyOptions::force). After any error the target is as it was.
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
    let max_size = options.writing.max_size;
    // A stream may be fed by a writer that needs the lock first.
    let streamed = home_of(from).is_none().then(|| options.read(from)).transpose()?;
    let mut change = lock(into, options)?;
    let (origin, target) =
        (Site::open(from, false, max_size)?, Site::open(into, options.creates, max_size)?);
    let source = streamed.map_or_else(|| options.read(&origin.wld), Ok)?;
    change.admit(&origin.wld, &source.validate())?;
    let ids = names.iter().map(|name| find(&source, name.as_ref()));
    let ids = ids.collect::<Result<Vec<_>>>().about(from)?;

    if let Some(archive) = target.home.as_deref().filter(|home| !home.exists()) {
        change.create_archive(archive)?;
    }
    let mut wld = Wld::new();
    wld.version = source.version;
    if !options.creates || target.bundle.has(&target.name()) {
        wld = options.read(&target.wld)?;
        change.admit(&target.wld, &wld.validate())?;
    }
    let removed = match options.replaces {
        true => wld.remove_namesakes(&source, &ids).about(&target.wld)?,
        false => Vec::new(),
    };
    let (first, given_up) =
        (wld.fragments().len(), &textures(&removed) - &textures(wld.fragments()));
    let cleared_names = wld.clear_unresolved_names()?;
    if cleared_names > 0 {
        let names = counted(cleared_names, "name");
        change.tell(Notice::Loss(format!("{into}: cleared {names} that pointed outside its pool")));
    }
    for remark in source.remarks_on_borrowing(&ids) {
        change.tell(Notice::Warning(format!("{into}: {remark}")));
    }
    let pairs = wld.copy_from(&source, ids).about(&target.wld)?;
    let fragments = pairs.len();

    let mut copied =
        Copied { fragments, removed_fragments: removed.len(), cleared_names, ..Copied::default() };
    let needed = textures(&wld.fragments()[first..]);
    sharing::bring_textures(&mut change, [&origin, &target], [needed, given_up], &mut copied)?;
    sharing::settle_names(&mut change, &target, &mut wld, first)?;
    let names = |(old, new)| Some([source.get(old)?.name()?, wld.get(new)?.name()?]);
    let renamed =
        pairs.into_iter().filter_map(names).filter(|[old, new]| old != new && !new.is_none());
    copied.renamed = renamed.map(|it| it.map(Name::to_string).into()).collect();
    change.save(&target.wld, wld)?;
    change.commit().map(|()| copied)
}

fn lock(into: &Location, options: &CopyOptions) -> Result<Transaction> {
    let unfit = || error!(InvalidArgument, "the target must be a file, a folder or an archive");
    let (home, wld) = home_of(into).ok_or_else(unfit).about(into)?;
    let is_archive =
        home.is_file() || (!home.exists() && FileKind::of_path(&home) == Some(FileKind::Pfs));
    let real = disk::resolve(&home)?;
    let folder = if is_archive { folder_of(&real) } else { &real };
    // A WLD that is a link is changed where it really lies.
    let linked = match &wld {
        Some(Location::Path(path)) => Some(disk::resolve(path)?),
        _ => None,
    };
    let folders = Vec::from_iter(linked.as_deref().map(folder_of).into_iter().chain([folder]));
    Transaction::in_folders(
        &folders,
        options.creates && !is_archive && wld.is_none(),
        &options.writing,
    )
}
