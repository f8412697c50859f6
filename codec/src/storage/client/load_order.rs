//! Which archives each client loads, and which of them wins.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::core::error::{Result, error};
use crate::wdl::Expansion::{self, Cata, Mop, Tbc, Vanilla, Wotlk};

/// Paths by name, in lower case and without `.mpq`.
pub(super) type Archives = BTreeMap<String, PathBuf>;

/// Each client's base archives, lowest priority first. `L` stands for the locale.
const BASE_ARCHIVES: [(Expansion, &str); 5] = [
    (Vanilla, SPLIT_ARCHIVES),
    (Tbc, "expansion-speech-L expansion-locale-L speech-L locale-L common expansion"),
    (
        Wotlk,
        "lichking-speech-L expansion-speech-L lichking-locale-L expansion-locale-L speech-L \
            locale-L common-2 common lichking expansion base",
    ),
    (
        Cata,
        "oldworld base-win base-osx art sound world world2 expansion1 expansion2 expansion3 \
            locale-L speech-L expansion1-locale-L expansion1-speech-L \
            expansion2-locale-L expansion2-speech-L expansion3-locale-L expansion3-speech-L",
    ),
    (
        Mop,
        "base-win base-osx art interface itemtexture misc model sound texture world world2 \
           expansion1 expansion2 expansion3 expansion4 locale-L speech-L \
           expansion1-locale-L expansion1-speech-L expansion2-locale-L expansion2-speech-L \
           expansion3-locale-L expansion3-speech-L expansion4-locale-L expansion4-speech-L",
    ),
];

/// The base archives of 1.12. Without `common`, 2.4.3 and 3.3.5a load them too.
const SPLIT_ARCHIVES: &str = "dbc speech fonts interface misc sound wmo terrain texture model";

/// The builds of updates that were merged into the base archives, and the first build that came
/// after each merge. Installs keep such leftovers, and a whole file in one would wrongly win.
const MERGES: [(RangeInclusive<u32>, u32); 2] = [(13164..=15050, 15211), (13164..=15595, 16016)];

/// The last builds of Cataclysm and of Mists. A mod's update has a higher number.
const LAST_CATA_BUILD: u32 = 15595;
const LAST_MOP_BUILD: u32 = 18414;
/// The archive that tells an install of Mists.
pub(super) const MOP_ARCHIVE: &str = "expansion4";

/// The world before the Cataclysm, which only 4.0 has, with updates of its own.
const OLD_WORLD: &str = "oldworld";

/// An archive's place in the load order. The greater wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Split(usize),
    Base(usize),
    /// `patch` and `patch-L`.
    FirstPatch(usize),
    /// By its whole path below `Data`, in lower case.
    Patch(String),
    /// `speech2` or `alternate`.
    Last,
    Update {
        build: Option<u32>,
        is_localised: bool,
    },
}

/// For a name with `L` in the place of the locale.
pub(super) fn is_base_archive(pattern: &str) -> bool {
    let mut names = BASE_ARCHIVES.iter().flat_map(|(_, names)| names.split(' '));
    names.any(|base| base == pattern) || pattern == "speech2" || is_never_loaded(pattern)
}

/// Whether it is one that comes with a client, for its installer and its repair tool.
pub(super) fn is_never_loaded(pattern: &str) -> bool {
    matches!(pattern, "base" | "backup" | "base-L" | "backup-L")
}

/// The name with `L` in the place of the locale. Names are in lower case, so `L` is no other word.
pub(super) fn pattern_of(name: &str, locale: Option<&str>) -> String {
    let words = name.split('-').map(|word| if Some(word) == locale { "L" } else { word });
    words.collect::<Vec<_>>().join("-")
}

pub(super) fn is_update(name: &str) -> bool {
    name.starts_with("wow-update")
}

/// The archives that the client loads, lowest priority first.
pub(super) fn sort<'a>(
    archives: &'a Archives,
    locale: Option<&str>,
    expansion: Option<Expansion>,
) -> Result<Vec<(Rank, &'a Path)>> {
    if let Some(expansion) = expansion.filter(|&expansion| expansion > Mop) {
        return Err(error!(
            InvalidArgument,
            "these are MPQ archives, which {expansion} does not use; \
             name the client's own expansion, or none"
        ));
    }
    let orders = BASE_ARCHIVES
        .map(|(candidate, base)| (candidate, order_of(archives, locale, candidate, base)));
    // 1.12 ships a `base` that it does not load, so that one tells nothing.
    let fit = |order: &[(Rank, &Path)]| {
        order
            .iter()
            .filter(|(_, path)| archives.get("base").is_none_or(|base| base != path))
            .count()
    };
    // Reversed, so that the earliest expansion wins a tie.
    let best_fit = orders.iter().rev().max_by_key(|(_, order)| fit(order)).map(|&(best, _)| best);
    let (chosen, order) = orders
        .into_iter()
        .find(|&(candidate, _)| Some(candidate) == expansion.or(best_fit))
        .filter(|(_, order)| !order.is_empty())
        .ok_or_else(|| {
            let client = expansion.map_or("any client", Expansion::name);
            let names: Vec<_> = archives.keys().map(String::as_str).collect();
            let names = names.join(", ");
            error!(InvalidArgument, "no archive here is in the load order of {client}: {names}")
        })?;

    // Passing over an update that the install's own client loads would serve stale files.
    let mut updates = archives.iter().filter(|(name, path)| is_update(name) && !path.is_dir());
    if chosen >= Cata {
        if let Some((name, _)) = updates.find(|(name, _)| build(name).is_none()) {
            return Err(error!(
                InvalidArgument,
                "{name} does not end in a build number, so it has no place in the load order; \
                 rename it or move it away"
            ));
        }
    } else if let Some((name, _)) = updates.next().filter(|_| best_fit >= Some(Cata)) {
        return Err(error!(
            InvalidArgument,
            "{name} is an update, which {chosen} does not load; \
             name the client's own expansion, or none"
        ));
    }
    Ok(order)
}

fn order_of<'a>(
    archives: &'a Archives,
    locale: Option<&str>,
    expansion: Expansion,
    base: &str,
) -> Vec<(Rank, &'a Path)> {
    let mut order = Vec::new();
    let updates = archives.iter().filter(|(name, path)| is_update(name) && !path.is_dir());
    let last = last_shipped_build(archives.contains_key(MOP_ARCHIVE));
    let builds = updates.filter_map(|(name, _)| build(name));
    let newest = builds.filter(|&build| build <= last).max().unwrap_or(0);
    for (name, path) in archives.iter().filter(|(name, _)| !is_leftover(name, newest)) {
        let pattern = pattern_of(name, locale);
        let position_in = |names: &str| names.split(' ').position(|it| it == pattern);
        let rank = if let Some(position) = position_in(base) {
            Rank::Base(position)
        } else if expansion >= Cata {
            if !is_update(name) || path.is_dir() {
                continue;
            }
            Rank::Update { build: build(name), is_localised: pattern.contains('L') }
        } else if let Some(rank) = patch_rank(&pattern, name, locale, expansion) {
            rank
        } else if let Some(position) = position_in(SPLIT_ARCHIVES)
            && !archives.contains_key("common")
        {
            Rank::Split(position)
        } else {
            continue;
        };
        order.push((rank, path.as_path()));
    }
    order.sort();
    order
}

pub(super) fn last_shipped_build(is_mop: bool) -> u32 {
    if is_mop { LAST_MOP_BUILD } else { LAST_CATA_BUILD }
}

/// Whether an install whose newest update of Blizzard's has that build has outgrown the archive.
fn is_leftover(name: &str, newest: u32) -> bool {
    let mut merged = MERGES.iter().filter(|(_, after)| newest >= *after).map(|(builds, _)| builds);
    if name.split('-').any(|word| word == OLD_WORLD) {
        return merged.next().is_some();
    }
    is_update(name) && build(name).is_some_and(|build| merged.any(|it| it.contains(&build)))
}

/// Up to 3.3.5a.
fn patch_rank(
    pattern: &str,
    name: &str,
    locale: Option<&str>,
    expansion: Expansion,
) -> Option<Rank> {
    let has_suffix = |start| pattern.strip_prefix(start).is_some_and(|it| it.chars().count() == 1);
    Some(match (pattern, expansion) {
        ("speech2", Vanilla) | ("alternate", Tbc | Wotlk) => Rank::Last,
        ("patch", Wotlk) | ("patch-L", Tbc) => Rank::FirstPatch(1),
        ("patch", _) | ("patch-L", Wotlk) => Rank::FirstPatch(0),
        ("patch-L", _) => return None,
        _ if has_suffix("patch-") => Rank::Patch(format!("{name}.mpq")),
        (_, Tbc | Wotlk) if has_suffix("patch-L-") => {
            Rank::Patch(format!("{}\\{name}.mpq", locale?))
        }
        _ => return None,
    })
}

pub(super) fn build(name: &str) -> Option<u32> {
    name.rsplit('-').next()?.parse().ok()
}
