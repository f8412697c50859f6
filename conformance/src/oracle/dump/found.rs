//! What was compared of one file, and what stands in the list of fields not found.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::columns::{Atom, Columns, KEYS, MOST_AXES};
use super::link::{Keeps, Link};
use super::views::{Key, NOT_ASCII, Nature, Series, Views};
use super::{Mapping, learnt};
use crate::oracle::coverage::Coverage;

impl Mapping {
    pub(super) fn coverage(
        &self,
        ours: &Views,
        theirs: &Columns,
        compared: &[(&Key, &Link)],
    ) -> Coverage {
        let mut coverage = Coverage::default();
        for &(key, link) in compared {
            coverage.learnt.insert(learnt(key, link));
            let doubt = link.doubt.clone();
            coverage.near.extend(doubt.map(|it| (format!("the {} of {}", it.0, key.field), it.1)));
        }
        let compared = HashSet::<_>::from_iter(compared.iter().map(|it| &it.0.field));
        let filled = ours.series.iter().filter(|it| it.1.len > 0);
        for (field, variant) in BTreeSet::from_iter(filled.map(|it| (&it.0.field, &it.0.variant))) {
            coverage.total += 1;
            coverage.given += u64::from(compared.contains(field));
            let name = match self.links_of(field).next() {
                None => field.clone(),
                Some(_) if variant.ends_with(NOT_ASCII) => {
                    let path = self.spoilt(field, theirs);
                    coverage.near.extend(path.map(|it| (format!("{field} {NOT_ASCII}"), it)));
                    continue;
                }
                Some(_) if self.has_variant(field, variant) => continue,
                Some(_) => format!("{field} {variant}"),
            };
            let near = self.near.get(&(field.clone(), variant.clone()));
            coverage.near.extend(near.map(|it| (name.clone(), it.clone())));
            coverage.left_out.insert(name);
        }
        coverage
    }

    /// The lists and grids that have more items than the file's. These may be defaults, or copies.
    pub(super) fn padded(
        &self,
        ours: &Views,
        theirs: &Columns,
        compared: &[(&Key, &Link)],
    ) -> Vec<(String, String)> {
        let said = |atoms: &[Atom]| atoms.iter().filter(|it| it.says_something()).count();
        let mut counts = HashMap::<_, (usize, usize)>::new();
        for (key, link) in compared {
            let (series, count) = (&ours.series[*key], counts.entry(&link.path).or_default());
            *count = (count.0 + series.len, count.1 + said(&series.atoms));
        }
        // What was not learnt of a field may stand there too.
        let unlearnt = ours.series.keys().filter(|it| !self.has_variant(&it.field, &it.variant));
        let unlearnt = HashSet::<_>::from_iter(unlearnt.map(|it| &it.field));
        let padded = |&(key, link): &(&Key, &Link)| {
            let (series, column) = (&ours.series[key], theirs.get(&link.path)?);
            let (len, own_said) = counts[&link.path];
            let list = match key.field.rsplit_once("[]") {
                _ if series.is_a_list || series.len > MOST_AXES * series.sources.len() => {
                    (column.len() > len).then_some(&*key.field)
                }
                // A record may have a 0 for a part that it lacks.
                owner => {
                    owner.filter(|_| key.view.0 == 0 && said(column) > own_said).map(|it| it.0)
                }
            };
            let is_alone = !self.shared.contains(&link.path)
                && !unlearnt.contains(&key.field)
                && !link.path.ends_with(KEYS);
            (is_alone && !link.is_optional && series.nature != Nature::Name)
                .then_some((format!("the length of {}", list?), link.path.clone()))
        };
        compared.iter().filter_map(padded).collect()
    }

    /// Where the strings of a field are, if none of them has kept a letter that is not ASCII.
    /// Which letter a byte stands for is the reader's choice.
    fn spoilt(&self, field: &str, theirs: &Columns) -> Option<String> {
        let paths = self.links_of(field).map(|key| &self.links[key].path);
        let mut columns = paths.filter_map(|path| Some((path, theirs.get(path)?)));
        let (path, texts) = columns.find(|it| it.1.iter().any(|it| matches!(it, Atom::Text(_))))?;
        let is_kept = |it: char| !it.is_ascii() && it != char::REPLACEMENT_CHARACTER;
        let has_one =
            texts.iter().any(|it| matches!(it, Atom::Text(text) if text.contains(is_kept)));
        (!has_one).then(|| path.clone())
    }
}

/// The fields whose values are not in the order of their records, which may have been sorted, or
/// have got each other's.
pub(super) fn shuffled(
    ours: &Views,
    theirs: &Columns,
    compared: &[(&Key, &Link)],
) -> Vec<(String, String)> {
    let shuffled = |&(key, link): &(&Key, &Link)| {
        let series = Some(&ours.series[key]).filter(|it| it.sources.len() > 1)?;
        (key.field.contains("[]") && !link.path.contains('*') && link.keeps > Keeps::Values)
            .then_some(())?;
        let whole =
            Series { atoms: series.atoms.clone(), sources: series.sources[..1].into(), ..*series };
        link.missing(&whole, theirs.get(&link.path)?, Keeps::Order)?;
        Some((format!("the order of {}", key.field), link.path.clone()))
    };
    compared.iter().filter_map(shuffled).collect()
}
