//! Names and references.

use std::collections::{HashMap, HashSet};

use worldcodec::Severity::{self, Error, Note, Warning};
use worldcodec::tree::{Path, Value};

use super::World;
use crate::model::fields::Fields;
use crate::model::wld::graph::{Link, Target, strings};
use crate::model::wld::layout::SlotKind;
use crate::model::{Breaches, breach};

const KEPT: usize = 31;
const SKELETON: u32 = 0x10;
const TRACK: u32 = 0x13;
const MODEL: u32 = 0x14;
const MATERIAL: u32 = 0x30;

/// The positions of the fragments that have each name.
type Bearers<'a> = HashMap<&'a [u8], Vec<usize>>;

impl World<'_> {
    pub(super) fn links(&self, found: &mut Breaches) {
        let (strings, mut bearers, mut sought) =
            (strings(self.raw), Bearers::new(), HashSet::new());
        for (index, part) in self.parts.iter().enumerate() {
            part.name().into_iter().for_each(|name| bearers.entry(name).or_default().push(index));
        }
        for (index, part) in self.parts.iter().enumerate() {
            for (place, link) in part.links.iter().enumerate() {
                let mut broken = Vec::from_iter(self.of_the_pool(&strings, index, place));
                if link.kind != SlotKind::Name {
                    self.reference(index, link, &bearers, &mut broken);
                }
                if let (Target::Named(name), SlotKind::Reference | SlotKind::Volume) =
                    (&link.target, link.kind)
                {
                    sought.extend(link.types.iter().map(|&type_id| (&name[..], Some(type_id))));
                    sought.extend(link.types.is_empty().then_some((&name[..], None)));
                }
                for (gravity, rule) in broken {
                    breach!(
                        found,
                        true,
                        gravity,
                        rule,
                        "fragments[{index}].{}",
                        self.path(index, place)
                    );
                }
            }
        }
        (0..self.parts.len()).for_each(|index| self.own_name(index, &bearers, &sought, found));
    }

    /// The path of a fragment's link at `place`.
    fn path(&self, index: usize, place: usize) -> Path {
        let mut paths = Vec::new();
        self.trees[index].walk(|path, value| {
            paths.extend(
                matches!(value, Value::Name(_) | Value::Reference(_)).then(|| Path::from(path)),
            );
        });
        paths.swap_remove(place)
    }

    fn of_the_pool(
        &self,
        strings: &[u8],
        index: usize,
        place: usize,
    ) -> Option<(Severity, &'static str)> {
        let (link, layout) = (&self.parts[index].links[place], self.layout(index));
        let (offset, is_own) =
            (link.read_offset.unwrap_or(0) as usize, place == 0 && layout.is_some());
        Some(match link.target {
            Target::Loose(1..) if link.kind != SlotKind::Name => return None,
            Target::Loose(1..) if layout.is_some() => (Error, "wld.positive-name"),
            Target::Loose(_) if is_own && offset >= strings.len() => (Error, "wld.own-name"),
            Target::Loose(_) if is_own && layout == Some(MODEL) => (Error, "wld.long-name"),
            Target::Loose(_) => (Warning, "wld.unresolved-name"),
            Target::Named(_) if strings[offset - 1] != 0 => (Note, "wld.name-inside-string"),
            _ => return None,
        })
    }

    fn reference(
        &self,
        index: usize,
        link: &Link,
        bearers: &Bearers<'_>,
        broken: &mut Vec<(Severity, &'static str)>,
    ) {
        let (own_type, types) = (self.parts[index].type_id, link.types);
        let is_mesh_volume = own_type == 0x36 && link.kind == SlotKind::Volume;
        let fits = |at: &usize| types.contains(&self.parts[*at].type_id);
        let target = match &link.target {
            Target::Fragment(id) => Some(*id as usize - 1),
            Target::Named(name) => {
                broken.extend((name.len() > KEPT).then_some((Warning, "wld.long-name")));
                let bearers = bearers.get(&name[..]).map_or(&[][..], Vec::as_slice);
                let holder = bearers.first().copied().filter(|&at| at < index || types.is_empty());
                let meant = bearers.iter().copied().find(fits);
                let is_shadowed = holder.is_some() && meant.is_some() && holder != meant;
                broken.extend(is_shadowed.then_some((Warning, "wld.duplicate-name")));
                meant.or(holder)
            }
            Target::Loose(1..) => {
                let is_unread =
                    is_mesh_volume && self.trees[index].integer("flags") & 0x1_0000 != 0;
                return broken.push(if is_unread {
                    (Note, "wld.mesh-volume")
                } else {
                    (Error, "wld.dangling-reference")
                });
            }
            Target::Nothing if link.kind == SlotKind::Reference => {
                let gravity = match (own_type, types) {
                    (_, [] | [0x2F])
                    | (0x2C | 0x36, [0x33])
                    | (MATERIAL, _)
                    | (SKELETON, [_, _, _]) => return,
                    (0x15, [MODEL]) | (0x04 | SKELETON | 0x2A, _) => Error,
                    _ => Warning,
                };
                return broken.push((gravity, "wld.missing-reference"));
            }
            _ => None,
        };
        broken.extend(match target {
            Some(at) if !types.is_empty() && !fits(&at) => Some(if is_mesh_volume {
                (Note, "wld.mesh-volume")
            } else {
                (Error, "wld.reference-type")
            }),
            _ => (target >= Some(index)).then_some((Warning, "wld.forward-reference")),
        });
    }

    fn own_name(
        &self,
        index: usize,
        bearers: &Bearers<'_>,
        sought: &HashSet<(&[u8], Option<u32>)>,
        found: &mut Breaches,
    ) {
        let (part, layout) = (&self.parts[index], self.layout(index).unwrap_or(0));
        let mut when =
            |is: bool, gravity, rule| breach!(found, is, gravity, rule, "fragments[{index}].name");
        let (gravity, is_looked_up) =
            (if layout == TRACK { Warning } else { Error }, [TRACK, MODEL].contains(&layout));
        let needs_one = is_looked_up || [SKELETON, MATERIAL].contains(&layout);
        when(needs_one && part.links[0].target == Target::Nothing, gravity, "wld.missing-name");
        let Some(name) = part.name() else { return };
        when(is_looked_up && name.len() > KEPT, gravity, "wld.long-name");
        let twin = bearers[name]
            .iter()
            .copied()
            .find(|&at| self.parts[at].type_id == part.type_id)
            .unwrap_or(index);
        let is_taken = [SKELETON, MODEL].contains(&layout) && bearers[name][0] != twin;
        when(is_taken, Error, "wld.name-taken");
        let is_sought = [None, Some(part.type_id)].iter().any(|&it| sought.contains(&(name, it)));
        let matters = || is_looked_up || is_sought || self.look(twin) != self.look(index);
        when(
            !is_taken && twin != index && matters(),
            if layout == TRACK { Note } else { Warning },
            "wld.duplicate-name",
        );
    }

    /// A material's render method and first texture.
    fn look(&self, index: usize) -> Option<(i64, Option<Vec<u8>>)> {
        self.layout(index).filter(|&it| it == MATERIAL)?;
        let sprite = self.follow(index, 1, &[0x05]).and_then(|it| self.follow(it, 1, &[0x04]));
        let bitmap = sprite.and_then(|it| self.follow(it, 1, &[0x03]));
        let file = bitmap.and_then(|it| {
            Some(self.trees[it].items("files").first()?.as_bytes()?.to_ascii_lowercase())
        });
        Some((self.trees[index].integer("render_method"), file))
    }
}
