//! Has the probes dumped, and takes out of the dumps what would match by chance.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value as Json;

use super::columns::{Atom, Columns, Vocabulary, source};
use super::link::gained;
use super::views::Views;
use crate::oracle::implementation::guarded;
use crate::oracle::{FaultKind, Implementation, Input, Refusal};
use crate::suite::probes::Probes;

/// A reader that hangs on this many plain files teaches nothing more.
const MOST_HANGS: usize = 3;

/// A probe's file, as we see it and as they do.
pub(super) struct Sight {
    pub ours: Views,
    pub theirs: Columns,
    /// Whether many readers get it wrong, so that it can teach only its own field.
    pub is_rare: bool,
}

/// One for each of the probes' files that was dumped.
pub(super) fn sights(
    subject: &mut dyn Implementation,
    like: Input<'_>,
    probes: &Probes,
) -> (Vocabulary, Vec<Option<Sight>>) {
    let mut hangs = 0;
    let mut dump = |(file, is_rare): &(Vec<u8>, bool)| {
        let input = Input { data: file, ..like };
        let answer = (hangs < MOST_HANGS).then(|| guarded(|| subject.dump(input)))?;
        hangs +=
            usize::from(matches!(&answer, Err(Refusal::Broke(how)) if how.kind == FaultKind::Hung));
        Some((
            Views::of(&input.decode().ok()?),
            serde_json::from_str::<Json>(&answer.ok()?).ok()?,
            *is_rare,
        ))
    };
    let dumps = Vec::from_iter(probes.files.iter().map(&mut dump));
    let bases = BTreeSet::from_iter(probes.all.iter().map(|it| it.files[0]));
    let again = Vec::from_iter(bases.iter().map(|&at| dump(&probes.files[at])));
    let atoms = dumps.iter().flatten().flat_map(|it| it.0.series.values()).flat_map(|it| &it.atoms);
    let strings = atoms
        .filter_map(|it| if let Atom::Text(text) = it { Some(text.clone()) } else { None })
        .collect();
    let vocabulary = Vocabulary::of(dumps.iter().flatten().map(|it| &it.1), &strings);
    let sight = |(ours, json, is_rare)| Sight { ours, theirs: vocabulary.columns(&json), is_rare };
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
        changed([before, after]).for_each(|path| *changes.entry(path.clone()).or_default() += 1);
    }
    noise.extend(
        changes.into_iter().filter(|it| 2 * it.1 > probes.all.len().max(16)).map(|it| it.0),
    );
    let noise = HashSet::<_>::from_iter(noise.iter().map(|it| source(it)));
    sights
        .iter_mut()
        .flatten()
        .for_each(|it| it.theirs.retain(|path, _| !noise.contains(source(path))));
    (vocabulary, sights)
}

/// The paths that have other values in the second file.
pub(super) fn changed([before, after]: [&Sight; 2]) -> impl Iterator<Item = &String> {
    let differs = |(path, own): &(&String, &Vec<Atom>)| before.theirs.get(*path) != Some(own);
    let gone = before.theirs.keys().filter(|path| !after.theirs.contains_key(*path));
    after.theirs.iter().filter(differs).map(|it| it.0).chain(gone)
}
