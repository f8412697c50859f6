//! Gives one field values that use all its bits.

use std::collections::BTreeSet;

use worldcodec::tree::{Path, Tree, Type, Value};
use worldcodec::{Document, Severity};

use crate::census::disputes::{self, Doubt};
use crate::census::relations::{INDICES, broken};
use crate::site::{Site, bits_of, each_site, from_bits, width};

/// With its inverse, this sets and clears every bit. Both are large at any width, and as floats
/// neither is huge or tiny: about -330 and 0.013.
pub(crate) const PATTERN: u32 = 0xC3A5_96E1;

/// The numbers of one field in a file.
pub(crate) struct Widening<'a> {
    document: &'a Document,
    ty: Type,
    /// Those of its first two records or items, each with its place in an array of fixed length.
    numbers: Vec<(Path, u32, bool)>,
    /// The bits that have a meaning of their own, and so are left alone.
    known: u32,
    standing: Standing,
}

/// What may be held against a file.
struct Standing {
    errors: BTreeSet<&'static str>,
    flaws: BTreeSet<&'static str>,
    doubt: Option<Doubt>,
}

impl Standing {
    fn of(document: &Document) -> Self {
        let findings = document.validate();
        let rules =
            |severity| findings.iter().filter(move |it| it.severity == severity).map(|it| it.rule);
        Self {
            errors: rules(Severity::Error).collect(),
            flaws: rules(Severity::Warning).chain(broken(INDICES, document)).collect(),
            doubt: disputes::worst(document, &findings),
        }
    }
}

/// Whether `changed` has no error, warning, stray index or unsettled part that `document` lacks.
pub(crate) fn is_as_sound(document: &Document, changed: &Document) -> bool {
    let old = Standing::of(document);
    Standing::of(changed)
        .is_no_worse(&Standing { doubt: old.doubt.max(Some(Doubt::Settled)), ..old }, false)
}

impl Standing {
    fn is_no_worse(&self, old: &Self, is_lenient: bool) -> bool {
        self.errors.is_subset(&old.errors)
            && (is_lenient || self.flaws.is_subset(&old.flaws))
            && self.doubt <= old.doubt.max(is_lenient.then_some(Doubt::Settled))
    }
}

impl<'a> Widening<'a> {
    /// `None` if the field of this name has no numbers here.
    pub(crate) fn of(document: &'a Document, name: &str) -> Option<Self> {
        Self::among(document, |site| site.name == name)
    }

    /// The same for some of one field's sites.
    pub(crate) fn among(
        document: &'a Document,
        is_it: impl Fn(&Site<'_, '_>) -> bool,
    ) -> Option<Self> {
        let (mut items, mut found) = (Vec::new(), None);
        each_site(&document.tree(), |site| {
            if is_it(site) && width(site.field.ty()).is_some() {
                gather(site.path.into(), site.field.ty(), site.value, &mut items);
                let known = site.record.schema().bits(site.field.name()).map(|it| it.1);
                found = Some((*site.field.ty(), known.fold(0, |all, bit| all | bit)));
            }
        });
        let (mut numbers, (ty, known)) = (Vec::new(), found?);
        for ((path, item), is_second) in items.into_iter().zip([false, true]) {
            let mut leaves = Vec::from_iter(bits_of(&item).map(|_| path.clone()));
            item.walk(|below, it| {
                leaves.extend(bits_of(it).map(|_| path.iter().chain(below).copied().collect()))
            });
            numbers
                .extend(leaves.into_iter().zip(0..).map(|(path, place)| (path, place, is_second)));
        }
        let standing = Standing::of(document);
        (!numbers.is_empty()).then_some(Self { document, ty, numbers, known, standing })
    }

    /// Each bit of these numbers in `document`, as its place, its mask and whether it is set.
    pub(crate) fn bits(&self, document: &Document) -> Vec<(u32, u32, bool)> {
        let (tree, width) = (document.tree(), width(&self.ty).unwrap_or(0));
        let of_number = |(path, place, _): &(Path, u32, bool)| {
            let (place, bits) = (*place, tree.get(path).ok().as_ref().and_then(bits_of));
            bits.into_iter().flat_map(move |bits| {
                (0..width).map(move |bit| (place, 1 << bit, bits >> bit & 1 == 1))
            })
        };
        self.numbers.iter().flat_map(of_number).collect()
    }

    /// The file with as much of `pattern` in these numbers as leaves it no worse. A lenient one may
    /// gain a warning or a stray index.
    pub(crate) fn with(&self, pattern: u32, is_lenient: bool) -> Document {
        let width = width(&self.ty).unwrap_or(32);
        // The floats of a vector have to differ by more than a rounding.
        let bits = |place: u32| {
            (pattern >> (32 - width)) ^ (place * if width == 32 { 0x1_0001 } else { 1 })
        };
        self.towards(
            |place, is_second, _| if is_second { !bits(place) } else { bits(place) },
            is_lenient,
        )
    }

    /// The file with the bits that `wish` gives from a number's place, its item and its own.
    pub(crate) fn regardless(&self, wish: impl Fn(u32, bool, u32) -> u32) -> Document {
        let mut changed = self.document.clone();
        for number in &self.numbers {
            self.set(&mut changed, &number.0, self.wanted(number, &wish).1);
        }
        changed
    }

    /// A number's bits, and those that are wished for.
    fn wanted(
        &self,
        (path, place, is_second): &(Path, u32, bool),
        wish: impl Fn(u32, bool, u32) -> u32,
    ) -> (u32, u32) {
        let old = self.document.tree().get(path).ok().as_ref().and_then(bits_of).unwrap_or(0);
        (old, wish(*place, *is_second, old) & !self.known | old & self.known)
    }

    fn set(&self, document: &mut Document, path: &Path, bits: u32) -> bool {
        document.set_at(path, from_bits(&self.ty, bits)).is_ok()
    }

    /// The file with as many of those bits as leave it no worse.
    pub(crate) fn towards(
        &self,
        wish: impl Fn(u32, bool, u32) -> u32,
        is_lenient: bool,
    ) -> Document {
        let width = width(&self.ty).unwrap_or(32);
        let is_fit =
            |document: &Document| Standing::of(document).is_no_worse(&self.standing, is_lenient);
        if let Some(changed) = Some(self.regardless(&wish)).filter(is_fit) {
            return changed;
        }
        let mut changed = self.document.clone();
        for number in &self.numbers {
            let (mut bits, wanted) = self.wanted(number, &wish);
            for mask in [u32::MAX].into_iter().chain((0..width).map(|bit| 1 << bit)) {
                let next = bits & !mask | wanted & mask;
                if next != bits && self.set(&mut changed, &number.0, next) {
                    bits = if is_fit(&changed) { next } else { bits };
                    self.set(&mut changed, &number.0, bits);
                }
            }
        }
        changed
    }
}

/// The value, or the items of a list that may have any length.
fn gather<'a>(path: Path, ty: &Type, value: &Value<'a>, items: &mut Vec<(Path, Value<'a>)>) {
    match (ty, value) {
        (Type::List { item, len: None, .. }, Value::List(list)) => {
            list.iter()
                .take(2)
                .enumerate()
                .for_each(|(index, it)| gather(path.join(index), item, &it, items));
        }
        (_, Value::Absent) => {}
        _ => items.push((path, value.clone())),
    }
}
