//! What EverQuest makes of a WLD, by a mostly machine-written decompilation of the 2001 client and
//! by a rewriting of a later client's loader.

use std::collections::HashMap;

use super::graph::{Link, Part, Target, parts};
use super::layout::{Fields, List, Reader, SlotKind, fields};
use super::{RawWld, coded};
use crate::model::word;

/// How sure it is that the game fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    /// Every client that is known does.
    None,
    /// The other client does not, or mods that have shipped get by with it.
    Some,
}

/// What the game has of one fragment.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Sight {
    /// How many bytes it has read.
    pub(crate) len: usize,
    pub(crate) links: Vec<Target>,
    /// The bits of a mesh's centre, the scales of a track's frames, the regions that are visible
    /// from one, or how many files a bitmap has.
    pub(crate) values: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct World {
    pub(crate) failures: Vec<(Doubt, &'static str)>,
    /// `None` where the game has a loader whose layout is not known.
    pub(crate) sights: Vec<Option<Sight>>,
}

struct Loader<'a> {
    raw: &'a RawWld,
    parts: &'a [Part],
    /// The type of the first holder of each name that is short enough to be found.
    dictionary: HashMap<&'a [u8], u32>,
    regions_loaded: u32,
    regions: u32,
    has_tree: bool,
    failures: Vec<(Doubt, &'static str)>,
}

pub(crate) fn load(file: &[u8]) -> World {
    let Some(raw) = &RawWld::parse(file) else {
        return World {
            failures: vec![(Doubt::None, "reads past the end of the file")],
            ..World::default()
        };
    };
    let parts = &parts(raw, &Vec::from_iter(1..=raw.fragments.len() as u32), Reader::EverQuest);
    let (dictionary, failures) = Default::default();
    let regions = raw.true_counts()[0];
    let mut loader =
        Loader { raw, parts, dictionary, regions_loaded: 0, regions, has_tree: false, failures };
    let is_known = raw.version & !1 == 0x15500 || raw.version >> 16 == 0x1000;
    loader.fails_if(!is_known, Doubt::None, "refuses the version");
    loader.fails_if(raw.version & 1 == 1, Doubt::Some, "looks for a companion file");
    loader.fails_if(regions > raw.loose_counts[0], Doubt::None, "stops at a region too many");
    let sights = (0..parts.len()).map(|index| loader.fragment(index)).collect();
    loader.fails_if(regions > 0 && !loader.has_tree, Doubt::Some, "has regions and no tree");
    World { failures: loader.failures, sights }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&raw| u32::from_le_bytes(raw))
}

impl<'a> Loader<'a> {
    fn fails_if(&mut self, does: bool, doubt: Doubt, how: &'static str) {
        self.failures.extend(does.then_some((doubt, how)));
    }

    fn fragment(&mut self, index: usize) -> Option<Sight> {
        let (part, (type_id, body)) = (&self.parts[index], &self.raw.fragments[index]);
        let fields = fields(*type_id, body, self.raw.version, Reader::EverQuest);
        if matches!(type_id, 0x00 | 0x0A..=0x0D | 0x1E..=0x20 | 0x38..) {
            self.fails_if(true, Doubt::None, "has no loader for a type");
        } else if !matches!(type_id, 0x02 | 0x0E | 0x1D | 0x23..=0x25) {
            self.fails_if(fields.len.is_none(), Doubt::None, "reads past a fragment");
        }
        let flags = word(body, if *type_id == 0x15 { 8 } else { 4 }).unwrap_or(0);
        let sight = fields.len.map(|len| {
            part.links
                .iter()
                .enumerate()
                .for_each(|(place, link)| self.link(index, flags, place, link));
            Sight { len, links: part.targets(), values: self.build(*type_id, body, flags, &fields) }
        });
        self.name(part);
        self.regions_loaded += u32::from(*type_id == 0x22);
        self.has_tree |= *type_id == 0x21;
        sight
    }

    fn name(&mut self, part: &'a Part) {
        let own = part.links.first().map(|link| &link.target);
        let (type_id, is_nameless) = (part.type_id, own == Some(&Target::Nothing));
        self.fails_if(
            is_nameless && matches!(type_id, 0x10 | 0x14 | 0x30),
            Doubt::None,
            "crashes for want of a name",
        );
        self.fails_if(is_nameless && type_id == 0x13, Doubt::Some, "stops at a nameless track");
        match part.name() {
            Some(name) if name.len() <= 31 => {
                let is_taken = *self.dictionary.entry(name).or_insert(type_id) != type_id;
                self.fails_if(
                    is_taken && matches!(type_id, 0x10 | 0x14),
                    Doubt::None,
                    "stops at a name that is taken",
                );
            }
            _ => self.fails_if(type_id == 0x14, Doubt::None, "never finds a model"),
        }
    }

    /// `place` is that of the link among those of the fragment at `index`.
    fn link(&mut self, index: usize, flags: u32, place: usize, link: &Link) {
        let type_id = self.parts[index].type_id;
        let allows = |other: u32| link.types.is_empty() || link.types.contains(&other);
        // A flag says that the mesh is its own volume, and OpenZone's lead to any fragment.
        let is_mesh_volume = (type_id, link.kind) == (0x36, SlotKind::Volume);
        match link.target {
            Target::Loose(1..) if is_mesh_volume && flags & 0x1_0000 != 0 => {}
            Target::Loose(1..) => {
                self.fails_if(true, Doubt::None, "follows a number to stray memory")
            }
            Target::Loose(offset) => {
                let is_outside = offset.unsigned_abs() as usize >= self.raw.pool.len();
                self.fails_if(
                    is_outside,
                    if place == 0 { Doubt::None } else { Doubt::Some },
                    "takes a name from stray memory",
                );
            }
            _ if link.kind == SlotKind::Name => {}
            Target::Fragment(number) if !allows(self.parts[number as usize - 1].type_id) => {
                self.fails_if(!is_mesh_volume, Doubt::None, "takes a record for another")
            }
            Target::Fragment(number) => {
                self.fails_if(number as usize > index, Doubt::Some, "has not built a target yet")
            }
            Target::Named(ref name) => {
                let has_right_one =
                    || self.parts.iter().any(|it| it.name() == Some(name) && allows(it.type_id));
                match self.dictionary.get(&name[..]) {
                    Some(&holder) if allows(holder) || is_mesh_volume => {}
                    Some(_) if !has_right_one() => {
                        self.fails_if(true, Doubt::None, "finds another record by a name")
                    }
                    _ => {
                        self.fails_if(has_right_one(), Doubt::Some, "does not find a name's holder")
                    }
                }
            }
            Target::Nothing => match (type_id, link.types) {
                (0x15, [0x14]) | (0x04, _) | (0x10, [0x13] | [0x2D]) | (0x2A, _) => {
                    self.fails_if(true, Doubt::None, "follows a reference to nothing")
                }
                (0x36, [0x31]) | (0x31 | 0x2D | 0x28, _) => {
                    self.fails_if(true, Doubt::Some, "follows a reference to nothing")
                }
                _ => {}
            },
            Target::Marker(_) => {}
        }
    }

    /// Gives [`Sight::values`].
    fn build(&mut self, type_id: u32, body: &[u8], flags: u32, fields: &Fields<'_>) -> Vec<u32> {
        let lists = |wanted| fields.lists.iter().filter(move |it| it.0 == wanted).map(|it| it.1);
        let lacks_nul = lists(List::FileName).any(|name| !coded(name).contains(&0));
        self.fails_if(lacks_nul, Doubt::None, "reads a file name on into stray memory");
        for region in lists(List::Regions).flat_map(words) {
            let doubt = if region < self.regions { Doubt::Some } else { Doubt::None };
            self.fails_if(
                region >= self.regions_loaded,
                doubt,
                "uses a region that it has not loaded",
            );
        }
        let center = |at| {
            words(&body[at..][..12]).map(|bits| if flags & 0x1 == 0 { 0 } else { bits }).collect()
        };
        match type_id {
            0x03 => {
                return vec![
                    Some(lists(List::FileName).count() as u32).filter(|&it| it <= 16).unwrap_or(1),
                ];
            }
            0x10 => {
                let (bones, children) = (lists(List::Children).count() as u32, || {
                    lists(List::Children).flat_map(words)
                });
                let doubt =
                    if children().any(|it| it == bones) { Doubt::Some } else { Doubt::None };
                self.fails_if(
                    children().any(|it| it >= bones),
                    doubt,
                    "takes stray memory for a bone",
                );
            }
            0x12 => {
                self.fails_if(
                    word(body, 8) == Some(0),
                    Doubt::Some,
                    "stops at a track without frames",
                );
                let frames =
                    body[12..fields.len.unwrap_or(12)].chunks(16).filter(|_| flags & 0x8 != 0);
                return frames
                    .map(|frame| u16::from_le_bytes([frame[14], frame[15]]).into())
                    .collect();
            }
            0x14 => {
                let levels = lists(List::Levels).map(|it| it.len() / 8).sum::<usize>();
                self.fails_if(
                    word(body, 16) < Some(levels as u32),
                    Doubt::None,
                    "takes stray memory for a sprite",
                );
            }
            0x15 => {
                self.fails_if(
                    flags & 0x2 == 0,
                    Doubt::Some,
                    "stops at a placement without a location",
                );
                let is_early = !self.has_tree && self.parts.iter().any(|it| it.type_id == 0x21);
                self.fails_if(is_early, Doubt::Some, "stops at a placement ahead of the tree");
            }
            0x21 => lists(List::Nodes).for_each(|nodes| self.search(nodes)),
            0x22 => {
                self.fails_if(flags & 0x1 == 0, Doubt::None, "crashes for want of a sphere");
                let marked = lists(List::Visibility).flat_map(|list| visible(list, flags));
                let (inside, outside): (Vec<_>, _) =
                    marked.partition(|it| it.is_empty() || it.end <= self.regions);
                self.fails_if(!outside.is_empty(), Doubt::None, "marks stray memory as visible");
                return inside.into_iter().flatten().collect();
            }
            0x2C => return center(52),
            0x36 => {
                let [triangle_runs, vertex_runs] = [88, 90].map(|at| body[at..][..2] != [0, 0]);
                self.fails_if(
                    triangle_runs && !vertex_runs,
                    Doubt::Some,
                    "stops at a mesh without vertex runs",
                );
                return center(24);
            }
            _ => {}
        }
        Vec::new()
    }

    /// Goes down every branch of the tree, as searches for points do.
    fn search(&mut self, nodes: &[u8]) {
        let count = nodes.len() / 28;
        let (mut left, mut steps) = (Vec::from_iter((count > 0).then_some(1)), 0);
        while let Some(number) = left.pop().filter(|_| steps <= count) {
            let Some(node) = nodes.chunks(28).nth(number as usize - 1) else {
                return self.fails_if(true, Doubt::None, "takes stray memory for a node");
            };
            left.extend(words(&node[20..]).filter(|&child| child != 0));
            steps += 1;
        }
        self.fails_if(steps > count, Doubt::None, "meets a node twice in the tree");
    }
}

/// The stretches of regions that a region's list marks.
pub(super) fn visible(list: &[u8], flags: u32) -> Vec<std::ops::Range<u32>> {
    let halves = list.as_chunks().0.iter().map(|&raw| u32::from(u16::from_le_bytes(raw)));
    if flags & 0xA0 == 0 {
        return halves.map(|region| region..region + 1).collect();
    }
    // How many to skip, to mark, and to skip again.
    let mut steps = Vec::new();
    if flags & 0x20 != 0 {
        steps.extend(halves.map(|word| match word >> 14 {
            0 => (word & 0x3FFF, 0, 0),
            1 => (word >> 7 & 0x7F, word & 0x7F, 0),
            2 => (0, word >> 7 & 0x7F, word & 0x7F),
            _ => (0, word & 0x3FFF, 0),
        }));
    } else {
        let mut bytes = list.iter().map(|&byte| u32::from(byte));
        while let Some(byte) = bytes.next() {
            let mut long = || Some(bytes.next()? | bytes.next()? << 8);
            steps.extend(match byte {
                0x3F => long().map(|count| (count, 0, 0)),
                0xFF => long().map(|count| (0, count, 0)),
                ..0x3F => Some((byte, 0, 0)),
                0x40..0x80 => Some((byte >> 3 & 7, byte & 7, 0)),
                0x80..0xC0 => Some((0, byte >> 3 & 7, byte & 7)),
                _ => Some((0, byte - 0xC0, 0)),
            });
        }
    }
    let mut at = 0;
    let stretch = |(skip, mark, skip_again)| {
        at += skip + mark + skip_again;
        at - skip_again - mark..at - skip_again
    };
    steps.into_iter().map(stretch).collect()
}
