//! Holds a WLD against the textures beside it, and `objects.wld` against its zone's models.
//!
//! A zone may be its archives, a folder for each of them, one folder for all, or such folders in
//! any source.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::file::{Container, File, Place};
use super::neighbours::Memo;
use crate::everquest::{Bundle, Part, companions, is_zone_file};
use crate::storage::kind::Kind;
use crate::wld::Wld;
use crate::{Finding, ReadOptions};

const PLACEMENTS: &str = "objects.wld";

/// The folders on the disk that have been looked into.
#[derive(Default)]
pub(super) struct Zones(Memo<PathBuf, Option<Arc<Home>>>);

/// The folders of a container, listed when its first WLD asks, and dropped with it.
#[derive(Default)]
pub(super) struct Homes(OnceLock<BTreeMap<String, Arc<Home>>>);

/// What lies beside a WLD.
struct Home {
    bundle: Arc<Bundle>,
    keeps_textures: bool,
    /// The names in the zone's other archives, or `None` if one of those cannot be opened.
    elsewhere: OnceLock<Option<HashSet<String>>>,
}

/// Each is `None` if it is there and cannot be opened.
type Companions = Vec<(Part, Option<Arc<Bundle>>)>;

impl Zones {
    pub(super) fn check(&self, wld: &Wld, file: &File, max_size: u64) -> Vec<Finding> {
        let judge = |name: &str, home: &Home, companions: &dyn Fn() -> Companions| {
            let mut findings = home.check_textures(wld, name, companions, max_size);
            if name == PLACEMENTS {
                findings
                    .extend(home.check_models(wld, &companions(), max_size).unwrap_or_default());
            }
            findings
        };
        let findings = match &file.place {
            Place::Disk(path) => path.with_file_name(".").canonicalize().ok().and_then(|folder| {
                let home = self.folder(&folder, max_size)?;
                Some(judge(&Bundle::name_of(path), &home, &|| self.beside(&folder, max_size)))
            }),
            Place::Member(container, entry) => {
                let homes = container.homes.0.get_or_init(|| homes_in(container));
                let (folder, name) = split(&entry.name);
                let companions = || match &container.file {
                    Some(archive) if folder.is_empty() => self.beside(archive, max_size),
                    _ => companions(&folder, homes)
                        .map(|(part, home)| (part, Some(Arc::clone(&home.bundle))))
                        .collect(),
                };
                homes.get(&folder).map(|home| judge(&name, home, &companions))
            }
            Place::Piped(_) => None,
        };
        findings.unwrap_or_default()
    }

    fn folder(&self, path: &Path, max_size: u64) -> Option<Arc<Home>> {
        self.0.get(path.into(), || Bundle::open(path, max_size).ok().map(Home::new))
    }

    /// The companions of an archive or a folder on the disk.
    fn beside(&self, own: &Path, max_size: u64) -> Companions {
        let Some(siblings) = self.folder(&own.with_file_name("."), max_size) else {
            return Vec::new();
        };
        let own = Bundle::name_of(own);
        let opened = siblings.bundle.companions_of(&own, max_size);
        opened.map(|(part, bundle)| (part, bundle.ok().map(Arc::new))).collect()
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
        max_size: u64,
    ) -> Vec<Finding> {
        if !self.keeps_textures {
            return Vec::new();
        }
        let list = || {
            let bundles = companions().into_iter().map(|(_, it)| it).collect::<Option<Vec<_>>>()?;
            Some(bundles.iter().flat_map(|bundle| bundle.names()).map(String::from).collect())
        };
        let elsewhere = || self.elsewhere.get_or_init(list).as_ref();
        // A WLD is often taken out of its archive, and left beside it.
        let archives = LazyCell::new(|| self.bundle.archives_of(own, max_size));
        let mut findings = wld.validate_textures(|name| {
            self.bundle.has(name)
                || elsewhere().is_none_or(|names| names.contains(name))
                || archives.iter().any(|it| it.as_ref().map_or(true, |archive| archive.has(name)))
        });
        let has_models = || self.bundle.wlds().any(|name| Part::of(name).1 != Part::Zone);
        let is_alone = || elsewhere().is_some_and(HashSet::is_empty) && !has_models();
        if !findings.is_empty() && self.bundle.has(PLACEMENTS) && is_alone() {
            let doubt = ", unless in an `_obj` archive that is not here";
            findings.iter_mut().for_each(|finding| finding.message += doubt);
        }
        findings
    }

    /// `None` if some of the zone's models cannot be read.
    fn check_models(
        &self,
        wld: &Wld,
        companions: &Companions,
        max_size: u64,
    ) -> Option<Vec<Finding>> {
        let zones = self.bundle.wlds().filter(|name| is_zone_file(name));
        let zones: HashSet<_> = zones.map(|name| Part::of(name).0).collect();
        let mut files = Vec::new();
        for name in self.bundle.wlds() {
            let (zone, part) = Part::of(name);
            if part != Part::Zone && (zones.is_empty() || zones.contains(zone)) {
                files.push((part, &self.bundle, name));
            }
        }
        for (part, bundle) in companions.iter().filter(|(part, _)| *part != Part::Zone) {
            let bundle = bundle.as_ref()?;
            files.extend(bundle.wlds().map(|name| (*part, bundle, name)));
        }
        let options = ReadOptions::new().max_size(max_size);
        let models = files.iter().map(|(_, bundle, name)| {
            Wld::decode_with(&bundle.read(name, max_size).ok()?, &options).ok()
        });
        let models: Vec<_> = models.collect::<Option<_>>()?;
        let mut findings: Vec<_> =
            models.iter().flat_map(|it| wld.validate_placements(it)).collect();
        if files.iter().any(|&(part, ..)| part == Part::Models) {
            findings.extend(wld.validate_models(&models));
        }
        Some(findings)
    }
}

fn homes_in(container: &Container) -> BTreeMap<String, Arc<Home>> {
    let mut bundles = BTreeMap::<String, Bundle>::new();
    for entry in container.source.list().ok().flatten().unwrap_or_default().entries {
        let (folder, name) = split(&entry.name);
        bundles.entry(folder).or_default().add(name, &container.source, entry);
    }
    let homes = bundles.into_iter().map(|(folder, mut bundle)| {
        let title = if folder.is_empty() { &container.name } else { &folder };
        bundle.is_archive = container.file.is_some() || Kind::of_name(title) == Some(Kind::Pfs);
        (folder, Home::new(bundle))
    });
    homes.collect()
}

/// A member's folder and its own name, in lower case.
fn split(member: &str) -> (String, String) {
    let (folder, name) = member.rsplit_once('/').unwrap_or(("", member));
    (folder.to_ascii_lowercase(), name.to_ascii_lowercase())
}
