//! Finds a listed member by a name as someone typed it.

use std::collections::BTreeMap;

use super::Entry;
use super::key::fold;

/// A listing's entries by their folded names.
pub(super) struct Names(BTreeMap<String, Vec<Entry>>);

impl Names {
    pub(super) fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_cached_key(|entry| Self::is_reachable(entry.stored_name()));
        let mut names = BTreeMap::<_, Vec<_>>::new();
        entries.into_iter().for_each(|it| names.entry(fold(&it.name)).or_default().push(it));
        Self(names)
    }

    /// Whether a name is spelt as the game asks for it: with one `\` between its parts.
    pub(super) fn is_reachable(stored_name: &str) -> bool {
        fold(stored_name).eq_ignore_ascii_case(stored_name)
    }

    /// The entries whose names fold as this one does. The one that the game finds is the last.
    pub(super) fn find(&self, name: &str) -> &[Entry] {
        self.0.get(&fold(name)).map_or(&[], Vec::as_slice)
    }

    /// The name that is the fewest slips from `name`. A wrong folder counts as one slip.
    pub(super) fn nearest(&self, name: &str) -> Option<&str> {
        let typed = fold(name);
        let most = (file_name(&typed).len() / 3).max(2);
        let slips = |a: &str, b: &str| {
            (a.len().abs_diff(b.len()) <= most).then(|| strsim::osa_distance(a, b))
        };
        let scored = self.0.iter().filter_map(|(known, entries)| {
            let moved = slips(file_name(&typed), file_name(known)).map(|slips| slips + 1);
            let score = slips(&typed, known).into_iter().chain(moved).min()?;
            (score <= most).then_some((score, entries.last()?.name.as_str()))
        });
        scored.min().map(|(_, name)| name)
    }
}

fn file_name(folded: &str) -> &str {
    folded.rsplit_once('\\').map_or(folded, |(_, name)| name)
}
