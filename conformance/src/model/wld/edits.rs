//! What each edit should do to a WLD.

use std::collections::HashSet;

use serde_json::Value;

use super::RawWld;
use super::graph::{LONGEST_NAME, Link, Part, Target, name_at, parts, strings};
use super::layout::{Reader, SlotKind};
use crate::Edit;
use crate::model::{Model, PathEdit, Prediction, Witness, latin1};

const MODEL: u32 = 0x14;

pub(crate) struct WldModel {
    read: RawWld,
    strings: Vec<u8>,
    pub(crate) parts: Vec<Part>,
    pub(super) last_id: u32,
}

impl Model for WldModel {
    fn edit(&mut self, edit: &Edit, witness: Witness<'_>) -> Prediction {
        match edit {
            Edit::InsertFragment { index, fragment } => self.insert(*index, fragment).into(),
            Edit::RemoveFragment { id } => self.remove(*id).into(),
            Edit::RenameFragment { id, name } => self.rename(*id, name).into(),
            Edit::RemoveWithParts { ids } => self.remove_with_parts(ids).into(),
            Edit::CopyFragments { source, ids } => self.copy(source, ids, witness),
            _ => match PathEdit::of(edit).filter(PathEdit::keeps_the_layout) {
                Some(edit) => {
                    let (edited, is_twin) = (witness.edited_item(&edit), witness.is_twin(&edit));
                    edited.map(|(index, form)| self.parts[index].change_to(&form, is_twin)).into()
                }
                None => Prediction::Unknown,
            },
        }
    }

    fn is_writable(&self) -> bool {
        let read_count = self.read.fragments.len() as u32;
        let mut numbered = self.parts.iter().zip(1..);
        let has_moved = numbered.any(|(part, number)| part.id <= read_count && part.id != number);
        let grown = self.strings.len()..self.grown_strings().len();
        let ids = HashSet::<_>::from_iter(self.parts.iter().map(|part| part.id));
        let can_be_said = |link: &Link| match link.target {
            Target::Fragment(id) => ids.contains(&id),
            Target::Named(ref name) => !name.contains(&0) && name.len() <= LONGEST_NAME,
            // What led nowhere must go on leading nowhere.
            Target::Loose(offset @ ..0) => !grown.contains(&(offset.unsigned_abs() as usize)),
            Target::Loose(number) => {
                link.kind == SlotKind::Name || number as usize > self.parts.len()
            }
            Target::Nothing | Target::Marker(_) => true,
        };
        !(has_moved && self.has_opaque()) && self.links().all(can_be_said)
    }

    fn assert_is(&self, written: &[u8]) {
        let (old, new) = (&self.read, RawWld::parse(written).expect("the file is well framed"));
        assert_eq!(new.fragments.len(), self.parts.len(), "the count of fragments is wrong");
        assert_eq!((new.version, &new.ending), (old.version, &old.ending));
        let grown = self.grown_strings();
        let [found, expected] = [&strings(&new), &grown].map(|it| it.escape_ascii().to_string());
        assert_eq!(found, expected, "the pool is not the old one with the new names after it");
        let is_padded = new.pool.len() == grown.len().next_multiple_of(4);
        assert!(if grown == self.strings { new.pool == old.pool } else { is_padded }, "padding");

        let (was_right, is_right) = (old.true_counts(), new.true_counts());
        for field in 0..3 {
            // A count that the file had wrong stays so while nothing changes the right one.
            let is_untouched = was_right[field] == is_right[field];
            let expected = if is_untouched { old.loose_counts[field] } else { is_right[field] };
            assert_eq!(new.loose_counts[field], expected, "header count {field}");
        }

        let ids: Vec<_> = self.parts.iter().map(|part| part.id).collect();
        for (found, expected) in parts(&new, &ids, Reader::Manual).iter().zip(&self.parts) {
            let id = expected.id;
            assert_eq!(found.targets(), expected.targets(), "the links of fragment {id}");
            assert_eq!(found.opaque, expected.opaque, "the unknown bytes of fragment {id}");
            let is_aligned = found.rest.as_ref().is_some_and(|(_, body)| body.len() % 4 == 0);
            match expected.rest {
                Some(_) => assert_eq!(found.rest, expected.rest, "the rest of fragment {id}"),
                None if expected.was_unaligned || found.opaque.is_some() => {}
                None => assert!(is_aligned, "fragment {id} is unaligned"),
            }
        }
    }
}

impl WldModel {
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let read = RawWld::parse(bytes)?;
        let last_id = read.fragments.len() as u32;
        let parts = parts(&read, &Vec::from_iter(1..=last_id), Reader::Manual);
        Some(Self { strings: strings(&read), parts, last_id, read })
    }

    fn insert(&mut self, index: usize, fragment: &Value) -> Option<()> {
        let (part, later) = (Part::from_json(self.last_id + 1, fragment), self.parts.get(index..)?);
        let shifts_regions = part.is_region && later.iter().any(|part| part.is_region);
        (!shifts_regions && (later.is_empty() || !self.has_opaque())).then(|| {
            self.last_id += 1;
            self.parts.insert(index, part);
        })
    }

    fn remove(&mut self, id: u32) -> Option<()> {
        let index = self.position(id)?;
        let name = self.unique_name(index);
        let is_it = |link: &Link| {
            link.target == Target::Fragment(id) || found(&self.parts, link) == Some(index)
        };
        let others = || self.parts.iter().filter(|part| part.id != id);
        let renumbers = index + 1 < self.parts.len();
        let is_refused = self.parts[index].is_region
            || others().any(|part| part.links.iter().any(is_it))
            || (renumbers && others().any(|part| part.opaque.is_some()))
            || name.is_some_and(|name| self.may_be_hidden(id, name));
        (!is_refused).then(|| drop(self.parts.remove(index)))
    }

    fn rename(&mut self, id: u32, name: &str) -> Option<()> {
        let (index, new) = (self.position(id)?, latin1(name)?);
        let old = self.unique_name(index).map(<[u8]>::to_vec);
        if old.as_ref().is_some_and(|old| *old != new && self.may_be_hidden(id, old)) {
            return None;
        }
        let old = self.parts[index].name();
        let clashes = |other: &Part| {
            other.name().is_some_and(|name| {
                (other.type_id() == MODEL && name.eq_ignore_ascii_case(&new))
                    || (self.parts[index].type_id() == MODEL && name == new)
            })
        };
        if old != Some(&new) && self.parts.iter().any(|other| other.id != id && clashes(other)) {
            return None;
        }
        let mut parts = self.parts.clone();
        let point =
            |link: &mut Link| (link.target, link.is_new) = (Target::Named(new.clone()), true);
        let own = parts[index].name_link()?;
        point(own);
        own.read_offset = None;
        let links = parts.iter_mut().flat_map(|part| &mut part.links);
        links.filter(|it| found(&self.parts, it) == Some(index)).for_each(point);
        let all_found = |parts: &[Part]| {
            Vec::from_iter(parts.iter().flat_map(|it| &it.links).map(|it| found(parts, it)))
        };
        (all_found(&parts) == all_found(&self.parts)).then(|| self.parts = parts)
    }

    pub(super) fn position(&self, id: u32) -> Option<usize> {
        self.parts.iter().position(|part| part.id == id)
    }

    fn links(&self) -> impl Iterator<Item = &Link> {
        self.parts.iter().flat_map(|part| &part.links)
    }

    fn has_opaque(&self) -> bool {
        self.parts.iter().any(|part| part.opaque.is_some())
    }

    fn unique_name(&self, index: usize) -> Option<&[u8]> {
        let name = self.parts[index].name()?;
        (self.parts.iter().filter(|part| part.name() == Some(name)).count() == 1).then_some(name)
    }

    fn may_be_hidden(&self, bearer: u32, name: &[u8]) -> bool {
        self.parts.iter().any(|part| part.id != bearer && self.may_hide(part, name))
    }

    /// Whether four bytes of a fragment that fits no layout could stand for this name.
    pub(super) fn may_hide(&self, part: &Part, name: &[u8]) -> bool {
        let words = part.opaque.iter().flat_map(|data| data.array_windows());
        (words.map(|&word| i32::from_le_bytes(word)))
            .any(|word| word < 0 && name_at(&self.strings, word.unsigned_abs()) == Some(name))
    }

    pub(super) fn version(&self) -> u32 {
        self.read.version
    }

    /// The pool that was read, and after it each new name that it lacks.
    fn grown_strings(&self) -> Vec<u8> {
        let mut grown = self.strings.clone();
        for link in self.links().filter(|link| link.is_new) {
            let Target::Named(name) = &link.target else { continue };
            // What comes back to its text stays where it was, even inside a string.
            if link.read_offset.and_then(|at| name_at(&self.strings, at)) == Some(name) {
                continue;
            }
            // Offset 0 means no name, and a volume has two markers among the offsets.
            let can_point_at =
                |at: usize| at != 0 && !(link.kind == SlotKind::Volume && matches!(at, 2 | 3));
            let read = self.strings.len();
            while !starts_of(&grown[..read], name).next().is_some_and(can_point_at)
                && !starts_of(&grown[read..], name).any(|at| can_point_at(read + at))
                && !name.contains(&0)
            {
                grown.extend(name.iter().chain(&[0]));
            }
        }
        grown
    }
}

/// The position that a reference by name finds: the first bearer of a type that it allows, or else
/// the first of any.
fn found(parts: &[Part], link: &Link) -> Option<usize> {
    let (Target::Named(name), SlotKind::Reference | SlotKind::Volume) = (&link.target, link.kind)
    else {
        return None;
    };
    let bearers = || (0..parts.len()).filter(|&at| parts[at].name() == Some(name));
    bearers().find(|&at| link.types.contains(&parts[at].type_id())).or(bearers().next())
}

/// The offsets of the whole strings that equal `name`.
fn starts_of(strings: &[u8], name: &[u8]) -> impl Iterator<Item = usize> {
    let mut end = 0;
    strings.split_inclusive(|&byte| byte == 0).filter_map(move |string| {
        end += string.len();
        (string[..string.len() - 1] == *name).then_some(end - string.len())
    })
}
