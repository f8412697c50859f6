//! Whether a list of changes is all that differs between two files, and no more.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use worldcodec::diff::{Change, ChangeKind};
use worldcodec::tree::{Path, Reference, Step, Value};

use super::fields::Fields;

/// The lists of a map that run parallel to another, and are paired as that is.
#[rustfmt::skip]
const FOLLOWERS: [(&str, &str); 6] = [
    ("doodad_extents", "doodads"), ("doodad_fades", "doodads"), ("mldl", "doodads"), ("mldb", "doodads"),
    ("lod_wmo_extents", "lod_wmos"), ("mlmb", "lod_wmos"),
];

type Both<'v, 'a> = [&'v Value<'a>; 2];
type Pairs = Vec<[usize; 2]>;
type Objection = Result<(), String>;

/// Says what is wrong with `changes` as an account of the meaning. With none, whether it is the same.
pub(crate) fn audit(roots: Both<'_, '_>, changes: &[Change]) -> Objection {
    let fragments = roots.map(|root| root.items("fragments"));
    let positions =
        fragments.each_ref().map(|all| all.iter().map(|it| it.integer("id")).zip(0..).collect());
    let mut audit =
        Audit { roots, fragments, positions, partners: HashMap::new(), path: Vec::new() };
    audit.values(roots, changes.iter().collect())
}

struct Audit<'v, 'a> {
    roots: Both<'v, 'a>,
    fragments: [Vec<Value<'a>>; 2],
    /// By id.
    positions: [HashMap<i64, usize>; 2],
    /// The position in the new file of each old fragment that is still there.
    partners: HashMap<usize, usize>,
    /// In the old file.
    path: Vec<Step>,
}

impl<'a> Audit<'_, 'a> {
    fn unless(&self, is_well: bool, objection: &str) -> Objection {
        if is_well { Ok(()) } else { Err(format!("{}: {objection}", Path::from(&self.path[..]))) }
    }

    /// Where a change goes from here, on each side that has it.
    fn steps(&self, change: &Change) -> [Option<Step>; 2] {
        [&change.old_path, &change.new_path]
            .map(|path| path.as_ref()?.get(self.path.len()).copied())
    }

    fn within(&mut self, step: Step, both: Both<'_, 'a>, changes: Vec<&Change>) -> Objection {
        self.path.push(step);
        self.values(both, changes)?;
        self.path.pop();
        Ok(())
    }

    /// `changes` are those at or below this place.
    fn values(&mut self, both: Both<'_, 'a>, mut changes: Vec<&Change>) -> Objection {
        match both {
            [Value::Record(old), Value::Record(_)] => {
                let is_same_type = both[0].kind() == both[1].kind();
                for (field, _) in old.meaning() {
                    let (key, is_identity) = (
                        field.name(),
                        self.path.first() == Some(&"fragments".into()) && field.name() == "id",
                    );
                    if !is_identity && (is_same_type || key == "type") {
                        let own = changes
                            .extract_if(.., |it| self.steps(it).contains(&Some(key.into())))
                            .collect();
                        self.within(key.into(), both.map(|it| it.field(key)).each_ref(), own)?;
                    }
                }
                self.unless(changes.is_empty(), "a change is in no field")
            }
            [Value::List(old), Value::List(new)] => self
                .lists([&old.iter().collect::<Vec<_>>(), &new.iter().collect::<Vec<_>>()], changes),
            _ => self.leaves(both, &changes),
        }
    }

    fn leaves(&self, both @ [old, new]: Both<'_, 'a>, changes: &[&Change]) -> Objection {
        let picked = |side: usize| {
            self.roots[side].items("wmo_paths").get(both[side].as_integer()? as usize).cloned()
        };
        let is_index =
            matches!(self.path[..], [Step::Field("wmo_placements"), _, Step::Field("name_id")]);
        // `None` where either answer is right.
        let differs = match self.targets(both) {
            Some([was, is]) if self.partners.get(&was) == Some(&is) => Some(false),
            Some([was, is]) => {
                let is_unpaired = !self.partners.contains_key(&was)
                    || !self.partners.values().any(|it| *it == is);
                (!is_unpaired || !self.is_equal(both, &mut HashSet::new())).then_some(true)
            }
            None if is_index && let Some((was, is)) = picked(0).zip(picked(1)) => {
                // A path that has become another is a change of its own.
                (old != new || self.roots[1].items("wmo_paths").contains(&was)).then_some(was != is)
            }
            None => Some(old != new || self.leads_somewhere(both)),
        };
        let [change] = changes else {
            return self.unless(
                changes.is_empty() && differs != Some(true),
                &format!("{old} became {new}"),
            );
        };
        let kind = match both {
            [Value::Absent, _] => ChangeKind::Added,
            [_, Value::Absent] => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        let shows = |text: &Option<String>, value: &Value<'_>| {
            !matches!(value, Value::Integer(_)) || is_index || *text == Some(value.to_string())
        };
        let is_true = differs != Some(false)
            && change.kind == kind
            && shows(&change.old, old)
            && shows(&change.new, new);
        self.unless(
            is_true && self.steps(change) == [None; 2],
            &format!("it is not so that {change}"),
        )
    }

    fn target(&self, side: usize, value: &Value<'_>) -> Option<usize> {
        let Value::Reference(Reference::Id(id)) = value else { return None };
        self.positions[side].get(&i64::from(*id)).copied()
    }

    fn targets(&self, [old, new]: Both<'_, '_>) -> Option<[usize; 2]> {
        Some([self.target(0, old)?, self.target(1, new)?])
    }

    fn leads_somewhere(&self, [old, new]: Both<'_, '_>) -> bool {
        self.target(0, old).or(self.target(1, new)).is_some()
    }

    /// Fragments are paired by what they lead back to, so in such a file the pairs may not be the best.
    fn leads_forward(&self) -> bool {
        (0..2).any(|side| {
            self.fragments[side].iter().enumerate().any(|(own, fragment)| {
                fragment
                    .references()
                    .into_iter()
                    .any(|(_, to)| self.target(side, &to.into()) >= Some(own))
            })
        })
    }

    /// With all that they lead to, wherever that stands. `assumed` ends a circle of references.
    fn is_equal(&self, both: Both<'_, '_>, assumed: &mut HashSet<[usize; 2]>) -> bool {
        match (both, self.targets(both)) {
            (_, Some(pair @ [was, is])) => {
                !assumed.insert(pair)
                    || self.is_equal([&self.fragments[0][was], &self.fragments[1][is]], assumed)
            }
            ([Value::List(old), Value::List(new)], _) => {
                old.len() == new.len()
                    && old.iter().zip(new.iter()).all(|(a, b)| self.is_equal([&a, &b], assumed))
            }
            ([Value::Record(old), Value::Record(new)], _) => {
                let mut fields = old
                    .meaning()
                    .filter(|(field, _)| field.name() != "id" || self.fragments[0].is_empty());
                both[0].kind() == both[1].kind()
                    && fields
                        .all(|(field, it)| self.is_equal([&it, &new.get(field.name())], assumed))
            }
            ([old, new], _) => old == new && !self.leads_somewhere(both),
        }
    }

    fn lists(&mut self, items: [&[Value<'a>]; 2], changes: Vec<&Change>) -> Objection {
        let (mut below, mut lone, mut is_reordered) =
            ([BTreeMap::new(), BTreeMap::new()], [vec![], vec![]], false);
        for change in changes {
            let ends_here = |side: usize| {
                [&change.old_path, &change.new_path][side].as_ref().map(|it| it.len())
                    == Some(self.path.len() + 1)
            };
            match (self.steps(change), change.kind) {
                ([None, None], ChangeKind::Reordered) => is_reordered = true,
                ([Some(Step::Index(at)), None], ChangeKind::Removed) if ends_here(0) => {
                    lone[0].push(at)
                }
                ([None, Some(Step::Index(at))], ChangeKind::Added) if ends_here(1) => {
                    lone[1].push(at)
                }
                ([Some(Step::Index(at)), _], _) => {
                    below[0].entry(at).or_insert(Vec::new()).push(change)
                }
                ([_, Some(Step::Index(at))], _) => below[1].entry(at).or_default().push(change),
                _ => return self.unless(false, &format!("a list cannot have {change}")),
            }
        }
        let kept = [0, 1].map(|side| {
            lone[side].sort_unstable();
            Vec::from_iter(
                (0..items[side].len()).filter(|at| lone[side].binary_search(at).is_err()),
            )
        });
        let is_whole =
            [0, 1].map(|side| kept[side].len() + lone[side].len()) == items.map(<[_]>::len);
        self.unless(
            is_whole && kept[0].len() == kept[1].len(),
            "the additions and removals do not add up",
        )?;

        let by_key = by_key(items);
        self.unless(
            is_reordered == by_key.as_ref().is_some_and(|it| !it.is_sorted_by_key(|it| it[1])),
            "the order",
        )?;
        let pairs = match by_key.or_else(|| self.as_its_leader(items)) {
            Some(pairs) => pairs,
            None => {
                let is_equal =
                    |(a, b): &(&Value<'_>, &Value<'_>)| self.is_equal([a, b], &mut HashSet::new());
                let most =
                    if lone[0].is_empty() || self.leads_forward() { 0 } else { items[1].len() };
                let head = items[0].iter().zip(items[1]).take(most).take_while(is_equal).count();
                let tail = items[0][head..]
                    .iter()
                    .rev()
                    .zip(items[1][head..].iter().rev())
                    .take(most)
                    .take_while(is_equal);
                self.unless(
                    kept[0].len() >= head + tail.count(),
                    "more is removed than has to be",
                )?;
                kept[0].iter().zip(&kept[1]).map(|(&was, &is)| [was, is]).collect()
            }
        };
        let is_kept =
            |pair: &[usize; 2]| (0..2).all(|side| kept[side].binary_search(&pair[side]).is_ok());
        self.unless(
            pairs.len() == kept[0].len() && pairs.iter().all(is_kept),
            "other items are paired",
        )?;
        if self.path == ["fragments".into()] {
            self.partners = pairs.iter().map(|&[was, is]| (was, is)).collect();
        }
        for [was, is] in pairs {
            let own = [below[0].remove(&was), below[1].remove(&is)]
                .into_iter()
                .flatten()
                .flatten()
                .collect::<Vec<_>>();
            self.unless(
                own.iter().all(|it| self.steps(it)[1].is_none_or(|it| it == is.into())),
                "a change has another partner",
            )?;
            self.within(was.into(), [&items[0][was], &items[1][is]], own)?;
        }
        self.unless(
            below.iter().all(BTreeMap::is_empty),
            "a change is in an item that has no partner",
        )
    }

    fn as_its_leader(&self, items: [&[Value<'_>]; 2]) -> Option<Pairs> {
        let (_, leader) = FOLLOWERS.iter().find(|it| self.path == [it.0.into()])?;
        let [old, new] = self.roots.map(|root| root.items(leader));
        by_key([&old, &new]).filter(|_| [old.len(), new.len()] == items.map(<[_]>::len))
    }
}

/// Records are paired by their keys, repeats in their order. So are names that have only moved.
fn by_key(items: [&[Value<'_>]; 2]) -> Option<Pairs> {
    let key = |item: &Value<'_>| match item {
        Value::Name(_) => Some(vec![item.to_string()]),
        _ => {
            let keys = item.as_record()?.meaning().filter(|(field, _)| field.is_key());
            Some(Vec::from_iter(keys.map(|(_, it)| it.to_string()))).filter(|it| !it.is_empty())
        }
    };
    let mut waiting = HashMap::<_, VecDeque<_>>::new();
    for (is, item) in items[1].iter().enumerate() {
        waiting.entry(key(item)?).or_default().push_back(is);
    }
    let mut pairs = Vec::new();
    for (was, item) in items[0].iter().enumerate() {
        pairs
            .extend(waiting.get_mut(&key(item)?).and_then(VecDeque::pop_front).map(|is| [was, is]));
    }
    let are_names = items.iter().any(|it| matches!(it.first(), Some(Value::Name(_))));
    (!are_names || items.iter().all(|it| it.len() == pairs.len())).then_some(pairs)
}
