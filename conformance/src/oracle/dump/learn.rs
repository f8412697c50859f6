//! Finds the column of a dump that has each of our fields.
//!
//! Each [probe](crate::suite::probes) is two plain files that differ in one field. A column that gains
//! what the field gains, and has the field's values in all the other probes too, is where it is kept.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value as Json;

use super::Mapping;
use super::columns::{Atom, BYTES, Columns, MOST_AXES, Vocabulary, source};
use super::link::{Keeps, Link, gained, missing, scales};
use super::views::{Key, Nature, Series, Views, is_mixed};
use crate::oracle::implementation::guarded;
use crate::oracle::{FaultKind, Implementation, Input, Refusal};
use crate::suite::probes::{self, Probe};

/// A reader that hangs on this many plain files teaches nothing more.
const MOST_HANGS: usize = 3;

/// A probe's file, as we see it and as they do.
struct Sight {
    ours: Views,
    theirs: Columns,
    /// Whether many readers get it wrong, so that it can teach only its own field.
    is_rare: bool,
}

impl Mapping {
    /// Has `subject` dump the probes for files like this one.
    pub fn learn(subject: &mut dyn Implementation, like: Input<'_>) -> Self {
        let (probes, mut hangs) = (probes::of(like.format, like.expansion), 0);
        let mut dump = |(file, is_rare): &(Vec<u8>, bool)| {
            let input = Input { data: file, ..like };
            let answer = (hangs < MOST_HANGS).then(|| guarded(|| subject.dump(input)))?;
            hangs += usize::from(
                matches!(&answer, Err(Refusal::Broke(how)) if how.kind == FaultKind::Hung),
            );
            Some((
                Views::of(&input.decode().ok()?),
                serde_json::from_str::<Json>(&answer.ok()?).ok()?,
                *is_rare,
            ))
        };
        let dumps = Vec::from_iter(probes.files.iter().map(&mut dump));
        let bases = BTreeSet::from_iter(probes.all.iter().map(|it| it.files[0]));
        let again = Vec::from_iter(bases.iter().map(|&at| dump(&probes.files[at])));
        let atoms =
            dumps.iter().flatten().flat_map(|it| it.0.series.values()).flat_map(|it| &it.atoms);
        let strings = atoms
            .filter_map(|it| if let Atom::Text(text) = it { Some(text.clone()) } else { None })
            .collect();
        let vocabulary = Vocabulary::of(dumps.iter().flatten().map(|it| &it.1), &strings);
        let sight =
            |(ours, json, is_rare)| Sight { ours, theirs: vocabulary.columns(&json), is_rare };
        let mut sights = Vec::from_iter(dumps.into_iter().map(|it| it.map(sight)));
        // What differs between two dumps of one file, such as an address, would match by chance.
        let mut noise = HashSet::new();
        for (at, again) in bases.into_iter().zip(again) {
            let Some((first, again)) = sights[at].as_ref().zip(again.map(sight)) else { continue };
            let differs = |(path, own): &(String, Vec<Atom>)| {
                first.theirs.get(path).is_none_or(|it| !gained(it, own).is_empty())
            };
            noise.extend(again.theirs.into_iter().filter(differs).map(|it| it.0));
        }
        // So would a copy of the file, which changes with every field.
        let mut changes = HashMap::<_, usize>::new();
        for probe in &probes.all {
            let [Some(before), Some(after)] = probe.files.map(|at| sights[at].as_ref()) else {
                continue;
            };
            changed([before, after])
                .for_each(|path| *changes.entry(path.clone()).or_default() += 1);
        }
        noise.extend(
            changes.into_iter().filter(|it| 2 * it.1 > probes.all.len().max(16)).map(|it| it.0),
        );
        let noise = HashSet::<_>::from_iter(noise.iter().map(|it| source(it)));
        sights
            .iter_mut()
            .flatten()
            .for_each(|it| it.theirs.retain(|path, _| !noise.contains(source(path))));
        let (links, near, closed) = Default::default();
        let mut mapping = Self { vocabulary, links, near, closed };
        let plain = Vec::from_iter(sights.iter().flatten().filter(|it| !it.is_rare));
        let pairs = probes.all.iter().filter_map(|probe| {
            Some((probe, [sights[probe.files[0]].as_ref()?, sights[probe.files[1]].as_ref()?]))
        });
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|(_, pair)| pair[0].is_rare);
        pairs.into_iter().for_each(|(probe, pair)| mapping.learn_field(probe, pair, &plain));
        let mut closed = HashSet::from_iter(mapping.links.values().map(|link| link.path.clone()));
        for Sight { ours, theirs, .. } in plain {
            let counts = mapping.counts(ours);
            closed.retain(|path| {
                theirs.get(path).map_or(0, Vec::len) == counts.get(path).map_or(0, |it| it.0)
            });
        }
        Self { closed, ..mapping }
    }

    /// Takes the plainest view of the field that has a column for each axis, or else for the most.
    fn learn_field(&mut self, probe: &Probe, pair: [&Sight; 2], all: &[&Sight]) {
        let column =
            |side: usize, path: &str| pair[side].theirs.get(path).map_or(&[][..], Vec::as_slice);
        // In a file that many misread, one field is apt to land in the place of another.
        let record = probe.field.split_inclusive(']').next();
        let is_taken = |path: &&String| {
            let is_of_another = |key: &Key| {
                key.field != probe.field && key.field.split_inclusive(']').next() == record
            };
            pair[0].is_rare
                && !path.contains('*')
                && self.links.iter().any(|(key, link)| link.path == **path && is_of_another(key))
        };
        let mut changed = Vec::from_iter(changed(pair).filter(|path| !is_taken(path)));
        // A map by name or a reference resolved in place may have a copy.
        changed.sort_by_key(|path| {
            (
                path.ends_with(BYTES),
                path.matches(".*").count(),
                path.matches(['.', '[']).count(),
                column(1, path).len(),
                *path,
            )
        });
        let own =
            |side: usize| pair[side].ours.series.iter().filter(|it| it.0.field == probe.field);
        let mut views = BTreeMap::<_, Vec<_>>::new();
        for (key, after) in own(1).filter(|it| !self.links.contains_key(it.0)) {
            // An axis that stays as it was would match by chance.
            let before = pair[0].ours.series.get(key).filter(|it| it.atoms != after.atoms);
            let Some(before) = before else { continue };
            // One axis may gain what another loses.
            let [of_all_before, of_all_after] = [0, 1].map(|side| {
                let axes =
                    own(side).filter(|it| (&it.0.variant, it.0.view) == (&key.variant, key.view));
                Vec::from_iter(axes.flat_map(|it| &it.1.atoms).cloned())
            });
            let news = [gained(&before.atoms, &after.atoms), gained(&of_all_before, &of_all_after)];
            let news =
                news.map(|atoms| Series { atoms, nature: after.nature, ..Series::default() });
            // A short list in these files may be long in others, and any word may pass for base64.
            let is_bytes = after.nature == Nature::Integer(8) && after.len > MOST_AXES;
            let is_fit = |path: &&&String| {
                (key.axis.is_some() || !path.contains(" of "))
                    && (is_bytes || !path.ends_with(BYTES))
            };
            let link = changed.iter().filter(is_fit).find_map(|path| {
                let their_news = gained(column(0, path), column(1, path));
                let follows = |&scale: &f64| {
                    let has = |ours: &Series, theirs| {
                        missing(ours, theirs, scale, Keeps::Values).is_none()
                    };
                    news.iter().any(|it| !it.atoms.is_empty() && has(it, &their_news))
                };
                let mut scales = scales([before, after], &news[0].atoms, &their_news)
                    .into_iter()
                    .filter(follows);
                scales.find_map(|scale| confirmed(key, path, scale, pair.iter().chain(all)))
            });
            views
                .entry((&key.variant, key.view))
                .or_default()
                .extend(link.map(|link| (key.clone(), link)));
        }
        let is_new = |key: &Key| self.links_of(&key.field).all(|own| own.variant != key.variant);
        // Axes that lie apart were read out of step, but the fourth of a plane or a rotation may.
        let are_together = |links: &Vec<(Key, Link)>| {
            let owner = |at: usize| owner(&links[at].1.path);
            links.len() == MOST_AXES || (1..links.len()).all(|at| owner(at) == owner(0))
        };
        match views
            .into_values()
            .filter(are_together)
            .rev()
            .max_by_key(Vec::len)
            .filter(|it| it.first().is_some_and(|it| is_new(&it.0)))
        {
            Some(mut links) => {
                links[0].1.doubt = doubt_of_axes(&links, pair[1]).or(links[0].1.doubt.take());
                self.links.extend(links);
            }
            None => self
                .near
                .extend(changed.first().map(|path| (probe.field.clone(), path.to_string()))),
        }
    }
}

/// The vector of which a path may be one axis.
fn owner(path: &str) -> Option<&str> {
    path.rsplit_once(['.', '[']).map(|it| it.0)
}

/// Whether a field lacks an axis, or has them otherwise than another system of coordinates would.
/// That may swap and negate those of a point, but Euler angles then mean another rotation.
fn doubt_of_axes(axes: &[(Key, Link)], sight: &Sight) -> Option<(&'static str, String)> {
    let (ours, path) = (&sight.ours.series[&axes[0].0], &axes[0].1.path);
    let are_alike = axes.is_sorted_by(|(_, a), (_, b)| {
        let [place_of_a, place_of_b] = [a, b].map(|it| sight.theirs.get_index_of(&it.path));
        let ratio = a.scale / b.scale;
        (ratio.abs() - 1.0).abs() < 1e-4
            && (!ours.is_angles || ratio > 0.0 && place_of_a <= place_of_b)
    });
    let what = if axes.len() < ours.axes { Some("rest") } else { (!are_alike).then_some("axes") };
    Some((what?, owner(path).unwrap_or(path).into()))
}

/// The paths that have other values in the second file.
fn changed([before, after]: [&Sight; 2]) -> impl Iterator<Item = &String> {
    let differs = |(path, own): &(&String, &Vec<Atom>)| {
        before.theirs.get(*path).map_or(&[][..], Vec::as_slice) != *own
    };
    after.theirs.iter().filter(differs).map(|it| it.0)
}

/// The link, if it holds in all these files, with as much as holds in all.
fn confirmed<'a>(
    key: &Key,
    path: &str,
    scale: f64,
    all: impl Iterator<Item = &'a &'a Sight>,
) -> Option<Link> {
    // The order of a map is that of a hash, or of its keys.
    let most = match path.rsplit_once('*') {
        None => Keeps::Order,
        Some((_, within)) if within.contains("[]") => Keeps::Lists,
        Some(_) => Keeps::Repeats,
    };
    let mut link = Link { path: path.into(), scale, keeps: most, is_optional: false, doubt: None };
    let (mut has_order, mut has_lists) = (false, false);
    for (ours, theirs) in all.filter_map(|it| Some((it.ours.series.get(key)?, it.theirs.get(path))))
    {
        let Some(theirs) = theirs else {
            link.is_optional |= !ours.atoms.is_empty();
            continue;
        };
        let holds =
            |keeps: &Keeps| *keeps <= link.keeps && missing(ours, theirs, scale, *keeps).is_none();
        link.keeps =
            [Keeps::Order, Keeps::Lists, Keeps::Repeats, Keeps::Values].into_iter().find(holds)?;
        has_order |= is_mixed(&ours.atoms);
        has_lists |= ours.lists().next().is_some();
    }
    link.doubt = (has_lists && link.keeps < most.min(Keeps::Lists)).then(|| ("order", path.into()));
    // An order that no file has shown is not learnt.
    if link.keeps == Keeps::Order && !has_order || link.keeps == Keeps::Lists && !has_lists {
        link.keeps = Keeps::Repeats;
    }
    Some(link)
}
