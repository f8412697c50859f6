//! The values on either side of what a rule allows, for any field, from its type and its file.

use std::collections::BTreeSet;
use std::mem::discriminant;

use worldcodec::tree::{Path, Reference, Step, Tree, Type, Value};
use worldcodec::{Document, Name};

use crate::entropy::Entropy;
use crate::model::fields::Fields;

/// What the rules hold a number against: a shift's width, a volume and an index of 16 bits.
const LIMITS: [i64; 4] = [0, 31, 100, 0x1_0000];
/// A bitmap's files, and the findings that are listed.
const LONG_LISTS: [usize; 4] = [16, 17, 21, 22];
const TILE: f64 = 1600.0 / 3.0;

/// A field or an item, with its type and its value.
pub(crate) struct Place<'a> {
    pub(crate) path: Path,
    pub(crate) ty: Type,
    pub(crate) value: Value<'a>,
    is_optional: bool,
}

pub(crate) struct Boundaries<'a> {
    root: Value<'a>,
    /// Of each list of numbers that has a fixed length, only the ends.
    pub(crate) places: Vec<Place<'a>>,
    /// Of the file's lists, and how many records it has of each type.
    lengths: BTreeSet<i64>,
}

impl<'a> Boundaries<'a> {
    /// Of a list, `picks` gives the items to look into, from its length.
    pub(crate) fn of(document: &'a Document, picks: &mut dyn FnMut(usize) -> Vec<usize>) -> Self {
        let root = document.tree();
        let regions = root.items("fragments").iter().filter(|it| it.kind() == "region").count();
        let mut found =
            Self { root: root.clone(), places: Vec::new(), lengths: [regions as i64].into() };
        found.gather(&Path::default(), Type::Nothing, &root, picks);
        found
    }

    fn gather(
        &mut self,
        path: &Path,
        ty: Type,
        value: &Value<'a>,
        picks: &mut dyn FnMut(usize) -> Vec<usize>,
    ) {
        let parts: Vec<_> = match value {
            Value::Record(record) => {
                let fields = record.meaning().filter(|(field, _)| field.name() != "type");
                fields
                    .map(|(field, it)| {
                        (path.join(field.name()), *field.ty(), it, field.is_optional())
                    })
                    .collect()
            }
            Value::List(list) => {
                let is_fixed = matches!(ty, Type::List { len: Some(_), .. });
                self.lengths.extend((!is_fixed).then_some(list.len() as i64));
                let item = |index| Some((path.join(index), *ty.item()?, list.get(index)?, false));
                picks(list.len()).into_iter().filter_map(item).collect()
            }
            _ => return,
        };
        for (path, ty, value, is_optional) in parts {
            self.gather(&path, ty, &value, picks);
            self.places.push(Place { path, ty, value, is_optional });
        }
    }

    /// Of a random type first, since most places are floats, or lists that are empty.
    pub(crate) fn any_place(&self, entropy: &mut Entropy<'_, '_>) -> Option<&Place<'a>> {
        let is_filled = |it: &&Place<'_>| {
            !it.value.is_absent() && it.value.as_list().is_none_or(|it| !it.is_empty())
        };
        let all = || {
            self.places
                .iter()
                .filter(is_filled)
                .filter(|it| it.value.as_record().is_none() || it.is_optional)
        };
        let mut types = vec![discriminant(&Value::Integer(0))];
        for kind in all().map(|it| discriminant(&it.value)) {
            types.extend((!types[1..].contains(&kind)).then_some(kind));
        }
        let kind = entropy.pick(&types)?;
        entropy.pick(&Vec::from_iter(all().filter(|it| discriminant(&it.value) == *kind))).copied()
    }

    fn each_at(&self, place: &Place<'a>, document: &Document, visit: &mut impl FnMut(&Document)) {
        for value in self.at(place) {
            let mut changed = document.clone();
            if changed.set_at(&place.path, value).is_ok() {
                visit(&changed);
            }
        }
    }

    /// Other values for a place.
    pub(crate) fn at(&self, Place { path, ty, value, is_optional }: &Place<'a>) -> Vec<Value<'a>> {
        let around = |number: i64| number - 1..=number + 1;
        let scaled = |number: f64| [0.98, 0.995, 1.005, 1.02].map(|factor| number * factor);
        let mut values = match (value, ty) {
            (&Value::Integer(old), _) if path.last() == Some(&"flags".into()) => {
                (0..18).map(|bit| Value::Integer(old ^ 1 << bit)).collect()
            }
            (&Value::Integer(old), &Type::Integer { min, max, .. }) => {
                let near =
                    self.lengths.iter().chain(&LIMITS).chain([&old]).flat_map(|&it| around(it));
                let all = near
                    .chain([min, max, -2, old + 2])
                    .chain(scaled(old as f64).map(|it| it as i64));
                BTreeSet::from_iter(all.filter(|it| (min..=max).contains(it)))
                    .into_iter()
                    .map(Value::Integer)
                    .collect()
            }
            (Value::Enum(_, names), _) => {
                BTreeSet::from_iter(names.values().flat_map(|it| around(it.1)))
                    .into_iter()
                    .map(Value::Integer)
                    .collect()
            }
            (&Value::Float(old), _) => {
                let old = f64::from(old);
                let edges = [0.0, (old / TILE).floor(), (old / TILE).ceil(), 64.0]
                    .map(|it| (it * TILE) as f32);
                let near = edges.into_iter().flat_map(|it| [it - 0.004, it, it + 0.004]);
                let far = [
                    -old,
                    old - 639.0 * TILE,
                    old - 641.0 * TILE,
                    old + 639.0 * TILE,
                    old + 641.0 * TILE,
                ];
                let odd = [-0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
                near.chain(far.into_iter().chain(scaled(old)).map(|it| it as f32))
                    .chain(odd)
                    .map(Value::Float)
                    .collect()
            }
            (&Value::Bool(old), _) => vec![Value::Bool(!old)],
            (Value::Text(_), _) => ["", "\0", "A.BMP", "a.bmp"].map(Value::from).into(),
            (Value::Name(_), _) => self.names(path).into_iter().map(Value::from).collect(),
            (Value::Reference(_), &Type::Reference { markers, .. }) => {
                let fragments = self.root.items("fragments");
                let ids = self.neighbours(path).into_iter().filter_map(|at| fragments.get(at));
                let ids = ids.map(|it| Reference::Id(it.integer("id") as u32));
                let names = self.names(path).into_iter().filter(|it| it.as_bytes().is_some());
                let names = names.map(|it| Reference::Name(std::borrow::Cow::Owned(it)));
                let others = [Reference::None, Reference::Dangling(fragments.len() as u32 + 1)];
                ids.chain(names)
                    .chain(others)
                    .chain(markers.iter().map(|it| Reference::Marker(it)))
                    .map(Value::from)
                    .collect()
            }
            (Value::List(list), Type::List { len: None, .. }) if !list.is_empty() => {
                let (items, len) = (Vec::from_iter(list.iter()), list.len());
                let lengths = [0, len - 1, len + 1, len + 8, len + 9].into_iter().chain(LONG_LISTS);
                lengths.map(|len| items.iter().cloned().cycle().take(len).collect()).collect()
            }
            _ => Vec::new(),
        };
        values.extend(is_optional.then_some(Value::Absent));
        values.extend(
            self.of_the_item_before(path)
                .filter(|it| !matches!(it, Value::List(_) | Value::Record(_))),
        );
        values.retain(|it| it != value);
        values
    }

    /// The first item of the root's list, those around the one that has `path`, and the last.
    fn neighbours(&self, path: &Path) -> Vec<usize> {
        let &[Step::Field(list), Step::Index(own), ..] = &path[..] else { return Vec::new() };
        vec![0, own.saturating_sub(2), own.saturating_sub(1), own, own + 1, self.root.len(list) - 1]
    }

    fn names(&self, path: &Path) -> Vec<Name> {
        let fragments = self.root.items("fragments");
        let targets = self.root.get(path).ok().and_then(|it| match it {
            Value::Reference(Reference::Id(id)) => {
                fragments.iter().position(|it| it.integer("id") == i64::from(id))
            }
            _ => None,
        });
        let of_others = self.neighbours(path).into_iter().chain(targets);
        let of_others =
            of_others.filter_map(|at| fragments.get(at)?.field("name").as_bytes().map(Vec::from));
        let of_others =
            of_others.flat_map(|it| [it.to_ascii_lowercase(), it]).map(|it| Name::from(&it[..]));
        let lengths = [31, 32, 1024].map(|len| Name::from(&*"N".repeat(len)));
        let forms = ["", ".wmo", "A.WMO", "a.m2", "R000001", "R000002", "R00001"].map(Name::from);
        let numbers =
            [Name::NONE, Name::unresolved(1), Name::unresolved(-50_000), Name::unresolved(50_000)];
        of_others.chain(lengths).chain(forms).chain(numbers).collect()
    }

    /// The same field of the record before, so that ids and radii meet.
    fn of_the_item_before(&self, path: &Path) -> Option<Value<'a>> {
        let at = path[..path.len() - 1].iter().rposition(|it| matches!(it, Step::Index(_)))?;
        let Step::Index(index) = path[at] else { return None };
        let list = self.root.get(&Path::from(&path[..at])).ok()?;
        let [before, own] = [index.checked_sub(1)?, index].map(|it| list.as_list()?.get(it));
        let before = before.filter(|it| Some(it.kind()) == own.map(|it| it.kind()))?;
        before.get(&Path::from(&path[at + 1..])).ok().filter(|it| !it.is_absent())
    }
}

/// Calls `visit` with each file that differs from `document` in one value at a boundary. Of a list
/// other than the fragments or sections, only the first item and the last are changed.
pub(crate) fn each(document: &Document, mut visit: impl FnMut(&Document)) {
    let root = document.tree();
    let items = root.len("fragments") + root.len("sections");
    let mut picks = |len: usize| {
        if len == items {
            (0..len).collect()
        } else {
            BTreeSet::from([0, len.saturating_sub(1)]).into_iter().collect()
        }
    };
    let boundaries = Boundaries::of(document, &mut picks);
    boundaries.places.iter().for_each(|it| boundaries.each_at(it, document, &mut visit));
}

/// The places on a few random ways down, so that a large file costs no more than a small one.
pub(crate) fn some<'a>(entropy: &mut Entropy<'_, '_>, document: &'a Document) -> Boundaries<'a> {
    let entropy = &mut entropy.fork();
    Boundaries::of(document, &mut |len| {
        vec![[0, len.saturating_sub(1), entropy.below(len), entropy.below(len)][entropy.below(4)]]
    })
}

/// The fields that are spelt oddly.
pub(crate) fn oddly_spelt(document: &Document) -> Vec<Place<'_>> {
    let mut places = Vec::new();
    document.tree().walk_records(|path, record| {
        for (field, value) in
            record.meaning().filter(|(field, _)| record.get("layout").has(field.name()))
        {
            places.push(Place {
                path: Path::from(path).join(field.name()),
                ty: *field.ty(),
                value,
                is_optional: false,
            });
        }
    });
    places
}

/// Calls `visit` with each file that has one random place of `document` at a boundary.
pub(crate) fn each_at_one(
    entropy: &mut Entropy<'_, '_>,
    document: &Document,
    mut visit: impl FnMut(&Document),
) {
    let boundaries = some(entropy, document);
    boundaries
        .any_place(entropy)
        .into_iter()
        .for_each(|it| boundaries.each_at(it, document, &mut visit));
}

/// One of those, at random.
pub(crate) fn any(entropy: &mut Entropy<'_, '_>, document: &Document) -> Option<Document> {
    let (boundaries, mut changed) = (some(entropy, document), document.clone());
    let place = boundaries.any_place(entropy)?;
    let repeat = boundaries.of_the_item_before(&place.path).filter(|_| entropy.one_in(2));
    let value = repeat.or_else(|| entropy.pick(&boundaries.at(place)).cloned())?;
    changed.set_at(&place.path, value).ok()?;
    Some(changed)
}
