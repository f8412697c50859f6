//! Our side of a dump: the values of each field, as they are stored and as a reader may cook them.
//! Only [`cooked`] knows a format.

use std::collections::BTreeMap;

use worldcodec::tree::{Path, Reference, Tree, Type, Value};
use worldcodec::wld::FragmentId;
use worldcodec::{Document, Name};

use super::columns::{Atom, MOST_AXES};
use crate::site::{Site, each_site, width};

/// Serializers spoil such a string as often as readers do, so this variant is never learnt,
/// and only listed if it is spoilt.
pub(super) const NOT_ASCII: &str = "that is not ASCII";

/// One way to see one field.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    /// As in `fragments[mesh].positions`.
    pub field: String,
    /// What a library may keep in different places: the layouts of its record, or the types of its target.
    pub variant: String,
    /// Its place among the field's views, the plainest first, and what is done to the values.
    pub view: (usize, &'static str),
    /// Its place in a vector or a colour.
    pub axis: Option<usize>,
}

/// The values that a file has under one [`Key`].
#[derive(Default)]
pub(super) struct Series {
    pub atoms: Vec<Atom>,
    /// How many there are with those that are not portable.
    pub len: usize,
    pub sources: Vec<Source>,
    pub nature: Nature,
    /// Whether the field may have any length.
    pub is_a_list: bool,
    /// Whether its numbers stand for something else than amounts, and so have no scale.
    pub is_a_code: bool,
    /// How many its view has, and whether they are Euler angles.
    pub axes: usize,
    pub is_angles: bool,
}

impl Series {
    /// The values of each source that has more than one kind, and how many come before them.
    pub fn lists(&self) -> impl Iterator<Item = (usize, &[Atom])> {
        let starts = self.sources.iter().map(|it| it.first);
        let ends = starts.clone().skip(1).chain([self.atoms.len()]);
        starts
            .zip(ends)
            .map(|(start, end)| (start, &self.atoms[start..end]))
            .filter(|it| is_mixed(it.1))
    }
}

/// Whether these values can show an order.
fn is_mixed(atoms: &[Atom]) -> bool {
    let mut said = atoms.iter().filter(|it| it.says_something());
    said.next().is_some_and(|first| said.any(|it| it != first))
}

/// A field that some of a series come from.
#[derive(Clone)]
pub(super) struct Source {
    /// How many come before its own.
    pub first: usize,
    pub path: Path,
    /// Its place among all the fields of the file.
    pub order: usize,
}

pub(super) struct Views {
    pub series: BTreeMap<Key, Series>,
    /// Whether no list was too long to be looked through.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Nature {
    /// Of this many bits, which may be taken with or without a sign.
    Integer(u32),
    #[default]
    Float,
    /// The result of sums in which a reader rounds as it likes.
    Cooked,
    Text,
    /// A string of a pool, which may be kept once, in the pool's order, and as the end of a longer one.
    Name,
}

/// Numbers in groups of so many.
type View = (&'static str, Nature, usize, Vec<Atom>);

impl Views {
    pub fn of(document: &Document) -> Self {
        let (mut all, mut order) = (Self { series: BTreeMap::new(), is_whole: true }, 0);
        each_site(&document.tree(), |site| {
            (order, all.is_whole) = (order + 1, all.is_whole && site.is_looked_through());
            for (variant, views) in variants(document, site) {
                let variant = format!("{}{variant}", site.variant()).trim().to_owned();
                for (rank, (view, nature, axes, atoms)) in views.into_iter().enumerate() {
                    for axis in 0..axes {
                        let (field, variant) = (site.name.into(), variant.clone());
                        let key = Key {
                            field,
                            variant,
                            view: (rank, view),
                            axis: (axes > 1).then_some(axis),
                        };
                        let (series, own) = (
                            all.series.entry(key).or_default(),
                            atoms.iter().skip(axis).step_by(axes),
                        );
                        if series.sources.last().is_none_or(|it| it.order != order) {
                            series.sources.push(Source {
                                first: series.atoms.len(),
                                path: site.path.into(),
                                order,
                            });
                        }
                        (series.nature, series.len) = (nature, series.len + own.len());
                        series.is_a_list = matches!(site.field.ty(), Type::List { len: None, .. });
                        series.axes = axes;
                        series.is_a_code =
                            matches!(site.field.ty(), Type::Enum(_) | Type::Reference { .. });
                        series.is_angles = axes == 3 && site.field.name() == "rotation";
                        series.atoms.extend(own.filter(|it| it.is_portable()).cloned());
                    }
                }
            }
        });
        all
    }
}

fn leaves<'a>(value: &Value<'a>) -> Vec<Value<'a>> {
    let mut all = vec![value.clone()];
    if value.as_list().is_some() {
        value.walk(|_, it| all.push(it.clone()));
    }
    all
}

fn numbers(value: &Value<'_>) -> Vec<f64> {
    let number = |value: &Value<'_>| match *value {
        Value::Float(number) => Some(number.into()),
        Value::Bool(truth) => Some(u8::from(truth).into()),
        _ => value.as_integer().map(|number| number as f64),
    };
    leaves(value).iter().filter_map(number).collect()
}

fn view(
    name: &'static str,
    nature: Nature,
    axes: usize,
    numbers: impl IntoIterator<Item = f64>,
) -> View {
    (name, nature, axes, numbers.into_iter().map(Atom::Number).collect())
}

/// The views of a field, for each kind of value in it.
fn variants(document: &Document, site: &Site<'_, '_>) -> Vec<(String, Vec<View>)> {
    let (mut ty, mut axes) = (site.field.ty(), 1);
    while let Type::List { item, len, .. } = ty {
        (ty, axes) = (item, len.filter(|&len| len <= MOST_AXES).unwrap_or(1));
    }
    if let Some(width) = width(ty).filter(|_| !site.value.is_absent()) {
        let nature = if matches!(ty, Type::Float) { Nature::Float } else { Nature::Integer(width) };
        return vec![(
            String::new(),
            [view("", nature, axes, numbers(site.value))].into_iter().chain(cooked(site)).collect(),
        )];
    }
    let text = |nature, bytes: &[u8]| ("", nature, 1, vec![Atom::text(bytes)]);
    let of_leaf = |value: &Value<'_>| match (value, document) {
        (&Value::Reference(Reference::Id(id)), Document::Wld(wld)) => {
            let (target, number) = (wld.get(FragmentId(id))?, |name, id: u32| {
                view(name, Nature::Integer(32), 1, [id.into()])
            });
            let name = target.name().and_then(Name::as_bytes).map(Atom::text);
            let by_name = ("by its target's name", Nature::Name, 1, Vec::from_iter(name));
            Some((
                format!("to a {}", target.body.type_name()),
                vec![number("", id), number("counted from 0", id - 1), by_name],
            ))
        }
        _ if !value.as_bytes()?.is_ascii() => {
            Some((NOT_ASCII.into(), vec![text(Nature::Text, value.as_bytes()?)]))
        }
        (Value::Text(bytes), _) => Some((String::new(), vec![text(Nature::Text, bytes)])),
        (Value::Reference(_), _) => {
            Some(("by name".into(), vec![text(Nature::Name, value.as_bytes()?)]))
        }
        _ => Some((String::new(), vec![text(Nature::Name, value.as_bytes()?)])),
    };
    match ty {
        Type::Record(_) | Type::Union(_) => Vec::new(),
        _ => leaves(site.value).iter().filter_map(of_leaf).collect(),
    }
}

/// What readers make of a stored value, beyond scaling it by a constant.
fn cooked(site: &Site<'_, '_>) -> Vec<View> {
    let (record, own) = (site.record, || numbers(site.value).into_iter());
    let other = |field| numbers(&record.get(field));
    let step = |record: &Value<'_>| {
        0.5_f64
            .powf(numbers(&record.get("scale").unwrap_or_default()).first().copied().unwrap_or(0.0))
    };
    match (record.schema().name(), site.field.name()) {
        ("Mesh" | "FloatMesh", "positions") => {
            let (step, center) = (step(&record.clone().into()), other("center"));
            let placed = own().zip(center.iter().cycle()).map(|(it, center)| it * step + center);
            vec![
                view("unpacked", Nature::Cooked, 3, own().map(|it| it * step)),
                view("unpacked, with the centre", Nature::Cooked, 3, placed),
            ]
        }
        ("VertexFrame", "positions") => {
            let step = step(&site.root.get(&site.path[..2]).unwrap_or_default());
            vec![view("unpacked", Nature::Cooked, 3, own().map(|it| it * step))]
        }
        ("Mesh" | "VertexAnimation", "scale") => vec![
            view("as 2 to its power", Nature::Float, 1, own().map(f64::exp2)),
            view("as a half to its power", Nature::Float, 1, own().map(|it| (-it).exp2())),
        ],
        ("PackedFrame" | "FloatFrame", "rotation") => {
            let length = own().map(|it| it * it).sum::<f64>().sqrt();
            vec![view("normalised", Nature::Cooked, 4, own().map(|it| it / length))]
        }
        (_, "uvs" | "float_uvs") => {
            let one = if width(site.field.ty()) == Some(16) { 256.0 } else { 1.0 };
            let flipped = own().zip(0..).map(|(it, at)| if at % 2 == 1 { one - it } else { it });
            vec![view("with V flipped", Nature::Float, 2, flipped)]
        }
        (_, "front" | "back" | "region") => {
            let numbers = || own().filter(|it| *it != 0.0);
            vec![
                view("but for 0", Nature::Integer(32), 1, numbers()),
                view("counted from 0", Nature::Integer(32), 1, numbers().map(|it| it - 1.0)),
            ]
        }
        ("Tile", axis @ ("x" | "y")) => {
            let across = other(if axis == "x" { "y" } else { "x" });
            let slots = |along: f64, by: f64| {
                Vec::from_iter(own().zip(&across).map(|(it, across)| it * along + across * by))
            };
            [slots(1.0, 64.0), slots(64.0, 1.0)]
                .map(|it| view("as a slot", Nature::Integer(32), 1, it))
                .into()
        }
        _ if site.is_packed_colour() => {
            vec![view(
                "by channel",
                Nature::Integer(8),
                4,
                own().flat_map(|it| (it as u32).to_le_bytes()).map(f64::from),
            )]
        }
        _ => Vec::new(),
    }
}
