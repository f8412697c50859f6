//! Shrinks a sample, by way of the shrinker of files.

use worldcodec::ReadOptions;
use worldcodec::wdl::Expansion;

use super::{SampleKind, Stored};
use crate::Edit;
use crate::file::File;
use crate::generate::shrink::{Keeper, MOST_QUESTIONS, shrink};
use crate::model::wld::RawWld;

struct Search<'a, S> {
    best: S,
    stored: Stored,
    fails: &'a mut dyn FnMut(&S) -> bool,
    questions: usize,
}

pub(super) fn least<S: SampleKind>(sample: S, fails: &mut dyn FnMut(&S) -> bool) -> S {
    let Ok(stored) = sample.store() else { return sample };
    let mut search = Search { best: sample, stored, fails, questions: 0 };
    search.drop_edits();
    shrink(&mut search);
    search.drop_edits();
    search.take_the_earliest_expansion();
    search.best
}

impl<S: SampleKind> Search<'_, S> {
    fn attempt(&mut self, stored: Stored) -> bool {
        let Some(sample) = S::restore(&stored).filter(|_| !self.is_spent()) else { return false };
        self.questions += 1;
        (self.fails)(&sample) && {
            (self.best, self.stored) = (sample, stored);
            true
        }
    }

    fn drop_edits(&mut self) {
        for index in (0..self.stored.edits.as_ref().map_or(0, Vec::len)).rev() {
            let mut fewer = self.stored.clone();
            fewer.edits.as_mut().map(|edits| edits.remove(index));
            self.attempt(fewer);
        }
    }

    fn take_the_earliest_expansion(&mut self) {
        let (Stored { file, edits }, all) = (self.stored.clone(), Expansion::ALL.iter().copied());
        all.take_while(|&earlier| Some(earlier) < file.expansion).any(|earlier| {
            let file = File { expansion: Some(earlier), ..file.clone() };
            // Chunks that the earlier one lacks would be read as unknown ones, which is not simpler.
            let unknown = |file: &File| file.decode().map(|it| it.opaque_bytes());
            unknown(&file) <= unknown(&self.stored.file)
                && self.attempt(Stored { file, edits: edits.clone() })
        });
    }
}

impl<S: SampleKind> Keeper for Search<'_, S> {
    fn best(&self) -> &[u8] {
        &self.stored.file.bytes
    }

    fn read_options(&self) -> ReadOptions {
        self.stored.file.options().format(S::FORMAT)
    }

    fn is_spent(&self) -> bool {
        self.questions >= MOST_QUESTIONS
    }

    fn try_input(&mut self, bytes: Vec<u8>) -> bool {
        let fragments = |bytes| RawWld::parse(bytes).map_or(0, |raw| raw.fragments.len());
        let gone = fragments(self.best()).saturating_sub(fragments(&bytes));
        let (file, edits) = (File { bytes, ..self.stored.file }, self.stored.edits.clone());
        // Edits know fragments by number, so those past the ones that went have to move down.
        let mut places: Vec<_> = edits.iter().flatten().filter_map(number_in).collect();
        places.retain(|&place| gone > 0 && place > gone);
        places.sort_unstable();
        places.dedup();
        [usize::MAX].into_iter().chain(places).any(|first| {
            let mut edits = edits.clone();
            edits.iter_mut().flatten().for_each(|edit| move_down(edit, first, gone));
            self.attempt(Stored { file: file.clone(), edits })
        })
    }
}

/// The number of the fragment that an edit is about, or that it goes ahead of.
fn number_in(edit: &Edit) -> Option<usize> {
    match *edit {
        Edit::InsertFragment { index, .. } => Some(index.saturating_add(1)),
        Edit::RemoveFragment { id } | Edit::RenameFragment { id, .. } => Some(id as usize),
        _ => None,
    }
}

fn move_down(edit: &mut Edit, first: usize, by: usize) {
    match edit {
        _ if number_in(edit) < Some(first) => {}
        Edit::InsertFragment { index, .. } => *index -= by,
        Edit::RemoveFragment { id } | Edit::RenameFragment { id, .. } => *id -= by as u32,
        _ => {}
    }
}
