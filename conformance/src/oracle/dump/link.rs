//! How one of our series stands in one of their columns.
//!
//! A column may have more than the series: other fields, defaults, and copies where a reference was
//! resolved in place. So the series only has to be *among* its values, and its zeros not even that,
//! since serializers leave them out and readers put defaults in their place. Only an array keeps them.

use std::collections::HashSet;
use std::rc::Rc;

use super::columns::Atom;
use super::views::{Nature, Series};

/// How much of a series a column keeps, beyond its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keeps {
    Values,
    Repeats,
    /// Within each list or grid. Records may come in any order, since readers sort and group them.
    Order,
}

/// Each list is looked for in the whole column, so only this many of a file are.
const MOST_LISTS: usize = 8;
/// A tool may print six decimals.
const PRINTED: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub path: String,
    /// Their number is ours times this.
    pub scale: f64,
    pub keeps: Keeps,
    /// Whether the column is missing from some good dumps, as when only what is used gets there.
    pub is_optional: bool,
    /// The paths that the dumps from which it was learnt had beside it.
    pub beside: Rc<HashSet<String>>,
    /// What of the field is otherwise than in the file, by a fault or a habit, and under which path.
    pub doubt: Option<(&'static str, String)>,
}

impl Link {
    /// With all that such a path may keep. The order of a map is that of a hash, or of its keys.
    pub fn new(path: &str, scale: f64) -> Self {
        let is_a_map = path.rsplit_once('*').is_some_and(|it| !it.1.contains("[]"));
        let keeps = if is_a_map { Keeps::Repeats } else { Keeps::Order };
        Self {
            path: path.into(),
            scale,
            keeps,
            is_optional: false,
            beside: Rc::default(),
            doubt: None,
        }
    }

    /// Keeps no more than this column does, or gives `None` if it lacks a value.
    pub fn loosen(&mut self, ours: &Series, theirs: &[Atom]) -> Option<()> {
        let holds = |it: &Keeps| *it <= self.keeps && self.missing(ours, theirs, *it).is_none();
        let keeps = [Keeps::Order, Keeps::Repeats, Keeps::Values].into_iter().find(holds)?;
        if keeps < self.keeps && self.keeps == Keeps::Order && ours.lists().next().is_some() {
            let what = if keeps == Keeps::Values { "length" } else { "order" };
            self.doubt.get_or_insert((what, self.path.clone()));
        }
        self.keeps = keeps;
        Some(())
    }

    /// The place of the first of our values that the column lacks.
    pub fn missing(&self, ours: &Series, theirs: &[Atom], keeps: Keeps) -> Option<usize> {
        if ours.nature == Nature::Name {
            let texts = || {
                theirs
                    .iter()
                    .filter_map(|it| if let Atom::Text(text) = it { Some(text) } else { None })
            };
            let whole = HashSet::<_>::from_iter(texts());
            let is_there =
                |name: &String| whole.contains(name) || texts().any(|it| it.ends_with(name));
            return ours
                .atoms
                .iter()
                .position(|it| !matches!(it, Atom::Text(name) if is_there(name)));
        }
        // A sign is a matter of wording only until the number is scaled.
        let has_sign = ours.atoms.iter().any(|it| matches!(it, Atom::Number(..0.0)));
        let nature = if has_sign && self.scale.abs() != 1.0 { Nature::Float } else { ours.nature };
        let has_zeros = ours.is_a_list && self.path.ends_with(']');
        let wanted = |(first, atoms): (usize, &[Atom])| {
            let all = (first..).zip(atoms.iter().map(|it| in_our_terms(it, 1.0, nature)));
            Vec::from_iter(all.filter(|it| has_zeros || !self.is_same(&it.1, &Atom::ZERO, nature)))
        };
        let first_lacking = |wanted: Vec<(usize, Atom)>, mut rest: &[Atom]| {
            let mut is_lacking = |atom: &Atom| {
                let found = rest.iter().position(|it| self.is_same(atom, it, nature));
                found.map(|at| rest = &rest[at + usize::from(keeps > Keeps::Values)..]).is_none()
            };
            wanted.iter().find(|it| is_lacking(&it.1)).map(|it| it.0)
        };
        let given = theirs.iter().filter(|it| it.is_portable());
        let mut given = Vec::from_iter(given.map(|it| in_our_terms(it, self.scale, nature)));
        let mut lists = ours.lists().take(if keeps == Keeps::Order { MOST_LISTS } else { 0 });
        let out_of_order = lists.find_map(|list| first_lacking(wanted(list), &given));
        let mut all = wanted((0, &ours.atoms));
        all.sort_by(|a, b| a.1.order(&b.1));
        given.sort_by(Atom::order);
        out_of_order.or_else(|| first_lacking(all, &given))
    }

    fn is_same(&self, ours: &Atom, theirs: &Atom, nature: Nature) -> bool {
        match (ours, theirs, nature) {
            (Atom::Number(a), Atom::Number(b), Nature::Integer(_)) if self.scale.abs() == 1.0 => {
                a == b
            }
            (Atom::Number(a), Atom::Number(b), _) => {
                let slack =
                    if nature == Nature::Cooked { 2e-4 } else { PRINTED / self.scale.abs() };
                (a - b).abs() <= slack + 1e-5 * a.abs()
            }
            _ => ours == theirs,
        }
    }
}

/// Without its scale. A whole number with its top bit set is taken to have a sign.
fn in_our_terms(atom: &Atom, scale: f64, nature: Nature) -> Atom {
    match (atom, nature) {
        (Atom::Number(number), Nature::Integer(width @ 8..)) => {
            let (number, range) = (number / scale, f64::from(width).exp2());
            Atom::Number(if (range / 2.0 - 0.5..range).contains(&number) {
                number - range
            } else {
                number
            })
        }
        (Atom::Number(number), Nature::Text) => Atom::Text(number.to_string()),
        (Atom::Number(number), _) => Atom::Number(number / scale),
        _ => atom.clone(),
    }
}

/// The values that `after` has more often than `before`, but for zeros.
pub(super) fn gained(before: &[Atom], after: &[Atom]) -> Vec<Atom> {
    let [mut before, mut after] = [before, after]
        .map(|it| Vec::from_iter(it.iter().filter(|it| it.says_something()).cloned()));
    [&mut before, &mut after].into_iter().for_each(|it| it.sort_by(Atom::order));
    let mut before = before.into_iter().peekable();
    after.retain(|atom| {
        while before.next_if(|it| it < atom).is_some() {}
        before.next_if_eq(atom).is_none()
    });
    after
}

/// The scales that might turn what we have gained into what they have.
pub(super) fn scales(series: [&Series; 2], ours: &[Atom], theirs: &[Atom]) -> Vec<f64> {
    let numbers = |atoms: &[Atom]| {
        Vec::from_iter(
            atoms
                .iter()
                .filter_map(|it| if let Atom::Number(number) = *it { Some(number) } else { None })
                .filter(|it| *it != 0.0),
        )
    };
    // One pair of numbers has a scale whatever they are.
    let all = series.map(|it| numbers(&it.atoms)).concat();
    let first = numbers(ours)
        .pop()
        .filter(|first| !series[0].is_a_code && all.iter().any(|it| it != first));
    let ratios =
        numbers(theirs).into_iter().take(32).filter_map(|theirs| Some(rounded(theirs / first?)));
    // At a smaller one any numbers are alike. A small integer that is misread as a float has one.
    [1.0, -1.0].into_iter().chain(ratios.filter(|it| it.abs() > 2.0 * PRINTED)).collect()
}

/// A whole number or the inverse of one, if it is that but for the digits that were printed.
fn rounded(scale: f64) -> f64 {
    let is_whole = |it: f64| (it - it.round()).abs() < 2e-5 * it.abs();
    match scale {
        _ if is_whole(scale) => scale.round(),
        _ if is_whole(scale.recip()) => scale.recip().round().recip(),
        _ => scale,
    }
}
