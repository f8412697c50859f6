//! Judges a reader by a dump of its own objects, with no mapping written.
//!
//! | File | Has |
//! |---|---|
//! | `views`, `columns` | Our values by field, and theirs by path |
//! | `link` | What it means that one of ours stands in one of theirs |
//! | `learn` | The search for those links. A field that has none is not compared |

mod columns;
mod learn;
mod link;
mod views;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use worldcodec::Document;
use worldcodec::tree::Path;

use self::columns::{Atom, Columns, Vocabulary};
use self::link::{Keeps, Link, missing};
use self::views::{Key, NOT_ASCII, Nature, Series, Views};
use super::Difference;
use super::coverage::Coverage;
use super::text::counted;
use crate::{Acceptance, Case, Task};

/// Where a dump has one of our fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Learnt {
    /// Ours, as in `fragments[mesh].positions`.
    pub field: String,
    /// What is done to it, and which part of a vector it is. Empty for the value as it is stored.
    pub view: String,
    /// Theirs. `[]` stands for an index, and `*` for a key or its digits.
    pub path: String,
    /// What our number is multiplied by, as in `1/256`.
    pub scale: String,
}

/// What a reader's dumps of one format and expansion have taught.
pub(super) struct Mapping {
    vocabulary: Vocabulary,
    links: BTreeMap<Key, Link>,
    /// For a field that was not found, a path that changed with it.
    near: HashMap<String, String>,
    /// The paths that have nothing but what was learnt.
    closed: HashSet<String>,
}

type Count<'a> = (usize, Option<(&'a Key, &'a Series)>);

/// A value that is not where it was learnt to be.
#[derive(Clone)]
pub(super) struct Mismatch {
    pub field: String,
    pub path: Path,
    pub their_path: String,
    pub difference: Difference,
    pub expected: String,
    pub got: String,
    order: usize,
}

impl Mapping {
    /// Holds a dump of `document` to what was learnt. Of a file that is spelt oddly, a reader may
    /// keep things in the file's order, or shared ones once. Mismatches are in the order of the file.
    pub fn judge(
        &self,
        document: &Document,
        dump: &Json,
        is_odd: bool,
    ) -> (Vec<Mismatch>, Coverage) {
        let (theirs, mut coverage) = (self.vocabulary.columns(dump), Coverage::default());
        let (ours, mut mismatches, mut compared) =
            (Views::of(document), Vec::new(), HashSet::new());
        for (key, ours, link) in
            ours.series.iter().filter_map(|(key, ours)| Some((key, ours, self.links.get(key)?)))
        {
            let column = theirs.get(&link.path).map_or(&[][..], Vec::as_slice);
            if !(column.is_empty() && link.is_optional) {
                compared.insert(&key.field);
                coverage.learnt.insert(learnt(key, link));
                let doubt = link.doubt.clone();
                coverage
                    .near
                    .extend(doubt.map(|it| (format!("the {} of {}", it.0, key.field), it.1)));
                let is_one_list = ours.sources.len() == 1 && ours.nature != Nature::Text;
                let keeps = if is_odd && !is_one_list { Keeps::Values } else { link.keeps };
                mismatches.extend(
                    missing(ours, column, link.scale, keeps)
                        .map(|at| mismatch(key, (ours, at), link, column)),
                );
            }
        }
        mismatches.sort_by_key(|it| (it.path.get(..2).map(<[_]>::to_vec), it.order));
        if mismatches.is_empty() && !is_odd && ours.is_whole {
            mismatches.extend(self.surplus(&ours, &theirs));
        }
        coverage.near.extend(self.padded(&ours, &theirs));
        coverage.left_out.extend(coverage.near.iter().map(|it| it.0.clone()));
        let fields = BTreeSet::from_iter(
            ours.series.iter().filter(|it| it.1.len > 0).map(|it| (&it.0.field, &it.0.variant)),
        );
        for (field, variant) in fields {
            coverage.total += 1;
            coverage.given += u64::from(compared.contains(field));
            let mut variants = self.links_of(field).peekable();
            coverage.left_out.extend(match (variants.peek(), self.near.get(field)) {
                (None, near) => {
                    coverage.near.extend(near.map(|path| (field.clone(), path.clone())));
                    Some(field.clone())
                }
                _ if variant.ends_with(NOT_ASCII) => Some(format!("any string {NOT_ASCII}")),
                _ => variants
                    .all(|key| key.variant != *variant)
                    .then(|| format!("{field} {variant}")),
            });
        }
        (mismatches, coverage)
    }

    fn links_of(&self, field: &str) -> impl Iterator<Item = &Key> {
        let first = Key { field: field.into(), ..Key::default() };
        self.links.range(first..).map(|it| it.0).take_while(move |key| key.field == field)
    }

    /// For each path, how many of our values stand there, and a list that they come from.
    fn counts<'a>(&'a self, ours: &'a Views) -> BTreeMap<&'a String, Count<'a>> {
        let mut counts = BTreeMap::<_, (usize, Option<_>)>::new();
        for (key, series) in &ours.series {
            let Some(link) = self.links.get(key) else { continue };
            let (count, list) = counts.entry(&link.path).or_default();
            *count += series.len;
            if series.is_a_list && list.is_none_or(|it: (_, &Series)| it.1.len <= series.len) {
                *list = Some((key, series));
            }
        }
        counts
    }

    /// The grids that stand among more values than were learnt, in every file.
    fn padded(&self, ours: &Views, theirs: &Columns) -> Vec<(String, String)> {
        let counts = self.counts(ours);
        let padded = |(key, series): (&Key, &Series)| {
            let path = &self.links.get(key).filter(|it| !self.closed.contains(&it.path))?.path;
            let is_a_grid = !series.is_a_list && series.len > 16 * series.sources.len();
            (is_a_grid && theirs.get(path)?.len() > counts[path].0)
                .then(|| (format!("the length of {}", key.field), path.clone()))
        };
        ours.series.iter().filter_map(padded).collect()
    }

    /// A list that has more items than the file's.
    fn surplus(&self, ours: &Views, theirs: &Columns) -> Option<Mismatch> {
        self.counts(ours).into_iter().filter(|it| self.closed.contains(it.0)).find_map(
            |(path, (count, list))| {
                let ((key, series), len) =
                    list.zip(theirs.get(path).map(Vec::len).filter(|&len| len > count))?;
                let [expected, got] = [count, len].map(|it| counted(it, "value"));
                // What was not learnt of the field may stand there too.
                let mut variants = ours.series.keys().filter(|it| it.field == key.field);
                variants
                    .all(|it| self.links_of(&it.field).any(|own| own.variant == it.variant))
                    .then_some(())?;
                let (field, their_path, difference) =
                    (key.field.clone(), path.clone(), Difference::Length);
                Some(Mismatch {
                    field,
                    path: series.sources.first()?.path.clone(),
                    their_path,
                    difference,
                    expected,
                    got,
                    order: 0,
                })
            },
        )
    }
}

/// The fields that a case has, if it must be accepted.
pub(super) fn fields_of(case: &Case) -> BTreeSet<String> {
    let document = matches!(case.task, Task::Read(Acceptance::Accept))
        .then(|| Document::decode_with(&case.input, &case.read_options()).ok());
    let series = document.flatten().into_iter().flat_map(|it| Views::of(&it).series);
    series.filter(|it| it.1.len > 0).map(|it| it.0.field).collect()
}

fn learnt(key: &Key, link: &Link) -> Learnt {
    let axis = key.axis.map(|axis| format!("[{axis}]"));
    let view = axis.iter().map(String::as_str).chain([key.view.1]).filter(|it| !it.is_empty());
    let scale = match link.scale.recip() {
        inverse if inverse.abs() > 1.0 && inverse.fract() == 0.0 => {
            format!("{}/{}", inverse.signum(), inverse.abs())
        }
        _ => (link.scale as f32).to_string(),
    };
    Learnt {
        field: key.field.clone(),
        view: Vec::from_iter(view).join(" "),
        path: link.path.clone(),
        scale,
    }
}

fn mismatch(key: &Key, (ours, at): (&Series, usize), link: &Link, column: &[Atom]) -> Mismatch {
    let show = |atom: &Atom, scale: f64| match atom {
        Atom::Number(number)
            if ours.nature == Nature::Float || number.fract() != 0.0 || scale != 1.0 =>
        {
            format!("{:?}", (number * scale) as f32)
        }
        Atom::Number(number) => number.to_string(),
        Atom::Text(text) => format!("{text:?}"),
    };
    let difference = match missing(ours, column, link.scale, Keeps::Repeats) {
        None => Difference::Order,
        Some(_) if column.len() < ours.atoms.len() && ours.nature != Nature::Name => {
            Difference::Length
        }
        Some(_) => Difference::Value,
    };
    // A column may have several fields, so this is only about the place.
    let start = (at * column.len() / ours.atoms.len()).min(column.len().saturating_sub(4));
    let got = Vec::from_iter(column[start..].iter().take(4).map(|it| show(it, 1.0))).join(", ");
    let source = ours.sources.iter().rfind(|it| it.first <= at).expect("each value has one");
    let among = format!(", among {}", counted(ours.atoms.len(), "value"));
    let Learnt { view, .. } = learnt(key, link);
    Mismatch {
        field: key.field.clone(),
        path: source.path.clone(),
        order: source.order,
        their_path: link.path.clone(),
        difference,
        expected: format!(
            "{}{}{among}",
            show(&ours.atoms[at], link.scale),
            if view.is_empty() { view } else { format!(" ({view})") }
        ),
        got: match column.len() {
            0 => "nothing".into(),
            len => {
                format!("{}: {got}{}", counted(len, "value"), if len > 4 { ", ..." } else { "" })
            }
        },
    }
}
