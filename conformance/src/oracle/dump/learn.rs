//! Finds the column of a dump that has each of our fields.
//!
//! Each [probe](crate::suite::probes) is two plain files that differ in one field. A column that gains
//! what the field gains, and has the field's values in all the other probes too, is where it is kept.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use super::Mapping;
use super::columns::{Atom, BYTES, MOST_AXES};
use super::link::{Keeps, Link, gained, scales};
use super::sight::{Sight, changed, sights};
use super::views::{Key, Nature, Series};
use crate::oracle::{Implementation, Input};
use crate::suite::probes::{self, Probe};

impl Mapping {
    /// Has `subject` dump the probes for files like this one.
    pub fn learn(subject: &mut dyn Implementation, like: Input<'_>) -> Self {
        let probes = probes::of(like.format, like.expansion);
        let (vocabulary, sights) = sights(subject, like, &probes);
        let (links, near, shared) = Default::default();
        let mut mapping = Self { vocabulary, links, near, shared };
        let plain = Vec::from_iter(sights.iter().flatten().filter(|it| !it.is_rare));
        let pairs = probes.all.iter().filter_map(|probe| {
            Some((probe, [sights[probe.files[0]].as_ref()?, sights[probe.files[1]].as_ref()?]))
        });
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|(_, pair)| pair[0].is_rare);
        pairs.iter().for_each(|&(probe, pair)| mapping.learn_field(probe, pair, &plain));
        for (probe, pair) in pairs {
            let is_own = |path: &&String| {
                mapping.links_of(&probe.field).any(|key| mapping.links[key].path == **path)
            };
            let others = Vec::from_iter(changed(pair).filter(|it| !is_own(it)).cloned());
            mapping.shared.extend(others);
        }
        sights[probes.first_crowded..].iter().flatten().for_each(|it| mapping.loosen(it));
        mapping
    }

    /// Asks no more of an order or of repeats than this dump has kept.
    fn loosen(&mut self, Sight { ours, theirs, .. }: &Sight) {
        for (key, ours) in &ours.series {
            let Some(link) = self.links.get_mut(key) else { continue };
            _ = theirs.get(&link.path).map(|it| link.loosen(ours, it));
        }
    }

    /// Takes the plainest view of the field that has a column for each axis, or else for the most.
    fn learn_field(&mut self, probe: &Probe, pair: [&Sight; 2], all: &[&Sight]) {
        let column =
            |side: usize, path: &str| pair[side].theirs.get(path).map_or(&[][..], Vec::as_slice);
        // In a file that many misread, one field is apt to land in the place of another.
        let record = probe.field.split_inclusive(']').next();
        let is_taken = |path: &&String| {
            let is_of_another = |key: &Key| {
                key.field != probe.field
                    && key.field.split_inclusive(']').next() == record
                    && pair[1].ours.series.get(key).is_some_and(|it| it.len > 0)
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
            let Some(before) = pair[0].ours.series.get(key) else { continue };
            // A value that turns to 0 may be left out, so that is seen the other way round.
            let sides =
                if gained(&before.atoms, &after.atoms).is_empty() { [1, 0] } else { [0, 1] };
            let [before, after] = sides.map(|side| &pair[side].ours.series[key]);
            // One axis may gain what another loses.
            let [of_all_before, of_all_after] = sides.map(|side| {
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
                // An axis that stays as it was would match by chance.
                !news[0].atoms.is_empty()
                    && (key.axis.is_some() || !path.contains(" of "))
                    && (is_bytes || !path.ends_with(BYTES))
            };
            let mut links = changed.iter().filter(is_fit).filter_map(|path| {
                let their_news = gained(column(sides[0], path), column(sides[1], path));
                let follows = |link: &Link| {
                    let has = |it: &Series| link.missing(it, &their_news, Keeps::Values).is_none();
                    news.iter().any(|it| !it.atoms.is_empty() && has(it))
                };
                let scales = scales([before, after], &news[0].atoms, &their_news).into_iter();
                let mut links = scales.map(|scale| Link::new(path, scale)).filter(follows);
                links.find_map(|link| confirmed(key, link, pair.iter().chain(all)))
            });
            // A path that some files lack may be a copy, in a record that refers to this one.
            let link = links.next().map(|first| match first.is_optional {
                true => links.find(|it| !it.is_optional).unwrap_or(first),
                false => first,
            });
            views
                .entry((&key.variant, key.view))
                .or_default()
                .extend(link.map(|link| (key.clone(), link)));
        }
        let variants = BTreeSet::from_iter(views.keys().map(|it| it.0));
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
            .filter(|it| it.first().is_some_and(|it| !self.has_variant(&it.0.field, &it.0.variant)))
        {
            Some(mut links) => {
                links[0].1.doubt = doubt_of_axes(&links, pair[1]).or(links[0].1.doubt.take());
                let beside = Rc::new(HashSet::from_iter(pair[0].theirs.keys().cloned()));
                links.iter_mut().for_each(|it| it.1.beside = Rc::clone(&beside));
                self.links.extend(links);
            }
            None => self.near.extend(variants.into_iter().filter_map(|variant| {
                Some(((probe.field.clone(), variant.clone()), changed.first()?.to_string()))
            })),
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

/// The link, if it holds in all these files, with as much as holds in all.
fn confirmed<'a>(
    key: &Key,
    mut link: Link,
    all: impl Iterator<Item = &'a &'a Sight>,
) -> Option<Link> {
    let mut has_lists = false;
    for (ours, sight) in all.filter_map(|it| Some((it.ours.series.get(key)?, it))) {
        let Some(theirs) = sight.theirs.get(&link.path) else {
            link.is_optional |= ours.atoms.iter().any(Atom::says_something);
            continue;
        };
        link.loosen(ours, theirs)?;
        has_lists |= ours.lists().next().is_some();
    }
    // An order that no file has shown is not learnt.
    link.keeps = link.keeps.min(if has_lists { Keeps::Order } else { Keeps::Repeats });
    Some(link)
}
