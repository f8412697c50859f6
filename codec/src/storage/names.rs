//! Finds a listed member by a name as someone typed it.

use std::collections::BTreeMap;

use super::Entry;
use super::key::fold;

/// A listing's entries by their folded names.
pub(super) struct Names(BTreeMap<String, Entry>);

impl Names {
    /// Of names that fold alike, the one that the game finds is kept.
    pub(super) fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_cached_key(|entry| Self::is_reachable(entry.stored_name()));
        Self(entries.into_iter().map(|entry| (fold(&entry.name), entry)).collect())
    }

    /// Whether a name is spelt as the game asks for it: with one `\` between its parts.
    pub(super) fn is_reachable(stored_name: &str) -> bool {
        fold(stored_name).eq_ignore_ascii_case(stored_name)
    }

    pub(super) fn find(&self, name: &str) -> Option<&Entry> {
        self.0.get(&fold(name))
    }

    /// The name that is the fewest slips from `name`. A wrong folder counts as one slip.
    pub(super) fn nearest(&self, name: &str) -> Option<&str> {
        let typed = fold(name);
        let most = (file_name(&typed).len() / 3).max(2);
        let slips = |a: &str, b: &str| {
            (a.len().abs_diff(b.len()) <= most).then(|| strsim::osa_distance(a, b))
        };
        let scored = self.0.iter().filter_map(|(known, entry)| {
            let moved = slips(file_name(&typed), file_name(known)).map(|slips| slips + 1);
            let score = slips(&typed, known).into_iter().chain(moved).min()?;
            (score <= most).then_some((score, entry.name.as_str()))
        });
        scored.min().map(|(_, name)| name)
    }
}

fn file_name(folded: &str) -> &str {
    folded.rsplit_once('\\').map_or(folded, |(_, name)| name)
}
