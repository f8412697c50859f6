//! A WLD as fragments that lead to one another.

use serde_json::Value;

use super::layout::{Fields, Reader, SlotKind, Types, fields};
use super::{RawWld, coded, types};
use crate::model::{latin1, numbers, word};

/// A longer string is not taken for a name.
pub(super) const LONGEST_NAME: usize = 1024;
const REGION: u32 = 0x22;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Nothing,
    Fragment(u32),
    Named(Vec<u8>),
    /// A volume's marker.
    Marker(i32),
    /// A number that leads to no fragment and to no string.
    Loose(i32),
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) kind: SlotKind,
    pub(crate) target: Target,
    /// The types that it may lead to. Empty allows any.
    pub(super) types: Types,
    /// Whether a name came from an edit, and so has yet to find its place in the pool.
    pub(super) is_new: bool,
    /// The offset in the pool that the file had here.
    pub(super) read_offset: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) id: u32,
    pub(super) type_id: u32,
    pub(super) is_region: bool,
    /// In file order. A fragment's own name comes first.
    pub(crate) links: Vec<Link>,
    /// Of a fragment that fits no layout, what follows its name.
    pub(crate) opaque: Option<Vec<u8>>,
    /// Its type, and its body with zeros for the links. Of one that an edit gave, these are unknown.
    pub(super) rest: Option<(u32, Vec<u8>)>,
    /// Whether it was read with a size that is no multiple of 4, which an edit may leave so.
    pub(super) was_unaligned: bool,
}

/// The decoded pool, up to its last NUL.
pub(crate) fn strings(raw: &RawWld) -> Vec<u8> {
    let mut strings = coded(&raw.pool);
    strings.truncate(strings.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1));
    strings
}

pub(super) fn name_at(strings: &[u8], offset: u32) -> Option<&[u8]> {
    let text = strings.get(offset as usize..)?;
    Some(&text[..text.iter().take(LONGEST_NAME + 1).position(|&byte| byte == 0)?])
}

/// The fragments of a file, whose ids are `ids` in file order.
pub(crate) fn parts(raw: &RawWld, ids: &[u32], reader: Reader) -> Vec<Part> {
    let strings = strings(raw);
    let target = |kind, stored: i32| match stored {
        0 => Target::Nothing,
        -3 | -2 if kind == SlotKind::Volume => Target::Marker(stored),
        ..0 => name_at(&strings, stored.unsigned_abs())
            .map_or(Target::Loose(stored), |name| Target::Named(name.to_vec())),
        _ => (ids.get(stored as usize - 1).filter(|_| kind != SlotKind::Name))
            .map_or(Target::Loose(stored), |&id| Target::Fragment(id)),
    };
    let part = |((type_id, body), &id): (&(u32, Vec<u8>), _)| {
        let (Fields { slots, len, .. }, mut blanked) =
            (fields(*type_id, body, raw.version, reader), body.clone());
        let links = slots.iter().map(|slot| {
            blanked[slot.at..][..4].fill(0);
            let stored = word(body, slot.at).unwrap_or(0) as i32;
            Link {
                kind: slot.kind,
                target: target(slot.kind, stored),
                types: slot.types,
                is_new: false,
                read_offset: (stored < 0).then_some(stored.unsigned_abs()),
            }
        });
        Part {
            id,
            type_id: *type_id,
            is_region: *type_id == REGION,
            links: links.collect(),
            opaque: len.is_none().then(|| body[4 * slots.len()..].to_vec()),
            rest: Some((*type_id, blanked)),
            was_unaligned: body.len() % 4 != 0,
        }
    };
    raw.fragments.iter().zip(ids).map(part).collect()
}

impl Part {
    /// From the JSON form of a fragment, whose keys stand in file order.
    pub(super) fn from_json(id: u32, json: &Value) -> Self {
        let (is_opaque, type_id) = (json["type"] == "opaque", types::type_id(json));
        let mut links = Vec::new();
        gather_links(json, (type_id, ""), &mut links);
        Self {
            id,
            type_id,
            is_region: type_id == REGION,
            links,
            opaque: is_opaque.then(|| numbers(&json["data"]).iter().map(|&it| it as u8).collect()),
            rest: None,
            was_unaligned: false,
        }
    }

    /// Takes the JSON form that an edit has left. The links around what changed keep their spelling,
    /// and an item that `is_twin` of the one that it displaces is spelt as that is.
    pub(super) fn change_to(&mut self, json: &Value, is_twin: bool) {
        let mut links = Self::from_json(self.id, json).links;
        let is_same = |(old, new): &(&Link, &mut Link)| old.target == new.target;
        let keep = |(old, new): (&Link, &mut Link)| *new = old.clone();
        let head = self.links.iter().zip(&mut links).take_while(is_same).map(keep).count();
        let tails = self.links[head..].iter().rev().zip(links[head..].iter_mut().rev());
        let tail = tails.take_while(is_same).map(keep).count();
        let end = links.len() - tail;
        // A name that is set in the place of another may come back to where that was read.
        if let ([old], [new]) = (&self.links[head..self.links.len() - tail], &mut links[head..end])
            && matches!(new.target, Target::Named(_))
        {
            new.read_offset = old.read_offset;
        }
        if is_twin {
            let added = links.len() - self.links.len();
            links[head..head + added].clone_from_slice(&self.links[head - added..head]);
        }
        (self.links, self.rest) = (links, None);
    }

    /// Its own name, if its type has one.
    pub(super) fn name_link(&mut self) -> Option<&mut Link> {
        self.links.first_mut()
    }

    pub(crate) fn name(&self) -> Option<&[u8]> {
        match &self.links.first()?.target {
            Target::Named(name) => Some(name),
            _ => None,
        }
    }

    pub(super) fn type_id(&self) -> u32 {
        self.type_id
    }

    pub(crate) fn targets(&self) -> Vec<Target> {
        self.links.iter().map(|link| link.target.clone()).collect()
    }

    /// Where its references lead. Names, its own and others, refer to nothing.
    pub(crate) fn references(&self) -> impl Iterator<Item = &Target> {
        self.links.iter().filter(|link| link.kind != SlotKind::Name).map(|link| &link.target)
    }
}

fn gather_links(json: &Value, (type_id, key): (u32, &str), links: &mut Vec<Link>) {
    let kind = match (key, json) {
        ("layout", _) => return,
        // Everywhere but in an actor, these are a list of numbers.
        ("colors", Value::Array(_)) => return,
        (_, Value::Array(items)) => {
            return items.iter().for_each(|item| gather_links(item, (type_id, key), links));
        }
        (_, Value::Object(members))
            if !members.contains_key("dangling") && !members.contains_key("marker") =>
        {
            return members
                .iter()
                .for_each(|(key, member)| gather_links(member, (type_id, key), links));
        }
        ("name" | "callback", _) => SlotKind::Name,
        ("volume", _) => SlotKind::Volume,
        (
            "definition" | "palette" | "animation" | "color_track" | "colors" | "ambient_light"
            | "light" | "mesh" | "meshes" | "mesh_instance" | "sprite" | "sprites" | "frames"
            | "materials" | "track",
            _,
        ) => SlotKind::Reference,
        _ => return,
    };
    let target = match (json, json.as_i64().or(json["dangling"].as_i64())) {
        (Value::String(name), _) => Target::Named(latin1(name).unwrap_or_default()),
        (Value::Number(_), Some(id @ 1..)) if kind != SlotKind::Name => Target::Fragment(id as u32),
        (_, Some(number)) => Target::Loose(number as i32),
        (Value::Null, _) => Target::Nothing,
        _ => Target::Marker(if json["marker"] == "own_mesh" { -2 } else { -3 }),
    };
    let types = types::allowed(type_id, key);
    links.push(Link { kind, target, types, is_new: true, read_offset: None });
}
