//! For each field, the values that ordinary cases lack: every bit set and clear, each listed value
//! and each known flag. Each is a case of its own, on the plainest file that has the field.

use std::collections::{BTreeMap, HashSet};

use worldcodec::Document;
use worldcodec::tree::{Path, Tree, Type, Value};

use super::bases::Bases;
use super::{Group, slug_of_field};
use crate::file::File;
use crate::generate::wide::{PATTERN, Widening, is_as_sound};
use crate::site::{bits_of, from_bits, width};
use crate::{Acceptance, Task};

impl Group {
    pub(super) fn values(&mut self, bases: &Bases) {
        let mut fields = BTreeMap::<_, (Path, _, _, Vec<(String, &Document)>)>::new();
        bases.each_site(|base, site| {
            if site.value.as_list().map_or(site.value.is_absent(), |it| it.is_empty()) {
                return;
            } else if !fields.contains_key(site.name) {
                let known = Vec::from_iter(site.record.schema().bits(site.field.name()));
                fields.insert(
                    site.name.to_owned(),
                    (site.path.into(), site.field.ty(), known, Vec::new()),
                );
            }
            let (variant, variants) =
                (site.variant(), &mut fields.get_mut(site.name).expect("it is there").3);
            if variants.iter().all(|it| it.0 != variant) {
                variants.push((variant, &base.document));
            }
        });
        for (name, (path, ty, known, variants)) in fields {
            let mut field = Field { group: self, name: &name, base: variants[0].1, path };
            // One kind of record may allow what another does not.
            variants.iter().filter(|_| width(ty).is_some()).any(|it| field.wide(it.1));
            match ty {
                Type::Enum(names) => {
                    names.values().for_each(|(word, number)| field.listed(&word, number))
                }
                Type::Text => field.not_ascii(),
                Type::List { item: Type::Text, .. } => {
                    Field { path: field.path.join(0), ..field }.not_ascii()
                }
                _ => known.into_iter().for_each(|(word, bit)| field.flag(ty, word, bit)),
            }
        }
    }
}

struct Field<'a> {
    group: &'a mut Group,
    name: &'a str,
    base: &'a Document,
    path: Path,
}

impl Field<'_> {
    fn add(&mut self, variant: &str, how: &str, about: &str, document: &Document) {
        let Ok(file) = File::encoded(document) else { return };
        let name = format!("value/{}/{variant}", slug_of_field(self.name));
        let case = self.group.case(&name, format!("The field {} {how}.", self.name), file);
        if !case.is_open_question() && !matches!(case.task, Task::Read(Acceptance::Reject)) {
            self.group.cases.push(case.about(about).beyond_real_files());
        }
    }

    fn value(&self) -> Value<'_> {
        self.base.tree().get(&self.path).unwrap_or_default()
    }

    /// The file with this value, unless writing would put another in its place.
    fn with(&self, value: Value<'_>) -> Option<Document> {
        let mut changed = self.base.clone();
        changed.set_at(&self.path, value).ok()?;
        let is_changed = changed.tree().get(&self.path).ok()? != self.value();
        is_changed.then_some(changed)
    }

    /// What a file can have without a warning comes first, and the rest in cases apart.
    /// Says whether any bit could change.
    fn wide(&mut self, base: &Document) -> bool {
        let Some(widening) = Widening::of(base, self.name) else { return false };
        let had = self.group.cases.len();
        let mut seen: HashSet<_> = widening.bits(base).into_iter().collect();
        for (variant, pattern, is_lenient) in [
            ("wide", PATTERN, false),
            ("wide-inverse", !PATTERN, false),
            ("doubtful", PATTERN, true),
            ("doubtful-inverse", !PATTERN, true),
        ] {
            if seen.iter().all(|&(place, bit, is_set)| seen.contains(&(place, bit, !is_set))) {
                break;
            }
            let (changed, before) = (widening.with(pattern, is_lenient), seen.len());
            seen.extend(widening.bits(&changed));
            if seen.len() > before {
                let how = if is_lenient {
                    "has all the bits that a valid file allows"
                } else {
                    "uses its whole width"
                };
                self.add(variant, how, self.name, &changed);
            }
        }
        self.group.cases.len() > had
    }

    fn listed(&mut self, word: &str, number: i64) {
        if let Some(changed) = self.with(number.into()) {
            self.add(&word.replace('_', "-"), &format!("is {word}"), self.name, &changed);
        }
    }

    fn flag(&mut self, ty: &Type, word: &str, bit: u32) {
        let old = bits_of(&self.value()).unwrap_or(0);
        let (variant, how) = if old & bit == 0 { ("with", "has") } else { ("without", "lacks") };
        if let Some(changed) = self.with(from_bits(ty, old ^ bit)) {
            let (variant, about) =
                (format!("{variant}-{}", super::slug(word)), format!("{} {word}", self.name));
            self.add(&variant, &format!("{how} {word}"), &about, &changed);
        }
    }

    fn not_ascii(&mut self) {
        let text = [b"\xA5Z", self.value().as_bytes().unwrap_or_default()].concat();
        if let Some(changed) =
            self.with(Value::Text(text.into())).filter(|it| is_as_sound(self.base, it))
        {
            self.add(
                "not-ascii",
                "has a byte that is not ASCII",
                "strings that are not ASCII",
                &changed,
            );
        }
    }
}
