//! Keeps a run going past an implementation that hangs, by leaving out the cases that are like
//! those on which it did.

use std::collections::HashMap;

use super::Op;
use crate::case::{ABSURD, Case};

/// After this many in one family, the rest of that is not run.
const IN_A_FAMILY: usize = 2;
/// After this many in a row, nothing is run whose name starts as all of theirs do.
pub(super) const IN_A_ROW: usize = 10;

#[derive(Default)]
pub(super) struct Hangs {
    families: HashMap<(Op, String), usize>,
    /// How many there have been since the last answer, and the start that their names share.
    streaks: HashMap<Op, (usize, String)>,
    given_up: Vec<(Op, String)>,
}

/// A pattern for cases that are alike, with what they are about.
fn family(case: &Case) -> String {
    let folder = case.name.rsplit_once('/').map_or("", |it| it.0);
    match &case.notes.about {
        _ if case.notes.giant => format!("{}/*/giant", case.format),
        Some(about) if about == ABSURD => {
            format!("{}/*/{}/*", case.format, folder.rsplit('/').next().unwrap_or_default())
        }
        Some(about) => format!("{folder}/* ({about})"),
        None => format!("{folder}/*"),
    }
}

impl Hangs {
    /// The family for whose sake a check is not run, if it is not.
    pub fn skips(&self, case: &Case, op: Op) -> Option<String> {
        let start =
            self.given_up.iter().find(|(own, start)| *own == op && case.name.starts_with(start));
        let family = (!self.families.is_empty()).then(|| (op, family(case)));
        let family = family.filter(|it| self.families.get(it) >= Some(&IN_A_FAMILY));
        start.map(|it| format!("{}*", it.1)).or(family.map(|it| it.1))
    }

    pub fn count(&mut self, case: &Case, op: Op, has_hung: bool) {
        if !has_hung {
            self.streaks.remove(&op);
            return;
        }
        *self.families.entry((op, family(case))).or_default() += 1;
        let (count, start) = self.streaks.entry(op).or_insert((0, case.name.clone()));
        *count += 1;
        while !case.name.starts_with(&*start) || !start.is_empty() && !start.ends_with('/') {
            start.pop();
        }
        if *count >= IN_A_ROW {
            self.given_up.extend(self.streaks.remove(&op).map(|(_, start)| (op, start)));
        }
    }
}
