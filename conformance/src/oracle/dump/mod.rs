//! Judges a reader by a dump of its own objects, with no mapping written.
//!
//! | File | Has |
//! |---|---|
//! | `views`, `columns` | Our values by field, and theirs by path |
//! | `link` | What it means that one of ours stands in one of theirs |
//! | `sight`, `learn` | The dumps of the probes, and the search in them for those links. A field that has none is not compared |
//! | `found` | What was compared of one file, and what is listed as not found |

mod columns;
mod found;
mod learn;
mod link;
mod sight;
mod views;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use worldcodec::Document;
use worldcodec::tree::Path;

use self::columns::{Atom, Columns, Vocabulary, source};
use self::found::shuffled;
use self::link::{Keeps, Link};
use self::views::{Key, Nature, Series, Views};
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
    /// For a field and a variant that were not found, a path that changed with them.
    near: BTreeMap<(String, String), String>,
    /// The paths that change with a field that was not learnt there.
    shared: HashSet<String>,
}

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
        let (ours, theirs) = (Views::of(document), self.vocabulary.columns(dump));
        let (mut mismatches, mut compared, mut moved) = (Vec::new(), Vec::new(), Vec::new());
        for (key, ours, link) in
            ours.series.iter().filter_map(|(key, ours)| Some((key, ours, self.links.get(key)?)))
        {
            let column = theirs.get(&link.path).map_or(&[][..], Vec::as_slice);
            if column.is_empty() && link.is_optional {
                continue;
            }
            compared.push((key, link));
            let is_one_list = ours.sources.len() == 1 && ours.nature != Nature::Text;
            let keeps = if is_odd && !is_one_list { Keeps::Values } else { link.keeps };
            let Some(at) = link.missing(ours, column, keeps) else { continue };
            match self.elsewhere((ours, at), link, &theirs, keeps.min(Keeps::Repeats)) {
                Some(path) => moved.push((format!("the rest of {}", key.field), path.clone())),
                None => mismatches.push(mismatch(key, (ours, at), link, column)),
            }
        }
        mismatches.sort_by_key(|it| (it.path.get(..2).map(<[_]>::to_vec), it.order));
        let mut coverage = self.coverage(&ours, &theirs, &compared);
        coverage.near.extend(moved);
        if mismatches.is_empty() && !is_odd && ours.is_whole {
            coverage.near.extend(self.padded(&ours, &theirs, &compared));
            coverage.near.extend(shuffled(&ours, &theirs, &compared));
        }
        (mismatches, coverage)
    }

    /// A path that has the value which a column lacks, if none is lost. A reader may keep a field in
    /// several places: by a record's kind, or a list's first or only item apart.
    fn elsewhere<'a>(
        &self,
        (ours, at): (&Series, usize),
        link: &Link,
        theirs: &'a Columns,
        keeps: Keeps,
    ) -> Option<&'a String> {
        // Another order is not explained by another path.
        let own = theirs.get(&link.path).map_or(&[][..], Vec::as_slice);
        link.missing(ours, own, keeps)?;
        let taken = HashSet::<_>::from_iter(self.links.values().map(|it| source(&it.path)));
        let is_plain = |path: &str| !path.ends_with([']', ')']) || path.ends_with("[]");
        let unwrapped = link.path.replace("[]", "");
        let may_have_it = |path: &String| {
            path.replace("[]", "") == unwrapped
                || is_plain(path) && !link.beside.contains(path) && !taken.contains(source(path))
        };
        let columns = Vec::from_iter(theirs.iter().filter(|it| may_have_it(it.0)));
        let lacking = Series { atoms: vec![ours.atoms[at].clone()], sources: Vec::new(), ..*ours };
        let has_it = |it: &&(&String, &Vec<Atom>)| {
            *it.0 != link.path && link.missing(&lacking, it.1, Keeps::Values).is_none()
        };
        let (path, all) = (columns.iter().find(has_it)?.0, columns.iter().flat_map(|it| it.1));
        link.missing(ours, &Vec::from_iter(all.cloned()), keeps).is_none().then_some(path)
    }

    fn has_variant(&self, field: &str, variant: &str) -> bool {
        self.links_of(field).any(|key| key.variant == variant)
    }

    fn links_of(&self, field: &str) -> impl Iterator<Item = &Key> {
        let first = Key { field: field.into(), ..Key::default() };
        self.links.range(first..).map(|it| it.0).take_while(move |key| key.field == field)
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
    let difference = match link.missing(ours, column, Keeps::Repeats) {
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
