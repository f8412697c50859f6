//! Holds names against patterns. A pattern without a wildcard costs one lookup, however many there are.

use std::collections::HashMap;

use wildmatch::WildMatch;

use crate::storage::Key;
use crate::storage::key::fold;

pub(super) struct Pattern {
    pub(super) text: String,
    /// The one file that it would name, if it has no wildcard.
    pub(super) key: Option<Key>,
}

/// Each is known by its position in `all`.
#[derive(Default)]
pub(super) struct Patterns {
    pub(super) all: Vec<Pattern>,
    by_text: HashMap<String, usize>,
    by_id: HashMap<u32, usize>,
    /// For a file, and for all below a folder.
    wild: Vec<(usize, [WildMatch; 2])>,
}

impl Patterns {
    pub(super) fn add(&mut self, text: &str) {
        let (folded, position) = (fold(text), self.all.len());
        if self.by_text.contains_key(&folded) {
            return;
        }
        let is_wild = text.contains(['*', '?']);
        let key = text.parse::<Key>().ok().filter(|_| !is_wild);
        if let Some(id) = key.as_ref().and_then(Key::fdid) {
            if self.by_id.contains_key(&id) {
                return;
            }
            self.by_id.insert(id, position);
        } else if is_wild {
            // In shells, `**/` also stands for no folder at all.
            let file = folded.replace("**\\", "*");
            self.wild.push((position, [&file, &format!("{file}\\*")].map(|it| WildMatch::new(it))));
        }
        self.by_text.insert(folded, position);
        self.all.push(Pattern { text: text.into(), key });
    }

    /// Whether any pattern chooses this file. Those that do are marked in `is_used`.
    pub(super) fn choose(&self, name: &str, id: Option<u32>, is_used: &mut [bool]) -> bool {
        let name = fold(name);
        let folders = name.match_indices('\\').map(|(end, _)| &name[..end]);
        let plain = folders.chain(["", &name]).filter_map(|path| self.by_text.get(path));
        let wild = self.wild.iter().filter(|(_, forms)| forms.iter().any(|it| it.matches(&name)));
        let positions = plain.chain(id.and_then(|id| self.by_id.get(&id)));
        let positions = positions.chain(wild.map(|(position, _)| position));
        positions.fold(false, |_, &position| {
            is_used[position] = true;
            true
        })
    }
}
