//! Walks two values side by side: once for what they mean, and once for how they are spelt.

use std::collections::HashSet;
use std::fmt::Write;
use std::rc::Rc;

use super::fold::Fold;
use super::graph::{Graph, has_ids};
use super::pairing::{Pair, Pairing};
use super::{Change, ChangeKind, Options, fingerprint, show};
use crate::tree::{Field, List, Path, Record, Reference, Step, Type, Value, tagged};

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Meaning,
    /// Passing over the meaning, on the way to a `layout`.
    Seeking,
    Spelling,
}

/// One step down, on both sides.
enum Hop<'a> {
    Field(&'static str),
    /// With the item's `type`, if it has one.
    Item(Pair, Naming<'a>, &'static str),
}

/// How a path names an item.
enum Naming<'a> {
    Index,
    Key(Value<'a>),
    Label,
}

struct Differ<'a, 's> {
    roots: [&'s Value<'a>; 2],
    options: &'s Options,
    sink: &'s mut dyn FnMut(Change),
    pass: Pass,
    trail: Vec<Hop<'a>>,
    /// One for each list on the trail. A grid of numbers is one list.
    folds: Vec<Fold>,
    graph: Option<Rc<Graph<'a>>>,
    /// The fingerprints of the new file's list that numbers index.
    indexed: Option<HashSet<u64>>,
}

pub(super) fn run<'a>(
    old: &Value<'a>,
    new: &Value<'a>,
    options: &Options,
    sink: &mut dyn FnMut(Change),
) {
    let (roots, pass, trail, folds) = ([old, new], Pass::Meaning, Vec::new(), Vec::new());
    let mut differ =
        Differ { roots, options, sink, pass, trail, folds, graph: None, indexed: None };
    differ.values(&Type::Nothing, old, new);
    if !options.partial {
        differ.pass = Pass::Seeking;
        differ.values(&Type::Nothing, old, new);
    }
}

impl<'a> Differ<'a, '_> {
    fn values(&mut self, ty: &Type, old: &Value<'a>, new: &Value<'a>) {
        match (old, new) {
            (_, Value::Absent) if self.options.partial => {}
            (Value::Record(old), Value::Record(new)) => self.records(old, new),
            (Value::List(old), Value::List(new)) => _ = self.lists(ty, [old, new], None),
            (Value::Reference(Reference::Id(from)), Value::Reference(Reference::Id(to)))
                if let Some(graph) = &self.graph =>
            {
                if !graph.leads_alike(*from, *to) {
                    self.differ(old, new);
                }
            }
            _ if old == new => {}
            _ => self.differ(old, new),
        }
    }

    fn within(&mut self, hop: Hop<'a>, work: impl FnOnce(&mut Self)) {
        self.trail.push(hop);
        work(self);
        self.trail.pop();
    }

    fn records(&mut self, old: &Record<'a>, new: &Record<'a>) {
        let schema = old.schema();
        if !std::ptr::eq(schema, new.schema()) {
            // The fields of another type have nothing to do with these.
            let name = tagged::TYPE.name;
            return self.within(Hop::Field(name), |it| it.differ(&old.get(name), &new.get(name)));
        }
        // The pairing of each list so far, for those that run parallel to it.
        let mut leaders: Vec<(&str, Rc<Pairing>)> = Vec::new();
        for (index, field) in schema.fields.iter().enumerate() {
            let is_compared = match self.pass {
                Pass::Meaning => !field.is_spelling && !matches!(field.ty, Type::Id),
                Pass::Seeking => field.is_spelling || field.ty.may_hold_layout(),
                Pass::Spelling => true,
            };
            if !is_compared {
                continue;
            }
            let (old, new) = (old.field(index), new.field(index));
            self.within(Hop::Field(field.name), |differ| match (&old, &new) {
                _ if field.is_spelling => differ.layouts(field, &old, &new),
                (Value::List(old), Value::List(new)) => {
                    let leader = leaders.iter().find(|(name, _)| Some(*name) == field.follows);
                    let pairing = differ.lists(field.ty, [old, new], leader.map(|it| &it.1));
                    leaders.extend(pairing.map(|pairing| (field.name, pairing)));
                }
                _ if let Some(list) = field.indexes => differ.indices(list, &old, &new),
                _ => differ.values(field.ty, &old, &new),
            });
        }
    }

    /// No `layout` is an empty one, so that each odd spelling is a change of its own.
    fn layouts(&mut self, field: &Field, old: &Value<'a>, new: &Value<'a>) {
        let (Type::Record(schema), false) = (field.ty, old.is_absent() && new.is_absent()) else {
            return;
        };
        let [old, new] =
            [old, new].map(|it| it.as_record().cloned().unwrap_or_else(|| Record::new(schema, [])));
        let outer = std::mem::replace(&mut self.pass, Pass::Spelling);
        self.records(&old, &new);
        self.pass = outer;
    }

    /// Numbers that index a list of the root are compared by what they pick from it.
    fn indices(&mut self, list: &str, old: &Value<'a>, new: &Value<'a>) {
        let lists = self.roots.map(|root| root.as_record().map(|root| root.get(list)));
        let pick = |side: usize, index: &Value<'_>| {
            lists[side].as_ref()?.as_list()?.get(index.as_integer()?.try_into().ok()?)
        };
        let (Some(was), Some(is)) = (pick(0, old), pick(1, new)) else {
            return self.values(&Type::Nothing, old, new);
        };
        if was == is {
            return;
        }
        let items = lists[1].iter().filter_map(Value::as_list).flat_map(List::iter);
        let present =
            self.indexed.get_or_insert_with(|| items.map(|it| fingerprint::content(&it)).collect());
        // If the item itself has become another, that is reported, and this has not changed.
        if old != new || present.contains(&fingerprint::content(&was)) {
            self.differ(&was, &is);
        }
    }

    /// Gives the pairing, if it is by key. `leader` is that of the list that these run parallel to.
    fn lists(
        &mut self,
        ty: &Type,
        lists: [&List<'a>; 2],
        leader: Option<&Rc<Pairing>>,
    ) -> Option<Rc<Pairing>> {
        let (item, lens) = (ty.item().unwrap_or(&Type::Nothing), lists.map(List::len));
        let is_a_row = matches!(self.trail.last(), Some(Hop::Item(..)));
        let folds = !self.options.unfolded && !is_a_row;
        if folds {
            let has_keys =
                || lists[0].get(0).or(lists[1].get(0)).and_then(|it| fingerprint::key(&it));
            let has_named_items = has_ids(ty) || !item.is_numeric() && has_keys().is_some();
            self.folds.push(Fold::new(has_named_items));
        }
        let mut by_key = None;
        if has_ids(ty) {
            let by_position = self.options.partial && lens[0] == lens[1];
            let graph =
                self.graph.get_or_insert_with(|| Graph::new(lists, by_position).into()).clone();
            self.items(item, lists, graph.pairing.pairs(), |_| Naming::Label);
        } else if let Some(pairing) = leader.filter(|leader| leader.lens() == lens) {
            self.items(item, lists, pairing.pairs(), |_| Naming::Index);
        } else if let Some(pairing) = self.keyed(item, lists) {
            if let Some(orders) = pairing.reordering() {
                let listed =
                    |order| show::order(Iterator::map(order, |at| show::key(&lists[1].item(at))));
                self.report(ChangeKind::Reordered, |_| orders.map(listed).map(Some));
            }
            self.items(item, lists, pairing.pairs(), |item| Naming::Key(item.clone()));
            by_key = Some(pairing.into());
        } else if lens[0] == lens[1] && (item.is_numeric() || self.options.partial || lens[0] < 2) {
            self.items(item, lists, (0..lens[0]).map(|at| (Some(at), Some(at))), |_| Naming::Index);
        } else {
            let pairing = if item.may_refer() || matches!(item, Type::Record(_)) {
                let [old, new] = lists.map(contents);
                Pairing::in_order(&[[&old, &new]], true)
            } else {
                Pairing::of_numbers(lists[0], lists[1])
            };
            self.items(item, lists, pairing.pairs(), |_| Naming::Index);
        }
        for change in self.folds.pop_if(|_| folds).into_iter().flat_map(Fold::close) {
            match self.folds.last_mut() {
                Some(outer) => {
                    outer.add((change.kind, change.field.clone()), 1 + change.more, |_| change)
                }
                None => (self.sink)(change),
            }
        }
        by_key
    }

    /// Pairs records by their keys, and names by their text if they have only changed their order.
    fn keyed(&self, item: &Type, lists: [&List<'a>; 2]) -> Option<Pairing> {
        if matches!(item, Type::Name) {
            let pairing = Pairing::by_key(lists.map(contents).each_ref().map(Vec::as_slice));
            let is_same = |(was, is): Pair| {
                was.zip(is).is_some_and(|(a, b)| lists[0].item(a) == lists[1].item(b))
            };
            let is_permuted = pairing.pairs().all(is_same);
            return is_permuted.then_some(pairing);
        }
        let keys = |list: &List<'a>| {
            list.iter().map(|it| fingerprint::key(&it)).collect::<Option<Vec<_>>>()
        };
        let (old, new) = (keys(lists[0])?, keys(lists[1])?);
        Some(Pairing::by_key([&old, &new]))
    }

    fn items(
        &mut self,
        ty: &Type,
        [old, new]: [&List<'a>; 2],
        pairs: impl Iterator<Item = Pair>,
        naming: impl Fn(&Value<'a>) -> Naming<'a>,
    ) {
        for pair in pairs {
            let was = pair.0.map_or(Value::Absent, |index| old.item(index));
            let is = pair.1.map_or(Value::Absent, |index| new.item(index));
            // Most of a file is numbers that have not changed.
            if matches!(was, Value::Integer(_) | Value::Float(_)) && was == is {
                continue;
            }
            let type_name = was.as_record().or(is.as_record()).and_then(|it| it.schema().type_name);
            let naming = naming(if pair.1.is_some() { &is } else { &was });
            let hop = Hop::Item(pair, naming, type_name.unwrap_or_default());
            self.within(hop, |differ| match pair {
                (Some(_), Some(_)) => differ.values(ty, &was, &is),
                _ => differ.differ(&was, &is),
            });
        }
    }

    fn differ(&mut self, old: &Value<'a>, new: &Value<'a>) {
        let kind = match (old, new, self.trail.last()) {
            (.., Some(Hop::Item((None, _), ..))) => ChangeKind::Added,
            (.., Some(Hop::Item((_, None), ..))) | (_, Value::Absent, _) => ChangeKind::Removed,
            (Value::Absent, ..) => ChangeKind::Added,
            _ => ChangeKind::Changed,
        };
        self.report(kind, |differ| {
            if let Some(texts) = show::parting(old, new) {
                return texts.map(Some);
            }
            let is_labelled = matches!(differ.trail.last(), Some(Hop::Item(_, Naming::Label, _)));
            let without: &[&str] = if is_labelled { &["id", "type", "name"] } else { &[] };
            let shown = |side: usize, value, lacking| {
                let label = |id| differ.graph.as_ref()?.target(side, id, !is_labelled);
                (kind != lacking).then(|| show::value(value, without, &label))
            };
            [shown(0, old, ChangeKind::Added), shown(1, new, ChangeKind::Removed)]
        });
    }

    fn report(&mut self, kind: ChangeKind, shown: impl FnOnce(&Self) -> [Option<String>; 2]) {
        if self.pass == Pass::Seeking {
            return;
        }
        let (field, mut folds) = (self.field_text(), std::mem::take(&mut self.folds));
        let make = |field| {
            let ([old, new], is_spelling) = (shown(self), self.pass == Pass::Spelling);
            let (path, old_path, new_path) =
                (self.path_text(), self.path(|it| it.0), self.path(|it| it.1));
            Change { kind, path, field, old_path, new_path, old, new, more: 0, is_spelling }
        };
        match folds.last_mut() {
            Some(fold) => fold.add((kind, field), 1, make),
            None => {
                let change = make(field);
                (self.sink)(change);
            }
        }
        self.folds = folds;
    }

    fn field_text(&self) -> String {
        let mut text = String::new();
        for hop in &self.trail {
            match hop {
                Hop::Field(name) => text.extend([if text.is_empty() { "" } else { "." }, name]),
                Hop::Item(.., type_name) => text.extend(["[", type_name, "]"]),
            }
        }
        text.truncate(text.trim_end_matches("[]").len());
        text
    }

    fn path(&self, side: fn(&Pair) -> Option<usize>) -> Option<Path> {
        let step = |hop: &Hop<'_>| match hop {
            Hop::Field(name) => Some(Step::Field(name)),
            Hop::Item(pair, ..) => side(pair).map(Step::Index),
        };
        self.trail.iter().map(step).collect()
    }

    fn path_text(&self) -> String {
        let mut text = String::new();
        for hop in &self.trail {
            let _ = match hop {
                Hop::Field(name) => {
                    write!(text, "{}{name}", if text.is_empty() { "" } else { "." })
                }
                Hop::Item((was, is), naming, _) => {
                    let (side, index) =
                        (usize::from(is.is_some()), is.or(*was).unwrap_or_default());
                    match (naming, &self.graph) {
                        (Naming::Key(item), _) => write!(text, "[{}]", show::key(item)),
                        (Naming::Label, Some(graph)) => {
                            write!(text, "[{}]", graph.label(side, index))
                        }
                        _ => write!(text, "[{index}]"),
                    }
                }
            };
        }
        text
    }
}

fn contents(list: &List<'_>) -> Vec<u64> {
    list.iter().map(|item| fingerprint::content(&item)).collect()
}
