//! The files from which the runner learns where a reader's dump has each field: pairs of plain ones
//! that differ in that field alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;

use worldcodec::tree::{Path, Reference, Tree, Type, Value};
use worldcodec::wdl::Expansion;
use worldcodec::wld::FragmentId;
use worldcodec::{Document, Format, Name};

use super::bases::Bases;
use crate::Case;
use crate::census::disputes;
use crate::file::File;
use crate::generate::stretch::{stretchable, stretched};
use crate::generate::wide::{PATTERN, Widening, is_as_sound};
use crate::site::{bits_of, width};

#[derive(Default)]
pub(crate) struct Probes {
    /// Each with whether many readers get it wrong: it is disputed, unsound, or of a rarer version.
    pub(crate) files: Vec<(Vec<u8>, bool)>,
    pub(crate) all: Vec<Probe>,
    /// The files from this place on are in no pair. They show whether a reader sorts its lists, or
    /// keeps a repeated item once.
    pub(crate) first_crowded: usize,
}

pub(crate) struct Probe {
    pub(crate) field: String,
    /// The places in `files` of the one before the field was changed, and the one after.
    pub(crate) files: [usize; 2],
}

/// The files that have one field.
struct Found<'a> {
    /// The plainest, of those that have it twice if any do, since those show whether order is kept.
    best: (([bool; 4], bool), &'a Document, Path),
    ty: &'static Type,
    is_colour: bool,
    /// The latest, in which it may yet come again.
    latest: &'a Document,
}

pub(crate) fn of(format: Format, expansion: Option<Expansion>) -> Probes {
    static PLAIN: [OnceLock<Vec<Case>>; Format::ALL.len()] = [const { OnceLock::new() }; _];
    let plain = PLAIN[format as usize].get_or_init(|| super::plain(format));
    let bases = Bases::of(
        plain.iter().filter(|it| it.expansion == expansion && !it.name.contains("/odd/")),
    );
    let (mut probes, mut places, fields) = (Probes::default(), HashMap::new(), fields(&bases));
    let version = |it: &Document| it.tree().get("version").ok().as_ref().and_then(bits_of);
    let usual = fields.iter().find(|it| it.0.0 == "version").and_then(|it| version(it.1.best.1));
    for ((field, variant, _), Found { best: (_, base, path), ty, is_colour, .. }) in fields {
        let pair = match width(ty) {
            Some(_) => Widening::among(base, |it| it.name == field && it.variant() == variant)
                .and_then(|widening| numbers(base, &widening, ty, is_colour)),
            None => link(base, path),
        };
        let mut place = |mut document: Document| {
            let file = document.encode().ok()?;
            Some(*places.entry(file.clone()).or_insert_with(|| {
                let is_rare = version(&document) != usual || !is_as_sound(base, &document);
                probes.files.push((file, is_rare || disputes::take_out(&mut document).is_some()));
                probes.files.len() - 1
            }))
        };
        if let Some([Some(before), Some(after)]) = pair.map(|it| it.map(&mut place)) {
            probes.all.push(Probe { field, files: [before, after] });
        }
    }
    probes.first_crowded = probes.files.len();
    probes.files.extend(crowded(&bases).iter().filter_map(|it| Some((it.encode().ok()?, true))));
    probes
}

/// For each list, the plain file in which it is longest, with its items over again.
fn crowded(bases: &Bases) -> Vec<Document> {
    let mut longest = BTreeMap::<String, (_, &Document, Path)>::new();
    bases.each_site(|base, site| {
        for (suffix, path, value) in stretchable(site).into_iter().filter(|_| !base.flaws[0]) {
            let Some(len) = value.as_list().map(|it| it.len()) else { continue };
            let (rank, name) = ((base.flaws, Reverse(len)), format!("{}{suffix}", site.name));
            if longest.get(&name).is_none_or(|it| rank < it.0) {
                longest.insert(name, (rank, &base.document, path));
            }
        }
    });
    let repeated = |((_, Reverse(len)), base, path): (_, &Document, Path)| {
        let longer = stretched(base, &path, 5 * len).filter(|it| is_as_sound(base, it));
        longer.unwrap_or_else(|| base.clone())
    };
    longest.into_values().map(repeated).collect()
}

/// By the field's name, the variant of its record, and the type of its target.
fn fields(bases: &Bases) -> BTreeMap<(String, String, Option<u32>), Found<'_>> {
    let mut fields = BTreeMap::<_, Found<'_>>::new();
    bases.each_site(|base, site| {
        let document = &base.document;
        let target =
            match (site.value.as_list().map_or(Some(site.value.clone()), |it| it.get(0)), document)
            {
                _ if base.flaws[0] => return,
                (
                    None
                    | Some(
                        Value::Absent
                        | Value::Record(_)
                        | Value::Reference(Reference::None | Reference::Marker(_)),
                    ),
                    _,
                ) => return,
                (Some(Value::Name(name)), _) if name.as_bytes().is_none() => return,
                (Some(Value::Reference(Reference::Id(id))), Document::Wld(wld)) => {
                    wld.get(FragmentId(id)).map(|it| it.body.tag())
                }
                _ => None,
            };
        let key = (site.name.into(), site.variant(), target);
        let is_again = fields.get(&key).is_some_and(|it| std::ptr::eq(it.latest, document));
        let best = ((base.flaws, !is_again), document, Path::from(site.path));
        let (ty, is_colour) = (site.field.ty(), site.is_packed_colour());
        let found = fields.entry(key).or_insert(Found {
            best: best.clone(),
            ty,
            is_colour,
            latest: document,
        });
        if best.0 < found.best.0 {
            found.best = best;
        }
        found.latest = document;
    });
    fields
}

/// Numbers that any reader's type can hold, all different, and larger in a first item than in a second.
fn numbers(
    base: &Document,
    widening: &Widening<'_>,
    ty: &Type,
    is_colour: bool,
) -> Option<[Document; 2]> {
    let mut leaf = ty;
    while let Some(item) = leaf.item() {
        leaf = item;
    }
    let plain = |place: u32, is_second: bool, old: u32| {
        let small = if is_second { 23 } else { 79 } + place * 7 % 47;
        match leaf {
            Type::Float => (small as f32 + 0.318_275).to_bits(),
            Type::Bool => old ^ u32::from(!is_second),
            Type::Enum(names) => {
                names.values().map(|it| it.1 as u32).find(|&it| it != old && it != 0).unwrap_or(0)
            }
            _ if is_colour => u32::from_le_bytes([0, 5, 10, 15].map(|it| it + small as u8)),
            _ => small + u32::from(small == old),
        }
    };
    // A count or an index may not be free to change alone, but few readers check.
    let changed = (0..4).map(|attempt| match attempt {
        0 | 1 => widening.towards(plain, attempt == 1),
        2 => widening.with(PATTERN, false),
        _ => widening.regardless(plain),
    });
    // It takes two numbers that are not 0 to show a scale.
    let is_blank = matches!(leaf, Type::Float) && widening.bits(base).iter().all(|it| !it.2);
    let other = |place, is_second: bool, old| plain(place + 3, !is_second, old);
    let before = if is_blank { widening.towards(other, false) } else { base.clone() };
    // An axis that stays as it was cannot be found.
    let old = widening.bits(&before);
    let changes_each_axis = |after: &Document| {
        let bits = old.iter().zip(widening.bits(after));
        let moved = BTreeSet::from_iter(bits.filter(|it| *it.0 != it.1).map(|it| it.1.0));
        after != base && old.iter().all(|it| it.0 >= 4 || moved.contains(&it.0))
    };
    let after = changed.into_iter().find(changes_each_axis)?;
    Some([before, after])
}

/// A string gets other letters. A reference is turned to a twin of its target, which both files have.
fn link(base: &Document, path: Path) -> Option<[Document; 2]> {
    let is_list = base.tree().get(&path).ok()?.as_list().is_some();
    let (mut path, mut before) = (if is_list { path.join(0) } else { path }, base.clone());
    let changed = match (base.tree().get(&path).ok()?, &mut before) {
        (Value::Reference(Reference::Id(id)), Document::Wld(wld)) => {
            let (place, twin) =
                (wld.position(FragmentId(id))? + 1, wld.get(FragmentId(id))?.body.clone());
            let twin = wld.insert(place, twin).ok()?;
            if let Some(name) = wld.get(twin)?.name().and_then(Name::as_bytes) {
                let name = Name::from(&[b"TWIN", name].concat()[..]);
                wld.get_mut(twin)?.set_at("name", name).ok()?;
            }
            let moved = |(depth, step)| match step {
                worldcodec::tree::Step::Index(index) if depth == 1 => (index + 1).into(),
                step => step,
            };
            path = path.iter().copied().enumerate().map(moved).collect();
            Reference::Id(twin.0).into()
        }
        (old, _) => {
            let new = Value::Text([b"QZ", old.as_bytes()?].concat().into());
            // A dump of the pool would else seem to have any name that is kept there.
            if before.format() == Format::Wld
                && !matches!(old, Value::Text(_))
                && path[2..] != ["name".into()]
            {
                before.set_at(&path, new.clone()).ok()?;
                before = File::of(&before).decode()?;
                before.set_at(&path, Value::Text(old.as_bytes()?.into())).ok()?;
            }
            new
        }
    };
    let mut after = before.clone();
    after.set_at(&path, changed).ok()?;
    Some([before, after])
}
