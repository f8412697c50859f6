//! Holds a WLD against the textures beside it, and `objects.wld` against its zone's models.
//!
//! A zone may be its archives, a folder for each of them, one folder for all, or such folders in
//! any source.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::file::{Container, File, Place};
use super::neighbours::{Memo, unreadable};
use crate::everquest::{Bundle, Part, companions, is_zone_file};
use crate::storage::disk::resolve;
use crate::storage::kind::FileKind;
use crate::storage::view::{View, name_of};
use crate::wld::Wld;
use crate::{Finding, ReadOptions};

pub(super) const PLACEMENTS: &str = "objects.wld";

pub(super) struct Zones {
    /// The folders on the disk that have been looked into.
    folders: Memo<PathBuf, Result<Arc<Home>, Finding>>,
    view: View,
    max_size: u64,
}

/// The folders of a container, listed when its first WLD asks, and dropped with it.
#[derive(Default)]
pub(super) struct Homes(OnceLock<BTreeMap<String, Arc<Home>>>);

/// What lies beside a WLD.
struct Home {
    bundle: Arc<Bundle>,
    keeps_textures: bool,
    /// The names in the zone's other archives.
    elsewhere: OnceLock<Result<HashSet<String>, Finding>>,
}

/// The zone's other archives or folders, unless one of them cannot be opened.
type Companions = Result<Vec<(Part, Arc<Bundle>)>, Finding>;

impl Zones {
    pub(super) fn new(view: View, max_size: u64) -> Self {
        Self { folders: Memo::default(), view, max_size }
    }

    pub(super) fn check(&self, wld: &Wld, file: &File) -> Vec<Finding> {
        let judge = |name: &str, home: &Home, companions: &dyn Fn() -> Companions| {
            let mut findings = home.check_textures(wld, name, companions);
            if name == PLACEMENTS {
                let checked = home.check_models(wld, companions(), self.max_size);
                findings.extend(checked.unwrap_or_else(|unreadable| vec![unreadable]));
            }
            findings.dedup();
            findings
        };
        match &file.place {
            Place::Disk(path) => {
                let folder = path.with_file_name(".");
                let folder = resolve(&folder).unwrap_or(folder);
                let judged =
                    |home: Arc<Home>| judge(&name_of(path), &home, &|| self.beside(&folder));
                self.folder(&folder).map_or_else(|unreadable| vec![unreadable], judged)
            }
            Place::Member(container, entry) => {
                let homes = container.homes.0.get_or_init(|| homes_in(container, self.max_size));
                let (folder, name) = split(&entry.name);
                let companions = || match &container.file {
                    Some(archive) if folder.is_empty() => self.beside(archive),
                    _ => Ok(companions(&folder, homes)
                        .map(|(part, _, home)| (part, Arc::clone(&home.bundle)))
                        .collect()),
                };
                homes.get(&folder).map(|home| judge(&name, home, &companions)).unwrap_or_default()
            }
            Place::Piped(_) => Vec::new(),
        }
    }

    fn folder(&self, path: &Path) -> Result<Arc<Home>, Finding> {
        self.folders.get(path.into(), || {
            let bundle = Bundle::open(path, &self.view, self.max_size);
            bundle.map(Home::new).map_err(|error| unreadable("the files beside it", &error))
        })
    }

    /// The companions of an archive or a folder on the disk.
    fn beside(&self, own: &Path) -> Companions {
        let siblings = self.folder(&own.with_file_name("."))?;
        let opened = siblings.bundle.companions_of(&name_of(own));
        opened
            .map(|(part, name, it)| Ok((part, it.map_err(|it| unreadable(name, &it))?.into())))
            .collect()
    }
}

impl Home {
    fn new(bundle: Bundle) -> Arc<Self> {
        let keeps_textures = bundle.keeps_textures();
        Arc::new(Self { bundle: bundle.into(), keeps_textures, elsewhere: OnceLock::new() })
    }

    fn check_textures(
        &self,
        wld: &Wld,
        own: &str,
        companions: &dyn Fn() -> Companions,
    ) -> Vec<Finding> {
        if !self.keeps_textures {
            return Vec::new();
        }
        let list =
            || Ok(companions()?.iter().flat_map(|(_, it)| it.names()).map(String::from).collect());
        let elsewhere = || self.elsewhere.get_or_init(list).as_ref();
        // A WLD is often taken out of its archive, and left beside it.
        let archives = LazyCell::new(|| {
            let opened = self.bundle.archives_of(own);
            opened
                .map(|(name, it)| it.map_err(|it| unreadable(name, &it)))
                .collect::<Result<Vec<_>, _>>()
        });
        let is_elsewhere = |name: &str| -> Result<bool, &Finding> {
            Ok(elsewhere()?.contains(name) || archives.as_ref()?.iter().any(|it| it.has(name)))
        };
        let mut obstacle = None;
        let mut findings = wld.validate_textures(|name| {
            self.bundle.has(name)
                || is_elsewhere(name).map_err(|it| obstacle = Some(it.clone())) != Ok(false)
        });
        let has_models = || self.bundle.wlds().any(|name| Part::of(name).1 != Part::Zone);
        let is_alone = || elsewhere().is_ok_and(HashSet::is_empty) && !has_models();
        if !findings.is_empty() && self.bundle.has(PLACEMENTS) && is_alone() {
            let doubt = ", unless in an `_obj` archive that is not here";
            findings.iter_mut().for_each(|finding| finding.message += doubt);
        }
        findings.extend(obstacle);
        findings
    }

    fn check_models(
        &self,
        wld: &Wld,
        companions: Companions,
        max_size: u64,
    ) -> Result<Vec<Finding>, Finding> {
        let zones = self.bundle.wlds().filter(|name| is_zone_file(name));
        let zones: HashSet<_> = zones.map(|name| Part::of(name).0).collect();
        let (mut files, companions) = (Vec::new(), companions?);
        for name in self.bundle.wlds() {
            let (zone, part) = Part::of(name);
            if part != Part::Zone && (zones.is_empty() || zones.contains(zone)) {
                files.push((part, &self.bundle, name));
            }
        }
        for (part, bundle) in companions.iter().filter(|(part, _)| *part != Part::Zone) {
            files.extend(bundle.wlds().map(|name| (*part, bundle, name)));
        }
        let options = ReadOptions::new().max_size(max_size);
        let models = files.iter().map(|(_, bundle, name)| {
            let decoded = bundle.read(name).and_then(|bytes| Wld::decode_with(&bytes, &options));
            decoded.map_err(|error| unreadable(name, &error))
        });
        let models: Vec<_> = models.collect::<Result<_, _>>()?;
        let mut findings: Vec<_> =
            models.iter().flat_map(|it| wld.validate_placements(it)).collect();
        if files.iter().any(|&(part, ..)| part == Part::Models) {
            findings.extend(wld.validate_models(&models));
        }
        Ok(findings)
    }
}

fn homes_in(container: &Container, max_size: u64) -> BTreeMap<String, Arc<Home>> {
    let mut bundles = BTreeMap::<String, Bundle>::new();
    for entry in container.source.list().ok().flatten().unwrap_or_default().entries {
        let (folder, name) = split(&entry.name);
        bundles.entry(folder).or_insert_with(|| Bundle::new(max_size)).add(
            name,
            &container.source,
            entry,
        );
    }
    let homes = bundles.into_iter().map(|(folder, mut bundle)| {
        let title = if folder.is_empty() { &container.name } else { &folder };
        bundle.is_archive =
            container.file.is_some() || FileKind::of_name(title) == Some(FileKind::Pfs);
        (folder, Home::new(bundle))
    });
    homes.collect()
}

/// A member's folder and its own name, in lower case.
fn split(member: &str) -> (String, String) {
    let (folder, name) = member.rsplit_once('/').unwrap_or(("", member));
    (folder.to_ascii_lowercase(), name.to_ascii_lowercase())
}
