//! How one of our series stands in one of their columns.
//!
//! A column may have more than the series: other fields, defaults, and copies where a reference was
//! resolved in place. So the series only has to be *among* its values.

use std::collections::HashSet;

use super::columns::Atom;
use super::views::{Nature, Series};

/// How much of a series a column keeps, beyond its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keeps {
    Values,
    Repeats,
    /// The order within each list or grid, though not that of the records that have them.
    Lists,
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
    /// What of the field is otherwise than in the file, by a fault or a habit, and under which path.
    pub doubt: Option<(&'static str, String)>,
}

/// The place of the first of our values that the column lacks.
pub(super) fn missing(ours: &Series, theirs: &[Atom], scale: f64, keeps: Keeps) -> Option<usize> {
    if ours.nature == Nature::Name {
        let texts = || {
            theirs.iter().filter_map(|it| if let Atom::Text(text) = it { Some(text) } else { None })
        };
        let whole = HashSet::<_>::from_iter(texts());
        let is_there = |name: &String| whole.contains(name) || texts().any(|it| it.ends_with(name));
        return ours.atoms.iter().position(|it| !matches!(it, Atom::Text(name) if is_there(name)));
    }
    if keeps == Keeps::Lists {
        let out_of_order = |(first, atoms): (usize, &[Atom])| {
            let list = Series { atoms: atoms.into(), nature: ours.nature, ..Series::default() };
            Some(first + missing(&list, theirs, scale, Keeps::Order)?)
        };
        return missing(ours, theirs, scale, Keeps::Repeats)
            .or_else(|| ours.lists().take(MOST_LISTS).find_map(out_of_order));
    }
    let mut wanted =
        Vec::from_iter(ours.atoms.iter().map(|it| in_our_terms(it, 1.0, ours.nature)).enumerate());
    let mut given = Vec::from_iter(theirs.iter().map(|it| in_our_terms(it, scale, ours.nature)));
    if keeps < Keeps::Order {
        wanted.sort_by(|a, b| a.1.order(&b.1));
        given.retain(Atom::is_portable);
        given.sort_by(Atom::order);
    }
    let is_same = |a: &Atom, b: &Atom| match (a, b, ours.nature) {
        (Atom::Number(a), Atom::Number(b), Nature::Integer(_)) if scale.abs() == 1.0 => a == b,
        (Atom::Number(a), Atom::Number(b), nature) => {
            let slack = if nature == Nature::Cooked { 2e-4 } else { PRINTED / scale.abs() };
            (a - b).abs() <= slack + 1e-5 * a.abs()
        }
        _ => a == b,
    };
    let mut rest = &given[..];
    let mut is_lacking = |atom: &Atom| {
        let found = rest.iter().position(|it| is_same(atom, it));
        found.map(|at| rest = &rest[at + usize::from(keeps > Keeps::Values)..]).is_none()
    };
    wanted.iter().find(|it| is_lacking(&it.1)).map(|it| it.0)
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

/// The values that `after` has more often than `before`.
pub(super) fn gained(before: &[Atom], after: &[Atom]) -> Vec<Atom> {
    let [mut before, mut after] =
        [before, after].map(|it| Vec::from_iter(it.iter().filter(|it| it.is_portable()).cloned()));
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
    let first = numbers(ours).pop().filter(|first| all.iter().any(|it| it != first));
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
